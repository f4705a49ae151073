include "toy.td"

// Bit 12 belongs to rs2.
def MULH : AluRR<0x80, "mulh", mulhs> {
  let Inst{12-9} = 1; // error: rs2
}
