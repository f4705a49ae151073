// Copies, spills and frames.

def : Copy<GR32, GR32, [(MOV32rr $dst, $src)]>;
def : Copy<GR64, GR64, [(MOV64rr $dst, $src)]>;
def : Copy<XMM, XMM, [(MOVAPSrr $dst, $src)]>;
def : Copy<VR256, VR256, [(VMOVAPSYrr $dst, $src)]>;
def : Copy<FR32, GR32, [(MOVDI2SSrr $dst, $src)]>;
def : Copy<GR32, FR32, [(MOVSS2DIrr $dst, $src)]>;
def : Copy<FR64, GR64, [(MOV64toSDrr $dst, $src)]>;
def : Copy<GR64, FR64, [(MOVSDto64rr $dst, $src)]>;

defvar slot = (ops $slot, 1, zero_reg, 0);

class SpillBy<RegisterClass registers, Instruction write, Instruction read>
    : Spill<registers, [(write slot, $src)], [(read $dst, slot)]>;

def : SpillBy<GR32, MOV32mr, MOV32rm>;
def : SpillBy<GR64, MOV64mr, MOV64rm>, Requires<[In64BitMode]>;
def : SpillBy<FR32, MOVSSmr, MOVSSrm>;
def : SpillBy<FR64, MOVSDmr, MOVSDrm>;
def : SpillBy<XMM, MOVUPSmr, MOVUPSrm>;
def : SpillBy<VR256, VMOVUPSYmr, VMOVUPSYrm>;

foreach registers = [RFP32, RFP64, RFP80] in {
  defvar n = !head(registers.RegTypes).Size;
  def : Copy<registers, registers, [(!cast<Instruction>("COPY_RFP" # n) $dst, $src)]>;
  def : SpillBy<registers, !cast<Instruction>("STORE_RFP" # n), !cast<Instruction>("LOAD_RFP" # n)>;
}

def : PushPop<GR32, [(PUSH32r $src)], [(POP32r $dst)]>, Requires<[In32BitMode]>;
def : PushPop<GR64, [(PUSH64r $src)], [(POP64r $dst)]>, Requires<[In64BitMode]>;

defvar negated = Computed<"-Imm">;

class X86Frame<Width w, Register stack, Instruction lea, list<Template> far = []> : FrameLowering {
  let Predicates = lea.Predicates;
  let Jump = [(JMP_1 $target)];
  let JumpUnlessEqual = [(!cast<Instruction>("CMP" # w.Size # "rr") $a, $b), (JNE_1 $target)];
  let AddImmediate = !listconcat(
      [Template<[(!cast<Instruction>("ADD" # w.Size # "ri") $dst, $src, $imm)]>,
       Template<[(lea $dst, $src, 1, zero_reg, $imm)]>], far);
  let AlignStack = [Template<[(!cast<Instruction>("AND" # w.Size # "ri") stack, (negated $align))]>];
  let ReturnAddressBytes = !div(w.Size, 8);
  let FunctionAlignment = 16;
  let LoopAlignment = 16;
  let SlotAddress = slot;
}

def Frame32 : X86Frame<Long, ESP, LEA32r>;
def Frame64 : X86Frame<Quad, RSP, LEA64r,
                       [Template<[(MOV64ri R11, $imm), (LEA64r $dst, $src, 1, R11, 0)]>]> {
  let ScratchRegister = R11;
  let RedZoneBytes = 128;
}
