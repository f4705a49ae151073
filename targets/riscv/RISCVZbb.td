// Zbb, the extension for basic work on bits.

def FeatureZbb : SubtargetFeature<"zbb", "HasZbb", "true", "Basic bit manipulation">;
def HasZbb : Predicate<"HasZbb">;

// $rd = node($rs1)
class ALU_r<bits<12> funct12, bits<3> funct3, bits<7> opcode, string name, SDPatternOperator node>
    : RVInstUnary<funct12, funct3, opcode, (outs GPR:$rd), (ins GPR:$rs1), name # "\t$rd, $rs1",
                  [(set GPR:$rd, (node GPR:$rs1))]>;

class WithInverse<SDNode op> : PatFrag<(ops node:$a, node:$b), (op node:$a, (not node:$b))>;
class SignExtended<ValueType from> : PatFrag<(ops node:$x), (sext_inreg node:$x, from)>;

let Predicates = [HasZbb] in {
  def : AsmDirective<".option arch, +zbb">;

  def ANDN : ALU_rr<0b0100000, 0b111, OP, "andn", WithInverse<and>>;
  def ORN : ALU_rr<0b0100000, 0b110, OP, "orn", WithInverse<or>>;
  def XNOR : ALU_rr<0b0100000, 0b100, OP, "xnor", WithInverse<xor>>;

  def MIN : ALU_rr<0b0000101, 0b100, OP, "min", smin>;
  def MINU : ALU_rr<0b0000101, 0b101, OP, "minu", umin>;
  def MAX : ALU_rr<0b0000101, 0b110, OP, "max", smax>;
  def MAXU : ALU_rr<0b0000101, 0b111, OP, "maxu", umax>;

  def CLZ : ALU_r<0x600, 0b001, OP_IMM, "clz", ctlz>;
  def CTZ : ALU_r<0x601, 0b001, OP_IMM, "ctz", cttz>;
  def CPOP : ALU_r<0x602, 0b001, OP_IMM, "cpop", ctpop>;
  def REV8 : ALU_r<!if(is_rv64, 0x6b8, 0x698), 0b101, OP_IMM, "rev8", bswap>;
  let isFallback = true, hasSideEffects = true in
  def ORC_B : RVInstUnary<0x287, 0b101, OP_IMM, (outs GPR:$rd), (ins GPR:$rs1), "orc.b\t$rd, $rs1", []>;

  let isExtendingMove = true, AddedComplexity = 1 in {
    def SEXT_B : ALU_r<0x604, 0b001, OP_IMM, "sext.b", SignExtended<i8>> { let SignExtendsFrom = 8; }
    def SEXT_H : ALU_r<0x605, 0b001, OP_IMM, "sext.h", SignExtended<i16>> { let SignExtendsFrom = 16; }
    def ZEXT_H : ALU_r<0x080, 0b100, !if(is_rv64, OP_32, OP), "zext.h", PatFrag<(ops node:$x), (and node:$x, 0xffff)>> {
      let ZeroExtendsFrom = 16;
    }
  }

  def ROL : ALU_rr<0b0110000, 0b001, OP, "rol", rotl>;
  def ROR : ALU_rr<0b0110000, 0b101, OP, "ror", rotr>;
  def RORI : Shift_ri<0b011000, 0b101, OP_IMM, "rori", rotr>;
  def : Pat<(rotl GPR:$a, bit_number:$n), (RORI $a, (SDNodeXForm<imm, "-Imm & " # !sub(XLen, 1)> $n))>;
}

// The forms for words. No register holds an i32, so those nodes become nodes of the whole register.
multiclass OnWord<bits<12> funct12, string name, SDNode op> {
  def _node : SDNode<NAME, SDTUniform<1, [SDTCisVT<0, i64>]>>, Means<(ops $x), [(zext (op (i32 (trunc $x))))]>;
  defvar wide = !cast<SDNode>(NAME # "_node");
  def NAME : ALU_r<funct12, 0b001, OP_IMM_32, name, wide>, Requires<[HasZbb]> { let ZeroExtendsFrom = 6; }
  def : Combine<(i32 (op $x)), (trunc (wide (anyext $x)))>, Requires<[HasZbb]>;
}
multiclass RotateWord<bits<3> funct3, string name, SDNode op> {
  def _node : SDNode<NAME, SDTUniform<2, [SDTCisVT<0, i64>]>>,
              Means<(ops $x, $n), [(sext (op (i32 (trunc $x)), (trunc $n)))]>;
  defvar wide = !cast<SDNode>(NAME # "_node");
  def NAME : ALU_rr<0b0110000, funct3, OP_32, name, wide>, Requires<[HasZbb]> { let SignExtendsFrom = 32; }
  def : Combine<(i32 (op $x, $n)), (trunc (wide (anyext $x), (anyext $n)))>, Requires<[HasZbb]>;
}

#ifndef RV32
defm CLZW : OnWord<0x600, "clzw", ctlz>;
defm CTZW : OnWord<0x601, "ctzw", cttz_zero_undef>;  // It gives 32 for zero, but not on qemu before 8.0.
defm CPOPW : OnWord<0x602, "cpopw", ctpop>;
defm ROLW : RotateWord<0b001, "rolw", rotl>;
defm RORW : RotateWord<0b101, "rorw", rotr>;
let Predicates = [HasZbb] in {
  def RORIW : Shift_ri<0b011000, 0b101, OP_IMM_32, "roriw", RORW_node, uimm5> { let SignExtendsFrom = 32; }
  def : Pat<(ROLW_node GPR:$a, uimm5:$n), (RORIW $a, (SDNodeXForm<imm, "-Imm & 31"> $n))>;
}
#endif
