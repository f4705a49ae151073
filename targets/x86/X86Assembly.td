// The two syntaxes, symbol modifiers, and ELF objects.

def ATT : AsmVariant<"att"> {
  let RegisterPrefix = "%";
  let ImmediateFormat = "$$$value";
  let Switches = [".att_syntax", ".att_syntax prefix"];
}

def Intel : AsmVariant<"intel"> {
  let ImmediateFormat = "${if value:symbol}offset ${end}$value";
  let Switches = [".intel_syntax noprefix", ".intel_syntax"];
  let ReservesRegisterNames = true;
  let ReservedWords = !listconcat(
      ["and", "eq", "ge", "gt", "le", "lt", "mod", "ne", "not", "offset", "or", "shl", "shr", "xor",
       "byte", "word", "dword", "fword", "qword", "mmword", "tbyte", "oword", "xmmword", "ymmword",
       "zmmword", "near", "far", "short", "flat", "ptr",
       "ah", "bh", "ch", "dh", "axl", "bxl", "cxl", "dxl", "cs", "ds", "es", "fs", "gs", "ss",
       "eip", "eiz", "riz"],
      !listflatten(!foreach(bank, ["bnd", "cr", "db", "dr", "k", "mm", "r", "tmm", "tr", "xmm",
                                   "ymm", "zmm"],
                            !foreach(n, !range(32), bank # n))));
}

def X86Syntax : AsmSyntax {
  let Variants = [ATT, Intel];
  let VariantFlag = "x86-asm-syntax";
  let WordBytes = 2;
  let AlignsInBytes = true;
}

def : AsmDirective<"{|.intel_syntax noprefix}">;

// Tells the linker which kinds of control-flow protection the object is fit for.
multiclass ProtectionNote<int kinds, string condition> {
  defvar property = (bytes 2, 0, 0, 0xc0, 4, 0, 0, 0, kinds, 0, 0, 0);
  foreach word = [4, 8] in
    def : ElfSection<".note.gnu.property", 7,
                     !con((bytes 4, 0, 0, 0, !add(8, word), 0, 0, 0, 5, 0, 0, 0, "GNU"), property,
                          !if(!eq(word, 8), (bytes 0, 0, 0, 0), (bytes)))> {
      let Flags = 2;
      let Alignment = word;
      let isInAssembly = true;
      let Predicates = [Predicate<condition>, !if(!eq(word, 8), In64BitMode, In32BitMode)];
    }
}

defm : ProtectionNote<1, "TracksBranches">;
defm : ProtectionNote<2, "HasShadowStack">;
defm : ProtectionNote<3, "TracksBranches && HasShadowStack">;

//===--- Symbols ---------------------------------------------------------------------------===//

class Suffixed<string suffix> : SymbolModifier<"$sym@" # suffix # "$offset">;

def plt : Suffixed<"PLT"> { let Value = "Imm"; let isPltEntry = true; }
let Value = "Imm", isGotEntry = true in {
  def gotpcrel_plain : Suffixed<"GOTPCREL">;
  // The same entry, for a load, and for a call or a jump through it. A linker may rewrite these.
  let isCodeGenOnly = true in {
    def gotpcrel : Suffixed<"GOTPCREL">;
    def gotpcrel_call : Suffixed<"GOTPCREL">;
  }
}
def got : Suffixed<"GOT">;        // The symbol's entry, from the start of the GOT.
def gotoff : Suffixed<"GOTOFF">;  // The symbol itself, from the start of the GOT.

// Thread-local variables: an offset from the thread pointer, a GOT entry that holds such an
// offset, and a pair of GOT entries for __tls_get_addr.
let isThreadLocal = true in {
  def tpoff : Suffixed<"TPOFF">;
  def ntpoff : Suffixed<"NTPOFF">;
  def gottpoff : Suffixed<"GOTTPOFF">;
  def gotntpoff : Suffixed<"GOTNTPOFF">;
  def indntpoff : Suffixed<"INDNTPOFF">;
  def tlsgd : Suffixed<"TLSGD">;
  def tlsld : Suffixed<"TLSLD">;    // Other compilers use the entries of the whole module.
  def dtpoff : Suffixed<"DTPOFF">;  // An offset within the module's block.
}

// The distance to the GOT from a label.
def gotpc : SymbolModifier<"$sym+(.-$label)">;
def gotpc64 : SymbolModifier<"$sym-$label">;

let Predicates = [In64BitMode] in {
  def R_X86_64_64 : Relocation<data64, NoModifier, 1>;
  def R_X86_64_PC32 : Relocation<pcrel32, NoModifier, 2>;
  def R_X86_64_PLT32 : Relocation<branch32, plt, 4>;
  def R_X86_64_PLT32_LOCAL : Relocation<branch32, NoModifier, 4>;
  def R_X86_64_PLT32_DATA : Relocation<pcrel32, plt, 4>;
  def R_X86_64_GOTPCREL : Relocation<pcrel32, gotpcrel_plain, 9>;
  def R_X86_64_32 : Relocation<data32, NoModifier, 10>;
  def R_X86_64_32S : Relocation<signed32, NoModifier, 11>;
  def R_X86_64_16 : Relocation<data16, NoModifier, 12>;
  def R_X86_64_8 : Relocation<data8, NoModifier, 14>;
  def R_X86_64_PC8 : Relocation<pcrel8, NoModifier, 15>;
  def R_X86_64_DTPOFF64 : Relocation<data64, dtpoff, 17>;
  def R_X86_64_TPOFF64 : Relocation<data64, tpoff, 18>;
  def R_X86_64_TLSGD : Relocation<pcrel32, tlsgd, 19>;
  def R_X86_64_TLSLD : Relocation<pcrel32, tlsld, 20>;
  def R_X86_64_DTPOFF32 : Relocation<signed32, dtpoff, 21>;
  def R_X86_64_DTPOFF32_DATA : Relocation<data32, dtpoff, 21>;
  def R_X86_64_GOTTPOFF : Relocation<pcrel32, gottpoff, 22>;
  def R_X86_64_TPOFF32 : Relocation<signed32, tpoff, 23>;
  def R_X86_64_PC64 : Relocation<pcrel64, NoModifier, 24>;
  def R_X86_64_GOTOFF64 : Relocation<data64, gotoff, 25>;
  def R_X86_64_GOT64 : Relocation<data64, got, 27>;
  def R_X86_64_GOTPC64 : Relocation<data64, gotpc64, 29>;
  def R_X86_64_GOTPCRELX : Relocation<pcrel32, gotpcrel_call, 41>;
  def R_X86_64_REX_GOTPCRELX : Relocation<pcrel32, gotpcrel, 42>;
}

let Predicates = [In32BitMode] in {
  def R_386_32 : Relocation<data32, NoModifier, 1>;
  def R_386_PC32 : Relocation<pcrel32, NoModifier, 2>;
  def R_386_PC32_BRANCH : Relocation<branch32, NoModifier, 2>;
  def R_386_PLT32 : Relocation<branch32, plt, 4>;
  def R_386_PLT32_DATA : Relocation<pcrel32, plt, 4>;
  def R_386_GOTOFF : Relocation<data32, gotoff, 9>;
  def R_386_GOTPC : Relocation<data32, gotpc, 10>;
  def R_386_TLS_IE : Relocation<data32, indntpoff, 15>;
  def R_386_TLS_GOTIE : Relocation<data32, gotntpoff, 16>;
  def R_386_TLS_LE : Relocation<data32, ntpoff, 17>;
  def R_386_TLS_LDO_32 : Relocation<data32, dtpoff, 32>;
  def R_386_TLS_GD : Relocation<data32, tlsgd, 18>;
  def R_386_16 : Relocation<data16, NoModifier, 20>;
  def R_386_8 : Relocation<data8, NoModifier, 22>;
  def R_386_GOT32X : Relocation<data32, got, 43>;
}

let Nops = [[0x90],
            [0x66, 0x90],
            [0x0f, 0x1f, 0x00],
            [0x0f, 0x1f, 0x40, 0x00],
            [0x0f, 0x1f, 0x44, 0x00, 0x00],
            [0x66, 0x0f, 0x1f, 0x44, 0x00, 0x00],
            [0x0f, 0x1f, 0x80, 0x00, 0x00, 0x00, 0x00],
            [0x0f, 0x1f, 0x84, 0x00, 0x00, 0x00, 0x00, 0x00]] in {
  def Elf64 : ElfFormat<62> {
    let UnwindSectionType = 0x70000001;
    let ReturnAddressColumn = 16;
    let ExceptionRegisters = [RAX, RDX];
    let ThreadOffset = dtpoff;
    let FarJump = [0xff, 0x25, 0, 0, 0, 0];  // jmp *0(%rip)
  }
  def Elf32 : ElfFormat<3> {
    let HasAddends = false;
    let ReturnAddressColumn = 8;
    let ExceptionRegisters = [EAX, EDX];
    let ThreadOffset = dtpoff;
  }
}
