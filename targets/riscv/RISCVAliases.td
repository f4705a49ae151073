// The assembler's pseudo-instructions.

// Another spelling, which the disassembler does not use.
class Spelling<string text, dag result> : InstAlias<text, result, false>;

//===--- Arithmetic ------------------------------------------------------------------------===//

def : InstAlias<"nop", (ADDI X0, X0, 0)>;
def : InstAlias<"li\t$rd, $k", (ADDI GPR:$rd, X0, simm12:$k)>;
def : InstAlias<"mv\t$rd, $rs", (ADDI GPR:$rd, GPR:$rs, 0)>;
def : InstAlias<"not\t$rd, $rs", (XORI GPR:$rd, GPR:$rs, -1)>;
def : InstAlias<"neg\t$rd, $rs", (SUB GPR:$rd, X0, GPR:$rs)>;
def : InstAlias<"seqz\t$rd, $rs", (SLTIU GPR:$rd, GPR:$rs, 1)>;
def : InstAlias<"snez\t$rd, $rs", (SLTU GPR:$rd, X0, GPR:$rs)>;
def : InstAlias<"sltz\t$rd, $rs", (SLT GPR:$rd, GPR:$rs, X0)>;
def : InstAlias<"sgtz\t$rd, $rs", (SLT GPR:$rd, X0, GPR:$rs)>;
def : Spelling<"sgt\t$rd, $a, $b", (SLT GPR:$rd, GPR:$b, GPR:$a)>;
def : Spelling<"sgtu\t$rd, $a, $b", (SLTU GPR:$rd, GPR:$b, GPR:$a)>;
def : Spelling<"move\t$rd, $rs", (ADDI GPR:$rd, GPR:$rs, 0)>;

def : InstAlias<"zext.b\t$rd, $rs", (ANDI GPR:$rd, GPR:$rs, 255)>;
class Extension<string name, Instruction down, int unused_bits>
    : AsmSequence<name # "\t$rd, $rs", (ins GPR:$rd, GPR:$rs),
                  [(SLLI $rd, $rs, unused_bits), (down $rd, $rd, unused_bits)]>;
def : Extension<"sext.b", SRAI, !sub(XLen, 8)>;
def : Extension<"sext.h", SRAI, !sub(XLen, 16)>;
def : Extension<"zext.h", SRLI, !sub(XLen, 16)>;

// The `i` may be left out.
multiclass WithNumber<list<string> names, Operand number> {
  foreach name = names in
    def : Spelling<!subst("i", "", name) # "\t$rd, $rs, $k",
                   (!cast<Instruction>(!toupper(name)) GPR:$rd, GPR:$rs, number:$k)>;
}
defm : WithNumber<["addi", "andi", "ori", "xori", "slti", "sltiu"], simm12>;
defm : WithNumber<["slli", "srli", "srai"], bit_number>;

#ifndef RV32
def : InstAlias<"negw\t$rd, $rs", (SUBW GPR:$rd, X0, GPR:$rs)>;
def : InstAlias<"zext.w\t$rd, $rs", (ADD_UW GPR:$rd, GPR:$rs, X0)>;
def : Extension<"zext.w", SRLI, 32>;
defm : WithNumber<["addiw"], simm12>;
defm : WithNumber<["slliw", "srliw", "sraiw"], uimm5>;
#endif

//===--- Constants -------------------------------------------------------------------------===//

// `li` for the numbers in `range`. Where several apply, the shortest is taken.
class LoadNumber<code range, list<dag> steps> : AsmSequence<"li\t$rd, $k", (ins GPR:$rd, Number<range>:$k), steps>;

def : LoadNumber<"isInt<32>(Imm) && Imm & 0xfff == 0", [(LUI $rd, (upper20 $k))]>;
def : LoadNumber<"isInt<32>(Imm) && Imm < 0x7ffff800", [(LUI $rd, (upper20 $k)), (ADDI $rd, $rd, (lower12 $k))]>;
def : LoadNumber<"isInt<32>(Imm)", [(LUI $rd, (upper20 $k)), (add_to_word $rd, $rd, (lower12 $k))]>;

// A narrow number shifted left, and perhaps twelve more bits. `value` is an expression of Imm.
multiclass LoadShifted<string value, list<dag> last> {
  defvar zeros = Computed<"(" # value # ").trailing_zeros() & 63">;
  defvar odd = "((" # value # ") >> ((" # value # ").trailing_zeros() & 63))";
  defvar top = Computed<odd>;
  def : LoadNumber<"isInt<12>" # odd, [(ADDI $rd, X0, (top $k)), (SLLI $rd, $rd, (zeros $k))] # last>;
  def : LoadNumber<"isInt<32>" # odd, [(LUI $rd, (upper20 (top $k))), (add_to_word $rd, $rd, (lower12 (top $k))),
                                        (SLLI $rd, $rd, (zeros $k))] # last>;
}
class BitsOf<int from, int count> : Computed<"(Imm >> " # from # ") & ((1 << " # count # ") - 1)">;

#ifndef RV32
defm : LoadShifted<"Imm", []>;
defm : LoadShifted<"(Imm + 0x800) & !0xfff", [(ADDI $rd, $rd, (lower12 $k))]>;

// The upper word, then the lower one in three parts.
def : LoadNumber<"true", [(LUI $rd, (upper20 (Computed<"Imm >> 32"> $k))),
                          (ADDIW $rd, $rd, (lower12 (Computed<"Imm >> 32"> $k))),
                          (SLLI $rd, $rd, 11), (ADDI $rd, $rd, (BitsOf<21, 11> $k)),
                          (SLLI $rd, $rd, 11), (ADDI $rd, $rd, (BitsOf<10, 11> $k)),
                          (SLLI $rd, $rd, 10), (ADDI $rd, $rd, (BitsOf<0, 10> $k))]>;
#endif

//===--- Symbols and memory ----------------------------------------------------------------===//

// An AUIPC to $base, and `last`, which takes the rest of the distance.
class Near<string text, dag operands, SymbolModifier upper, dag last>
    : AsmSequence<text, !con(operands, (ins GPR:$base, any_number:$symbol)),
                  [(label $here), (AUIPC $base, (upper $symbol)), last]>;
class IntoBase<string name, SymbolModifier upper, Instruction lower>
    : Near<name # "\t$base, $symbol", (ins), upper, (lower $base, $base, (pcrel_lo $here))>;

def : IntoBase<"lla", pcrel_hi, ADDI>;
def : IntoBase<"lga", got_pcrel_hi, load_register>;
def : IntoBase<"la", pcrel_hi, ADDI>, Requires<[Predicate<"!IsPic">]>;
def : IntoBase<"la", got_pcrel_hi, load_register>, Requires<[Predicate<"IsPic">]>;
def : IntoBase<"la.tls.ie", tls_ie_pcrel_hi, load_register>;
def : IntoBase<"la.tls.gd", tls_gd_pcrel_hi, ADDI>;

// The last operand only lets a linker shorten the code.
def : AsmSequence<"add\t$rd, $rs, tp, $hint", (ins GPR:$rd, GPR:$rs, any_number:$hint), [(ADD $rd, $rs, X4)]>;

multiclass Accesses<list<string> names, RegisterClass type, bit has_own_base = false> {
  foreach name = names in {
    defvar access = !cast<Instruction>(!toupper(name));
    def : Spelling<name # "\t$r, ($base)", (access type:$r, GPR:$base, 0)>;
    if has_own_base then
      def : IntoBase<name, pcrel_hi, access>;
    else
      def : Near<name # "\t$r, $symbol, $base", (ins type:$r), pcrel_hi, (access $r, $base, (pcrel_lo $here))>;
  }
}
defm : Accesses<["lb", "lbu", "lh", "lhu", "lw"] # !if(is_rv64, ["lwu", "ld"], []), GPR, true>;
defm : Accesses<["sb", "sh", "sw"] # !if(is_rv64, ["sd"], []), GPR>;
defm : Accesses<["flw", "fsw"], FPR32>;
defm : Accesses<["fld", "fsd"], FPR64>;

//===--- Control ---------------------------------------------------------------------------===//

def : InstAlias<"beqz\t$rs, $to", (BEQ GPR:$rs, X0, branch_target:$to)>;
def : InstAlias<"bnez\t$rs, $to", (BNE GPR:$rs, X0, branch_target:$to)>;
def : InstAlias<"blez\t$rs, $to", (BGE X0, GPR:$rs, branch_target:$to)>;
def : InstAlias<"bgez\t$rs, $to", (BGE GPR:$rs, X0, branch_target:$to)>;
def : InstAlias<"bltz\t$rs, $to", (BLT GPR:$rs, X0, branch_target:$to)>;
def : InstAlias<"bgtz\t$rs, $to", (BLT X0, GPR:$rs, branch_target:$to)>;

class Swapped<string name, Instruction branch>
    : Spelling<name # "\t$a, $b, $to", (branch GPR:$b, GPR:$a, branch_target:$to)>;
def : Swapped<"bgt", BLT>;
def : Swapped<"ble", BGE>;
def : Swapped<"bgtu", BLTU>;
def : Swapped<"bleu", BGEU>;

def : InstAlias<"jal\t$to", (JAL X1, jump_target:$to)>;
def : InstAlias<"jr\t$k($rs)", (JALR_OFFSET X0, GPR:$rs, simm12:$k)>;
def : InstAlias<"jalr\t$k($rs)", (JALR_OFFSET X1, GPR:$rs, simm12:$k)>;
def : Spelling<"jr\t$rs, $k", (JALR_OFFSET X0, GPR:$rs, simm12:$k)>;
def : Spelling<"jalr\t$rs, $k", (JALR_OFFSET X1, GPR:$rs, simm12:$k)>;
def : Spelling<"jalr\t$rd, $rs", (JALR_OFFSET GPR:$rd, GPR:$rs, 0)>;
def : Spelling<"jalr\t$rd, ($rs)", (JALR_OFFSET GPR:$rd, GPR:$rs, 0)>;
def : Spelling<"jalr\t$rd, $rs, $k", (JALR_OFFSET GPR:$rd, GPR:$rs, simm12:$k)>;

//===--- Floats ----------------------------------------------------------------------------===//

multiclass FloatAliases<string t, RegisterClass type> {
  defvar suffix = "_" # !toupper(t);
  def : InstAlias<"fmv." # t # "\t$rd, $rs", (!cast<Instruction>("FSGNJ" # suffix) type:$rd, type:$rs, $rs)>;
  def : InstAlias<"fneg." # t # "\t$rd, $rs", (!cast<Instruction>("FSGNJN" # suffix) type:$rd, type:$rs, $rs)>;
  def : Spelling<"fgt." # t # "\t$rd, $a, $b", (!cast<Instruction>("FLT" # suffix) GPR:$rd, type:$b, type:$a)>;
  def : Spelling<"fge." # t # "\t$rd, $a, $b", (!cast<Instruction>("FLE" # suffix) GPR:$rd, type:$b, type:$a)>;
}
defm : FloatAliases<"s", FPR32>;
defm : FloatAliases<"d", FPR64>;

def : Spelling<"fmv.x.s\t$rd, $rs", (FMV_X_W GPR:$rd, FPR32:$rs)>;
def : Spelling<"fmv.s.x\t$rd, $rs", (FMV_W_X FPR32:$rd, GPR:$rs)>;
