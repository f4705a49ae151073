// The C extension: instructions of 16 bits.

let isAllocatable = false in {
  // A field of three bits names registers 8 to 15.
  let EncodedValue = "Imm - 8" in {
    def GPRC : RegisterClass<"RISCV", [i64], 64, (sequence "X%u", 8, 15)>;
    def FPR64C : RegisterClass<"RISCV", [f64], 64, (sequence "F%u_D", 8, 15)>, Requires<[HasD]>;
  }
  def GPRNoX0 : RegisterClass<"RISCV", [i64], 64, (sub GPR, X0)>;
  def GPRNoX0X2 : RegisterClass<"RISCV", [i64], 64, (sub GPR, X0, X2)>;
  def GPRSP : RegisterClass<"RISCV", [i64], 64, (add X2)>;
}

class Number<code range> : Operand<i64>, ImmLeaf<i64, range>;
// A multiple of `unit` that has so many bits.
class Scaled<int width, int unit> : Number<"isUInt<" # width # ">(Imm) && Imm % " # unit # " == 0">;

def simm6 : Number<[{ isInt<6>(Imm) }]>;
def simm6_upper : Number<[{ Imm >= 1 && Imm <= 31 || Imm >= 0xfffe0 && Imm <= 0xfffff }]> {
  let EncodedValue = "Imm & 63";
}
def frame_place : Number<[{ isUInt<10>(Imm) && Imm % 4 == 0 && Imm != 0 }]>;
def frame_size : Number<[{ isInt<10>(Imm) && Imm % 16 == 0 && Imm != 0 }]>;

def short_branch_field : PCRelativeFixup { let Shift = 1; }
def short_jump_field : PCRelativeFixup { let Shift = 1; }
def short_branch_target : Operand<OtherVT> { let Fixup = short_branch_field; }
def short_jump_target : Operand<OtherVT> { let Fixup = short_jump_field; }
def : Relocation<short_branch_field, NoModifier, 44>;
def : Relocation<short_jump_field, NoModifier, 45>;

class Compressed<bits<3> funct3, bits<2> quadrant, dag o, dag i, string text> : Described<o, i, "c." # text, []> {
  bits<16> Inst;
  let Inst{15-13} = funct3;
  let Inst{1-0} = quadrant;
  let Size = 2;
  let isFallback = true;
  let hasSideEffects = true;
  let Predicates = [HasZca];
}

class CompressedWord<bits<16> word, string text> : Compressed<word{15-13}, word{1-0}, (outs), (ins), text> {
  let Inst{12-2} = word{12-2};
}

def C_UNIMP : CompressedWord<0x0000, "unimp">;
def C_NOP : CompressedWord<0x0001, "nop">;
def C_EBREAK : CompressedWord<0x9002, "ebreak">;

//===--- Memory ----------------------------------------------------------------------------===//

// The top bit of `funct3` is set for a store.
class CompressedAccess<bits<3> funct3, bits<2> quadrant, string name, RegisterClass type, RegisterClass bases,
                       Operand offsets>
    : Compressed<funct3, quadrant, !if(funct3{2}, (outs), (outs type:$r)),
                 !con(!if(funct3{2}, (ins type:$r), (ins)), (ins bases:$base, offsets:$at)),
                 name # "\t$r, $at($base)"> {
  bits<5> r;
  bits<9> at;
}

multiclass CompressedAccesses<bits<2> kind, string load, string store, RegisterClass few, RegisterClass all,
                              int bytes> {
  defvar is_word = !eq(bytes, 4);
  foreach stores = [false, true] in
    def !toupper("C_" # !if(stores, store, load))#NAME
        : CompressedAccess<{ stores, kind }, 0b00, !if(stores, store, load), few, GPRC,
                           Scaled<!if(is_word, 7, 8), bytes>> {
      bits<3> base;
      let Inst{12-2} = { at{5-3}, base, !if(is_word, at{2}, at{7}), at{6}, r{2-0} };
    }

  defvar far = Scaled<!if(is_word, 8, 9), bytes>;
  def !toupper("C_" # load # "SP")#NAME
      : CompressedAccess<{ 0, kind }, 0b10, load # "sp", !if(!eq(all, GPR), GPRNoX0, all), GPRSP, far> {
    let Inst{12-2} = { at{5}, r, at{4-3}, !if(is_word, at{2}, at{8}), at{7-6} };
  }
  def !toupper("C_" # store # "SP")#NAME : CompressedAccess<{ 1, kind }, 0b10, store # "sp", all, GPRSP, far> {
    let Inst{12-2} = { at{5-3}, !if(is_word, at{2}, at{8}), at{7-6}, r };
  }
}
defm "" : CompressedAccesses<0b10, "lw", "sw", GPRC, GPR, 4>;
defm "" : CompressedAccesses<0b11, "ld", "sd", GPRC, GPR, 8>;
let Predicates = [HasC] in
defm "" : CompressedAccesses<0b01, "fld", "fsd", FPR64C, FPR64, 8>;

//===--- Arithmetic ------------------------------------------------------------------------===//

class CompressedImmediate<bits<3> funct3, bits<2> quadrant, string name, RegisterClass type, Operand number>
    : Compressed<funct3, quadrant, (outs type:$rd), (ins number:$k), name # "\t$rd, $k"> {
  bits<5> rd;
  bits<6> k;
  let Inst{12-2} = { k{5}, rd, k{4-0} };
}
def C_ADDI : CompressedImmediate<0b000, 0b01, "addi", GPRNoX0, simm6>;
def C_ADDIW : CompressedImmediate<0b001, 0b01, "addiw", GPRNoX0, simm6>;
def C_LI : CompressedImmediate<0b010, 0b01, "li", GPR, simm6>;
def C_LUI : CompressedImmediate<0b011, 0b01, "lui", GPRNoX0X2, simm6_upper>;
def C_SLLI : CompressedImmediate<0b000, 0b10, "slli", GPR, uimm6>;

class CompressedBits<bits<2> operation, string name, Operand number>
    : CompressedImmediate<0b100, 0b01, name, GPRC, number> {
  let Inst{11-10} = operation;
}
def C_SRLI : CompressedBits<0b00, "srli", uimm6>;
def C_SRAI : CompressedBits<0b01, "srai", uimm6>;
def C_ANDI : CompressedBits<0b10, "andi", simm6>;

def C_ADDI4SPN : Compressed<0b000, 0b00, (outs GPRC:$rd), (ins GPRSP:$sp, frame_place:$k), "addi4spn\t$rd, $sp, $k"> {
  bits<3> rd;
  bits<10> k;
  let Inst{12-2} = { k{5-4}, k{9-6}, k{2}, k{3}, rd };
}
def C_ADDI16SP : Compressed<0b011, 0b01, (outs GPRSP:$rd), (ins frame_size:$k), "addi16sp\t$rd, $k"> {
  bits<10> k;
  let Inst{12-2} = { k{9}, 0b00010, k{4}, k{6}, k{8-7}, k{5} };
}

class CompressedPair<bits<3> operation, string name>
    : Compressed<0b100, 0b01, (outs GPRC:$rd), (ins GPRC:$rs), name # "\t$rd, $rs"> {
  bits<3> rd;
  bits<3> rs;
  let Inst{12-2} = { operation{2}, 0b11, rd, operation{1-0}, rs };
}
def C_SUB : CompressedPair<0b000, "sub">;
def C_XOR : CompressedPair<0b001, "xor">;
def C_OR : CompressedPair<0b010, "or">;
def C_AND : CompressedPair<0b011, "and">;
def C_SUBW : CompressedPair<0b100, "subw">;
def C_ADDW : CompressedPair<0b101, "addw">;

class CompressedMove<bit adds, string name>
    : Compressed<0b100, 0b10, (outs GPR:$rd), (ins GPRNoX0:$rs), name # "\t$rd, $rs"> {
  bits<5> rd;
  bits<5> rs;
  let Inst{12-2} = { adds, rd, rs };
}
def C_MV : CompressedMove<false, "mv">;
def C_ADD : CompressedMove<true, "add">;

//===--- Control ---------------------------------------------------------------------------===//

class CompressedJumpRegister<bit links, string name>
    : Compressed<0b100, 0b10, (outs), (ins GPRNoX0:$rs), name # "\t$rs"> {
  bits<5> rs;
  let Inst{12-2} = { links, rs, 0b00000 };
}
def C_JR : CompressedJumpRegister<false, "jr">;
def C_JALR : CompressedJumpRegister<true, "jalr">;

def C_J : Compressed<0b101, 0b01, (outs), (ins short_jump_target:$to), "j\t$to"> {
  bits<11> to;
  let Inst{12-2} = { to{10}, to{3}, to{8-7}, to{9}, to{5}, to{6}, to{2-0}, to{4} };
}

class CompressedBranch<bits<3> funct3, string name>
    : Compressed<funct3, 0b01, (outs), (ins GPRC:$rs, short_branch_target:$to), name # "\t$rs, $to"> {
  bits<3> rs;
  bits<8> to;
  let Inst{12-2} = { to{7}, to{3-2}, rs, to{6-5}, to{1-0}, to{4} };
}
def C_BEQZ : CompressedBranch<0b110, "beqz">;
def C_BNEZ : CompressedBranch<0b111, "bnez">;
