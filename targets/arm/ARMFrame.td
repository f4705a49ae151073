// Copies, spills and frames.

def : Copy<GPR, GPR, [(MOVr $dst, $src)]>;
def : Copy<DPR, DPR, [(VMOVD $dst, $src)]>;
def : Copy<SPR, GPR, [(VMOVSR $dst, $src)]>;
def : Copy<GPR, SPR, [(VMOVRS $dst, $src)]>;

def : Spill<GPR, [(STRi $src, $slot, 0)], [(LDRi $dst, $slot, 0)]>;
def : Spill<SPR, [(VSTRS $src, $slot, 0)], [(VLDRS $dst, $slot, 0)]>;
foreach doubles = [DPR, VPR] in
  def : Spill<doubles, [(VSTRD $src, $slot, 0)], [(VLDRD $dst, $slot, 0)]>;

// The odd single registers, for the calling convention.
let Constraints = "$whole = $rd" in
def INSERT_ODD : Pseudo<(outs DPR:$rd), (ins DPR:$whole, SPR:$x), [(VMOVS (EXTRACT_SUBREG $rd, ssub_1), $x)]>;
def EXTRACT_ODD : Pseudo<(outs SPR:$rd), (ins DPR:$whole), [(VMOVS $rd, (EXTRACT_SUBREG $whole, ssub_1))]>;
def : UpperHalf<INSERT_ODD, EXTRACT_ODD>;

//===--- Saving registers ------------------------------------------------------------------===//

// A bit for each register but SP and PC.
class RegisterList<string count>
    : Immediate<"Imm & !0x5fff == 0 && Imm.count_ones() " # count> {
  let PrintNames = !foreach(n, !range(13), "r" # n) # ["sp", "lr"];
  let PrintsEachBit = true;
  let PrintFormat = "{$value}";
}
def several_registers : RegisterList<"> 1">;
def one_register : RegisterList<"== 1"> { let EncodedValue = "Imm.trailing_zeros()"; }

class TransferSeveral<bits<12> opcode, string name> : I<(outs), (ins several_registers:$saved), name # "\t$saved"> {
  bits<16> saved;
  let Inst{27-0} = { opcode, saved };
}
// One register alone has the encoding of a store or a load that moves SP.
class TransferOne<bits<12> opcode, string name> : I<(outs), (ins one_register:$saved), name # "\t$saved"> {
  bits<4> saved;
  let Inst{27-0} = { opcode, saved, 0b000000000100 };
}
class TransferAny<Instruction several, Instruction one> : Pseudo<(outs), (ins i32imm:$saved), []> {
  let Templates = [Template<[(several $saved)]>, Template<[(one $saved)]>];
}

let Uses = [SP], Defs = [SP] in {
  let mayStore = true in {
    def PUSH_SEVERAL : TransferSeveral<0x92d, "push">;
    def PUSH_ONE : TransferOne<0x52d, "push">;
    def PUSH : TransferAny<PUSH_SEVERAL, PUSH_ONE>;
  }
  let mayLoad = true in {
    def POP_SEVERAL : TransferSeveral<0x8bd, "pop">;
    def POP_ONE : TransferOne<0x49d, "pop">;
    def POP : TransferAny<POP_SEVERAL, POP_ONE>;
  }
}
def : PushPopList<GPR, [(PUSH $registers)], [(POP $registers)]>;

//===--- Frames ----------------------------------------------------------------------------===//

// A distance is added a byte at a time, which needs no other register. A negative one is made
// unfit, so that the stack pointer never overshoots.
class InSteps<Instruction step, string distance, list<int> masks>
    : Template<!foreach(n, !range(masks),
                        !con(!if(n, (step $dst, $dst), (step $dst, $src)),
                             (step (Computed<"if " # distance # " < 0 { 0x101 } else { " # distance # " & " # masks[n] # " }"> $imm))))>;

defvar byte_masks = [[0xffffffff], [0xffffff00, 0xff], [0xfffffc00, 0x3ff], [0xffff0000, 0xff00, 0xff],
                     [0xff000000, 0xff0000, 0xff00, 0xff]];

defvar log2 = Computed<"Imm.trailing_zeros()">;

def ARMFrame : FrameLowering {
  let Jump = [(B $target)];
  let JumpUnlessEqual = [(CMPrr $a, $b), (BNE $target)];
  let AddImmediate = !listflatten(!foreach(masks, byte_masks,
                                           [InSteps<ADDri, "Imm", masks>, InSteps<SUBri, "-Imm", masks>]));
  let AlignStack = [Template<[(BICri SP, SP, (Computed<"Imm - 1"> $align))]>,
                    Template<[(LSRi R12, SP, (log2 $align)), (LSLi SP, R12, (log2 $align))]>];
  let ScratchRegister = R12;
  let LinkRegister = LR;
}
