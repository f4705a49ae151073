// 128-bit vectors.

foreach type = VR128.RegTypes in {
  def : Pat<(type (load addr:$src)), (MOVUPSrm addr:$src)>;
  def : Pat<(store (type VR128:$src), addr:$dst), (MOVUPSmr addr:$dst, $src)>;
  foreach other = !listremove(VR128.RegTypes, [type]) in
    def : Pat<(type (bitconvert (other VR128:$x))), (COPY_TO_REGCLASS $x, VR128)>;
}

//===--- Lanes -----------------------------------------------------------------------------===//

// $dst is a function of its old value, $lhs, of the inputs in `more`, and of an immediate.
class SseWithImmediate<string form, dag more, list<string> operands>
    : Named<form, (outs XMM:$dst), !con((ins XMM:$lhs), more, (ins u8imm:$imm)),
            !listconcat(["$dst"], operands, ["$imm"])> {
  let Constraints = "$lhs = $dst";
}

def PSLLDQri : SseWithImmediate<"Pslldq_xmm_imm8", (ins), []>;  // By bytes.
def PINSRWrri : SseWithImmediate<"Pinsrw_xmm_r32m16_imm8", (ins GR32:$src), ["$src"]>;
let mayLoad = true in
def PINSRWrmi : SseWithImmediate<"Pinsrw_xmm_r32m16_imm8", (ins i16mem:$src), ["$src"]>;
let ZeroExtendsFrom = 16 in
def PEXTRWrri : Named<"Pextrw_r32_xmm_imm8", (outs GR32:$dst), (ins XMM:$src, u8imm:$imm),
                      ["$dst", "$src", "$imm"]>;

//===--- Floats that SSE cannot compute with -----------------------------------------------===//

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
