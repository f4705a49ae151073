// Instructions. Each says once how it is written, how it is encoded and what it computes.

//===--- Operands --------------------------------------------------------------------------===//

// Fields that can hold an address.
def half_field : Fixup;
def branch_field : PCRelativeFixup { let Shift = 2; }
def jump_field : PCRelativeFixup { let Shift = 2; }

def simm16 : Operand<i32>, ImmLeaf<i32, [{ isInt<16>(Imm) }]>;
def uimm16 : Operand<i32>, ImmLeaf<i32, [{ isUInt<16>(Imm) }]> { let Fixup = half_field; }
def uimm5 : Operand<i32>, ImmLeaf<i32, [{ isUInt<5>(Imm) }]>;
def near_block : Operand<OtherVT> { let Fixup = branch_field; }
def far_block : Operand<OtherVT> { let Fixup = jump_field; }
def callee : Operand<i32> { let Fixup = jump_field; }

// A base register plus an offset. The base may be an object in the frame.
def memory : Operand<i32> {
  let MIOperandInfo = (ops GPR:$b, simm16:$k);
  let FrameAddress = "$b + $k";
  let PrintFormat = "$k($b)";
}
def address : ComplexPattern<i32, 2, [
  AddressShape<(add GPR:$b, simm16:$k), (ops $b, $k)>,
  AddressShape<(i32 GPR:$b), (ops $b, 0)>,
]>;

//===--- Formats ---------------------------------------------------------------------------===//

// An opcode and 24 more bits, which are zero unless a field below takes them.
class ToyInst<bits<8> opcode, dag results, dag inputs, string text, list<dag> pattern = []>
    : Instruction {
  bits<32> Inst = 0;
  let Inst{31-24} = opcode;
  let Size = 4;
  let OutOperandList = results;
  let InOperandList = inputs;
  let AsmString = text;
  let Pattern = pattern;
}

// A field of Inst takes the operand that has its name.
class TypeABC<bits<8> opcode, dag o, dag i, string text, list<dag> p = []> : ToyInst<opcode, o, i, text, p> {
  bits<4> a;
  bits<4> b;
  bits<4> c;
  let Inst{23-12} = { a, b, c };
}

class TypeABK<bits<8> opcode, dag o, dag i, string text, list<dag> p = []> : ToyInst<opcode, o, i, text, p> {
  bits<4> a;
  bits<4> b;
  bits<16> k;
  let Inst{23-0} = { a, b, k };
}

class TypeAK<bits<8> opcode, dag o, dag i, string text, list<dag> p = []> : ToyInst<opcode, o, i, text, p> {
  bits<4> a;
  bits<16> k;
  let Inst{23-20} = a;
  let Inst{15-0} = k;
}

class TypeA<bits<8> opcode, dag o, dag i, string text, list<dag> p = []> : ToyInst<opcode, o, i, text, p> {
  bits<4> a;
  let Inst{23-20} = a;
}

class TypeK<bits<8> opcode, dag o, dag i, string text, list<dag> p = []> : ToyInst<opcode, o, i, text, p> {
  bits<24> k;
  let Inst{23-0} = k;
}

//===--- Arithmetic ------------------------------------------------------------------------===//

class Alu<bits<8> opcode, string name, SDPatternOperator op>
    : TypeABC<opcode, (outs GPR:$a), (ins GPR:$b, GPR:$c), name # " $a, $b, $c",
              [(set GPR:$a, (op GPR:$b, GPR:$c))]>;

// The same, and a form with a constant.
multiclass AluForms<bits<8> opcode, string name, SDPatternOperator op, Operand range> {
  def rr : Alu<opcode, name, op>;
  def ri : TypeABK<!add(opcode, 1), (outs GPR:$a), (ins GPR:$b, range:$k), name # "i $a, $b, $k",
                   [(set GPR:$a, (op GPR:$b, range:$k))]>;
}

defm ADD : AluForms<0x02, "add", add, simm16>;
defm AND : AluForms<0x04, "and", and, uimm16>;
defm OR : AluForms<0x06, "or", or, uimm16>;
defm XOR : AluForms<0x08, "xor", xor, simm16>;
defm SHL : AluForms<0x0a, "shl", shl, uimm5>;
defm SHR : AluForms<0x0c, "shr", srl, uimm5>;
defm SAR : AluForms<0x0e, "sar", sra, uimm5>;
defm SLT : AluForms<0x10, "slt", setlt, simm16>;
defm SLTU : AluForms<0x12, "sltu", setult, uimm16>;
def SUBrr : Alu<0x14, "sub", sub>;

//===--- Constants and addresses -----------------------------------------------------------===//

def LI : TypeAK<0x20, (outs GPR:$a), (ins simm16:$k), "li $a, $k", [(set GPR:$a, simm16:$k)]>;

// An instruction with no pattern says what it does in its Semantics.
def LUI : TypeAK<0x21, (outs GPR:$a), (ins uimm16:$k), "lui $a, $k"> {
  let Semantics = [(set GPR:$a, (shl uimm16:$k, 16))];
}

def upper_half : SDNodeXForm<imm, [{ (Imm >> 16) & 0xffff }]>;
def lower_half : SDNodeXForm<imm, [{ Imm & 0xffff }]>;
def : Pat<(i32 imm:$k), (ORri (LUI (upper_half $k)), (lower_half $k))>;

def hi : SymbolModifier<"%hi($sym$offset)"> { let Value = "(Imm >> 16) & 0xffff"; }
def lo : SymbolModifier<"%lo($sym$offset)"> { let Value = "Imm & 0xffff"; }
def : Pat<(i32 globaladdr:$symbol), (ORri (LUI (hi $symbol)), (lo $symbol))>;

// An addition whose register may be an object in the frame.
def ADDframe : TypeABK<0x03, (outs GPR:$a), (ins GPR:$b, simm16:$k), "addi $a, $b, $k"> {
  let Semantics = [(set GPR:$a, (add GPR:$b, simm16:$k))];
  let FrameAddress = "$b + $k";
  let isCodeGenOnly = true;  // It has the bits of ADDri.
}
def : Pat<(i32 frameindex:$object), (ADDframe $object, 0)>;

//===--- Memory ----------------------------------------------------------------------------===//

class Load<bits<8> opcode, string name, SDPatternOperator op>
    : TypeABK<opcode, (outs GPR:$a), (ins memory:$m), name # " $a, $m", [(set GPR:$a, (op address:$m))]>;
class Store<bits<8> opcode, string name, SDPatternOperator op>
    : TypeABK<opcode, (outs), (ins GPR:$a, memory:$m), name # " $a, $m", [(op GPR:$a, address:$m)]>;

def LB : Load<0x30, "lb", zextloadi8>;
def LH : Load<0x31, "lh", zextloadi16>;
def LW : Load<0x32, "lw", load>;
def SB : Store<0x34, "sb", truncstorei8>;
def SH : Store<0x35, "sh", truncstorei16>;
def SW : Store<0x36, "sw", store>;

//===--- Control ---------------------------------------------------------------------------===//

let isBranch = true, isTerminator = true in {
  def BNZ : TypeAK<0x40, (outs), (ins GPR:$a, near_block:$k), "bnz $a, $k", [(brcond GPR:$a, bb:$k)]>;
  let Semantics = [(brcond (i32 (seteq GPR:$a, 0)), bb:$k)] in
  def BZ : TypeAK<0x41, (outs), (ins GPR:$a, near_block:$k), "bz $a, $k">;
  let isBarrier = true in
  def JUMP : TypeK<0x42, (outs), (ins far_block:$k), "jump $k", [(br bb:$k)]>;
  let isBarrier = true, isIndirectBranch = true in
  def JUMPr : TypeA<0x43, (outs), (ins GPR:$a), "jumpr $a", [(brind GPR:$a)]>;
}
def : InverseBranches<(BZ), (BNZ)>;

let isCall = true, Defs = [LR] in {
  def CALL : TypeK<0x44, (outs), (ins callee:$k), "call $k", [(call globaladdr:$k)]>;
  def CALLr : TypeA<0x45, (outs), (ins GPR:$a), "callr $a", [(call GPR:$a)]>;
}

let isReturn = true, isTerminator = true, isBarrier = true, Uses = [LR] in
def RET : ToyInst<0x46, (outs), (ins), "ret", [(ret 0)]>;

def TRAP : ToyInst<0x00, (outs), (ins), "trap", [(trap)]>;
