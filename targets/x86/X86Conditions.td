// Comparisons, and the branches, selections and values that depend on them.

//===--- Comparisons -----------------------------------------------------------------------===//

class Compare<Width w, string form, dag inputs, dag flags>
    : Op<w, form, (outs), inputs, ["$lhs", "$rhs"], [(set EFLAGS, flags)]> {
  let Defs = [EFLAGS];
}

def X86test : PatFrag<(ops node:$a, node:$b), (X86cmp (and node:$a, node:$b), 0)>;

multiclass Comparison<string name, SDPatternOperator op> {
  foreach w = all_widths in {
    def w.Size#"rr" : Compare<w, name # "_rm*_r*", (ins w.RC:$lhs, w.RC:$rhs),
                              (op w.RC:$lhs, w.RC:$rhs)>;
    def w.Size#"ri" : Compare<w, name # "_rm*_imm*", (ins w.RC:$lhs, w.Imm:$rhs),
                              (op w.RC:$lhs, w.Imm:$rhs)>;
    def w.Size#"mr" : Compare<w, name # "_rm*_r*", (ins w.Mem:$lhs, w.RC:$rhs),
                              (op (load addr:$lhs), w.RC:$rhs)>;
    def w.Size#"mi" : Compare<w, name # "_rm*_imm*", (ins w.Mem:$lhs, w.Imm:$rhs),
                              (op (load addr:$lhs), w.Imm:$rhs)>;
    def : FoldsReload<NAME # w.Size # "rr", NAME # w.Size # "mr">;
    def : FoldsReload<NAME # w.Size # "ri", NAME # w.Size # "mi">;
  }
}

defm CMP : Comparison<"Cmp", X86cmp>;
defm TEST : Comparison<"Test", X86test>;

foreach w = all_widths in {
  defvar cmp = "CMP" # w.Size;
  def cmp#"rm" : Compare<w, "Cmp_r*_rm*", (ins w.RC:$lhs, w.Mem:$rhs),
                         (X86cmp w.RC:$lhs, (load addr:$rhs))>;
  def : FoldsReload<cmp # "rr", cmp # "rm">;
  def : Pat<(X86cmp w.RC:$x, 0), (!cast<Instruction>("TEST" # w.Size # "rr") $x, $x)>,
        Requires<w.Mode>;
}

foreach w = full_widths in {
  def BT#w.Size#"rr" : Compare<w, "Bt_rm*_r*", (ins w.RC:$lhs, w.RC:$rhs),
                               (X86bt w.RC:$lhs, w.RC:$rhs)>;
  def BT#w.Size#"ri8" : Compare<w, "Bt_rm*_imm8", (ins w.RC:$lhs, w.Count:$rhs),
                                (X86bt w.RC:$lhs, w.Count:$rhs)>;
}

multiclass IntegerCondition<CondCode condition, SDNode holds> {
  foreach w = all_widths in
    def : Expansion<(i8 (setcc (w.VT $a), $b, condition)), (holds (X86cmp $a, $b))>;
}

defm : IntegerCondition<SETEQ, X86sete>;
defm : IntegerCondition<SETNE, X86setne>;
defm : IntegerCondition<SETLT, X86setl>;
defm : IntegerCondition<SETLE, X86setle>;
defm : IntegerCondition<SETGT, X86setg>;
defm : IntegerCondition<SETGE, X86setge>;
defm : IntegerCondition<SETULT, X86setb>;
defm : IntegerCondition<SETULE, X86setbe>;
defm : IntegerCondition<SETUGT, X86seta>;
defm : IntegerCondition<SETUGE, X86setae>;

//===--- What reads the flags --------------------------------------------------------------===//

class Branch<string form, string mnemonic, list<dag> pattern = []>
    : I<form # "_32|" # form # "_64", (outs), (ins brtarget:$target), mnemonic # "\t$target", pattern> {
  let isBranch = true;
  let isTerminator = true;
}

foreach c = conditions in {
  let Uses = [EFLAGS] in {
    defvar jump = "J" # c.Suffix;
    let Semantics = [(c.Jump bb:$target, EFLAGS)] in
    def J#c.Name#"_4" : Branch<jump # "_rel32", !tolower(jump)>;
    let RelaxTo = !cast<Instruction>("J" # c.Name # "_4") in
    def J#c.Name#"_1" : Branch<jump # "_rel8", !tolower(jump), [(c.Jump bb:$target, EFLAGS)]>;

    def SET#c.Name#"r" : Named<"Set" # c.Suffix # "_rm8", (outs GR8:$dst), (ins), ["$dst"],
                               [(set GR8:$dst, (c.Set EFLAGS))]>;
    def SET#c.Name#"m" : Named<"Set" # c.Suffix # "_rm8", (outs), (ins i8mem:$dst), ["$dst"],
                               [(store (c.Set EFLAGS), addr:$dst)]>;

    foreach w = full_widths in {
      defvar cmov = "CMOV" # c.Name # w.Size;
      defvar form = "Cmov" # c.Suffix # "_r*_rm*";
      def cmov#"rr" : InPlace<w, form, (ins w.RC:$src), ["$dst", "$src"],
                              (c.Move w.RC:$lhs, w.RC:$src, EFLAGS)>;
      def cmov#"rm" : InPlace<w, form, (ins w.Mem:$src), ["$dst", "$src"],
                              (c.Move w.RC:$lhs, (load addr:$src), EFLAGS)>;
    }
  }

  foreach w = full_widths in
    def : FoldsReload<"CMOV" # c.Name # w.Size # "rr", "CMOV" # c.Name # w.Size # "rm">;
  foreach w = [Byte, Word] in
    def : Pat<(c.Move w.RC:$a, w.RC:$b, EFLAGS),
              (COPY_TO_REGCLASS (!cast<Instruction>("CMOV" # c.Name # "32rr")
                                    (COPY_TO_REGCLASS $a, GR32), (COPY_TO_REGCLASS $b, GR32)), w.RC)>;

  // A condition that comes from the flags need never be a value.
  defvar opposite = !cast<Condition>("COND_" # c.Opposite);
  def : Combine<(brcond (c.Set $flags), bb:$target), (c.Jump bb:$target, $flags)>;
  def : Combine<(select (c.Set $flags), $a, $b), (c.Move $b, $a, $flags)>;
  def : Combine<(xor (c.Set $flags), 1), (opposite.Set $flags)>;
}

foreach names = opposites in
  def : InverseBranches<(!cast<Instruction>("J" # names[0] # "_1")),
                        (!cast<Instruction>("J" # names[1] # "_1"))>;

// Any other condition is a byte that is 0 or 1.
def : Expansion<(brcond (i8 $c), bb:$target), (X86jne bb:$target, (X86cmp $c, 0))>;
foreach type = !listconcat([i8, i16, i32, i64], XMM.RegTypes, VR256.RegTypes) in
  def : Expansion<(type (select (i8 $c), $a, $b)), (X86cmovne $b, $a, (X86cmp $c, 0))>;
