// .insn, which spells out the fields of any instruction.

def major_opcode : Number<[{ isUInt<7>(Imm) && Imm & 3 == 3 }]> {
  let ValueNames = (ops 0x03:$LOAD, 0x07:$LOAD_FP, 0x0b:$CUSTOM_0, 0x0f:$MISC_MEM, 0x13:$OP_IMM, 0x17:$AUIPC,
                        0x1b:$OP_IMM_32, 0x23:$STORE, 0x27:$STORE_FP, 0x2b:$CUSTOM_1, 0x2f:$AMO, 0x33:$OP,
                        0x37:$LUI, 0x3b:$OP_32, 0x43:$MADD, 0x47:$MSUB, 0x4b:$NMSUB, 0x4f:$NMADD,
                        0x53:$OP_FP, 0x57:$OP_V, 0x5b:$CUSTOM_2, 0x63:$BRANCH, 0x67:$JALR, 0x6f:$JAL,
                        0x73:$SYSTEM, 0x7b:$CUSTOM_3);
}
class Unsigned<int width> : Number<"isUInt<" # width # ">(Imm)">;

// A register of either kind, by any of its names.
def any_register : Number<[{ isUInt<5>(Imm) }]> {
  let ValueNames = !dag(ops, !listflatten(!listsplat(!range(32), 4)) # [8],
                        Numbered<"x", 0, 31>.Names # Numbered<"f", 0, 31>.Names # integer_names # float_names # ["fp"]);
}

class Insn<string format, dag operands, string text>
    : Described<(outs), !con((ins major_opcode:$opcode), operands), ".insn " # format # " $opcode, " # text, []> {
  bits<32> Inst;
  bits<7> opcode;
  let Inst{6-0} = opcode;
  let isAsmParserOnly = true;
  let hasSideEffects = true;
}

// Those with a third field, and a first source.
class InsnWithSource<string format, dag operands, string text>
    : Insn<format, !con((ins Unsigned<3>:$funct3, any_register:$rs1), operands), "$funct3, " # text> {
  bits<3> funct3;
  bits<5> rs1;
  bits<5> rd;
  bits<5> rs2;
  let Inst{19-12} = { rs1, funct3 };
}

def INSN_R : InsnWithSource<"r", (ins Unsigned<7>:$funct7, any_register:$rd, any_register:$rs2),
                            "$funct7, $rd, $rs1, $rs2"> {
  bits<7> funct7;
  let Inst{31-20, 11-7} = { funct7, rs2, rd };
}
foreach format = ["r", "r4"] in
def INSN_FOUR_#!toupper(format)
    : InsnWithSource<format, (ins Unsigned<2>:$funct2, any_register:$rd, any_register:$rs2, any_register:$rs3),
                     "$funct2, $rd, $rs1, $rs2, $rs3"> {
  bits<2> funct2;
  bits<5> rs3;
  let Inst{31-20, 11-7} = { rs3, funct2, rs2, rd };
}

class InsnI<string text> : InsnWithSource<"i", (ins any_register:$rd, simm12:$k), text> {
  bits<12> k;
  let Inst{31-20, 11-7} = { k, rd };
}
def INSN_I : InsnI<"$rd, $rs1, $k">;
def INSN_LOAD : InsnI<"$rd, $k($rs1)">;

def INSN_S : InsnWithSource<"s", (ins any_register:$rs2, simm12:$k), "$rs2, $k($rs1)"> {
  bits<12> k;
  let Inst{31-20, 11-7} = { k{11-5}, rs2, k{4-0} };
  let Fixup = store_field;
}
foreach format = ["b", "sb"] in
def INSN_#!toupper(format) : InsnWithSource<format, (ins any_register:$rs2, branch_target:$to), "$rs1, $rs2, $to"> {
  bits<12> to;
  let Inst{31-20, 11-7} = { to{11}, to{9-4}, rs2, to{3-0}, to{10} };
}

def INSN_U : Insn<"u", (ins any_register:$rd, uimm20:$k), "$rd, $k"> {
  bits<5> rd;
  bits<20> k;
  let Inst{31-7} = { k, rd };
}
foreach format = ["j", "uj"] in
def INSN_#!toupper(format) : Insn<format, (ins any_register:$rd, jump_target:$to), "$rd, $to"> {
  bits<5> rd;
  bits<20> to;
  let Inst{31-7} = { to{19}, to{9-0}, to{10}, to{18-11}, rd };
}

// The whole instruction as a number, whose low bits give its length.
let isAsmParserOnly = true, hasSideEffects = true in
foreach length = ["", "4, "] in
def INSN_WORD#!size(length)
    : Described<(outs), (ins Number<"isUInt<32>(Imm) && Imm & 3 == 3">:$word), ".insn " # length # "$word", []> {
  bits<32> word;
  bits<32> Inst = word;
}
let isAsmParserOnly = true, hasSideEffects = true in
foreach length = ["", "2, "] in
def INSN_HALF#!size(length)
    : Described<(outs), (ins Number<"isUInt<16>(Imm) && Imm & 3 != 3">:$half), ".insn " # length # "$half", []> {
  bits<16> half;
  bits<16> Inst = half;
}
