// The classes that instructions derive from.

// `form` names the instruction's Code in iced-x86, whose operands are the outputs, then the inputs
// that are not tied. Prefixes come first ("Lock Xadd_rm32_r32"), and a bar parts the Codes for
// 32-bit and 64-bit mode ("Retnd|Retnq"). After "Twice", the first input is two operands. The encoder
// finds shorter immediates by itself.
class I<string form, dag outputs, dag inputs, string asm, list<dag> pattern = []> : Instruction {
  let Namespace = "X86";
  let EncoderForm = form;
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let AsmString = asm;
  let Pattern = pattern;
}

// Stands for `steps` once it has its registers.
class Pseudo<dag outputs, dag inputs, list<dag> steps, list<dag> pattern = []>
    : Instruction, ExpandsTo<steps> {
  let Namespace = "X86";
  let isPseudo = true;
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let Pattern = pattern;
}

// Assembly text, from operands in Intel's order. AT&T's is the reverse.
class Asm<string mnemonic, list<string> operands> {
  defvar reversed = !foldl([]<string>, operands, later, operand, !listconcat([operand], later));
  string Text = !cond(
      !empty(operands) : mnemonic,
      !eq(!size(operands), 1) : mnemonic # "\t" # !head(operands),
      true : mnemonic # "\t{" # !interleave(reversed, ", ") # "|" # !interleave(operands, ", ") # "}");
}

// An instruction whose mnemonic starts its Code's name. AT&T syntax adds `suffix`.
class Named<string form, dag outputs, dag inputs, list<string> operands, list<dag> pattern = [],
            string suffix = "">
    : I<form, outputs, inputs, Asm<!tolower(!substr(form, 0, !find(form, "_"))) # suffix, operands>.Text,
        pattern> {
  // What its VEX form is made from: see X86Vex.td.
  string Mnemonic = !tolower(!substr(form, 0, !find(form, "_")));
  string MnemonicSuffix = suffix;
  list<string> AsmOperands = operands;
  list<dag> UnalignedPattern = [];
}

// The intrinsic llvm.x86.`name`.
class X86Intrinsic<string name, ValueType result, list<ValueType> operands>
    : Intrinsic<[LLVMType<result>], !foreach(type, operands, LLVMType<type>), [IntrNoMem], "llvm.x86." # name>;

// One that gives `value`, of its operands $a, $b and so on.
class Computes<string name, ValueType result, list<ValueType> operands, dag value>
    : X86Intrinsic<name, result, operands>,
      Means<!dag(ops, ?, !foreach(n, !range(operands), !substr("abcde", n, 1))), [value]>;

//===--- Integer widths --------------------------------------------------------------------===//

class Width<ValueType type, string suffix, Immediate immediate, list<Register> acd> {
  int Size = type.Size;
  ValueType VT = type;
  string Suffix = "{" # suffix # "}";
  RegisterClass RC = !cast<RegisterClass>("GR" # Size);
  Memory Mem = !cast<Memory>("i" # Size # "mem");
  Immediate Imm = immediate;
  Immediate Count = !cast<Immediate>("count" # Size);
  Register A = acd[0];
  Register C = acd[1];
  Register D = acd[2];
  list<Predicate> Mode = !if(!eq(Size, 64), [In64BitMode], []);
  list<Predicate> PointerMode = [!if(!eq(Size, 64), In64BitMode, In32BitMode)];
  // 32-bit mode has only four byte registers, so it computes with bytes in wider ones.
  list<Predicate> ArithmeticMode = !if(!eq(Size, 8), [In64BitMode], Mode);
}

def Byte : Width<i8, "b", imm8, [AL, CL, DL]>;
def Word : Width<i16, "w", imm16, [AX, CX, DX]>;
def Long : Width<i32, "l", imm32, [EAX, ECX, EDX]>;
def Quad : Width<i64, "q", i64i32imm, [RAX, RCX, RDX]>;

defvar all_widths = [Byte, Word, Long, Quad];
defvar full_widths = [Long, Quad];

// An integer instruction. In `form`, each * stands for the width: "Add_rm*_imm*".
class Op<Width w, string form, dag outputs, dag inputs, list<string> operands, list<dag> pattern = []>
    : Named<!subst("imm64", "imm32", !subst("*", !cast<string>(w.Size), form)),
            outputs, inputs, operands, pattern, w.Suffix> {
  list<Predicate> Features = [];
  SDPatternOperator Flags = null_frag;  // The node that gives EFLAGS, if rules need that.
  let Predicates = !listconcat(w.Mode, Features);
}

// One that sets the register $dst. Writing 32 bits of a register clears the rest.
class ToReg<Width w, string form, dag inputs, list<string> operands, dag value>
    : Op<w, form, (outs w.RC:$dst), inputs, operands, [(set w.RC:$dst, value)]> {
  let ZeroExtendsFrom = !if(!eq(w.Size, 32), 32, 0);
  let Semantics = !if(!eq(Flags, null_frag), [],
                      [(set w.RC:$dst, value), (set EFLAGS, !setdagop(value, Flags))]);
}

// One that computes $dst from its old value, $lhs, and the inputs in `more`.
class InPlace<Width w, string form, dag more, list<string> operands, dag value>
    : ToReg<w, form, !con((ins w.RC:$lhs), more), operands, value> {
  let Constraints = "$lhs = $dst";
  let Predicates = !listconcat(w.ArithmeticMode, Features);
}

// One that stores `value` at $dst.
class ToMem<Width w, string form, dag more, list<string> operands, dag value>
    : Op<w, form, (outs), !con((ins w.Mem:$dst), more), operands, [(store value, addr:$dst)]>;

// The register form `registers` has a twin that reads a spilled input where it lies.
class FoldsReload<string registers, string memory>
    : MemoryForm<!cast<Instruction>(registers), !cast<Instruction>(memory)>;
