// With AVX, each SSE instruction gives way to its VEX form, whose name has a V before it. That
// form leaves its first input as it was, and takes memory at any alignment.

// The rest of the register comes from an operand of its own, which here is the input again.
defvar merges = [SQRTSSr, SQRTSDr, ROUNDSSri, ROUNDSDri, CVTSS2SDrr, CVTSD2SSrr]<Named>;

class VexForm<Named sse> : Named<sse.EncoderForm, sse.OutOperandList, sse.InOperandList, []> {
  defvar is_merge = !not(!empty(!filter(each, merges, !eq(each, sse))));
  defvar first_input = !cond(is_merge : ["$src"], !empty(sse.Constraints) : []<string>, true : ["$lhs"]);
  defvar operands = !substr(sse.EncoderForm, !size(sse.Mnemonic));
  defvar is_scalar_move = !or(!eq(sse.Mnemonic, "movss"), !eq(sse.Mnemonic, "movsd"));

  let EncoderForm = !if(is_merge, "Twice ", "") # "VEX_V" # sse.Mnemonic # !if(!empty(first_input), "", "_xmm")
                  # !if(is_scalar_move, !subst("xmmm", "m", operands), operands);
  let AsmString = Asm<"v" # sse.Mnemonic # sse.MnemonicSuffix,
                      [!head(sse.AsmOperands)] # first_input # !tail(sse.AsmOperands)>.Text;
  let Predicates = sse.Predicates # [HasAVX];
  let Pattern = sse.UnalignedPattern;
  let Semantics = !cond(!not(!empty(Pattern)) : []<dag>, !empty(sse.Semantics) : sse.Pattern, true : sse.Semantics);
  let Uses = sse.Uses;
  let Defs = sse.Defs;
  let mayLoad = !and(!not(!isa<SseStore>(sse)),
                     !not(!empty(!filter(n, !range(!size(InOperandList)), !isa<Memory>(!getdagarg<DAGOperand>(InOperandList, n))))));
  let hasSideEffects = sse.hasSideEffects;
  let mayStore = sse.mayStore;
  let isCodeGenOnly = sse.isCodeGenOnly;
  let ZeroExtendsFrom = sse.ZeroExtendsFrom;
}

// SHA has no such forms, and the blends have theirs in X86WideIntrinsics.td.
foreach sse = !instances<Named>() in
  if !and(!ge(!find(sse.EncoderForm, "_xmm"), 0), !ne(!find(sse.Mnemonic, "sha"), 0),
          !lt(!find(sse.Mnemonic, "blendv"), 0), !empty(!filter(each, sse.Predicates, !eq(each, HasAVX)))) then {
    defvar name = "V" # !cast<string>(sse);
    def name#"" : VexForm<sse>;
    def : PreferredForm<sse, !cast<Instruction>(name)>;
  }

foreach form = !instances<MemoryForm>() in {
  defvar names = !foreach(each, [form.RegisterForm, form.Memory], "V" # !cast<string>(each));
  if !exists<VexForm>(names[0]) then
    def : FoldsReload<names[0], names[1]>;
}

// An instruction that has only a VEX form.
class Avx<string form, dag outputs, dag inputs, list<string> operands, list<dag> pattern = []>
    : Named<form, outputs, inputs, operands, pattern> {
  let EncoderForm = "VEX_" # form;
  let Predicates = [HasAVX];
}

// $dst is a function of $src, or of $lhs and $src, and perhaps of an immediate.
class AvxUnary<string form, DAGOperand to, DAGOperand from, list<dag> pattern = []>
    : Avx<form, (outs to:$dst), (ins from:$src), ["$dst", "$src"], pattern>;
class AvxBinary<string form, RegisterClass to, DAGOperand from = to, list<dag> pattern = []>
    : Avx<form, (outs to:$dst), (ins to:$lhs, from:$src), ["$dst", "$lhs", "$src"], pattern>;
class AvxUnaryWithImmediate<string form, RegisterClass to, RegisterClass from = to, Immediate immediate = u8imm>
    : Avx<form, (outs to:$dst), (ins from:$src, immediate:$imm), ["$dst", "$src", "$imm"]>;
class AvxBinaryWithImmediate<string form, RegisterClass to, RegisterClass from = to, Immediate immediate = u8imm>
    : Avx<form, (outs to:$dst), (ins to:$lhs, from:$src, immediate:$imm), ["$dst", "$lhs", "$src", "$imm"]>;

// The class of a vector's registers, the memory that holds one, and how a Code names them.
class Held<ValueType type> {
  bit IsWide = !eq(type.Size, 256);
  RegisterClass RC = !if(IsWide, VR256, XMM);
  Memory Mem = !if(IsWide, f256mem, f128mem);
  string Reg = !if(IsWide, "_ymm", "_xmm");
  string RegOrMem = Reg # "m" # type.Size;
}
