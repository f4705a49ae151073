include "toy.td"

// GPR has sixteen registers.
def PUSH : ToyInst<0x80, (outs), (ins GPR:$rs1), "push $rs1", []> { // error: rs1 R8
  bits<3> rs1;
  let Inst{23-21} = rs1;
  let Inst{20-0} = 0;
}
