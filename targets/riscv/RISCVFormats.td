// Operands, and the instruction formats of the base ISA.

def upper_field : Fixup;
def lower_field : Fixup { let isSigned = true; }
def store_field : Fixup { let isSigned = true; }  // The same value, split in two.
def branch_field : PCRelativeFixup { let Shift = 1; }
def jump_field : PCRelativeFixup { let Shift = 1; }

def simm12 : Operand<XLenVT>, ImmLeaf<XLenVT, [{ isInt<12>(Imm) }]> { let Fixup = lower_field; }
def uimm20 : Operand<XLenVT>, ImmLeaf<XLenVT, [{ isUInt<20>(Imm) }]> { let Fixup = upper_field; }
def uimm6 : Operand<XLenVT>, ImmLeaf<XLenVT, [{ isUInt<6>(Imm) }]>;
def uimm5 : Operand<XLenVT>, ImmLeaf<XLenVT, [{ isUInt<5>(Imm) }]>;
defvar bit_number = !if(is_rv64, uimm6, uimm5);
defvar any_number = !if(is_rv64, i64imm, i32imm);
def branch_target : Operand<OtherVT> { let Fixup = branch_field; }
def jump_target : Operand<OtherVT> { let Fixup = jump_field; }

def memory : Operand<XLenVT> {
  let MIOperandInfo = (ops GPR:$base, simm12:$offset);
  let FrameAddress = "$base + $offset";
  let PrintFormat = "$offset($base)";
}
def address : ComplexPattern<XLenVT, 2, [
  AddressShape<(add GPR:$base, simm12:$offset), (ops $base, $offset)>,
  AddressShape<(XLenVT GPR:$base), (ops $base, 0)>,
]>;

// The major opcodes.
defvar LOAD = 0b0000011;
defvar LOAD_FP = 0b0000111;
defvar MISC_MEM = 0b0001111;
defvar OP_IMM = 0b0010011;
defvar OP_IMM_32 = 0b0011011;
defvar STORE = 0b0100011;
defvar STORE_FP = 0b0100111;
defvar AMO = 0b0101111;
defvar OP = 0b0110011;
defvar OP_32 = 0b0111011;
defvar OP_FP = 0b1010011;
defvar BRANCH = 0b1100011;
defvar SYSTEM = 0b1110011;

class Described<dag o, dag i, string text, list<dag> pattern> : Instruction {
  let OutOperandList = o;
  let InOperandList = i;
  let AsmString = text;
  let Pattern = pattern;
}

class Pseudo<dag o, dag i, list<dag> pattern> : Described<o, i, "", pattern> {
  let isPseudo = true;
}

class RVInst<bits<7> opcode, dag o, dag i, string text, list<dag> p> : Described<o, i, text, p> {
  bits<32> Inst;
  let Inst{6-0} = opcode;
  let Size = 4;
}

// An instruction with no operands.
class RVInstWord<bits<32> word, string text, list<dag> p> : Described<(outs), (ins), text, p> {
  bits<32> Inst = word;
  let Size = 4;
}

// Leaves the top twelve bits to the formats below.
class RVInstRdRs1<bits<3> funct3, bits<7> opcode, dag o, dag i, string text, list<dag> p>
    : RVInst<opcode, o, i, text, p> {
  bits<5> rd;
  bits<5> rs1;
  let Inst{19-15} = rs1;
  let Inst{14-12} = funct3;
  let Inst{11-7} = rd;
}

class RVInstR<bits<7> funct7, bits<3> funct3, bits<7> opcode, dag o, dag i, string text, list<dag> p>
    : RVInstRdRs1<funct3, opcode, o, i, text, p> {
  bits<5> rs2;
  let Inst{31-25} = funct7;
  let Inst{24-20} = rs2;
}

// One input; the place of the second says more of the operation.
class RVInstUnary<bits<12> funct12, bits<3> funct3, bits<7> opcode, dag o, dag i, string text, list<dag> p>
    : RVInstRdRs1<funct3, opcode, o, i, text, p> {
  let Inst{31-20} = funct12;
}

class RVInstI<bits<3> funct3, bits<7> opcode, dag o, dag i, string text, list<dag> p>
    : RVInstRdRs1<funct3, opcode, o, i, text, p> {
  bits<12> imm12;
  let Inst{31-20} = imm12;
}

class RVInstU<bits<7> opcode, string name>
    : RVInst<opcode, (outs GPR:$rd), (ins uimm20:$imm20), name # "\t$rd, $imm20", []> {
  bits<5> rd;
  bits<20> imm20;
  let Inst{31-12} = imm20;
  let Inst{11-7} = rd;
}

class Load<bits<3> funct3, bits<7> opcode, string name, RegisterClass type, SDPatternOperator node>
    : RVInst<opcode, (outs type:$rd), (ins memory:$m), name # "\t$rd, $m",
             [(set type:$rd, (node address:$m))]> {
  bits<5> rd;
  bits<5> base;
  bits<12> offset;
  let Inst{31-20} = offset;
  let Inst{19-15} = base;
  let Inst{14-12} = funct3;
  let Inst{11-7} = rd;
}

class Store<bits<3> funct3, bits<7> opcode, string name, RegisterClass type, SDPatternOperator node>
    : RVInst<opcode, (outs), (ins type:$rs2, memory:$m), name # "\t$rs2, $m",
             [(node type:$rs2, address:$m)]> {
  bits<5> rs2;
  bits<5> base;
  bits<12> offset;
  let Inst{31-25} = offset{11-5};
  let Inst{24-20} = rs2;
  let Inst{19-15} = base;
  let Inst{14-12} = funct3;
  let Inst{11-7} = offset{4-0};
  let Fixup = store_field;
}

// $rd = node($rs1, $rs2)
class ALU_rr<bits<7> funct7, bits<3> funct3, bits<7> opcode, string name, SDPatternOperator node>
    : RVInstR<funct7, funct3, opcode, (outs GPR:$rd), (ins GPR:$rs1, GPR:$rs2),
              name # "\t$rd, $rs1, $rs2", [(set GPR:$rd, (node GPR:$rs1, GPR:$rs2))]>;

// $rd = node($rs1, $imm12)
class ALU_ri<bits<3> funct3, bits<7> opcode, string name, SDPatternOperator node>
    : RVInstI<funct3, opcode, (outs GPR:$rd), (ins GPR:$rs1, simm12:$imm12),
              name # "\t$rd, $rs1, $imm12", [(set GPR:$rd, (node GPR:$rs1, simm12:$imm12))]>;

// $rd = node($rs1, $shamt)
class Shift_ri<bits<6> funct6, bits<3> funct3, bits<7> opcode, string name, SDPatternOperator node,
               Operand amount = bit_number>
    : RVInstRdRs1<funct3, opcode, (outs GPR:$rd), (ins GPR:$rs1, amount:$shamt),
                  name # "\t$rd, $rs1, $shamt", [(set GPR:$rd, (node GPR:$rs1, amount:$shamt))]> {
  bits<6> shamt;
  let Inst{31-26} = funct6;
  let Inst{25-20} = shamt;
}
