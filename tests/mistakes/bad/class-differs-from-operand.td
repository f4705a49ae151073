include "toy.td"

// The operand is a GPR.
def FNEG : FmtU<0x80, (outs FPR:$rd), (ins GPR:$rs1), "fneg $rd, $rs1", [(set FPR:$rd, (fneg FPR:$rs1))]>; // error: FPR GPR
