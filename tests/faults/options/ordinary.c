// What clang writes by default, or for a distribution, draws no warning.
// RUN: quiet() { asm "$@" 2>said; [[ ! -s said ]] || { cat said; false; }; }
// RUN: for machine in x86_64 i686 armv7 riscv64; do on $machine; quiet; quiet -O0; quiet -Os -fPIC -ffast-math -fstack-protector-strong -D_FORTIFY_SOURCE=2 -flto -funwind-tables; done
// RUN: on x86_64; quiet -march=diamondrapids -fcf-protection -fstack-clash-protection -fno-plt; quiet -march=znver5
// RUN: on riscv64; quiet -march=rva23u64; on armv7; quiet -mcpu=cortex-a53
#include <stdlib.h>
int total(int n) { int *p = malloc(n), sum = 0; for (int i = 0; i < n; i++) sum += rand() * p[i]; free(p); return sum; }
