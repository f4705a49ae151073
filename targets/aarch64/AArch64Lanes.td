// NEON: moving the lanes of vectors.

class LaneNumber<int lanes> : Unsigned<i32, !logtwo(lanes)> { let PrintFormat = "$value"; }

// A lane of a whole V register.
class OfLane<Arrangement a> {
  Immediate Number = LaneNumber<!div(128, a.LaneBits)>;
  Arrangement Whole = !head(!filter(other, of_integers, !and(other.Q, !eq(other.LaneBits, a.LaneBits))));
  Width Scalar = !if(!eq(a.LaneBits, 64), X, W);
}

// The field imm5 has a one for the size of the lanes, and a lane's number in the bits above it.
class LaneMove<Arrangement a, bit q, bit op, dag o, dag i, string text, dag meaning>
    : Vector<q, { op, 0 }, o, i, text, []> {
  bits<4> lane;
  bits<4> Imm4;
  let Inst{23-21} = 0;
  let Inst{20-16} = !cond(!eq(a.LaneBits, 8) : { lane, 1 }, !eq(a.LaneBits, 16) : { lane{2-0}, 0b10 },
                          !eq(a.LaneBits, 32) : { lane{1-0}, 0b100 }, true : { lane{0}, 0b1000 });
  let Inst{15-10} = { 0, Imm4, 1 };
  let Semantics = [meaning];
}

foreach a = of_integers in {
  defvar scalar = OfLane<a>.Scalar.Reg;
  defvar number = OfLane<a>.Number;
  let lane = 0, Imm4 = 0b0001 in
  def DUP#a.Name : LaneMove<a, a.Q, 0, (outs a.Reg:$rd), (ins scalar:$rn), "dup\t$rd" # a.Text # ", $rn",
                            (set a.Reg:$rd, (a.Type (splat_vector (a.Lane (trunc scalar:$rn)))))>;
  let Imm4 = 0b0000 in
  def DUP#a.Name#_lane : LaneMove<a, a.Q, 0, (outs a.Reg:$rd), (ins V128:$rn, number:$lane),
      "dup\t$rd" # a.Text # ", $rn." # a.Letter # "[$lane]",
      (set a.Reg:$rd, (a.Type (splat_vector (extractelt (OfLane<a>.Whole.Type V128:$rn), number:$lane))))>;
}

foreach a = [I8x16, I16x8, I32x4, I64x2] in {
  defvar w = OfLane<a>.Scalar;
  defvar number = OfLane<a>.Number;
  defvar letter = !toupper(a.Letter);
  let Imm4 = 0b0111, ZeroExtendsFrom = !if(w.sf, 0, a.LaneBits) in
  def UMOV#letter : LaneMove<a, w.sf, 0, (outs w.Reg:$rd), (ins V128:$rn, number:$lane),
                             "umov\t$rd, $rn." # a.Letter # "[$lane]",
                             (set w.Reg:$rd, (zext (a.Lane (extractelt (a.Type V128:$rn), number:$lane))))>;
  let Constraints = "$old = $rd" in {
    let Imm4 = 0b0011 in
    def INS#letter : LaneMove<a, 1, 0, (outs V128:$rd), (ins V128:$old, w.Reg:$rn, number:$lane),
        "mov\t$rd." # a.Letter # "[$lane], $rn",
        (set V128:$rd, (a.Type (insertelt V128:$old, (a.Lane (trunc w.Reg:$rn)), number:$lane)))>;
    def INS#letter#_lane : LaneMove<a, 1, 1, (outs V128:$rd), (ins V128:$old, V128:$rn, number:$lane, number:$from),
        "mov\t$rd." # a.Letter # "[$lane], $rn." # a.Letter # "[$from]",
        (set V128:$rd, (a.Type (insertelt V128:$old, (extractelt (a.Type V128:$rn), number:$from), number:$lane)))> {
      bits<4> from;
      let Imm4 = !cond(!eq(a.LaneBits, 8) : from, !eq(a.LaneBits, 16) : { from{2-0}, 0 },
                       !eq(a.LaneBits, 32) : { from{1-0}, 0b00 }, true : { from{0}, 0b000 });
    }
  }
}

// MOVI, of all zeros or all ones.
class AllBits<bit one, string text> : I<(outs V128:$rd), (ins), "movi\t$rd.2d, #" # text>,
                                      ByRulesOnly<(set V128:$rd, (i128 !if(one, -1, 0)))> {
  bits<5> rd;
  let Inst = { 0b0110111100000, one, one, one, 0b111001, one, one, one, one, one, rd };
}
def MOVI_zeros : AllBits<0, "0">;
def MOVI_ones : AllBits<1, "0xffffffffffffffff">;

//===--- Between scalars and vectors -------------------------------------------------------===//

// The operand with this name, as a whole V register.
class Whole<string name> { dag It = !dag(COPY_TO_REGCLASS, [?, V128]<RegisterClass>, [name, ?]); }
class As<Arrangement a, dag value> { dag It = (COPY_TO_REGCLASS value, a.Reg); }

// `vector` with the scalar of this name in lane `n`.
class Inserted<Arrangement a, dag vector, string name, dag n> {
  defvar insert = !cast<Instruction>("INS" # !toupper(a.Letter) # !if(a.Lane.isFP, "_lane", ""));
  dag It = !if(a.Lane.isFP, !con((insert vector, Whole<name>.It), !setdagop(n, insert), (insert 0)),
                            !con((insert vector), !dag(insert, [?]<RegisterClass>, [name]), !setdagop(n, insert)));
}

foreach a = !filter(a, arrangements, !ge(a.LaneBits, 32)) in {
  defvar number = LaneNumber<a.Type.nElem>;
  defvar duplicate = !cast<Instruction>("DUP" # a.Name # !if(a.Lane.isFP, "_lane", ""));
  defvar splat = !if(a.Lane.isFP, (duplicate Whole<"x">.It, 0), (duplicate $x));
  defvar first = !if(a.Lane.isFP, Whole<"x">.It, (COPY_TO_REGCLASS !if(!eq(a.LaneBits, 64), (FMOVDX $x), (FMOVSW $x)), V128));
  defvar two = Inserted<a, first, "y", (ops 1)>.It;

  def : Pat<(a.Type (splat_vector a.Lane:$x)), splat>;
  def : Pat<(a.Type (insertelt (undef), a.Lane:$x, 0)), As<a, first>.It>;
  def : Pat<(a.Type (insertelt a.Reg:$v, a.Lane:$x, number:$n)), As<a, Inserted<a, Whole<"v">.It, "x", (ops $n)>.It>.It>;
  if !eq(a.Type.nElem, 2) then
    def : Pat<(a.Type (build_vector a.Lane:$x, a.Lane:$y)), As<a, two>.It>;
  else
    def : Pat<(a.Type (build_vector a.Lane:$x, a.Lane:$y, a.Lane:$z, a.Lane:$w)),
              Inserted<a, Inserted<a, two, "z", (ops 2)>.It, "w", (ops 3)>.It>;

  if a.Lane.isFP then {
    defvar scalar = !if(!eq(a.LaneBits, 64), FPR64, FPR32);
    def : Pat<(extractelt (a.Type a.Reg:$v), 0), (COPY_TO_REGCLASS $v, scalar)>;
    def : Pat<(extractelt (a.Type a.Reg:$v), number:$n), (COPY_TO_REGCLASS (duplicate Whole<"v">.It, $n), scalar)>;
  } else {
    def : Pat<(extractelt (a.Type a.Reg:$v), number:$n), (!cast<Instruction>("UMOV" # !toupper(a.Letter)) Whole<"v">.It, $n)>;
  }
}

// No register holds a byte or a half, so such a lane moves in a word.
def A64splat : SDNode<"A64splat", SDTypeProfile<1, 1, [SDTCisVec<0>, SDTCisVT<1, i32>]>>,
               Means<(ops $x), [(splat_vector (trunc $x))]>;
def A64extract : SDNode<"A64extract", SDTypeProfile<1, 2, [SDTCisVT<0, i32>, SDTCisVec<1>, SDTCisVT<2, i32>]>>,
                 Means<(ops $v, $n), [(zext (extractelt $v, $n))]>;
def A64insert : SDNode<"A64insert", SDTypeProfile<1, 3, [SDTCisSameAs<1, 0>, SDTCisVT<2, i32>, SDTCisVT<3, i32>]>>,
                Means<(ops $v, $x, $n), [(insertelt $v, (trunc $x), $n)]>;

foreach a = !filter(a, arrangements, !lt(a.LaneBits, 32)) in {
  defvar number = LaneNumber<a.Type.nElem>;
  def : Expansion<(a.Type (splat_vector (a.Lane $x))), (A64splat (anyext $x))>;
  def : Combine<(a.Lane (extractelt (a.Type $v), number:$n)), (trunc (A64extract $v, $n))>;
  def : Combine<(a.Type (insertelt $v, (a.Lane $x), number:$n)), (A64insert $v, (anyext $x), $n)>;

  def : Pat<(a.Type (A64splat GPR32:$x)), (!cast<Instruction>("DUP" # a.Name) $x)>;
  def : Pat<(a.Type (A64splat 0)), As<a, (MOVI_zeros)>.It>;
  def : Pat<(A64extract (a.Type a.Reg:$v), number:$n), (!cast<Instruction>("UMOV" # !toupper(a.Letter)) Whole<"v">.It, $n)>;
  def : Pat<(a.Type (A64insert a.Reg:$v, GPR32:$x, number:$n)), As<a, Inserted<a, Whole<"v">.It, "x", (ops $n)>.It>.It>;
}

foreach a = !filter(a, of_integers, !ge(a.LaneBits, 32)) in {
  def : Pat<(a.Type (splat_vector 0)), As<a, (MOVI_zeros)>.It>;
  def : Pat<(a.Type (splat_vector -1)), As<a, (MOVI_ones)>.It>;
}

foreach a = of_integers in
  foreach names = [["shl", "SHL"], ["srl", "USHR"], ["sra", "SSHR"]] in {
    defvar amount = !if(!ge(a.LaneBits, 32), (splat_vector OfLane<a>.Scalar.Distance:$n), (A64splat RightAmount<a>:$n));
    def : Pat<(a.Type (!cast<SDNode>(names[0]) a.Reg:$x, amount)), (!cast<Instruction>(!strconcat(names[1], a.Name)) $x, (as_word $n))>;
  }

foreach a = !filter(a, arrangements, !and(a.Q, !lt(a.LaneBits, 64))) in {
  defvar half = !head(!filter(other, arrangements, !and(!not(other.Q), !eq(other.Lane, a.Lane))));
  def : Pat<(half.Type (lower_lanes (a.Type V128:$v))), (COPY_TO_REGCLASS $v, V64)>;
  def : Pat<(half.Type (upper_lanes (a.Type V128:$v))), As<half, (DUP_2D_lane $v, 1)>.It>;
  def : Pat<(a.Type (concat_vectors (half.Type V64:$low), (undef))), Whole<"low">.It>;
  def : Pat<(a.Type (concat_vectors (half.Type V64:$low), V64:$high)), (INSD_lane Whole<"low">.It, Whole<"high">.It, 1, 0)>;
}

//===--- Shuffles --------------------------------------------------------------------------===//

multiclass Permutation<bits<3> opcode, SDNode op> {
  foreach a = of_integers in
    def a.Name : ThreeSame<a, !tolower(NAME), 0, a.Size, { 0, opcode, 0b10 }, op> { let Inst{21} = 0; }
  foreach a = of_floats in
    def : Pat<(a.Type (op a.Reg:$x, a.Reg:$y)), (!cast<Instruction>(NAME # a.Name) $x, $y)>;
}
defm UZP1 : Permutation<0b001, even_lanes>;
defm UZP2 : Permutation<0b101, odd_lanes>;
defm ZIP1 : Permutation<0b011, interleave_low>;
defm ZIP2 : Permutation<0b111, interleave_high>;

foreach a = of_bytes in {
  def EXT#a.Name : Vector<a.Q, 0b10, (outs a.Reg:$rd), (ins a.Reg:$rn, a.Reg:$rm, Unsigned<i32, !logtwo(a.Type.nElem)>:$first),
                          "ext\t$rd" # a.Text # ", $rn" # a.Text # ", $rm" # a.Text # ", $first",
                          [(set a.Reg:$rd, (a.Type (slide_lanes a.Reg:$rn, a.Reg:$rm, Unsigned<i32, !logtwo(a.Type.nElem)>:$first)))]> {
    bits<5> rm;
    bits<4> first;
    let Inst{23-10} = { 0b000, rm, 0, !if(a.Q, first{3}, 0), first{2-0}, 0 };
  }
}

// Every lane from one.
def one_lane : SDNodeXForm<vector_shuffle, [{ Imm & 0xff }]>;
foreach a = [I16x4, I16x8, I32x2, I32x4, I64x2] in {
  defvar ones = !srl(0x0101010101010101, !mul(8, !sub(8, a.Type.nElem)));
  defvar all_alike = PatFrag<(ops node:$a, node:$b), (vector_shuffle node:$a, node:$b),
                             "Imm & 0xff < " # a.Type.nElem # " && Imm == (Imm & 0xff) * " # ones>;
  def : Pat<(a.Type (all_alike:$lanes a.Reg:$v, a.Reg:$unused)),
            (!cast<Instruction>("DUP" # a.Name # "_lane") Whole<"v">.It, (one_lane $lanes))>;
}

// A place from 16 up gives zero too.
def TBL : Vector<1, 0b00, (outs V128:$rd), (ins V128:$rn, V128:$rm), "tbl\t$rd.16b, {$rn.16b}, $rm.16b",
                 [(set V128:$rd, (v16i8 (pick_bytes V128:$rn, V128:$rm)))]> {
  bits<5> rm;
  let Inst{23-10} = { 0b000, rm, 0b000000 };
}
def : Pat<(v8i8 (pick_bytes V64:$bytes, V64:$places)), As<I8x8, (TBL Whole<"bytes">.It, Whole<"places">.It)>.It>;
