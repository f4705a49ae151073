include "toy.td"

// They arrive widened to i32.
def Arguments : CallingConv<[CCIfType<[i8, i16, i32], CCAssignToReg<[R0, R1]>>, CCAssignToStack<4, 4>]>;
