include "toy.td"

let AllowedWarnings = ["shadowed-pattern"] in
def XOR2 : AluRR<0x80, "xor2", xor>;
