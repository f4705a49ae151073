// The assembler's dialect, and ELF objects.

def Unified : AsmVariant<"unified"> {
  let ImmediateFormat = "#$value";
}

def ARMSyntax : AsmSyntax {
  let Variants = [Unified];
  let Comment = "@";
  let TypePrefix = "%";
  // These describe the code for unwinders and linkers.
  let IgnoredDirectives = [".eabi_attribute", ".cpu", ".arch", ".fpu", ".code 32"];
}

def : AsmDirective<".syntax unified">;
def : AsmDirective<".arch armv7-a">;
def : AsmDirective<".arch_extension idiv">, Requires<[HasDivide]>;
def : AsmDirective<".fpu vfpv2">, Requires<[HasVFP, Predicate<"!HasVFP3">]>;
def : AsmDirective<".fpu vfpv3-d16">, Requires<[HasVFP3]>;
def : AsmDirective<".fpu vfpv4-d16">, Requires<[HasVFP4]>;
def : AsmDirective<".fpu neon">, Requires<[HasNEON]>;
def : AsmDirective<".fpu neon-vfpv4">, Requires<[HasNEON, HasVFP4]>;
def : AsmDirective<".arm">;

// What the linker must know of the calling convention, as tags and their values.
defvar abi_attributes = [
  [23, 3],  // Floats are IEEE 754,
  [24, 1],  // data may need 8-byte alignment,
  [25, 1],  // and the stack keeps it.
];
defvar passes_in_vfp = [28, 1];

foreach attribute = abi_attributes in
  def : AsmDirective<".eabi_attribute " # !interleave(attribute, ", ")>;
def : AsmDirective<".eabi_attribute " # !interleave(passes_in_vfp, ", ")>, Requires<[PassesInVFP]>;

// An assembler works these out from the directives: version 7, profile A, ARM mode, and which VFP.
class Attributes<list<int> vfp, list<int> convention = []>
    : ElfSection<".ARM.attributes", 0x70000003,
                 (bytes 0x41, (sized "aeabi", !con((tagged 1, 6, 10, 7, 0x41, 8, 1, 9, 2),
                                                   !dag(tagged, vfp # !listflatten(abi_attributes) # convention, ?))))>;
multiclass AttributesWith<int vfp, list<Predicate> has, list<int> neon = []> {
  def : Attributes<[10, vfp] # neon>, Requires<has>;
  def : Attributes<[10, vfp] # neon, passes_in_vfp>, Requires<has # [PassesInVFP]>;
}
def : Attributes<[]>;
defm : AttributesWith<2, [HasVFP]>;
defm : AttributesWith<4, [HasVFP3]>;
defm : AttributesWith<6, [HasVFP4]>;
defm : AttributesWith<3, [HasNEON], [12, 1]>;
defm : AttributesWith<5, [HasNEON, HasVFP4], [12, 2]>;

def target2 : SymbolModifier<"$sym(TARGET2)">;  // The system decides how this reaches the symbol.
def R_ARM_TARGET2 : Relocation<data32, target2, 41>;
def R_ARM_TLS_LDO32 : Relocation<data32, tlsldo, 106>;

def ARMIndex : UnwindIndex {
  let Section = ".ARM.exidx";
  let SectionType = 0x70000001;
  let TableSection = ".ARM.extab";
  let DistanceRelocation = 42;  // R_ARM_PREL31
  let TypeModifier = target2;
  let ShortRoutine = "__aeabi_unwind_cpp_pr0";
  let LongRoutine = "__aeabi_unwind_cpp_pr1";
}

def ARMElf : ElfFormat<40> {
  let ExceptionRegisters = [R0, R1];
  let Index = ARMIndex;
  let ThreadOffset = tlsldo;
  let Flags = 0x05000000;  // Version 5 of the ABI.
  let HasAddends = false;
  let Nops = [[0x00, 0xf0, 0x20, 0xe3]];
  let CodeSymbol = "$a";
}

def R_ARM_ABS32 : Relocation<data32, NoModifier, 2>;
def R_ARM_ABS32_LITERAL : Relocation<literal_field, NoModifier, 2>;
def R_ARM_REL32 : Relocation<pcrel32, NoModifier, 3>;
def R_ARM_REL32_LITERAL : Relocation<literal_field, from_here, 3>;
def R_ARM_ABS16 : Relocation<data16, NoModifier, 5>;
def R_ARM_ABS8 : Relocation<data8, NoModifier, 8>;
def R_ARM_CALL : Relocation<call_field, NoModifier, 28>;
def R_ARM_JUMP24 : Relocation<jump_field, NoModifier, 29>;
def R_ARM_MOVW_ABS_NC : Relocation<move_low_field, lower16, 43>;
def R_ARM_MOVT_ABS : Relocation<move_high_field, upper16, 44>;
def R_ARM_MOVW_PREL_NC : Relocation<move_low_field, lower16_relative, 45>;
def R_ARM_MOVT_PREL : Relocation<move_high_field, upper16_relative, 46>;
def R_ARM_GOT_PREL : Relocation<literal_field, got_prel, 96>;
def R_ARM_TLS_GD32 : Relocation<literal_field, tlsgd, 104>;
def R_ARM_TLS_IE32 : Relocation<literal_field, gottpoff, 107>;
def R_ARM_TLS_LE32 : Relocation<literal_field, tpoff, 108>;
