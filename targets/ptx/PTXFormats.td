// What instructions of every kind are made from.

class Inst<dag results, dag inputs, string text, list<dag> pattern = []> : Instruction {
  let OutOperandList = results;
  let InOperandList = inputs;
  let AsmString = text # ";";
  let Pattern = pattern;
}

// Floats are written as their bits.
def f16bits : Operand<f16> { let PrintFormat = "0x${value:x16}"; }
def f32bits : Operand<f32> { let PrintFormat = "0f${value:x32}"; }
def f64bits : Operand<f64> { let PrintFormat = "0d${value:x64}"; }

// A type, with its registers and its constants. In ".s" # Size, it is an instruction's suffix.
class Kind<ValueType type, RegisterClass registers, Operand constant> {
  ValueType Type = type;
  RegisterClass Reg = registers;
  Operand Imm = constant;
  int Size = type.Size;
}

def I16 : Kind<i16, Int16, i16imm>;
def I32 : Kind<i32, Int32, i32imm>;
def I64 : Kind<i64, Int64, i64imm>;
def F16 : Kind<f16, Float16, f16bits>;
def F32 : Kind<f32, Float32, f32bits>;
def F64 : Kind<f64, Float64, f64bits>;

defvar Integers = [I16, I32, I64];
defvar Floats = [F16, F32, F64];
defvar Kinds = Integers # Floats;

class Unary<string name, SDPatternOperator node, Kind to, Kind from = to>
    : Inst<(outs to.Reg:$d), (ins from.Reg:$a), name # " $d, $a",
           [(set to.Reg:$d, (node from.Reg:$a))]>;

// `second` is a register class or a constant.
class Binary<string name, SDPatternOperator node, RegisterClass to, RegisterClass first,
             DAGOperand second = first>
    : Inst<(outs to:$d), (ins first:$a, second:$b), name # " $d, $a, $b",
           [(set to:$d, (node first:$a, second:$b))]>;

// With a register, and with a constant. Only moves take a constant of 16-bit floats.
multiclass BinaryForms<string name, SDPatternOperator node, Kind kind, RegisterClass to = kind.Reg> {
  def rr : Binary<name, node, to, kind.Reg>;
  if !ne(kind, F16) then
    def ri : Binary<name, node, to, kind.Reg, kind.Imm>;
}

//===--- Moves and selections --------------------------------------------------------------===//

class Move<string type, RegisterClass registers>
    : Inst<(outs registers:$d), (ins registers:$a), "mov" # type # " $d, $a"> {
  let Semantics = [(set registers:$d, registers:$a)];
}

def MOV_Pred : Move<".pred", Pred>;
def : Copy<Pred, Pred, [(MOV_Pred $dst, $src)]>;

foreach k = Integers in {
  def MOV_#k : Move<".b" # k.Size, k.Reg>;
  def : Copy<k.Reg, k.Reg, [(!cast<Instruction>("MOV_" # k) $dst, $src)]>;
}

class Select<Kind kind, DAGOperand first, DAGOperand second>
    : Inst<(outs kind.Reg:$d), (ins first:$a, second:$b, Pred:$p),
           "selp.b" # kind.Size # " $d, $a, $b, $p",
           [(set kind.Reg:$d, (select Pred:$p, first:$a, second:$b))]>;

foreach k = Kinds in {
  def MOV_#k#i : Inst<(outs k.Reg:$d), (ins k.Imm:$a), "mov.b" # k.Size # " $d, $a",
                      [(set k.Reg:$d, k.Imm:$a)]>;
  def SELP_#k#rr : Select<k, k.Reg, k.Reg>;
  def SELP_#k#ri : Select<k, k.Reg, k.Imm>;
  def SELP_#k#ii : Select<k, k.Imm, k.Imm>;
}
