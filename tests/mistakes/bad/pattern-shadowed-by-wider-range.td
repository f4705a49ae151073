include "toy.td"

let AddedComplexity = 5 in
def ORI : AluRI<0x80, "ori", or, uimm12>;
def : Pat<(or GPR:$x, uimm5:$k), (OR GPR:$x, (MOVI uimm5:$k))>; // warning: ORI
