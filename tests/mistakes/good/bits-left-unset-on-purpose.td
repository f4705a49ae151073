include "toy.td"

def HALT : ToyInst<0x80, (outs), (ins), "halt", []> { let DontCareBits = !range(24); }
