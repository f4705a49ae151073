include "toy.td"

// No class holds f80.
def Returns : CallingConv<[CCIfType<[f80], CCAssignToReg<[F0]>>]>; // error: f80 F0
