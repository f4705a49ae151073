// The letters of inline assembly.

defvar float_classes = [FPR16, FPR32, FPR64, V64, V128];
def : RegisterConstraint<"w", float_classes>;
def : RegisterConstraint<"x", float_classes, Numbered<"V", !range(16)>.List>;
def : RegisterConstraint<"y", float_classes, First8<"V">.List>;
foreach name = ["m", "o", "Q", "Ump"] in
  def : MemoryConstraint<name, [GPR64], "[$value]">;

def : ImmediateConstraint<"I", [{ isUInt<12>(Imm) || isShiftedUInt<12, 12>(Imm) }]>;
def : ImmediateConstraint<"J", [{ isUInt<12>(-Imm) || isShiftedUInt<12, 12>(-Imm) }]>;
def : ImmediateConstraint<"K", [{ is_bitmask(twice(Imm)) }]>;
def : ImmediateConstraint<"L", [{ is_bitmask(Imm) }]>;
foreach name = ["Z", "z"] in
  def : ImmediateConstraint<name, [{ Imm == 0 }]>;

foreach name = condition_names in
  def : FlagOutput<"@cc" # name, GPR32, "cset\t$value, " # name>;
def : FlagOutput<"@cccs", GPR32, "cset\t$value, hs">;
def : FlagOutput<"@cccc", GPR32, "cset\t$value, lo">;

foreach w = widths in
  def : OperandModifier<!tolower(w.Letter)> {
    let Views = [w.Reg];
    let ImmediateFormat = "${if value}$value${else}" # w.Zero.AsmName # "${end}";
  }
def : OperandModifier<"h"> { let Views = [FPR16]; }
def : OperandModifier<"s"> { let Views = [FPR32]; }
def : OperandModifier<"d"> { let Views = [FPR64]; }
def : OperandModifier<"q"> { let Views = [FPR128]; }
def : OperandModifier<"a"> { let RegisterFormat = "[$value]"; }

// The compiler keeps nothing in these.
def : AsmClobbers<["fpcr", "fpsr"]>;
