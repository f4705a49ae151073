// NEON: integer vectors in the D registers. A longer vector is several of them.
//
// NEON's arithmetic on floats flushes subnormals to zero, so VFP does that, lane by lane.

let Predicates = [HasNEON] in
def VPR : RegisterClass<"ARM", [v8i8, v4i16, v2i32], 64, (sequence "D%u", 0, 15)>;

class LaneNumber<int lanes> : Immediate<"Imm >= 0 && Imm < " # lanes> { let PrintFormat = "$value"; }

// A vector type. An instruction's name ends in the width of its lanes.
class NeonType<ValueType type> {
  ValueType Type = type;
  ValueType Lane = type.ElementType;
  int Bits = type.ElementType.Size;
  bits<2> Size = !sub(!logtwo(Bits), 3);
  Immediate Number = LaneNumber<type.nElem>;
}
def Neon8 : NeonType<v8i8>;
def Neon16 : NeonType<v4i16>;
def Neon32 : NeonType<v2i32>;
defvar neon_types = [Neon8, Neon16, Neon32];

//===--- Formats ---------------------------------------------------------------------------===//

// It selects nothing, and its pattern is only its meaning.
class ByRulesOnly<list<dag> meaning> {
  list<dag> Pattern = [];
  list<dag> Semantics = meaning;
}

// Leaves bits 24, 23, 21 to 16, 11 to 7 and 4.
class Neon<dag o, dag i, string text, list<dag> pattern> : I<o, i, text, pattern> {
  bits<5> rd;
  bits<5> rm;
  let Condition = 0b1111;
  let Inst{27-25} = 0b001;
  let Inst{22} = rd{4};
  let Inst{15-12} = rd{3-0};
  let Inst{6-5} = { 0, rm{4} };
  let Inst{3-0} = rm{3-0};
}

// $rd = op($rn, $rm)
class NeonBinary<string name, bits<2> group, bits<2> size, bits<5> opcode, ValueType type, SDPatternOperator op>
    : Neon<(outs VPR:$rd), (ins VPR:$rn, VPR:$rm), name # "\t$rd, $rn, $rm",
           [(set VPR:$rd, (type (op (type VPR:$rn), (type VPR:$rm))))]> {
  bits<5> rn;
  let Inst{24-23} = group;
  let Inst{21-16} = { size, rn{3-0} };
  let Inst{11-7} = { opcode{4-1}, rn{4} };
  let Inst{4} = opcode{0};
}

// $rd = op($rm)
class NeonUnary<string name, NeonType t, bits<6> opcode, SDPatternOperator op>
    : Neon<(outs VPR:$rd), (ins VPR:$rm), name # "\t$rd, $rm", [(set VPR:$rd, (t.Type (op (t.Type VPR:$rm))))]> {
  let Inst{24-23} = 0b11;
  let Inst{21-20} = 0b11;
  let Inst{19-18} = t.Size;
  let Inst{17-16} = opcode{5-4};
  let Inst{11-7} = { 0, opcode{3-0} };
  let Inst{4} = 0;
}

multiclass EachWidth<string name, bit u, bits<5> opcode, SDPatternOperator op> {
  foreach t = neon_types in
    def NAME#t.Bits : NeonBinary<name # t.Bits, { u, 0 }, t.Size, opcode, t.Type, op>;
}

//===--- Loads, stores and other types -----------------------------------------------------===//

// These take any address.
class NeonTransfer<bit is_load, dag o, dag i, string name, dag pattern> : I<o, i, name # "\t{$rd}, [$base]", [pattern]> {
  bits<5> rd;
  bits<4> base;
  let Condition = 0b1111;
  let Inst{27-0} = { 0b01000, rd{4}, is_load, 0, base, rd{3-0}, 0b011100001111 };
}
def VLD1 : NeonTransfer<true, (outs VPR:$rd), (ins GPR:$base), "vld1.8", (set VPR:$rd, (v8i8 (load GPR:$base)))>;
def VST1 : NeonTransfer<false, (outs), (ins VPR:$rd, GPR:$base), "vst1.8", (store (v8i8 VPR:$rd), GPR:$base)>;

foreach t = neon_types in {
  let AddedComplexity = 8 in {
    def : Pat<(t.Type (aligned_load displaced_words.Mode:$m)), (COPY_TO_REGCLASS (VLDRD $m), VPR)>;
    def : Pat<(aligned_store (t.Type VPR:$x), displaced_words.Mode:$m), (VSTRD (COPY_TO_REGCLASS $x, DPR), $m)>;
  }
  if !ne(t, Neon8) then {
    def : Pat<(t.Type (load GPR:$p)), (VLD1 $p)>;
    def : Pat<(store (t.Type VPR:$x), GPR:$p), (VST1 $x, $p)>;
  }
  foreach other = !filter(type, VPR.RegTypes # [f64], !ne(type, t.Type)) in
    def : Pat<(t.Type (bitconvert other:$x)), (COPY_TO_REGCLASS $x, VPR)>;
  def : Pat<(f64 (bitconvert (t.Type VPR:$x))), (COPY_TO_REGCLASS $x, DPR)>;
}

//===--- Arithmetic ------------------------------------------------------------------------===//

defm VADDi : EachWidth<"vadd.i", 0, 0b10000, add>;
defm VSUBi : EachWidth<"vsub.i", 1, 0b10000, sub>;
defm VMULi : EachWidth<"vmul.i", 0, 0b10011, mul>;
defm VQADDs : EachWidth<"vqadd.s", 0, 0b00001, saddsat>;
defm VQADDu : EachWidth<"vqadd.u", 1, 0b00001, uaddsat>;
defm VQSUBs : EachWidth<"vqsub.s", 0, 0b00101, ssubsat>;
defm VQSUBu : EachWidth<"vqsub.u", 1, 0b00101, usubsat>;
defm VMAXs : EachWidth<"vmax.s", 0, 0b01100, smax>;
defm VMAXu : EachWidth<"vmax.u", 1, 0b01100, umax>;
defm VMINs : EachWidth<"vmin.s", 0, 0b01101, smin>;
defm VMINu : EachWidth<"vmin.u", 1, 0b01101, umin>;
defm VCEQi : EachWidth<"vceq.i", 1, 0b10001, seteq>;
defm VCGTs : EachWidth<"vcgt.s", 0, 0b00110, setgt>;
defm VCGTu : EachWidth<"vcgt.u", 1, 0b00110, setugt>;
defm VCGEs : EachWidth<"vcge.s", 0, 0b00111, setge>;
defm VCGEu : EachWidth<"vcge.u", 1, 0b00111, setuge>;

def VCNT : NeonUnary<"vcnt.8", Neon8, 0b001010, ctpop>;
def VAND : NeonBinary<"vand", 0b00, 0b00, 0b00011, v8i8, and>;
def VORR : NeonBinary<"vorr", 0b00, 0b10, 0b00011, v8i8, or>;
def VEOR : NeonBinary<"veor", 0b10, 0b00, 0b00011, v8i8, xor>;
def VBSL : NeonBinary<"vbsl", 0b10, 0b01, 0b00011, v8i8, and>,
           ByRulesOnly<[(set VPR:$rd, (v8i8 (xor (and (xor VPR:$rn, VPR:$rm), VPR:$mask), VPR:$rm)))]> {
  let InOperandList = (ins VPR:$mask, VPR:$rn, VPR:$rm);
  let Constraints = "$mask = $rd";
}

foreach t = neon_types in {
  def VABS#t.Bits : NeonUnary<"vabs.s" # t.Bits, t, 0b010110, abs>;
  def VCLZ#t.Bits : NeonUnary<"vclz.i" # t.Bits, t, 0b001001, ctlz>;

  if !ne(t, Neon8) then {
    def : Pat<(t.Type (and VPR:$x, VPR:$y)), (VAND $x, $y)>;
    def : Pat<(t.Type (or VPR:$x, VPR:$y)), (VORR $x, $y)>;
    def : Pat<(t.Type (xor VPR:$x, VPR:$y)), (VEOR $x, $y)>;
  }
  def : Pat<(t.Type (vselect (t.Type VPR:$mask), VPR:$x, VPR:$y)), (VBSL $mask, $x, $y)>;
  def : Expansion<(t.Type (setne (t.Type $x), $y)), (not (t.Type (seteq $x, $y)))>;
  foreach tests = [[SETLT, SETGT], [SETLE, SETGE], [SETULT, SETUGT], [SETULE, SETUGE]] in
    def : Expansion<(t.Type (setcc (t.Type $x), $y, tests[0])), (setcc $y, $x, tests[1])>;
}

//===--- Lanes -----------------------------------------------------------------------------===//

// No register holds a byte or a half, so a lane moves in a word.
def ARMsplat : SDNode<"ARMsplat", SDTypeProfile<1, 1, [SDTCisVec<0>, SDTCisVT<1, i32>]>>,
               Means<(ops $x), [(splat_vector (trunc $x))]>;
def ARMextract : SDNode<"ARMextract", SDTypeProfile<1, 2, [SDTCisVT<0, i32>, SDTCisVec<1>, SDTCisVT<2, i32>]>>,
                 Means<(ops $v, $n), [(zext (extractelt $v, $n))]>;
def ARMinsert : SDNode<"ARMinsert", SDTypeProfile<1, 3, [SDTCisSameAs<1, 0>, SDTCisVT<2, i32>, SDTCisVT<3, i32>]>>,
                Means<(ops $v, $x, $n), [(insertelt $v, (trunc $x), $n)]>;

// `place` has the size of the lanes and the number of one.
class LaneMove<NeonType t, bits<2> group, dag o, dag i, string text, dag pattern> : I<o, i, text, [pattern]> {
  bits<5> rd;
  bits<4> rt;
  bits<3> lane;
  bits<4> Place = !cond(!eq(t, Neon8) : { 1, lane }, !eq(t, Neon16) : { 0, lane{1-0}, 1 }, true : { 0, lane{0}, 0b00 });
  let Inst{27-0} = { 0b1110, group{1}, Place{3-2}, group{0}, rd{3-0}, rt, 0b1011, rd{4}, Place{1-0}, 0b10000 };
}

foreach t = neon_types in {
  defvar is_narrow = !ne(t, Neon32);
  defvar splat = !if(is_narrow, ARMsplat, splat_vector);
  defvar extract = !if(is_narrow, ARMextract, extractelt);
  defvar insert = !if(is_narrow, ARMinsert, insertelt);

  let lane = 0 in
  def VDUP#t.Bits : LaneMove<t, 0b10, (outs VPR:$rd), (ins GPR:$rt), "vdup." # t.Bits # "\t$rd, $rt",
                             (set VPR:$rd, (t.Type (splat GPR:$rt)))>;
  def VGETLN#t.Bits : LaneMove<t, { is_narrow, 1 }, (outs GPR:$rt), (ins VPR:$rd, t.Number:$lane),
                               "vmov." # !if(is_narrow, "u", "") # t.Bits # "\t$rt, $rd[$lane]",
                               (set GPR:$rt, (extract (t.Type VPR:$rd), t.Number:$lane))>;
  let Constraints = "$old = $rd" in
  def VSETLN#t.Bits : LaneMove<t, 0b00, (outs VPR:$rd), (ins VPR:$old, GPR:$rt, t.Number:$lane),
                               "vmov." # t.Bits # "\t$rd[$lane], $rt",
                               (set VPR:$rd, (t.Type (insert VPR:$old, GPR:$rt, t.Number:$lane)))>;
  if is_narrow then {
    def : Expansion<(t.Type (splat_vector (t.Lane $x))), (ARMsplat (anyext $x))>;
    def : Combine<(t.Lane (extractelt (t.Type $v), t.Number:$n)), (trunc (ARMextract $v, $n))>;
    def : Combine<(t.Type (insertelt $v, (t.Lane $x), t.Number:$n)), (ARMinsert $v, (anyext $x), $n)>;
  }
}
def : Pat<(v2i32 (build_vector GPR:$x, GPR:$y)), (COPY_TO_REGCLASS (VMOVDRR $x, $y), VPR)>;

//===--- Shifts by constants ---------------------------------------------------------------===//

// The field has a one for the size of the lanes, and the amount in the bits below it.
class NeonShift<string name, NeonType t, bit u, bits<4> opcode, SDNode op, Immediate amounts>
    : Neon<(outs VPR:$rd), (ins VPR:$rm, amounts:$amount), name # t.Bits # "\t$rd, $rm, $amount",
           [(set VPR:$rd, (t.Type (op VPR:$rm, !if(!eq(t, Neon32), (splat_vector amounts:$amount), (ARMsplat amounts:$amount)))))]> {
  bits<5> amount;
  let Inst{24-23} = { u, 1 };
  let Inst{21-16} = !cond(!eq(t, Neon8) : { 0b001, amount{2-0} }, !eq(t, Neon16) : { 0b01, amount{3-0} }, true : { 1, amount });
  let Inst{11-7} = { opcode, 0 };
  let Inst{4} = 1;
}
class LeftAmount<int width> : Immediate<"Imm >= 1 && Imm < " # width>;
class RightAmount<int width> : LeftAmount<width> { let EncodedValue = "-Imm & " # !sub(width, 1); }

foreach t = neon_types in {
  def VSHLi#t.Bits : NeonShift<"vshl.i", t, 0, 0b0101, shl, LeftAmount<t.Bits>>;
  def VSHRs#t.Bits : NeonShift<"vshr.s", t, 0, 0b0000, sra, RightAmount<t.Bits>>;
  def VSHRu#t.Bits : NeonShift<"vshr.u", t, 1, 0b0000, srl, RightAmount<t.Bits>>;
}

//===--- Shuffles --------------------------------------------------------------------------===//

// It changes both of its registers.
multiclass Exchange<string name, NeonType t, bits<6> opcode, SDNode first, SDNode second> {
  def NAME : NeonUnary<name, t, opcode, abs>, ByRulesOnly<[(set VPR:$rd, (t.Type (first VPR:$x, VPR:$y))),
                                                           (set VPR:$rm, (t.Type (second VPR:$x, VPR:$y)))]> {
    let OutOperandList = (outs VPR:$rd, VPR:$rm);
    let InOperandList = (ins VPR:$x, VPR:$y);
    let Constraints = "$x = $rd, $y = $rm";
  }
  def : Pat<(t.Type (first VPR:$x, VPR:$y)), (result 0, (!cast<Instruction>(NAME) $x, $y))>;
  def : Pat<(t.Type (second VPR:$x, VPR:$y)), (result 1, (!cast<Instruction>(NAME) $x, $y))>;
}
foreach t = [Neon8, Neon16] in {
  defm VUZP#t.Bits : Exchange<"vuzp." # t.Bits, t, 0b100010, even_lanes, odd_lanes>;
  defm VZIP#t.Bits : Exchange<"vzip." # t.Bits, t, 0b100011, interleave_low, interleave_high>;
}
defm VTRN32 : Exchange<"vtrn.32", Neon32, 0b100001, interleave_low, interleave_high>;

def VEXT : NeonBinary<"vext.8", 0b01, 0b11, 0b00000, v8i8, and> {
  bits<3> first;
  let InOperandList = (ins VPR:$rn, VPR:$rm, Neon8.Number:$first);
  let AsmString = "vext.8\t$rd, $rn, $rm, #$first";
  let Pattern = [(set VPR:$rd, (v8i8 (slide_lanes VPR:$rn, VPR:$rm, Neon8.Number:$first)))];
  let Inst{10-8} = first;
}

def VTBL : NeonBinary<"vtbl.8", 0b11, 0b11, 0b10000, v8i8, pick_bytes> {
  let AsmString = "vtbl.8\t$rd, {$rn}, $rm";
}
