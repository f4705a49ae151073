// The operations of SSE to SSE4.2 that clang and rustc cannot write in plain IR.

// `wide` names AVX's form for 256 bits, if that does the same to each half. With "every", the
// forms for 256 and 512 bits have the width after the name.
class X86Intrinsic<string name, ValueType result, list<ValueType> operands, string wide = "">
    : Intrinsic<[LLVMType<result>], !foreach(type, operands, LLVMType<type>), [IntrNoMem], "llvm.x86." # name> {
  let LongerForms = !cond(!empty(wide) : []<string>,
                          !eq(wide, "every") : [LLVMName # ".256", LLVMName # ".512"],
                          true : ["llvm.x86." # wide]);
}

// Each of these is an instruction that has no other use, and the intrinsic llvm.x86.`name`.
class SseUnary<string form, string name, ValueType result, ValueType source = result,
               string wide = "", int width = 128>
    : Sse<form # "_xmm_xmmm" # width, XMM, XMM, [(set XMM:$dst, (X86Intrinsic<name, result, [source], wide> XMM:$src))]>;

class SseBinary<string form, string name, ValueType result, ValueType source = result,
               string wide = "", int width = 128>
    : SseInPlace<form # "_xmm_xmmm" # width, XMM, XMM,
                 [(set XMM:$dst, (X86Intrinsic<name, result, [source, source], wide> XMM:$lhs, XMM:$src))]>;

class SseUnaryWithImmediate<string form, string name, ValueType type, Immediate immediate, string wide = "">
    : Named<form # "_xmm_xmmm128_imm8", (outs XMM:$dst), (ins XMM:$src, immediate:$imm), ["$dst", "$src", "$imm"],
            [(set XMM:$dst, (X86Intrinsic<name, type, [type, immediate.Type], wide> XMM:$src, immediate:$imm))]>;

class SseBinaryWithImmediate<string form, string name, ValueType result, ValueType source = result,
                             string wide = "">
    : Named<form # "_xmm_xmmm128_imm8", (outs XMM:$dst), (ins XMM:$lhs, XMM:$src, imm8:$imm), ["$dst", "$src", "$imm"],
            [(set XMM:$dst, (X86Intrinsic<name, result, [source, source, i8], wide> XMM:$lhs, XMM:$src, imm8:$imm))]> {
  let Constraints = "$lhs = $dst";
}

// Its third input is always in XMM0.
class SseBinaryWithXmm0<string form, string name, ValueType type, string wide = "">
    : SseInPlace<form # "_xmm_xmmm128", XMM, XMM,
                 [(set XMM:$dst, (X86Intrinsic<name, type, [type, type, type], wide> XMM:$lhs, XMM:$src, XMM0))]> {
  let Uses = [XMM0];
}

class SseToInteger<string form, string name, Width w, ValueType source>
    : Sse<form, w.RC, XMM, [(set w.RC:$dst, (X86Intrinsic<name, w.VT, [source]> XMM:$src))]>, Requires<w.Mode>;

//===--- SSE and SSE2 ---------------------------------------------------------------------===//

def MINPSrr : SseBinary<"Minps", "sse.min.ps", v4f32, wide = "avx.min.ps.256">;
def MAXPSrr : SseBinary<"Maxps", "sse.max.ps", v4f32, wide = "avx.max.ps.256">;
def MINPDrr : SseBinary<"Minpd", "sse2.min.pd", v2f64, wide = "avx.min.pd.256">;
def MAXPDrr : SseBinary<"Maxpd", "sse2.max.pd", v2f64, wide = "avx.max.pd.256">;
def RCPPSrr : SseUnary<"Rcpps", "sse.rcp.ps", v4f32, wide = "avx.rcp.ps.256">;
def RSQRTPSrr : SseUnary<"Rsqrtps", "sse.rsqrt.ps", v4f32, wide = "avx.rsqrt.ps.256">;
def CVTPS2DQrr : SseUnary<"Cvtps2dq", "sse2.cvtps2dq", v4i32, v4f32, wide = "avx.cvt.ps2dq.256">;
def CVTPD2DQrr : SseUnary<"Cvtpd2dq", "sse2.cvtpd2dq", v4i32, v2f64>;
def CVTTPD2DQrr : SseUnary<"Cvttpd2dq", "sse2.cvttpd2dq", v4i32, v2f64>;
def CVTPD2PSrr : SseUnary<"Cvtpd2ps", "sse2.cvtpd2ps", v4f32, v2f64>;
def CVTSS2SIrr : SseToInteger<"Cvtss2si_r32_xmmm32", "sse.cvtss2si", Long, v4f32>;
def CVTSD2SIrr : SseToInteger<"Cvtsd2si_r32_xmmm64", "sse2.cvtsd2si", Long, v2f64>;
def CVTSS2SI64rr : SseToInteger<"Cvtss2si_r64_xmmm32", "sse.cvtss2si64", Quad, v4f32>;
def CVTSD2SI64rr : SseToInteger<"Cvtsd2si_r64_xmmm64", "sse2.cvtsd2si64", Quad, v2f64>;

class SignsIntrinsic<string name, ValueType type> : X86Intrinsic<name, i32, [type]>, Means<(ops $x), [(lane_signs $x)]>;
multiclass Signs<string form, string name, ValueType type, ValueType integers> {
  def rr : Sse<form, GR32, XMM, [(set GR32:$dst, (lane_signs (integers XMM:$src)))]>;
  def : Pat<(SignsIntrinsic<name, type> XMM:$x), (!cast<Instruction>(NAME # "rr") $x)>;
}
defm MOVMSKPS : Signs<"Movmskps_r32_xmm", "sse.movmsk.ps", v4f32, v4i32>;
defm MOVMSKPD : Signs<"Movmskpd_r32_xmm", "sse2.movmsk.pd", v2f64, v2i64>;
defm PMOVMSKB : Signs<"Pmovmskb_r32_xmm", "sse2.pmovmskb.128", v16i8, v16i8>;

// These also stand for operations of plain IR, which leave more undefined.
let isCodeGenOnly = true in {
  def CVTTPS2DQrr_Int : SseUnary<"Cvttps2dq", "sse2.cvttps2dq", v4i32, v4f32, wide = "avx.cvtt.ps2dq.256">;
  def CVTTSS2SIrr_Int : SseToInteger<"Cvttss2si_r32_xmmm32", "sse.cvttss2si", Long, v4f32>;
  def CVTTSD2SIrr_Int : SseToInteger<"Cvttsd2si_r32_xmmm64", "sse2.cvttsd2si", Long, v2f64>;
  def CVTTSS2SI64rr_Int : SseToInteger<"Cvttss2si_r64_xmmm32", "sse.cvttss2si64", Quad, v4f32>;
  def CVTTSD2SI64rr_Int : SseToInteger<"Cvttsd2si_r64_xmmm64", "sse2.cvttsd2si64", Quad, v2f64>;
  def MINSSrr_Int : SseBinary<"Minss", "sse.min.ss", v4f32, width = 32>;
  def MAXSSrr_Int : SseBinary<"Maxss", "sse.max.ss", v4f32, width = 32>;
  def MINSDrr_Int : SseBinary<"Minsd", "sse2.min.sd", v2f64, width = 64>;
  def MAXSDrr_Int : SseBinary<"Maxsd", "sse2.max.sd", v2f64, width = 64>;
}

// Operations on integers. AVX2 has each under the same name.
class Sse2Intrinsic<string name, ValueType result, list<ValueType> operands>
    : X86Intrinsic<"sse2." # name, result, operands, "avx2." # !subst(".128", "", name)>;

class Sse2Only<string form, string name, ValueType result, ValueType source = result>
    : SseInPlace<form # "_xmm_xmmm128", XMM, XMM,
                 [(set XMM:$dst, (Sse2Intrinsic<name, result, [source, source]> XMM:$lhs, XMM:$src))]>;

def PAVGBrr : Sse2Only<"Pavgb", "pavg.b", v16i8>;
def PAVGWrr : Sse2Only<"Pavgw", "pavg.w", v8i16>;
def PMULHWrr : Sse2Only<"Pmulhw", "pmulh.w", v8i16>;
def PMULHUWrr : Sse2Only<"Pmulhuw", "pmulhu.w", v8i16>;
def PMADDWDrr : Sse2Only<"Pmaddwd", "pmadd.wd", v4i32, v8i16>;
def PSADBWrr : Sse2Only<"Psadbw", "psad.bw", v2i64, v16i8>;

// The lanes of both inputs, each brought within `least` and `most`, at half the width.
class Clamped<ValueType type, int least, int most> : PatFrag<(ops node:$x), (smin (smax (type node:$x), least), most)>;
class PackIntrinsic<string name, ValueType narrow, ValueType wide, PatFrag clamped>
    : Sse2Intrinsic<name # ".128", narrow, [wide, wide]>,
      Means<(ops $a, $b), [(even_lanes (bitconvert (clamped $a)), (bitconvert (clamped $b)))]>;
class Pack<string form, Intrinsic packed>
    : SseInPlace<form # "_xmm_xmmm128", XMM, XMM, [(set XMM:$dst, (packed XMM:$lhs, XMM:$src))]>;

def PACKSSWBrr : Pack<"Packsswb", PackIntrinsic<"packsswb", v16i8, v8i16, Clamped<v8i16, -128, 127>>>;
def PACKUSWBrr : Pack<"Packuswb", PackIntrinsic<"packuswb", v16i8, v8i16, Clamped<v8i16, 0, 255>>>;
def PACKSSDWrr : Pack<"Packssdw", PackIntrinsic<"packssdw", v8i16, v4i32, Clamped<v4i32, -32768, 32767>>>;

// A lane that is extended over its neighbour is left as it is.
multiclass EveryOtherLane<ValueType type, Instruction pack, Instruction left, Instruction right> {
  defvar n = type.ElementType.Size;
  def : Pat<(type (even_lanes XMM:$a, XMM:$b)), (pack (right (left $a, n), n), (right (left $b, n), n))>;
  def : Pat<(type (odd_lanes XMM:$a, XMM:$b)), (pack (right $a, n), (right $b, n))>;
}
defm : EveryOtherLane<v16i8, PACKSSWBrr, PSLLWri, PSRAWri>;
defm : EveryOtherLane<v8i16, PACKSSDWrr, PSLLDri, PSRADri>;

class Sse2ShiftBy<string name, ValueType type, ValueType count, dag value>
    : Sse2Intrinsic<name, type, [type, count]>, Means<(ops $x, $n), [value]>;

// Shifts by a vector's low lane, and by an integer. A count beyond the width shifts everything out.
multiclass Sse2Shift<string name, string lanes, ValueType type, SDNode by_count, Instruction by_vector> {
  defvar low_lane = (i32 (trunc (umin (extractelt (v2i64 (bitconvert $n)), 0), 255)));
  def : Pat<(Sse2ShiftBy<name # "." # lanes, type, type, (by_count $x, low_lane)> XMM:$x, XMM:$n),
            (by_vector $x, $n)>;
  def : Expansion<(Sse2ShiftBy<name # "i." # lanes, type, i32, (by_count $x, $n)> $x, $n),
                  (type (by_count $x, $n))>;
}
defm : Sse2Shift<"psll", "w", v8i16, X86vshl, PSLLWrr>;
defm : Sse2Shift<"psll", "d", v4i32, X86vshl, PSLLDrr>;
defm : Sse2Shift<"psll", "q", v2i64, X86vshl, PSLLQrr>;
defm : Sse2Shift<"psrl", "w", v8i16, X86vsrl, PSRLWrr>;
defm : Sse2Shift<"psrl", "d", v4i32, X86vsrl, PSRLDrr>;
defm : Sse2Shift<"psrl", "q", v2i64, X86vsrl, PSRLQrr>;
defm : Sse2Shift<"psra", "w", v8i16, X86vsra, PSRAWrr>;
defm : Sse2Shift<"psra", "d", v4i32, X86vsra, PSRADrr>;

//===--- SSE3 to SSE4.1 --------------------------------------------------------------------===//

let Predicates = [HasSSE3] in {
  def ADDSUBPSrr : SseBinary<"Addsubps", "sse3.addsub.ps", v4f32, wide = "avx.addsub.ps.256">;
  def ADDSUBPDrr : SseBinary<"Addsubpd", "sse3.addsub.pd", v2f64, wide = "avx.addsub.pd.256">;
  def HADDPSrr : SseBinary<"Haddps", "sse3.hadd.ps", v4f32, wide = "avx.hadd.ps.256">;
  def HADDPDrr : SseBinary<"Haddpd", "sse3.hadd.pd", v2f64, wide = "avx.hadd.pd.256">;
  def HSUBPSrr : SseBinary<"Hsubps", "sse3.hsub.ps", v4f32, wide = "avx.hsub.ps.256">;
  def HSUBPDrr : SseBinary<"Hsubpd", "sse3.hsub.pd", v2f64, wide = "avx.hsub.pd.256">;
}

def X86pshufb : X86Intrinsic<"ssse3.pshuf.b.128", v16i8, [v16i8, v16i8], "avx2.pshuf.b">,
                Means<(ops $bytes, $places), [(pick_bytes $bytes, (and $places, -113))]>;

let Predicates = [HasSSSE3] in {
  def PSHUFBrr : SseInPlace<"Pshufb_xmm_xmmm128", XMM, XMM, [(set XMM:$dst, (X86pshufb XMM:$lhs, XMM:$src))]>;
  def : Pat<(v16i8 (pick_bytes XMM:$bytes, XMM:$places)), (PSHUFBrr $bytes, $places)>;
  def PHADDWrr : SseBinary<"Phaddw", "ssse3.phadd.w.128", v8i16, wide = "avx2.phadd.w">;
  def PHADDDrr : SseBinary<"Phaddd", "ssse3.phadd.d.128", v4i32, wide = "avx2.phadd.d">;
  def PHADDSWrr : SseBinary<"Phaddsw", "ssse3.phadd.sw.128", v8i16, wide = "avx2.phadd.sw">;
  def PHSUBWrr : SseBinary<"Phsubw", "ssse3.phsub.w.128", v8i16, wide = "avx2.phsub.w">;
  def PHSUBDrr : SseBinary<"Phsubd", "ssse3.phsub.d.128", v4i32, wide = "avx2.phsub.d">;
  def PHSUBSWrr : SseBinary<"Phsubsw", "ssse3.phsub.sw.128", v8i16, wide = "avx2.phsub.sw">;
  def PMADDUBSWrr : SseBinary<"Pmaddubsw", "ssse3.pmadd.ub.sw.128", v8i16, v16i8, wide = "avx2.pmadd.ub.sw">;
  def PMULHRSWrr : SseBinary<"Pmulhrsw", "ssse3.pmul.hr.sw.128", v8i16, wide = "avx2.pmul.hr.sw">;
  def PSIGNBrr : SseBinary<"Psignb", "ssse3.psign.b.128", v16i8, wide = "avx2.psign.b">;
  def PSIGNWrr : SseBinary<"Psignw", "ssse3.psign.w.128", v8i16, wide = "avx2.psign.w">;
  def PSIGNDrr : SseBinary<"Psignd", "ssse3.psign.d.128", v4i32, wide = "avx2.psign.d">;
}

let Predicates = [HasSSE41] in {
  def PACKUSDWrr : SseBinary<"Packusdw", "sse41.packusdw", v8i16, v4i32, wide = "avx2.packusdw">;
  def PHMINPOSUWrr : SseUnary<"Phminposuw", "sse41.phminposuw", v8i16>;
  def ROUNDPSri : SseUnaryWithImmediate<"Roundps", "sse41.round.ps", v4f32, u8imm, wide = "avx.round.ps.256">;
  def ROUNDPDri : SseUnaryWithImmediate<"Roundpd", "sse41.round.pd", v2f64, u8imm, wide = "avx.round.pd.256">;
  def DPPSrri : SseBinaryWithImmediate<"Dpps", "sse41.dpps", v4f32>;
  def DPPDrri : SseBinaryWithImmediate<"Dppd", "sse41.dppd", v2f64>;
  def INSERTPSrri : SseBinaryWithImmediate<"Insertps", "sse41.insertps", v4f32> { let EncoderForm = "Insertps_xmm_xmmm32_imm8"; }
  def MPSADBWrri : SseBinaryWithImmediate<"Mpsadbw", "sse41.mpsadbw", v8i16, v16i8>;
  def PBLENDVBrr : SseBinaryWithXmm0<"Pblendvb", "sse41.pblendvb", v16i8, wide = "avx2.pblendvb">;
  def BLENDVPSrr : SseBinaryWithXmm0<"Blendvps", "sse41.blendvps", v4f32, wide = "avx.blendv.ps.256">;
  def BLENDVPDrr : SseBinaryWithXmm0<"Blendvpd", "sse41.blendvpd", v2f64, wide = "avx.blendv.pd.256">;
}

// What PTEST says, from plain operations.
multiclass NoBitsIn<string name, dag common> {
  defvar answer = (select (seteq (or (i64 (extractelt common, 0)), (extractelt common, 1)), 0), (i32 1), 0);
  def NAME : X86Intrinsic<name, i32, [v2i64, v2i64]>, Means<(ops $a, $b), [answer]>;
  def : Expansion<(!cast<Intrinsic>(NAME) $a, $b), answer>;
}
defm int_x86_sse41_ptestz : NoBitsIn<"sse41.ptestz", (v2i64 (and $a, $b))>;
defm int_x86_sse41_ptestc : NoBitsIn<"sse41.ptestc", (v2i64 (and (not $a), $b))>;

//===--- AVX2 -----------------------------------------------------------------------------===//

// Shifts each lane by its own count.
class ShiftByLanes<string mnemonic, string name, ValueType type>
    : I<"VEX_V" # mnemonic # "_xmm_xmm_xmmm128", (outs XMM:$dst), (ins XMM:$src, XMM:$counts),
        Asm<"v" # mnemonic, ["$dst", "$src", "$counts"]>.Text,
        [(set XMM:$dst, (X86Intrinsic<name, type, [type, type], name # ".256"> XMM:$src, XMM:$counts))]>,
      Requires<[HasAVX2]>;
def VPSLLVDrr : ShiftByLanes<"psllvd", "avx2.psllv.d", v4i32>;
def VPSLLVQrr : ShiftByLanes<"psllvq", "avx2.psllv.q", v2i64>;
def VPSRLVDrr : ShiftByLanes<"psrlvd", "avx2.psrlv.d", v4i32>;
def VPSRLVQrr : ShiftByLanes<"psrlvq", "avx2.psrlv.q", v2i64>;
def VPSRAVDrr : ShiftByLanes<"psravd", "avx2.psrav.d", v4i32>;

//===--- Integers --------------------------------------------------------------------------===//

// Takes a carry in a byte, and gives one, with the sum or the difference.
class CarryChain<string name, Width w, SDNode op, dag carries>
    : Intrinsic<[llvm_i8_ty, LLVMType<w.VT>], [llvm_i8_ty, LLVMType<w.VT>, LLVMType<w.VT>], [IntrNoMem],
                "llvm.x86." # name # "." # w.Size>,
      Means<(ops $carry, $a, $b), [(zext carries), (op (op $a, $b), (zext (i1 (setne $carry, 0))))]>;

class WithCarryByte<Width w, string instruction, Intrinsic intrinsic>
    : Pseudo<(outs GR8:$out, w.RC:$dst), (ins GR8:$carry, w.RC:$lhs, w.RC:$src),
             [(ADD8ri $out, $carry, -1), (!cast<Instruction>(instruction # w.Size # "rr") $dst, $lhs, $src), (SETBr $out)],
             [(set GR8:$out, w.RC:$dst, (intrinsic GR8:$carry, w.RC:$lhs, w.RC:$src))]>,
      Requires<[In64BitMode]> {
  let Constraints = "$carry = $out, $lhs = $dst, @earlyclobber $out";
  let Defs = [EFLAGS];
}

foreach w = full_widths in {
  def ADD_CARRY#w.Size : WithCarryByte<w, "ADC", CarryChain<"addcarry", w, add,
      (i1 (select (setne $carry, 0), (setuge $a, (not $b)), (setugt $a, (not $b))))>>;
  def SUB_BORROW#w.Size : WithCarryByte<w, "SBB", CarryChain<"subborrow", w, sub,
      (i1 (select (setne $carry, 0), (setule $a, $b), (setult $a, $b)))>>;

  foreach name = ["dep", "ext"] in
    def P#!toupper(name)#w.Size#"rr"
        : Vex<w, "P" # name # "_r*_r*_rm*", (ins w.RC:$src, w.RC:$mask), ["$dst", "$src", "$mask"],
              (X86Intrinsic<"bmi.p" # name # "." # w.Size, w.VT, [w.VT, w.VT]> w.RC:$src, w.RC:$mask), HasBMI2>;
}
