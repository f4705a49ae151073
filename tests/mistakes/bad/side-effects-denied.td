include "toy.td"

def int_toy_halt : Intrinsic<[], [], [IntrHasSideEffects]>;
def HALT : ToyInst<0x80, (outs), (ins), "halt", [(int_toy_halt)]> { let Inst{23-0} = 0; let hasSideEffects = false; } // error: hasSideEffects
