// Options of the assembler, an object's attributes, and the letters of inline assembly.

def RISCVSyntax : AsmSyntax {
  // Nothing here leaves code for the linker to shorten, and attributes follow from the features.
  let IgnoredDirectives = [".option relax", ".option norelax", ".option exact", ".option noexact", ".attribute"];
}

def : AsmOption<".option push"> { let isPush = true; }
def : AsmOption<".option pop"> { let isPop = true; }
def : AsmOption<".option pic"> { let Pic = true; }
def : AsmOption<".option nopic"> { let Pic = false; }
def : AsmOption<".option rvc"> { let Enables = [FeatureC]; }
def : AsmOption<".option norvc"> { let Disables = [FeatureZca]; }
foreach feature = [FeatureM, FeatureZmmul, FeatureA, FeatureF, FeatureD, FeatureC, FeatureZca, FeatureZicond] # bit_manipulation in {
  def : AsmOption<".option arch, +" # feature.Name> { let Enables = [feature]; }
  def : AsmOption<".option arch, -" # feature.Name> { let Disables = [feature]; }
}
// These are always there, or come with others.
foreach name = ["zaamo", "zalrsc", "zcd", "zicsr", "zifencei"] in
  def : AsmOption<".option arch, +" # name>;

//===--- Attributes ------------------------------------------------------------------------===//

// One of the choices of an extension: its part of the name of the ISA, and when it applies.
class IsaPart<string text = "", list<Predicate> needs = []> {
  string Text = text;
  list<Predicate> Needs = needs;
}

class Optional<string text, Predicate has> { list<IsaPart> Choices = [IsaPart<>, IsaPart<text, [has]>]; }

// The stack's alignment and the ISA. Later choices have more, and the last that applies is taken.
class Attributes<int stack_alignment, string isa>
    : ElfSection<".riscv.attributes", 0x70000003, (bytes 0x41, (sized "riscv", (tagged 1, 4, stack_alignment, 5, isa)))>;

foreach m = [IsaPart<>, IsaPart<"_zmmul1p0", [HasZmmul]>, IsaPart<"_m2p0", [HasM]>] in
foreach a = Optional<"_a2p1", HasA>.Choices in
foreach f = [IsaPart<>, IsaPart<"_f2p2", [HasF]>, IsaPart<"_f2p2_d2p2", [HasD]>] in
foreach c = Optional<"_c2p0", HasC>.Choices in
foreach zicond = Optional<"_zicond1p0", HasZicond>.Choices in
foreach zba = Optional<"_zba1p0", HasZba>.Choices in
foreach zbb = Optional<"_zbb1p0", HasZbb>.Choices in
foreach zbs = Optional<"_zbs1p0", HasZbs>.Choices in {
  defvar is_letter = !eq(m.Text, "_m2p0");
  defvar extensions = !if(is_letter, m.Text, "") # a.Text # f.Text # c.Text # zicond.Text # "_zicsr2p0_zifencei2p0"
                    # !if(is_letter, "", m.Text) # zba.Text # zbb.Text # zbs.Text;
  defvar needs = m.Needs # a.Needs # f.Needs # c.Needs # zicond.Needs # zba.Needs # zbb.Needs # zbs.Needs;
  def : Attributes<16, "rv" # !cast<string>(XLen) # "i2p1" # extensions>, Requires<needs # [UsesFullAbi]>;
  if !and(!not(is_rv64), !empty(f.Text)) then
    def : Attributes<4, "rv32e2p0" # extensions>, Requires<needs # [UsesEmbeddedAbi]>;
}

//===--- Inline assembly -------------------------------------------------------------------===//

defvar compressible = !foreach(n, !range(8, 16), !cast<Register>("X" # n));
def : RegisterConstraint<"cr", [GPR], compressible>;
def : RegisterConstraint<"f", [FPR64, FPR32]>;
def : RegisterConstraint<"cf", [FPR64, FPR32], !foreach(n, !range(8, 16), !cast<Register>("F" # n # "_D"))>;
foreach name = ["m", "o", "A"] in
  def : MemoryConstraint<name, [GPR], "0($value)">;
def : ImmediateConstraint<"I", [{ isInt<12>(Imm) }]>;
def : ImmediateConstraint<"J", [{ Imm == 0 }]>;
def : ImmediateConstraint<"K", [{ isUInt<5>(Imm) }]>;

def : OperandModifier<"z"> { let ImmediateFormat = "${if value}$value${else}zero${end}"; }
def : OperandModifier<"i"> { let ImmediateFormat = "i"; let RegisterFormat = ""; }
def : OperandModifier<"N"> { let RegisterNames = Numbered<"", 0, 31>.Names; }

// The compiler keeps nothing in these.
def : AsmClobbers<["fflags", "frm", "fcsr", "vl", "vtype", "vxrm", "vxsat"] # Numbered<"v", 0, 31>.Names>;
