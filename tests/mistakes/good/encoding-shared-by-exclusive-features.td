include "toy.td"

let Predicates = [Predicate<"!HasMul">] in
def DIV : AluRR<0x0b, "div", sdiv>;
