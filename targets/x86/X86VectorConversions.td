// Conversions of 128-bit vectors. Where the lanes change their width, only the first ones take part.

class Converts<string form, ValueType to, ValueType from, SDNode op>
    : Sse<form, XMM, XMM, [(set XMM:$dst, (to (op (from XMM:$src))))]>;

def CVTDQ2PSrr : Converts<"Cvtdq2ps_xmm_xmmm128", v4f32, v4i32, sint_to_fp>;
def CVTDQ2PDrr : Converts<"Cvtdq2pd_xmm_xmmm64", v2f64, v4i32, sint_to_fp_invec>;
def CVTTPS2DQrr : Converts<"Cvttps2dq_xmm_xmmm128", v4i32, v4f32, fp_to_sint>;
def CVTTPD2DQrr : Converts<"Cvttpd2dq_xmm_xmmm128", v4i32, v2f64, fp_to_sint_invec>;
def CVTPS2PDrr : Converts<"Cvtps2pd_xmm_xmmm64", v2f64, v4f32, fpextend_invec>;
def CVTPD2PSrr : Converts<"Cvtpd2ps_xmm_xmmm128", v4f32, v2f64, fpround_invec>;

// A vector whose first `count` lanes come from $src. The core loads a short one as a float.
class FirstLanes<ValueType type, int count> {
  int Bits = !mul(count, type.ElementType.Size);
  Memory Mem = !cast<Memory>("i" # Bits # "mem");
  defvar floats = !if(!eq(Bits, 64), v2f64, v4f32);
  dag Loaded = !if(!eq(Bits, 128), (type (load addr:$src)),
                   (type (bitconvert (floats (insertelt (undef), (load addr:$src), 0)))));
}

let Predicates = [HasSSE41] in
multiclass LaneExtension<string name, ValueType to, ValueType from, SDNode op> {
  defvar read = FirstLanes<from, to.nElem>;
  defvar form = name # "_xmm_xmmm" # read.Bits;
  def rr : Converts<form, to, from, op>;
  if !ge(read.Bits, 32) then
    def rm : Sse<form, XMM, read.Mem, [(set XMM:$dst, (to (op read.Loaded)))]>;
}

defm PMOVZXBW : LaneExtension<"Pmovzxbw", v8i16, v16i8, zext_invec>;
defm PMOVZXBD : LaneExtension<"Pmovzxbd", v4i32, v16i8, zext_invec>;
defm PMOVZXBQ : LaneExtension<"Pmovzxbq", v2i64, v16i8, zext_invec>;
defm PMOVZXWD : LaneExtension<"Pmovzxwd", v4i32, v8i16, zext_invec>;
defm PMOVZXWQ : LaneExtension<"Pmovzxwq", v2i64, v8i16, zext_invec>;
defm PMOVZXDQ : LaneExtension<"Pmovzxdq", v2i64, v4i32, zext_invec>;
defm PMOVSXBW : LaneExtension<"Pmovsxbw", v8i16, v16i8, sext_invec>;
defm PMOVSXBD : LaneExtension<"Pmovsxbd", v4i32, v16i8, sext_invec>;
defm PMOVSXBQ : LaneExtension<"Pmovsxbq", v2i64, v16i8, sext_invec>;
defm PMOVSXWD : LaneExtension<"Pmovsxwd", v4i32, v8i16, sext_invec>;
defm PMOVSXWQ : LaneExtension<"Pmovsxwq", v2i64, v8i16, sext_invec>;
defm PMOVSXDQ : LaneExtension<"Pmovsxdq", v2i64, v4i32, sext_invec>;

//===--- Packing ---------------------------------------------------------------------------===//

// The lanes of both inputs, each brought within `least` and `most`, at half the width.
class Clamped<ValueType type, int least, int most> : PatFrag<(ops node:$x), (smin (smax (type node:$x), least), most)>;
class PackIntrinsic<string name, ValueType narrow, ValueType wide, PatFrag clamped>
    : Computes<name, narrow, [wide, wide], (even_lanes (bitconvert (clamped $a)), (bitconvert (clamped $b)))>;
def X86packsswb : PackIntrinsic<"sse2.packsswb.128", v16i8, v8i16, Clamped<v8i16, -128, 127>>;
def X86packuswb : PackIntrinsic<"sse2.packuswb.128", v16i8, v8i16, Clamped<v8i16, 0, 255>>;
def X86packssdw : PackIntrinsic<"sse2.packssdw.128", v8i16, v4i32, Clamped<v4i32, -32768, 32767>>;
def X86packusdw : PackIntrinsic<"sse41.packusdw", v8i16, v4i32, Clamped<v4i32, 0, 65535>>;

class Pack<string form, Intrinsic packed>
    : SseInPlace<form # "_xmm_xmmm128", XMM, XMM, [(set XMM:$dst, (packed XMM:$lhs, XMM:$src))]>;
def PACKSSWBrr : Pack<"Packsswb", X86packsswb>;
def PACKUSWBrr : Pack<"Packuswb", X86packuswb>;
def PACKSSDWrr : Pack<"Packssdw", X86packssdw>;
def PACKUSDWrr : Pack<"Packusdw", X86packusdw>, Requires<[HasSSE41]>;

// Every other lane, extended over its neighbour, so that packing leaves it as it is.
class LanesOfPairs<ValueType type, ValueType pairs> {
  defvar width = type.ElementType.Size;
  PatFrag Even = PatFrag<(ops node:$x), (and (pairs (bitconvert node:$x)), !sub(!shl(1, width), 1))>;
  PatFrag Odd = PatFrag<(ops node:$x), (X86vsrl (pairs (bitconvert node:$x)), width)>;
}
multiclass EveryOtherLane<ValueType type, ValueType pairs, Intrinsic pack> {
  defvar lanes = LanesOfPairs<type, pairs>;
  def : Expansion<(type (even_lanes $a, $b)), (pack (lanes.Even $a), (lanes.Even $b))>;
  def : Expansion<(type (odd_lanes $a, $b)), (pack (lanes.Odd $a), (lanes.Odd $b))>;
}
defm : EveryOtherLane<v16i8, v8i16, X86packuswb>;
defm : EveryOtherLane<v8i16, v4i32, X86packusdw>;

let Predicates = [NoSSE41] in {
  def : Pat<(v8i16 (even_lanes XMM:$a, XMM:$b)), (PACKSSDWrr (PSRADri (PSLLDri $a, 16), 16), (PSRADri (PSLLDri $b, 16), 16))>;
  def : Pat<(v8i16 (odd_lanes XMM:$a, XMM:$b)), (PACKSSDWrr (PSRADri $a, 16), (PSRADri $b, 16))>;
}
