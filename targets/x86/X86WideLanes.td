// Moving the lanes of 256-bit vectors. Most instructions keep each lane within its half.

class HalfOf<ValueType type> {
  ValueType Type = !cast<ValueType>("v" # !div(type.nElem, 2) # !cast<string>(type.ElementType));
}

//===--- Halves ----------------------------------------------------------------------------===//

def half_number : Immediate<i32, [{ isUInt<1>(Imm) }]>;
class Halves<dag vector> {
  dag Lower = (v2i64 (lower_lanes vector));
  dag Upper = (v2i64 (upper_lanes vector));
}
defvar of_lhs = Halves<(v4i64 $lhs)>;
defvar of_src = Halves<(v4i64 $src)>;

def VEXTRACTF128rri : AvxUnaryWithImmediate<"Vextractf128_xmmm128_ymm_imm8", XMM, VR256, half_number>,
                      Gives<ByNumber<(i32 $imm), [of_src.Lower, of_src.Upper]>.Value>;
def VINSERTF128rri : AvxBinaryWithImmediate<"Vinsertf128_ymm_ymm_xmmm128_imm8", VR256, XMM, half_number>,
                     Gives<ByNumber<(i32 $imm), [(v4i64 (concat_vectors (v2i64 $src), of_lhs.Upper)),
                                                 (v4i64 (concat_vectors of_lhs.Lower, (v2i64 $src)))]>.Value>;

// Each half of the result is the one of four that a digit of $imm picks.
def two_halves : Immediate<i32, [{ Imm & !0x33 == 0 }]>;
defvar four_halves = [of_lhs.Lower, of_lhs.Upper, of_src.Lower, of_src.Upper];
def VPERM2F128rri : AvxBinaryWithImmediate<"Vperm2f128_ymm_ymm_ymmm256_imm8", VR256, VR256, two_halves>,
                    Gives<(v4i64 (concat_vectors (v2i64 ByNumber<(and (i32 $imm), 3), four_halves>.Value),
                                                 (v2i64 ByNumber<(srl (i32 $imm), 4), four_halves>.Value)))>;

foreach type = VR256.RegTypes in {
  defvar half = HalfOf<type>.Type;
  def : Pat<(half (lower_lanes (type VR256:$v))), (COPY_TO_REGCLASS $v, XMM)>, Requires<[HasAVX]>;
  def : Pat<(half (upper_lanes (type VR256:$v))), (VEXTRACTF128rri $v, 1)>;
  def : Pat<(type (concat_vectors (half XMM:$a), (undef))), (COPY_TO_REGCLASS $a, VR256)>;
  def : Pat<(type (concat_vectors (half XMM:$a), XMM:$b)), (VINSERTF128rri (COPY_TO_REGCLASS $a, VR256), $b, 1)>;
  def : Pat<(type (concat_vectors (half (upper_lanes (type VR256:$a))), (upper_lanes (type VR256:$b)))),
            (VPERM2F128rri $a, $b, 0x31)>;
}

//===--- Broadcasts ------------------------------------------------------------------------===//

multiclass Broadcast<string name, ValueType short, ValueType long, list<Predicate> mode = []> {
  defvar lane = short.ElementType;
  foreach type = [short, long] in let Predicates = [HasAVX2] in {
    defvar held = Held<type>;
    defvar infix = !if(held.IsWide, "Y", "");
    defvar form = name # held.Reg # "_xmmm" # lane.Size;
    def infix#"rr" : AvxUnary<form, held.RC, XMM>, Gives<(type (splat_vector (extractelt (short $src), 0)))>;
    def infix#"rm" : AvxUnary<form, held.RC, !cast<Memory>("i" # lane.Size # "mem")>,
                     Gives<(type (splat_vector (load $src)))> { let mayLoad = true; }

    defvar floats = !if(!ge(lane.Size, 32), [!cast<ValueType>("v" # type.nElem # "f" # lane.Size)], []<ValueType>);
    foreach each = [type] # floats in let AddedComplexity = 1, Predicates = [HasAVX2] # !if(each.isFP, []<Predicate>, mode) in {
      def : Pat<(each (splat_vector each.ElementType:$x)),
                (!cast<Instruction>(NAME # infix # "rr") LowLane<each.ElementType, "x">.Value)>;
      def : Pat<(each (splat_vector (load addr:$p))), (!cast<Instruction>(NAME # infix # "rm") addr:$p)>;
    }
  }
}
defm VPBROADCASTB : Broadcast<"Vpbroadcastb", v16i8, v32i8>;
defm VPBROADCASTW : Broadcast<"Vpbroadcastw", v8i16, v16i16>;
defm VPBROADCASTD : Broadcast<"Vpbroadcastd", v4i32, v8i32>;
defm VPBROADCASTQ : Broadcast<"Vpbroadcastq", v2i64, v4i64, [In64BitMode]>;

//===--- Shuffles of four and eight lanes --------------------------------------------------===//

class ShuffleIf<code holds> : PatFrag<(ops node:$a, node:$b), (vector_shuffle node:$a, node:$b), holds>;

// Lane `n` of $lhs or of $src, as that bit of $imm says.
class Blended<ValueType type>
    : Lanes<type, !foreach(n, !range(type.nElem), (select (seteq (and (i32 $imm), !shl(1, n)), 0),
                                                          (extractelt (type $lhs), n), (extractelt (type $src), n)))>;
// The lane that field `n` of $imm picks, counting from `first`.
class PickedFrom<dag vector, int first, int n, int width> {
  dag Lane = (extractelt vector, (add (and (srl $imm, !mul(n, width)), !sub(!shl(1, width), 1)), first));
}

def VBLENDPSYrri : AvxBinaryWithImmediate<"Vblendps_ymm_ymm_ymmm256_imm8", VR256>, Blended<v8i32>;
def VBLENDPDYrri : AvxBinaryWithImmediate<"Vblendpd_ymm_ymm_ymmm256_imm8", VR256>, Blended<v4i64>;
def VSHUFPSYrri : AvxBinaryWithImmediate<"Vshufps_ymm_ymm_ymmm256_imm8", VR256>,
                  Lanes<v8i32, !foreach(n, !range(8), PickedFrom<!if(!and(n, 2), (v8i32 $src), (v8i32 $lhs)),
                                                                 !and(n, 4), !and(n, 3), 2>.Lane)>;
def VSHUFPDYrri : AvxBinaryWithImmediate<"Vshufpd_ymm_ymm_ymmm256_imm8", VR256>,
                  Lanes<v4i64, !foreach(n, !range(4), PickedFrom<!if(!and(n, 1), (v4i64 $src), (v4i64 $lhs)),
                                                                 !and(n, 2), n, 1>.Lane)>;
def VPERMQYri : AvxUnaryWithImmediate<"Vpermq_ymm_ymmm256_imm8", VR256>, Requires<[HasAVX2]>,
                Lanes<v4i64, !foreach(n, !range(4), Picked<(v4i64 $src), n>.Lane)>;

// One bit of each of the first four bytes.
def gathered_bits : Function<["bytes"], [{ bytes & 1 | bytes >> 7 & 2 | bytes >> 14 & 4 | bytes >> 21 & 8 }]>;
def halves_are_alike : Function<["lanes"], [{ lanes >> 32 == (lanes & 0xffffffff) + 0x04040404 }]>;
class OfLanes<code value> : SDNodeXForm<vector_shuffle, value>;

def : Pat<(v4i64 (Shuffle<"0x03030303", "0x03020100">:$lanes VR256:$a, VR256:$b)),
          (VBLENDPDYrri $a, $b, (OfLanes<"gathered_bits(Imm >> 2)"> $lanes))> { let AddedComplexity = 2; }
def : Pat<(v4i64 (Shuffle<"0x06060606", "0x06020400">:$lanes VR256:$a, VR256:$b)),
          (VSHUFPDYrri $a, $b, (OfLanes<"gathered_bits(Imm)"> $lanes))> { let AddedComplexity = 1; }
def : Pat<(v4i64 (Shuffle<"0x06060606", "0x02020000">:$lanes VR256:$a, VR256:$b)),
          (VSHUFPDYrri $a, $a, (OfLanes<"gathered_bits(Imm)"> $lanes))> { let AddedComplexity = 1; }
def : Pat<(v4i64 (Shuffle<"0x04040404", "0">:$lanes VR256:$a, VR256:$b)), (VPERMQYri $a, (four_lanes $lanes))>;
def : Pat<(v4i64 (ShuffleIf<"Imm & 0x01010101 == 0x01000100 && (Imm >> 8 ^ Imm) & 0x060006 == 0">:$lanes VR256:$a, VR256:$b)),
          (VPERM2F128rri $a, $b, (OfLanes<"Imm >> 1 & 3 | Imm >> 13 & 0x30"> $lanes))>;

def : Pat<(v8i32 (Shuffle<"0x0707070707070707", "0x0706050403020100">:$lanes VR256:$a, VR256:$b)),
          (VBLENDPSYrri $a, $b, (OfLanes<"gathered_bits(Imm >> 3) | gathered_bits(Imm >> 35) << 4"> $lanes))>;
def : Pat<(v8i32 (ShuffleIf<"halves_are_alike(Imm) && Imm & 0x0c0c0c0c == 0">:$lanes VR256:$a, VR256:$b)),
          (VSHUFPSYrri $a, $a, (four_lanes $lanes))>;
def : Pat<(v8i32 (ShuffleIf<"halves_are_alike(Imm) && Imm & 0x0c0c0c0c == 0x08080000">:$lanes VR256:$a, VR256:$b)),
          (VSHUFPSYrri $a, $b, (four_lanes $lanes))>;

def X86permd : Computes<"avx2.permd", v8i32, [v8i32, v8i32], (pick_lanes $a, (and $b, 7))>;
def X86permps : Computes<"avx2.permps", v8f32, [v8f32, v8i32], (bitconvert (X86permd (bitconvert $a), $b))>;
def VPERMDYrr : AvxBinary<"Vpermd_ymm_ymm_ymmm256", VR256, VR256, [(set VR256:$dst, (X86permd VR256:$src, VR256:$lhs))]>,
                Requires<[HasAVX2]>;
def : Pat<(X86permps VR256:$v, VR256:$places), (VPERMDYrr $places, $v)>;
def : Pat<(v8i32 (pick_lanes VR256:$v, VR256:$places)), (VPERMDYrr $places, $v)>;

def X86wide_pshufb : Computes<"avx2.pshuf.b", v32i8, [v32i8, v32i8], (pick_bytes_by_half $a, (and $b, -113))>;
defm VPSHUFB : Wide<"Vpshufb", v32i8, X86wide_pshufb>;
def : Pat<(v32i8 (pick_bytes_by_half VR256:$v, VR256:$places)), (VPSHUFBYrr $v, $places)>;

//===--- Interleaving and packing ----------------------------------------------------------===//

// `op` of the lower halves of $a and $b, and then of the upper ones.
class InHalves<SDPatternOperator op, ValueType to, ValueType from = to> {
  defvar half = HalfOf<from>.Type;
  dag Value = (concat_vectors (HalfOf<to>.Type (op (half (lower_lanes $a)), (half (lower_lanes $b)))),
                              (HalfOf<to>.Type (op (half (upper_lanes $a)), (half (upper_lanes $b)))));
}
class Unpack<string name, ValueType type, SDNode op>
    : SDNode<name, SDTUniform<2, [SDTCisVT<0, type>]>>, Means<(ops $a, $b), [InHalves<op, type>.Value]>;

multiclass WideInterleave<string lanes, ValueType type> {
  defvar half = HalfOf<type>.Type;
  defvar low = Unpack<"X86unpckl" # lanes, type, interleave_low>;
  defvar high = Unpack<"X86unpckh" # lanes, type, interleave_high>;
  defm VPUNPCKL#NAME : Wide<"Vpunpckl" # lanes, type, low>;
  defm VPUNPCKH#NAME : Wide<"Vpunpckh" # lanes, type, high>;
  def : Expansion<(type (interleave_low $a, $b)),
                  (concat_vectors (half (lower_lanes (low $a, $b))), (lower_lanes (high $a, $b)))>;
  def : Expansion<(type (interleave_high $a, $b)),
                  (concat_vectors (half (upper_lanes (low $a, $b))), (upper_lanes (high $a, $b)))>;
}
defm BW : WideInterleave<"bw", v32i8>;
defm WD : WideInterleave<"wd", v16i16>;
defm DQ : WideInterleave<"dq", v8i32>;
defm QDQ : WideInterleave<"qdq", v4i64>;
def : Pat<(v8i32 (ShuffleIf<"Imm == 0x0d050c0409010800"> VR256:$a, VR256:$b)), (VPUNPCKLDQYrr $a, $b)>;
def : Pat<(v8i32 (ShuffleIf<"Imm == 0x0f070e060b030a02"> VR256:$a, VR256:$b)), (VPUNPCKHDQYrr $a, $b)>;

class WidePack<string name, ValueType to, ValueType from, Intrinsic pack>
    : Computes<"avx2." # name, to, [from, from], InHalves<pack, to, from>.Value>;
def X86wide_packsswb : WidePack<"packsswb", v32i8, v16i16, X86packsswb>;
def X86wide_packuswb : WidePack<"packuswb", v32i8, v16i16, X86packuswb>;
def X86wide_packssdw : WidePack<"packssdw", v16i16, v8i32, X86packssdw>;
def X86wide_packusdw : WidePack<"packusdw", v16i16, v8i32, X86packusdw>;

class Packs<string name, Intrinsic pack>
    : AvxBinary<name # "_ymm_ymm_ymmm256", VR256, VR256, [(set VR256:$dst, (pack VR256:$lhs, VR256:$src))]>;
let Predicates = [HasAVX2] in {
  def VPACKSSWBYrr : Packs<"Vpacksswb", X86wide_packsswb>;
  def VPACKUSWBYrr : Packs<"Vpackuswb", X86wide_packuswb>;
  def VPACKSSDWYrr : Packs<"Vpackssdw", X86wide_packssdw>;
  def VPACKUSDWYrr : Packs<"Vpackusdw", X86wide_packusdw>;
}

// Exchanges the two middle quarters, which puts in order what was done in halves.
def X86in_order : SDNode<"X86in_order", SDTUniform<1, [SDTCisVT<0, v4i64>]>>,
                  Means<(ops $v), [!dag(build_vector, !foreach(n, [0, 2, 1, 3], (extractelt $v, n)), ?)]>;
def : Pat<(X86in_order VR256:$v), (VPERMQYri $v, 0xd8)>;
def : Pat<(v8i32 (even_lanes VR256:$a, VR256:$b)), (VPERMQYri (VSHUFPSYrri $a, $b, 0b10001000), 0xd8)>;
def : Pat<(v8i32 (odd_lanes VR256:$a, VR256:$b)), (VPERMQYri (VSHUFPSYrri $a, $b, 0b11011101), 0xd8)>;

multiclass WideEveryOtherLane<ValueType type, ValueType pairs, Intrinsic pack> {
  defvar lanes = LanesOfPairs<type, pairs>;
  def : Expansion<(type (even_lanes $a, $b)), (bitconvert (X86in_order (bitconvert (pack (lanes.Even $a), (lanes.Even $b)))))>;
  def : Expansion<(type (odd_lanes $a, $b)), (bitconvert (X86in_order (bitconvert (pack (lanes.Odd $a), (lanes.Odd $b)))))>;
}
defm : WideEveryOtherLane<v32i8, v16i16, X86wide_packuswb>;
defm : WideEveryOtherLane<v16i16, v8i32, X86wide_packusdw>;

//===--- Slides ----------------------------------------------------------------------------===//

class SlidHalf<SDNode half> {
  dag Value = (v16i8 (slide_lanes (v16i8 (half (v32i8 $src))), (v16i8 (half (v32i8 $lhs))), (i32 $imm)));
}
def VPALIGNRYrri : AvxBinaryWithImmediate<"Vpalignr_ymm_ymm_ymmm256_imm8", VR256, VR256, lane_of_16>,
                   Gives<(v32i8 (concat_vectors SlidHalf<lower_lanes>.Value, SlidHalf<upper_lanes>.Value))>, Requires<[HasAVX2]>;

defvar middle_halves = (VPERM2F128rri $a, $b, 0x21);
def : Pat<(v32i8 (slide_lanes VR256:$a, VR256:$b, lane_of_16:$n)), (VPALIGNRYrri middle_halves, $a, $n)>;
def : Pat<(v32i8 (slide_lanes VR256:$a, VR256:$b, ImmLeaf<i32, [{ Imm >= 16 && Imm < 32 }]>:$n)),
          (VPALIGNRYrri $b, middle_halves, (Computed<"Imm - 16"> $n))>;
