include "toy.td"

let isCommutable = true in // error: isCommutable sdiv
def DIV : AluRR<0x80, "div", sdiv>;
