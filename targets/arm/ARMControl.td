// Jumps, calls and returns.

def call_field : PCRelativeFixup { let PCBias = 8; let Shift = 2; }

class Callee<Fixup fixup> : Operand<i32> {
  let Fixup = fixup;
  let PrintFormat = "$value";
}

class BranchExchange<bit links, string name, SDNode node>
    : I<(outs), (ins GPR:$rm), name # "\t$rm", [(node GPR:$rm)]> {
  bits<4> rm;
  let Inst{27-0} = { 0b0001001011111111111100, links, 1, rm };
}

// The linker adds whatever reaches Thumb code, far code or a shared library.
let isCall = true, Defs = [LR] in {
  def BL : Branch<true, "bl", Callee<call_field>, [(call globaladdr:$to)]>;
  def BLX : BranchExchange<true, "blx", call>;
}

let isTerminator = true, isBarrier = true in {
  let isBranch = true, Semantics = [(br bb:$to)] in
  def B_FAR : FarBranch<ALWAYS, "">;
  let isBranch = true, RelaxTo = B_FAR in
  def B : Branch<false, "b", block, [(br bb:$to)]>;
  let isBranch = true, isIndirectBranch = true in
  def BX : BranchExchange<false, "bx", brind>;

  let isReturn = true, isCodeGenOnly = true in {
    let Uses = [LR] in
    def RET : Word<0xe12fff1e, "bx\tlr", [(ret 0)]>;
    let isCall = true in
    def TAIL : Branch<false, "b", Callee<jump_field>, [(tailcall globaladdr:$to)]>;
    // R12 alone is neither an argument nor restored.
    let isCall = true, Uses = [R12] in
    def TAIL_INDIRECT : Word<0xe12fff1c, "bx\tr12", [(tailcall R12)]>;
  }
}

// Linux turns these two undefined instructions into SIGILL and SIGTRAP.
def TRAP : Word<0xe7f000f0, "udf\t#0", [(trap)]>;
def BREAKPOINT : Word<0xe7f001f0, "udf\t#16", [(debugtrap)]>;

def PLD : I<(outs), (ins GPR:$rn), "pld\t[$rn]", [(prefetch GPR:$rn)]> {
  bits<4> rn;
  let Condition = 0b1111;
  let Inst{27-0} = { 0b01011101, rn, 0b1111000000000000 };
}
