include "toy.td"

// GETC reads FLAGS, which nothing has set.
def : Pat<(i32 (setuge GPR:$a, GPR:$b)), (GETC)>; // error: GETC FLAGS
