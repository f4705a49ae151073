include "toy.td"

def : Pat<(fneg FPR:$x), (XORI FPR:$x, -1)>; // error: XORI f32
