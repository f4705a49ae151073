// Every code model links and runs, in position-independent code too.
// RUN: runs -mcmodel=large -fPIC; runs -mcmodel=medium -fPIE; asm -mcmodel=large -fPIC; gcc t.s -o t.exe; ./t.exe
// RUN: FLAGS=-relocation-model=static LINK=-no-pie runs -mcmodel=large -fno-pic
// RUN: asm -mcmodel=kernel -fno-pic -fstack-protector-all; has '%gs:40'
// RUN: on riscv64; asm -mcmodel=medany -fno-pic; lacks '%hi'; refused asm -mcmodel=large -fno-pic
#include <string.h>
static char big[3000000000ul >> 4];
int small = 3;
__thread int own = 4;
__attribute__((noinline)) double scale(int n) {
  switch (n) { case 0: return 1.5; case 1: return strlen(big); case 2: return own; case 3: return small * 2.5; case 4: return big[n]; }
  return 0;
}
int main(void) { strcpy(big + (small & 4), "ab"); return scale(small) != 7.5 || scale(small - 2) != 2 || scale(small - 1) != 4; }
