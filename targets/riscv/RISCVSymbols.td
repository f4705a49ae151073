// The addresses of symbols, and object files.

def AUIPC : RVInstU<0b0010111, "auipc"> {
  let Uses = [ProgramCounter];
  let Semantics = [(set GPR:$rd, (add ProgramCounter, (sext_w (shl uimm20:$imm20, 12))))];
}

// The lower part is signed, so the upper one is rounded.
class Upper<string name> : SymbolModifier<"%" # name # "($sym)"> {
  let Value = "((Imm + 0x800) >> 12) & 0xfffff";
  let Reach = !if(is_rv64, "isInt<32>(Imm + 0x800)", "");
}
class Lower<string name> : SymbolModifier<"%" # name # "($sym)"> { let Value = "(Imm << 52) >> 52"; }

def hi : Upper<"hi">;
def lo : Lower<"lo">;
let isPCRelative = true in {
  def pcrel_hi : Upper<"pcrel_hi">;
  def got_pcrel_hi : Upper<"got_pcrel_hi"> { let isGotEntry = true; }
}
def pcrel_lo : Lower<"pcrel_lo"> { let isPaired = true; }  // Names the AUIPC, by its label.
def through_plt : SymbolModifier<"$sym@plt"> { let Value = "Imm"; }  // Any call may go that way.
let isThreadLocal = true in
foreach name = ["tls_ie_pcrel_hi", "tls_gd_pcrel_hi", "tprel_hi", "tprel_lo", "tprel_add"] in
  def !cast<string>(name) : SymbolModifier<"%" # name # "($sym)">;

// An AUIPC, and the instruction that adds the rest of the distance, or loads from there.
class PCRelative<SymbolModifier upper, Instruction lower>
    : Pseudo<(outs GPR:$rd), (ins any_number:$symbol), []>,
      ExpandsTo<[(label $here), (AUIPC $rd, (upper $symbol)), (lower $rd, $rd, (pcrel_lo $here))]>;

def PseudoLLA : PCRelative<pcrel_hi, ADDI>;
def PseudoLGA : PCRelative<got_pcrel_hi, load_register>;
def PseudoLA_TLS_IE : PCRelative<tls_ie_pcrel_hi, load_register>;
def PseudoLA_TLS_GD : PCRelative<tls_gd_pcrel_hi, ADDI>;

// The library function may change any register that a call may.
let isCall = true,
    Defs = !foreach(n, [1, 5, 6, 7] # !range(10, 18) # !range(28, 32), !cast<Register>("X"#n))
         # !foreach(n, !range(8) # !range(10, 18) # !range(28, 32), !cast<Register>("F"#n#"_D")) in
def PseudoTLS_GD : Pseudo<(outs), (ins any_number:$symbol), [(set X10, tls_general_dynamic:$symbol)]>,
                   ExpandsTo<[(PseudoLA_TLS_GD X10, $symbol), (CALL "__tls_get_addr")]>;

// By default, code that is not position-independent lies in the lowest 2 GiB.
let Predicates = [Predicate<"!IsPic && !IsMedany">] in
def : Pat<(XLenVT local_symbol:$symbol), (ADDI (LUI (hi $symbol)), (lo $symbol))>;
let Predicates = [Predicate<"IsPic || IsMedany">] in
def : Pat<(XLenVT local_symbol:$symbol), (PseudoLLA $symbol)>;
def : Pat<(XLenVT preemptible_symbol:$symbol), (PseudoLGA $symbol)>;
def : Pat<(XLenVT tls_initial_exec:$symbol), (ADD (PseudoLA_TLS_IE $symbol), X4)>;
def : Pat<(XLenVT tls_local_exec:$symbol), (ADDI (ADD (LUI (tprel_hi $symbol)), X4), (tprel_lo $symbol))>;

def : Pat<(XLenVT (thread_pointer)), (ADDI X4, 0)>;
def : StackGuard<"tp", 0>;

// The ABI, and whether there may be compressed instructions.
def : ElfFlags<1>, Requires<[HasZca]>;
def : ElfFlags<2>, Requires<[PassesOnlyFloats]>;
def : ElfFlags<3>, Requires<[PassesOnlyFloats, HasZca]>;
def : ElfFlags<4>, Requires<[PassesDoubles]>;
def : ElfFlags<5>, Requires<[PassesDoubles, HasZca]>;
def : ElfFlags<8>, Requires<[UsesEmbeddedAbi]>;
def : ElfFlags<9>, Requires<[UsesEmbeddedAbi, HasZca]>;

def RISCVElf : ElfFormat<243> {
  let OptionalFlags = 1;
  let ExceptionRegisters = [X10, X11];
  let Nops = [[0x13, 0, 0, 0], [0x01, 0]];
}

def : Relocation<data32, NoModifier, 1>;
def : Relocation<data64, NoModifier, 2>;
def : Relocation<pcrel32, NoModifier, 57>;
def : Relocation<branch_field, NoModifier, 16>;
def : Relocation<jump_field, NoModifier, 17>;
def : Relocation<call_field, NoModifier, 19>;
def : Relocation<call_field, through_plt, 19>;
def : Relocation<upper_field, got_pcrel_hi, 20>;
def : Relocation<upper_field, tls_ie_pcrel_hi, 21>;
def : Relocation<upper_field, tls_gd_pcrel_hi, 22>;
def : Relocation<upper_field, pcrel_hi, 23>;
def : Relocation<lower_field, pcrel_lo, 24>;
def : Relocation<store_field, pcrel_lo, 25>;
def : Relocation<upper_field, hi, 26>;
def : Relocation<lower_field, lo, 27>;
def : Relocation<store_field, lo, 28>;
def : Relocation<upper_field, tprel_hi, 29>;
def : Relocation<lower_field, tprel_lo, 30>;
def : Relocation<store_field, tprel_lo, 31>;
