// Instructions. Each says once how it is written, how it is encoded and what it computes.

//===--- Operands --------------------------------------------------------------------------===//

def half_field : Fixup;
def branch_field : PCRelativeFixup { let Shift = 2; }
def jump_field : PCRelativeFixup { let Shift = 2; }

def simm16 : Operand<i32>, ImmLeaf<i32, [{ isInt<16>(Imm) }]>;
def uimm5 : Operand<i32>, ImmLeaf<i32, [{ isUInt<5>(Imm) }]>;
def uimm16 : Operand<i32>, ImmLeaf<i32, [{ isUInt<16>(Imm) }]> { let Fixup = half_field; }
def near_block : Operand<OtherVT> { let Fixup = branch_field; }
def far_block : Operand<OtherVT> { let Fixup = jump_field; }
def callee : Operand<i32> { let Fixup = jump_field; }

// A base register plus an offset. The base may be an object in the frame.
def memory : Operand<i32> {
  let MIOperandInfo = (ops AR:$base, simm16:$offset);
  let FrameAddress = "$base + $offset";
  let PrintFormat = "[$base, $offset]";
}
def address : ComplexPattern<i32, 2, [
  AddressShape<(add AR:$base, simm16:$offset), (ops $base, $offset)>,
  AddressShape<(i32 AR:$base), (ops $base, 0)>,
]>;

//===--- Formats ---------------------------------------------------------------------------===//

// A field of Inst takes the operand that has its name.
class DspInst<bits<8> opcode, dag results, dag inputs, string text, list<dag> pattern> : Instruction {
  bits<32> Inst;
  let Inst{31-24} = opcode;
  let Size = 4;
  let OutOperandList = results;
  let InOperandList = inputs;
  let AsmString = text;
  let Pattern = pattern;
}

class FormatRR<bits<8> opcode, dag o, dag i, string text, list<dag> p> : DspInst<opcode, o, i, text, p> {
  bits<4> r;
  bits<4> a;
  let Inst{23-20} = r;
  let Inst{19-16} = a;
  let Inst{15-0} = 0;
}

class FormatRRR<bits<8> opcode, dag o, dag i, string text, list<dag> p> : FormatRR<opcode, o, i, text, p> {
  bits<4> b;
  let Inst{15-12} = b;
}

class FormatRRI<bits<8> opcode, dag o, dag i, string text, list<dag> p> : FormatRR<opcode, o, i, text, p> {
  bits<16> k;
  let Inst{15-0} = k;
}

class FormatRI<bits<8> opcode, dag o, dag i, string text, list<dag> p> : DspInst<opcode, o, i, text, p> {
  bits<4> r;
  bits<16> k;
  let Inst{23-20} = r;
  let Inst{19-16} = 0;
  let Inst{15-0} = k;
}

class FormatRM<bits<8> opcode, dag o, dag i, string text, list<dag> p> : DspInst<opcode, o, i, text, p> {
  bits<4> r;
  bits<4> base;
  bits<16> offset;
  let Inst{23-20} = r;
  let Inst{19-16} = base;
  let Inst{15-0} = offset;
}

class FormatA<bits<8> opcode, string name, SDNode node>
    : DspInst<opcode, (outs), (ins AR:$a), name # " $a", [(node AR:$a)]> {
  bits<4> a;
  let Inst{23-4} = 0;
  let Inst{3-0} = a;
}

class FormatJ<bits<8> opcode, dag i, string text, list<dag> p> : DspInst<opcode, (outs), i, text, p> {
  bits<24> to;
  let Inst{23-0} = to;
}

class FormatNone<bits<8> opcode, string text, list<dag> p> : DspInst<opcode, (outs), (ins), text, p> {
  let Inst{23-0} = 0;
}

//===--- Arithmetic ------------------------------------------------------------------------===//

class Alu<bits<8> opcode, string name, SDPatternOperator node>
    : FormatRRR<opcode, (outs DR:$r), (ins DR:$a, DR:$b), name # " $r, $a, $b",
                [(set DR:$r, (node DR:$a, DR:$b))]>;

// The same, and a form with a constant.
multiclass AluWithImmediate<bits<8> opcode, string name, SDPatternOperator node, Operand range> {
  def rr : Alu<opcode, name, node>;
  def ri : FormatRRI<!add(opcode, 1), (outs DR:$r), (ins DR:$a, range:$k), name # " $r, $a, $k",
                     [(set DR:$r, (node DR:$a, range:$k))]>;
}

defm ADD : AluWithImmediate<0x02, "add", add, simm16>;
defm AND : AluWithImmediate<0x04, "and", and, uimm16>;
defm OR : AluWithImmediate<0x06, "or", or, uimm16>;
defm XOR : AluWithImmediate<0x08, "xor", xor, simm16>;
defm SHL : AluWithImmediate<0x0a, "shl", shl, uimm5>;
defm SHR : AluWithImmediate<0x0c, "shr", srl, uimm5>;
defm SAR : AluWithImmediate<0x0e, "sar", sra, uimm5>;
defm SLT : AluWithImmediate<0x10, "slt", setlt, simm16>;
defm SLTU : AluWithImmediate<0x12, "sltu", setult, uimm16>;
def SUBrr : Alu<0x14, "sub", sub>;
def MULrr : Alu<0x15, "mul", mul>;
def MULHrr : Alu<0x16, "mulh", mulhs>;
def ADDSATrr : Alu<0x17, "addsat", saddsat>;
def SUBSATrr : Alu<0x18, "subsat", ssubsat>;

// The accumulator is both an input and the result.
let Constraints = "$sum = $r" in
def MACrr : FormatRRR<0x19, (outs DR:$r), (ins DR:$sum, DR:$a, DR:$b), "mac $r, $a, $b",
                      [(set DR:$r, (add DR:$sum, (mul DR:$a, DR:$b)))]>;

// Moves $b to $r unless $a is zero.
let Constraints = "$old = $r" in
def MOVNZrr : FormatRRR<0x1a, (outs DR:$r), (ins DR:$old, DR:$a, DR:$b), "movnz $r, $a, $b",
                        [(set DR:$r, (select DR:$a, DR:$b, DR:$old))]>;

//===--- Constants and addresses -----------------------------------------------------------===//

def MOVi : FormatRI<0x20, (outs DR:$r), (ins simm16:$k), "mov $r, $k", [(set DR:$r, simm16:$k)]>;
def MOVHi : FormatRI<0x21, (outs DR:$r), (ins uimm16:$k), "movh $r, $k", []> {
  let Semantics = [(set DR:$r, (shl uimm16:$k, 16))];
}

def upper_half : SDNodeXForm<imm, [{ (Imm >> 16) & 0xffff }]>;
def lower_half : SDNodeXForm<imm, [{ Imm & 0xffff }]>;
def : Pat<(i32 imm:$k), (ORri (MOVHi (upper_half $k)), (lower_half $k))>;

def hi : SymbolModifier<"hi($sym$offset)"> { let Value = "(Imm >> 16) & 0xffff"; }
def lo : SymbolModifier<"lo($sym$offset)"> { let Value = "Imm & 0xffff"; }
def : Pat<(i32 globaladdr:$symbol), (ORri (MOVHi (hi $symbol)), (lo $symbol))>;

class Move<bits<8> opcode, RegisterClass to, RegisterClass from>
    : FormatRR<opcode, (outs to:$r), (ins from:$a), "mov $r, $a", []> {
  let Semantics = [(set to:$r, from:$a)];
}
def MOVdd : Move<0x22, DR, DR>;
def MOVda : Move<0x23, DR, AR>;
def MOVad : Move<0x24, AR, DR>;
def MOVaa : Move<0x25, AR, AR>;

// Arithmetic on address registers, for frames. A step of lea.hi is 65,536 bytes.
let FrameAddress = "$a + $k" in
def LEA : FormatRRI<0x26, (outs AR:$r), (ins AR:$a, simm16:$k), "lea $r, $a, $k", []> {
  let Semantics = [(set AR:$r, (add AR:$a, simm16:$k))];
}
def LEAH : FormatRRI<0x27, (outs AR:$r), (ins AR:$a, simm16:$k), "lea.hi $r, $a, $k", []> {
  let Semantics = [(set AR:$r, (add AR:$a, (shl simm16:$k, 16)))];
}
def ALIGN : FormatRRI<0x28, (outs AR:$r), (ins AR:$a, uimm5:$k), "align $r, $a, $k", []> {
  let Semantics = [(set AR:$r, (shl (srl AR:$a, uimm5:$k), uimm5:$k))];
}
def : Pat<(i32 frameindex:$object), (LEA $object, 0)>;

//===--- Memory ----------------------------------------------------------------------------===//

class Load<bits<8> opcode, string name, SDPatternOperator node>
    : FormatRM<opcode, (outs DR:$r), (ins memory:$m), name # " $r, $m", [(set DR:$r, (node address:$m))]>;
class Store<bits<8> opcode, string name, SDPatternOperator node>
    : FormatRM<opcode, (outs), (ins DR:$r, memory:$m), name # " $r, $m", [(node DR:$r, address:$m)]>;

def LOAD8S : Load<0x30, "ld8s", sextloadi8>;
def LOAD8U : Load<0x31, "ld8u", zextloadi8>;
def LOAD16S : Load<0x32, "ld16s", sextloadi16>;
def LOAD16U : Load<0x33, "ld16u", zextloadi16>;
def LOAD32 : Load<0x34, "ld32", load>;
def : Pat<(i32 (extloadi8 address:$m)), (LOAD8U $m)>;
def : Pat<(i32 (extloadi16 address:$m)), (LOAD16U $m)>;

def STORE8 : Store<0x35, "st8", truncstorei8>;
def STORE16 : Store<0x36, "st16", truncstorei16>;
def STORE32ri : Store<0x37, "st32", store>;
def STORE32rr : FormatRR<0x38, (outs), (ins DR:$r, AR:$a), "st32 $r, [$a]", []> {
  let Semantics = [(store DR:$r, AR:$a)];
  let mayStore = true;
}

// Address registers are spilled by these.
def LOADA : FormatRM<0x39, (outs AR:$r), (ins memory:$m), "ld32 $r, $m", []> {
  let Semantics = [(set AR:$r, (load address:$m))];
  let mayLoad = true;
}
def STOREA : FormatRM<0x3a, (outs), (ins AR:$r, memory:$m), "st32 $r, $m", []> {
  let Semantics = [(store AR:$r, address:$m)];
  let mayStore = true;
}

//===--- Control ---------------------------------------------------------------------------===//

class Branch<bits<8> opcode, string name, PatFrag holds>
    : FormatRRI<opcode, (outs), (ins DR:$r, DR:$a, near_block:$k), name # " $r, $a, $k",
                [(brcond (i32 (holds DR:$r, DR:$a)), bb:$k)]>;

let isBranch = true, isTerminator = true in {
  def BEQ : Branch<0x40, "beq", seteq>;
  def BNE : Branch<0x41, "bne", setne>;
  def BLT : Branch<0x42, "blt", setlt>;
  def BGE : Branch<0x43, "bge", setge>;
  def BLTU : Branch<0x44, "bltu", setult>;
  def BGEU : Branch<0x45, "bgeu", setuge>;

  let isBarrier = true in {
    def JUMP : FormatJ<0x46, (ins far_block:$to), "jump $to", [(br bb:$to)]>;
    let isIndirectBranch = true in
    def JUMPa : FormatA<0x47, "jump", brind>;
  }
}

def : InverseBranches<(BEQ), (BNE)>;
def : InverseBranches<(BLT), (BGE)>;
def : InverseBranches<(BLTU), (BGEU)>;

// A branch on any other condition tests its value.
def : Pat<(brcond DR:$holds, bb:$to), (BNE $holds, (MOVi 0), $to)>;

// These would be expanded too, but then a branch would not see the comparison that it can do.
def : Pat<(i32 (seteq DR:$a, DR:$b)), (SLTUri (XORrr $a, $b), 1)>;
def : Pat<(i32 (setne DR:$a, DR:$b)), (SLTUrr (MOVi 0), (XORrr $a, $b))>;
def : Pat<(i32 (setge DR:$a, DR:$b)), (XORri (SLTrr $a, $b), 1)>;
def : Pat<(i32 (setuge DR:$a, DR:$b)), (XORri (SLTUrr $a, $b), 1)>;

let isCall = true, Defs = [LR] in {
  def CALL : FormatJ<0x48, (ins callee:$to), "call $to", [(call globaladdr:$to)]>;
  def CALLa : FormatA<0x49, "call", call>;
}

let isReturn = true, isTerminator = true, isBarrier = true, Uses = [LR] in
def RET : FormatNone<0x4a, "ret", [(ret 0)]>;

def TRAP : FormatNone<0x00, "trap", [(trap)]>;
