// The string comparisons of SSE4.2. Each gives flags, with an index in ECX or a mask in XMM0.

// `kind` is "i" for strings that end at a zero, and "e" for those whose lengths are in EAX and EDX.
multiclass CompareStrings<string kind, list<ValueType> types, dag given, list<Register> lengths> {
  defvar name = "sse42.pcmp" # kind # "str";
  defvar flags = SDNode<"X86pcmp" # kind # "str", SDTypeProfile<1, !size(types), [SDTCisVT<0, i32>]<SDTypeConstraint> #
                        !foreach(n, !range(types), SDTCisVT<!add(n, 1), types[n]>)>>;
  defvar inputs = (ins XMM:$lhs, XMM:$src, imm8:$imm);
  let Uses = lengths, Predicates = [HasSSE42] in {
    let Defs = [ECX, EFLAGS] in
    def Irri : Named<"Pcmp" # kind # "stri_xmm_xmmm128_imm8", (outs), inputs, ["$lhs", "$src", "$imm"],
                     [(set ECX, !setdagop(given, X86Intrinsic<name # "i128", i32, types>)),
                      (set EFLAGS, !setdagop(given, flags))]>;
    let Defs = [XMM0, EFLAGS] in
    def Mrri : Named<"Pcmp" # kind # "strm_xmm_xmmm128_imm8", (outs), inputs, ["$lhs", "$src", "$imm"],
                     [(set XMM0, !setdagop(given, X86Intrinsic<name # "m128", v16i8, types>))]>;
  }

  // The intrinsics that give one flag, by their letters.
  defvar of_operands = !dag(flags, ?, !foreach(n, !range(types), !substr("abcde", n, 1)));
  foreach names = [["a", "A"], ["c", "B"], ["o", "O"], ["s", "S"], ["z", "E"]] in {
    defvar test = !cast<Condition>("COND_" # names[1]).Set;
    def : Pattern<!setdagop(given, Computes<name # "i" # names[0] # "128", i32, types, (zext (test of_operands))>),
                  [(!cast<Instruction>(NAME # "Irri") $lhs, $src, $imm),
                   (MOVZX32rr8 (!cast<Instruction>("SET" # names[1] # "r")))]>;
  }
}

defm PCMPISTR : CompareStrings<"i", [v16i8, v16i8, i8], (ops XMM:$lhs, XMM:$src, imm8:$imm), []>;
defm PCMPESTR : CompareStrings<"e", [v16i8, i32, v16i8, i32, i8], (ops XMM:$lhs, EAX, XMM:$src, EDX, imm8:$imm), [EAX, EDX]>;
