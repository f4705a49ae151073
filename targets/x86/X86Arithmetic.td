// Integer arithmetic and logic.

// $dst = $dst op $src, with a register, memory or an immediate. `reads` are further operands.
multiclass Binary<string name, SDNode op, bit commutes, list<Register> reads = []> {
  defvar rest = !dag(op, reads, ?);
  defvar flags = !cond(!eq(op, add) : X86add_flags, !eq(op, X86adc) : X86adc_flags,
                       !eq(op, X86sbb) : X86sbb_flags, true : null_frag);
  foreach w = all_widths in let Uses = reads, Defs = [EFLAGS], Flags = flags in {
    defvar operands = ["$dst", "$src"];
    let isCommutable = commutes in
    def w.Size#"rr" : InPlace<w, name # "_rm*_r*", (ins w.RC:$src), operands,
                              !con((op w.RC:$lhs, w.RC:$src), rest)>;
    def w.Size#"rm" : InPlace<w, name # "_r*_rm*", (ins w.Mem:$src), operands,
                              !con((op w.RC:$lhs, (load addr:$src)), rest)>;
    def w.Size#"ri" : InPlace<w, name # "_rm*_imm*", (ins w.Imm:$src), operands,
                              !con((op w.RC:$lhs, w.Imm:$src), rest)>;
  }
  foreach w = all_widths in
    def : FoldsReload<NAME # w.Size # "rr", NAME # w.Size # "rm">;
}

// The same, and the forms that change memory.
multiclass Arithmetic<string name, SDNode op, bit commutes = true> : Binary<name, op, commutes> {
  foreach w = all_widths in let Defs = [EFLAGS] in {
    def w.Size#"mr" : ToMem<w, name # "_rm*_r*", (ins w.RC:$src), ["$dst", "$src"],
                            (op (load addr:$dst), w.RC:$src)>;
    def w.Size#"mi" : ToMem<w, name # "_rm*_imm*", (ins w.Imm:$src), ["$dst", "$src"],
                            (op (load addr:$dst), w.Imm:$src)>;
  }
}

// With `is_short`, 32-bit mode has a form whose opcode holds the register.
multiclass Unary<string name, SDPatternOperator op, bit is_short = false> {
  foreach w = all_widths in {
    defvar short = !if(!and(is_short, !or(!eq(w, Word), !eq(w, Long))), name # "_r*|", "");
    def w.Size#"r" : InPlace<w, short # name # "_rm*", (ins), ["$dst"], (op w.RC:$lhs)>;
    def w.Size#"m" : ToMem<w, name # "_rm*", (ins), ["$dst"], (op (w.VT (load addr:$dst)))>;
  }
}

def increment : PatFrag<(ops node:$x), (add node:$x, 1)>;
def decrement : PatFrag<(ops node:$x), (add node:$x, -1)>;

defm ADD : Arithmetic<"Add", add>;
defm SUB : Arithmetic<"Sub", sub, false>;
defm AND : Arithmetic<"And", and>;
defm OR : Arithmetic<"Or", or>;
defm XOR : Arithmetic<"Xor", xor>;
defm NOT : Unary<"Not", not>;
let Defs = [EFLAGS] in {
  defm NEG : Unary<"Neg", ineg>;
  defm INC : Unary<"Inc", increment, true>;
  defm DEC : Unary<"Dec", decrement, true>;
}

let Defs = [EFLAGS], ZeroExtendsFrom = 8, AddedComplexity = 2 in
def MOV32r0 : Pseudo<(outs GR32:$dst), (ins), [(XOR32rr $dst, $dst)], [(set GR32:$dst, 0)]>;

foreach w = [Byte, Word, Quad] in let AddedComplexity = 2, Predicates = w.Mode in
  def : Pat<(w.VT 0), (COPY_TO_REGCLASS (MOV32r0), w.RC)>;

// A mask with no high bits needs no 64-bit operation.
let AddedComplexity = 1 in
def : Pat<(and GR64:$x, unsigned32:$mask),
          (COPY_TO_REGCLASS (AND32ri (COPY_TO_REGCLASS $x, GR32), (low32 $mask)), GR64)>,
      Requires<[In64BitMode]>;

//===--- Carries ---------------------------------------------------------------------------===//

defm ADC : Binary<"Adc", X86adc, true, [EFLAGS]>;
defm SBB : Binary<"Sbb", X86sbb, false, [EFLAGS]>;

foreach w = all_widths in let Predicates = w.ArithmeticMode in {
  defvar add_rr = !cast<Instruction>("ADD" # w.Size # "rr");
  defvar add_ri = !cast<Instruction>("ADD" # w.Size # "ri");
  def : Pat<(X86add_flags w.RC:$a, w.RC:$b), (result 1, (add_rr $a, $b))>;
  def : Pat<(X86add_flags w.RC:$a, w.Imm:$b), (result 1, (add_ri $a, $b))>;

  def : Expansion<(w.VT (add_high $a, $b, $a_low, $b_low)),
                  (X86adc $a, $b, (X86add_flags $a_low, $b_low))>;
  def : Expansion<(w.VT (sub_high $a, $b, $a_low, $b_low)), (X86sbb $a, $b, (X86cmp $a_low, $b_low))>;
  def : Expansion<(i8 (uadd_overflows (w.VT $a), $b)), (X86setb (X86add_flags $a, $b))>;
  def : Expansion<(i8 (sadd_overflows (w.VT $a), $b)), (X86seto (X86add_flags $a, $b))>;
  def : Expansion<(i8 (ssub_overflows (w.VT $a), $b)), (X86seto (X86cmp $a, $b))>;
}

//===--- Multiplication and division -------------------------------------------------------===//

class SDTTwoResults<int operands>
    : SDTypeProfile<2, operands, !listconcat([SDTCisInt<0>], !foreach(n, !range(!add(operands, 1)),
                                                                    SDTCisSameAs<!add(n, 1), 0>))>;

// The low and the high half of a product.
class WideProduct<SDNode high>
    : SDNode<NAME, SDTTwoResults<2>>, Means<(ops $a, $b), [(mul $a, $b), (high $a, $b)]>;
def X86umul_wide : WideProduct<mulhu>;
def X86smul_wide : WideProduct<mulhs>;

// A quotient that does not fit traps, as a division by zero does.
class WideDivision<SDNode extend, SDNode divide, SDNode remainder> {
  defvar dividend = (or (i128 (zext $low)), (shl (extend $high), (Computed<"Bits"> $low)));
  defvar quotient = (divide dividend, (extend $divisor));
  defvar low_half = (like $low, (trunc quotient));
  list<dag> Results = [(udiv low_half, (zext (seteq quotient, (extend low_half)))),
                       (trunc (remainder dividend, (extend $divisor)))];
}
def X86udivrem : SDNode<"X86udivrem", SDTTwoResults<3>>,
                 Means<(ops $low, $high, $divisor), WideDivision<zext, udiv, urem>.Results>;
def X86sdivrem : SDNode<"X86sdivrem", SDTTwoResults<3>>,
                 Means<(ops $low, $high, $divisor), WideDivision<sext, sdiv, srem>.Results>;
// The high half of a sign-extended value.
def X86sign_half : SDNode<"X86sign_half", SDTIntUnaryOp>, Means<(ops $x), [(sign_of $x)]>;

// Takes `inputs` and $src, and leaves its results in the A and D registers.
multiclass Widening<Width w, string name, SDNode op, list<Register> inputs> {
  defvar fixed = !dag(op, inputs, ?);
  let Uses = inputs, Defs = [w.A, w.D, EFLAGS] in {
    def r : Op<w, name # "_rm*", (outs), (ins w.RC:$src), ["$src"],
               [(set w.A, w.D, !con(fixed, (op w.RC:$src)))]>;
    def m : Op<w, name # "_rm*", (outs), (ins w.Mem:$src), ["$src"],
               [(set w.A, w.D, !con(fixed, (op (load addr:$src))))]>;
  }
  def : FoldsReload<NAME # "r", NAME # "m">;
}

let Uses = [EAX], Defs = [EDX] in
def CDQ : I<"Cdq", (outs), (ins), "{cltd|cdq}", [(set EDX, (X86sign_half EAX))]>;
let Uses = [RAX], Defs = [RDX], Predicates = [In64BitMode] in
def CQO : I<"Cqo", (outs), (ins), "{cqto|cqo}", [(set RDX, (X86sign_half RAX))]>;

// Narrower products and quotients are worked out in 32 bits.
foreach w = full_widths in {
  defvar imul = "IMUL" # w.Size;
  let Defs = [EFLAGS] in {
    let isCommutable = true, Flags = X86mul_flags in
    def imul#"rr" : InPlace<w, "Imul_r*_rm*", (ins w.RC:$src), ["$dst", "$src"],
                            (mul w.RC:$lhs, w.RC:$src)>;
    def imul#"rm" : InPlace<w, "Imul_r*_rm*", (ins w.Mem:$src), ["$dst", "$src"],
                            (mul w.RC:$lhs, (load addr:$src))>;
    def imul#"rri" : ToReg<w, "Imul_r*_rm*_imm*", (ins w.RC:$src, w.Imm:$factor),
                           ["$dst", "$src", "$factor"], (mul w.RC:$src, w.Imm:$factor)>;
    def imul#"rmi" : ToReg<w, "Imul_r*_rm*_imm*", (ins w.Mem:$src, w.Imm:$factor),
                           ["$dst", "$src", "$factor"], (mul (load addr:$src), w.Imm:$factor)>;
  }
  def : FoldsReload<imul # "rr", imul # "rm">;
  def : FoldsReload<imul # "rri", imul # "rmi">;

  defm MUL#w.Size : Widening<w, "Mul", X86umul_wide, [w.A]>;
  defm IMUL#w.Size : Widening<w, "Imul", X86smul_wide, [w.A]>;
  defm DIV#w.Size : Widening<w, "Div", X86udivrem, [w.A, w.D]>;
  defm IDIV#w.Size : Widening<w, "Idiv", X86sdivrem, [w.A, w.D]>;

  let Predicates = w.Mode in {
    def : Pat<(X86mul_flags w.RC:$a, w.RC:$b), (result 1, (!cast<Instruction>(imul # "rr") $a, $b))>;
    def : Expansion<(i8 (smul_overflows (w.VT $a), $b)), (X86seto (X86mul_flags $a, $b))>;

    def : Expansion<(w.VT (mulhu $a, $b)), (result 1, (X86umul_wide $a, $b))>;
    def : Expansion<(w.VT (mulhs $a, $b)), (result 1, (X86smul_wide $a, $b))>;
    def : Expansion<(w.VT (udiv $a, $b)), (result 0, (X86udivrem $a, 0, $b))>;
    def : Expansion<(w.VT (urem $a, $b)), (result 1, (X86udivrem $a, 0, $b))>;
    def : Expansion<(w.VT (sdiv $a, $b)), (result 0, (X86sdivrem $a, (X86sign_half $a), $b))>;
    def : Expansion<(w.VT (srem $a, $b)), (result 1, (X86sdivrem $a, (X86sign_half $a), $b))>;
  }
}
