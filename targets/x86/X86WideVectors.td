// 256-bit vectors. AVX computes with floats, and AVX2 with integers too. What has no pattern here is
// done in halves. Names have a Y before the letters of their inputs.

let mayLoad = true in
def VMOVUPSYrm : AvxUnary<"Vmovups_ymm_ymmm256", VR256, f256mem>, Gives<(v4i64 (load $src))>;
def VMOVUPSYmr : Avx<"Vmovups_ymmm256_ymm", (outs), (ins f256mem:$dst, VR256:$src), ["$dst", "$src"]> {
  let Semantics = [(store (v4i64 $src), $dst)];
  let mayStore = true;
}
def VMOVAPSYrr : AvxUnary<"Vmovaps_ymm_ymmm256", VR256, VR256>, Gives<(v4i64 $src)>;

let hasSideEffects = true in
def VZEROUPPER : I<"VEX_Vzeroupper", (outs), (ins), "vzeroupper">, Requires<[HasAVX]>;
// SSE code is slow while the upper halves hold anything.
def : ClearUpperBits<VR256, [(VZEROUPPER)]>;

// No conditional move takes such a register, so a branch skips the move.
let Uses = [EFLAGS], Constraints = "$lhs = $dst" in
def CMOVNE_YMM : Pseudo<(outs VR256:$dst), (ins VR256:$lhs, VR256:$src),
                        [(JE_1 $done), (VMOVAPSYrr $dst, $src), (label $done)]>,
                 Gives<(v4i64 (X86cmovne $lhs, $src, EFLAGS))>, Requires<[HasAVX]>;

foreach type = VR256.RegTypes in {
  def : Pat<(type (load addr:$src)), (VMOVUPSYrm addr:$src)>;
  def : Pat<(store (type VR256:$src), addr:$dst), (VMOVUPSYmr addr:$dst, $src)>;
  def : Pat<(type (X86cmovne VR256:$a, VR256:$b, EFLAGS)), (CMOVNE_YMM $a, $b)>;
  foreach other = !listremove(VR256.RegTypes, [type]) in
    def : Pat<(type (bitconvert (other VR256:$x))), (COPY_TO_REGCLASS $x, VR256)>;
}

multiclass Wide<string name, ValueType type, SDPatternOperator op> {
  defvar form = name # "_ymm_ymm_ymmm256";
  let Predicates = [!if(type.isFP, HasAVX, HasAVX2)] in {
    def Yrr : AvxBinary<form, VR256, VR256, [(set VR256:$dst, (type (op (type VR256:$lhs), VR256:$src)))]>;
    def Yrm : AvxBinary<form, VR256, f256mem, [(set VR256:$dst, (type (op (type VR256:$lhs), (load addr:$src))))]>;
  }
}

//===--- Bits ------------------------------------------------------------------------------===//

multiclass WideBits<string name, SDPatternOperator op> {
  defvar form = name # "_ymm_ymm_ymmm256";
  def Yrr : AvxBinary<form, VR256>, Gives<(v4i64 (op $lhs, $src))>;
  let mayLoad = true in
  def Yrm : AvxBinary<form, VR256, f256mem>, Gives<(v4i64 (op $lhs, (load $src)))>;
  foreach type = wide_integers in {
    def : Pat<(type (op VR256:$a, VR256:$b)), (!cast<Instruction>(NAME # "Yrr") $a, $b)>;
    def : Pat<(type (op VR256:$a, (load addr:$b))), (!cast<Instruction>(NAME # "Yrm") $a, addr:$b)>;
  }
}
defm VANDPS : WideBits<"Vandps", and>;
defm VORPS : WideBits<"Vorps", or>;
defm VXORPS : WideBits<"Vxorps", xor>;
defm VANDNPS : WideBits<"Vandnps", and_not_first>;

class WideBlend<ValueType type, ValueType mask>
    : Pat<(type (vselect (mask VR256:$mask), VR256:$a, VR256:$b)),
          (VXORPSYrr (VANDPSYrr (VXORPSYrr $a, $b), $mask), $b)>;

//===--- Integers --------------------------------------------------------------------------===//

defm VPADDB : Wide<"Vpaddb", v32i8, add>;
defm VPADDW : Wide<"Vpaddw", v16i16, add>;
defm VPADDD : Wide<"Vpaddd", v8i32, add>;
defm VPADDQ : Wide<"Vpaddq", v4i64, add>;
defm VPSUBB : Wide<"Vpsubb", v32i8, sub>;
defm VPSUBW : Wide<"Vpsubw", v16i16, sub>;
defm VPSUBD : Wide<"Vpsubd", v8i32, sub>;
defm VPSUBQ : Wide<"Vpsubq", v4i64, sub>;
defm VPMULLW : Wide<"Vpmullw", v16i16, mul>;
defm VPMULLD : Wide<"Vpmulld", v8i32, mul>;
defm VPMULHW : Wide<"Vpmulhw", v16i16, mulhs>;
defm VPMULHUW : Wide<"Vpmulhuw", v16i16, mulhu>;
defm VPMULUDQ : Wide<"Vpmuludq", v4i64, X86pmuludq>;
defm VPMULDQ : Wide<"Vpmuldq", v4i64, X86pmuldq>;

defm VPADDSB : Wide<"Vpaddsb", v32i8, saddsat>;
defm VPADDSW : Wide<"Vpaddsw", v16i16, saddsat>;
defm VPADDUSB : Wide<"Vpaddusb", v32i8, uaddsat>;
defm VPADDUSW : Wide<"Vpaddusw", v16i16, uaddsat>;
defm VPSUBSB : Wide<"Vpsubsb", v32i8, ssubsat>;
defm VPSUBSW : Wide<"Vpsubsw", v16i16, ssubsat>;
defm VPSUBUSB : Wide<"Vpsubusb", v32i8, usubsat>;
defm VPSUBUSW : Wide<"Vpsubusw", v16i16, usubsat>;

defm VPMINSB : Wide<"Vpminsb", v32i8, smin>;
defm VPMINSW : Wide<"Vpminsw", v16i16, smin>;
defm VPMINSD : Wide<"Vpminsd", v8i32, smin>;
defm VPMINUB : Wide<"Vpminub", v32i8, umin>;
defm VPMINUW : Wide<"Vpminuw", v16i16, umin>;
defm VPMINUD : Wide<"Vpminud", v8i32, umin>;
defm VPMAXSB : Wide<"Vpmaxsb", v32i8, smax>;
defm VPMAXSW : Wide<"Vpmaxsw", v16i16, smax>;
defm VPMAXSD : Wide<"Vpmaxsd", v8i32, smax>;
defm VPMAXUB : Wide<"Vpmaxub", v32i8, umax>;
defm VPMAXUW : Wide<"Vpmaxuw", v16i16, umax>;
defm VPMAXUD : Wide<"Vpmaxud", v8i32, umax>;

defm VPCMPEQB : Wide<"Vpcmpeqb", v32i8, seteq>;
defm VPCMPEQW : Wide<"Vpcmpeqw", v16i16, seteq>;
defm VPCMPEQD : Wide<"Vpcmpeqd", v8i32, seteq>;
defm VPCMPEQQ : Wide<"Vpcmpeqq", v4i64, seteq>;
defm VPCMPGTB : Wide<"Vpcmpgtb", v32i8, setgt>;
defm VPCMPGTW : Wide<"Vpcmpgtw", v16i16, setgt>;
defm VPCMPGTD : Wide<"Vpcmpgtd", v8i32, setgt>;
defm VPCMPGTQ : Wide<"Vpcmpgtq", v4i64, setgt>;

class WideUnary<string name, ValueType type, SDNode op, ValueType from = type>
    : AvxUnary<name # Held<type>.Reg # Held<from>.RegOrMem, Held<type>.RC, Held<from>.RC,
               [(set Held<type>.RC:$dst, (type (op (from Held<from>.RC:$src))))]>;

let Predicates = [HasAVX2] in {
  def VPABSBYrr : WideUnary<"Vpabsb", v32i8, abs>;
  def VPABSWYrr : WideUnary<"Vpabsw", v16i16, abs>;
  def VPABSDYrr : WideUnary<"Vpabsd", v8i32, abs>;
}

def V_SET0Y : Pseudo<(outs VR256:$dst), (ins), [(VXORPSYrr $dst, $dst, $dst)]>, Gives<(v4i64 0)>, Requires<[HasAVX]>;
def V_SETALLONESY : Pseudo<(outs VR256:$dst), (ins), [(VPCMPEQDYrr $dst, $dst, $dst)]>, Gives<(v4i64 -1)>,
                    Requires<[HasAVX2]>;

foreach type = wide_integers in {
  def : WideBlend<type, type>;
  def : Pat<(type (splat_vector 0)), (V_SET0Y)>;
  def : Pat<(type (splat_vector -1)), (V_SETALLONESY)>;
}

//===--- Shifts ----------------------------------------------------------------------------===//

let Predicates = [HasAVX2] in
multiclass WideShift<string name, ValueType type, SDNode op, SDNode by_count> {
  def Yri : AvxUnaryWithImmediate<name # "_ymm_ymm_imm8", VR256> {
    let Pattern = [(set VR256:$dst, (type (by_count VR256:$src, u8imm:$imm)))];
  }
  def Yrr : AvxBinary<name # "_ymm_ymm_xmmm128", VR256, XMM>,
            Gives<(type (by_count $lhs, (trunc (umin (i64 $src), 255))))>;
  def : Pat<(type (by_count VR256:$x, GR32:$n)),
            (!cast<Instruction>(NAME # "Yrr") $x, (COPY_TO_REGCLASS (MOVDI2SSrr $n), XMM))>;
  def : ShiftBySplat<type, op, by_count>;
}

defm VPSLLW : WideShift<"Vpsllw", v16i16, shl, X86vshl>;
defm VPSLLD : WideShift<"Vpslld", v8i32, shl, X86vshl>;
defm VPSLLQ : WideShift<"Vpsllq", v4i64, shl, X86vshl>;
defm VPSRLW : WideShift<"Vpsrlw", v16i16, srl, X86vsrl>;
defm VPSRLD : WideShift<"Vpsrld", v8i32, srl, X86vsrl>;
defm VPSRLQ : WideShift<"Vpsrlq", v4i64, srl, X86vsrl>;
defm VPSRAW : WideShift<"Vpsraw", v16i16, sra, X86vsra>;
defm VPSRAD : WideShift<"Vpsrad", v8i32, sra, X86vsra>;

// Shifts each lane by its own count.
multiclass ShiftByLanes<string name, string intrinsic, SDNode op, ValueType short, ValueType long> {
  foreach type = [short, long] in let Predicates = [HasAVX2] in {
    defvar held = Held<type>;
    defvar width = type.ElementType.Size;
    defvar all_out = !if(!eq(op, sra), (sra $a, !sub(width, 1)), (type 0));
    defvar shift = Computes<"avx2." # intrinsic # !if(held.IsWide, ".256", ""), type, [type, type],
                            (vselect (type (setult $b, width)), (op $a, $b), all_out)>;
    defvar suffix = !if(held.IsWide, "Yrr", "rr");
    def suffix#"" : AvxBinary<name # held.Reg # held.Reg # held.RegOrMem, held.RC, held.RC,
                              [(set held.RC:$dst, (shift held.RC:$lhs, held.RC:$src))]>;
    def : Pat<(type (op held.RC:$x, held.RC:$n)), (!cast<Instruction>(NAME # suffix) $x, $n)>;
  }
}
defm VPSLLVD : ShiftByLanes<"Vpsllvd", "psllv.d", shl, v4i32, v8i32>;
defm VPSLLVQ : ShiftByLanes<"Vpsllvq", "psllv.q", shl, v2i64, v4i64>;
defm VPSRLVD : ShiftByLanes<"Vpsrlvd", "psrlv.d", srl, v4i32, v8i32>;
defm VPSRLVQ : ShiftByLanes<"Vpsrlvq", "psrlv.q", srl, v2i64, v4i64>;
defm VPSRAVD : ShiftByLanes<"Vpsravd", "psrav.d", sra, v4i32, v8i32>;

//===--- Floats ----------------------------------------------------------------------------===//

multiclass WideFloats<string letter, ValueType type, ValueType integers> {
  defm VADD#NAME : Wide<"Vaddp" # letter, type, fadd>;
  defm VSUB#NAME : Wide<"Vsubp" # letter, type, fsub>;
  defm VMUL#NAME : Wide<"Vmulp" # letter, type, fmul>;
  defm VDIV#NAME : Wide<"Vdivp" # letter, type, fdiv>;
  defm VMIN#NAME : Wide<"Vminp" # letter, type, X86vmin>;
  defm VMAX#NAME : Wide<"Vmaxp" # letter, type, X86vmax>;
  def VSQRT#NAME#"Yr" : WideUnary<"Vsqrtp" # letter, type, fsqrt>;

  def VCMP#NAME#"Yrri" : AvxBinaryWithImmediate<"Vcmpp" # letter # "_ymm_ymm_ymmm256_imm8", VR256, VR256, float_test>,
                         Compares<type, integers>;
  foreach n = !range(float_tests) in
    def : Pat<(integers (setcc (type VR256:$a), VR256:$b, float_tests[n])),
              (!cast<Instruction>("VCMP" # NAME # "Yrri") $a, $b, n)>;
  def : WideBlend<type, integers>;
}

defm PS : WideFloats<"s", v8f32, v8i32>;
defm PD : WideFloats<"d", v4f64, v4i64>;

//===--- Conversions -----------------------------------------------------------------------===//

def VCVTDQ2PSYrr : WideUnary<"Vcvtdq2ps", v8f32, sint_to_fp, v8i32>;
def VCVTDQ2PDYrr : WideUnary<"Vcvtdq2pd", v4f64, sint_to_fp, v4i32>;
def VCVTTPS2DQYrr : WideUnary<"Vcvttps2dq", v8i32, fp_to_sint, v8f32>;
def VCVTTPD2DQYrr : WideUnary<"Vcvttpd2dq", v4i32, fp_to_sint, v4f64>;
def VCVTPS2PDYrr : WideUnary<"Vcvtps2pd", v4f64, fpextend, v4f32>;
def VCVTPD2PSYrr : WideUnary<"Vcvtpd2ps", v4f32, fpround, v4f64>;

let Predicates = [HasAVX2] in
multiclass WideExtension<string name, ValueType to, ValueType from, SDNode op> {
  defvar read = FirstLanes<from, to.nElem>;
  defvar form = name # "_ymm_xmmm" # read.Bits;
  def Yrr : AvxUnary<form, VR256, XMM, [(set VR256:$dst, (to (op (from XMM:$src))))]>;
  def Yrm : AvxUnary<form, VR256, read.Mem, [(set VR256:$dst, (to (op read.Loaded)))]>;
}

defm VPMOVZXBW : WideExtension<"Vpmovzxbw", v16i16, v16i8, zext>;
defm VPMOVZXBD : WideExtension<"Vpmovzxbd", v8i32, v16i8, zext_invec>;
defm VPMOVZXBQ : WideExtension<"Vpmovzxbq", v4i64, v16i8, zext_invec>;
defm VPMOVZXWD : WideExtension<"Vpmovzxwd", v8i32, v8i16, zext>;
defm VPMOVZXWQ : WideExtension<"Vpmovzxwq", v4i64, v8i16, zext_invec>;
defm VPMOVZXDQ : WideExtension<"Vpmovzxdq", v4i64, v4i32, zext>;
defm VPMOVSXBW : WideExtension<"Vpmovsxbw", v16i16, v16i8, sext>;
defm VPMOVSXBD : WideExtension<"Vpmovsxbd", v8i32, v16i8, sext_invec>;
defm VPMOVSXBQ : WideExtension<"Vpmovsxbq", v4i64, v16i8, sext_invec>;
defm VPMOVSXWD : WideExtension<"Vpmovsxwd", v8i32, v8i16, sext>;
defm VPMOVSXWQ : WideExtension<"Vpmovsxwq", v4i64, v8i16, sext_invec>;
defm VPMOVSXDQ : WideExtension<"Vpmovsxdq", v4i64, v4i32, sext>;
