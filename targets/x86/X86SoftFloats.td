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

// Without the x87, f80 is such a type too.
let Predicates = [NoX87] in {
  def LOAD_F80_SSE : Pseudo<(outs FR80:$dst), (ins ptr_rc:$p),
                            [(MOVSDrm $dst, $p, 1, zero_reg, 0), (PINSRWrmi $dst, $p, 1, zero_reg, 8, 4)],
                            [(set FR80:$dst, (load ptr_rc:$p))]>;
  let Constraints = "@earlyclobber $top" in
  def STORE_F80_SSE : Pseudo<(outs GR32:$top), (ins FR80:$src, ptr_rc:$p), [
    (MOVSDmr $p, 1, zero_reg, 0, $src), (PEXTRWrri $top, $src, 4), (MOV16mr $p, 1, zero_reg, 8, $top)]> {
    let mayStore = true;
  }
  def : Pat<(store FR80:$x, ptr_rc:$p), (STORE_F80_SSE $x, $p)>;

  defvar f80_library = LibraryType<f80, "xf">;
  def : ComparisonLibCall<SETOEQ, f80_library, "eq">;
  def : ComparisonLibCall<SETUNE, f80_library, "ne">;
  def : ComparisonLibCall<SETOLT, f80_library, "lt">;
  def : ComparisonLibCall<SETOLE, f80_library, "le">;
  def : ComparisonLibCall<SETOGT, f80_library, "gt">;
  def : ComparisonLibCall<SETOGE, f80_library, "ge">;
  def : ComparisonLibCall<SETUO, f80_library, "unord">;
}
