include "toy.td"

def : Pat<(mulhu GPR:$a, simm12:$k), (ADDI simm12:$k, GPR:$a)>; // error: ADDI
