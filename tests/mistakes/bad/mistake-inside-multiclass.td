include "toy.td"

multiclass Unary<bits<8> op, SDNode fn> {
  def r : FmtU<op, (outs GPR:$rd), (ins GPR:$rs1), "op $rd, $rs1", [(set GPR:$rd, (fn GPR:$rs1))]>;
}
defm SQRT : Unary<0x80, fsqrt>; // error: fsqrt i32
