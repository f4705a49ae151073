// Moving the lanes of vectors.

// A vector of these lanes.
class Lanes<ValueType type, list<dag> lanes> : Gives<(type !dag(build_vector, lanes, ?))>;

// The lane of `vector` that field `n` of $imm picks.
class Picked<dag vector, int n, int width = 2> {
  dag Lane = (extractelt vector, (and (srl $imm, !mul(n, width)), !sub(!shl(1, width), 1)));
}

def PSLLDQri : SseWithImmediate<"Pslldq_xmm_imm8", (ins), []>,
               Gives<(i128 (select (setult $imm, 16), (shl $lhs, (mul $imm, 8)), 0))>;
def PSRLDQri : SseWithImmediate<"Psrldq_xmm_imm8", (ins), []>,
               Gives<(i128 (select (setult $imm, 16), (srl $lhs, (mul $imm, 8)), 0))>;
def lane_of_16 : Immediate<i32, [{ isUInt<4>(Imm) }]>;
def PALIGNRrri : SseWithImmediate<"Palignr_xmm_xmmm128_imm8", (ins XMM:$src), ["$src"], lane_of_16>, Requires<[HasSSSE3]> {
  let Pattern = [(set XMM:$dst, (v16i8 (slide_lanes XMM:$src, XMM:$lhs, lane_of_16:$imm)))];
}
def bytes_left : SDNodeXForm<imm, [{ 16 - Imm }]>;
def : Pat<(v16i8 (slide_lanes XMM:$a, (undef), lane_of_16:$n)), (PSRLDQri $a, $n)>;
def : Pat<(v16i8 (slide_lanes (undef), XMM:$b, lane_of_16:$n)), (PSLLDQri $b, (bytes_left $n))>;
def : Pat<(v16i8 (slide_lanes XMM:$a, XMM:$b, lane_of_16:$n)), (PORrr (PSRLDQri $a, $n), (PSLLDQri $b, (bytes_left $n)))>,
      Requires<[NoSSSE3]>;

def SHUFPSrri : SseWithImmediate<"Shufps_xmm_xmmm128_imm8", (ins XMM:$src), ["$src"]>,
                Lanes<v4i32, !foreach(n, !range(4), Picked<!if(!lt(n, 2), (v4i32 $lhs), (v4i32 $src)), n>.Lane)>;
def SHUFPDrri : SseWithImmediate<"Shufpd_xmm_xmmm128_imm8", (ins XMM:$src), ["$src"]>,
                Lanes<v2i64, [Picked<(v2i64 $lhs), 0, 1>.Lane, Picked<(v2i64 $src), 1, 1>.Lane]>;
def PINSRWrri : SseWithImmediate<"Pinsrw_xmm_r32m16_imm8", (ins GR32:$src), ["$src"]>,
                Gives<(v8i16 (insertelt $lhs, (trunc $src), (and $imm, 7)))>;
let mayLoad = true in
def PINSRWrmi : SseWithImmediate<"Pinsrw_xmm_r32m16_imm8", (ins i16mem:$src), ["$src"]>,
                Gives<(v8i16 (insertelt $lhs, (load $src), (and $imm, 7)))>;

// $dst is the lanes of $src that $imm picks.
class Pick<string form, RegisterClass to>
    : Named<form, (outs to:$dst), (ins XMM:$src, u8imm:$imm), ["$dst", "$src", "$imm"]>;

def PSHUFDri : Pick<"Pshufd_xmm_xmmm128_imm8", XMM>,
               Lanes<v4i32, !foreach(n, !range(4), Picked<(v4i32 $src), n>.Lane)>;
def PSHUFLWri : Pick<"Pshuflw_xmm_xmmm128_imm8", XMM>,
                Lanes<v8i16, !foreach(n, !range(8), !if(!lt(n, 4), Picked<(v8i16 $src), n>.Lane,
                                                        (extractelt (v8i16 $src), n)))>;
def PSHUFHWri : Pick<"Pshufhw_xmm_xmmm128_imm8", XMM>,
                Lanes<v8i16, !foreach(n, !range(8), !if(!lt(n, 4), (extractelt (v8i16 $src), n),
                                                        (extractelt (v8i16 $src), (add (and (srl $imm, !mul(2, !and(n, 3))), 3), 4))))>;
let ZeroExtendsFrom = 16 in
def PEXTRWrri : Pick<"Pextrw_r32_xmm_imm8", GR32>, Gives<(zext Picked<(v8i16 $src), 0, 3>.Lane)>;

class Interleave<string form, ValueType type, SDNode halves>
    : SseInPlace<form # "_xmm_xmmm128", XMM, XMM, [(set XMM:$dst, (type (halves XMM:$lhs, XMM:$src)))]>;
def PUNPCKLBWrr : Interleave<"Punpcklbw", v16i8, interleave_low>;
def PUNPCKLWDrr : Interleave<"Punpcklwd", v8i16, interleave_low>;
def PUNPCKLDQrr : Interleave<"Punpckldq", v4i32, interleave_low>;
def PUNPCKLQDQrr : Interleave<"Punpcklqdq", v2i64, interleave_low>;
def PUNPCKHBWrr : Interleave<"Punpckhbw", v16i8, interleave_high>;
def PUNPCKHWDrr : Interleave<"Punpckhwd", v8i16, interleave_high>;
def PUNPCKHDQrr : Interleave<"Punpckhdq", v4i32, interleave_high>;
def PUNPCKHQDQrr : Interleave<"Punpckhqdq", v2i64, interleave_high>;

def : Pat<(v4f32 (interleave_low XMM:$a, XMM:$b)), (PUNPCKLDQrr $a, $b)>;
def : Pat<(v4f32 (interleave_high XMM:$a, XMM:$b)), (PUNPCKHDQrr $a, $b)>;
def : Pat<(v4i32 (even_lanes XMM:$a, XMM:$b)), (SHUFPSrri $a, $b, 0b10001000)>;

def X86pshufb : Computes<"ssse3.pshuf.b.128", v16i8, [v16i8, v16i8], (pick_bytes $a, (and $b, -113))>;
defm PSHUFB : Packed<"Pshufb", v16i8, X86pshufb, false, [HasSSSE3]>;
def : Pat<(v16i8 (pick_bytes XMM:$bytes, XMM:$places)), (PSHUFBrr $bytes, $places)>;
def : Pat<(v16i8 (pick_bytes XMM:$bytes, (aligned_load addr:$places))), (PSHUFBrm $bytes, addr:$places)>;

def V_SETALLONES : Pseudo<(outs XMM:$dst), (ins), [(PCMPEQDrr $dst, $dst)]>, Gives<(i128 -1)>;

//===--- Scalars to vectors ----------------------------------------------------------------===//

// The scalar `x`, of type `lane`, in the lowest lane.
class LowLane<ValueType lane, string x> {
  defvar bare = !dag(COPY_TO_REGCLASS, [?]<RegisterClass>, [x]);
  dag Value = (COPY_TO_REGCLASS !cond(
      lane.isFP : !con(bare, (COPY_TO_REGCLASS XMM)),
      !eq(lane, i64) : (MOV64toSDrr !con(bare, (COPY_TO_REGCLASS GR64))),
      true : (MOVDI2SSrr !con(bare, (COPY_TO_REGCLASS GR32)))), XMM);
}

foreach type = integer_vectors in {
  def : Pat<(type (splat_vector 0)), (V_SET0)>;
  def : Pat<(type (splat_vector -1)), (V_SETALLONES)>;
}

defvar low_byte = LowLane<i8, "x">.Value;
def : Pat<(v16i8 (splat_vector i8:$x)), (PSHUFDri (PSHUFLWri (PUNPCKLBWrr low_byte, low_byte), 0), 0)>;
def : Pat<(v8i16 (splat_vector i16:$x)), (PSHUFDri (PSHUFLWri LowLane<i16, "x">.Value, 0), 0)>;

def lane_of_4 : Immediate<i32, [{ isUInt<2>(Imm) }]>;
def lane_of_8 : Immediate<i32, [{ isUInt<3>(Imm) }]>;

// What only starts with a scalar needs no more than that.
foreach type = [v4i32, v4f32, v2f64] in
  def : Pat<(type (insertelt (undef), type.ElementType:$x, 0)), LowLane<type.ElementType, "x">.Value>;

def : Pat<(v8i16 (insertelt XMM:$v, GR16:$x, lane_of_8:$n)),
          (PINSRWrri $v, (COPY_TO_REGCLASS $x, GR32), $n)>;

let Predicates = [HasSSE41] in {
  def PINSRBrri : SseWithImmediate<"Pinsrb_xmm_r32m8_imm8", (ins GR32:$src), ["$src"]>,
                  Gives<(v16i8 (insertelt $lhs, (trunc $src), (and $imm, 15)))>;
  def PINSRDrri : SseWithImmediate<"Pinsrd_xmm_rm32_imm8", (ins GR32:$src), ["$src"]>,
                  Gives<(v4i32 (insertelt $lhs, $src, (and $imm, 3)))>;
  def : Pat<(v16i8 (insertelt XMM:$v, GR8:$x, lane_of_16:$n)), (PINSRBrri $v, (COPY_TO_REGCLASS $x, GR32), $n)>;
  def : Pat<(v4i32 (insertelt XMM:$v, GR32:$x, lane_of_4:$n)), (PINSRDrri $v, $x, $n)>;
}

//===--- Vectors to scalars ----------------------------------------------------------------===//

def : Pat<(extractelt (v8i16 XMM:$v), lane_of_8:$n), (COPY_TO_REGCLASS (PEXTRWrri $v, $n), GR16)>;

def : Pat<(extractelt (v4f32 XMM:$v), 0), (COPY_TO_REGCLASS $v, FR32)>;
def : Pat<(extractelt (v4f32 XMM:$v), lane_of_4:$n), (COPY_TO_REGCLASS (PSHUFDri $v, $n), FR32)>;
def : Pat<(extractelt (v4i32 XMM:$v), 0), (MOVSS2DIrr (COPY_TO_REGCLASS $v, FR32))>;
def : Pat<(extractelt (v4i32 XMM:$v), lane_of_4:$n),
          (MOVSS2DIrr (COPY_TO_REGCLASS (PSHUFDri $v, $n), FR32))>;

defvar high_quad = (COPY_TO_REGCLASS (PSHUFDri $v, 0xee), FR64);
def : Pat<(extractelt (v2f64 XMM:$v), 0), (COPY_TO_REGCLASS $v, FR64)>;
def : Pat<(extractelt (v2f64 XMM:$v), 1), high_quad>;
let Predicates = [In64BitMode] in {
  def : Pat<(extractelt (v2i64 XMM:$v), 0), (MOVSDto64rr (COPY_TO_REGCLASS $v, FR64))>;
  def : Pat<(extractelt (v2i64 XMM:$v), 1), (MOVSDto64rr high_quad)>;
}

//===--- Two or four lanes -----------------------------------------------------------------===//

// A shuffle whose lanes, a byte each, have the bits `from_second` of those in `mask`.
class Shuffle<string mask, string from_second>
    : PatFrag<(ops node:$a, node:$b), (vector_shuffle node:$a, node:$b),
              "Imm & " # mask # " == " # from_second>;

def four_lanes : SDNodeXForm<vector_shuffle, [{
  Imm & 3 | Imm >> 6 & 0xc | Imm >> 12 & 0x30 | Imm >> 18 & 0xc0
}]>;
def two_lanes : SDNodeXForm<vector_shuffle, [{ Imm & 1 | Imm >> 7 & 2 }]>;

foreach type = [v4i32, v4f32] in {
  defvar lane = type.ElementType;
  def : Pat<(type (splat_vector lane:$x)), (PSHUFDri LowLane<lane, "x">.Value, 0)>;
  def : Pat<(type (build_vector lane:$a, lane:$b, lane:$c, lane:$d)),
            (PUNPCKLQDQrr (PUNPCKLDQrr LowLane<lane, "a">.Value, LowLane<lane, "b">.Value),
                          (PUNPCKLDQrr LowLane<lane, "c">.Value, LowLane<lane, "d">.Value))>;
  def : Pat<(type (build_vector lane:$a, lane:$b, (undef), (undef))),
            (PUNPCKLDQrr LowLane<lane, "a">.Value, LowLane<lane, "b">.Value)>;
  def : Pat<(type (Shuffle<"0x04040404", "0">:$lanes XMM:$a, XMM:$b)),
            (PSHUFDri $a, (four_lanes $lanes))>;
  def : Pat<(type (Shuffle<"0x04040404", "0x04040000">:$lanes XMM:$a, XMM:$b)),
            (SHUFPSrri $a, $b, (four_lanes $lanes))>;
}

foreach type = [v2i64, v2f64] in {
  defvar lane = type.ElementType;
  defvar x = LowLane<lane, "x">.Value;
  let Predicates = !if(lane.isFP, []<Predicate>, [In64BitMode]) in {
    def : Pat<(type (splat_vector lane:$x)), (PSHUFDri x, 0x44)>;
    def : Pat<(type (build_vector lane:$x, lane:$y)), (PUNPCKLQDQrr x, LowLane<lane, "y">.Value)>;
    def : Pat<(type (insertelt XMM:$v, lane:$x, 0)), (SHUFPDrri x, $v, 2)>;
    def : Pat<(type (insertelt XMM:$v, lane:$x, 1)), (PUNPCKLQDQrr $v, x)>;
  }
  def : Pat<(type (Shuffle<"0x0202", "0">:$lanes XMM:$a, XMM:$b)),
            (SHUFPDrri $a, $a, (two_lanes $lanes))>;
  def : Pat<(type (Shuffle<"0x0202", "0x0200">:$lanes XMM:$a, XMM:$b)),
            (SHUFPDrri $a, $b, (two_lanes $lanes))>;
}

//===--- Eight lanes -----------------------------------------------------------------------===//

// Each half keeps its own lanes. Either may stay as it is.
def high_four_lanes : SDNodeXForm<vector_shuffle, [{ Imm >> 32 & 3 | Imm >> 38 & 0xc | Imm >> 44 & 0x30 | Imm >> 50 & 0xc0 }]>;
def : Pat<(v8i16 (Shuffle<"0x0c0c0c0c0c0c0c0c", "0x0404040400000000">:$lanes XMM:$a, XMM:$b)),
          (PSHUFHWri (PSHUFLWri $a, (four_lanes $lanes)), (high_four_lanes $lanes))>;
def : Pat<(v8i16 (Shuffle<"0x0f0f0f0f0c0c0c0c", "0x0706050400000000">:$lanes XMM:$a, XMM:$b)),
          (PSHUFLWri $a, (four_lanes $lanes))>;
def : Pat<(v8i16 (Shuffle<"0x0c0c0c0c0f0f0f0f", "0x0404040403020100">:$lanes XMM:$a, XMM:$b)),
          (PSHUFHWri $a, (high_four_lanes $lanes))>;
