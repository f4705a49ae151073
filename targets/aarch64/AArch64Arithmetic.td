// Sums, differences and logic, with each form of second operand.

//===--- Immediates ------------------------------------------------------------------------===//

def low12_field : Fixup;
def high12_field : Fixup;
class Imm12<Width w, Fixup fixup> : Unsigned<w.Type, 12> { let Fixup = fixup; }

def upper12 : SDNodeXForm<imm, [{ Imm >> 12 & 0xfff }]>;
def lower12 : SDNodeXForm<imm, [{ Imm & 0xfff }]>;
def negated_upper12 : SDNodeXForm<imm, [{ -Imm >> 12 & 0xfff }]>;

// A bitmask is a run of ones in an element of 2 to 64 bits, rotated, and repeated to fill 64.
// Rotated right by its `turn`, it starts with the ones and ends with the zeros.
def bitmask_turn : Function<["mask"], [{ (mask & (mask + 1)).trailing_zeros() & 63 }]>;
def bitmask_ones : Function<["mask"], [{ (!mask.rotate_right(bitmask_turn(mask))).trailing_zeros() }]>;
def bitmask_period : Function<["mask"], [{
  bitmask_ones(mask) + mask.rotate_right(bitmask_turn(mask)).leading_zeros()
}]>;
def is_bitmask : Function<["mask"], [{
  mask != 0 && mask != -1 && mask.rotate_right(bitmask_period(mask)) == mask
}]>;
// The fields N, immr and imms.
def bitmask_fields : Function<["mask"], [{
  let period = bitmask_period(mask);
  (period & 64) << 6 | (-bitmask_turn(mask) & (period - 1)) << 6 | (-2 * period | bitmask_ones(mask) - 1) & 63
}]>;
def twice : Function<["word"], [{ word << 32 | word & 0xffffffff }]>;

class Bitmask<Width w, string mask = !if(w.sf, "Imm", "twice(Imm)")>
    : Immediate<w.Type, "is_bitmask(" # mask # ")" # !if(w.sf, "", " && isInt<32>(Imm)")> {
  let EncodedValue = "bitmask_fields(" # mask # ")";
  let PrintFormat = "#${value:u" # w.Size # "}";
}

//===--- The second operand ----------------------------------------------------------------===//

// Its inputs, its text and its value. A form that `ReachesSP` reads register 31 as the stack pointer.
class Second<dag inputs, string text, dag value, bit reaches_sp = false> {
  dag Inputs = inputs;
  string Text = text;
  dag Value = value;
  bit ReachesSP = reaches_sp;
}

class Shift<string name, bits<2> number, SDNode node> {
  string Name = name;
  bits<2> Field = number;
  SDNode Node = node;
}
defvar shifts = [Shift<"lsl", 0b00, shl>, Shift<"lsr", 0b01, srl>, Shift<"asr", 0b10, sra>];
defvar rotation = Shift<"ror", 0b11, rotr>;

class Plain<Width w> : Second<(ins w.Reg:$rm), "$rm", (w.Type w.Reg:$rm)>;
class Shifted<Width w, Shift s>
    : Second<(ins w.Reg:$rm, w.Distance:$amount), "$rm, " # s.Name # " $amount",
             (s.Node w.Reg:$rm, w.Distance:$amount)>;
class Low12<Width w, Immediate k = Imm12<w, low12_field>> : Second<(ins k:$imm), "$imm", (w.Type k:$imm), true>;
class High12<Width w, Immediate k = Imm12<w, high12_field>>
    : Second<(ins k:$imm), "$imm, lsl #12", (shl (w.Type k:$imm), 12), true>;

// Part of a register, extended. `value` is that, as a fragment of $rm.
class Extension<string name, bits<3> number, RegisterClass from, dag value> {
  string Name = name;
  bits<3> Field = number;
  RegisterClass From = from;
  dag Value = value;
}
def UXTW : Extension<"uxtw", 0b010, GPR32, (i64 (zext GPR32:$rm))>;
def SXTW : Extension<"sxtw", 0b110, GPR32, (i64 (sext GPR32:$rm))>;
def UXTX : Extension<"uxtx", 0b011, GPR64, (i64 GPR64:$rm)>;
defvar narrow_extensions = [Extension<"uxtb", 0b000, GPR32, (and GPR32:$rm, 0xff)>,
                            Extension<"uxth", 0b001, GPR32, (and GPR32:$rm, 0xffff)>,
                            Extension<"sxtb", 0b100, GPR32, (sext_inreg GPR32:$rm, i8)>,
                            Extension<"sxth", 0b101, GPR32, (sext_inreg GPR32:$rm, i16)>];

class Extended<Extension e> : Second<(ins e.From:$rm), "$rm, " # e.Name, e.Value, true>;
def up_to_4 : Immediate<i64, [{ Imm >= 1 && Imm <= 4 }]>;
class Scaled<Extension e>
    : Second<(ins e.From:$rm, up_to_4:$amount), "$rm, " # e.Name # " $amount", (shl e.Value, up_to_4:$amount), true>;

// Bits 28 to 10 of each form.
class ImmediateBits<bit is_high> {
  bits<12> imm;
  bits<19> Form = { 0b100010, is_high, imm };
}
class BitmaskBits {
  bits<13> imm;
  bits<19> Form = { 0b100100, imm };
}
class ShiftedBits<bit is_sum, bits<2> shift, bit inverts = false> {
  bits<5> rm;
  bits<6> amount;
  bits<19> Form = { 0b0101, is_sum, shift, inverts, rm, amount };
}
class PlainBits<bit is_sum, bit inverts = false> : ShiftedBits<is_sum, 0b00, inverts> { let amount = 0; }
class ScaledBits<Extension e> {
  bits<5> rm;
  bits<3> amount;
  bits<19> Form = { 0b01011001, rm, e.Field{2-0}, amount };
}
class ExtendedBits<Extension e> : ScaledBits<e> { let amount = 0; }

//===--- Formats ---------------------------------------------------------------------------===//

// One operation, by bits 30 and 29. With `flags`, it sets them as that node does. With no `node`,
// it does nothing else.
class Operation<string name, bits<2> opcode, SDPatternOperator node, SDPatternOperator flags = null_frag> {
  string Name = name;
  bits<2> Opcode = opcode;
  SDPatternOperator Node = node;
  SDPatternOperator Flags = flags;
  bit HasResult = !ne(node, null_frag);
  bit SetsFlags = !ne(flags, null_frag);
}

class DataProcessing<Width w, Operation op, Second second,
                     RegisterClass first = !if(second.ReachesSP, w.RegOrSP, w.Reg),
                     RegisterClass to = !if(op.SetsFlags, w.Reg, first)>
    : RdRn<!if(op.HasResult, (outs to:$rd), (outs)), !con((ins first:$rn), second.Inputs),
           op.Name # !if(op.HasResult, "\t$rd, ", "\t") # "$rn, " # second.Text> {
  bits<19> Form;
  let Inst{31-10} = { w.sf, op.Opcode{1-0}, Form };

  list<dag> Effects = !if(op.HasResult, [(set to:$rd, (op.Node first:$rn, second.Value))], [])
                    # !if(op.SetsFlags, [(set NZCV, (op.Flags first:$rn, second.Value))], []);
  // The compiler has no use for both a result and flags.
  let isFallback = !and(op.HasResult, op.SetsFlags);
  let Pattern = !if(isFallback, [], Effects);
  let Semantics = Effects;
  let Defs = !if(op.SetsFlags, [NZCV], []);
  let ZeroExtendsFrom = !if(!and(op.HasResult, !not(w.sf)), 32, 0);
}

// It selects nothing by itself.
class Unselected { list<dag> Pattern = []; }

multiclass Arithmetic<Operation op> {
  foreach w = widths in {
    def w.Letter#"ri" : DataProcessing<w, op, Low12<w>>, ImmediateBits<false> {
      let FrameAddress = !if(!and(!eq(op.Name, "add"), w.sf), "$rn + $imm", "");
    }
    def w.Letter#"ri_high" : DataProcessing<w, op, High12<w>>, ImmediateBits<true>, Unselected;
    def w.Letter#"rr" : DataProcessing<w, op, Plain<w>>, PlainBits<true>;
    foreach s = shifts in
      def w.Letter#"rr_"#s.Name : DataProcessing<w, op, Shifted<w, s>>, ShiftedBits<true, s.Field>;
  }
  foreach e = narrow_extensions in
    def "Wrr_"#e.Name : DataProcessing<W, op, Extended<e>>, ExtendedBits<e>;
  foreach e = [UXTW, SXTW] in {
    def "Xrr_"#e.Name : DataProcessing<X, op, Extended<e>>, ExtendedBits<e>;
    def "Xrr_"#e.Name#"_scaled" : DataProcessing<X, op, Scaled<e>>, ScaledBits<e>;
  }
  def Xrr_uxtx : DataProcessing<X, op, Extended<UXTX>>, ExtendedBits<UXTX>, Unselected;
}

multiclass Logic<Operation op, bit inverts = false> {
  foreach w = widths in {
    if !not(inverts) then
      def w.Letter#"ri" : DataProcessing<w, op, Second<(ins Bitmask<w>:$imm), "$imm", (w.Type Bitmask<w>:$imm)>,
                                         w.Reg, !if(op.SetsFlags, w.Reg, w.RegOrSP)>, BitmaskBits;
    def w.Letter#"rr" : DataProcessing<w, op, Plain<w>>, PlainBits<false, inverts>;
    foreach s = shifts # [rotation] in
      def w.Letter#"rr_"#s.Name : DataProcessing<w, op, Shifted<w, s>>, ShiftedBits<false, s.Field, inverts>;
  }
}

//===--- Instructions ----------------------------------------------------------------------===//

class WithInverse<SDNode op> : PatFrag<(ops node:$a, node:$b), (op node:$a, (not node:$b))>;

defm ADD : Arithmetic<Operation<"add", 0b00, add>>;
defm SUB : Arithmetic<Operation<"sub", 0b10, sub>>;
defm ADDS : Arithmetic<Operation<"adds", 0b01, add, A64cmn>>;
defm SUBS : Arithmetic<Operation<"subs", 0b11, sub, A64cmp>>;

defm AND : Logic<Operation<"and", 0b00, and>>;
defm ORR : Logic<Operation<"orr", 0b01, or>>;
defm EOR : Logic<Operation<"eor", 0b10, xor>>;
defm ANDS : Logic<Operation<"ands", 0b11, and, A64tst>>;
defm BIC : Logic<Operation<"bic", 0b00, WithInverse<and>>, true>;
defm ORN : Logic<Operation<"orn", 0b01, WithInverse<or>>, true>;
defm EON : Logic<Operation<"eon", 0b10, WithInverse<xor>>, true>;

// These are ADDS, SUBS and ANDS, to the zero register.
let rd = 31 in {
  defm CMN : Arithmetic<Operation<"cmn", 0b01, null_frag, A64cmn>>;
  defm CMP : Arithmetic<Operation<"cmp", 0b11, null_frag, A64cmp>>;
  defm TST : Logic<Operation<"tst", 0b11, null_frag, A64tst>>;
}

// An operation whose first input is the zero register.
class OfZero<Width w, string name, bits<2> opcode, dag value>
    : Computes<w, (ins w.Reg:$rm), name, "$rm", value> {
  bits<19> Form;
  let Inst{30-10} = { opcode, Form };
  let rn = 31;
  let isCodeGenOnly = true;
}

class WithCarry<Width w, string name, bit subtracts, SDNode op>
    : Computes<w, (ins w.Reg:$rn, w.Reg:$rm), name, "$rn, $rm", (op w.Reg:$rn, w.Reg:$rm, NZCV)> {
  bits<5> rm;
  let Inst{30-10} = { subtracts, 0b011010000, rm, 0b000000 };
  let Uses = [NZCV];
}

foreach w = widths in {
  def MOV#w.Letter : OfZero<w, "mov", 0b01, (w.Type w.Reg:$rm)>, PlainBits<false>,
                     ByRulesOnly<(set w.Reg:$rd, w.Reg:$rm)> {
    let isExtendingMove = !not(w.sf);
  }
  def MVN#w.Letter : OfZero<w, "mvn", 0b01, (not w.Reg:$rm)>, PlainBits<false, true>;
  def NEG#w.Letter : OfZero<w, "neg", 0b10, (ineg w.Reg:$rm)>, PlainBits<true>;
  def ADC#w.Letter : WithCarry<w, "adc", false, A64adc>;
  def SBC#w.Letter : WithCarry<w, "sbc", true, A64sbc>;
}

//===--- Other constants -------------------------------------------------------------------===//

// `op` of a constant that `same` takes in its upper form, or that `opposite` takes negated.
multiclass WithConstant<Width w, SDNode op, string same, string opposite> {
  defvar page = "isShiftedUInt<12, 12>";
  def : Pat<(op w.Reg:$a, ImmLeaf<w.Type, "Imm != 0 && " # page # "(Imm)">:$k),
            (!cast<Instruction>(same # w.Letter # "ri_high") $a, (upper12 $k))>;
  def : Pat<(op w.Reg:$a, ImmLeaf<w.Type, "Imm < 0 && " # page # "(-Imm)">:$k),
            (!cast<Instruction>(opposite # w.Letter # "ri_high") $a, (negated_upper12 $k))>;
  def : Pat<(op w.Reg:$a, ImmLeaf<w.Type, [{ Imm < 0 && Imm > -4096 }]>:$k),
            (!cast<Instruction>(opposite # w.Letter # "ri") $a, (negated $k))>;
}

foreach w = widths in {
  defm : WithConstant<w, add, "ADD", "SUB">;
  defm : WithConstant<w, A64cmp, "CMP", "CMN">;
  def : Pat<(add w.Reg:$a, ImmLeaf<w.Type, [{ Imm > 4096 && Imm < 1 << 24 && Imm & 0xfff != 0 }]>:$k),
            (!cast<Instruction>("ADD" # w.Letter # "ri") (!cast<Instruction>("ADD" # w.Letter # "ri_high") $a, (upper12 $k)),
                                               (lower12 $k))>;
}

// Most of a far offset is added once for several accesses, and each adds the rest itself. An access
// reaches further the more it is aligned.
def A64add_pages : SDNode<"A64add_pages", SDTIntBinOp>, Means<(ops $base, $pages), [(add $base, $pages)]>;
def far_offset : ImmLeaf<i64, [{ Imm >= 0x1000 << Imm.trailing_zeros().min(3) && Imm < 1 << 24 && Imm & 0xfff != 0 }]>;
def : Combine<(add (i64 $base), far_offset:$k),
              (add (A64add_pages $base, (Computed<"Imm & !0xfff"> $k)), (Computed<"Imm & 0xfff"> $k))>;
def : Pat<(A64add_pages GPR64:$base, GPR64:$pages), (ADDXrr $base, $pages)>;
def : Pat<(A64add_pages GPR64:$base, ImmLeaf<i64, [{ isShiftedUInt<12, 12>(Imm) }]>:$k), (ADDXri_high $base, (upper12 $k))>;

def : Pat<(i64 frameindex:$object), (ADDXri $object, 0)>;
let AddedComplexity = 2 in
def : Pat<(add frameindex:$object, Imm12<X, low12_field>:$k), (ADDXri $object, $k)>;

def : Expansion<(i64 (add_high $a, $b, $a_low, $b_low)), (A64adc $a, $b, (A64cmn $a_low, $b_low))>;
def : Expansion<(i64 (sub_high $a, $b, $a_low, $b_low)), (A64sbc $a, $b, (A64cmp $a_low, $b_low))>;
