// Debian's i686 has no SSE. Each result is still rounded once, even one that is subnormal.
// RUN: on i686; asm -march=i686; lacks 'xmm|fence'; runs -march=i686; FLAGS=-O0 runs -march=i686 -O0
// RUN: refused asm -march=i586
volatile double one = 1, nudge = 0x1.0000000000001p-53, tiny = 0x1.0000000000001p-1022, half = 0x1.fffffffffffffp-2;
volatile double small = 0x0.0000008000001p-1022, nearly = 0x1.0000000ffffffp0;
_Atomic long long shared;
int main(void) {
  shared = 1ll << 40;
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  return (one + nudge != 0x1.0000000000001p0) + 2 * (tiny * half != 0x1.0000000000001p-1022 * 0x1.fffffffffffffp-2) +
         4 * (small * nearly != 0x0.0000008000001p-1022 * 0x1.0000000ffffffp0) + 8 * (shared != 1ll << 40);
}
