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
foreach feature = [FeatureM, FeatureZmmul, FeatureA, FeatureF, FeatureD, FeatureC, FeatureZca, FeatureZba] in {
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

// The stack's alignment and the ISA. Later choices have more, and the last that applies is taken.
foreach m = [IsaPart<>, IsaPart<"_zmmul1p0", [HasZmmul]>, IsaPart<"_m2p0", [HasM]>] in
foreach a = [IsaPart<>, IsaPart<"_a2p1", [HasA]>] in
foreach f = [IsaPart<>, IsaPart<"_f2p2", [HasF]>, IsaPart<"_f2p2_d2p2", [HasD]>] in
foreach c = [IsaPart<>, IsaPart<"_c2p0", [HasC]>] in
foreach zba = [IsaPart<>, IsaPart<"_zba1p0", [HasZba]>] in {
  defvar is_letter = !eq(m.Text, "_m2p0");
  defvar isa = "rv64i2p1" # !if(is_letter, m.Text, "") # a.Text # f.Text # c.Text # "_zicsr2p0_zifencei2p0"
             # !if(is_letter, "", m.Text) # zba.Text;
  def : ElfSection<".riscv.attributes", 0x70000003, (bytes 0x41, (sized "riscv", (tagged 1, 4, 16, 5, isa)))>,
        Requires<m.Needs # a.Needs # f.Needs # c.Needs # zba.Needs>;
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
