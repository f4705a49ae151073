// Shifts, bit fields, extensions, and other work on the bits of a register.

//===--- By a register ---------------------------------------------------------------------===//

class TwoSources<Width w, string name, bits<6> opcode, SDNode op>
    : Computes<w, (ins w.Reg:$rn, w.Reg:$rm), name, "$rn, $rm", (op w.Reg:$rn, w.Reg:$rm)> {
  bits<5> rm;
  let Inst{30-10} = { 0b0011010110, rm, opcode };
}

// LSLV, LSRV, ASRV and RORV. Only the low bits of the amount count.
foreach w = widths in
  foreach s = shifts # [rotation] in {
    defvar name = !toupper(s.Name) # "V" # w.Letter;
    defvar masked = (s.Node w.Reg:$rn, (and w.Reg:$rm, !sub(w.Size, 1)));
    def name#"r" : TwoSources<w, s.Name, { 0b0010, s.Field{1-0} }, s.Node> {
      let Semantics = [(set w.Reg:$rd, masked)];
    }
    def : Pat<masked, (!cast<Instruction>(name # "r") $rn, $rm)>;
  }

class OneSource<Width w, string name, bits<6> opcode, SDPatternOperator op>
    : Computes<w, (ins w.Reg:$rn), name, "$rn", (op w.Reg:$rn)> {
  let Inst{30-10} = { 0b101101011000000, opcode };
}

foreach w = widths in {
  def RBIT#w.Letter : OneSource<w, "rbit", 0b000000, bitreverse>;
  def REV#w.Letter : OneSource<w, "rev", { 0b00001, w.sf }, bswap>;
  def CLZ#w.Letter : OneSource<w, "clz", 0b000100, ctlz>;
  def : Pat<(cttz w.Reg:$x), (!cast<Instruction>("CLZ" # w.Letter) (!cast<Instruction>("RBIT" # w.Letter) $x))>;
}

//===--- Bit fields ------------------------------------------------------------------------===//

class BitfieldMove<Width w, bit is_signed, string name, dag inputs, string operands, dag value>
    : Computes<w, inputs, name, operands, value> {
  bits<6> immr;
  bits<6> imms;
  let Inst{30-10} = { !not(is_signed), 0b0100110, w.sf, immr, imms };
}

// Takes the bits from 0 to $imms, and moves them down by $immr or, if that is more, round to the top.
class AnyField<Width w, bit is_signed, string name, SDNode right,
               dag spare = (sub !sub(w.Size, 1), w.BitNumber:$imms),
               dag taken = (right (shl w.Reg:$rn, spare), spare),
               dag value = (select (i1 (setule w.BitNumber:$immr, w.BitNumber:$imms)), (right taken, w.BitNumber:$immr),
                                   (shl taken, (and (ineg w.BitNumber:$immr), !sub(w.Size, 1))))>
    : BitfieldMove<w, is_signed, name, (ins w.Reg:$rn, w.BitNumber:$immr, w.BitNumber:$imms),
                   "$rn, $immr, $imms", value>,
      ByRulesOnly<(set w.Reg:$rd, value)> {
  let isFallback = true;
}

class ShiftRight<Width w, bit is_signed, string name, SDNode op>
    : BitfieldMove<w, is_signed, name, (ins w.Reg:$rn, w.BitNumber:$immr), "$rn, $immr",
                   (op w.Reg:$rn, w.BitNumber:$immr)> {
  let imms = !sub(w.Size, 1);
}

class LeftDistance<Width w> : Immediate<w.Type, "Imm >= 1 && Imm < " # w.Size> {
  let EncodedValue = "(" # w.Size # " - Imm) << 6 | " # !sub(w.Size, 1) # " - Imm";
}

// $rd is the register's width of bits from $start, in $rn above $rm.
class Extract<Width w, dag inputs, string name, string operands, dag value>
    : Computes<w, inputs, name, operands, value> {
  bits<5> rm;
  bits<6> start;
  let Inst{30-10} = { 0b00100111, w.sf, 0, rm, start };
}

def ones_less_one : SDNodeXForm<imm, [{ Imm.count_ones() - 1 }]>;
class LowMask<Width w, int most>
    : ImmLeaf<w.Type, "Imm > 0 && Imm & (Imm + 1) == 0 && Imm.count_ones() <= " # most>;

foreach w = widths in {
  def UBFM#w.Letter : AnyField<w, false, "ubfm", srl>;
  def SBFM#w.Letter : AnyField<w, true, "sbfm", sra>;
  def LSR#w.Letter#"i" : ShiftRight<w, false, "lsr", srl>;
  def ASR#w.Letter#"i" : ShiftRight<w, true, "asr", sra>;
  def LSL#w.Letter#"i" : Computes<w, (ins w.Reg:$rn, LeftDistance<w>:$fields), "lsl", "$rn, $fields",
                                  (shl w.Reg:$rn, LeftDistance<w>:$fields)> {
    bits<12> fields;
    let Inst{30-10} = { 0b10100110, w.sf, fields };
    let isCodeGenOnly = true;
  }

  def EXTR#w.Letter : Extract<w, (ins w.Reg:$rn, w.Reg:$rm, w.BitNumber:$start), "extr", "$rn, $rm, $start",
                              (fshr w.Reg:$rn, w.Reg:$rm, w.BitNumber:$start)>;
  defvar extract = !cast<Instruction>("EXTR" # w.Letter);
  defvar from_top = SDNodeXForm<imm, w.Size # " - Imm">;
  def : Pat<(rotr w.Reg:$x, w.BitNumber:$n), (extract $x, $x, $n)>;
  def : Pat<(rotl w.Reg:$x, w.Distance:$n), (extract $x, $x, (from_top $n))>;
  def : Pat<(fshl w.Reg:$high, w.Reg:$low, w.Distance:$n), (extract $high, $low, (from_top $n))>;

  // UBFX, and SBFX of the lowest bit.
  foreach start = !range(1, !sub(w.Size, 1)) in
    def : Pat<(and (srl w.Reg:$x, start), LowMask<w, !sub(w.Size, start)>:$mask),
              (!cast<Instruction>("UBFM" # w.Letter) $x, start,
                                           (SDNodeXForm<imm, "Imm.count_ones() + " # !sub(start, 1)> $mask))>;
  def : Pat<(sext_inreg w.Reg:$x, i1), (!cast<Instruction>("SBFM" # w.Letter) $x, 0, 0)>;
}

//===--- Extensions ------------------------------------------------------------------------===//

class Extend<Width w, bit is_signed, string name, int from, dag value>
    : BitfieldMove<w, is_signed, name, (ins GPR32:$rn), "$rn", value> {
  let immr = 0;
  let imms = !sub(from, 1);
  let AddedComplexity = 2;
}
class ZeroExtend<string name, int from> : Extend<W, false, name, from, (and GPR32:$rn, !sub(!shl(1, from), 1))> {
  let ZeroExtendsFrom = from;
  let isExtendingMove = true;
}

def UXTB : ZeroExtend<"uxtb", 8>;
def UXTH : ZeroExtend<"uxth", 16>;
def SXTBW : Extend<W, true, "sxtb", 8, (sext_inreg GPR32:$rn, i8)>;
def SXTHW : Extend<W, true, "sxth", 16, (sext_inreg GPR32:$rn, i16)>;
def SXTBX : Extend<X, true, "sxtb", 8, (sext_inreg (i64 (anyext GPR32:$rn)), i8)>;
def SXTHX : Extend<X, true, "sxth", 16, (sext_inreg (i64 (anyext GPR32:$rn)), i16)>;
let SignExtendsFrom = 32, isExtendingMove = true in
def SXTWX : Extend<X, true, "sxtw", 32, (sext GPR32:$rn)>;

class AsX<dag value> { dag It = (COPY_TO_REGCLASS value, GPR64); }
defvar low_word = (COPY_TO_REGCLASS $x, GPR32);
defvar any_upper_word = (COPY_TO_REGCLASS $x, GPR64);

def : Pat<(i32 (trunc GPR64:$x)), low_word>;
def : Pat<(i64 (anyext GPR32:$x)), any_upper_word>;
def : Pat<(i64 (zext GPR32:$x)), AsX<(MOVW $x)>.It>;
def : Pat<(sext_inreg GPR64:$x, i8), (SXTBX low_word)>;
def : Pat<(sext_inreg GPR64:$x, i16), (SXTHX low_word)>;
def : Pat<(sext_inreg GPR64:$x, i32), (SXTWX low_word)>;
let AddedComplexity = 2 in {
  def : Pat<(and GPR64:$x, 0xff), AsX<(UXTB low_word)>.It>;
  def : Pat<(and GPR64:$x, 0xffff), AsX<(UXTH low_word)>.It>;
  def : Pat<(and GPR64:$x, 0xffffffff), AsX<(MOVW low_word)>.It>;
}

// UBFIZ and SBFIZ of a word.
def word_distance : ImmLeaf<i64, [{ Imm >= 1 && Imm <= 32 }]>;
def from_bit_64 : SDNodeXForm<imm, [{ 64 - Imm }]>;
def : Pat<(shl (i64 (zext GPR32:$x)), word_distance:$n), (UBFMX any_upper_word, (from_bit_64 $n), 31)>;
def : Pat<(shl (i64 (sext GPR32:$x)), word_distance:$n), (SBFMX any_upper_word, (from_bit_64 $n), 31)>;
