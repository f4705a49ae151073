include "toy.td"

def Arguments : CallingConv<[CCAssignToStack<4, 4>]>;
def Returns : CallingConv<[CCIfType<[i32], CCAssignToReg<[R8]>>]>; // error: R8 saved
def : Abi<Arguments, Returns, CalleeSavedRegs<(add R8)>>;
