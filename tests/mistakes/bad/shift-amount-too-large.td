include "toy.td"

def : Pat<(sext_inreg GPR:$x, i8), (SRAI (SLLI GPR:$x, 32), 24)>; // error: SLLI 32
