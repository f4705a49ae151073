// Zbs, the extension for single bits.

def FeatureZbs : SubtargetFeature<"zbs", "HasZbs", "true", "Single-bit instructions">;
def HasZbs : Predicate<"HasZbs">;

def without_bit : PatFrag<(ops node:$a, node:$n), (and node:$a, (not (shl 1, node:$n)))>;
def with_bit : PatFrag<(ops node:$a, node:$n), (or node:$a, (shl 1, node:$n))>;
def with_bit_inverted : PatFrag<(ops node:$a, node:$n), (xor node:$a, (shl 1, node:$n))>;
def only_bit : PatFrag<(ops node:$a, node:$n), (and (srl node:$a, node:$n), 1)>;

multiclass SingleBit<bits<6> funct6, bits<3> funct3, PatFrag op> {
  def NAME : Shift_rr<{ funct6, 0 }, funct3, !tolower(NAME), op>;
  def I : Shift_ri<funct6, funct3, OP_IMM, !tolower(NAME) # "i", op>;
}

// A constant that is one bit, or all but one, and too large for an immediate.
class OneBit<string value> : ImmLeaf<XLenVT, "!isInt<12>(Imm) && isPowerOf2_" # !cast<string>(XLen) # "(" # value # ")">;
def lowest_one : SDNodeXForm<imm, [{ Imm.trailing_zeros() }]>;
def lowest_zero : SDNodeXForm<imm, [{ (!Imm).trailing_zeros() }]>;

let Predicates = [HasZbs] in {
  def : AsmDirective<".option arch, +zbs">;

  defm BCLR : SingleBit<0b010010, 0b001, without_bit>;
  defm BSET : SingleBit<0b001010, 0b001, with_bit>;
  defm BINV : SingleBit<0b011010, 0b001, with_bit_inverted>;
  defm BEXT : SingleBit<0b010010, 0b101, only_bit>;

  def : Pat<(shl 1, GPR:$n), (BSET X0, $n)>;
  def : Pat<(and GPR:$a, OneBit<"!Imm">:$k), (BCLRI $a, (lowest_zero $k))>;
  def : Pat<(or GPR:$a, OneBit<"Imm">:$k), (BSETI $a, (lowest_one $k))>;
  def : Pat<(xor GPR:$a, OneBit<"Imm">:$k), (BINVI $a, (lowest_one $k))>;
}
