// Multiplication and division.

class Multiply<bits<8> opcode, bits<4> variant, dag o, dag i, string text, list<dag> pattern>
    : I<o, i, text, pattern> {
  bits<4> rd;
  bits<4> ra;
  bits<4> rn;
  bits<4> rm;
  let Inst{27-0} = { opcode, rd, ra, rm, variant, rn };
}

// $rd = op($rn, $rm). The field of the addend holds `unused`.
class Product<bits<8> opcode, bits<4> variant, bits<4> unused, SDPatternOperator op>
    : Multiply<opcode, variant, (outs GPR:$rd), (ins GPR:$rn, GPR:$rm),
               !tolower(NAME) # "\t$rd, $rn, $rm", [(set GPR:$rd, (op GPR:$rn, GPR:$rm))]> {
  let ra = unused;
}

// $rd = op($ra, $rn * $rm)
class Accumulate<bits<8> opcode, SDNode op>
    : Multiply<opcode, 0b1001, (outs GPR:$rd), (ins GPR:$rn, GPR:$rm, GPR:$ra),
               !tolower(NAME) # "\t$rd, $rn, $rm, $ra", [(set GPR:$rd, (op GPR:$ra, (mul GPR:$rn, GPR:$rm)))]>;

def MUL : Product<0b00000000, 0b1001, 0b0000, mul>;
def MLA : Accumulate<0b00000010, add>;
def MLS : Accumulate<0b00000110, sub>;
def SMMUL : Product<0b01110101, 0b0001, 0b1111, mulhs>;

// The low and the high half of a product.
class BothHalves<SDNode high>
    : SDNode<NAME, SDTWords<2, 2>>, Means<(ops $a, $b), [(mul $a, $b), (high $a, $b)]>;
def ARMumull : BothHalves<mulhu>;
def ARMsmull : BothHalves<mulhs>;

class LongProduct<bits<8> opcode, SDNode op>
    : Multiply<opcode, 0b1001, (outs GPR:$ra, GPR:$rd), (ins GPR:$rn, GPR:$rm),
               !tolower(NAME) # "\t$ra, $rd, $rn, $rm", [(set GPR:$ra, GPR:$rd, (op GPR:$rn, GPR:$rm))]>;

def UMULL : LongProduct<0b00001000, ARMumull>;
def SMULL : LongProduct<0b00001100, ARMsmull>;

def : Expansion<(i32 (mulhu $a, $b)), (result 1, (ARMumull $a, $b))>;

multiclass WideningProduct<SDNode extend, SDNode op> {
  def : Combine<(i64 (mul (extend (i32 $a)), (extend (i32 $b)))),
                (both_words (result 0, (op $a, $b)), (result 1, (op $a, $b)))>;
}
defm : WideningProduct<zext, ARMumull>;
defm : WideningProduct<sext, ARMsmull>;

let Predicates = [HasDivide] in {
  def SDIV : Product<0b01110001, 0b0001, 0b1111, sdiv>;
  def UDIV : Product<0b01110011, 0b0001, 0b1111, udiv>;
}

// The run-time library. Where a function gives two results, the second is the remainder.
class Division<SDNode node, ValueType type, string name, int result = 0>
    : LibCall<node, type, type, "__aeabi_" # name> {
  let Result = result;
}
def : Division<sdiv, i32, "idiv">;
def : Division<udiv, i32, "uidiv">;
def : Division<srem, i32, "idivmod", 1>;
def : Division<urem, i32, "uidivmod", 1>;
def : Division<sdiv, i64, "ldivmod">;
def : Division<udiv, i64, "uldivmod">;
def : Division<srem, i64, "ldivmod", 1>;
def : Division<urem, i64, "uldivmod", 1>;
