// Branches, calls and frames.

def block : Operand<OtherVT>;

let isBranch = true, isTerminator = true in {
  let isBarrier = true in
  def BRA : Inst<(outs), (ins block:$to), "bra.uni $to", [(br bb:$to)]>;
  def BRA_IF : Inst<(outs), (ins Pred:$p, block:$to), "@$p bra $to", [(brcond Pred:$p, bb:$to)]>;
  def BRA_UNLESS : Inst<(outs), (ins Pred:$p, block:$to), "@!$p bra $to",
                        [(brcond (not Pred:$p), bb:$to)]>;
}
def : InverseBranches<(BRA_IF), (BRA_UNLESS)>;

let isReturn = true, isTerminator = true, isBarrier = true in
def RET : Inst<(outs), (ins), "ret", [(ret 0)]>;

// Without the exit, the driver would take it that control goes on to whatever comes next.
def TRAP : Inst<(outs), (ins), "trap;\n\texit", [(trap)]>;
def BRKPT : Inst<(outs), (ins), "brkpt", [(debugtrap)]>;

def PTXFrame : FrameLowering {
  let VirtualRegisters = true;
  let Jump = [(BRA $target)];
  let Prologue = [(FIND_FRAME)];
}

//===--- Calls -----------------------------------------------------------------------------===//

def DeviceAbi : DeclaredAbi<Parameter> {
  let Conventions = ["ptx_device", "ccc", "fastcc", "coldcc"];
  let ExtendsTo = 32;
}
def KernelAbi : DeclaredAbi<Parameter> {
  let Conventions = ["ptx_kernel"];
  let Annotation = "kernel";
  let isEntry = true;
}

// A call's variables are declared in a block around it.
let AsmString = "{${site:variables}" in
def OPEN_CALL : Inst<(outs), (ins i32imm:$site), "", [(open_call imm:$site)]>;
let AsmString = "}" in
def CLOSE_CALL : Inst<(outs), (ins), "", [(close_call)]>;

def function : PatLeaf<(i64 globaladdr), [{ IsFunction }]>;
defvar invocation = " ${if has_result}($$returned), ${end}$callee, (${site:arguments})";
defvar prototype = "$$prototype: .callprototype ${if has_result}(${site:result}) ${end}_ (${site:parameters});";

let isCall = true in {
  def CALL : Inst<(outs), (ins i64imm:$callee, i32imm:$site, i32imm:$has_result),
                  !strconcat("call.uni", invocation),
                  [(declared_call function:$callee, imm:$site, imm:$has_result)]>;
  def CALL_INDIRECT : Inst<(outs), (ins Int64:$callee, i32imm:$site, i32imm:$has_result),
                           !strconcat(prototype, "\n\tcall", invocation, ", $$prototype"),
                           [(declared_call Int64:$callee, imm:$site, imm:$has_result)]>;
}
