include "toy.td"

// A processor may have both features.
let Predicates = [Predicate<"HasDiv">] in
def DIV : AluRR<0x0b, "div", sdiv>; // error: DIV MUL
