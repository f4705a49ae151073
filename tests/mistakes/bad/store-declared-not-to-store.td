include "toy.td"

def SB : FmtC<0x80, (outs), (ins GPR:$rs1, GPR:$rs2), "sb $rs1, [$rs2]", [(truncstorei8 GPR:$rs1, GPR:$rs2)]> { let mayStore = false; } // error: mayStore
