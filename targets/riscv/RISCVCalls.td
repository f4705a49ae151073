// The lp64, lp64f and lp64d calling conventions, and frames.

class Registers<string prefix, list<int> numbers, string suffix = ""> {
  list<Register> List = !foreach(n, numbers, !cast<Register>(prefix # n # suffix));
}
defvar integer_arguments = Registers<"X", !range(10, 18)>.List;

// A half travels as a float, with ones above it, wherever there are floats.
def Preliminaries : CallingConv<[
  CCIfPredicate<HasVectors, CCIfVector<CCRefuse<"it goes in vector registers, which are not described">>>,
  CCIfPredicate<HasF, CCUnless<CCIfVector<CCIfType<[f16, bf16], CCBitConvertToType<f32>>>>>,
]>;

class InFloatRegisters<list<int> numbers, Predicate singles = PassesFloats, Predicate doubles = PassesDoubles>
    : CCDelegateTo<CallingConv<[
  CCIfPredicate<singles, CCIfType<[f32], CCAssignToReg<Registers<"F", numbers, "_F">.List>>>,
  CCIfPredicate<doubles, CCIfType<[f64], CCAssignToReg<Registers<"F", numbers, "_D">.List>>>,
]>>;

// The first of several integers that are one value.
def SplitInteger : CallingConv<[
  CCIfMorePiecesThan<2, CCPassIndirect>,
  // An unnamed pair that is aligned starts at an even register.
  CCIfArgVarArg<CCIfAlign<16, CCSkipToEven<integer_arguments>>>,
  CCAssignToReg<integer_arguments>,
  CCIfAlign<16, CCAssignToStack<8, 16>>,
]>;

def RISCVArguments : CallingConv<[
  CCIfByVal<CCPassIndirect>,
  CCIfNest<CCAssignToReg<[X7]>>,
  CCDelegateTo<Preliminaries>,

  CCIfSplit<CCIfType<[i64], CCDelegateTo<SplitInteger>>>,

  // A float that is unnamed, or finds no float register, goes as an integer.
  CCIfArgFixed<InFloatRegisters<!range(10, 18)>>,
  CCIfType<[f32, f64], CCBitConvertToType<i64>>,
  CCAssignToReg<integer_arguments>,
  CCAssignToStack<8, 8>,
]>;

// For functions that only their own module calls. The temporaries carry arguments too.
def RISCVFastArguments : CallingConv<[
  CCIfByVal<CCPassIndirect>,
  CCDelegateTo<Preliminaries>,
  InFloatRegisters<!range(10, 18) # !range(8) # !range(28, 32), HasF, HasD>,
  CCIfPredicate<HasF, CCIfType<[f32], CCAssignToStack<4, 4>>>,
  CCIfType<[i64], CCAssignToReg<integer_arguments # [X28, X29, X30, X31]>>,
  CCAssignToStack<8, 8>,
]>;

def RISCVResults : CallingConv<[
  CCDelegateTo<Preliminaries>,
  // More than two pieces go through memory.
  CCIfArgMorePiecesThan<2, CCExhaust<[X10, X11, F10_D, F11_D]>>,
  InFloatRegisters<[10, 11]>,
  CCIfType<[f32, f64], CCBitConvertToType<i64>>,
  CCAssignToReg<[X10, X11]>,
]>;

defvar saved = [8, 9] # !range(18, 28);
class SavedWith<list<Register> floats> : CalleeSavedRegs<!dag(add, Registers<"X", saved>.List # floats, ?)>;
def RISCVSaved : SavedWith<Registers<"F", saved, "_D">.List>;

multiclass Conventions<Predicate applies, CalleeSavedRegs kept> {
  let Predicates = [applies], SignExtendsLibraryI32 = true, SaveAreaAdjoins = true,
      VarArgRegisters = [SavedArguments<integer_arguments, i64, 8>] in {
    def NAME : Abi<RISCVArguments, RISCVResults, kept> { let Conventions = ["ccc", "coldcc"]; }
    def _Fast : Abi<RISCVFastArguments, RISCVResults, kept> { let Conventions = ["fastcc"]; }
  }
}
defm LP64D : Conventions<PassesDoubles, RISCVSaved>;
defm LP64F : Conventions<PassesOnlyFloats, SavedWith<Registers<"F", saved, "_F">.List>>;
defm LP64 : Conventions<PassesNoFloats, SavedWith<[]>>;

def : Copy<GPR, GPR, [(ADDI $dst, $src, 0)]>;
def : Copy<FPR64, FPR64, [(FSGNJ_D $dst, $src, $src)]>;
def : Copy<GPR, FPR64, [(FMV_X_D $dst, $src)]>;
def : Copy<FPR64, GPR, [(FMV_D_X $dst, $src)]>;
def : Copy<FPR32, FPR32, [(FSGNJ_S $dst, $src, $src)]>;
def : Spill<GPR, [(SD $src, $slot, 0)], [(LD $dst, $slot, 0)]>;
def : Spill<FPR32, [(FSW $src, $slot, 0)], [(FLW $dst, $slot, 0)]>;
def : Spill<FPR64, [(FSD $src, $slot, 0)], [(FLD $dst, $slot, 0)]>;

defvar log2 = Computed<"Imm.trailing_zeros()">;

def RISCVFrame : FrameLowering {
  let Jump = [(J $target)];
  let JumpUnlessEqual = [(BNE $a, $b, $target)];
  let AddImmediate = [
    Template<[(ADDI $dst, $src, $imm)]>,
    Template<[(LUI X6, (upper20 $imm)), (ADDIW X6, X6, (lower12 $imm)), (ADD $dst, $src, X6)]>,
  ];
  let AlignStack = [Template<[(SRLI X6, X2, (log2 $align)), (SLLI X2, X6, (log2 $align))]>];
  let ScratchRegister = X6;
  let LinkRegister = X1;
  let FramePointerBias = 16;
}
