// It writes back what it read, which is a race, and a fault in read-only memory.
// RUN: mistake riscv
include "RISCV.td"
#ifndef MENDED
def : Pattern<(i64 (add (load GPR:$p), 1)), [(SD (LD $p, 0), $p, 0), (ADDI (LD $p, 0), 1)]>;
#endif
