// Other names for instructions, and the letters of inline assembly.

let isFallback = true, hasSideEffects = true in {
  def NOP : Word<0xe320f000, "nop", []>;
  def SVC : I<(outs), (ins Immediate<[{ isUInt<24>(Imm) }]>:$k), "svc\t$k"> {
    bits<24> k;
    let Inst{27-0} = { 0b1111, k };
  }
}

def : RegisterConstraint<"l", [GPR]>;
foreach name = ["w", "t"] in
  def : RegisterConstraint<name, [DPR, SPR, VPR]>;
def : RegisterConstraint<"x", [DPR, SPR, VPR], [D0, D1, D2, D3, D4, D5, D6, D7]>;
foreach name = ["m", "o", "Q", "Uv", "Uy", "Uq", "Ut", "Us", "Un", "Um"] in
  def : MemoryConstraint<name, [GPR], "[$value]">;

def : ImmediateConstraint<"I", IsModified<"Imm">.Test>;
def : ImmediateConstraint<"J", [{ Imm.abs() <= 4095 }]>;
def : ImmediateConstraint<"K", IsModified<"!Imm">.Test>;
def : ImmediateConstraint<"L", IsModified<"-Imm">.Test>;
def : ImmediateConstraint<"M", [{ Imm >= 0 && Imm <= 32 || Imm > 0 && Imm.count_ones() == 1 }]>;
def : ImmediateConstraint<"j", [{ isUInt<16>(Imm) }]>;

foreach name = ["eq", "ne", "cs", "hs", "cc", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le"] in
  def : FlagOutput<"@cc" # name, GPR,
                   "mov\t$value, #0\n\tmov" # !cond(!eq(name, "cs"): "hs", !eq(name, "cc"): "lo", true: name)
                   # "\t$value, #1">;

def : OperandModifier<"P"> { let Views = [DPR]; }
def : OperandModifier<"a"> { let RegisterFormat = "[$value]"; }
def : OperandModifier<"m"> { let MemoryFormat = "$value"; }
let ImmediateFormat = "$value" in {
  def : OperandModifier<"B"> { let Value = "!Imm"; }
  def : OperandModifier<"L"> { let Value = "Imm & 0xffff"; }
}

foreach n = 0...7 in
  def : AsmClobbers<["q" # n], !foreach(half, [0, 1], !cast<Register>("D" # !add(n, n, half)))>;
// The compiler keeps nothing in these.
def : AsmClobbers<!foreach(n, !range(8, 16), "q" # n) # !foreach(n, !range(16, 32), "d" # n)>;
