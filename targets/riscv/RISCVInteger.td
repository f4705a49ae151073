// The base integer instructions, and the M extension.

// The low word of a value, extended.
def sext_w : PatFrag<(ops node:$x), !if(is_rv64, (sext_inreg node:$x, i32), (i32 node:$x))>;
def zext_w : PatFrag<(ops node:$x), !if(is_rv64, (and node:$x, 0xffffffff), (i32 node:$x))>;

// An operation on words. Each operand is first made what the operation needs of it.
def as_is : PatFrag<(ops node:$x), (XLenVT node:$x)>;
def low_5_bits : PatFrag<(ops node:$x), (and node:$x, 31)>;
class OnWords<SDNode op, PatFrag left = as_is, PatFrag right = left>
    : PatFrag<(ops node:$a, node:$b), (sext_w (op (left node:$a), (right node:$b)))>;

//===--- Arithmetic ------------------------------------------------------------------------===//

def ADD : ALU_rr<0b0000000, 0b000, OP, "add", add>;
def SUB : ALU_rr<0b0100000, 0b000, OP, "sub", sub>;
def SLT : ALU_rr<0b0000000, 0b010, OP, "slt", setlt>;
def SLTU : ALU_rr<0b0000000, 0b011, OP, "sltu", setult>;
def XOR : ALU_rr<0b0000000, 0b100, OP, "xor", xor>;
def OR : ALU_rr<0b0000000, 0b110, OP, "or", or>;
def AND : ALU_rr<0b0000000, 0b111, OP, "and", and>;

let FrameAddress = "$rs1 + $imm12" in
def ADDI : ALU_ri<0b000, OP_IMM, "addi", add>;
def SLTI : ALU_ri<0b010, OP_IMM, "slti", setlt>;
def SLTIU : ALU_ri<0b011, OP_IMM, "sltiu", setult>;
def XORI : ALU_ri<0b100, OP_IMM, "xori", xor>;
def ORI : ALU_ri<0b110, OP_IMM, "ori", or>;
def ANDI : ALU_ri<0b111, OP_IMM, "andi", and>;

let Predicates = [HasZmmul] in {
  def MUL : ALU_rr<0b0000001, 0b000, OP, "mul", mul>;
  def MULH : ALU_rr<0b0000001, 0b001, OP, "mulh", mulhs>;
  def MULHU : ALU_rr<0b0000001, 0b011, OP, "mulhu", mulhu>;
}
let Predicates = [HasM] in {
  def DIV : ALU_rr<0b0000001, 0b100, OP, "div", sdiv>;
  def DIVU : ALU_rr<0b0000001, 0b101, OP, "divu", udiv>;
  def REM : ALU_rr<0b0000001, 0b110, OP, "rem", srem>;
  def REMU : ALU_rr<0b0000001, 0b111, OP, "remu", urem>;
}

#ifndef RV32
let SignExtendsFrom = 32 in {
  def ADDW : ALU_rr<0b0000000, 0b000, OP_32, "addw", OnWords<add>>;
  def SUBW : ALU_rr<0b0100000, 0b000, OP_32, "subw", OnWords<sub>>;
  def ADDIW : ALU_ri<0b000, OP_IMM_32, "addiw", OnWords<add>>;
  let Predicates = [HasZmmul] in
  def MULW : ALU_rr<0b0000001, 0b000, OP_32, "mulw", OnWords<mul>>;
  let Predicates = [HasM] in {
    def DIVW : ALU_rr<0b0000001, 0b100, OP_32, "divw", OnWords<sdiv, sext_w>>;
    def DIVUW : ALU_rr<0b0000001, 0b101, OP_32, "divuw", OnWords<udiv, zext_w>>;
    def REMW : ALU_rr<0b0000001, 0b110, OP_32, "remw", OnWords<srem, sext_w>>;
    def REMUW : ALU_rr<0b0000001, 0b111, OP_32, "remuw", OnWords<urem, zext_w>>;
  }

  let isExtendingMove = true, isCodeGenOnly = true in
  def SEXT_W : RVInstUnary<0, 0b000, OP_IMM_32, (outs GPR:$rd), (ins GPR:$rs1), "sext.w\t$rd, $rs1",
                           [(set GPR:$rd, (sext_w GPR:$rs1))]>;
}
#endif

// The other comparisons would be expanded too, but then a branch would not see them.
def : Pat<(XLenVT (seteq GPR:$a, 0)), (SLTIU $a, 1)>;
def : Pat<(XLenVT (setne GPR:$a, 0)), (SLTU X0, $a)>;
def : Pat<(XLenVT (seteq GPR:$a, GPR:$b)), (SLTIU (XOR $a, $b), 1)>;
def : Pat<(XLenVT (setne GPR:$a, GPR:$b)), (SLTU X0, (XOR $a, $b))>;
def : Pat<(XLenVT (setge GPR:$a, GPR:$b)), (XORI (SLT $a, $b), 1)>;
def : Pat<(XLenVT (setuge GPR:$a, GPR:$b)), (XORI (SLTU $a, $b), 1)>;
def : Pat<(ineg GPR:$a), (SUB X0, $a)>;

//===--- Shifts ----------------------------------------------------------------------------===//

// Only the low five or six bits of the amount count.
defvar top_bit_number = !sub(XLen, 1);
class Shift_rr<bits<7> funct7, bits<3> funct3, string name, SDPatternOperator node>
    : ALU_rr<funct7, funct3, OP, name, node> {
  let Semantics = [(set GPR:$rd, (node GPR:$rs1, (and GPR:$rs2, top_bit_number)))];
}
def SLL : Shift_rr<0b0000000, 0b001, "sll", shl>;
def SRL : Shift_rr<0b0000000, 0b101, "srl", srl>;
def SRA : Shift_rr<0b0100000, 0b101, "sra", sra>;
def : Pat<(shl GPR:$a, (and GPR:$n, top_bit_number)), (SLL $a, $n)>;
def : Pat<(srl GPR:$a, (and GPR:$n, top_bit_number)), (SRL $a, $n)>;
def : Pat<(sra GPR:$a, (and GPR:$n, top_bit_number)), (SRA $a, $n)>;

def SLLI : Shift_ri<0b000000, 0b001, OP_IMM, "slli", shl>;
def SRLI : Shift_ri<0b000000, 0b101, OP_IMM, "srli", srl>;
def SRAI : Shift_ri<0b010000, 0b101, OP_IMM, "srai", sra>;

#ifndef RV32
let SignExtendsFrom = 32 in {
  def SLLW : ALU_rr<0b0000000, 0b001, OP_32, "sllw", OnWords<shl, as_is, low_5_bits>>;
  def SRLW : ALU_rr<0b0000000, 0b101, OP_32, "srlw", OnWords<srl, zext_w, low_5_bits>>;
  def SLLIW : Shift_ri<0b000000, 0b001, OP_IMM_32, "slliw", OnWords<shl>, uimm5>;
  def SRLIW : Shift_ri<0b000000, 0b101, OP_IMM_32, "srliw", OnWords<srl, zext_w, as_is>, uimm5>;
  def SRAIW : Shift_ri<0b010000, 0b101, OP_IMM_32, "sraiw", OnWords<sra, sext_w, as_is>, uimm5>;
}

// These results are sign-extended words as they stand.
def word_amount : ImmLeaf<XLenVT, [{ Imm >= 1 && Imm <= 31 }]>;
def : Pat<(srl (zext_w GPR:$a), word_amount:$n), (SRLIW $a, $n)>;
def : Pat<(sra (sext_w GPR:$a), uimm5:$n), (SRAIW $a, $n)>;

def : Pat<(shl (zext_w GPR:$a), word_amount:$n), (SRLI (SLLI $a, 32), (Computed<"32 - Imm"> $n))>;
#endif

// The upper bits are shifted out, and zeros in.
def low_mask : ImmLeaf<XLenVT, [{ Imm > 0x7ff && Imm & (Imm + 1) == 0 }]>;
def above_mask : SDNodeXForm<imm, "Imm.leading_zeros() - " # !sub(64, XLen)>;
def : Pat<(and GPR:$a, low_mask:$k), (SRLI (SLLI $a, (above_mask $k)), (above_mask $k))>;
def : Pat<(srl (and GPR:$a, 0xffff), ImmLeaf<XLenVT, [{ Imm >= 1 && Imm <= 15 }]>:$n),
          (SRLI (SLLI $a, !sub(XLen, 16)), (Computed<"Imm + " # !sub(XLen, 16)> $n))>;

//===--- Constants -------------------------------------------------------------------------===//

let SignExtendsFrom = !if(is_rv64, 32, 0) in
def LUI : RVInstU<0b0110111, "lui"> {
  let Semantics = [(set GPR:$rd, (sext_w (shl uimm20:$imm20, 12)))];
}

// The lower part is signed, so the upper one is rounded.
def upper20 : SDNodeXForm<imm, [{ ((Imm + 0x800) >> 12) & 0xfffff }]>;
def lower12 : SDNodeXForm<imm, [{ (Imm << 52) >> 52 }]>;
def high_upper20 : SDNodeXForm<imm, [{ ((((Imm + 0x80000000) >> 32) + 0x800) >> 12) & 0xfffff }]>;
def high_lower12 : SDNodeXForm<imm, [{ (((Imm + 0x80000000) >> 32) << 52) >> 52 }]>;

def page_multiple : ImmLeaf<XLenVT, [{ isInt<32>(Imm) && Imm & 0xfff == 0 && Imm != 0 }]>;
def wide_word : ImmLeaf<XLenVT, [{ isInt<32>(Imm) && Imm & 0xfff != 0 && !isInt<12>(Imm) }]>;

defvar add_to_word = !cast<Instruction>(!if(is_rv64, "ADDIW", "ADDI"));

def : Pat<(XLenVT simm12:$k), (ADDI X0, $k)>;
def : Pat<(XLenVT page_multiple:$k), (LUI (upper20 $k))>;
def : Pat<(XLenVT !if(is_rv64, wide_word, imm):$k), (add_to_word (LUI (upper20 $k)), (lower12 $k))>;
#ifndef RV32
def : Pat<(XLenVT imm:$k), (ADD (SLLI (ADDIW (LUI (high_upper20 $k)), (high_lower12 $k)), 32),
                             (ADDIW (LUI (upper20 $k)), (lower12 $k)))>;

// Some longer constants take fewer instructions: a short one that is shifted, or a word twice.
class Longer<code test> : ImmLeaf<i64, "!isInt<32>(Imm) && " # test>;
def low_zeros : SDNodeXForm<imm, [{ Imm.trailing_zeros() }]>;
def significant : Function<["number"], [{ number >> number.trailing_zeros() }]>;
defvar lower_word = (ADDIW (LUI (upper20 $k)), (lower12 $k));

def : Pat<(Longer<[{ Imm > 0 && Imm & (Imm + 1) == 0 }]>:$k), (SRLI (ADDI X0, -1), (above_mask $k))>;
def : Pat<(Longer<[{ isInt<12>(significant(Imm)) }]>:$k),
          (SLLI (ADDI X0, (Computed<"significant(Imm)"> $k)), (low_zeros $k))>;
def : Pat<(Longer<[{ isInt<32>(significant(Imm)) }]>:$k),
          (SLLI (ADDIW (LUI (Computed<"(significant(Imm) + 0x800) >> 12 & 0xfffff"> $k)),
                       (Computed<"sign_extend(significant(Imm), 12)"> $k)), (low_zeros $k))>;
def : Pat<(Longer<[{ isUInt<32>(Imm) }]>:$k), (SRLI (SLLI lower_word, 32), 32)>;
def : Pat<(Longer<[{ (Imm + 0x80000000) >> 32 == Imm as i32 }]>:$k), (ADD (SLLI lower_word, 32), lower_word)>;
#endif

// Most of a far offset is added once for several accesses, and each adds the rest itself.
def RISCVadd_pages : SDNode<"RISCVadd_pages", SDTIntBinOp>, Means<(ops $base, $pages), [(add $base, $pages)]>;
def far_offset : ImmLeaf<XLenVT, [{ isInt<24>(Imm) && !isInt<12>(Imm) && Imm & 0xfff != 0 }]>;
def : Combine<(add (XLenVT $base), far_offset:$k),
              (add (RISCVadd_pages $base, (Computed<"(Imm + 0x800) & !0xfff"> $k)), (Computed<"sign_extend(Imm, 12)"> $k))>;
def : Pat<(RISCVadd_pages GPR:$base, GPR:$pages), (ADD $base, $pages)>;

def : Pat<(XLenVT frameindex:$object), (ADDI $object, 0)>;

//===--- Memory ----------------------------------------------------------------------------===//

defvar load_word = !if(is_rv64, sextloadi32, load);
defvar store_word = !if(is_rv64, truncstorei32, store);

def LB : Load<0b000, LOAD, "lb", GPR, sextloadi8> { let SignExtendsFrom = 8; }
def LH : Load<0b001, LOAD, "lh", GPR, sextloadi16> { let SignExtendsFrom = 16; }
def LW : Load<0b010, LOAD, "lw", GPR, load_word> { let SignExtendsFrom = !if(is_rv64, 32, 0); }
def LBU : Load<0b100, LOAD, "lbu", GPR, zextloadi8> { let ZeroExtendsFrom = 8; }
def LHU : Load<0b101, LOAD, "lhu", GPR, zextloadi16> { let ZeroExtendsFrom = 16; }
def : Pat<(XLenVT (extloadi8 address:$m)), (LBU $m)>;
def : Pat<(XLenVT (extloadi16 address:$m)), (LHU $m)>;

def SB : Store<0b000, STORE, "sb", GPR, truncstorei8>;
def SH : Store<0b001, STORE, "sh", GPR, truncstorei16>;
def SW : Store<0b010, STORE, "sw", GPR, store_word>;
def : Pat<(truncstorei8 (XLenVT 0), address:$m), (SB X0, $m)>;
def : Pat<(truncstorei16 (XLenVT 0), address:$m), (SH X0, $m)>;
def : Pat<(store_word (XLenVT 0), address:$m), (SW X0, $m)>;

#ifndef RV32
def LWU : Load<0b110, LOAD, "lwu", GPR, zextloadi32> { let ZeroExtendsFrom = 32; }
def LD : Load<0b011, LOAD, "ld", GPR, load>;
def SD : Store<0b011, STORE, "sd", GPR, store>;
def : Pat<(i64 (extloadi32 address:$m)), (LW $m)>;
def : Pat<(store (i64 0), address:$m), (SD X0, $m)>;
#endif

defvar load_register = !cast<Instruction>(!if(is_rv64, "LD", "LW"));
defvar store_register = !cast<Instruction>(!if(is_rv64, "SD", "SW"));
