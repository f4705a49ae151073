include "toy.td"

def SP : ToyReg<"sp", 15>; // error: SP R15
def ANY : RegisterClass<"Toy", [i32], 32, (add GPR, SP)>;
def CLEAR : FmtD<0x80, (outs ANY:$rd), (ins), "clear $rd", []>;
