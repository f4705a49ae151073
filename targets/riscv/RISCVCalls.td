// The lp64d calling convention, and frames.

class Registers<string prefix, list<int> numbers, string suffix = ""> {
  list<Register> List = !foreach(n, numbers, !cast<Register>(prefix # n # suffix));
}
defvar integer_arguments = Registers<"X", !range(10, 18)>.List;

def RISCVArguments : CallingConv<[
  CCIfByVal<CCPassByVal<8, 8>>,
  CCIfNest<CCAssignToReg<[X7]>>,

  CCIfArgFixed<CCIfType<[f16, bf16], CCBitConvertToType<f32>>>,
  // A float that is unnamed, or finds no float register, goes as an integer.
  CCIfArgFixed<CCIfType<[f32], CCAssignToReg<Registers<"F", !range(10, 18), "_F">.List>>>,
  CCIfArgFixed<CCIfType<[f64], CCAssignToReg<Registers<"F", !range(10, 18), "_D">.List>>>,
  CCIfType<[f32, f64], CCBitConvertToType<i64>>,

  CCIfSplit<CCIfMorePiecesThan<2, CCPassIndirect>>,
  // An unnamed pair that is aligned starts at an even register.
  CCIfArgVarArg<CCIfAlign<16, CCAssignToRegWithShadow<[X10, X12, X14, X16], [X10, X11, X13, X15]>>>,
  CCIfArgVarArg<CCIfAlign<16, CCExhaust<[X17]>>>,
  CCAssignToReg<integer_arguments>,
  CCIfAlign<16, CCAssignToStack<8, 16>>,
  CCAssignToStack<8, 8>,
]>;

def RISCVResults : CallingConv<[
  CCIfType<[f16, bf16], CCBitConvertToType<f32>>,
  CCIfType<[f32], CCAssignToReg<[F10_F, F11_F]>>,
  CCIfType<[f64], CCAssignToReg<[F10_D, F11_D]>>,
  CCIfType<[i64], CCAssignToReg<[X10, X11]>>,
]>;

def RISCVSaved : CalleeSavedRegs<(add X8, X9, (sequence "X%u", 18, 27),
                                      F8_D, F9_D, (sequence "F%u_D", 18, 27))>;

def LP64D : Abi<RISCVArguments, RISCVResults, RISCVSaved> {
  let SignExtendsLibraryI32 = true;
  let VarArgRegisters = [SavedArguments<integer_arguments, i64, 8>];
  let SaveAreaAdjoins = true;
}

def : Copy<GPR, GPR, [(ADDI $dst, $src, 0)]>;
def : Copy<FPR64, FPR64, [(FSGNJ_D $dst, $src, $src)]>;
def : Copy<GPR, FPR64, [(FMV_X_D $dst, $src)]>;
def : Copy<FPR64, GPR, [(FMV_D_X $dst, $src)]>;
def : Spill<GPR, [(SD $src, $slot, 0)], [(LD $dst, $slot, 0)]>;
def : Spill<FPR64, [(FSD $src, $slot, 0)], [(FLD $dst, $slot, 0)]>;

defvar log2 = Computed<"Imm.trailing_zeros()">;

def RISCVFrame : FrameLowering {
  let Jump = [(J $target)];
  let AddImmediate = [
    Template<[(ADDI $dst, $src, $imm)]>,
    Template<[(LUI X31, (upper20 $imm)), (ADDIW X31, X31, (lower12 $imm)), (ADD $dst, $src, X31)]>,
  ];
  let AlignStack = [Template<[(SRLI X31, X2, (log2 $align)), (SLLI X2, X31, (log2 $align))]>];
  let ScratchRegister = X31;
  let LinkRegister = X1;
  let FramePointerBias = 16;
}
