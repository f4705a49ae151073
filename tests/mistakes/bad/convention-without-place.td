include "toy.td"

def Arguments : CallingConv<[CCIfType<[i32], CCAssignToStack<4, 4>>]>; // error: f32
def : Abi<Arguments, CallingConv<[]>, CalleeSavedRegs<(add R8)>>;
