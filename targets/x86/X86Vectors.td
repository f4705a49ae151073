// 128-bit vectors. What has no pattern here is done lane by lane.

foreach type = VR128.RegTypes in {
  def : Pat<(type (load addr:$src)), (MOVUPSrm addr:$src)>;
  def : Pat<(store (type VR128:$src), addr:$dst), (MOVUPSmr addr:$dst, $src)>;
  foreach other = !listremove(VR128.RegTypes, [type]) in
    def : Pat<(type (bitconvert (other VR128:$x))), (COPY_TO_REGCLASS $x, VR128)>;
}

defvar integer_vectors = [v16i8, v8i16, v4i32, v2i64];

// Only a move may have a memory operand that is not aligned.
def aligned_load : PatFrag<(ops node:$p), (load node:$p), [{ Align >= 16 }]>;

multiclass Packed<string name, ValueType type, SDPatternOperator op, bit commutes = false,
                  list<Predicate> features = []> {
  defvar form = name # "_xmm_xmmm128";
  let Predicates = features in {
    let isCommutable = commutes in
    def rr : SseInPlace<form, XMM, XMM, [(set XMM:$dst, (type (op (type XMM:$lhs), XMM:$src)))]>;
    def rm : SseInPlace<form, XMM, f128mem,
                        [(set XMM:$dst, (type (op (type XMM:$lhs), (aligned_load addr:$src))))]>;
  }
}

// $dst is a function of its old value, $lhs, of the inputs in `more`, and of an immediate.
class SseWithImmediate<string form, dag more, list<string> operands>
    : Named<form, (outs XMM:$dst), !con((ins XMM:$lhs), more, (ins u8imm:$imm)),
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
defm PMINSD : Packed<"Pminsd", v4i32, smin, true, [HasSSE41]>;
defm PMAXSD : Packed<"Pmaxsd", v4i32, smax, true, [HasSSE41]>;
defm PMINUD : Packed<"Pminud", v4i32, umin, true, [HasSSE41]>;
defm PMAXUD : Packed<"Pmaxud", v4i32, umax, true, [HasSSE41]>;

foreach type = integer_vectors in {
  def : Pat<(type (and XMM:$a, XMM:$b)), (ANDPSrr $a, $b)>;
  def : Pat<(type (or XMM:$a, XMM:$b)), (ORPSrr $a, $b)>;
  def : Pat<(type (xor XMM:$a, XMM:$b)), (XORPSrr $a, $b)>;
}

// Every lane shifted by one constant.
def SDTShiftLanes : SDTypeProfile<1, 2, [SDTCisVec<0>, SDTCisSameAs<1, 0>, SDTCisVT<2, i32>]>;
defvar lane_bits = (i32 (Computed<"Bits"> $x));
class ShiftLanes<SDNode op, dag all_out>
    : SDNode<NAME, SDTShiftLanes>,
      Means<(ops $x, $n), [(select (setult $n, lane_bits), (op $x, (splat_vector (zext $n))), all_out)]>;
def X86vshl : ShiftLanes<shl, (splat_vector 0)>;
def X86vsrl : ShiftLanes<srl, (splat_vector 0)>;
def X86vsra : ShiftLanes<sra, (sign_of $x)>;

multiclass PackedShift<string name, ValueType type, SDNode op, SDNode by_count> {
  defvar count = !cast<Immediate>("count" # type.ElementType.Size);
  def ri : SseWithImmediate<name # "_xmm_imm8", (ins), []> {
    let Pattern = [(set XMM:$dst, (type (by_count XMM:$lhs, u8imm:$imm)))];
  }
  def rr : SseInPlace<name # "_xmm_xmmm128", XMM, XMM>,
           Gives<(type (by_count $lhs, (trunc (umin (i64 $src), 255))))>;
  def : Pat<(type (by_count XMM:$x, GR32:$n)),
            (!cast<Instruction>(NAME # "rr") $x, (COPY_TO_REGCLASS (MOVDI2SSrr $n), XMM))>;
  def : Combine<(type (op $x, (splat_vector count:$n))), (by_count $x, (i32 (Computed<"Imm"> $n)))>;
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

foreach type = integer_vectors in {
  defvar top = !shl(-1, !sub(type.ElementType.Size, 1));
  def : Expansion<(type (setne (type $a), $b)), (not (type (seteq $a, $b)))>;
  def : Expansion<(type (setlt (type $a), $b)), (setgt $b, $a)>;
  def : Expansion<(type (setle (type $a), $b)), (not (type (setgt $a, $b)))>;
  def : Expansion<(type (setge (type $a), $b)), (not (type (setgt $b, $a)))>;
  def : Expansion<(type (setugt (type $a), $b)), (setgt (xor $a, top), (xor $b, top))>;
  def : Expansion<(type (setult (type $a), $b)), (setugt $b, $a)>;
  def : Expansion<(type (setule (type $a), $b)), (not (type (setugt $a, $b)))>;
  def : Expansion<(type (setuge (type $a), $b)), (not (type (setugt $b, $a)))>;

  def : Expansion<(type (smin $a, $b)), (vselect (type (setgt $a, $b)), $b, $a)>;
  def : Expansion<(type (smax $a, $b)), (vselect (type (setgt $a, $b)), $a, $b)>;
  def : Expansion<(type (umin $a, $b)), (vselect (type (setugt $a, $b)), $b, $a)>;
  def : Expansion<(type (umax $a, $b)), (vselect (type (setugt $a, $b)), $a, $b)>;
}

class Blend<ValueType type, ValueType mask>
    : Pat<(type (vselect (mask XMM:$mask), XMM:$a, XMM:$b)),
          (XORPSrr (ANDPSrr (XORPSrr $a, $b), $mask), $b)>;

foreach type = integer_vectors in
  def : Blend<type, type>;

//===--- Floats ----------------------------------------------------------------------------===//

multiclass PackedFloats<string letter, ValueType type, ValueType integers> {
  defm ADD#NAME : Packed<"Addp" # letter, type, fadd, true>;
  defm SUB#NAME : Packed<"Subp" # letter, type, fsub>;
  defm MUL#NAME : Packed<"Mulp" # letter, type, fmul, true>;
  defm DIV#NAME : Packed<"Divp" # letter, type, fdiv>;
  def SQRT#NAME#"r" : Sse<"Sqrtp" # letter # "_xmm_xmmm128", XMM, XMM,
                          [(set XMM:$dst, (type (fsqrt XMM:$src)))]>;

  defvar sign = !shl(-1, !sub(type.ElementType.Size, 1));
  def : Expansion<(type (fneg $x)), (bitconvert (xor (integers (bitconvert $x)), sign))>;
  def : Expansion<(type (fabs $x)), (bitconvert (and (integers (bitconvert $x)), !xor(sign, -1)))>;

  // The immediate is a position in this list.
  defvar tests = [SETOEQ, SETOLT, SETOLE, SETUO, SETUNE, SETUGE, SETUGT, SETO];
  def CMP#NAME#"rri" : SseWithImmediate<"Cmpp" # letter # "_xmm_xmmm128_imm8", (ins XMM:$src), ["$src"]>,
                       Gives<ByNumber<(and $imm, 7), !foreach(test, tests,
                                      (integers (setcc (type $lhs), $src, test)))>.Value>;
  foreach n = !range(tests) in
    def : Pat<(integers (setcc (type XMM:$a), XMM:$b, tests[n])),
              (!cast<Instruction>("CMP" # NAME # "rri") $a, $b, n)>;
  foreach names = [[SETOGT, SETOLT], [SETOGE, SETOLE], [SETULT, SETUGT], [SETULE, SETUGE]] in
    def : Expansion<(integers (setcc (type $a), $b, names[0])), (setcc $b, $a, names[1])>;
  def : Blend<type, integers>;
}

defm PS : PackedFloats<"s", v4f32, v4i32>;
defm PD : PackedFloats<"d", v2f64, v2i64>;

def CVTDQ2PSrr : Sse<"Cvtdq2ps_xmm_xmmm128", XMM, XMM,
                     [(set XMM:$dst, (v4f32 (sint_to_fp (v4i32 XMM:$src))))]>;
def CVTTPS2DQrr : Sse<"Cvttps2dq_xmm_xmmm128", XMM, XMM,
                      [(set XMM:$dst, (v4i32 (fp_to_sint (v4f32 XMM:$src))))]>;
