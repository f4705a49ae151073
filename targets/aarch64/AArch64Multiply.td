// Multiplication and division.

// `opcode` is bits 23 to 21, and bit 15.
class ThreeSources<Width w, string name, bits<4> opcode, dag inputs, string operands, dag value>
    : Computes<w, inputs, name, operands, value> {
  bits<5> rm;
  bits<5> ra;
  let Inst{30-10} = { 0b0011011, opcode{3-1}, rm, opcode{0}, ra };
}

// $rd = product($rn, $rm)
class Product<Width w, string name, bits<4> opcode, RegisterClass from, SDPatternOperator product>
    : ThreeSources<w, name, opcode, (ins from:$rn, from:$rm), "$rn, $rm", (product from:$rn, from:$rm)> {
  let ra = 31;
  let isCodeGenOnly = true;
}

// $rd = op($ra, product($rn, $rm))
class Accumulate<Width w, string name, bits<4> opcode, RegisterClass from, SDNode op, SDPatternOperator product>
    : ThreeSources<w, name, opcode, (ins from:$rn, from:$rm, w.Reg:$ra), "$rn, $rm, $ra",
                   (op w.Reg:$ra, (product from:$rn, from:$rm))>;

foreach w = widths in {
  def MUL#w.Letter : Product<w, "mul", 0b0000, w.Reg, mul>;
  def MADD#w.Letter : Accumulate<w, "madd", 0b0000, w.Reg, add, mul>;
  def MSUB#w.Letter : Accumulate<w, "msub", 0b0001, w.Reg, sub, mul>;
  def UDIV#w.Letter : TwoSources<w, "udiv", 0b000010, udiv>;
  def SDIV#w.Letter : TwoSources<w, "sdiv", 0b000011, sdiv>;
}

class LongProduct<SDNode extend> : PatFrag<(ops node:$a, node:$b), (i64 (mul (extend node:$a), (extend node:$b)))>;

def SMULL : Product<X, "smull", 0b0010, GPR32, LongProduct<sext>>;
def UMULL : Product<X, "umull", 0b1010, GPR32, LongProduct<zext>>;
def SMADDL : Accumulate<X, "smaddl", 0b0010, GPR32, add, LongProduct<sext>>;
def UMADDL : Accumulate<X, "umaddl", 0b1010, GPR32, add, LongProduct<zext>>;
def SMSUBL : Accumulate<X, "smsubl", 0b0011, GPR32, sub, LongProduct<sext>>;
def UMSUBL : Accumulate<X, "umsubl", 0b1011, GPR32, sub, LongProduct<zext>>;
def SMULH : Product<X, "smulh", 0b0100, GPR64, mulhs>;
def UMULH : Product<X, "umulh", 0b1100, GPR64, mulhu>;

def : Pat<(mulhs GPR32:$a, GPR32:$b), (COPY_TO_REGCLASS (LSRXi (SMULL $a, $b), 32), GPR32)>;
def : Pat<(mulhu GPR32:$a, GPR32:$b), (COPY_TO_REGCLASS (LSRXi (UMULL $a, $b), 32), GPR32)>;

// A product with one more than a power of two is a sum.
def log2_of_one_less : SDNodeXForm<imm, [{ (Imm - 1).trailing_zeros() }]>;
foreach w = widths in
  def : Pat<(mul w.Reg:$x, ImmLeaf<w.Type, [{ Imm > 2 && isPowerOf2_64(Imm - 1) }]>:$k),
            (!cast<Instruction>("ADD" # w.Letter # "rr_lsl") $x, $x, (log2_of_one_less $k))>;
