include "toy.td"

// The destination is never printed.
def CLZ : FmtU<0x80, (outs GPR:$rd), (ins GPR:$rs1), "clz $rs1", [(set GPR:$rd, (ctlz GPR:$rs1))]>; // error: rd
