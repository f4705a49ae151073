// A machine with too few registers, and one instruction for each kind of constraint.
// It has no patterns: the tests write its instructions themselves.

include "llvm/Target/Target.td"

def FeaturePush : SubtargetFeature<"push", "Pushes">;
def FeatureVirtual : SubtargetFeature<"virtual", "Virtual">;
def Pushes : Predicate<"Pushes">;
def Links : Predicate<"!Pushes && !Virtual">;
def Virtual : Predicate<"Virtual">;

foreach n = 0...5 in def R#n : Register<"r"#n>;
foreach name = ["FP", "LR", "SP", "FLAGS", "F0", "F1", "F2"] in def name : Register<name>;

def GPR : RegisterClass<"", [i32], 32, (add (sequence "R%u", 0, 5), FP, LR, SP)>;
def Low : RegisterClass<"", [i32], 32, (add R0, R1)>;
def One : RegisterClass<"", [i32], 32, (add R2)>;
def FPR : RegisterClass<"", [f32], 32, (add F0, F1, F2)>;
def CCR : RegisterClass<"", [i32], 32, (add FLAGS)> { let isAllocatable = false; }

def near : Operand<i32>, ImmLeaf<i32, [{ isInt<8>(Imm) }]>;
def block : Operand<OtherVT>;

class I<dag results, dag inputs, string constraints = ""> : Instruction {
  let OutOperandList = results;
  let InOperandList = inputs;
  let Constraints = constraints;
  let AsmString = NAME # !foldl("", !range(!size(inputs)), text, i, text # " $" # !getdagname(inputs, i))
                       # !foldl("", !range(!size(results)), text, i, text # " $" # !getdagname(results, i));
}
class Binary<RegisterClass RC, string tie = ""> : I<(outs RC:$d), (ins RC:$a, RC:$b), tie>;

def LI : I<(outs GPR:$d), (ins i32imm:$n)>;
def MOV : I<(outs GPR:$d), (ins GPR:$a)>;
def FMOV : I<(outs FPR:$d), (ins FPR:$a)>;
def TOF : I<(outs FPR:$d), (ins GPR:$a)>;
def TOI : I<(outs GPR:$d), (ins FPR:$a)>;
def SUM : Binary<GPR>;
def FSUM : Binary<FPR>;
def LOWSUM : Binary<Low>;
def EARLYSUM : Binary<GPR, "@earlyclobber $d">;
def ONESUB : I<(outs One:$d), (ins One:$a, GPR:$b), "$a = $d, @earlyclobber $d">;
def MIX : I<(outs GPR:$d, GPR:$e), (ins GPR:$a, GPR:$b, GPR:$c), "$a = $d, $b = $e">;
let Uses = [R0], Defs = [R0, R1] in def DIV : I<(outs), (ins GPR:$a)>;
let Uses = [FLAGS] in def SELECT : Binary<GPR, "$a = $d">;

let FrameAddress = "$base + $offset" in {
  def ADDI : I<(outs GPR:$d), (ins GPR:$base, near:$offset)>;
  let mayLoad = true in {
    def LD : I<(outs GPR:$d), (ins GPR:$base, near:$offset)>;
    def FLD : I<(outs FPR:$d), (ins GPR:$base, near:$offset)>;
    let Defs = [FLAGS] in
    foreach name = ["ADDM", "SUBM"] in
      def name : I<(outs GPR:$d), (ins GPR:$a, GPR:$base, near:$offset), "$a = $d">;
  }
  let mayStore = true in {
    def ST : I<(outs), (ins GPR:$a, GPR:$base, near:$offset)>;
    def FST : I<(outs), (ins FPR:$a, GPR:$base, near:$offset)>;
  }
}

let Defs = [FLAGS] in {
  def ZERO : I<(outs GPR:$d), (ins)>;
  def CMP : I<(outs), (ins GPR:$a, GPR:$b)>;
  def SUB : Binary<GPR, "$a = $d">;
  let isCommutable = true in
  foreach name = ["ADD", "XOR"] in def name : Binary<GPR, "$a = $d">;
}

let hasSideEffects = true in {
  def OUT : I<(outs), (ins GPR:$a)>;
  def ALIGNED : I<(outs), (ins GPR:$a, i32imm:$n)>;
  def ALIGNSP : I<(outs), (ins i32imm:$n)>;
  def PUSH : I<(outs), (ins GPR:$a)>;
  def POP : I<(outs GPR:$d), (ins)>;
}

let isTerminator = true, isBranch = true in {
  let Uses = [FLAGS] in
  foreach name = ["BT", "BF"] in def name : I<(outs), (ins block:$to)>;
  let isBarrier = true in {
    def JMP : I<(outs), (ins block:$to)>;
    let isIndirectBranch = true in def SWITCH : I<(outs), (ins GPR:$a, i32imm:$table)>;
  }
}
let isCall = true in def CALL : I<(outs), (ins GPR:$callee)>;
let isTerminator = true, isReturn = true, isBarrier = true in {
  def RET : I<(outs), (ins)>;
  let isCall = true in def TAIL : I<(outs), (ins GPR:$callee)>;
}

// A sum by way of a temporary, the frame and a label.
def LONGSUM : I<(outs GPR:$d, GPR:$t), (ins GPR:$a, GPR:$b), "@earlyclobber $t">,
              ExpandsTo<[(ST $a, $scratch, 0), (LD $t, $scratch, 0), (JMP $over), (LI $t, 7),
                         (label $over), (SUM $d, $t, $b)]> {
  let ScratchBytes = 4;
}

def : Copy<GPR, GPR, [(MOV $dst, $src)]>;
def : Copy<FPR, FPR, [(FMOV $dst, $src)]>;
def : Copy<FPR, GPR, [(TOF $dst, $src)]>;
def : Copy<GPR, FPR, [(TOI $dst, $src)]>;
def : Spill<GPR, [(ST $src, $slot, 0)], [(LD $dst, $slot, 0)]>;
def : Spill<FPR, [(FST $src, $slot, 0)], [(FLD $dst, $slot, 0)]>;
let Predicates = [Pushes] in def : PushPop<GPR, [(PUSH $src)], [(POP $dst)]>;

def : InverseBranches<(BT), (BF)>;
def : ThreeAddressForm<(ADD $d, $a, $b), (SUM $d, $a, $b)>;
def : MemoryForm<ADD, ADDM>;
def : MemoryForm<SUB, SUBM>;

class Frame<Predicate when> : FrameLowering {
  let Predicates = [when];
  let Jump = [(JMP $target)];
  let AddImmediate = [Template<[(ADDI $dst, $src, $imm)]>,
                      Template<[(LI R3, $imm), (SUM $dst, $src, R3)]>];
  let AlignStack = [Template<[(ALIGNSP $align)]>];
  let ScratchRegister = R3;
  let SlotAddress = (ops $slot, 0);
}
def : Frame<Pushes> { let ReturnAddressBytes = 4; let RedZoneBytes = 16; let LoopAlignment = 8; }
def : Frame<Links> { let LinkRegister = LR; let FramePointerBias = 8; }
def : Frame<Virtual> { let VirtualRegisters = true; let Prologue = [(LI SP, 4096)]; }

def Registers : CallingConv<[CCIfType<[f32], CCAssignToReg<[F0]>>,
                             CCIfType<[i32], CCAssignToReg<[R0, R1, R2]>>,
                             CCAssignToStack<4, 4>]>;
def : Abi<Registers, Registers, CalleeSavedRegs<(add R4, R5, FP, F2)>>;

def Only : Architecture<["cramped"], "e-p:32:32"> {
  let StackPointer = SP;
  let FramePointer = FP;
}
def Cramped : Target { let Architectures = [Only]; }
