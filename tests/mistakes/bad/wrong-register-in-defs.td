include "toy.td"

def toy_test : SDNode<"ToyISD::TEST", SDTToyWord2>;
let Defs = [R1] in
def TST : FmtC<0x80, (outs), (ins GPR:$rs1, GPR:$rs2), "tst $rs1, $rs2", [(set FLAGS, (toy_test GPR:$rs1, GPR:$rs2))]>; // error: FLAGS
