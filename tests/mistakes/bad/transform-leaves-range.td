include "toy.td"

// The negation of -2048 is 2048.
def negated : SDNodeXForm<imm, [{ -Imm }]>;
def : Pat<(sub GPR:$x, simm12:$k), (ADDI GPR:$x, (negated simm12:$k))>; // error: ADDI 2048
