include "toy.td"

def MULH : AluRR<0x80, "mulh", mulhs> { let Constraints = "$rs1 = $rs2"; } // error: rs1 rs2
