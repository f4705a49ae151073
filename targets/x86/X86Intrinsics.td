// The integer operations of <emmintrin.h> that clang cannot write in plain IR.

class Sse2Intrinsic<string name, ValueType result, list<ValueType> operands>
    : Intrinsic<[LLVMType<result>], !foreach(type, operands, LLVMType<type>), [IntrNoMem],
                "llvm.x86.sse2." # name>;

// An instruction on two vectors, which has no other use.
class Sse2Only<string form, string name, ValueType result, ValueType source = result>
    : SseInPlace<form # "_xmm_xmmm128", XMM, XMM,
                 [(set XMM:$dst, (Sse2Intrinsic<name, result, [source, source]> XMM:$lhs, XMM:$src))]>;

def PAVGBrr : Sse2Only<"Pavgb", "pavg.b", v16i8>;
def PAVGWrr : Sse2Only<"Pavgw", "pavg.w", v8i16>;
def PMULHWrr : Sse2Only<"Pmulhw", "pmulh.w", v8i16>;
def PMULHUWrr : Sse2Only<"Pmulhuw", "pmulhu.w", v8i16>;
def PMADDWDrr : Sse2Only<"Pmaddwd", "pmadd.wd", v4i32, v8i16>;
def PSADBWrr : Sse2Only<"Psadbw", "psad.bw", v2i64, v16i8>;
def PACKSSWBrr : Sse2Only<"Packsswb", "packsswb.128", v16i8, v8i16>;
def PACKUSWBrr : Sse2Only<"Packuswb", "packuswb.128", v16i8, v8i16>;
def PACKSSDWrr : Sse2Only<"Packssdw", "packssdw.128", v8i16, v4i32>;

class Sse2ShiftBy<string name, ValueType type, ValueType count, dag value>
    : Sse2Intrinsic<name, type, [type, count]>, Means<(ops $x, $n), [value]>;

// Shifts by a vector's low lane, and by an integer. A count beyond the width shifts everything out.
multiclass Sse2Shift<string name, string lanes, ValueType type, SDNode by_count, Instruction by_vector> {
  defvar low_lane = (i32 (trunc (umin (extractelt (v2i64 (bitconvert $n)), 0), 255)));
  def : Pat<(Sse2ShiftBy<name # "." # lanes, type, type, (by_count $x, low_lane)> XMM:$x, XMM:$n),
            (by_vector $x, $n)>;
  def : Expansion<(Sse2ShiftBy<name # "i." # lanes, type, i32, (by_count $x, $n)> $x, $n),
                  (type (by_count $x, $n))>;
}
defm : Sse2Shift<"psll", "w", v8i16, X86vshl, PSLLWrr>;
defm : Sse2Shift<"psll", "d", v4i32, X86vshl, PSLLDrr>;
defm : Sse2Shift<"psll", "q", v2i64, X86vshl, PSLLQrr>;
defm : Sse2Shift<"psrl", "w", v8i16, X86vsrl, PSRLWrr>;
defm : Sse2Shift<"psrl", "d", v4i32, X86vsrl, PSRLDrr>;
defm : Sse2Shift<"psrl", "q", v2i64, X86vsrl, PSRLQrr>;
defm : Sse2Shift<"psra", "w", v8i16, X86vsra, PSRAWrr>;
defm : Sse2Shift<"psra", "d", v4i32, X86vsra, PSRADrr>;
