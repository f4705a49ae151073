// NEON: arithmetic on vectors of 64 and 128 bits. What has no pattern here is done lane by lane.

// A vector type, as instructions spell and encode it. An instruction's name ends in its Name.
class Arrangement<ValueType type, ValueType integers = type> {
  ValueType Type = type;
  ValueType Lane = type.ElementType;
  ValueType Mask = integers;
  bit Q = !eq(type.Size, 128);
  RegisterClass Reg = !if(Q, V128, V64);
  int LaneBits = type.ElementType.Size;
  bits<2> Size = !sub(!logtwo(LaneBits), 3);
  string Letter = !substr("bhsd", !sub(!logtwo(LaneBits), 3), 1);
  string Text = "." # type.nElem # Letter;
  string Name = "_" # type.nElem # !toupper(Letter);
  string Bytes = !if(Q, "_16B", "_8B");
}
def I8x8 : Arrangement<v8i8>;
def I8x16 : Arrangement<v16i8>;
def I16x4 : Arrangement<v4i16>;
def I16x8 : Arrangement<v8i16>;
def I32x2 : Arrangement<v2i32>;
def I32x4 : Arrangement<v4i32>;
def I64x2 : Arrangement<v2i64>;
def F32x2 : Arrangement<v2f32, v2i32>;
def F32x4 : Arrangement<v4f32, v4i32>;
def F64x2 : Arrangement<v2f64, v2i64>;

defvar of_bytes = [I8x8, I8x16];
defvar of_narrow_integers = of_bytes # [I16x4, I16x8, I32x2, I32x4];
defvar of_integers = of_narrow_integers # [I64x2];
defvar of_floats = [F32x2, F32x4, F64x2];
defvar arrangements = of_integers # of_floats;

//===--- Formats ---------------------------------------------------------------------------===//

// Leaves bits 23 to 10. `group` is bits 29 and 24.
class Vector<bit q, bits<2> group, dag o, dag i, string text, list<dag> pattern> : RdRn<o, i, text, pattern> {
  let Inst{31-24} = { 0, q, group{1}, 0b0111, group{0} };
}

// $rd = op($rn, $rm)
class ThreeSame<Arrangement a, string name, bit u, bits<2> size, bits<6> opcode, SDPatternOperator op,
                ValueType result = a.Type>
    : Vector<a.Q, { u, 0 }, (outs a.Reg:$rd), (ins a.Reg:$rn, a.Reg:$rm),
             name # "\t$rd" # a.Text # ", $rn" # a.Text # ", $rm" # a.Text,
             [(set a.Reg:$rd, (result (op (a.Type a.Reg:$rn), (a.Type a.Reg:$rm))))]> {
  bits<5> rm;
  let Inst{23-10} = { size, 1, rm, opcode };
}

// $rd = op($rn)
class TwoRegisters<bit q, string name, bit u, bits<2> size, bits<5> opcode, Arrangement to, Arrangement from,
                   SDPatternOperator op>
    : Vector<q, { u, 0 }, (outs to.Reg:$rd), (ins from.Reg:$rn), name # "\t$rd" # to.Text # ", $rn" # from.Text,
             [(set to.Reg:$rd, (to.Type (op (from.Type from.Reg:$rn))))]> {
  let Inst{23-10} = { size, 0b10000, opcode, 0b10 };
}

multiclass Binary<bit u, bits<5> opcode, SDPatternOperator op, list<Arrangement> all = of_integers> {
  foreach a = all in
    def a.Name : ThreeSame<a, !tolower(NAME), u, a.Size, { opcode, 1 }, op>;
}
multiclass Unary<bit u, bits<5> opcode, SDPatternOperator op, list<Arrangement> all = of_integers> {
  foreach a = all in
    def a.Name : TwoRegisters<a.Q, !tolower(NAME), u, a.Size, opcode, a, a, op>;
}

// `variant` is the upper bit of the field that has an integer's size.
multiclass OnFloats<bit u, bit variant, bits<5> opcode, SDPatternOperator op, bit compares = false> {
  foreach a = of_floats in
    def a.Name : ThreeSame<a, !tolower(NAME), u, { variant, a.Size{0} }, { opcode, 1 }, op, !if(compares, a.Mask, a.Type)>;
}
multiclass OnFloat<bit u, bit variant, bits<5> opcode, SDNode op> {
  foreach a = of_floats in
    def a.Name : TwoRegisters<a.Q, !tolower(NAME), u, { variant, a.Size{0} }, opcode, a, a, op>;
}

//===--- Loads, stores and other types -----------------------------------------------------===//

foreach a = arrangements in {
  defvar letter = !if(a.Q, "Q", "D");
  defvar bytes = !div(a.Type.Size, 8);
  defvar scalar = !if(a.Q, FPR128, FPR64);
  defm : AlsoLoads<"LDR" # letter, bytes, a.Type, a.Reg, load>;
  defm : AlsoStores<"STR" # letter, bytes, store, (a.Type a.Reg:$x), (ops (COPY_TO_REGCLASS $x, scalar))>;

  foreach other = !filter(type, a.Reg.RegTypes # scalar.RegTypes, !ne(type, a.Type)) in
    def : Pat<(a.Type (bitconvert other:$x)), (COPY_TO_REGCLASS $x, a.Reg)>;
  def : Pat<(scalar.RegTypes[0] (bitconvert (a.Type a.Reg:$x))), (COPY_TO_REGCLASS $x, scalar)>;
  if !not(a.Q) then {
    def : Pat<(a.Type (bitconvert GPR64:$x)), (COPY_TO_REGCLASS (FMOVDX $x), V64)>;
    def : Pat<(i64 (bitconvert (a.Type V64:$x))), (FMOVXD (COPY_TO_REGCLASS $x, FPR64))>;
  }
}

//===--- Integers --------------------------------------------------------------------------===//

defm ADD : Binary<0, 0b10000, add>;
defm SUB : Binary<1, 0b10000, sub>;
defm MUL : Binary<0, 0b10011, mul, of_narrow_integers>;
defm SQADD : Binary<0, 0b00001, saddsat>;
defm UQADD : Binary<1, 0b00001, uaddsat>;
defm SQSUB : Binary<0, 0b00101, ssubsat>;
defm UQSUB : Binary<1, 0b00101, usubsat>;
defm SMAX : Binary<0, 0b01100, smax, of_narrow_integers>;
defm UMAX : Binary<1, 0b01100, umax, of_narrow_integers>;
defm SMIN : Binary<0, 0b01101, smin, of_narrow_integers>;
defm UMIN : Binary<1, 0b01101, umin, of_narrow_integers>;
defm CMEQ : Binary<1, 0b10001, seteq>;
defm CMGT : Binary<0, 0b00110, setgt>;
defm CMHI : Binary<1, 0b00110, setugt>;
defm CMGE : Binary<0, 0b00111, setge>;
defm CMHS : Binary<1, 0b00111, setuge>;
defm ABS : Unary<0, 0b01011, abs>;
defm CLZ : Unary<1, 0b00100, ctlz, of_narrow_integers>;
defm CNT : Unary<0, 0b00101, ctpop, of_bytes>;

// These work on bits, so the forms for bytes serve every type.
multiclass Bitwise<bit u, bits<2> opcode, SDNode op> {
  foreach a = of_bytes in
    def a.Name : ThreeSame<a, !tolower(NAME), u, opcode, 0b000111, op>;
  foreach a = !filter(a, of_integers, !gt(a.LaneBits, 8)) in
    def : Pat<(a.Type (op a.Reg:$x, a.Reg:$y)), (!cast<Instruction>(NAME # a.Bytes) $x, $y)>;
}
defm AND : Bitwise<0, 0b00, and>;
defm ORR : Bitwise<0, 0b10, or>;
defm EOR : Bitwise<1, 0b00, xor>;

foreach a = of_bytes in
  def BSL#a.Name : ThreeSame<a, "bsl", 1, 0b01, 0b000111, and>,
                   ByRulesOnly<(set a.Reg:$rd, (a.Type (xor (and (xor a.Reg:$rn, a.Reg:$rm), a.Reg:$mask), a.Reg:$rm)))> {
    let InOperandList = (ins a.Reg:$mask, a.Reg:$rn, a.Reg:$rm);
    let Constraints = "$mask = $rd";
  }
foreach a = arrangements in
  def : Pat<(a.Type (vselect (a.Mask a.Reg:$mask), a.Reg:$x, a.Reg:$y)), (!cast<Instruction>("BSL" # a.Bytes) $mask, $x, $y)>;

foreach a = of_integers in {
  def : Expansion<(a.Type (setne (a.Type $x), $y)), (not (a.Type (seteq $x, $y)))>;
  foreach tests = [[SETLT, SETGT], [SETLE, SETGE], [SETULT, SETUGT], [SETULE, SETUGE]] in
    def : Expansion<(a.Type (setcc (a.Type $x), $y, tests[0])), (setcc $y, $x, tests[1])>;
}
def : Expansion<(v2i64 (smin $x, $y)), (vselect (v2i64 (setgt $x, $y)), $y, $x)>;
def : Expansion<(v2i64 (smax $x, $y)), (vselect (v2i64 (setgt $x, $y)), $x, $y)>;
def : Expansion<(v2i64 (umin $x, $y)), (vselect (v2i64 (setugt $x, $y)), $y, $x)>;
def : Expansion<(v2i64 (umax $x, $y)), (vselect (v2i64 (setugt $x, $y)), $x, $y)>;

//===--- Shifts ----------------------------------------------------------------------------===//

// The field has a one for the size of the lanes, and the amount in the bits below it.
class ShiftByConstant<Arrangement a, string name, bit u, bits<5> opcode, Immediate amounts, dag value, Arrangement to = a>
    : Vector<a.Q, { u, 1 }, (outs to.Reg:$rd), (ins a.Reg:$rn, amounts:$amount),
             name # "\t$rd" # to.Text # ", $rn" # a.Text # ", $amount", []> {
  bits<6> amount;
  let Inst{23} = 0;
  let Inst{22-16} = !cond(!eq(a.LaneBits, 8) : { 0b0001, amount{2-0} }, !eq(a.LaneBits, 16) : { 0b001, amount{3-0} },
                          !eq(a.LaneBits, 32) : { 0b01, amount{4-0} }, true : { 1, amount });
  let Inst{15-10} = { opcode, 1 };
  let Semantics = [(set to.Reg:$rd, (to.Type value))];
}

class LeftAmount<Arrangement a> : Unsigned<i32, !logtwo(a.LaneBits)>;
class RightAmount<Arrangement a> : Immediate<i32, "Imm >= 1 && Imm < " # a.LaneBits> {
  let EncodedValue = "-Imm & " # !sub(a.LaneBits, 1);
}

// USHL and SSHL: each lane goes left by the low byte of the other's, or right if that is negative.
class ShiftByLanes<Arrangement a, string name, bit u, SDNode right, dag beyond,
                   dag distance = (a.Type (and a.Reg:$rm, 255)), dag back = (a.Type (and (ineg a.Reg:$rm), 255))>
    : ThreeSame<a, name, u, a.Size, 0b010001, shl>,
      ByRulesOnly<(set a.Reg:$rd, (vselect (a.Type (setult distance, a.LaneBits)), (shl (a.Type a.Reg:$rn), distance),
                                  (vselect (a.Type (setult back, a.LaneBits)), (right (a.Type a.Reg:$rn), back), beyond)))>;

foreach a = of_integers in {
  defvar lanes = (a.Type a.Reg:$rn);
  def SHL#a.Name : ShiftByConstant<a, "shl", 0, 0b01010, LeftAmount<a>, (shl lanes, (splat_vector (zext LeftAmount<a>:$amount)))>;
  def USHR#a.Name : ShiftByConstant<a, "ushr", 1, 0b00000, RightAmount<a>, (srl lanes, (splat_vector (zext RightAmount<a>:$amount)))>;
  def SSHR#a.Name : ShiftByConstant<a, "sshr", 0, 0b00000, RightAmount<a>, (sra lanes, (splat_vector (zext RightAmount<a>:$amount)))>;
  def NEG#a.Name : TwoRegisters<a.Q, "neg", 1, a.Size, 0b01011, a, a, abs>, ByRulesOnly<(set a.Reg:$rd, (ineg lanes))>;
  def USHL#a.Name : ShiftByLanes<a, "ushl", 1, srl, (a.Type 0)>;
  def SSHL#a.Name : ShiftByLanes<a, "sshl", 0, sra, (and (sra lanes, !sub(a.LaneBits, 1)), (a.Type (setugt (a.Type (and a.Reg:$rm, 255)), 127)))>;

  defvar negative = (!cast<Instruction>("NEG" # a.Name) $n);
  def : Pat<(a.Type (shl a.Reg:$x, a.Reg:$n)), (!cast<Instruction>("USHL" # a.Name) $x, $n)>;
  def : Pat<(a.Type (srl a.Reg:$x, a.Reg:$n)), (!cast<Instruction>("USHL" # a.Name) $x, negative)>;
  def : Pat<(a.Type (sra a.Reg:$x, a.Reg:$n)), (!cast<Instruction>("SSHL" # a.Name) $x, negative)>;
}

//===--- Floats ----------------------------------------------------------------------------===//

defm FADD : OnFloats<0, 0, 0b11010, fadd>;
defm FSUB : OnFloats<0, 1, 0b11010, fsub>;
defm FMUL : OnFloats<1, 0, 0b11011, fmul>;
defm FDIV : OnFloats<1, 0, 0b11111, fdiv>;
defm FMAXNM : OnFloats<0, 0, 0b11000, fmaxnum>;
defm FMINNM : OnFloats<0, 1, 0b11000, fminnum>;
defm FMAX : OnFloats<0, 0, 0b11110, fmaximum>;
defm FMIN : OnFloats<0, 1, 0b11110, fminimum>;
defm FCMEQ : OnFloats<0, 0, 0b11100, setoeq, true>;
defm FCMGE : OnFloats<1, 0, 0b11100, setoge, true>;
defm FCMGT : OnFloats<1, 1, 0b11100, setogt, true>;
defm FABS : OnFloat<0, 1, 0b01111, fabs>;
defm FNEG : OnFloat<1, 1, 0b01111, fneg>;
defm FSQRT : OnFloat<1, 1, 0b11111, fsqrt>;
defm FRINTN : OnFloat<0, 0, 0b11000, froundeven>;
defm FRINTP : OnFloat<0, 1, 0b11000, fceil>;
defm FRINTM : OnFloat<0, 0, 0b11001, ffloor>;
defm FRINTZ : OnFloat<0, 1, 0b11001, ftrunc>;
defm FRINTA : OnFloat<1, 0, 0b11000, fround>;

foreach a = of_floats in {
  def FMLA#a.Name : ThreeSame<a, "fmla", 0, { 0, a.Size{0} }, 0b110011, fmul> {
    let InOperandList = (ins a.Reg:$addend, a.Reg:$rn, a.Reg:$rm);
    let Pattern = [(set a.Reg:$rd, (a.Type (fma a.Reg:$rn, a.Reg:$rm, a.Reg:$addend)))];
    let Constraints = "$addend = $rd";
  }
  foreach tests = [[SETOLT, SETOGT], [SETOLE, SETOGE]] in
    def : Expansion<(a.Mask (setcc (a.Type $x), $y, tests[0])), (setcc $y, $x, tests[1])>;
  foreach tests = [[SETUNE, SETOEQ], [SETULT, SETOGE], [SETULE, SETOGT], [SETUGT, SETOLE], [SETUGE, SETOLT]] in
    def : Expansion<(a.Mask (setcc (a.Type $x), $y, tests[0])), (not (a.Mask (setcc $x, $y, tests[1])))>;
}

//===--- Conversions -----------------------------------------------------------------------===//

foreach pair = [[F32x2, I32x2], [F32x4, I32x4], [F64x2, I64x2]] in {
  defvar floats = pair[0];
  defvar integers = pair[1];
  defvar is_double = floats.Size{0};
  def SCVTF#floats.Name : TwoRegisters<floats.Q, "scvtf", 0, { 0, is_double }, 0b11101, floats, integers, sint_to_fp>;
  def UCVTF#floats.Name : TwoRegisters<floats.Q, "ucvtf", 1, { 0, is_double }, 0b11101, floats, integers, uint_to_fp>;
  def FCVTZS#floats.Name : TwoRegisters<floats.Q, "fcvtzs", 0, { 1, is_double }, 0b11011, integers, floats, fp_to_sint>;
  def FCVTZU#floats.Name : TwoRegisters<floats.Q, "fcvtzu", 1, { 1, is_double }, 0b11011, integers, floats, fp_to_uint>;
}
def FCVTL_2D : TwoRegisters<0, "fcvtl", 0, 0b01, 0b10111, F64x2, F32x2, fpextend>;
def FCVTN_2S : TwoRegisters<0, "fcvtn", 0, 0b01, 0b10110, F32x2, F64x2, fpround>;

// USHLL and SSHLL, by nothing.
class Lengthen<Arrangement to, Arrangement from, string name, bit u, SDNode extend>
    : Vector<0, { u, 1 }, (outs V128:$rd), (ins V64:$rn), name # "\t$rd" # to.Text # ", $rn" # from.Text,
             [(set V128:$rd, (to.Type (extend (from.Type V64:$rn))))]> {
  bits<8> LaneBits = from.LaneBits;
  let Inst{23-10} = { LaneBits, 0b101001 };
}
foreach pair = [[I16x8, I8x8], [I32x4, I16x4], [I64x2, I32x2]] in {
  defvar wide = pair[0];
  defvar narrow = pair[1];
  def UXTL#wide.Name : Lengthen<wide, narrow, "uxtl", 1, zext>;
  def SXTL#wide.Name : Lengthen<wide, narrow, "sxtl", 0, sext>;
  def XTN#narrow.Name : TwoRegisters<0, "xtn", 0, narrow.Size, 0b10010, narrow, wide, trunc>;
}
