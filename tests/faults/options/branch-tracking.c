// Each place that an indirect branch may reach has an ENDBR, and the object says so.
// RUN: for machine in x86_64 i686; do on $machine; runs -fcf-protection=full; readelf -n t.o >t.s; has 'IBT, SHSTK'; done
// RUN: asm -fcf-protection=branch; [[ $(grep -c endbr32 t.s) -ge 5 ]]; $GNU-gcc -c t.s -o t.o; readelf -n t.o >t.s; has 'feature: IBT$'
#include <setjmp.h>
jmp_buf back;
int pick(int n) { static void *volatile places[] = {&&a, &&b}; goto *places[n]; a: return 1; b: return pick(0) + 5; }
int main(void) { if (setjmp(back)) return pick(1) != 6; longjmp(back, 1); }
