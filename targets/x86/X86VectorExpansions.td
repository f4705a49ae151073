// How to do without the operations on vectors that the machine lacks, at either width.

foreach type = integer_vectors # wide_integers in {
  defvar top = !shl(-1, !sub(type.ElementType.Size, 1));
  def : Expansion<(type (setne (type $a), $b)), (not (type (seteq $a, $b)))>;
  def : Expansion<(type (setlt (type $a), $b)), (setgt $b, $a)>;
  def : Expansion<(type (setle (type $a), $b)), (not (type (setgt $a, $b)))>;
  def : Expansion<(type (setge (type $a), $b)), (not (type (setgt $b, $a)))>;
  def : Expansion<(type (setugt (type $a), $b)), (setgt (xor $a, top), (xor $b, top))>;
  def : Expansion<(type (setult (type $a), $b)), (setugt $b, $a)>;
  def : Expansion<(type (setule (type $a), $b)), (not (type (setugt $a, $b)))>;
  def : Expansion<(type (setule (type $a), $b)), (seteq (umin $a, $b), $a)>;
  def : Expansion<(type (setuge (type $a), $b)), (setule $b, $a)>;

  def : Expansion<(type (smin $a, $b)), (vselect (type (setgt $a, $b)), $b, $a)>;
  def : Expansion<(type (smax $a, $b)), (vselect (type (setgt $a, $b)), $a, $b)>;
  def : Expansion<(type (umin $a, $b)), (vselect (type (setugt $a, $b)), $b, $a)>;
  def : Expansion<(type (umax $a, $b)), (vselect (type (setugt $a, $b)), $a, $b)>;
  def : Expansion<(type (abs $a)), (sub (xor $a, (type (setgt (type 0), $a))), (type (setgt (type 0), $a)))>;

  def : Combine<(type (vselect (type $mask), (splat_vector -1), $b)), (or $mask, $b)>;
  def : Combine<(type (vselect (type $mask), $a, (splat_vector 0))), (and $mask, $a)>;
  def : Combine<(type (vselect (type $mask), (splat_vector 0), $b)), (and (not $mask), $b)>;
}

// Bytes are shifted and multiplied in pairs.
multiclass ByteArithmetic<ValueType type, ValueType pairs> {
  defvar count = (i32 (Computed<"Imm"> $n));
  defvar x = (pairs (bitconvert $x));
  defvar y = (pairs (bitconvert $y));
  defvar lowered = (and (type (bitconvert (X86vsrl x, count))), (type (Computed<"255 >> Imm"> $n)));
  defvar sign = (type (Computed<"128 >> Imm"> $n));
  def : Combine<(type (shl $x, (splat_vector count8:$n))),
                (and (bitconvert (X86vshl x, count)), (type (Computed<"-1 << Imm"> $n)))>;
  def : Combine<(type (srl $x, (splat_vector count8:$n))), lowered>;
  def : Combine<(type (sra $x, (splat_vector count8:$n))), (sub (xor lowered, sign), sign)>;
  def : Expansion<(type (mul $x, $y)),
                  (bitconvert (or (and (mul x, y), 255), (X86vshl (mul (X86vsrl x, 8), (X86vsrl y, 8)), 8)))>;
  def : Combine<(pairs (and (X86vsrl $x, 8), (splat_vector 255))), (X86vsrl $x, 8)>;
}
defm : ByteArithmetic<v16i8, v8i16>;
defm : ByteArithmetic<v32i8, v16i16>;

foreach type = [v2i64, v4i64] in {
  def : Expansion<(type (mul $a, $b)),
                  (add (X86pmuludq $a, $b),
                       (X86vshl (add (X86pmuludq (X86vsrl $a, 32), $b), (X86pmuludq $a, (X86vsrl $b, 32))), 32))>;

  defvar low_word = PatFrag<(ops node:$x), (and node:$x, (splat_vector 0xffffffff))>;
  defvar signed_word = PatFrag<(ops node:$x), (sra (X86vshl node:$x, 32), (splat_vector 32))>;
  def : Combine<(type (mul (low_word $a), (low_word $b))), (X86pmuludq $a, $b)>;
  def : Combine<(type (mul (signed_word $a), (signed_word $b))), (X86pmuldq $a, $b)>;
}

// The even lanes are multiplied in one step, and the odd ones in another.
defvar a_pairs = (v2i64 (bitconvert $a));
defvar b_pairs = (v2i64 (bitconvert $b));
def : Expansion<(v4i32 (mul $a, $b)),
                (bitconvert (or (and (X86pmuludq a_pairs, b_pairs), 0xffffffff),
                                (X86vshl (X86pmuludq (X86vsrl a_pairs, 32), (X86vsrl b_pairs, 32)), 32)))>;

foreach types = [[v4f32, v4i32], [v2f64, v2i64], [v8f32, v8i32], [v4f64, v4i64]] in {
  defvar type = types[0];
  defvar integers = types[1];
  defvar sign = !shl(-1, !sub(type.ElementType.Size, 1));
  defvar magnitude_of_a = (and (integers (bitconvert $a)), !xor(sign, -1));
  def : Expansion<(type (fneg $a)), (bitconvert (xor (integers (bitconvert $a)), sign))>;
  def : Expansion<(type (fabs $a)), (bitconvert magnitude_of_a)>;
  def : Expansion<(type (fcopysign $a, $b)), (bitconvert (or magnitude_of_a, (and (integers (bitconvert $b)), sign)))>;

  foreach names = [[SETOGT, SETOLT], [SETOGE, SETOLE], [SETULT, SETUGT], [SETULE, SETUGE]] in
    def : Expansion<(integers (setcc (type $a), $b, names[0])), (setcc $b, $a, names[1])>;
  def : Expansion<(integers (setone (type $a), $b)), (or (setolt $a, $b), (setolt $b, $a))>;
  def : Expansion<(integers (setueq (type $a), $b)), (or (setoeq $a, $b), (setuo $a, $b))>;

  def : Combine<(type (vselect (integers (setolt $a, $b)), $a, $b)), (X86vmin $a, $b)>;
  def : Combine<(type (vselect (integers (setolt $b, $a)), $a, $b)), (X86vmax $a, $b)>;
  def : Expansion<(type (fminnum $a, $b)), (vselect (integers (setuo $b, $b)), $a, (X86vmin $a, $b))>;
  def : Expansion<(type (fmaxnum $a, $b)), (vselect (integers (setuo $b, $b)), $a, (X86vmax $a, $b))>;
}
