// Calls and frames.

// Everything is passed as 32-bit words: the first four in registers, the rest on the stack. Unnamed
// arguments all go on the stack, so a variadic function has nothing to save.
def ToyArguments : CallingConv<[
  CCIfByVal<CCPassByVal<4, 4>>,
  CCIfArgFixed<CCAssignToReg<[R0, R1, R2, R3]>>,
  CCAssignToStack<4, 4>,
]>;
def ToyResults : CallingConv<[CCAssignToReg<[R0, R1]>]>;
def ToySaved : CalleeSavedRegs<(add (sequence "R%u", 8, 11), FP)>;
def ToyAbi : Abi<ToyArguments, ToyResults, ToySaved>;

// What the register allocator writes.
def : Copy<GPR, GPR, [(ORri $dst, $src, 0)]>;
def : Spill<GPR, [(SW $src, $slot, 0)], [(LW $dst, $slot, 0)]>;

defvar log2 = Computed<"Imm.trailing_zeros()">;

def ToyFrame : FrameLowering {
  let Jump = [(JUMP $target)];
  let AddImmediate = [
    Template<[(ADDri $dst, $src, $imm)]>,
    Template<[(LUI AT, (upper_half $imm)), (ORri AT, AT, (lower_half $imm)), (ADDrr $dst, $src, AT)]>,
  ];
  let AlignStack = [Template<[(SHRri AT, SP, (log2 $align)), (SHLri SP, AT, (log2 $align))]>];
  let ScratchRegister = AT;
  let LinkRegister = LR;
}
