include "toy.td"

def : Pat<(i32 (zextloadi8 GPR:$p)), (ANDI GPR:$p, 255)>; // error: mayLoad
