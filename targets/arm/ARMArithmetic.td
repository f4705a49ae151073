// Data processing: arithmetic, logic, shifts and constants.

//===--- The second operand ----------------------------------------------------------------===//

// `by_register` is what the machine makes of any amount in $rs.
class Shift<string name, bits<2> number, SDNode node, dag by_register> {
  string Name = name;
  bits<2> Field = number;
  SDNode Node = node;
  dag ByRegister = by_register;
}

// The amount is a register's low byte. From 32 up, the result is `beyond`.
class LinearShift<string name, bits<2> number, SDNode node, dag beyond>
    : Shift<name, number, node, (select (i32 (setult (and GPR:$rs, 255), 32)),
                                       (node GPR:$rm, (and GPR:$rs, 31)), beyond)>;

defvar shifts = [LinearShift<"lsl", 0b00, shl, (i32 0)>,
                 LinearShift<"lsr", 0b01, srl, (i32 0)>,
                 LinearShift<"asr", 0b10, sra, (sra GPR:$rm, 31)>,
                 Shift<"ror", 0b11, rotr, (rotr GPR:$rm, GPR:$rs)>]<Shift>;

// One form of the second operand. Patterns match `value`, and the machine computes `meaning`.
class Operand2<dag inputs, string text, dag value, dag meaning = value> {
  dag Inputs = inputs;
  string Text = text;
  dag Value = value;
  dag Meaning = meaning;
}

def Constant : Operand2<(ins mod_imm:$imm), "$imm", (i32 mod_imm:$imm)>;
def Plain : Operand2<(ins GPR:$rm), "$rm", (i32 GPR:$rm)>;
class ByConstant<Shift s>
    : Operand2<(ins GPR:$rm, imm1_31:$imm), "$rm, " # s.Name # " $imm", (s.Node GPR:$rm, imm1_31:$imm)>;
class ByRegister<Shift s>
    : Operand2<(ins GPR:$rm, GPR:$rs), "$rm, " # s.Name # " $rs", (s.Node GPR:$rm, GPR:$rs), s.ByRegister>;

// The bits of each form: one that marks a constant, and the low twelve.
class ConstantBits {
  bits<12> imm;
  bits<13> Second = { 1, imm };
}
class PlainBits {
  bits<4> rm;
  bits<13> Second = { 0b000000000, rm };
}
class ByConstantBits<Shift s> {
  bits<4> rm;
  bits<5> imm;
  bits<13> Second = { 0, imm, s.Field{1-0}, 0, rm };
}
class ByRegisterBits<Shift s> {
  bits<4> rm;
  bits<4> rs;
  bits<13> Second = { 0, rs, 0, s.Field{1-0}, 1, rm };
}

//===--- Formats ---------------------------------------------------------------------------===//

class DataProcessing<bits<4> opcode, bit sets_flags, dag o, dag i, string text, list<dag> pattern>
    : I<o, i, text, pattern> {
  bits<13> Second;
  bits<4> rd;
  bits<4> rn;
  let Inst{27-0} = { 0b00, Second{12}, opcode, sets_flags, rn, rd, Second{11-0} };
}

// $rd = op($rn, second), and with a `carry`, op($rn, second, CPSR).
class Binary<bits<4> opcode, string name, SDPatternOperator op, Operand2 second, list<Register> carry>
    : DataProcessing<opcode, false, (outs GPR:$rd), !con((ins GPR:$rn), second.Inputs),
                     name # "\t$rd, $rn, " # second.Text,
                     [(set GPR:$rd, !con((op GPR:$rn, second.Value), !dag(op, carry, ?)))]> {
  let Semantics = [(set GPR:$rd, !con((op GPR:$rn, second.Meaning), !dag(op, carry, ?)))];
  let Uses = carry;
}

// $rd = op(second)
class Unary<bits<4> opcode, string name, SDPatternOperator op, Operand2 second>
    : DataProcessing<opcode, false, (outs GPR:$rd), second.Inputs, name # "\t$rd, " # second.Text,
                     [(set GPR:$rd, (op second.Value))]> {
  let Semantics = [(set GPR:$rd, (op second.Meaning))];
  let rn = 0;
}

// CPSR = op($rn, second)
class Compare<bits<4> opcode, string name, SDNode op, Operand2 second>
    : DataProcessing<opcode, true, (outs), !con((ins GPR:$rn), second.Inputs),
                     name # "\t$rn, " # second.Text, [(set CPSR, (op GPR:$rn, second.Value))]> {
  let Semantics = [(set CPSR, (op GPR:$rn, second.Meaning))];
  let Defs = [CPSR];
  let rd = 0;
}

multiclass Binaries<bits<4> opcode, SDPatternOperator op, list<Register> carry = []> {
  defvar name = !tolower(NAME);
  def ri : Binary<opcode, name, op, Constant, carry>, ConstantBits {
    let FrameAddress = !if(!eq(NAME, "ADD"), "$rn + $imm", "");
  }
  if !ne(NAME, "RSB") then
    def rr : Binary<opcode, name, op, Plain, carry>, PlainBits;
  foreach s = shifts in {
    def rr_#s.Name#i : Binary<opcode, name, op, ByConstant<s>, carry>, ByConstantBits<s>;
    def rr_#s.Name#r : Binary<opcode, name, op, ByRegister<s>, carry>, ByRegisterBits<s>;
  }
}

multiclass Comparisons<bits<4> opcode, SDNode op> {
  defvar name = !tolower(NAME);
  def ri : Compare<opcode, name, op, Constant>, ConstantBits;
  def rr : Compare<opcode, name, op, Plain>, PlainBits;
  foreach s = shifts in
    def rr_#s.Name#i : Compare<opcode, name, op, ByConstant<s>>, ByConstantBits<s>;
}

//===--- Arithmetic and logic --------------------------------------------------------------===//

def reverse_sub : PatFrag<(ops node:$a, node:$b), (sub node:$b, node:$a)>;
def and_not : PatFrag<(ops node:$a, node:$b), (and node:$a, (not node:$b))>;

defm AND : Binaries<0b0000, and>;
defm EOR : Binaries<0b0001, xor>;
defm SUB : Binaries<0b0010, sub>;
defm RSB : Binaries<0b0011, reverse_sub>;
defm ADD : Binaries<0b0100, add>;
defm ADC : Binaries<0b0101, ARMadc, [CPSR]>;
defm SBC : Binaries<0b0110, ARMsbc, [CPSR]>;
defm ORR : Binaries<0b1100, or>;
defm BIC : Binaries<0b1110, and_not>;

defm TST : Comparisons<0b1000, ARMtst>;
defm CMP : Comparisons<0b1010, ARMcmp>;
defm CMN : Comparisons<0b1011, ARMcmn>;

def : Pat<(add GPR:$a, mod_imm_negated:$k), (SUBri $a, (negated $k))>;
def : Pat<(and GPR:$a, mod_imm_complemented:$k), (BICri $a, (complemented $k))>;
def : Pat<(ARMadc GPR:$a, mod_imm_complemented:$k, CPSR), (SBCri $a, (complemented $k))>;
def : Pat<(i32 frameindex:$object), (ADDri $object, 0)>;

def : Expansion<(i32 (add_high $a, $b, $a_low, $b_low)), (ARMadc $a, $b, (ARMcmn $a_low, $b_low))>;
def : Expansion<(i32 (sub_high $a, $b, $a_low, $b_low)), (ARMsbc $a, $b, (ARMcmp $a_low, $b_low))>;

//===--- Moves and shifts ------------------------------------------------------------------===//

def itself : PatFrag<(ops node:$x), (i32 node:$x)>;

let AddedComplexity = 1 in
def MOVi : Unary<0b1101, "mov", itself, Constant>, ConstantBits;
def MOVr : Unary<0b1101, "mov", itself, Plain>, PlainBits { let Pattern = []; }
def MVNi : Unary<0b1111, "mvn", not, Constant>, ConstantBits { let Pattern = []; }
def MVNr : Unary<0b1111, "mvn", not, Plain>, PlainBits;

foreach s = shifts in {
  def !toupper(s.Name)#i : Unary<0b1101, s.Name, itself, ByConstant<s>>, ByConstantBits<s> {
    let AsmString = s.Name # "\t$rd, $rm, $imm";
  }
  def !toupper(s.Name)#r : Unary<0b1101, s.Name, itself, ByRegister<s>>, ByRegisterBits<s> {
    let AsmString = s.Name # "\t$rd, $rm, $rs";
  }
  def MVNr_#s.Name#i : Unary<0b1111, "mvn", not, ByConstant<s>>, ByConstantBits<s>;
}

//===--- Constants -------------------------------------------------------------------------===//

class MoveHalf<bit is_top, string name, dag inputs, Fixup fixup>
    : I<(outs GPR:$rd), inputs, name # "\t$rd, $imm"> {
  bits<4> rd;
  bits<16> imm;
  let Inst{27-0} = { 0b00110, is_top, 0b00, imm{15-12}, rd, imm{11-0} };
  let Fixup = fixup;
}

def MOVW : MoveHalf<false, "movw", (ins imm16:$imm), move_low_field> {
  let Pattern = [(set GPR:$rd, imm16:$imm)];
}
def MOVT : MoveHalf<true, "movt", (ins GPR:$low, imm16:$imm), move_high_field> {
  let Semantics = [(set GPR:$rd, (or (and GPR:$low, 0xffff), (shl imm16:$imm, 16)))];
  let Constraints = "$low = $rd";
}

def low16 : SDNodeXForm<imm, [{ Imm & 0xffff }]>;
def high16 : SDNodeXForm<imm, [{ (Imm >> 16) & 0xffff }]>;

// One instruction with no inputs, so that it can be repeated rather than spilled.
def MOVi32 : Pseudo<(outs GPR:$rd), (ins i32imm:$k), [], [(set GPR:$rd, imm:$k)]> {
  let Templates = [Template<[(MOVi $rd, $k)]>,
                   Template<[(MOVW $rd, (low16 $k)), (MOVT $rd, (high16 $k))]>];
}
def : Pat<(i32 mod_imm_complemented:$k), (MVNi (complemented $k))>;
