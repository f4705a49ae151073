// Registers and register classes.

// Whatever can stand at the head of a pattern.
class SDPatternOperator;

// Whatever can be an instruction's operand.
class DAGOperand;

class SubRegIndex<int size, int offset = 0> {
  int Size = size;
  int Offset = offset;
  string Namespace = "";
}

// A register and its sub-registers are allocated as one.
class Register<string name, list<string> altNames = []> {
  string AsmName = name;
  list<string> AltNames = altNames;
  string Namespace = "";
  bits<16> HWEncoding = 0;  // What an instruction's field holds for it.
  list<Register> SubRegs = [];  // Its parts that have names of their own.
  list<SubRegIndex> SubRegIndices = [];  // By default, each sub-register starts at bit 0.
  list<int> DwarfNumbers = [];  // One for each DwarfFlavour; -1 for none.
  list<Predicate> Predicates = [];       // It exists only if these hold.
  int ConstantValue = ?;                 // What it always reads as, if it is a zero register.
  int ProgramCounterOffset = ?;          // If set, it reads as the instruction's address plus this.
}

// A feature, such as "reserve-r9", that keeps the code off a register. A function that cannot do
// without the register is refused.
class ReservesRegister<string name, Register register>
    : SubtargetFeature<name, "Reserves" # !cast<string>(register), "true", "Leave " # register.AsmName # " alone"> {
  Register Reserved = register;
}

// For a control register: it has this value outside any pseudo-instruction, as the ABI promises.
// Steps that change it must put it back.
class RestsAt<int value> {
  int RestingValue = value;
}

// For a register that only stands for the memory at this offset from $scratch. Steps reach it with a
// Computed of its operand, in which Imm is its HWEncoding.
class InScratch<int offset> {
  int ScratchOffset = offset;
}

// Registers that name the entries of a stack, from the top. A return_value in one is put at that
// depth, and a call_result is popped. Floats are converted to and from `type`.
class RegisterStack<ValueType type, int capacity, dag members> {
  ValueType Type = type;
  int Capacity = capacity;
  dag MemberList = members;
}

class DwarfRegNum<list<int> numbers> {
  list<int> DwarfNumbers = numbers;
}

// `members` is a set, in allocation order: (add ...), (sub a, b...), (and a, b) and
// (sequence "R%u", first, last), of registers and of other classes. Alignment is in bits.
// A type lives in the first class that holds it, unless an instruction wants it elsewhere.
class RegisterClass<string namespace, list<ValueType> types, int alignment, dag members>
    : DAGOperand {
  string Namespace = namespace;
  list<ValueType> RegTypes = types;
  int Alignment = alignment;
  dag MemberList = members;
  code EncodedValue = "";           // What a field holds, if not Imm, the register's HWEncoding.
  bit isAllocatable = true;         // Flags are in a class that is not.
  list<Predicate> Predicates = [];  // Its types are legal only if these hold.
}

def sequence;

// Stands for the first of `classes` that holds the architecture's pointers.
class PointerRegisterClass<list<RegisterClass> classes> : DAGOperand {
  list<RegisterClass> Classes = classes;
}
