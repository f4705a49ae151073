// Jumps, calls and returns.

let isBarrier = true in {
  let Semantics = [(br bb:$target)] in
  def JMP_4 : Branch<"Jmp_rel32", "jmp">;
  let RelaxTo = JMP_4 in
  def JMP_1 : Branch<"Jmp_rel8", "jmp", [(br bb:$target)]>;
}

// Transfers control to an address in a register or in memory.
multiclass Indirect<string name, SDNode op> {
  foreach w = full_widths in let Predicates = w.PointerMode in {
    def w.Size#"r" : Op<w, name # "_rm*", (outs), (ins w.RC:$target), ["{*}$target"],
                        [(op w.RC:$target)]>;
    def w.Size#"m" : Op<w, name # "_rm*", (outs), (ins w.Mem:$target), ["{*}$target"],
                        [(op (w.VT (load addr:$target)))]>;
  }
}

let isBranch = true, isIndirectBranch = true, isTerminator = true, isBarrier = true in
defm JMP : Indirect<"Jmp", brind>;

//===--- Calls -----------------------------------------------------------------------------===//

// The calling convention says which other registers a call reads and overwrites.
let isCall = true, Defs = [EFLAGS] in {
  def CALLpcrel32 : I<"Call_rel32_32|Call_rel32_64", (outs), (ins calltarget:$target),
                      "call\t$target", [(call local_symbol:$target)]>;
  defm CALL : Indirect<"Call", call>;
}

let isCall = true, isReturn = true, isTerminator = true, isBarrier = true in {
  def TAILJMPd : I<"Jmp_rel32_32|Jmp_rel32_64", (outs), (ins calltarget:$target), "jmp\t$target",
                   [(tailcall local_symbol:$target)]>;
  // The frame is gone by then, so the target may not be in memory.
  def TAILJMPr : Op<Long, "Jmp_rm*", (outs), (ins GR32:$target), ["{*}$target"],
                    [(tailcall GR32:$target)]> { let Features = [In32BitMode]; }
  def TAILJMPr64 : Op<Quad, "Jmp_rm*", (outs), (ins GR64:$target), ["{*}$target"],
                      [(tailcall GR64:$target)]>;
}

def argument_bytes : Immediate<iPTR, [{ isUInt<16>(Imm) }]>;

let isReturn = true, isTerminator = true, isBarrier = true in {
  def RET : I<"Retnd|Retnq", (outs), (ins), "ret", [(ret 0)]>;
  def RETI : I<"Retnd_imm16|Retnq_imm16", (outs), (ins argument_bytes:$bytes), "ret\t$bytes",
               [(ret argument_bytes:$bytes)]>;
}

let Predicates = [In64BitMode] in {
  def : Pat<(call preemptible_symbol:$sym), (CALLpcrel32 (plt $sym))>;
  def : Pat<(tailcall preemptible_symbol:$sym), (TAILJMPd (plt $sym))>;
}

// -fno-plt
def eager_symbol : PatLeaf<(preemptible_symbol), [{ AvoidsPlt }]>;
let Predicates = [In64BitMode], AddedComplexity = 1 in {
  def : Pat<(call eager_symbol:$sym), (CALL64m RIP, 1, zero_reg, (gotpcrel_call $sym))>;
  def : Pat<(tailcall eager_symbol:$sym), (TAILJMPr64 (MOV64rm RIP, 1, zero_reg, (gotpcrel $sym)))>;
}

let Predicates = [In32BitMode, IsStatic] in {
  def : Pat<(call preemptible_symbol:$sym), (CALLpcrel32 $sym)>;
  def : Pat<(tailcall preemptible_symbol:$sym), (TAILJMPd $sym)>;
}

//===--- Indirect branch tracking ----------------------------------------------------------===//

// A prefix that stands alone.
class Padding<bits<8> byte, string text> : Instruction {
  bits<8> Inst = byte;
  let AsmString = ".byte\t" # text;
  let hasSideEffects = true;
}

def NOTRACK_PREFIX : Padding<0x3e, "0x3e">;

foreach w = full_widths in {
  let hasSideEffects = true in
  def ENDBR#w.Size : I<"Endbr" # w.Size, (outs), (ins), "endbr" # w.Size>;
  def : LandingPad<[(!cast<Instruction>("ENDBR" # w.Size))], [(NOTRACK_PREFIX)]>,
        Requires<w.PointerMode # [TracksBranches]>;
}

//===--- Position-independent code in 32-bit mode ------------------------------------------===//

let Predicates = [In32BitMode, IsPIC] in {
  // The address of the GOT. Only a call can read the program counter.
  let isFunctionConstant = true, Defs = [EFLAGS] in
  def MOVGOT32r : Pseudo<(outs GR32:$dst), (ins), [
    (CALLpcrel32 $next), (stack_grew 4),
    (label $next),
    (POP32r $dst), (stack_grew -4),
    (ADD32ri $dst, (gotpc (sub "_GLOBAL_OFFSET_TABLE_", $next)))]>;

  def : Pat<(i32 local_symbol:$sym), (LEA32r (MOVGOT32r), 1, zero_reg, (gotoff $sym))>;
  def : Pat<(i32 preemptible_symbol:$sym), (MOV32rm (MOVGOT32r), 1, zero_reg, (got $sym))>;
  // The PLT would need the GOT's address in EBX.
  def : Pat<(call preemptible_symbol:$sym), (CALL32m (MOVGOT32r), 1, zero_reg, (got $sym))>;
}
