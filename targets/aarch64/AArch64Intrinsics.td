// NEON: the operations of <arm_neon.h> that clang and rustc cannot write in plain IR.

// The intrinsic llvm.aarch64.neon.`name`. The rest of its name is the types in `overloads`.
class Neon<string name, list<ValueType> overloads, list<ValueType> results, list<ValueType> operands,
           list<IntrinsicProperty> properties = [IntrNoMem]>
    : Intrinsic<!foreach(type, results, LLVMType<type>), !foreach(type, operands, LLVMType<type>), properties,
                !interleave(["llvm.aarch64.neon", name]
                            # !foreach(type, overloads, !if(!eq(type, iPTR), "p0", !cast<string>(type))), ".")>;
class OfOneType<string name, ValueType type, int count> : Neon<name, [type], [type], !listsplat(type, count)>;

defvar of_halves_and_words = [I16x4, I16x8, I32x2, I32x4];
// A vector, and one of as many lanes that are half as wide.
defvar wide_and_narrow = [[I16x8, I8x8], [I32x4, I16x4], [I64x2, I32x2]];
// A vector, and one of the same size whose lanes are half as wide.
defvar wide_and_pairs = [[I16x4, I8x8], [I16x8, I8x16], [I32x2, I16x4], [I32x4, I16x8], [I64x2, I32x4]];
defvar integers_and_floats = [[I32x2, F32x2], [I32x4, F32x4], [I64x2, F64x2]];

//===--- Those that other nodes can do -----------------------------------------------------===//

multiclass SameAs<string name, dag value, list<Arrangement> all, dag operands = (ops $a, $b)> {
  foreach a = all in {
    def a.Name : OfOneType<name, a.Type, !size(operands)>, Means<operands, [value]>;
    def : Expansion<!setdagop(operands, !cast<Intrinsic>(NAME # a.Name)), value>;
  }
}
defm neon_smax : SameAs<"smax", (smax $a, $b), of_narrow_integers>;
defm neon_umax : SameAs<"umax", (umax $a, $b), of_narrow_integers>;
defm neon_smin : SameAs<"smin", (smin $a, $b), of_narrow_integers>;
defm neon_umin : SameAs<"umin", (umin $a, $b), of_narrow_integers>;
defm neon_sqadd : SameAs<"sqadd", (saddsat $a, $b), of_integers>;
defm neon_uqadd : SameAs<"uqadd", (uaddsat $a, $b), of_integers>;
defm neon_sqsub : SameAs<"sqsub", (ssubsat $a, $b), of_integers>;
defm neon_uqsub : SameAs<"uqsub", (usubsat $a, $b), of_integers>;
defm neon_abs : SameAs<"abs", (abs $a), of_integers, (ops $a)>;
defm neon_fmax : SameAs<"fmax", (fmaximum $a, $b), of_floats>;
defm neon_fmin : SameAs<"fmin", (fminimum $a, $b), of_floats>;
defm neon_fmaxnm : SameAs<"fmaxnm", (fmaxnum $a, $b), of_floats>;
defm neon_fminnm : SameAs<"fminnm", (fminnum $a, $b), of_floats>;

// The sum of all lanes, taken in pairs.
class PairSum<int first> { dag It = (fadd (extractelt $a, first), (extractelt $a, !add(first, 1))); }
foreach a = of_floats in {
  defvar sum = !if(!eq(a, F32x4), (fadd PairSum<0>.It, PairSum<2>.It), PairSum<0>.It);
  def neon_faddv#a.Name : Neon<"faddv", [a.Lane, a.Type], [a.Lane], [a.Type]>, Means<(ops $a), [sum]>;
  def : Expansion<(!cast<Intrinsic>("neon_faddv" # a.Name) $a), sum>;
}

//===--- Two inputs ------------------------------------------------------------------------===//

multiclass Integers<string name, bit u, bits<5> opcode, list<Arrangement> all = of_narrow_integers> {
  foreach a = all in
    def a.Name : ThreeSame<a, name, u, a.Size, { opcode, 1 }, OfOneType<name, a.Type, 2>>;
}
defm SHADD : Integers<"shadd", 0, 0b00000>;
defm UHADD : Integers<"uhadd", 1, 0b00000>;
defm SRHADD : Integers<"srhadd", 0, 0b00010>;
defm URHADD : Integers<"urhadd", 1, 0b00010>;
defm SHSUB : Integers<"shsub", 0, 0b00100>;
defm UHSUB : Integers<"uhsub", 1, 0b00100>;
defm SABD : Integers<"sabd", 0, 0b01110>;
defm UABD : Integers<"uabd", 1, 0b01110>;
defm SMAXP : Integers<"smaxp", 0, 0b10100>;
defm UMAXP : Integers<"umaxp", 1, 0b10100>;
defm SMINP : Integers<"sminp", 0, 0b10101>;
defm UMINP : Integers<"uminp", 1, 0b10101>;
defm ADDP : Integers<"addp", 0, 0b10111, of_integers>;
defm SQSHL : Integers<"sqshl", 0, 0b01001, of_integers>;
defm UQSHL : Integers<"uqshl", 1, 0b01001, of_integers>;
defm SRSHL : Integers<"srshl", 0, 0b01010, of_integers>;
defm URSHL : Integers<"urshl", 1, 0b01010, of_integers>;
defm SQRSHL : Integers<"sqrshl", 0, 0b01011, of_integers>;
defm UQRSHL : Integers<"uqrshl", 1, 0b01011, of_integers>;
defm SQDMULH : Integers<"sqdmulh", 0, 0b10110, of_halves_and_words>;
defm SQRDMULH : Integers<"sqrdmulh", 1, 0b10110, of_halves_and_words>;
defm PMUL : Integers<"pmul", 1, 0b10011, of_bytes>;
let isCodeGenOnly = true in {
  defm SSHL_intrinsic : Integers<"sshl", 0, 0b01000, of_integers>;
  defm USHL_intrinsic : Integers<"ushl", 1, 0b01000, of_integers>;
}

multiclass Floats<string name, bit u, bit variant, bits<5> opcode> {
  foreach a = of_floats in
    def a.Name : ThreeSame<a, name, u, { variant, a.Size{0} }, { opcode, 1 }, OfOneType<name, a.Type, 2>>;
}
defm FADDP : Floats<"faddp", 1, 0, 0b11010>;
defm FABD : Floats<"fabd", 1, 1, 0b11010>;
defm FMAXP : Floats<"fmaxp", 1, 0, 0b11110>;
defm FMINP : Floats<"fminp", 1, 1, 0b11110>;
defm FMULX : Floats<"fmulx", 0, 0, 0b11011>;
defm FRECPS : Floats<"frecps", 0, 0, 0b11111>;
defm FRSQRTS : Floats<"frsqrts", 0, 1, 0b11111>;

// The result's lanes are twice as wide.
multiclass Long<string name, bit u, bits<4> opcode, list<list<Arrangement>> all = wide_and_narrow> {
  foreach pair = all in {
    defvar wide = pair[0];
    defvar narrow = pair[1];
    def wide.Name : ThreeSame<narrow, name, u, narrow.Size, { opcode, 0b00 }, and> {
      let OutOperandList = (outs V128:$rd);
      let AsmString = name # "\t$rd" # wide.Text # ", $rn" # narrow.Text # ", $rm" # narrow.Text;
      let Pattern = [(set V128:$rd, (Neon<name, [wide.Type], [wide.Type], [narrow.Type, narrow.Type]> V64:$rn, V64:$rm))];
    }
  }
}
defm SMULL : Long<"smull", 0, 0b1100>;
defm UMULL : Long<"umull", 1, 0b1100>;
defm SQDMULL : Long<"sqdmull", 0, 0b1101, !tail(wide_and_narrow)>;
defm PMULL : Long<"pmull", 0, 0b1110, [wide_and_narrow[0]]>;

//===--- One input -------------------------------------------------------------------------===//

multiclass OnInteger<string name, bit u, bits<5> opcode, list<Arrangement> all> {
  foreach a = all in
    def a.Name : TwoRegisters<a.Q, name, u, a.Size, opcode, a, a, OfOneType<name, a.Type, 1>>;
}
defm CLS : OnInteger<"cls", 0, 0b00100, of_narrow_integers>;
defm SQABS : OnInteger<"sqabs", 0, 0b00111, of_integers>;
defm SQNEG : OnInteger<"sqneg", 1, 0b00111, of_integers>;

foreach a = of_floats in {
  def FRECPE#a.Name : TwoRegisters<a.Q, "frecpe", 0, { 1, a.Size{0} }, 0b11101, a, a, OfOneType<"frecpe", a.Type, 1>>;
  def FRSQRTE#a.Name : TwoRegisters<a.Q, "frsqrte", 1, { 1, a.Size{0} }, 0b11101, a, a, OfOneType<"frsqrte", a.Type, 1>>;
}

class Converts<string name, Arrangement to, Arrangement from> : Neon<name, [to.Type, from.Type], [to.Type], [from.Type]>;

multiclass SumOfPairs<string name, bit u> {
  foreach p = wide_and_pairs in
    def p[0].Name : TwoRegisters<p[1].Q, name, u, p[1].Size, 0b00010, p[0], p[1], Converts<name, p[0], p[1]>>;
}
defm SADDLP : SumOfPairs<"saddlp", 0>;
defm UADDLP : SumOfPairs<"uaddlp", 1>;

multiclass ToInteger<string name, bit u, bit variant, bits<5> opcode> {
  foreach p = integers_and_floats in
    def p[0].Name : TwoRegisters<p[1].Q, name, u, { variant, p[1].Size{0} }, opcode, p[0], p[1], Converts<name, p[0], p[1]>>;
}
defm FCVTNS : ToInteger<"fcvtns", 0, 0, 0b11010>;
defm FCVTNU : ToInteger<"fcvtnu", 1, 0, 0b11010>;
defm FCVTPS : ToInteger<"fcvtps", 0, 1, 0b11010>;
defm FCVTPU : ToInteger<"fcvtpu", 1, 1, 0b11010>;
defm FCVTMS : ToInteger<"fcvtms", 0, 0, 0b11011>;
defm FCVTMU : ToInteger<"fcvtmu", 1, 0, 0b11011>;
defm FCVTAS : ToInteger<"fcvtas", 0, 0, 0b11100>;
defm FCVTAU : ToInteger<"fcvtau", 1, 0, 0b11100>;
let isCodeGenOnly = true in {
  defm FCVTZS_saturating : ToInteger<"fcvtzs", 0, 1, 0b11011>;
  defm FCVTZU_saturating : ToInteger<"fcvtzu", 1, 1, 0b11011>;
}

multiclass Narrow<string name, bit u, bits<5> opcode> {
  foreach p = wide_and_narrow in
    def p[1].Name : TwoRegisters<0, name, u, p[1].Size, opcode, p[1], p[0], Neon<name, [p[1].Type], [p[1].Type], [p[0].Type]>>;
}
defm SQXTN : Narrow<"sqxtn", 0, 0b10100>;
defm UQXTN : Narrow<"uqxtn", 1, 0b10100>;
defm SQXTUN : Narrow<"sqxtun", 1, 0b10010>;

//===--- Shifts by constants ---------------------------------------------------------------===//

class WholeRightAmount<Arrangement a> : Immediate<i32, "Imm >= 1 && Imm <= " # a.LaneBits> {
  let EncodedValue = "-Imm & " # !sub(a.LaneBits, 1);
}

// The bits that the shift leaves empty keep what $rd had.
class ShiftAndInsert<string name, Arrangement a, bits<5> opcode, Immediate amounts>
    : ShiftByConstant<a, name, 1, opcode, amounts, (undef)> {
  let InOperandList = (ins a.Reg:$old, a.Reg:$rn, amounts:$amount);
  let Constraints = "$old = $rd";
  let Semantics = [];
  let Pattern = [(set a.Reg:$rd, (Neon<"v" # name, [a.Type], [a.Type], [a.Type, a.Type, i32]> a.Reg:$old, a.Reg:$rn, amounts:$amount))];
}
foreach a = of_integers in {
  def SLI#a.Name : ShiftAndInsert<"sli", a, 0b01010, LeftAmount<a>>;
  def SRI#a.Name : ShiftAndInsert<"sri", a, 0b01000, WholeRightAmount<a>>;
}

multiclass ShiftAndNarrow<string name, bit u, bits<5> opcode> {
  foreach p = wide_and_narrow in {
    defvar amounts = WholeRightAmount<p[1]>;
    def p[1].Name : ShiftByConstant<p[1], name, u, opcode, amounts, (undef)> {
      let InOperandList = (ins V128:$rn, amounts:$amount);
      let AsmString = name # "\t$rd" # p[1].Text # ", $rn" # p[0].Text # ", $amount";
      let Semantics = [];
      let Pattern = [(set V64:$rd, (Neon<name, [p[1].Type], [p[1].Type], [p[0].Type, i32]> V128:$rn, amounts:$amount))];
    }
  }
}
defm RSHRN : ShiftAndNarrow<"rshrn", 0, 0b10001>;
defm SQSHRN : ShiftAndNarrow<"sqshrn", 0, 0b10010>;
defm UQSHRN : ShiftAndNarrow<"uqshrn", 1, 0b10010>;
defm SQRSHRN : ShiftAndNarrow<"sqrshrn", 0, 0b10011>;
defm UQRSHRN : ShiftAndNarrow<"uqrshrn", 1, 0b10011>;
defm SQSHRUN : ShiftAndNarrow<"sqshrun", 1, 0b10000>;
defm SQRSHRUN : ShiftAndNarrow<"sqrshrun", 1, 0b10001>;

//===--- Lists of registers ----------------------------------------------------------------===//

// The registers of a list must follow one another, so it always starts at V28.
class RegisterList<Arrangement a, int count> {
  defvar numbers = !range(28, !add(28, count));
  list<Register> Registers = Numbered<!if(a.Q, "V", "VD"), numbers>.List;
  list<ValueType> Types = !listsplat(a.Type, count);
  string Text = "{" # !interleave(!foreach(n, numbers, "v" # n # a.Text), ", ") # "}";
}

class Structures<bit loads, string mnemonic, bits<4> opcode, Arrangement a, RegisterList held>
    : I<(outs), (ins GPR64sp:$rn), mnemonic # "\t" # held.Text # ", [$rn]"> {
  bits<5> rn;
  bits<2> LaneSize = a.Size;
  let Inst = { 0, a.Q, 0b0011000, loads, 0b000000, opcode, LaneSize, rn, 0b11100 };
  let isCodeGenOnly = a.Lane.isFP;
}

// LD2 to LD4 deal the lanes out among the registers, and LD1 fills one after another.
multiclass Transfer<string name, string digit, int count, bits<4> opcode> {
  foreach a = arrangements in {
    defvar held = RegisterList<a, count>;
    defvar suffix = a.Name # !if(a.Lane.isFP, "_float", "");
    defvar reader = Neon<"ld" # name, [a.Type, iPTR], held.Types, [iPTR], [IntrReadMem]>;
    defvar writer = Neon<"st" # name, [a.Type, iPTR], [], held.Types # [iPTR], [IntrWriteMem]>;
    def LD#NAME#suffix : Structures<true, "ld" # digit, opcode, a, held> {
      let Defs = held.Registers;
      let Pattern = [!con(!dag(set, held.Registers, ?), (set (reader GPR64sp:$rn)))];
    }
    def ST#NAME#suffix : Structures<false, "st" # digit, opcode, a, held> {
      let Uses = held.Registers;
      let Pattern = [!con(!dag(writer, held.Registers, ?), (writer GPR64sp:$rn))];
    }
  }
}
defm "2" : Transfer<"2", "2", 2, 0b1000>;
defm "3" : Transfer<"3", "3", 3, 0b0100>;
defm "4" : Transfer<"4", "4", 4, 0b0000>;
defm "1x2" : Transfer<"1x2", "1", 2, 0b1010>;
defm "1x3" : Transfer<"1x3", "1", 3, 0b0110>;
defm "1x4" : Transfer<"1x4", "1", 4, 0b0010>;

// A place beyond the table gives zero from TBL, and keeps the old byte with TBX.
foreach a = of_bytes in
  foreach count = 1...4 in {
    defvar table = RegisterList<I8x16, count>;
    foreach keeps = [false, true] in {
      defvar name = !if(keeps, "tbx", "tbl");
      defvar look_up = Neon<name # count, [a.Type], [a.Type], !if(keeps, [a.Type], []) # table.Types # [a.Type]>;
      defvar old = !if(keeps, (ins a.Reg:$old), (ins));
      def !toupper(name)#count#a.Name
          : I<(outs a.Reg:$rd), !con(old, (ins a.Reg:$rm)), name # "\t$rd" # a.Text # ", " # table.Text # ", $rm" # a.Text,
              [(set a.Reg:$rd, !con(!setdagop(old, look_up), !dag(look_up, table.Registers, ?), (look_up a.Reg:$rm)))]> {
        bits<5> rd;
        bits<5> rm;
        bits<2> Length = !sub(count, 1);
        let Inst = { 0, a.Q, 0b001110000, rm, 0, Length, keeps, 0b0011100, rd };
        let Uses = table.Registers;
        let Constraints = !if(keeps, "$old = $rd", "");
        let isCodeGenOnly = !and(a.Q, !eq(count, 1), !not(keeps));
      }
    }
  }
