// Floats that SSE can hold but not compute with. Most of their operations are library calls.

foreach type = [f16, bf16] in {
  def : Pat<(type (bitconvert GR16:$x)),
            (COPY_TO_REGCLASS (MOVDI2SSrr (COPY_TO_REGCLASS $x, GR32)), FR16)>;
  def : Pat<(i16 (bitconvert (type FR16:$x))),
            (COPY_TO_REGCLASS (MOVSS2DIrr (COPY_TO_REGCLASS $x, FR32)), GR16)>;
  def : Expansion<(type (load $p)), (bitconvert (i16 (load $p)))>;
  def : Expansion<(store (type $x), $p), (store (i16 (bitconvert $x)), $p)>;
}

foreach type = [f80, f128] in {
  defvar low_sign = (COPY_TO_REGCLASS (MOVDI2SSrr (MOV32ri 0x80)), XMM);
  defvar sign = (PSLLDQri low_sign, !sub(!div(type.Size, 8), 1));
  def : Pat<(type (fneg XMM:$x)), (XORPSrr sign, $x)>;
  def : Pat<(type (fabs XMM:$x)), (ANDNPSrr sign, $x)>;
  def : Pat<(type (fcopysign XMM:$x, XMM:$y)), (XORPSrr (ANDPSrr (XORPSrr $y, $x), sign), $x)>;

  defvar suffix = !if(!eq(type, f80), "l", "f128");
  def : LibCall<fminimum, type, type, "fminimum" # suffix>;
  def : LibCall<fmaximum, type, type, "fmaximum" # suffix>;
}
