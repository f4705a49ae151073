// The intrinsics for ciphers, hashes and checksums.

// The forms for 256 and 512 bits do the same to each part.
class InEachPart<string name, list<ValueType> operands> : X86Intrinsic<name, v2i64, operands> {
  let LongerForms = [LLVMName # ".256", LLVMName # ".512"];
}
class AesRound<string form, string name>
    : SseInPlace<form # "_xmm_xmmm128", XMM, XMM, [(set XMM:$dst, (InEachPart<name, [v2i64, v2i64]> XMM:$lhs, XMM:$src))]>;

let Predicates = [HasAES] in {
  def AESENCrr : AesRound<"Aesenc", "aesni.aesenc">;
  def AESENCLASTrr : AesRound<"Aesenclast", "aesni.aesenclast">;
  def AESDECrr : AesRound<"Aesdec", "aesni.aesdec">;
  def AESDECLASTrr : AesRound<"Aesdeclast", "aesni.aesdeclast">;
  def AESIMCrr : SseUnary<"Aesimc", "aesni.aesimc", v2i64>;
  def AESKEYGENASSISTrri : SseUnaryWithImmediate<"Aeskeygenassist", "aesni.aeskeygenassist", v2i64, imm8>;
}

def PCLMULQDQrri : SseWithImmediate<"Pclmulqdq_xmm_xmmm128_imm8", (ins XMM:$src), ["$src"], imm8>, Requires<[HasPCLMUL]> {
  let Pattern = [(set XMM:$dst, (InEachPart<"pclmulqdq", [v2i64, v2i64, i8]> XMM:$lhs, XMM:$src, imm8:$imm))];
}

let Predicates = [HasSHA] in {
  def SHA1MSG1rr : SseBinary<"Sha1msg1", "sha1msg1", v4i32>;
  def SHA1MSG2rr : SseBinary<"Sha1msg2", "sha1msg2", v4i32>;
  def SHA1NEXTErr : SseBinary<"Sha1nexte", "sha1nexte", v4i32>;
  def SHA1RNDS4rri : SseBinaryWithImmediate<"Sha1rnds4", "sha1rnds4", v4i32>;
  def SHA256MSG1rr : SseBinary<"Sha256msg1", "sha256msg1", v4i32>;
  def SHA256MSG2rr : SseBinary<"Sha256msg2", "sha256msg2", v4i32>;
  def SHA256RNDS2rr : SseBinaryWithXmm0<"Sha256rnds2", "sha256rnds2", v4i32>;
}

// Adds a value of one width to a checksum of another.
class Crc32<Width sum, Width w>
    : Named<"Crc32_r" # sum.Size # "_rm" # w.Size, (outs sum.RC:$dst), (ins sum.RC:$lhs, w.RC:$src), ["$dst", "$src"],
            [(set sum.RC:$dst, (X86Intrinsic<"sse42.crc32." # sum.Size # "." # w.Size, sum.VT, [sum.VT, w.VT]>
                                    sum.RC:$lhs, w.RC:$src))], w.Suffix>,
      Requires<sum.Mode # [HasSSE42]> {
  let Constraints = "$lhs = $dst";
}
def CRC32r32r8 : Crc32<Long, Byte>;
def CRC32r32r16 : Crc32<Long, Word>;
def CRC32r32r32 : Crc32<Long, Long>;
def CRC32r64r64 : Crc32<Quad, Quad>;
