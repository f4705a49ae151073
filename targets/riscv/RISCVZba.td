// Zba, the address generation extension, and an example of how to add one: a feature, then
// instructions that each say what they compute. Nothing else needs to change.

def FeatureZba : SubtargetFeature<"zba", "HasZba", "true", "Address generation instructions">;
def HasZba : Predicate<"HasZba">;

// (a << amount) + b, and the same on the low word of a.
class ShiftAdd<int amount> : PatFrag<(ops node:$a, node:$b), (add (shl node:$a, amount), node:$b)>;
class ShiftAddWord<int amount>
    : PatFrag<(ops node:$a, node:$b), (add (shl (zext_w node:$a), amount), node:$b)>;
def add_word : PatFrag<(ops node:$a, node:$b), (add (zext_w node:$a), node:$b)>;
def shift_word : PatFrag<(ops node:$a, node:$n), (shl (zext_w node:$a), node:$n)>;

let Predicates = [HasZba] in {
  def : AsmDirective<".option arch, +zba">;

  foreach n = 1...3 in
    def SH#n#ADD : ALU_rr<0b0010000, !shl(n, 1), OP, "sh"#n#"add", ShiftAdd<n>>;

#ifndef RV32
  foreach n = 1...3 in
    def SH#n#ADD_UW : ALU_rr<0b0010000, !shl(n, 1), OP_32, "sh"#n#"add.uw", ShiftAddWord<n>>;
  def ADD_UW : ALU_rr<0b0000100, 0b000, OP_32, "add.uw", add_word>;
  def SLLI_UW : Shift_ri<0b000010, 0b001, OP_IMM_32, "slli.uw", shift_word>;
  def : Pat<(zext_w GPR:$a), (ADD_UW $a, X0)>;
#endif

  // One instruction where the base ISA needs a constant and a product.
  def : Pat<(mul GPR:$a, 3), (SH1ADD $a, $a)>;
  def : Pat<(mul GPR:$a, 5), (SH2ADD $a, $a)>;
  def : Pat<(mul GPR:$a, 9), (SH3ADD $a, $a)>;
}
