// Extensions, bit fields, and other work on the bits of a word.

// `rn` is 0b1111 in an instruction with one input.
class Media<bits<8> opcode, bits<8> variant, dag inputs, string operands, dag value>
    : I<(outs GPR:$rd), inputs, !tolower(NAME) # "\t$rd, " # operands, [(set GPR:$rd, value)]> {
  bits<4> rd;
  bits<4> rn;
  bits<4> rm;
  let Inst{27-0} = { opcode, rn, rd, variant, rm };
}

class OnBits<bits<8> opcode, bits<8> variant, SDPatternOperator op>
    : Media<opcode, variant, (ins GPR:$rm), "$rm", (op GPR:$rm)> {
  let rn = 0b1111;
}

def CLZ : OnBits<0b00010110, 0b11110001, ctlz>;
def RBIT : OnBits<0b01101111, 0b11110011, bitreverse>;
def REV : OnBits<0b01101011, 0b11110011, bswap>;
def : Pat<(cttz GPR:$x), (CLZ (RBIT $x))>;

class Saturating<bits<8> opcode, SDNode op>
    : Media<opcode, 0b00000101, (ins GPR:$rm, GPR:$rn), "$rm, $rn", (op GPR:$rm, GPR:$rn)>;
def QADD : Saturating<0b00010000, saddsat>;
def QSUB : Saturating<0b00010010, ssubsat>;

//===--- Extensions ------------------------------------------------------------------------===//

class SignExtended<ValueType from> : PatFrag<(ops node:$x), (sext_inreg node:$x, from)>;
class ZeroExtended<int mask> : PatFrag<(ops node:$x), (and node:$x, mask)>;

let isExtendingMove = true, AddedComplexity = 2 in {
  def SXTB : OnBits<0b01101010, 0b00000111, SignExtended<i8>> { let SignExtendsFrom = 8; }
  def SXTH : OnBits<0b01101011, 0b00000111, SignExtended<i16>> { let SignExtendsFrom = 16; }
  def UXTB : OnBits<0b01101110, 0b00000111, ZeroExtended<0xff>> { let ZeroExtendsFrom = 8; }
  def UXTH : OnBits<0b01101111, 0b00000111, ZeroExtended<0xffff>> { let ZeroExtendsFrom = 16; }
}

class ExtendAndAdd<bits<8> opcode, PatFrag extended>
    : Media<opcode, 0b00000111, (ins GPR:$rn, GPR:$rm), "$rn, $rm", (add GPR:$rn, (extended GPR:$rm))> {
  let isCodeGenOnly = true;  // With PC as $rn, it is the plain extension.
}
def SXTAB : ExtendAndAdd<0b01101010, SignExtended<i8>>;
def SXTAH : ExtendAndAdd<0b01101011, SignExtended<i16>>;
def UXTAB : ExtendAndAdd<0b01101110, ZeroExtended<0xff>>;
def UXTAH : ExtendAndAdd<0b01101111, ZeroExtended<0xffff>>;

//===--- Bit fields ------------------------------------------------------------------------===//

def field_start : Immediate<[{ isUInt<5>(Imm) }]>;
def field_width : Immediate<[{ Imm >= 1 && Imm <= 32 }]> { let EncodedValue = "Imm - 1"; }

// The field must lie within the word.
class Extract<bits<7> opcode, SDNode shift_right>
    : I<(outs GPR:$rd), (ins GPR:$rn, field_start:$start, field_width:$width),
        !tolower(NAME) # "\t$rd, $rn, $start, $width"> {
  bits<4> rd;
  bits<4> rn;
  bits<5> start;
  bits<5> width;
  let Inst{27-0} = { opcode, width, rd, start, 0b101, rn };
  let Semantics = [(set GPR:$rd, (shift_right (shl GPR:$rn, (sub (sub 32, field_width:$width), field_start:$start)),
                                              (sub 32, field_width:$width)))];
}
def SBFX : Extract<0b0111101, sra>;
def UBFX : Extract<0b0111111, srl>;

def : Pat<(sext_inreg GPR:$x, i1), (SBFX $x, 0, 1)>;

def ones : SDNodeXForm<imm, [{ Imm.count_ones() }]>;
class LowMask<int least, int most>
    : ImmLeaf<i32, "Imm > 0 && Imm & (Imm + 1) == 0 && Imm.count_ones() >= " # least #
                   " && Imm.count_ones() <= " # most>;

def : Pat<(and GPR:$x, LowMask<9, 23>:$mask), (UBFX $x, 0, (ones $mask))>;
foreach start = 1...31 in
  def : Pat<(and (srl GPR:$x, start), LowMask<1, !sub(32, start)>:$mask), (UBFX $x, start, (ones $mask))>;
