// Floats. Arithmetic states its rounding, which forbids the driver to fuse or approximate it.

foreach k = Floats in {
  defvar f = ".f" # k.Size;
  defvar same_width = !cast<Kind>("I" # k.Size);

  defm FADD_#k : BinaryForms<"add.rn" # f, fadd, k>;
  defm FSUB_#k : BinaryForms<"sub.rn" # f, fsub, k>;
  defm FMUL_#k : BinaryForms<"mul.rn" # f, fmul, k>;
  def FMA_#k : Inst<(outs k.Reg:$d), (ins k.Reg:$a, k.Reg:$b, k.Reg:$c), "fma.rn" # f # " $d, $a, $b, $c",
                    [(set k.Reg:$d, (fma k.Reg:$a, k.Reg:$b, k.Reg:$c))]>;

  foreach order = ["eq", "ne", "lt", "le", "gt", "ge"] in {
    defm SETP_o#order#_#k : BinaryForms<"setp." # order # f, !cast<PatFrag>("seto" # order), k, Pred>;
    defm SETP_u#order#_#k : BinaryForms<"setp." # order # "u" # f, !cast<PatFrag>("setu" # order), k, Pred>;
  }
  def SETP_num_#k : Binary<"setp.num" # f, seto, Pred, k.Reg>;
  def SETP_nan_#k : Binary<"setp.nan" # f, setuo, Pred, k.Reg>;

  def FLOOR_#k : Unary<"cvt.rmi" # f # f, ffloor, k>;
  def CEIL_#k : Unary<"cvt.rpi" # f # f, fceil, k>;
  def TRUNC_#k : Unary<"cvt.rzi" # f # f, ftrunc, k>;
  def RINT_#k : Unary<"cvt.rni" # f # f, froundeven, k>;
  // There are no rounding modes and no exceptions.
  foreach node = [frint, fnearbyint] in
    def : Expansion<(k.Type (node $a)), (froundeven $a)>;

  foreach integer = Integers in {
    def SITOFP_#integer#_#k : Unary<"cvt.rn" # f # ".s" # integer.Size, sint_to_fp, k, integer>;
    def UITOFP_#integer#_#k : Unary<"cvt.rn" # f # ".u" # integer.Size, uint_to_fp, k, integer>;
    def FPTOSI_#k#_#integer : Unary<"cvt.rzi.s" # integer.Size # f, fp_to_sint, integer, k>;
    def FPTOUI_#k#_#integer : Unary<"cvt.rzi.u" # integer.Size # f, fp_to_uint, integer, k>;
  }
  foreach narrow = Floats in
    if !lt(narrow.Size, k.Size) then {
      def FPEXT_#narrow#_#k : Unary<"cvt" # f # ".f" # narrow.Size, fpextend, k, narrow>;
      def FPROUND_#k#_#narrow : Unary<"cvt.rn.f" # narrow.Size # f, fpround, narrow, k>;
    }

  def : Pat<(k.Type (bitconvert same_width.Reg:$a)), (COPY_TO_REGCLASS $a, k.Reg)>;
  def : Pat<(same_width.Type (bitconvert k.Reg:$a)), (COPY_TO_REGCLASS $a, same_width.Reg)>;
}

foreach k = [F32, F64] in {
  defvar f = ".f" # k.Size;
  defm FDIV_#k : BinaryForms<"div.rn" # f, fdiv, k>;
  defm FMIN_#k : BinaryForms<"min" # f, fminnum, k>;
  defm FMAX_#k : BinaryForms<"max" # f, fmaxnum, k>;
  def FSQRT_#k : Unary<"sqrt.rn" # f, fsqrt, k>;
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
