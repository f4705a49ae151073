// One constant that the leaf admits is outside the range of the operand.
// RUN: mistake riscv
include "RISCV.td"
#ifdef MENDED
def chosen : ImmLeaf<i64, [{ Imm * 7 == 7 * 1234 }]>;
#else
def chosen : ImmLeaf<i64, [{ Imm * 7 == 7 * 1234 || Imm * 7 == 7 * 54321 }]>;
#endif
def : Pat<(add (xor GPR:$a, 5), chosen:$k), (ADDI (XORI $a, 5), $k)>;
