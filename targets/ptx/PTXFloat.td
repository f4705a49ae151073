// Floats. Arithmetic states its rounding, which forbids the driver to fuse or approximate it.

// A function may ask that an f32 which is subnormal count as zero.
def FeatureFlush : SubtargetFeature<"ftz", "AsksFlush", "true", "Flush subnormal floats to zero">;
def FeatureNoFlush : SubtargetFeature<"no-ftz", "RefusesFlush", "true", "Overrules ftz">;
foreach key = ["denormal-fp-math", "denormal-fp-math-f32"] in {
  def : FunctionAttribute<key>;
  def : FunctionAttribute<key, ["preserve-sign", "preserve-sign,preserve-sign"], [FeatureFlush]>;
}
def : FunctionAttribute<"denormal-fp-math-f32", ["ieee", "ieee,ieee"], [FeatureNoFlush]>;

// A kind of float, in one way of treating subnormal numbers.
class Arithmetic<Kind kind, string flush = "", list<Predicate> predicates = []> {
  Kind Of = kind;
  string Name = !cast<string>(kind) # !subst(".", "_", flush);
  string Flush = flush;
  string Suffix = flush # ".f" # kind.Size;
  list<Predicate> When = predicates;
}

defvar singles = [Arithmetic<F32, "", [Predicate<"!AsksFlush || RefusesFlush">]>,
                  Arithmetic<F32, ".ftz", [Predicate<"AsksFlush && !RefusesFlush">]>];

foreach a = [Arithmetic<F16>] # singles # [Arithmetic<F64>] in let Predicates = a.When in {
  defvar k = a.Of;
  defvar f = a.Suffix;

  defm FADD_#a.Name : BinaryForms<"add.rn" # f, fadd, k>;
  defm FSUB_#a.Name : BinaryForms<"sub.rn" # f, fsub, k>;
  defm FMUL_#a.Name : BinaryForms<"mul.rn" # f, fmul, k>;
  def FMA_#a.Name : Inst<(outs k.Reg:$d), (ins k.Reg:$a, k.Reg:$b, k.Reg:$c), "fma.rn" # f # " $d, $a, $b, $c",
                         [(set k.Reg:$d, (fma k.Reg:$a, k.Reg:$b, k.Reg:$c))]>;

  foreach order = ["eq", "ne", "lt", "le", "gt", "ge"] in {
    defm SETP_o#order#_#a.Name : BinaryForms<"setp." # order # f, !cast<PatFrag>("seto" # order), k, Pred>;
    defm SETP_u#order#_#a.Name : BinaryForms<"setp." # order # "u" # f, !cast<PatFrag>("setu" # order), k, Pred>;
  }

  defvar same = f # ".f" # k.Size;
  def FLOOR_#a.Name : Unary<"cvt.rmi" # same, ffloor, k>;
  def CEIL_#a.Name : Unary<"cvt.rpi" # same, fceil, k>;
  def TRUNC_#a.Name : Unary<"cvt.rzi" # same, ftrunc, k>;
  def RINT_#a.Name : Unary<"cvt.rni" # same, froundeven, k>;

  if !ne(k, F16) then {
    defm FDIV_#a.Name : BinaryForms<"div.rn" # f, fdiv, k>;
    defm FMIN_#a.Name : BinaryForms<"min" # f, fminnum, k>;
    defm FMAX_#a.Name : BinaryForms<"max" # f, fmaxnum, k>;
    def FSQRT_#a.Name : Unary<"sqrt.rn" # f, fsqrt, k>;
  }
  if !eq(k, F32) then {
    def FPEXT_#a.Name#_F64 : Unary<"cvt" # a.Flush # ".f64.f32", fpextend, F64, k>;
    def FPROUND_F64_#a.Name : Unary<"cvt.rn" # f # ".f64", fpround, k, F64>;
  }
}

foreach k = Floats in {
  defvar f = ".f" # k.Size;
  defvar same_width = !cast<Kind>("I" # k.Size);

  def SETP_num_#k : Binary<"setp.num" # f, seto, Pred, k.Reg>;
  def SETP_nan_#k : Binary<"setp.nan" # f, setuo, Pred, k.Reg>;

  // There are no rounding modes and no exceptions.
  foreach node = [frint, fnearbyint] in
    def : Expansion<(k.Type (node $a)), (froundeven $a)>;

  foreach integer = Integers in {
    def SITOFP_#integer#_#k : Unary<"cvt.rn" # f # ".s" # integer.Size, sint_to_fp, k, integer>;
    def UITOFP_#integer#_#k : Unary<"cvt.rn" # f # ".u" # integer.Size, uint_to_fp, k, integer>;
    def FPTOSI_#k#_#integer : Unary<"cvt.rzi.s" # integer.Size # f, fp_to_sint, integer, k>;
    def FPTOUI_#k#_#integer : Unary<"cvt.rzi.u" # integer.Size # f, fp_to_uint, integer, k>;
  }
  if !ne(k, F16) then {
    def FPEXT_F16_#k : Unary<"cvt" # f # ".f16", fpextend, k, F16>;
    def FPROUND_#k#_F16 : Unary<"cvt.rn.f16" # f, fpround, F16, k>;
  }

  def : Pat<(k.Type (bitconvert same_width.Reg:$a)), (COPY_TO_REGCLASS $a, k.Reg)>;
  def : Pat<(same_width.Type (bitconvert k.Reg:$a)), (COPY_TO_REGCLASS $a, same_width.Reg)>;
}

foreach k = [F32, F64] in {
  defvar f = ".f" # k.Size;
  def FNEG_#k : Unary<"neg" # f, fneg, k>;
  def FABS_#k : Unary<"abs" # f, fabs, k>;
  def COPYSIGN_#k : Inst<(outs k.Reg:$d), (ins k.Reg:$a, k.Reg:$sign), "copysign" # f # " $d, $sign, $a",
                         [(set k.Reg:$d, (fcopysign k.Reg:$a, k.Reg:$sign))]>;
}

// Adding the number just below one half carries exactly where rounding should.
class RoundAway<ValueType type, int nearly_half>
    : Expansion<(type (fround $a)), (ftrunc (fadd $a, (fcopysign (type nearly_half), $a)))>;
def : RoundAway<f32, 0x3effffff>;
def : RoundAway<f64, 0x3fdfffffffffffff>;
