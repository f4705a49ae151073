include "toy.td"

def ROR : FmtU<0x80, (outs GPR:$rd), (ins GPR:$rs1, GPR:$rs1), "ror $rd, $rs1", []>; // error: rs1
