include "toy.td"

// Copied from SUB with its mnemonic unchanged.
def MULH : AluRR<0x80, "sub", mulhs>; // warning: MULH SUB
