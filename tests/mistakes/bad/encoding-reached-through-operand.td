include "toy.td"

// ADDI with the constant 0 has these bits.
def MOV : FmtU<0x10, (outs GPR:$rd), (ins GPR:$rs1), "mov $rd, $rs1", []>; // error: MOV ADDI
