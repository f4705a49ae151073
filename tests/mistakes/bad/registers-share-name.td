include "toy.td"

def R16 : ToyReg<"r15", 16>; // error: R16 R15
def ANY : RegisterClass<"Toy", [i32], 32, (add GPR, R16)>;
