// A corner of x86, for the cases to add their mistakes to.

include "llvm/Target/Target.td"

foreach name = ["EAX", "ECX", "EDX", "EBX", "EFLAGS", "ST0"] in
  def ""#name : Register<!tolower(name)>;

def GR32 : RegisterClass<"Small", [i32], 32, (add EAX, ECX, EDX, EBX)>;
def CCR : RegisterClass<"Small", [i32], 32, (add EFLAGS)> { let isAllocatable = false; }
def RFP64 : RegisterClass<"Small", [f64], 64, (add ST0)>;

def imm8 : Operand<i32>, ImmLeaf<i32, [{ isInt<8>(Imm) }]>;

class I<dag results, dag inputs, string text, list<dag> pattern> : Instruction {
  let OutOperandList = results;
  let InOperandList = inputs;
  let AsmString = text;
  let Pattern = pattern;
}

class InPlace<string name, SDNode node, DAGOperand right = GR32>
    : I<(outs GR32:$dst), (ins GR32:$a, right:$b), name # " $b, $dst",
        [(set GR32:$dst, (node GR32:$a, right:$b))]> {
  let Constraints = "$a = $dst";
  let Defs = [EFLAGS];
}

def SUB32rr : InPlace<"subl", sub>;
def AND32ri8 : InPlace<"andl", and, imm8>;

class SmallTarget : Target { let Encoder = "iced-x86"; }
