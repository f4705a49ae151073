// Immediates, and what all instructions share.

class Immediate<code range> : Operand<i32>, ImmLeaf<i32, range>;

// A modified immediate is a byte, rotated right by an even amount. `value` is an expression of Imm.
class IsModified<string value> {
  code Test = "let v = (" # value # ") as u32;" # [{
    let w = v.rotate_left(8);
    v >> (v.trailing_zeros() & 30) < 256 || w >> (w.trailing_zeros() & 30) < 256
  }];
}

def mod_imm : Immediate<IsModified<"Imm">.Test> {
  // Assemblers take the least rotation.
  let EncodedValue = [{
    let v = Imm as u32;
    let lowest = v.trailing_zeros() & 30;
    let place = if v < 256 { 0 } else if v >> lowest < 256 { lowest } else { (v >> 6 << 6).trailing_zeros() & 30 };
    v.rotate_right(place) | ((32 - place) & 31) << 7
  }];
}

// Constants that the opposite instruction can take.
def negated : SDNodeXForm<imm, [{ -Imm }]>;
def complemented : SDNodeXForm<imm, [{ !Imm }]>;
def mod_imm_negated : ImmLeaf<i32, IsModified<"-Imm">.Test>;
def mod_imm_complemented : ImmLeaf<i32, IsModified<"!Imm">.Test>;

def imm1_31 : Immediate<[{ Imm >= 1 && Imm <= 31 }]>;

def move_low_field : Fixup;
def move_high_field : Fixup;
def imm16 : Immediate<[{ isUInt<16>(Imm) }]>;

class Described<dag o, dag i, string text, list<dag> pattern> : Instruction {
  let OutOperandList = o;
  let InOperandList = i;
  let AsmString = text;
  let Pattern = pattern;
}

class Pseudo<dag o, dag i, list<dag> steps, list<dag> pattern = []>
    : Described<o, i, "", pattern>, ExpandsTo<steps> {
  let isPseudo = true;
}

// An instruction runs only if the flags meet its condition field.
defvar ALWAYS = 0b1110;

class I<dag o, dag i, string text, list<dag> pattern = []> : Described<o, i, text, pattern> {
  bits<4> Condition = ALWAYS;
  bits<32> Inst;
  let Inst{31-28} = Condition;
  let Size = 4;
}

// An instruction with no operands.
class Word<bits<32> word, string text, list<dag> pattern = []> : Described<(outs), (ins), text, pattern> {
  bits<32> Inst = word;
  let Size = 4;
}

// A node with `results` results and `operands` operands, all words.
class SDTWords<int results, int operands>
    : SDTypeProfile<results, operands, !foreach(n, !range(!add(results, operands)), SDTCisVT<n, i32>)>;

// The halves of an i64, and the i64 of two halves.
def low_word : PatFrag<(ops node:$x), (i32 (trunc (i64 node:$x)))>;
def high_word : PatFrag<(ops node:$x), (i32 (trunc (srl (i64 node:$x), 32)))>;
def both_words : PatFrag<(ops node:$low, node:$high),
                         (i64 (or (zext (i32 node:$low)), (shl (zext (i32 node:$high)), 32)))>;
