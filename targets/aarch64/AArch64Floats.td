// Floats and doubles. Halves are only converted, and an f128 is the library's.

class Precision<RegisterClass registers, bits<2> number, Width integers> {
  RegisterClass Reg = registers;
  ValueType Type = registers.RegTypes[0];
  bits<2> Field = number;
  Width Bits = integers;
  string Letter = NAME;
}
def H : Precision<FPR16, 0b11, W>;
def S : Precision<FPR32, 0b00, W>;
def D : Precision<FPR64, 0b01, X>;
defvar precisions = [S, D];

// Leaves bits 20 to 10.
class Float<Precision p, dag o, dag i, string text, list<dag> pattern, bit sf = 0> : RdRn<o, i, text, pattern> {
  let Inst{31-21} = { sf, 0b0011110, p.Field{1-0}, 1 };
}

//===--- Arithmetic ------------------------------------------------------------------------===//

class FloatUnary<Precision p, string name, bits<6> opcode, SDPatternOperator op, Precision to = p>
    : Float<p, (outs to.Reg:$rd), (ins p.Reg:$rn), name # "\t$rd, $rn",
            [(set to.Reg:$rd, (to.Type (op (p.Type p.Reg:$rn))))]> {
  let Inst{20-10} = { opcode, 0b10000 };
}

class FloatBinary<Precision p, string name, bits<4> opcode, SDPatternOperator op>
    : Float<p, (outs p.Reg:$rd), (ins p.Reg:$rn, p.Reg:$rm), name # "\t$rd, $rn, $rm",
            [(set p.Reg:$rd, (op p.Reg:$rn, p.Reg:$rm))]> {
  bits<5> rm;
  let Inst{20-10} = { rm, opcode, 0b10 };
}

class Fused<Precision p, string name, bits<2> opcode, dag factor, dag addend>
    : RdRn<(outs p.Reg:$rd), (ins p.Reg:$rn, p.Reg:$rm, p.Reg:$ra), name # "\t$rd, $rn, $rm, $ra",
           [(set p.Reg:$rd, (fma factor, p.Reg:$rm, addend))]> {
  bits<5> rm;
  bits<5> ra;
  let Inst{31-10} = { 0b00011111, p.Field{1-0}, opcode{1}, rm, opcode{0}, ra };
}

class FloatCompare<Precision p, bit with_zero, dag inputs, string operands, dag second>
    : Float<p, (outs), inputs, "fcmp\t" # operands, [(set NZCV, (A64fcmp p.Reg:$rn, second))]> {
  bits<5> rm;
  let Inst{20-10} = { rm, 0b001000 };
  let rd = { 0, with_zero, 0b000 };
  let Defs = [NZCV];
}

def negated_product : PatFrag<(ops node:$a, node:$b), (fneg (fmul node:$a, node:$b))>;
class FloatZero<Precision p> : FPImmLeaf<p.Type, [{ Imm == 0 }]>;

foreach p = precisions in {
  def FMOV#p.Letter : FloatUnary<p, "fmov", 0b000000, fabs>, ByRulesOnly<(set p.Reg:$rd, p.Reg:$rn)>;
  def FABS#p.Letter : FloatUnary<p, "fabs", 0b000001, fabs>;
  def FNEG#p.Letter : FloatUnary<p, "fneg", 0b000010, fneg>;
  def FSQRT#p.Letter : FloatUnary<p, "fsqrt", 0b000011, fsqrt>;
  def FRINTN#p.Letter : FloatUnary<p, "frintn", 0b001000, froundeven>;
  def FRINTP#p.Letter : FloatUnary<p, "frintp", 0b001001, fceil>;
  def FRINTM#p.Letter : FloatUnary<p, "frintm", 0b001010, ffloor>;
  def FRINTZ#p.Letter : FloatUnary<p, "frintz", 0b001011, ftrunc>;
  def FRINTA#p.Letter : FloatUnary<p, "frinta", 0b001100, fround>;
  def FRINTX#p.Letter : FloatUnary<p, "frintx", 0b001110, frint>;
  def FRINTI#p.Letter : FloatUnary<p, "frinti", 0b001111, fnearbyint>;

  def FMUL#p.Letter : FloatBinary<p, "fmul", 0b0000, fmul>;
  def FDIV#p.Letter : FloatBinary<p, "fdiv", 0b0001, fdiv>;
  def FADD#p.Letter : FloatBinary<p, "fadd", 0b0010, fadd>;
  def FSUB#p.Letter : FloatBinary<p, "fsub", 0b0011, fsub>;
  def FMAX#p.Letter : FloatBinary<p, "fmax", 0b0100, fmaximum>;
  def FMIN#p.Letter : FloatBinary<p, "fmin", 0b0101, fminimum>;
  def FMAXNM#p.Letter : FloatBinary<p, "fmaxnm", 0b0110, fmaxnum>;
  def FMINNM#p.Letter : FloatBinary<p, "fminnm", 0b0111, fminnum>;
  def FNMUL#p.Letter : FloatBinary<p, "fnmul", 0b1000, negated_product>;

  def FMADD#p.Letter : Fused<p, "fmadd", 0b00, (p.Type p.Reg:$rn), (p.Type p.Reg:$ra)>;
  def FMSUB#p.Letter : Fused<p, "fmsub", 0b01, (fneg p.Reg:$rn), (p.Type p.Reg:$ra)>;
  def FNMADD#p.Letter : Fused<p, "fnmadd", 0b10, (fneg p.Reg:$rn), (fneg p.Reg:$ra)>;
  def FNMSUB#p.Letter : Fused<p, "fnmsub", 0b11, (p.Type p.Reg:$rn), (fneg p.Reg:$ra)>;

  def FCMP#p.Letter : FloatCompare<p, false, (ins p.Reg:$rn, p.Reg:$rm), "$rn, $rm", (p.Type p.Reg:$rm)>;
  let rm = 0, Semantics = [(set NZCV, (A64fcmp p.Reg:$rn, (p.Type 0)))] in
  def FCMP#p.Letter#"_zero" : FloatCompare<p, true, (ins p.Reg:$rn), "$rn, #0.0", (FloatZero<p>)>;
}

//===--- Conversions -----------------------------------------------------------------------===//

foreach from = [H, S, D] in
  foreach to = !filter(other, [H, S, D], !ne(other, from)) in
    def FCVT#to.Letter#from.Letter
        : FloatUnary<from, "fcvt", { 0b0001, to.Field{1-0} }, !if(!gt(to.Type.Size, from.Type.Size), fpextend, fpround), to>;

// `opcode` is the rounding mode and the operation.
class Conversion<Precision p, Width w, string name, bits<5> opcode, RegisterClass to, RegisterClass from,
                 SDPatternOperator op>
    : Float<p, (outs to:$rd), (ins from:$rn), name # "\t$rd, $rn", [(set to:$rd, (op from:$rn))], w.sf> {
  let Inst{20-10} = { opcode, 0b000000 };
  let ZeroExtendsFrom = !if(!eq(to, GPR32), 32, 0);
}

foreach p = precisions in {
  foreach w = widths in {
    def FCVTZS#w.Letter#p.Letter : Conversion<p, w, "fcvtzs", 0b11000, w.Reg, p.Reg, fp_to_sint>;
    def FCVTZU#w.Letter#p.Letter : Conversion<p, w, "fcvtzu", 0b11001, w.Reg, p.Reg, fp_to_uint>;
    def SCVTF#p.Letter#w.Letter : Conversion<p, w, "scvtf", 0b00010, p.Reg, w.Reg, sint_to_fp>;
    def UCVTF#p.Letter#w.Letter : Conversion<p, w, "ucvtf", 0b00011, p.Reg, w.Reg, uint_to_fp>;
  }
  def FMOV#p.Bits.Letter#p.Letter : Conversion<p, p.Bits, "fmov", 0b00110, p.Bits.Reg, p.Reg, bitconvert>;
  def FMOV#p.Letter#p.Bits.Letter : Conversion<p, p.Bits, "fmov", 0b00111, p.Reg, p.Bits.Reg, bitconvert>;
}

// No register holds an i16, so the bits of a half move as the low ones of a word.
def A64half_bits : SDNode<"A64half_bits", SDTypeProfile<1, 1, [SDTCisVT<0, i32>, SDTCisFP<1>]>>,
                   Means<(ops $x), [(anyext (bits_of $x))]>;
def A64bits_half : SDNode<"A64bits_half", SDTypeProfile<1, 1, [SDTCisFP<0>, SDTCisVT<1, i32>]>>,
                   Means<(ops $x), [(bitconvert (i16 (trunc $x)))]>;
foreach half = FPR16.RegTypes in {
  def : Expansion<(i16 (bitconvert (half $x))), (trunc (A64half_bits $x))>;
  def : Expansion<(half (bitconvert (i16 $x))), (A64bits_half (anyext $x))>;
  def : Pat<(A64half_bits (half FPR16:$x)), (FMOVWS (COPY_TO_REGCLASS $x, FPR32))>;
  def : Pat<(half (A64bits_half GPR32:$x)), (COPY_TO_REGCLASS (FMOVSW $x), FPR16)>;
}

//===--- Constants -------------------------------------------------------------------------===//

// The text of a float that has three bits of exponent and four of fraction, from 0.125 to 31.0.
class SmallFloat<int number> {
  defvar in_128ths = !shl(!add(16, !and(number, 15)), !xor(!srl(number, 4), 4));
  defvar digits = !substr(!cast<string>(!add(10000000, !mul(!and(in_128ths, 127), 78125))), 1);
  defvar length = !foldl(1, !range(1, 7), known, n, !if(!eq(!substr(digits, n, 1), "0"), known, !add(n, 1)));
  string Text = !cast<string>(!srl(in_128ths, 7)) # "." # !substr(digits, 0, length);
}
let PrintFormat = "$value" in {
  def float_sign : Unsigned<i64, 1> { let PrintNames = ["", "-"]; }
  def float_magnitude : Unsigned<i64, 7> { let PrintNames = !foreach(number, !range(128), SmallFloat<number>.Text); }
}

// `zeros` is how many low bits of such a float are zero, and `least` is the rest of 0.125.
multiclass FloatConstants<Precision p, int zeros, int least> {
  defvar magnitude = (add (xor float_magnitude:$magnitude, 64), least);
  defvar pattern = (or (shl float_sign:$sign, !sub(p.Type.Size, 1)), (shl magnitude, zeros));
  def i : I<(outs p.Reg:$rd), (ins float_sign:$sign, float_magnitude:$magnitude), "fmov\t$rd, #$sign$magnitude">,
          ByRulesOnly<(set p.Reg:$rd, (bitconvert (p.Bits.Type (trunc pattern))))> {
    bits<5> rd;
    bit sign;
    bits<7> magnitude;
    let Inst = { 0b00011110, p.Field{1-0}, 1, sign, magnitude, 0b10000000, rd };
  }

  defvar offset = "((zero_extend(Imm, " # !sub(p.Type.Size, 1) # ") >> " # zeros # ") - " # least # ")";
  let AddedComplexity = 1 in
  def : Pat<(FPImmLeaf<p.Type, "zero_extend(Imm, " # zeros # ") == 0 && isUInt<7>(" # offset # ")">:$k),
            (!cast<Instruction>(NAME # "i") (SDNodeXForm<fpimm, "Imm >> " # !sub(p.Type.Size, 1) # " & 1"> $k),
                                  (SDNodeXForm<fpimm, offset # " ^ 64"> $k))>;
}
defm FMOVS : FloatConstants<S, 19, 0x7c0>;
defm FMOVD : FloatConstants<D, 48, 0x3fc0>;

let AddedComplexity = 1 in {
  def : Pat<(FloatZero<S>), (FMOVSW WZR)>;
  def : Pat<(FloatZero<D>), (FMOVDX XZR)>;
}

// These take fewer bytes than a load does.
def : Pat<(f32 fpimm:$k), (FMOVSW (MOVi32 (SDNodeXForm<fpimm, "Imm as i32"> $k)))>;
def : Pat<(FPImmLeaf<f64, [{ Imm as i32 == 0 }]>:$k), (FMOVDX (MOVi64 (SDNodeXForm<fpimm, "Imm + 0"> $k)))>;
