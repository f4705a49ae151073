include "toy.td"

def : Pat<(store FPR:$x, GPR:$x), (SW GPR:$x, GPR:$x, 0)>; // error: x f32 i32
