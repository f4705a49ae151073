// Zicond, which selects with no branch.

def FeatureZicond : SubtargetFeature<"zicond", "HasZicond", "true", "Conditional zeroing">;
def HasZicond : Predicate<"HasZicond">;

class ZeroIf<PatFrag test> : PatFrag<(ops node:$a, node:$b), (select (XLenVT (test node:$b, 0)), 0, node:$a)>;

let Predicates = [HasZicond] in {
  def : AsmDirective<".option arch, +zicond">;

  def CZERO_EQZ : ALU_rr<0b0000111, 0b101, OP, "czero.eqz", ZeroIf<seteq>>;
  def CZERO_NEZ : ALU_rr<0b0000111, 0b111, OP, "czero.nez", ZeroIf<setne>>;

  let AddedComplexity = 1 in {
    def : Pat<(select GPR:$holds, GPR:$a, 0), (CZERO_EQZ $a, $holds)>;
    def : Pat<(select GPR:$holds, 0, GPR:$b), (CZERO_NEZ $b, $holds)>;
    def : Pat<(select GPR:$holds, GPR:$a, GPR:$b), (OR (CZERO_EQZ $a, $holds), (CZERO_NEZ $b, $holds))>;
  }
}
