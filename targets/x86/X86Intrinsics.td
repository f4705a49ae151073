// The operations of SSE to SSE4.2 that clang and rustc cannot write in plain IR.

// An intrinsic that other nodes can do. `value` has its operands as $a, $b and so on.
multiclass InPlainIr<string name, ValueType result, list<ValueType> operands, dag value> {
  defvar intrinsic = Computes<name, result, operands, value>;
  def : Expansion<!setdagop(intrinsic.Operands, intrinsic), value>;
}

// Each of these is an instruction that has no other use, and the intrinsic llvm.x86.`name`.
class SseUnary<string form, string name, ValueType result, ValueType source = result, int width = 128>
    : Sse<form # "_xmm_xmmm" # width, XMM, XMM, [(set XMM:$dst, (X86Intrinsic<name, result, [source]> XMM:$src))]>;

class SseBinary<string form, string name, ValueType result, ValueType source = result, int width = 128>
    : SseInPlace<form # "_xmm_xmmm" # width, XMM, XMM,
                 [(set XMM:$dst, (X86Intrinsic<name, result, [source, source]> XMM:$lhs, XMM:$src))]>;

class SseUnaryWithImmediate<string form, string name, ValueType type, Immediate immediate>
    : Named<form # "_xmm_xmmm128_imm8", (outs XMM:$dst), (ins XMM:$src, immediate:$imm), ["$dst", "$src", "$imm"],
            [(set XMM:$dst, (X86Intrinsic<name, type, [type, immediate.Type]> XMM:$src, immediate:$imm))]>;

class SseBinaryWithImmediate<string form, string name, ValueType result, ValueType source = result,
                             Immediate immediate = imm8, int width = 128>
    : Named<form # "_xmm_xmmm" # width # "_imm8", (outs XMM:$dst), (ins XMM:$lhs, XMM:$src, immediate:$imm),
            ["$dst", "$src", "$imm"],
            [(set XMM:$dst, (X86Intrinsic<name, result, [source, source, immediate.Type]> XMM:$lhs, XMM:$src, immediate:$imm))]> {
  let Constraints = "$lhs = $dst";
}

// Its third input is always in XMM0.
class SseBinaryWithXmm0<string form, string name, ValueType type>
    : SseInPlace<form # "_xmm_xmmm128", XMM, XMM,
                 [(set XMM:$dst, (X86Intrinsic<name, type, [type, type, type]> XMM:$lhs, XMM:$src, XMM0))]> {
  let Uses = [XMM0];
}

class SseToInteger<string form, string name, Width w, ValueType source>
    : Sse<form, w.RC, XMM, [(set w.RC:$dst, (X86Intrinsic<name, w.VT, [source]> XMM:$src))]>, Requires<w.Mode>;

//===--- SSE and SSE2 ---------------------------------------------------------------------===//

defm : InPlainIr<"sse.min.ps", v4f32, [v4f32, v4f32], (X86vmin $a, $b)>;
defm : InPlainIr<"sse.max.ps", v4f32, [v4f32, v4f32], (X86vmax $a, $b)>;
defm : InPlainIr<"sse2.min.pd", v2f64, [v2f64, v2f64], (X86vmin $a, $b)>;
defm : InPlainIr<"sse2.max.pd", v2f64, [v2f64, v2f64], (X86vmax $a, $b)>;
defm : InPlainIr<"sse2.pmulh.w", v8i16, [v8i16, v8i16], (mulhs $a, $b)>;
defm : InPlainIr<"sse2.pmulhu.w", v8i16, [v8i16, v8i16], (mulhu $a, $b)>;

// Comparisons of the lowest lanes.
defvar lowest_tests = [SETOEQ, SETUNE, SETOLT, SETOLE, SETOGT, SETOGE];
foreach n = !range(lowest_tests) in
  foreach name = ["comi", "ucomi"] in {
    defvar test = name # ["eq", "neq", "lt", "le", "gt", "ge"][n];
    defvar holds = (zext (i8 (setcc (extractelt $a, 0), (extractelt $b, 0), lowest_tests[n])));
    defm : InPlainIr<"sse." # test # ".ss", i32, [v4f32, v4f32], holds>;
    defm : InPlainIr<"sse2." # test # ".sd", i32, [v2f64, v2f64], holds>;
  }

// An approximation in the lowest lane, which keeps the others.
multiclass Estimate<string form, string name> {
  defvar lowest = SDNode<"X86" # form, SDTFPBinOp>;
  def rr : SseInPlace<form # "_xmm_xmmm32", XMM, XMM, [(set XMM:$dst, (v4f32 (lowest XMM:$lhs, XMM:$src)))]>;
  defm : InPlainIr<name, v4f32, [v4f32], (lowest $a, $a)>;
}
defm RCPSS : Estimate<"Rcpss", "sse.rcp.ss">;
defm RSQRTSS : Estimate<"Rsqrtss", "sse.rsqrt.ss">;

def RCPPSrr : SseUnary<"Rcpps", "sse.rcp.ps", v4f32>;
def RSQRTPSrr : SseUnary<"Rsqrtps", "sse.rsqrt.ps", v4f32>;
def CVTPS2DQrr : SseUnary<"Cvtps2dq", "sse2.cvtps2dq", v4i32, v4f32>;
def CVTPD2DQrr : SseUnary<"Cvtpd2dq", "sse2.cvtpd2dq", v4i32, v2f64>;
def CVTSS2SIrr : SseToInteger<"Cvtss2si_r32_xmmm32", "sse.cvtss2si", Long, v4f32>;
def CVTSD2SIrr : SseToInteger<"Cvtsd2si_r32_xmmm64", "sse2.cvtsd2si", Long, v2f64>;
def CVTSS2SI64rr : SseToInteger<"Cvtss2si_r64_xmmm32", "sse.cvtss2si64", Quad, v4f32>;
def CVTSD2SI64rr : SseToInteger<"Cvtsd2si_r64_xmmm64", "sse2.cvtsd2si64", Quad, v2f64>;

class SignsIntrinsic<string name, ValueType type> : Computes<name, i32, [type], (lane_signs $a)>;
multiclass Signs<string form, string name, ValueType type, ValueType integers> {
  def rr : Sse<form, GR32, XMM, [(set GR32:$dst, (lane_signs (integers XMM:$src)))]>;
  def : Pat<(SignsIntrinsic<name, type> XMM:$x), (!cast<Instruction>(NAME # "rr") $x)>;
}
defm MOVMSKPS : Signs<"Movmskps_r32_xmm", "sse.movmsk.ps", v4f32, v4i32>;
defm MOVMSKPD : Signs<"Movmskpd_r32_xmm", "sse2.movmsk.pd", v2f64, v2i64>;
defm PMOVMSKB : Signs<"Pmovmskb_r32_xmm", "sse2.pmovmskb.128", v16i8, v16i8>;

// AVX has more tests than these.
def first_tests : Immediate<i8, [{ isUInt<3>(Imm) }]>;

// These also stand for operations of plain IR, which leave more undefined.
let isCodeGenOnly = true in {
  def CVTTPS2DQrr_Int : SseUnary<"Cvttps2dq", "sse2.cvttps2dq", v4i32, v4f32>;
  def CVTTPD2DQrr_Int : SseUnary<"Cvttpd2dq", "sse2.cvttpd2dq", v4i32, v2f64>;
  def CVTPD2PSrr_Int : SseUnary<"Cvtpd2ps", "sse2.cvtpd2ps", v4f32, v2f64>;
  def CVTSD2SSrr_Int : SseInPlace<"Cvtsd2ss_xmm_xmmm64", XMM, XMM,
                                  [(set XMM:$dst, (X86Intrinsic<"sse2.cvtsd2ss", v4f32, [v4f32, v2f64]> XMM:$lhs, XMM:$src))]>;
  def CMPPSrri_Int : SseBinaryWithImmediate<"Cmpps", "sse.cmp.ps", v4f32, immediate = first_tests>;
  def CMPPDrri_Int : SseBinaryWithImmediate<"Cmppd", "sse2.cmp.pd", v2f64, immediate = first_tests>;
  def CMPSSrri_Int : SseBinaryWithImmediate<"Cmpss", "sse.cmp.ss", v4f32, immediate = first_tests, width = 32>;
  def CMPSDrri_Int : SseBinaryWithImmediate<"Cmpsd", "sse2.cmp.sd", v2f64, immediate = first_tests, width = 64>;
  let Predicates = [HasSSE41] in {
    def ROUNDSSrri_Int : SseBinaryWithImmediate<"Roundss", "sse41.round.ss", v4f32, immediate = u8imm, width = 32>;
    def ROUNDSDrri_Int : SseBinaryWithImmediate<"Roundsd", "sse41.round.sd", v2f64, immediate = u8imm, width = 64>;
  }
  def CVTTSS2SIrr_Int : SseToInteger<"Cvttss2si_r32_xmmm32", "sse.cvttss2si", Long, v4f32>;
  def CVTTSD2SIrr_Int : SseToInteger<"Cvttsd2si_r32_xmmm64", "sse2.cvttsd2si", Long, v2f64>;
  def CVTTSS2SI64rr_Int : SseToInteger<"Cvttss2si_r64_xmmm32", "sse.cvttss2si64", Quad, v4f32>;
  def CVTTSD2SI64rr_Int : SseToInteger<"Cvttsd2si_r64_xmmm64", "sse2.cvttsd2si64", Quad, v2f64>;
  def MINSSrr_Int : SseBinary<"Minss", "sse.min.ss", v4f32, width = 32>;
  def MAXSSrr_Int : SseBinary<"Maxss", "sse.max.ss", v4f32, width = 32>;
  def MINSDrr_Int : SseBinary<"Minsd", "sse2.min.sd", v2f64, width = 64>;
  def MAXSDrr_Int : SseBinary<"Maxsd", "sse2.max.sd", v2f64, width = 64>;
}

def PAVGBrr : SseBinary<"Pavgb", "sse2.pavg.b", v16i8>;
def PAVGWrr : SseBinary<"Pavgw", "sse2.pavg.w", v8i16>;
def PMADDWDrr : SseBinary<"Pmaddwd", "sse2.pmadd.wd", v4i32, v8i16>;
def PSADBWrr : SseBinary<"Psadbw", "sse2.psad.bw", v2i64, v16i8>;

// Shifts by a vector's low 64 bits, and by an integer. A count beyond the width shifts everything out.
multiclass ShiftIntrinsics<string name, string lanes, ValueType type, ValueType counts, SDNode by_count,
                           Instruction by_vector> {
  defvar low_lane = (i32 (trunc (umin (extractelt (v2i64 (bitconvert $b)), 0), 255)));
  def : Pat<(Computes<name # "." # lanes, type, [type, counts], (by_count $a, low_lane)> type:$x, XMM:$n),
            (by_vector $x, $n)>;
  defm : InPlainIr<name # "i." # lanes, type, [type, i32], (by_count $a, $b)>;
}
defm : ShiftIntrinsics<"sse2.psll", "w", v8i16, v8i16, X86vshl, PSLLWrr>;
defm : ShiftIntrinsics<"sse2.psll", "d", v4i32, v4i32, X86vshl, PSLLDrr>;
defm : ShiftIntrinsics<"sse2.psll", "q", v2i64, v2i64, X86vshl, PSLLQrr>;
defm : ShiftIntrinsics<"sse2.psrl", "w", v8i16, v8i16, X86vsrl, PSRLWrr>;
defm : ShiftIntrinsics<"sse2.psrl", "d", v4i32, v4i32, X86vsrl, PSRLDrr>;
defm : ShiftIntrinsics<"sse2.psrl", "q", v2i64, v2i64, X86vsrl, PSRLQrr>;
defm : ShiftIntrinsics<"sse2.psra", "w", v8i16, v8i16, X86vsra, PSRAWrr>;
defm : ShiftIntrinsics<"sse2.psra", "d", v4i32, v4i32, X86vsra, PSRADrr>;

// Stores the bytes for which $mask is negative.
def int_x86_sse2_maskmov_dqu : Intrinsic<[], [llvm_v16i8_ty, llvm_v16i8_ty, llvm_ptr_ty]>;
class MaskedStore<Register pointer, Predicate mode>
    : Named<"Maskmovdqu_rDI_xmm_xmm", (outs), (ins XMM:$src, XMM:$mask), ["$src", "$mask"],
            [(int_x86_sse2_maskmov_dqu XMM:$src, XMM:$mask, pointer)]>, Requires<[mode]> {
  let Uses = [pointer];
  let hasSideEffects = true;
  let mayStore = true;
}
def MASKMOVDQU32 : MaskedStore<EDI, In32BitMode>;
def MASKMOVDQU64 : MaskedStore<RDI, In64BitMode>;

//===--- SSE3 to SSE4.1 --------------------------------------------------------------------===//

class ReadsVector<string name, ValueType type> : Intrinsic<[LLVMType<type>], [llvm_ptr_ty], [IntrReadMem], "llvm.x86." # name>;

let Predicates = [HasSSE3] in {
  def LDDQUrm : Sse<"Lddqu_xmm_m128", XMM, f128mem, [(set XMM:$dst, (ReadsVector<"sse3.ldu.dq", v16i8> addr:$src))]>;
  def ADDSUBPSrr : SseBinary<"Addsubps", "sse3.addsub.ps", v4f32>;
  def ADDSUBPDrr : SseBinary<"Addsubpd", "sse3.addsub.pd", v2f64>;
  def HADDPSrr : SseBinary<"Haddps", "sse3.hadd.ps", v4f32>;
  def HADDPDrr : SseBinary<"Haddpd", "sse3.hadd.pd", v2f64>;
  def HSUBPSrr : SseBinary<"Hsubps", "sse3.hsub.ps", v4f32>;
  def HSUBPDrr : SseBinary<"Hsubpd", "sse3.hsub.pd", v2f64>;
}

let Predicates = [HasSSSE3] in {
  def PHADDWrr : SseBinary<"Phaddw", "ssse3.phadd.w.128", v8i16>;
  def PHADDDrr : SseBinary<"Phaddd", "ssse3.phadd.d.128", v4i32>;
  def PHADDSWrr : SseBinary<"Phaddsw", "ssse3.phadd.sw.128", v8i16>;
  def PHSUBWrr : SseBinary<"Phsubw", "ssse3.phsub.w.128", v8i16>;
  def PHSUBDrr : SseBinary<"Phsubd", "ssse3.phsub.d.128", v4i32>;
  def PHSUBSWrr : SseBinary<"Phsubsw", "ssse3.phsub.sw.128", v8i16>;
  def PMADDUBSWrr : SseBinary<"Pmaddubsw", "ssse3.pmadd.ub.sw.128", v8i16, v16i8>;
  def PMULHRSWrr : SseBinary<"Pmulhrsw", "ssse3.pmul.hr.sw.128", v8i16>;
  def PSIGNBrr : SseBinary<"Psignb", "ssse3.psign.b.128", v16i8>;
  def PSIGNWrr : SseBinary<"Psignw", "ssse3.psign.w.128", v8i16>;
  def PSIGNDrr : SseBinary<"Psignd", "ssse3.psign.d.128", v4i32>;
}

let Predicates = [HasSSE41] in {
  def PHMINPOSUWrr : SseUnary<"Phminposuw", "sse41.phminposuw", v8i16>;
  def ROUNDPSri : Pick<"Roundps_xmm_xmmm128_imm8", XMM>, Rounds<(v4f32 $src), (i32 $imm)>;
  def ROUNDPDri : Pick<"Roundpd_xmm_xmmm128_imm8", XMM>, Rounds<(v2f64 $src), (i32 $imm)>;
  def DPPSrri : SseBinaryWithImmediate<"Dpps", "sse41.dpps", v4f32>;
  def DPPDrri : SseBinaryWithImmediate<"Dppd", "sse41.dppd", v2f64>;
  def INSERTPSrri : SseBinaryWithImmediate<"Insertps", "sse41.insertps", v4f32, width = 32>;
  def MPSADBWrri : SseBinaryWithImmediate<"Mpsadbw", "sse41.mpsadbw", v8i16, v16i8>;
  def PBLENDVBrr : SseBinaryWithXmm0<"Pblendvb", "sse41.pblendvb", v16i8>;
  def BLENDVPSrr : SseBinaryWithXmm0<"Blendvps", "sse41.blendvps", v4f32>;
  def BLENDVPDrr : SseBinaryWithXmm0<"Blendvpd", "sse41.blendvpd", v2f64>;
}

multiclass RoundsLanes<ValueType type, RegisterClass rc, Instruction round, string name> {
  defm : Rounding<type, rc, round>;
  def : Pat<(Computes<name, type, [type, i32], RoundedBy<(type $a), (i32 $b)>.Value> rc:$x, u8imm:$mode), (round $x, $mode)>;
}
defm : RoundsLanes<v4f32, XMM, ROUNDPSri, "sse41.round.ps">;
defm : RoundsLanes<v2f64, XMM, ROUNDPDri, "sse41.round.pd">;

// Whether a vector of 64-bit lanes has none of the bits `tested` in any.
class NoBitsIn<dag vector, int lanes, int tested> {
  dag Holds = (seteq (and !foldl((i64 0), !range(lanes), all, n, (or all, (extractelt vector, n))), tested), 0);
}
// ZF says that $b has no such bit that $a has, and CF that it has none that $a lacks.
class TestsBits<string name, ValueType type, ValueType quads, int tested>
    : SDNode<name, SDTypeProfile<1, 2, [SDTCisVT<0, i32>, SDTCisVT<1, type>, SDTCisVT<2, type>]>>,
      SetsFlags<[ZF, CF], !foreach(first, [(quads (bitconvert $a)), (not (quads (bitconvert $a)))],
                                   NoBitsIn<(and first, (quads (bitconvert $b))), quads.nElem, tested>.Holds)>;
multiclass ReadsBitTest<string name, string suffix, ValueType type, SDNode flags> {
  defm : InPlainIr<name # "z" # suffix, i32, [type, type], (zext (X86sete (flags $a, $b)))>;
  defm : InPlainIr<name # "c" # suffix, i32, [type, type], (zext (X86setb (flags $a, $b)))>;
  defm : InPlainIr<name # "nzc" # suffix, i32, [type, type], (zext (X86seta (flags $a, $b)))>;
}

def X86ptest : TestsBits<"X86ptest", v2i64, v2i64, -1>;
let Defs = [EFLAGS], Predicates = [HasSSE41] in
def PTESTrr : Named<"Ptest_xmm_xmmm128", (outs), (ins XMM:$lhs, XMM:$src), ["$lhs", "$src"],
                    [(set EFLAGS, (X86ptest XMM:$lhs, XMM:$src))]>;
defm : ReadsBitTest<"sse41.ptest", "", v2i64, X86ptest>;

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

  let Defs = [EFLAGS] in {
    def BEXTR#w.Size#"rr" : Vex<w, "Bextr_r*_rm*_r*", (ins w.RC:$src, w.RC:$field), ["$dst", "$src", "$field"],
                                (X86Intrinsic<"bmi.bextr." # w.Size, w.VT, [w.VT, w.VT]> w.RC:$src, w.RC:$field), HasBMI>;
    let isCodeGenOnly = true in
    def BZHI#w.Size#"rr_Int" : Vex<w, "Bzhi_r*_rm*_r*", (ins w.RC:$src, w.RC:$count), ["$dst", "$src", "$count"],
                                   (X86Intrinsic<"bmi.bzhi." # w.Size, w.VT, [w.VT, w.VT]> w.RC:$src, w.RC:$count), HasBMI2>;
  }
}
