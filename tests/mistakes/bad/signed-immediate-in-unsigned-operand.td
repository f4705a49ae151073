include "toy.td"

// Negative constants match, and ANDI zero-extends.
def : Pat<(and (not GPR:$x), simm12:$k), (ANDI (XORI GPR:$x, -1), simm12:$k)>; // error: ANDI
