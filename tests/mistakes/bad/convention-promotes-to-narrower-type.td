include "toy.td"

def Arguments : CallingConv<[
  CCIfType<[i8, i64], CCPromoteToType<i32>>, // error: i64 narrower
  CCAssignToStack<4, 4>
]>;
def : Abi<Arguments, CallingConv<[]>, CalleeSavedRegs<(add R8)>>;
