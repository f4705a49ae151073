// Comparisons, and the branches, selections and values that depend on them.

multiclass IntegerCondition<CondCode condition, SDNode is_met> {
  foreach w = widths in
    def : Expansion<(i32 (setcc (w.Type $a), $b, condition)), (is_met (A64cmp $a, $b))>;
}
defm : IntegerCondition<SETEQ, A64seteq>;
defm : IntegerCondition<SETNE, A64setne>;
defm : IntegerCondition<SETLT, A64setlt>;
defm : IntegerCondition<SETLE, A64setle>;
defm : IntegerCondition<SETGT, A64setgt>;
defm : IntegerCondition<SETGE, A64setge>;
defm : IntegerCondition<SETULT, A64setlo>;
defm : IntegerCondition<SETULE, A64setls>;
defm : IntegerCondition<SETUGT, A64sethi>;
defm : IntegerCondition<SETUGE, A64seths>;

// SETONE and SETUEQ take two tests, which the prelude provides.
multiclass FloatCondition<CondCode condition, SDNode is_met> {
  foreach p = precisions in
    def : Expansion<(i32 (setcc (p.Type $a), $b, condition)), (is_met (A64fcmp $a, $b))>;
}
defm : FloatCondition<SETOEQ, A64seteq>;
defm : FloatCondition<SETOLT, A64setmi>;
defm : FloatCondition<SETOLE, A64setls>;
defm : FloatCondition<SETOGT, A64setgt>;
defm : FloatCondition<SETOGE, A64setge>;
defm : FloatCondition<SETO, A64setvc>;
defm : FloatCondition<SETUNE, A64setne>;
defm : FloatCondition<SETULT, A64setlt>;
defm : FloatCondition<SETULE, A64setle>;
defm : FloatCondition<SETUGT, A64sethi>;
defm : FloatCondition<SETUGE, A64setpl>;
defm : FloatCondition<SETUO, A64setvs>;

foreach type = [i32, i64] in {
  def : Expansion<(i32 (uadd_overflows (type $a), $b)), (A64seths (A64cmn $a, $b))>;
  def : Expansion<(i32 (sadd_overflows (type $a), $b)), (A64setvs (A64cmn $a, $b))>;
  def : Expansion<(i32 (ssub_overflows (type $a), $b)), (A64setvs (A64cmp $a, $b))>;
  foreach test = [A64seteq, A64setne] in
    def : Combine<(test (A64cmp (and (type $a), $b), 0)), (test (A64tst $a, $b))>;
}

//===--- What reads the flags --------------------------------------------------------------===//

// $rd is $rn if the condition holds, and else `otherwise`.
class ConditionalSelect<Width w, string name, bits<2> opcode, dag otherwise,
                        dag value = (select (holds condition:$cc, NZCV), w.Reg:$rn, otherwise)>
    : Computes<w, (ins w.Reg:$rn, w.Reg:$rm, condition:$cc), name, "$rn, $rm, $cc", value>,
      ByRulesOnly<(set w.Reg:$rd, value)> {
  bits<5> rm;
  bits<4> cc;
  let Inst{30-10} = { opcode{1}, 0b011010100, rm, cc, 0, opcode{0} };
  let Uses = [NZCV];
}

// A CSINC of two zeros. Its field has the opposite of the condition in its text.
def set_condition : Immediate<i32, condition.PredicateCode> {
  let PrintFormat = "$value";
  let PrintNames = condition_names;
  let EncodedValue = "Imm ^ 1";
}
class ConditionalSet<Width w, dag value = (zext (holds set_condition:$cc, NZCV))>
    : Computes<w, (ins set_condition:$cc), "cset", "$cc", value>, ByRulesOnly<(set w.Reg:$rd, value)> {
  bits<4> cc;
  let Inst{30-10} = { 0b001101010011111, cc, 0b01 };
  let rn = 31;
  let Uses = [NZCV];
  let ZeroExtendsFrom = 1;
  let isCodeGenOnly = true;
}

foreach w = widths in {
  def CSEL#w.Letter : ConditionalSelect<w, "csel", 0b00, (w.Type w.Reg:$rm)>;
  def CSINC#w.Letter : ConditionalSelect<w, "csinc", 0b01, (add w.Reg:$rm, 1)>;
  def CSINV#w.Letter : ConditionalSelect<w, "csinv", 0b10, (not w.Reg:$rm)>;
  def CSNEG#w.Letter : ConditionalSelect<w, "csneg", 0b11, (ineg w.Reg:$rm)>;
  def CSET#w.Letter : ConditionalSet<w>;
}

foreach p = precisions in
  def FCSEL#p.Letter : Float<p, (outs p.Reg:$rd), (ins p.Reg:$rn, p.Reg:$rm, condition:$cc), "fcsel\t$rd, $rn, $rm, $cc", []> {
    bits<5> rm;
    bits<4> cc;
    let Inst{20-10} = { rm, cc, 0b11 };
    let Uses = [NZCV];
    let Semantics = [(set p.Reg:$rd, (select (holds condition:$cc, NZCV), p.Reg:$rn, p.Reg:$rm))];
  }

foreach c = conditions in {
  defvar opposite = conditions[!xor(c.Field, 1)];
  def : Pat<(c.Jump bb:$to, NZCV), (Bcc c.Field, $to)>;
  def : Pat<(c.Set NZCV), (CSETW c.Field)>;
  foreach p = precisions in
    def : Pat<(c.Select p.Reg:$a, p.Reg:$b, NZCV), (!cast<Instruction>("FCSEL" # p.Letter) $a, $b, c.Field)>;

  foreach w = widths in {
    defvar choose = !cast<Instruction>("CSEL" # w.Letter);
    defvar increment = !cast<Instruction>("CSINC" # w.Letter);
    def : Pat<(c.Select w.Reg:$a, w.Reg:$b, NZCV), (choose $a, $b, c.Field)>;
    def : Pat<(c.Select w.Reg:$a, 0, NZCV), (choose $a, w.Zero, c.Field)>;
    def : Pat<(c.Select w.Reg:$a, 1, NZCV), (increment $a, w.Zero, c.Field)>;
    let AddedComplexity = -1 in {
      def : Pat<(c.Select 0, w.Reg:$b, NZCV), (choose w.Zero, $b, c.Field)>;
      def : Pat<(c.Select 1, w.Reg:$b, NZCV), (increment $b, w.Zero, opposite.Field)>;
    }
  }
  def : Pat<(add GPR32:$a, (c.Set NZCV)), (CSINCW $a, $a, opposite.Field)>;

  // A condition that comes from the flags need never be a value.
  def : Combine<(brcond (c.Set $flags), bb:$to), (c.Jump bb:$to, $flags)>;
  def : Combine<(select (c.Set $flags), $a, $b), (c.Select $a, $b, $flags)>;
  def : Combine<(xor (c.Set $flags), 1), (opposite.Set $flags)>;
}

// Any other condition is a word that is 0 or 1.
def : Expansion<(brcond (i32 $c), bb:$to), (A64bne bb:$to, (A64cmp $c, 0))>;
foreach type = [i32, i64, f32, f64] in
  def : Expansion<(type (select (i32 $c), $a, $b)), (A64selne $a, $b, (A64cmp $c, 0))>;

foreach w = widths in
  def : Pattern<(abs w.Reg:$x), [(!cast<Instruction>("CMP" # w.Letter # "ri") $x, 0),
                                 (!cast<Instruction>("CSNEG" # w.Letter) $x, $x, COND_pl.Field)]>;

//===--- Branches that need no flags -------------------------------------------------------===//

def bit_number : SDNodeXForm<imm, [{ Imm.trailing_zeros() }]>;
def bit_of_word : ImmLeaf<i32, [{ isPowerOf2_32(Imm) }]>;
def lower_bit : ImmLeaf<i64, [{ isPowerOf2_64(Imm) && Imm >> 32 == 0 }]>;
def upper_bit : ImmLeaf<i64, [{ isPowerOf2_64(Imm) && Imm >> 32 != 0 }]>;

// `on_value` is taken as the value is zero or not, and `on_sign` as the sign is, against `limit`.
multiclass WithoutFlags<string zero, SDNode on_value, SDNode on_sign, int limit> {
  foreach w = widths in {
    def : Pat<(on_value bb:$to, (A64cmp w.Reg:$x, 0)), (!cast<Instruction>("CB" # zero # w.Letter # "r") $x, $to)>;
    def : Pat<(on_sign bb:$to, (A64cmp w.Reg:$x, limit)),
              (!cast<Instruction>("TB" # zero # w.Letter # "r") $x, !sub(w.Size, 1), $to)>;
  }
  defvar in_word = !cast<Instruction>("TB" # zero # "Wr");
  def : Pat<(on_value bb:$to, (A64tst GPR32:$x, bit_of_word:$k)), (in_word $x, (bit_number $k), $to)>;
  def : Pat<(on_value bb:$to, (A64tst GPR64:$x, lower_bit:$k)), (in_word low_word, (bit_number $k), $to)>;
  def : Pat<(on_value bb:$to, (A64tst GPR64:$x, upper_bit:$k)),
            (!cast<Instruction>("TB" # zero # "Xr") $x, (bit_number $k), $to)>;
}
defm : WithoutFlags<"Z", A64beq, A64bgt, -1>;
defm : WithoutFlags<"NZ", A64bne, A64blt, 0>;
