// 128-bit vectors. What has no pattern here is done lane by lane.

foreach type = VR128.RegTypes in {
  def : Pat<(type (load addr:$src)), (MOVUPSrm addr:$src)>;
  def : Pat<(store (type VR128:$src), addr:$dst), (MOVUPSmr addr:$dst, $src)>;
  foreach other = !listremove(VR128.RegTypes, [type]) in
    def : Pat<(type (bitconvert (other VR128:$x))), (COPY_TO_REGCLASS $x, VR128)>;
}

// Only a move may have a memory operand that is not aligned.
def aligned_load : PatFrag<(ops node:$p), (load node:$p), [{ Align >= 16 }]>;

multiclass Packed<string name, ValueType type, SDPatternOperator op, bit commutes = false,
                  list<Predicate> features = []> {
  defvar form = name # "_xmm_xmmm128";
  let Predicates = features in {
    let isCommutable = commutes in
    def rr : SseInPlace<form, XMM, XMM, [(set XMM:$dst, (type (op (type XMM:$lhs), XMM:$src)))]>;
    def rm : SseInPlace<form, XMM, f128mem,
                        [(set XMM:$dst, (type (op (type XMM:$lhs), (aligned_load addr:$src))))]> {
      let UnalignedPattern = [(set XMM:$dst, (type (op (type XMM:$lhs), (load addr:$src))))];
    }
  }
}

// $dst is a function of its old value, $lhs, of the inputs in `more`, and of an immediate.
class SseWithImmediate<string form, dag more, list<string> operands, Immediate immediate = u8imm>
    : Named<form, (outs XMM:$dst), !con((ins XMM:$lhs), more, (ins immediate:$imm)),
            !listconcat(["$dst"], operands, ["$imm"])> {
  let Constraints = "$lhs = $dst";
}

//===--- Integer arithmetic ----------------------------------------------------------------===//

defm PADDB : Packed<"Paddb", v16i8, add, true>;
defm PADDW : Packed<"Paddw", v8i16, add, true>;
defm PADDD : Packed<"Paddd", v4i32, add, true>;
defm PADDQ : Packed<"Paddq", v2i64, add, true>;
defm PSUBB : Packed<"Psubb", v16i8, sub>;
defm PSUBW : Packed<"Psubw", v8i16, sub>;
defm PSUBD : Packed<"Psubd", v4i32, sub>;
defm PSUBQ : Packed<"Psubq", v2i64, sub>;
defm PMULLW : Packed<"Pmullw", v8i16, mul, true>;
defm PMULLD : Packed<"Pmulld", v4i32, mul, true, [HasSSE41]>;
defm PMULHW : Packed<"Pmulhw", v8i16, mulhs, true>;
defm PMULHUW : Packed<"Pmulhuw", v8i16, mulhu, true>;

// The whole products of the low halves of 64-bit lanes.
class LongProduct<dag value> : SDNode<NAME, SDTIntBinOp, [SDNPCommutative]>, Means<(ops $a, $b), [value]>;
def X86pmuludq : LongProduct<(mul (and $a, 0xffffffff), (and $b, 0xffffffff))>;
def X86pmuldq : LongProduct<(mul (sra (shl $a, 32), 32), (sra (shl $b, 32), 32))>;
defm PMULUDQ : Packed<"Pmuludq", v2i64, X86pmuludq, true>;
defm PMULDQ : Packed<"Pmuldq", v2i64, X86pmuldq, true, [HasSSE41]>;

defm PADDSB : Packed<"Paddsb", v16i8, saddsat, true>;
defm PADDSW : Packed<"Paddsw", v8i16, saddsat, true>;
defm PADDUSB : Packed<"Paddusb", v16i8, uaddsat, true>;
defm PADDUSW : Packed<"Paddusw", v8i16, uaddsat, true>;
defm PSUBSB : Packed<"Psubsb", v16i8, ssubsat>;
defm PSUBSW : Packed<"Psubsw", v8i16, ssubsat>;
defm PSUBUSB : Packed<"Psubusb", v16i8, usubsat>;
defm PSUBUSW : Packed<"Psubusw", v8i16, usubsat>;

defm PMINUB : Packed<"Pminub", v16i8, umin, true>;
defm PMAXUB : Packed<"Pmaxub", v16i8, umax, true>;
defm PMINSW : Packed<"Pminsw", v8i16, smin, true>;
defm PMAXSW : Packed<"Pmaxsw", v8i16, smax, true>;
defm PMINSB : Packed<"Pminsb", v16i8, smin, true, [HasSSE41]>;
defm PMAXSB : Packed<"Pmaxsb", v16i8, smax, true, [HasSSE41]>;
defm PMINUW : Packed<"Pminuw", v8i16, umin, true, [HasSSE41]>;
defm PMAXUW : Packed<"Pmaxuw", v8i16, umax, true, [HasSSE41]>;
defm PMINSD : Packed<"Pminsd", v4i32, smin, true, [HasSSE41]>;
defm PMAXSD : Packed<"Pmaxsd", v4i32, smax, true, [HasSSE41]>;
defm PMINUD : Packed<"Pminud", v4i32, umin, true, [HasSSE41]>;
defm PMAXUD : Packed<"Pmaxud", v4i32, umax, true, [HasSSE41]>;

let Predicates = [HasSSSE3] in {
  def PABSBrr : Sse<"Pabsb_xmm_xmmm128", XMM, XMM, [(set XMM:$dst, (v16i8 (abs XMM:$src)))]>;
  def PABSWrr : Sse<"Pabsw_xmm_xmmm128", XMM, XMM, [(set XMM:$dst, (v8i16 (abs XMM:$src)))]>;
  def PABSDrr : Sse<"Pabsd_xmm_xmmm128", XMM, XMM, [(set XMM:$dst, (v4i32 (abs XMM:$src)))]>;
}

// These work on bits, so they serve every type.
multiclass PackedBits<string name, SDNode op> {
  defm NAME : Packed<name, v2i64, op, true>;
  foreach type = [v16i8, v8i16, v4i32] in {
    def : Pat<(type (op XMM:$a, XMM:$b)), (!cast<Instruction>(NAME # "rr") $a, $b)>;
    def : Pat<(type (op XMM:$a, (aligned_load addr:$b))), (!cast<Instruction>(NAME # "rm") $a, addr:$b)>;
  }
}
defm PAND : PackedBits<"Pand", and>;
defm POR : PackedBits<"Por", or>;
defm PXOR : PackedBits<"Pxor", xor>;

def and_not_first : PatFrag<(ops node:$a, node:$b), (and (xor node:$a, (splat_vector -1)), node:$b)>;
foreach type = integer_vectors in
  def : Pat<(type (and_not_first XMM:$a, XMM:$b)), (ANDNPSrr $a, $b)>;

// Every lane shifted by one count.
def SDTShiftLanes : SDTypeProfile<1, 2, [SDTCisVec<0>, SDTCisSameAs<1, 0>, SDTCisVT<2, i32>]>;
defvar lane_bits = (i32 (Computed<"Bits"> $x));
class ShiftLanes<SDNode op, dag all_out>
    : SDNode<NAME, SDTShiftLanes>,
      Means<(ops $x, $n), [(select (setult $n, lane_bits), (op $x, (splat_vector (zext $n))), all_out)]>;
def X86vshl : ShiftLanes<shl, (splat_vector 0)>;
def X86vsrl : ShiftLanes<srl, (splat_vector 0)>;
def X86vsra : ShiftLanes<sra, (sign_of $x)>;

class ShiftBySplat<ValueType type, SDNode op, SDNode by_count>
    : Combine<(type (op $x, (splat_vector $n))), (by_count $x, (i32 (zext $n)))>;

multiclass PackedShift<string name, ValueType type, SDNode op, SDNode by_count> {
  def ri : SseWithImmediate<name # "_xmm_imm8", (ins), []> {
    let Pattern = [(set XMM:$dst, (type (by_count XMM:$lhs, u8imm:$imm)))];
  }
  def rr : SseInPlace<name # "_xmm_xmmm128", XMM, XMM>,
           Gives<(type (by_count $lhs, (trunc (umin (i64 $src), 255))))>;
  def : Pat<(type (by_count XMM:$x, GR32:$n)),
            (!cast<Instruction>(NAME # "rr") $x, (COPY_TO_REGCLASS (MOVDI2SSrr $n), XMM))>;
  def : ShiftBySplat<type, op, by_count>;
}

defm PSLLW : PackedShift<"Psllw", v8i16, shl, X86vshl>;
defm PSLLD : PackedShift<"Pslld", v4i32, shl, X86vshl>;
defm PSLLQ : PackedShift<"Psllq", v2i64, shl, X86vshl>;
defm PSRLW : PackedShift<"Psrlw", v8i16, srl, X86vsrl>;
defm PSRLD : PackedShift<"Psrld", v4i32, srl, X86vsrl>;
defm PSRLQ : PackedShift<"Psrlq", v2i64, srl, X86vsrl>;
defm PSRAW : PackedShift<"Psraw", v8i16, sra, X86vsra>;
defm PSRAD : PackedShift<"Psrad", v4i32, sra, X86vsra>;

//===--- Comparisons -----------------------------------------------------------------------===//

defm PCMPEQB : Packed<"Pcmpeqb", v16i8, seteq, true>;
defm PCMPEQW : Packed<"Pcmpeqw", v8i16, seteq, true>;
defm PCMPEQD : Packed<"Pcmpeqd", v4i32, seteq, true>;
defm PCMPEQQ : Packed<"Pcmpeqq", v2i64, seteq, true, [HasSSE41]>;
defm PCMPGTB : Packed<"Pcmpgtb", v16i8, setgt>;
defm PCMPGTW : Packed<"Pcmpgtw", v8i16, setgt>;
defm PCMPGTD : Packed<"Pcmpgtd", v4i32, setgt>;
defm PCMPGTQ : Packed<"Pcmpgtq", v2i64, setgt, false, [HasSSE42]>;

class Blend<ValueType type, ValueType mask>
    : Pat<(type (vselect (mask XMM:$mask), XMM:$a, XMM:$b)),
          (XORPSrr (ANDPSrr (XORPSrr $a, $b), $mask), $b)>;

foreach type = integer_vectors in
  def : Blend<type, type>;

//===--- Floats ----------------------------------------------------------------------------===//

// The first operand's lane if it is less, or greater; otherwise the second's.
def X86vmin : SDNode<"X86vmin", SDTFPBinOp>, Means<(ops $a, $b), [(vselect (setolt $a, $b), $a, $b)]>;
def X86vmax : SDNode<"X86vmax", SDTFPBinOp>, Means<(ops $a, $b), [(vselect (setogt $a, $b), $a, $b)]>;

// The immediate of a comparison is a position in this list.
defvar float_tests = [SETOEQ, SETOLT, SETOLE, SETUO, SETUNE, SETUGE, SETUGT, SETO];
def float_test : Immediate<i32, [{ isUInt<3>(Imm) }]>;
class Compares<ValueType type, ValueType integers>
    : Gives<ByNumber<(i32 $imm), !foreach(test, float_tests, (integers (setcc (type $lhs), $src, test)))>.Value>;

multiclass PackedFloats<string letter, ValueType type, ValueType integers> {
  defm ADD#NAME : Packed<"Addp" # letter, type, fadd, true>;
  defm SUB#NAME : Packed<"Subp" # letter, type, fsub>;
  defm MUL#NAME : Packed<"Mulp" # letter, type, fmul, true>;
  defm DIV#NAME : Packed<"Divp" # letter, type, fdiv>;
  defm MIN#NAME : Packed<"Minp" # letter, type, X86vmin>;
  defm MAX#NAME : Packed<"Maxp" # letter, type, X86vmax>;
  def SQRT#NAME#"r" : Sse<"Sqrtp" # letter # "_xmm_xmmm128", XMM, XMM,
                          [(set XMM:$dst, (type (fsqrt XMM:$src)))]>;

  def CMP#NAME#"rri" : SseWithImmediate<"Cmpp" # letter # "_xmm_xmmm128_imm8", (ins XMM:$src), ["$src"], float_test>,
                       Compares<type, integers>;
  foreach n = !range(float_tests) in
    def : Pat<(integers (setcc (type XMM:$a), XMM:$b, float_tests[n])),
              (!cast<Instruction>("CMP" # NAME # "rri") $a, $b, n)>;
  def : Blend<type, integers>;
}

defm PS : PackedFloats<"s", v4f32, v4i32>;
defm PD : PackedFloats<"d", v2f64, v2i64>;
