// VFP: floats and doubles.

class Precision<RegisterClass type> {
  RegisterClass Class = type;
  bit IsDouble = !eq(type, DPR);
  string Letter = !if(IsDouble, "D", "S");
  string Suffix = !if(IsDouble, ".f64", ".f32");
}
def Single : Precision<SPR>;
def Double : Precision<DPR>;
defvar precisions = [Single, Double];

// A register's field is four bits and one more, which is the lowest of a single register's number
// and the highest of a double one's.
class HasD<Precision p> {
  bits<5> rd;
  bits<5> D = !if(p.IsDouble, { rd{3-0}, rd{4} }, rd);
}
class HasN<Precision p> {
  bits<5> rn;
  bits<5> N = !if(p.IsDouble, { rn{3-0}, rn{4} }, rn);
}
class HasM<Precision p> {
  bits<5> rm;
  bits<5> M = !if(p.IsDouble, { rm{3-0}, rm{4} }, rm);
}

class VFP<bits<3> opcode, bit variant, Precision size, dag o, dag i, string text, list<dag> pattern>
    : I<o, i, text, pattern> {
  bits<5> D;
  bits<5> N;
  bits<5> M;
  let Inst{27-0} = { 0b1110, opcode{2}, D{0}, opcode{1-0}, N{4-1}, D{4-1}, 0b101, size.IsDouble,
                     N{0}, variant, M{0}, 0, M{4-1} };
}

// $rd = op($rn, $rm)
class FloatBinary<bits<3> opcode, bit variant, string name, Precision p, SDPatternOperator op>
    : VFP<opcode, variant, p, (outs p.Class:$rd), (ins p.Class:$rn, p.Class:$rm),
          name # p.Suffix # "\t$rd, $rn, $rm", [(set p.Class:$rd, (op p.Class:$rn, p.Class:$rm))]>,
      HasD<p>, HasN<p>, HasM<p>;

// $rd = op($rm). The field of the missing register tells these apart.
class FloatUnary<bits<5> operation, string name, Precision size, Precision to, Precision from,
                 SDPatternOperator op>
    : VFP<0b111, 1, size, (outs to.Class:$rd), (ins from.Class:$rm), name # "\t$rd, $rm",
          [(set to.Class:$rd, (op from.Class:$rm))]>,
      HasD<to>, HasM<from> {
  let N = operation;
}

//===--- Moves between the banks -----------------------------------------------------------===//

class MoveWord<bit to_core, dag o, dag i, string operands, list<dag> pattern>
    : I<o, i, "vmov\t" # operands, pattern> {
  bits<4> rt;
  bits<5> rn;
  let Inst{27-0} = { 0b1110000, to_core, rn{4-1}, rt, 0b1010, rn{0}, 0b0010000 };
}
def VMOVRS : MoveWord<true, (outs GPR:$rt), (ins SPR:$rn), "$rt, $rn", [(set GPR:$rt, (bitconvert SPR:$rn))]>;
def VMOVSR : MoveWord<false, (outs SPR:$rn), (ins GPR:$rt), "$rn, $rt", [(set SPR:$rn, (bitconvert GPR:$rt))]>;

// A double as its low and its high word, and back.
def ARMsplit : SDNode<"ARMsplit", SDTypeProfile<2, 1, [SDTCisVT<0, i32>, SDTCisVT<1, i32>, SDTCisVT<2, f64>]>>,
               Means<(ops $x), [(low_word (bitconvert $x)), (high_word (bitconvert $x))]>;
def ARMjoin : SDNode<"ARMjoin", SDTypeProfile<1, 2, [SDTCisVT<0, f64>, SDTCisVT<1, i32>, SDTCisVT<2, i32>]>>,
              Means<(ops $low, $high), [(bitconvert (both_words $low, $high))]>;

class MovePair<bit to_core, dag o, dag i, string operands, list<dag> pattern>
    : I<o, i, "vmov\t" # operands, pattern> {
  bits<4> low;
  bits<4> high;
  bits<5> rm;
  let Inst{27-0} = { 0b1100010, to_core, high, low, 0b101100, rm{4}, 1, rm{3-0} };
}
def VMOVRRD : MovePair<true, (outs GPR:$low, GPR:$high), (ins DPR:$rm), "$low, $high, $rm",
                       [(set GPR:$low, GPR:$high, (ARMsplit DPR:$rm))]>;
def VMOVDRR : MovePair<false, (outs DPR:$rm), (ins GPR:$low, GPR:$high), "$rm, $low, $high",
                       [(set DPR:$rm, (ARMjoin GPR:$low, GPR:$high))]>;

def : Expansion<(i64 (bitconvert (f64 $x))), (both_words (result 0, (ARMsplit $x)), (result 1, (ARMsplit $x)))>;
def : Expansion<(f64 (bitconvert (i64 $x))), (ARMjoin (low_word $x), (high_word $x))>;

//===--- Arithmetic ------------------------------------------------------------------------===//

def negated_product : PatFrag<(ops node:$a, node:$b), (fneg (fmul node:$a, node:$b))>;

class FloatCompare<bits<5> operation, Precision p, dag inputs, string operands, dag second>
    : VFP<0b111, 1, p, (outs), inputs, "vcmp" # p.Suffix # "\t" # operands, []>, HasD<p> {
  let N = operation;
  let Semantics = [(set FPSCR, (ARMfcmp p.Class:$rd, second))];
  let Defs = [FPSCR];
}

let Uses = [FPSCR], Defs = [CPSR], Semantics = [(set CPSR, FPSCR)] in
def FMSTAT : Word<0xeef1fa10, "vmrs\tAPSR_nzcv, fpscr">, Requires<[HasVFP]>;

foreach p = precisions in {
  defvar type = p.Class;
  defvar zero = FPImmLeaf<type.RegTypes[0], [{ Imm == 0 }]>;

  def VMUL#p.Letter : FloatBinary<0b010, 0, "vmul", p, fmul>;
  def VNMUL#p.Letter : FloatBinary<0b010, 1, "vnmul", p, negated_product>;
  def VADD#p.Letter : FloatBinary<0b011, 0, "vadd", p, fadd>;
  def VSUB#p.Letter : FloatBinary<0b011, 1, "vsub", p, fsub>;
  def VDIV#p.Letter : FloatBinary<0b100, 0, "vdiv", p, fdiv>;
  def VABS#p.Letter : FloatUnary<0b00001, "vabs" # p.Suffix, p, p, p, fabs>;
  def VNEG#p.Letter : FloatUnary<0b00010, "vneg" # p.Suffix, p, p, p, fneg>;
  def VSQRT#p.Letter : FloatUnary<0b00011, "vsqrt" # p.Suffix, p, p, p, fsqrt>;
  def VMOV#p.Letter : FloatUnary<0b00000, "vmov" # p.Suffix, p, p, p, null_frag> {
    let Pattern = [];
    let Semantics = [(set type:$rd, type:$rm)];
  }

  let Constraints = "$addend = $rd", Predicates = [HasVFP4] in
  def VFMA#p.Letter : VFP<0b110, 0, p, (outs type:$rd), (ins type:$addend, type:$rn, type:$rm),
                          "vfma" # p.Suffix # "\t$rd, $rn, $rm",
                          [(set type:$rd, (fma type:$rn, type:$rm, type:$addend))]>,
                      HasD<p>, HasN<p>, HasM<p>;

  // A comparison sets VFP's own flags, which are then copied.
  def VCMP#p.Letter : FloatCompare<0b01000, p, (ins type:$rd, type:$rm), "$rd, $rm", (type.RegTypes[0] type:$rm)>,
                      HasM<p>;
  def VCMPZ#p.Letter : FloatCompare<0b01010, p, (ins type:$rd), "$rd, #0", (type.RegTypes[0] 0)> { let M = 0; }
  let Defs = [CPSR, FPSCR] in {
    def FCMP#p.Letter : Pseudo<(outs), (ins type:$a, type:$b),
                               [(!cast<Instruction>("VCMP" # p.Letter) $a, $b), (FMSTAT)],
                               [(set CPSR, (ARMfcmp type:$a, type:$b))]>;
    def FCMPZ#p.Letter : Pseudo<(outs), (ins type:$a), [(!cast<Instruction>("VCMPZ" # p.Letter) $a), (FMSTAT)],
                                [(set CPSR, (ARMfcmp type:$a, zero))]>;
  }
}

//===--- Conversions -----------------------------------------------------------------------===//

def VCVTDS : FloatUnary<0b01111, "vcvt.f64.f32", Single, Double, Single, fpextend>;
def VCVTSD : FloatUnary<0b01111, "vcvt.f32.f64", Double, Single, Double, fpround>;

// The integer is in a single register.
class FromBits<SDNode convert> : PatFrag<(ops node:$x), (convert (i32 (bitconvert node:$x)))>;
class ToBits<SDNode convert> : PatFrag<(ops node:$x), (bitconvert (i32 (convert node:$x)))>;

multiclass Conversions<bit is_signed, string integer, SDNode to_float, SDNode to_integer> {
  foreach p = precisions in {
    defvar to = NAME # "TO" # p.Letter;
    defvar from = p.Letter # "TO" # NAME;
    def V#to : FloatUnary<{ 0b1000, is_signed }, "vcvt" # p.Suffix # integer, p, p, Single, FromBits<to_float>>;
    def V#from : FloatUnary<{ 0b110, is_signed, 1 }, "vcvt" # integer # p.Suffix, p, Single, p, ToBits<to_integer>>;
    def : Pat<(p.Class.RegTypes[0] (to_float GPR:$x)), (!cast<Instruction>("V" # to) (VMOVSR $x))>;
    def : Pat<(i32 (to_integer p.Class:$x)), (VMOVRS (!cast<Instruction>("V" # from) $x))>;
  }
}
defm SI : Conversions<true, ".s32", sint_to_fp, fp_to_sint>;
defm UI : Conversions<false, ".u32", uint_to_fp, fp_to_uint>;

// The run-time library can widen a half only to a float.
def : OperationAction<fpextend, f64, Expand> { let Source = f16; }

// These functions of the run-time library take and give floats in core registers.
let Convention = "arm_aapcscc" in {
  foreach float = [LibraryType<f32, "f">, LibraryType<f64, "d">] in {
    def : LibCall<fp_to_sint, i64, float.Type, "__aeabi_" # float.Mode # "2lz">;
    def : LibCall<fp_to_uint, i64, float.Type, "__aeabi_" # float.Mode # "2ulz">;
    def : LibCall<sint_to_fp, float.Type, i64, "__aeabi_l2" # float.Mode>;
    def : LibCall<uint_to_fp, float.Type, i64, "__aeabi_ul2" # float.Mode>;
    def : LibCall<fpround, f16, float.Type, "__gnu_" # float.Mode # "2h_ieee">;
  }
  def : LibCall<fpextend, f32, f16, "__gnu_h2f_ieee">;
}

//===--- Loads and stores ------------------------------------------------------------------===//

multiclass FloatTransfer<Precision p, Access a> {
  def NAME : Transfer<a, displaced_words, displaced_words.Mode> {
    bits<5> rt;
    bits<9> offset;
    bits<5> D = !if(p.IsDouble, { rt{3-0}, rt{4} }, rt);
    let Inst{27-25} = 0b110;
    let Inst{23-22} = { offset{8}, D{0} };
    let Inst{15-0} = { D{4-1}, 0b101, p.IsDouble, offset{7-0} };
  }
  def : AtRegister<a, !cast<Instruction>(NAME)>;
}

// VFP needs words to be aligned, even where the core does not.
def aligned_load : PatFrag<(ops node:$p), (load node:$p), [{ Align >= 4 }]>;
def aligned_store : PatFrag<(ops node:$x, node:$p), (store node:$x, node:$p), [{ Align >= 4 }]>;

foreach p = precisions in {
  defm VLDR#p.Letter : FloatTransfer<p, Load<"vldr", aligned_load, p.Class>>;
  defm VSTR#p.Letter : FloatTransfer<p, Store<"vstr", aligned_store, p.Class>>;
}

def : Pat<(f32 (load GPR:$p)), (VMOVSR (LDRi $p, 0))>;
def : Pat<(f64 (load GPR:$p)), (VMOVDRR (LDRi $p, 0), (LDRi $p, 4))>;
def : Pat<(store SPR:$x, GPR:$p), (STRi (VMOVRS $x), $p, 0)>;
def : Pattern<(store DPR:$x, GPR:$p), [(STRi (result 0, (VMOVRRD $x)), $p, 0),
                                       (STRi (result 1, (VMOVRRD $x)), $p, 4)]>;

//===--- Constants -------------------------------------------------------------------------===//

// A load would first need its address, so it is quicker to make most constants in core registers.
class Part<string expression> : SDNodeXForm<fpimm, expression>;
def low_bits : Part<"Imm as i32">;
def high_bits : Part<"(Imm >> 32) as i32">;

def : Pat<(f32 fpimm:$k), (VMOVSR (MOVi32 (low_bits $k)))>;
def : Pat<(FPImmLeaf<f64, [{ Imm as i32 == 0 }]>:$k), (VMOVDRR (MOVi 0), (MOVi32 (high_bits $k)))>;
