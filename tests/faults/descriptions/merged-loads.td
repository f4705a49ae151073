// Two bytes need no alignment, but a half does.
// RUN: mistake riscv
include "RISCV.td"
#ifndef MENDED
def : Pat<(i64 (or (zextloadi8 GPR:$p), (shl (zextloadi8 (add GPR:$p, 1)), 8))), (LHU $p, 0)>;
#endif
