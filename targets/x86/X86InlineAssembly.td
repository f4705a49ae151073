// Other names for branches, and the letters of inline assembly.

// Other names of each condition.
defvar synonyms = [["C", "B"], ["NAE", "B"], ["NB", "AE"], ["NC", "AE"], ["Z", "E"], ["NZ", "NE"], ["NA", "BE"],
                   ["NBE", "A"], ["PE", "P"], ["PO", "NP"], ["NGE", "L"], ["NL", "GE"], ["NG", "LE"], ["NLE", "G"]];
foreach pair = synonyms in
  def : InstAlias<"j" # !tolower(pair[0]) # "\t$to", (!cast<Instruction>("J" # pair[1] # "_1") brtarget:$to), false>;

//===--- Constraints -----------------------------------------------------------------------===//

defvar integers = [GR8, GR16, GR32, GR64];
defvar with_high_byte = [EAX, ECX, EDX, EBX];
def : RegisterConstraint<"R", integers, with_high_byte # [ESI, EDI, EBP]>;
def : RegisterConstraint<"Q", integers, with_high_byte>;
def : RegisterConstraint<"q", integers, with_high_byte>, Requires<[In32BitMode]>;
def : RegisterConstraint<"q", integers>, Requires<[In64BitMode]>;
def : RegisterConstraint<"l", integers>;
def : RegisterGroupConstraint<"A", GR32, [EAX, EDX]>, Requires<[In32BitMode]>;
def : RegisterGroupConstraint<"A", GR64, [RAX, RDX]>, Requires<[In64BitMode]>;

defvar vectors = [FR32, FR64, FR16, VR128, VR256];
foreach name = ["x", "v", "Yi", "Yt", "Y2"] in
  def : RegisterConstraint<name, vectors>;
def : RegisterConstraint<"Yz", vectors, [XMM0]>;

foreach name = ["m", "o", "V"] in
  def : MemoryConstraint<name, [ptr_rc], "{($value)|[$value]}">;

def : ImmediateConstraint<"I", [{ isUInt<5>(Imm) }]>;
def : ImmediateConstraint<"J", [{ isUInt<6>(Imm) }]>;
def : ImmediateConstraint<"K", [{ isInt<8>(Imm) }]>;
def : ImmediateConstraint<"L", [{ Imm == 0xff || Imm == 0xffff || Imm == 0xffffffff }]>;
def : ImmediateConstraint<"M", [{ isUInt<2>(Imm) }]>;
def : ImmediateConstraint<"N", [{ isUInt<8>(Imm) }]>;
def : ImmediateConstraint<"O", [{ isUInt<7>(Imm) }]>;
def : ImmediateConstraint<"e", [{ isInt<32>(Imm) }]>;
def : ImmediateConstraint<"Z", [{ isUInt<32>(Imm) }]>;

foreach name = !listflatten(opposites) # !foreach(pair, synonyms, pair[0]) in
  def : FlagOutput<"@cc" # !tolower(name), GR8, "set" # !tolower(name) # "\t$value">;

//===--- Modifiers -------------------------------------------------------------------------===//

class View<string name, list<RegisterClass> views> : OperandModifier<name> { let Views = views; }
def : View<"b", [GR8]>;
def : View<"w", [GR16]>;
def : View<"k", [GR32]>;
def : View<"q", [GR64, GR32]>;
def : View<"x", [XMM]>;
def : OperandModifier<"h"> { let RegisterNames = ["ah", "ch", "dh", "bh"]; }
def : OperandModifier<"t"> { let RegisterNames = !foreach(n, !range(16), "ymm" # n); }
def : OperandModifier<"g"> { let RegisterNames = !foreach(n, !range(16), "zmm" # n); }

let ImmediateFormat = "$value" in {
  def : OperandModifier<"P">;
  def : OperandModifier<"p">;
  def : OperandModifier<"a"> { let RegisterFormat = "{($value)|[$value]}"; }
}
def : OperandModifier<"A"> { let RegisterFormat = "{*}$value"; }
def : OperandModifier<"H"> { let MemoryFormat = "{8($value)|[$value + 8]}"; }

//===--- Clobbers --------------------------------------------------------------------------===//

def : AsmClobbers<["ah"], [EAX]>;
def : AsmClobbers<["ch"], [ECX]>;
def : AsmClobbers<["dh"], [EDX]>;
def : AsmClobbers<["bh"], [EBX]>;
foreach n = 0...15 in
  def : AsmClobbers<["zmm" # n], [!cast<Register>("XMM" # n)]>;

// The compiler keeps nothing in these.
def : AsmClobbers<["flags", "dirflag", "fpsr", "fpcr", "mxcsr"]>;
foreach n = 0...7 in
  def : AsmClobbers<["st(" # n # ")", "mm" # n, "k" # n, "tmm" # n]>;
foreach n = 16...31 in
  def : AsmClobbers<["xmm" # n, "ymm" # n, "zmm" # n]>;
