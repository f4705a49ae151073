// The rest of I, M, A, F and D: what the compiler has no use for, and the general forms of
// instructions that it uses in one way.

// It has no meaning that the compiler could use, and gives way to any instruction that has.
class ForAssembly {
  bit isFallback = true;
  bit hasSideEffects = true;
}

//===--- Integers --------------------------------------------------------------------------===//

class Plain_rr<bits<7> funct7, bits<3> funct3, bits<7> opcode, string name>
    : RVInstR<funct7, funct3, opcode, (outs GPR:$rd), (ins GPR:$rs1, GPR:$rs2), name # "\t$rd, $rs1, $rs2", []>,
      ForAssembly;

#ifndef RV32
def SRAW : Plain_rr<0b0100000, 0b101, OP_32, "sraw"> {
  let Semantics = [(set GPR:$rd, (OnWords<sra, sext_w, low_5_bits> GPR:$rs1, GPR:$rs2))];
  let hasSideEffects = false;
}
#endif
def MULHSU : Plain_rr<0b0000001, 0b010, OP, "mulhsu">, Requires<[HasZmmul]>;

def JAL : RVInst<0b1101111, (outs GPR:$rd), (ins jump_target:$to), "jal\t$rd, $to", []>, ForAssembly {
  bits<5> rd;
  bits<20> to;
  let Inst{31-7} = { to{19}, to{9-0}, to{10}, to{18-11}, rd };
}
def JALR_OFFSET : RVInstI<0b000, 0b1100111, (outs GPR:$rd), (ins GPR:$rs1, simm12:$imm12),
                          "jalr\t$rd, $imm12($rs1)", []>, ForAssembly;

// An AUIPC to $temporary, then a JALR.
class FarJumpVia<dag results, string text> : Described<results, (ins callee:$to), text, []>, ForAssembly {
  bits<5> link;
  bits<5> temporary;
  bits<32> to;
  bits<64> Inst = { to{11-0}, temporary, 0b000, link, 0b1100111, to{31-12}, temporary, 0b0010111 };
  let isAsmParserOnly = true;
}
def CALL_VIA : FarJumpVia<(outs GPR:$temporary), "call\t$temporary, $to"> { let link = temporary; }
def JUMP_VIA : FarJumpVia<(outs GPR:$temporary), "jump\t$to, $temporary"> { let link = 0; }

//===--- Atomics ---------------------------------------------------------------------------===//

def ordering : Operand<XLenVT> { let PrintNames = ["", ".rl", ".aq", ".aqrl"]; }

class Ordered<bits<5> operation, bits<3> width, dag inputs, string name, string operands>
    : RVInstRdRs1<width, AMO, (outs GPR:$rd), inputs, name # "$order\t" # operands, []>, ForAssembly {
  bits<2> order;
  bits<5> rs2;
  let Inst{31-20} = { operation, order, rs2 };
  let Predicates = [HasA];
}

multiclass OrderedAtomics<bits<3> width, string w> {
  def LR_#NAME#_ORDERED : Ordered<0b00010, width, (ins ordering:$order, GPR:$rs1), "lr." # w, "$rd, ($rs1)"> {
    let rs2 = 0;
  }
  def : InstAlias<"lr." # w # "$order\t$rd, 0($rs1)",
                  (!cast<Instruction>("LR_" # NAME # "_ORDERED") GPR:$rd, ordering:$order, GPR:$rs1), false>;

  defvar names = ["amoadd", "amoswap", "sc", "amoxor", "amoor", "amoand", "amomin", "amomax", "amominu", "amomaxu"];
  defvar operations = [0, 1, 3, 4, 8, 12, 16, 20, 24, 28];
  foreach n = !range(names) in {
    defvar record = !toupper(names[n]) # "_" # NAME # "_ORDERED";
    def !cast<string>(!toupper(names[n]))#_#NAME#_ORDERED
        : Ordered<operations[n], width, (ins ordering:$order, GPR:$rs1, GPR:$rs2), names[n] # "." # w,
                  "$rd, $rs2, ($rs1)">;
    def : InstAlias<names[n] # "." # w # "$order\t$rd, $rs2, 0($rs1)",
                    (!cast<Instruction>(record) GPR:$rd, ordering:$order, GPR:$rs1, GPR:$rs2), false>;
  }
}
defm W : OrderedAtomics<0b010, "w">;
#ifndef RV32
defm D : OrderedAtomics<0b011, "d">;
#endif

//===--- Floats ----------------------------------------------------------------------------===//

def rounding_mode : Operand<XLenVT>, ImmLeaf<XLenVT, [{ Imm >= 0 && Imm <= 4 || Imm == 7 }]> {
  let ValueNames = (ops 0:$rne, 1:$rtz, 2:$rdn, 3:$rup, 4:$rmm, 7:$dyn);
}

// An instruction that ends in a rounding mode, which is `usual` if it is left out. `top` is bits 31
// to 25. The other inputs are $rs1, perhaps $rs2, and perhaps $rs3.
multiclass Rounded<bits<7> top, bits<7> opcode, string name, RegisterClass to, dag from, int variant = 0,
                   int usual = DYNAMIC> {
  defvar count = !size(from);
  defvar text = name # "\t$rd, " # !interleave(!foreach(n, !range(count), "$rs" # !add(n, 1)), ", ");
  def NAME : RVInstRdRs1<0, opcode, (outs to:$rd), !con(from, (ins rounding_mode:$rm)), text # ", $rm", []>,
             ForAssembly {
    bits<3> rm;
    bits<5> rs2 = !if(!ge(count, 2), ?, variant);
    bits<5> rs3 = !if(!ge(count, 3), ?, top{6-2});
    let Inst{31-20} = { rs3, top{1-0}, rs2 };
    let Inst{14-12} = rm;
  }
  def : InstAlias<text, !setdagop(!con((ins to:$rd), from, (ins usual)), !cast<Instruction>(NAME))>;
}

multiclass GeneralFloats<bits<2> format, string t, RegisterClass type> {
  defvar arithmetic = ["fadd", "fsub", "fmul", "fdiv"];
  defvar fused = ["fmadd", "fmsub", "fnmsub", "fnmadd"];
  defvar integers = ["w", "wu", "l", "lu"];
  foreach n = 0...3 in {
    defm !toupper(arithmetic[n])#_#NAME#_RM
        : Rounded<!or(!shl(n, 2), !cast<int>(format)), OP_FP, arithmetic[n] # "." # t, type,
                  (ins type:$rs1, type:$rs2)>;
    defm !toupper(fused[n])#_#NAME#_RM
        : Rounded<{ 0b00000, format }, !or(0b1000011, !shl(n, 2)), fused[n] # "." # t, type,
                  (ins type:$rs1, type:$rs2, type:$rs3)>;
  }
  foreach n = !range(!if(is_rv64, 4, 2)) in {
    defm FCVT_#!toupper(integers[n])#_#NAME#_RM
        : Rounded<{ 0b11000, format }, OP_FP, "fcvt." # integers[n] # "." # t, GPR, (ins type:$rs1), n>;
    // A double holds any word.
    defm FCVT_#NAME#_#!toupper(integers[n])#_RM
        : Rounded<{ 0b11010, format }, OP_FP, "fcvt." # t # "." # integers[n], type, (ins GPR:$rs1), n,
                  !if(!and(!eq(t, "d"), !lt(n, 2)), EXACT, DYNAMIC)>;
  }
  defm FSQRT_#NAME#_RM : Rounded<{ 0b01011, format }, OP_FP, "fsqrt." # t, type, (ins type:$rs1)>;

  def FSGNJX_#NAME : RVInstR<{ 0b00100, format }, 0b010, OP_FP, (outs type:$rd), (ins type:$rs1, type:$rs2),
                             "fsgnjx." # t # "\t$rd, $rs1, $rs2", []>, ForAssembly;
  def FCLASS_#NAME : RVInstUnary<{ 0b11100, format, 0b00000 }, 0b001, OP_FP, (outs GPR:$rd), (ins type:$rs1),
                                 "fclass." # t # "\t$rd, $rs1", []>, ForAssembly;
}
defm S : GeneralFloats<0b00, "s", FPR32>;
defm D : GeneralFloats<0b01, "d", FPR64>;

defm FCVT_S_D_RM : Rounded<0b0100000, OP_FP, "fcvt.s.d", FPR32, (ins FPR64:$rs1), 1>;
defm FCVT_D_S_RM : Rounded<0b0100001, OP_FP, "fcvt.d.s", FPR64, (ins FPR32:$rs1), 0, EXACT>;
