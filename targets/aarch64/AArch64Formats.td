// Immediates, widths, and what all instructions share.

class Immediate<ValueType type, code range> : Operand<type>, ImmLeaf<type, range> {
  let PrintFormat = "#$value";
}
class Unsigned<ValueType type, int width> : Immediate<type, "isUInt<" # width # ">(Imm)">;

def negated : SDNodeXForm<imm, [{ -Imm }]>;

// The W or the X form of an instruction.
class Width<ValueType type, RegisterClass or_zero, RegisterClass or_sp, Register zero> {
  ValueType Type = type;
  int Size = type.Size;
  bit sf = !eq(type, i64);
  string Letter = NAME;
  RegisterClass Reg = or_zero;
  RegisterClass RegOrSP = or_sp;
  Register Zero = zero;
  Immediate BitNumber = Unsigned<type, !logtwo(type.Size)>;
  Immediate Distance = Immediate<type, "Imm >= 1 && Imm < " # type.Size>;
}
def W : Width<i32, GPR32, GPR32sp, WZR>;
def X : Width<i64, GPR64, GPR64sp, XZR>;
defvar widths = [W, X];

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

class I<dag o, dag i, string text, list<dag> pattern = []> : Described<o, i, text, pattern> {
  bits<32> Inst;
  let Size = 4;
}

// An instruction with no operands.
class Word<bits<32> word, string text, list<dag> pattern = []> : I<(outs), (ins), text, pattern> {
  let Inst = word;
}

// Most instructions end in the fields of their first input and their output.
class RdRn<dag o, dag i, string text, list<dag> pattern = []> : I<o, i, text, pattern> {
  bits<5> rd;
  bits<5> rn;
  let Inst{9-0} = { rn, rd };
}

// $rd = value. Writing a W register clears the upper half of the X one.
class Computes<Width w, dag inputs, string name, string operands, dag value, RegisterClass to = w.Reg>
    : RdRn<(outs to:$rd), inputs, name # "\t$rd, " # operands, [(set to:$rd, value)]> {
  let Inst{31} = w.sf;
  let ZeroExtendsFrom = !if(w.sf, 0, 32);
}

// It selects nothing, and its pattern is only its meaning.
class ByRulesOnly<dag meaning> {
  list<dag> Pattern = [];
  list<dag> Semantics = [meaning];
}
