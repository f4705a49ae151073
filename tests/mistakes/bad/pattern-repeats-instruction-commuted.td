include "toy.td"

// ADDI already matches this, and is cheaper.
def : Pat<(add simm12:$k, GPR:$x), (ADD (MOVI simm12:$k), GPR:$x)>; // warning: ADDI
