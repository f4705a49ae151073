include "toy.td"

// A branch must be a terminator.
def BZ : FmtK<0x80, (outs), (ins GPR:$rd, label:$imm12), "bz $rd, $imm12", [(brcond (i32 (seteq GPR:$rd, 0)), bb:$imm12)]>; // error: BZ isBranch
