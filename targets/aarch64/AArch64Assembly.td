// The assembler's dialect, other spellings, and ELF objects.

def Generic : AsmVariant<"generic"> {
  let OptionalSign = "#";
  let ReservesRegisterNames = true;
}

def AArch64Syntax : AsmSyntax {
  let Variants = [Generic];
  let Comment = "//";
  let DataDirectives = [".byte", ".hword", ".word", ".xword"];
  let IgnoredDirectives = [".arch", ".cpu", ".arch_extension"];
}

def : AsmDirective<".arch_extension lse">, Requires<[HasLSE]>;

//===--- Other spellings -------------------------------------------------------------------===//

def any_i32 : Immediate<i32, [{ isInt<32>(Imm) }]>;
def any_i64 : Immediate<i64, [{ true }]>;

foreach w = widths in {
  defvar r = w.Reg;
  defvar number = w.BitNumber;
  // MOV takes the constants that one instruction can make.
  foreach n = 0...2 in
    def : AsmSequence<"mov\t$rd, $k", (ins r:$rd, !if(w.sf, any_i64, any_i32):$k),
                      !cast<AnyConstant>("MOVi" # w.Size).Templates[n].Steps>;
  def : InstAlias<"mov\t$rd, $rn", (!cast<Instruction>("ADD" # w.Letter # "ri") w.RegOrSP:$rd, w.RegOrSP:$rn, 0), false>;
  def : InstAlias<"ror\t$rd, $rn, $n", (!cast<Instruction>("EXTR" # w.Letter) r:$rd, r:$rn, r:$rn, number:$n)>;

  // A field is given by its lowest bit and its width.
  defvar operands = (ins r:$rd, r:$rn, number:$start, Immediate<w.Type, "Imm >= 1 && Imm <= " # w.Size>:$width);
  foreach sign = ["u", "s"] in {
    defvar move = !cast<Instruction>(!toupper(sign) # "BFM" # w.Letter);
    def : AsmSequence<sign # "bfx\t$rd, $rn, $start, $width", operands, [(move $rd, $rn, $start, (sub (add $start, $width), 1))]>;
    def : AsmSequence<sign # "bfiz\t$rd, $rn, $start, $width", operands,
                      [(move $rd, $rn, (Computed<"-Imm & " # !sub(w.Size, 1)> $start), (sub $width, 1))]>;
  }
}

foreach name = ["ADD", "SUB"] in
  def : InstAlias<!tolower(name) # "\t$rd, $rn, $rm", (!cast<Instruction>(name # "Xrr_uxtx") GPR64sp:$rd, GPR64sp:$rn, GPR64:$rm), false>;

foreach a = of_bytes in
  def : InstAlias<"mov\t$rd" # a.Text # ", $rn" # a.Text, (!cast<Instruction>("ORR" # a.Name) a.Reg:$rd, a.Reg:$rn, a.Reg:$rn)>;

foreach c = !range(condition_names) in
  def : InstAlias<!strconcat("b", condition_names[c], "\t$to"), (Bcc c, Block<branch_field>:$to), false>;
foreach dot = ["", "."] in {
  def : InstAlias<"b" # dot # "cs\t$to", (Bcc COND_hs.Field, Block<branch_field>:$to), false>;
  def : InstAlias<"b" # dot # "cc\t$to", (Bcc COND_lo.Field, Block<branch_field>:$to), false>;
}

//===--- Objects ---------------------------------------------------------------------------===//

def AArch64Elf : ElfFormat<183> {
  let ExceptionRegisters = [X0, X1];
  let Nops = [[0x1f, 0x20, 0x03, 0xd5]];
  let CodeSymbol = "$x";
  let FarJump = [0x50, 0x00, 0x00, 0x58,   // ldr x16, .+8
                 0x00, 0x02, 0x1f, 0xd6];  // br x16
}

// A linker turns branch protection on only if every object says that it has it.
foreach kinds = 1...7 in
  def : ElfSection<".note.gnu.property", 7, (bytes 4, 0, 0, 0, 16, 0, 0, 0, 5, 0, 0, 0, "GNU",
                                                   0, 0, 0, 0xc0, 4, 0, 0, 0, kinds, 0, 0, 0, 0, 0, 0, 0)> {
    let Flags = 2;
    let Alignment = 8;
    let isInAssembly = true;
    let Predicates = !if(!and(kinds, 1), [Predicate<"MarksBranchTargets">], [])
                   # !if(!and(kinds, 2), [Predicate<"SignsReturns">], [])
                   # !if(!and(kinds, 4), [Predicate<"HasGuardedStack">], []);
  }

def R_AARCH64_ABS64 : Relocation<data64, NoModifier, 257>;
def R_AARCH64_ABS32 : Relocation<data32, NoModifier, 258>;
def R_AARCH64_ABS16 : Relocation<data16, NoModifier, 259>;
def R_AARCH64_PREL64 : Relocation<pcrel64, NoModifier, 260>;
def R_AARCH64_PREL32 : Relocation<pcrel32, NoModifier, 261>;
def R_AARCH64_PREL16 : Relocation<pcrel16, NoModifier, 262>;
def R_AARCH64_ADR_PREL_LO21 : Relocation<near_field, NoModifier, 274>;
def R_AARCH64_ADR_PREL_PG_HI21 : Relocation<page_field, NoModifier, 275>;
def R_AARCH64_ADD_ABS_LO12_NC : Relocation<low12_field, lo12, 277>;
def R_AARCH64_LDST8_ABS_LO12_NC : Relocation<ScaledField<1>, lo12, 278>;
def R_AARCH64_TSTBR14 : Relocation<test_field, NoModifier, 279>;
def R_AARCH64_CONDBR19 : Relocation<branch_field, NoModifier, 280>;
def R_AARCH64_JUMP26 : Relocation<jump_field, NoModifier, 282>;
def R_AARCH64_CALL26 : Relocation<call_field, NoModifier, 283>;
def R_AARCH64_LDST16_ABS_LO12_NC : Relocation<ScaledField<2>, lo12, 284>;
def R_AARCH64_LDST32_ABS_LO12_NC : Relocation<ScaledField<4>, lo12, 285>;
def R_AARCH64_LDST64_ABS_LO12_NC : Relocation<ScaledField<8>, lo12, 286>;
def R_AARCH64_LDST128_ABS_LO12_NC : Relocation<ScaledField<16>, lo12, 299>;
def R_AARCH64_ADR_GOT_PAGE : Relocation<page_field, got, 311>;
def R_AARCH64_LD64_GOT_LO12_NC : Relocation<ScaledField<8>, got_lo12, 312>;
def R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21 : Relocation<page_field, gottprel, 541>;
def R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC : Relocation<ScaledField<8>, gottprel_lo12, 542>;
def R_AARCH64_TLSLE_ADD_TPREL_HI12 : Relocation<high12_field, tprel_hi12, 549>;
def R_AARCH64_TLSLE_ADD_TPREL_LO12 : Relocation<low12_field, tprel_lo12, 550>;
def R_AARCH64_TLSLE_ADD_TPREL_LO12_NC : Relocation<low12_field, tprel_lo12_nc, 551>;
def R_AARCH64_TLSDESC_ADR_PAGE21 : Relocation<page_field, tlsdesc, 562>;
def R_AARCH64_TLSDESC_LD64_LO12 : Relocation<ScaledField<8>, tlsdesc_lo12, 563>;
def R_AARCH64_TLSDESC_ADD_LO12 : Relocation<low12_field, tlsdesc_lo12, 564>;
def R_AARCH64_TLSDESC_CALL : Relocation<descriptor_call_field, NoModifier, 569>;
