include "toy.td"

def : Pat<(not GPR:$src), (XORI GPR:$src, -1, 0)>; // error: XORI
