include "toy.td"

// FLAGS holds a rounding mode here, which no rule supplies.
let Uses = [FLAGS] in
def DIV : AluRR<0x80, "div", sdiv>;
