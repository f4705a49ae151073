// The C extension: instructions of 16 bits. Each takes the place of a longer one, once that has
// registers and numbers that fit.

let isAllocatable = false in {
  // A field of three bits names registers 8 to 15.
  let EncodedValue = "Imm - 8" in {
    def GPRC : RegisterClass<"RISCV", [XLenVT], XLen, (sequence "X%u", 8, 15)>;
    def FPR32C : RegisterClass<"RISCV", [f32], 32, (sequence "F%u_F", 8, 15)>, Requires<[HasF]>;
    def FPR64C : RegisterClass<"RISCV", [f64], 64, (sequence "F%u_D", 8, 15)>, Requires<[HasD]>;
  }
  def GPRNoX0 : RegisterClass<"RISCV", [XLenVT], XLen, (sub GPR, X0)>;
  def GPRNoX0X2 : RegisterClass<"RISCV", [XLenVT], XLen, (sub GPR, X0, X2)>;
  def GPRSP : RegisterClass<"RISCV", [XLenVT], XLen, (add X2)>;
}

class Number<code range> : Operand<XLenVT>, ImmLeaf<XLenVT, range>;
// A multiple of `unit` that has so many bits.
class Scaled<int width, int unit> : Number<"isUInt<" # width # ">(Imm) && Imm % " # unit # " == 0">;

def simm6 : Number<[{ isInt<6>(Imm) }]>;
def simm6_nonzero : Number<[{ isInt<6>(Imm) && Imm != 0 }]>;
def simm6_upper : Number<[{ Imm >= 1 && Imm <= 31 || Imm >= 0xfffe0 && Imm <= 0xfffff }]> {
  let EncodedValue = "Imm & 63";
}
def distance : Number<"Imm >= 1 && Imm < " # !cast<string>(XLen)>;
def frame_place : Number<[{ isUInt<10>(Imm) && Imm % 4 == 0 && Imm != 0 }]>;
def frame_size : Number<[{ isInt<10>(Imm) && Imm % 16 == 0 && Imm != 0 }]>;

def short_branch_field : PCRelativeFixup { let Shift = 1; }
def short_jump_field : PCRelativeFixup { let Shift = 1; }
def short_branch_target : Operand<OtherVT> { let Fixup = short_branch_field; }
def short_jump_target : Operand<OtherVT> { let Fixup = short_jump_field; }
def : Relocation<short_branch_field, NoModifier, 44>;
def : Relocation<short_jump_field, NoModifier, 45>;

def : AsmDirective<".option rvc">, Requires<[HasZca]>;

class Compressed<bits<3> funct3, bits<2> quadrant, dag o, dag i, string text, list<dag> meaning>
    : Described<o, i, "c." # text, []> {
  bits<16> Inst;
  let Inst{15-13} = funct3;
  let Inst{1-0} = quadrant;
  let Size = 2;
  let Semantics = meaning;
  let isFallback = true;
  let Predicates = [HasZca];
}

class CompressedWord<bits<16> word, string text, list<dag> meaning = []>
    : Compressed<word{15-13}, word{1-0}, (outs), (ins), text, meaning> {
  let Inst{12-2} = word{12-2};
  let hasSideEffects = true;
}

def C_UNIMP : CompressedWord<0x0000, "unimp">;
def C_NOP : CompressedWord<0x0001, "nop">;
def C_EBREAK : CompressedWord<0x9002, "ebreak">;

//===--- Memory ----------------------------------------------------------------------------===//

// The top bit of `funct3` is set for a store.
class CompressedAccess<bits<3> funct3, bits<2> quadrant, string name, RegisterClass type, RegisterClass bases,
                       Operand offsets, SDPatternOperator access>
    : Compressed<funct3, quadrant, !if(funct3{2}, (outs), (outs type:$r)),
                 !con(!if(funct3{2}, (ins type:$r), (ins)), (ins bases:$base, offsets:$at)),
                 name # "\t$r, $at($base)",
                 [!if(funct3{2}, (access type:$r, (add bases:$base, offsets:$at)),
                                 (set type:$r, (access (add bases:$base, offsets:$at))))]> {
  bits<5> r;
  bits<9> at;
}

// The forms of the load or the store with this name: from one of eight registers, and from SP.
multiclass CompressedAccesses<bits<3> funct3, string name, RegisterClass few, RegisterClass all, int bytes,
                              SDPatternOperator access> {
  defvar is_word = !eq(bytes, 4);
  def NAME : CompressedAccess<funct3, 0b00, name, few, GPRC, Scaled<!if(is_word, 7, 8), bytes>, access> {
    bits<3> base;
    let Inst{12-2} = { at{5-3}, base, !if(is_word, at{2}, at{7}), at{6}, r{2-0} };
  }
  def SP : CompressedAccess<funct3, 0b10, name # "sp", all, GPRSP, Scaled<!if(is_word, 8, 9), bytes>, access> {
    let Inst{12-2} = !if(funct3{2}, { at{5-3}, !if(is_word, at{2}, at{8}), at{7-6}, r },
                                    { at{5}, r, at{4-3}, !if(is_word, at{2}, at{8}), at{7-6} });
  }
  defvar long = !cast<Instruction>(!toupper(name));
  def : CompressPat<(long $r, $base, $at), (!cast<Instruction>(NAME) $r, $base, $at)>;
  def : CompressPat<(long $r, X2, $at), (!cast<Instruction>(NAME # "SP") $r, X2, $at)>;
}

defm C_LW : CompressedAccesses<0b010, "lw", GPRC, GPRNoX0, 4, load_word>;
defm C_SW : CompressedAccesses<0b110, "sw", GPRC, GPR, 4, store_word>;
#ifndef RV32
defm C_LD : CompressedAccesses<0b011, "ld", GPRC, GPRNoX0, 8, load>;
defm C_SD : CompressedAccesses<0b111, "sd", GPRC, GPR, 8, store>;
#endif
let Predicates = [HasC] in {
  defm C_FLD : CompressedAccesses<0b001, "fld", FPR64C, FPR64, 8, load>;
  defm C_FSD : CompressedAccesses<0b101, "fsd", FPR64C, FPR64, 8, store>;
#ifdef RV32
  defm C_FLW : CompressedAccesses<0b011, "flw", FPR32C, FPR32, 4, load>;
  defm C_FSW : CompressedAccesses<0b111, "fsw", FPR32C, FPR32, 4, store>;
#endif
}

//===--- Arithmetic ------------------------------------------------------------------------===//

class CompressedImmediate<bits<3> funct3, bits<2> quadrant, string name, RegisterClass type, dag inputs, dag value>
    : Compressed<funct3, quadrant, (outs type:$rd), inputs, name # "\t$rd, $k", [(set type:$rd, value)]> {
  bits<5> rd;
  bits<6> k;
  let Inst{12-2} = { k{5}, rd, k{4-0} };
}
// $rd = op($rd, $k)
class InPlace<bits<3> funct3, bits<2> quadrant, string name, RegisterClass type, Operand number, SDPatternOperator op>
    : CompressedImmediate<funct3, quadrant, name, type, (ins type:$old, number:$k), (op type:$old, number:$k)> {
  let Constraints = "$old = $rd";
}
class InPlaceBits<bits<2> operation, string name, Operand number, SDNode op> : InPlace<0b100, 0b01, name, GPRC, number, op> {
  let Inst{11-10} = operation;
}

def C_LI : CompressedImmediate<0b010, 0b01, "li", GPRNoX0, (ins simm6:$k), (XLenVT simm6:$k)>;
def C_LUI : CompressedImmediate<0b011, 0b01, "lui", GPRNoX0X2, (ins simm6_upper:$k), (sext_w (shl simm6_upper:$k, 12))>;
def C_ADDI : InPlace<0b000, 0b01, "addi", GPRNoX0, simm6_nonzero, add>;
def C_SLLI : InPlace<0b000, 0b10, "slli", GPRNoX0, distance, shl>;
def C_SRLI : InPlaceBits<0b00, "srli", distance, srl>;
def C_SRAI : InPlaceBits<0b01, "srai", distance, sra>;
def C_ANDI : InPlaceBits<0b10, "andi", simm6, and>;

def C_ADDI4SPN : Compressed<0b000, 0b00, (outs GPRC:$rd), (ins GPRSP:$sp, frame_place:$k), "addi4spn\t$rd, $sp, $k",
                            [(set GPRC:$rd, (add GPRSP:$sp, frame_place:$k))]> {
  bits<3> rd;
  bits<10> k;
  let Inst{12-2} = { k{5-4}, k{9-6}, k{2}, k{3}, rd };
}
def C_ADDI16SP : Compressed<0b011, 0b01, (outs GPRSP:$rd), (ins GPRSP:$old, frame_size:$k), "addi16sp\t$rd, $k",
                            [(set GPRSP:$rd, (add GPRSP:$old, frame_size:$k))]> {
  bits<10> k;
  let Inst{12-2} = { k{9}, 0b00010, k{4}, k{6}, k{8-7}, k{5} };
  let Constraints = "$old = $rd";
}

// $rd = op($rd, $rs)
class CompressedPair<bits<3> operation, string name, SDPatternOperator op>
    : Compressed<0b100, 0b01, (outs GPRC:$rd), (ins GPRC:$old, GPRC:$rs), name # "\t$rd, $rs",
                 [(set GPRC:$rd, (op GPRC:$old, GPRC:$rs))]> {
  bits<3> rd;
  bits<3> rs;
  let Inst{12-2} = { operation{2}, 0b11, rd, operation{1-0}, rs };
  let Constraints = "$old = $rd";
}
def C_SUB : CompressedPair<0b000, "sub", sub>;
def C_XOR : CompressedPair<0b001, "xor", xor>;
def C_OR : CompressedPair<0b010, "or", or>;
def C_AND : CompressedPair<0b011, "and", and>;

class CompressedMove<bit adds, string name, dag inputs, dag value>
    : Compressed<0b100, 0b10, (outs GPRNoX0:$rd), inputs, name # "\t$rd, $rs", [(set GPRNoX0:$rd, value)]> {
  bits<5> rd;
  bits<5> rs;
  let Inst{12-2} = { adds, rd, rs };
}
def C_MV : CompressedMove<false, "mv", (ins GPRNoX0:$rs), (XLenVT GPRNoX0:$rs)>;
let Constraints = "$old = $rd" in
def C_ADD : CompressedMove<true, "add", (ins GPRNoX0:$old, GPRNoX0:$rs), (add GPRNoX0:$old, GPRNoX0:$rs)>;

class CompressInPlace<Instruction long, Instruction short> : CompressPat<(long $rd, $rd, $other), (short $rd, $other)>;
multiclass CompressEitherWay<Instruction long, Instruction short> {
  def : CompressInPlace<long, short>;
  def : CompressPat<(long $rd, $other, $rd), (short $rd, $other)>;
}

def : CompressPat<(ADDI $rd, X0, $k), (C_LI $rd, $k)>;
def : CompressPat<(ADDI $rd, $rs, 0), (C_MV $rd, $rs)>;
def : CompressPat<(ADDI X2, X2, $k), (C_ADDI16SP X2, $k)>;
def : CompressPat<(ADDI $rd, X2, $k), (C_ADDI4SPN $rd, X2, $k)>;
def : CompressPat<(LUI $rd, $k), (C_LUI $rd, $k)>;
def : CompressInPlace<ADDI, C_ADDI>;
def : CompressInPlace<SLLI, C_SLLI>;
def : CompressInPlace<SRLI, C_SRLI>;
def : CompressInPlace<SRAI, C_SRAI>;
def : CompressInPlace<ANDI, C_ANDI>;
def : CompressInPlace<SUB, C_SUB>;
defm : CompressEitherWay<ADD, C_ADD>;
defm : CompressEitherWay<XOR, C_XOR>;
defm : CompressEitherWay<OR, C_OR>;
defm : CompressEitherWay<AND, C_AND>;

#ifndef RV32
def C_ADDIW : InPlace<0b001, 0b01, "addiw", GPRNoX0, simm6, OnWords<add>>;
def C_SUBW : CompressedPair<0b100, "subw", OnWords<sub>>;
def C_ADDW : CompressedPair<0b101, "addw", OnWords<add>>;

def : CompressInPlace<ADDIW, C_ADDIW>;
def : CompressPat<(SEXT_W $rd, $rd), (C_ADDIW $rd, 0)>;
def : CompressInPlace<SUBW, C_SUBW>;
defm : CompressEitherWay<ADDW, C_ADDW>;
#endif

//===--- Control ---------------------------------------------------------------------------===//

class CompressedJumpRegister<bit links, string name, SDNode node>
    : Compressed<0b100, 0b10, (outs), (ins GPRNoX0:$rs), name # "\t$rs", [(node GPRNoX0:$rs)]> {
  bits<5> rs;
  let Inst{12-2} = { links, rs, 0b00000 };
}

class CompressedJump<bits<3> funct3, string name, list<dag> meaning>
    : Compressed<funct3, 0b01, (outs), (ins short_jump_target:$to), name # "\t$to", meaning> {
  bits<11> to;
  let Inst{12-2} = { to{10}, to{3}, to{8-7}, to{9}, to{5}, to{6}, to{2-0}, to{4} };
}

let isCall = true, Defs = [X1] in
def C_JALR : CompressedJumpRegister<true, "jalr", call>;
#ifdef RV32
def C_JAL : CompressedJump<0b001, "jal", []> { let hasSideEffects = true; }
#endif

let isTerminator = true, isBarrier = true in {
  let isBranch = true, RelaxTo = J in
  def C_J : CompressedJump<0b101, "j", [(br bb:$to)]>;
  let isBranch = true, isIndirectBranch = true in
  def C_JR : CompressedJumpRegister<false, "jr", brind>;
  let isReturn = true, isCodeGenOnly = true, Uses = [X1] in
  def C_RET : CompressedWord<0x8082, "jr\tra", [(ret 0)]>;
}

// It has the operands of the branch that it grows into if its block is far away.
let isAllocatable = false in
def GPRX0 : RegisterClass<"RISCV", [XLenVT], XLen, (add X0)>;

let isBranch = true, isTerminator = true in
multiclass CompressedBranch<bits<3> funct3, string name, PatFrag holds, Instruction long> {
  def NAME : Compressed<funct3, 0b01, (outs), (ins GPRC:$rs1, GPRX0:$rs2, short_branch_target:$to), name # "\t$rs1, $to",
                        [(brcond (i1 (holds GPRC:$rs1, GPRX0:$rs2)), bb:$to)]> {
    bits<3> rs1;
    bits<8> to;
    let Inst{12-2} = { to{7}, to{3-2}, rs1, to{6-5}, to{1-0}, to{4} };
    let RelaxTo = long;
  }
}
defm C_BEQZ : CompressedBranch<0b110, "beqz", seteq, BEQ>;
defm C_BNEZ : CompressedBranch<0b111, "bnez", setne, BNE>;

def : CompressPat<(JALR $rs), (C_JALR $rs)>;
def : CompressPat<(J $to), (C_J $to)>;
def : CompressPat<(JR $rs), (C_JR $rs)>;
def : CompressPat<(RET), (C_RET)>;
def : CompressPat<(BEQ $rs, X0, $to), (C_BEQZ $rs, X0, $to)>;
def : CompressPat<(BNE $rs, X0, $to), (C_BNEZ $rs, X0, $to)>;
