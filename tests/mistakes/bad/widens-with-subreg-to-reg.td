include "toy.td"

// LLVM's way to widen a value.
def : Pat<(i32 (ctlz GPR:$x)), (SUBREG_TO_REG 0, $x, 0)>; // error: SUBREG_TO_REG COPY_TO_REGCLASS
