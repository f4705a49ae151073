// The operations of AVX and AVX2 that clang and rustc cannot write in plain IR.

// Each of these is an instruction that has no other use, and the intrinsic llvm.x86.`name`.
class AvxUnaryIntrinsic<string form, string name, ValueType result, ValueType source = result>
    : AvxUnary<form # Held<result>.Reg # Held<source>.RegOrMem, Held<result>.RC, Held<source>.RC,
               [(set Held<result>.RC:$dst, (X86Intrinsic<name, result, [source]> Held<source>.RC:$src))]>;

class AvxBinaryIntrinsic<string form, string name, ValueType result, ValueType first = result,
                         ValueType second = first, Held held = Held<result>>
    : AvxBinary<form # held.Reg # held.Reg # held.RegOrMem, held.RC, held.RC,
                [(set held.RC:$dst, (X86Intrinsic<name, result, [first, second]> held.RC:$lhs, held.RC:$src))]>;

class AvxIntrinsicWithImmediate<string form, string name, ValueType result, ValueType source = result,
                                Held held = Held<result>>
    : AvxBinaryWithImmediate<form # held.Reg # held.Reg # held.RegOrMem # "_imm8", held.RC, held.RC, imm8> {
  let Pattern = [(set held.RC:$dst, (X86Intrinsic<name, result, [source, source, i8]> held.RC:$lhs, held.RC:$src, imm8:$imm))];
}

class BlendBySigns<string form, string name, ValueType type, Held held = Held<type>>
    : Avx<form # held.Reg # held.Reg # held.RegOrMem # held.Reg, (outs held.RC:$dst),
          (ins held.RC:$lhs, held.RC:$src, held.RC:$mask), ["$dst", "$lhs", "$src", "$mask"],
          [(set held.RC:$dst, (X86Intrinsic<name, type, [type, type, type]> held.RC:$lhs, held.RC:$src, held.RC:$mask))]> {
  let AddedComplexity = 5;
}

// Moves the lanes for which $mask is negative. A load leaves zeros in the others.
multiclass MaskedMove<string form, string set_name, string lanes, ValueType type, ValueType mask> {
  defvar held = Held<type>;
  defvar suffix = "." # lanes # !if(held.IsWide, ".256", "");
  defvar read = Intrinsic<[LLVMType<type>], [llvm_ptr_ty, LLVMType<mask>], [IntrReadMem],
                          "llvm.x86." # set_name # ".maskload" # suffix>;
  defvar write = Intrinsic<[], [llvm_ptr_ty, LLVMType<mask>, LLVMType<type>], [], "llvm.x86." # set_name # ".maskstore" # suffix>;
  def rm : Avx<form # held.Reg # held.Reg # "_m" # type.Size, (outs held.RC:$dst), (ins held.RC:$mask, held.Mem:$src),
               ["$dst", "$mask", "$src"], [(set held.RC:$dst, (read addr:$src, held.RC:$mask))]>;
  let mayStore = true in
  def mr : Avx<form # "_m" # type.Size # held.Reg # held.Reg, (outs), (ins held.Mem:$dst, held.RC:$mask, held.RC:$src),
               ["$dst", "$mask", "$src"], [(write addr:$dst, held.RC:$mask, held.RC:$src)]>;
}

multiclass WideSigns<string form, string name, ValueType type, ValueType integers> {
  def Yrr : AvxUnary<form # "_r32_ymm", GR32, VR256, [(set GR32:$dst, (lane_signs (integers VR256:$src)))]>;
  def : Pat<(SignsIntrinsic<name, type> VR256:$x), (!cast<Instruction>(NAME # "Yrr") $x)>;
}

//===--- AVX -------------------------------------------------------------------------------===//

def VRCPPSYrr : AvxUnaryIntrinsic<"Vrcpps", "avx.rcp.ps.256", v8f32>;
def VRSQRTPSYrr : AvxUnaryIntrinsic<"Vrsqrtps", "avx.rsqrt.ps.256", v8f32>;
def VCVTPS2DQYrr : AvxUnaryIntrinsic<"Vcvtps2dq", "avx.cvt.ps2dq.256", v8i32, v8f32>;
def VCVTPD2DQYrr : AvxUnaryIntrinsic<"Vcvtpd2dq", "avx.cvt.pd2dq.256", v4i32, v4f64>;
def VADDSUBPSYrr : AvxBinaryIntrinsic<"Vaddsubps", "avx.addsub.ps.256", v8f32>;
def VADDSUBPDYrr : AvxBinaryIntrinsic<"Vaddsubpd", "avx.addsub.pd.256", v4f64>;
def VHADDPSYrr : AvxBinaryIntrinsic<"Vhaddps", "avx.hadd.ps.256", v8f32>;
def VHADDPDYrr : AvxBinaryIntrinsic<"Vhaddpd", "avx.hadd.pd.256", v4f64>;
def VHSUBPSYrr : AvxBinaryIntrinsic<"Vhsubps", "avx.hsub.ps.256", v8f32>;
def VHSUBPDYrr : AvxBinaryIntrinsic<"Vhsubpd", "avx.hsub.pd.256", v4f64>;
def VPERMILPSrr : AvxBinaryIntrinsic<"Vpermilps", "avx.vpermilvar.ps", v4f32, v4f32, v4i32>;
def VPERMILPDrr : AvxBinaryIntrinsic<"Vpermilpd", "avx.vpermilvar.pd", v2f64, v2f64, v2i64>;
def VPERMILPSYrr : AvxBinaryIntrinsic<"Vpermilps", "avx.vpermilvar.ps.256", v8f32, v8f32, v8i32>;
def VPERMILPDYrr : AvxBinaryIntrinsic<"Vpermilpd", "avx.vpermilvar.pd.256", v4f64, v4f64, v4i64>;
def VDPPSYrri : AvxIntrinsicWithImmediate<"Vdpps", "avx.dp.ps.256", v8f32>;
def VPBLENDVBrrr : BlendBySigns<"Vpblendvb", "sse41.pblendvb", v16i8>;
def VBLENDVPSrrr : BlendBySigns<"Vblendvps", "sse41.blendvps", v4f32>;
def VBLENDVPDrrr : BlendBySigns<"Vblendvpd", "sse41.blendvpd", v2f64>;
def VBLENDVPSYrrr : BlendBySigns<"Vblendvps", "avx.blendv.ps.256", v8f32>;
def VBLENDVPDYrrr : BlendBySigns<"Vblendvpd", "avx.blendv.pd.256", v4f64>;
defm VMOVMSKPS : WideSigns<"Vmovmskps", "avx.movmsk.ps.256", v8f32, v8i32>;
defm VMOVMSKPD : WideSigns<"Vmovmskpd", "avx.movmsk.pd.256", v4f64, v4i64>;
defm VMASKMOVPS : MaskedMove<"Vmaskmovps", "avx", "ps", v4f32, v4i32>;
defm VMASKMOVPD : MaskedMove<"Vmaskmovpd", "avx", "pd", v2f64, v2i64>;
defm VMASKMOVPSY : MaskedMove<"Vmaskmovps", "avx", "ps", v8f32, v8i32>;
defm VMASKMOVPDY : MaskedMove<"Vmaskmovpd", "avx", "pd", v4f64, v4i64>;

// These also stand for operations of plain IR, which leave more undefined, or have fewer cases.
let isCodeGenOnly = true in {
  def VCVTTPS2DQYrr_Int : AvxUnaryIntrinsic<"Vcvttps2dq", "avx.cvtt.ps2dq.256", v8i32, v8f32>;
  def VCVTTPD2DQYrr_Int : AvxUnaryIntrinsic<"Vcvttpd2dq", "avx.cvtt.pd2dq.256", v4i32, v4f64>;
  def VCMPPSrri_Any : AvxIntrinsicWithImmediate<"Vcmpps", "sse.cmp.ps", v4f32>;
  def VCMPPDrri_Any : AvxIntrinsicWithImmediate<"Vcmppd", "sse2.cmp.pd", v2f64>;
  def VCMPPSYrri_Any : AvxIntrinsicWithImmediate<"Vcmpps", "avx.cmp.ps.256", v8f32>;
  def VCMPPDYrri_Any : AvxIntrinsicWithImmediate<"Vcmppd", "avx.cmp.pd.256", v4f64>;
  let EncoderForm = "VEX_Vcmpss_xmm_xmm_xmmm32_imm8" in
  def VCMPSSrri_Any : AvxIntrinsicWithImmediate<"Vcmpss", "sse.cmp.ss", v4f32>;
  let EncoderForm = "VEX_Vcmpsd_xmm_xmm_xmmm64_imm8" in
  def VCMPSDrri_Any : AvxIntrinsicWithImmediate<"Vcmpsd", "sse2.cmp.sd", v2f64>;
}

foreach type = [v8f32, v4f64] in let Predicates = [HasAVX] in {
  defvar letter = !if(!eq(type, v8f32), "s", "d");
  defvar name = "VROUNDP" # !toupper(letter) # "Yri";
  def name#"" : AvxUnaryWithImmediate<"Vroundp" # letter # "_ymm_ymmm256_imm8", VR256>, Rounds<(type $src), (i32 $imm)>;
  defm : RoundsLanes<type, VR256, !cast<Instruction>(name), "avx.round.p" # letter # ".256">;
}

defm : InPlainIr<"avx.min.ps.256", v8f32, [v8f32, v8f32], (X86vmin $a, $b)>;
defm : InPlainIr<"avx.max.ps.256", v8f32, [v8f32, v8f32], (X86vmax $a, $b)>;
defm : InPlainIr<"avx.min.pd.256", v4f64, [v4f64, v4f64], (X86vmin $a, $b)>;
defm : InPlainIr<"avx.max.pd.256", v4f64, [v4f64, v4f64], (X86vmax $a, $b)>;
defm : InPlainIr<"avx.cvt.pd2.ps.256", v4f32, [v4f64], (fpround $a)>;

def VLDDQUYrm : AvxUnary<"Vlddqu_ymm_m256", VR256, f256mem, [(set VR256:$dst, (ReadsVector<"avx.ldu.dq.256", v32i8> addr:$src))]>;

multiclass AvxBitTest<string form, string name, string suffix, ValueType type, int tested> {
  defvar held = Held<type>;
  defvar flags = TestsBits<"X86" # name # suffix, type, !if(held.IsWide, v4i64, v2i64), tested>;
  let Defs = [EFLAGS] in
  def rr : Avx<form # held.Reg # held.RegOrMem, (outs), (ins held.RC:$lhs, held.RC:$src), ["$lhs", "$src"],
               [(set EFLAGS, (flags held.RC:$lhs, held.RC:$src))]>;
  defm : ReadsBitTest<"avx." # name, suffix, type, flags>;
}
defm VPTESTY : AvxBitTest<"Vptest", "ptest", ".256", v4i64, -1>;
defm VTESTPS : AvxBitTest<"Vtestps", "vtest", ".ps", v4f32, 0x8000000080000000>;
defm VTESTPD : AvxBitTest<"Vtestpd", "vtest", ".pd", v2f64, 0x8000000000000000>;
defm VTESTPSY : AvxBitTest<"Vtestps", "vtest", ".ps.256", v8f32, 0x8000000080000000>;
defm VTESTPDY : AvxBitTest<"Vtestpd", "vtest", ".pd.256", v4f64, 0x8000000000000000>;

// A program that asks for one of these loses whatever the registers held.
class ClearsRegisters<string name, Predicate mode, int count>
    : I<"VEX_V" # name, (outs), (ins), "v" # name,
        [(Intrinsic<[], [], [IntrNoMem, IntrHasSideEffects], "llvm.x86.avx.v" # name>)]>, Requires<[HasAVX, mode]> {
  let Defs = !foreach(n, !range(count), !cast<Register>("YMM" # n));
  let isCodeGenOnly = true;
}
def VZEROUPPER32_Int : ClearsRegisters<"zeroupper", In32BitMode, 8>;
def VZEROUPPER64_Int : ClearsRegisters<"zeroupper", In64BitMode, 16>;
def VZEROALL32_Int : ClearsRegisters<"zeroall", In32BitMode, 8>;
def VZEROALL64_Int : ClearsRegisters<"zeroall", In64BitMode, 16>;

//===--- AVX2 ------------------------------------------------------------------------------===//

// The address base + scale * index + disp, for each lane of the index.
class Gathered<ValueType lane, RegisterClass indices> : Memory<!if(!eq(lane.Size, 32), "dword", "qword")> {
  let MIOperandInfo = (ops ptr_rc:$base, i8imm:$scale, indices:$index, displacement:$disp);
  let Semantics = ?;
}
def gather_scale : Immediate<i8, [{ Imm == 1 || Imm == 2 || Imm == 4 || Imm == 8 }]>;

// Loads the lanes for which $mask is negative, and clears $mask.
multiclass Gather<string form, string name, ValueType type, ValueType index> {
  defvar held = Held<type>;
  defvar by = Held<index>;
  def rm : Avx<form # held.Reg # "_vm" # index.ElementType.Size # !if(by.IsWide, "y", "x") # held.Reg,
               (outs held.RC:$dst, held.RC:$cleared), (ins held.RC:$lhs, Gathered<type.ElementType, by.RC>:$src, held.RC:$mask),
               ["$dst", "$src", "$cleared"]> {
    let Constraints = "$lhs = $dst, $mask = $cleared, @earlyclobber $dst, @earlyclobber $cleared";
    let mayLoad = true;
  }
  defvar gather = Intrinsic<[LLVMType<type>], !foreach(each, [type, iPTR, index, type, i8], LLVMType<each>), [IntrReadMem],
                            "llvm.x86.avx2.gather." # name>;
  def : Pat<(gather held.RC:$others, ptr_rc:$base, by.RC:$index, held.RC:$mask, gather_scale:$scale),
            (!cast<Instruction>(NAME # "rm") $others, $base, $scale, $index, 0, $mask)>;
}

let Predicates = [HasAVX2] in {
  def VPAVGBYrr : AvxBinaryIntrinsic<"Vpavgb", "avx2.pavg.b", v32i8>;
  def VPAVGWYrr : AvxBinaryIntrinsic<"Vpavgw", "avx2.pavg.w", v16i16>;
  def VPMADDWDYrr : AvxBinaryIntrinsic<"Vpmaddwd", "avx2.pmadd.wd", v8i32, v16i16>;
  def VPMADDUBSWYrr : AvxBinaryIntrinsic<"Vpmaddubsw", "avx2.pmadd.ub.sw", v16i16, v32i8>;
  def VPMULHRSWYrr : AvxBinaryIntrinsic<"Vpmulhrsw", "avx2.pmul.hr.sw", v16i16>;
  def VPSADBWYrr : AvxBinaryIntrinsic<"Vpsadbw", "avx2.psad.bw", v4i64, v32i8>;
  def VPHADDWYrr : AvxBinaryIntrinsic<"Vphaddw", "avx2.phadd.w", v16i16>;
  def VPHADDDYrr : AvxBinaryIntrinsic<"Vphaddd", "avx2.phadd.d", v8i32>;
  def VPHADDSWYrr : AvxBinaryIntrinsic<"Vphaddsw", "avx2.phadd.sw", v16i16>;
  def VPHSUBWYrr : AvxBinaryIntrinsic<"Vphsubw", "avx2.phsub.w", v16i16>;
  def VPHSUBDYrr : AvxBinaryIntrinsic<"Vphsubd", "avx2.phsub.d", v8i32>;
  def VPHSUBSWYrr : AvxBinaryIntrinsic<"Vphsubsw", "avx2.phsub.sw", v16i16>;
  def VPSIGNBYrr : AvxBinaryIntrinsic<"Vpsignb", "avx2.psign.b", v32i8>;
  def VPSIGNWYrr : AvxBinaryIntrinsic<"Vpsignw", "avx2.psign.w", v16i16>;
  def VPSIGNDYrr : AvxBinaryIntrinsic<"Vpsignd", "avx2.psign.d", v8i32>;
  def VMPSADBWYrri : AvxIntrinsicWithImmediate<"Vmpsadbw", "avx2.mpsadbw", v16i16, v32i8>;
  def VPBLENDVBYrrr : BlendBySigns<"Vpblendvb", "avx2.pblendvb", v32i8>;
  defm VPMOVMSKB : WideSigns<"Vpmovmskb", "avx2.pmovmskb", v32i8, v32i8>;
  defm VPMASKMOVD : MaskedMove<"Vpmaskmovd", "avx2", "d", v4i32, v4i32>;
  defm VPMASKMOVQ : MaskedMove<"Vpmaskmovq", "avx2", "q", v2i64, v2i64>;
  defm VPMASKMOVDY : MaskedMove<"Vpmaskmovd", "avx2", "d", v8i32, v8i32>;
  defm VPMASKMOVQY : MaskedMove<"Vpmaskmovq", "avx2", "q", v4i64, v4i64>;

  defm : InPlainIr<"avx2.pmulh.w", v16i16, [v16i16, v16i16], (mulhs $a, $b)>;
  defm : InPlainIr<"avx2.pmulhu.w", v16i16, [v16i16, v16i16], (mulhu $a, $b)>;
  defm : ShiftIntrinsics<"avx2.psll", "w", v16i16, v8i16, X86vshl, VPSLLWYrr>;
  defm : ShiftIntrinsics<"avx2.psll", "d", v8i32, v4i32, X86vshl, VPSLLDYrr>;
  defm : ShiftIntrinsics<"avx2.psll", "q", v4i64, v2i64, X86vshl, VPSLLQYrr>;
  defm : ShiftIntrinsics<"avx2.psrl", "w", v16i16, v8i16, X86vsrl, VPSRLWYrr>;
  defm : ShiftIntrinsics<"avx2.psrl", "d", v8i32, v4i32, X86vsrl, VPSRLDYrr>;
  defm : ShiftIntrinsics<"avx2.psrl", "q", v4i64, v2i64, X86vsrl, VPSRLQYrr>;
  defm : ShiftIntrinsics<"avx2.psra", "w", v16i16, v8i16, X86vsra, VPSRAWYrr>;
  defm : ShiftIntrinsics<"avx2.psra", "d", v8i32, v4i32, X86vsra, VPSRADYrr>;

  defm VPGATHERDD : Gather<"Vpgatherdd", "d.d", v4i32, v4i32>;
  defm VPGATHERDQ : Gather<"Vpgatherdq", "d.q", v2i64, v4i32>;
  defm VPGATHERQD : Gather<"Vpgatherqd", "q.d", v4i32, v2i64>;
  defm VPGATHERQQ : Gather<"Vpgatherqq", "q.q", v2i64, v2i64>;
  defm VGATHERDPS : Gather<"Vgatherdps", "d.ps", v4f32, v4i32>;
  defm VGATHERDPD : Gather<"Vgatherdpd", "d.pd", v2f64, v4i32>;
  defm VGATHERQPS : Gather<"Vgatherqps", "q.ps", v4f32, v2i64>;
  defm VGATHERQPD : Gather<"Vgatherqpd", "q.pd", v2f64, v2i64>;
  defm VPGATHERDDY : Gather<"Vpgatherdd", "d.d.256", v8i32, v8i32>;
  defm VPGATHERDQY : Gather<"Vpgatherdq", "d.q.256", v4i64, v4i32>;
  defm VPGATHERQDY : Gather<"Vpgatherqd", "q.d.256", v4i32, v4i64>;
  defm VPGATHERQQY : Gather<"Vpgatherqq", "q.q.256", v4i64, v4i64>;
  defm VGATHERDPSY : Gather<"Vgatherdps", "d.ps.256", v8f32, v8i32>;
  defm VGATHERDPDY : Gather<"Vgatherdpd", "d.pd.256", v4f64, v4i32>;
  defm VGATHERQPSY : Gather<"Vgatherqps", "q.ps.256", v4f32, v4i64>;
  defm VGATHERQPDY : Gather<"Vgatherqpd", "q.pd.256", v4f64, v4i64>;
}
