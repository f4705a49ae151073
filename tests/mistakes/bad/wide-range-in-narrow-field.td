include "toy.td"

def simm13 : Operand<i32>, ImmLeaf<i32, [{ return isInt<13>(Imm); }]>;
def ORI : AluRI<0x80, "ori", or, simm13>; // error: imm12
