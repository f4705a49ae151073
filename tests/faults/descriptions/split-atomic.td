// Another thread could see half of this store.
// RUN: mistake riscv
include "RISCV.td"
#ifndef MENDED
let AddedComplexity = 9 in
def : Pattern<(RelaxedStore<atomic_store_i64> GPR:$x, GPR:$p), [(SW $x, $p, 0), (SW (SRLI $x, 32), $p, 4)]>;
#endif
