// The calling conventions of the psABI, interrupt handlers, and frames.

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

def FloatsAsIntegers : CCDelegateTo<CallingConv<[
  CCIfType<[f32], CCBitConvertToType<XLenVT>>,
  CCIfType<[f64], CCBitConvertToType<i64>>,
]>>;

defvar pair_bytes = !mul(2, XLenBytes);
def OnStack : CCAssignToStack<XLenBytes, XLenBytes>;

// An unnamed pair that is aligned starts at an even register, and on the stack it keeps its alignment.
def AlignedPair : CCIfAlign<pair_bytes, CCDelegateTo<CallingConv<[
  CCIfArgVarArg<CCSkipToEven<integer_arguments>>,
  CCAssignToReg<integer_arguments>,
  CCAssignToStack<XLenBytes, pair_bytes>,
]>>>;

// `pairs` is for the first of two integers that are one value.
class Arguments<list<Register> integers, list<CCAction> pairs> : CallingConv<[
  CCIfByVal<CCPassIndirect>,
  CCIfNest<CCAssignToReg<[X7]>>,
  CCDelegateTo<Preliminaries>,

  CCIfSplit<CCIfType<[XLenVT], CCDelegateTo<CallingConv<[CCIfMorePiecesThan<2, CCPassIndirect>]<CCAction> # pairs>>>>,

  // A float that is unnamed, or finds no float register, goes as an integer.
  CCIfArgFixed<InFloatRegisters<!range(10, 18)>>,
  FloatsAsIntegers,
  CCAssignToReg<integers>,
  OnStack,
]>;
def RISCVArguments : Arguments<integer_arguments, [AlignedPair]>;

// For functions that only their own module calls. The temporaries carry arguments too.
class FastArguments<list<Register> integers> : CallingConv<[
  CCIfByVal<CCPassIndirect>,
  CCDelegateTo<Preliminaries>,
  InFloatRegisters<!range(10, 18) # !range(8) # !range(28, 32), HasF, HasD>,
  CCIfPredicate<HasF, CCIfType<[f32], CCAssignToStack<4, 4>>>,
  CCIfPredicate<HasD, CCIfType<[f64], CCAssignToStack<8, 8>>>,
  CCIfType<[XLenVT], CCAssignToReg<integers>>,
  OnStack,
]>;
def RISCVFastArguments : FastArguments<integer_arguments # [X28, X29, X30, X31]>;

def RISCVResults : CallingConv<[
  CCDelegateTo<Preliminaries>,
  // More than two pieces go through memory.
  CCIfArgMorePiecesThan<2, CCExhaust<[X10, X11, F10_D, F11_D]>>,
  InFloatRegisters<[10, 11]>,
  FloatsAsIntegers,
  CCAssignToReg<[X10, X11]>,
]>;

defvar saved = [8, 9] # !range(18, 28);
class SavedWith<list<Register> floats, list<int> integers = saved>
    : CalleeSavedRegs<!dag(add, Registers<"X", integers>.List # floats, ?)>;
def RISCVSaved : SavedWith<Registers<"F", saved, "_D">.List>;

multiclass Conventions<list<Predicate> applies, CalleeSavedRegs kept, list<Register> integers = integer_arguments,
                       CallingConv usual = RISCVArguments, CallingConv fast = RISCVFastArguments> {
  let Predicates = applies, SignExtendsLibraryI32 = true, SaveAreaAdjoins = true,
      VarArgRegisters = [SavedArguments<integers, XLenVT, XLenBytes>] in {
    def NAME : Abi<usual, RISCVResults, kept> { let Conventions = ["ccc", "coldcc"]; }
    def NAME#_Fast : Abi<fast, RISCVResults, kept> { let Conventions = ["fastcc"]; }
  }
}
defm !toupper(abi)#D : Conventions<[PassesDoubles], RISCVSaved>;
defm !toupper(abi)#F : Conventions<[PassesOnlyFloats], SavedWith<Registers<"F", saved, "_F">.List>>;
defm !toupper(abi) : Conventions<[PassesNoFloats, UsesFullAbi], SavedWith<[]>>;

#ifdef RV32
defvar six = Registers<"X", !range(10, 16)>.List;
defm ILP32E : Conventions<[UsesEmbeddedAbi], SavedWith<[], [8, 9]>, six, Arguments<six, []>, FastArguments<six>>;
#endif

// A handler keeps every register.
def NothingPassed : CallingConv<[CCRefuse<"an interrupt handler has no arguments and no result">]>;
class Handler<Predicate applies, list<Register> floats>
    : Abi<NothingPassed, NothingPassed, SavedWith<floats, !range(5, 32)>>, Requires<[IsHandler, applies]> {
  let Conventions = ["interrupt"];
}
def : Handler<HasD, Registers<"F", !range(32), "_D">.List>;
def : Handler<Predicate<"HasF && !HasD">, Registers<"F", !range(32), "_F">.List>;
def : Handler<Predicate<"!HasF">, []>;

//===--- Frames ----------------------------------------------------------------------------===//

def : Copy<GPR, GPR, [(ADDI $dst, $src, 0)]>;
def : Copy<FPR64, FPR64, [(FSGNJ_D $dst, $src, $src)]>;
def : Copy<FPR32, FPR32, [(FSGNJ_S $dst, $src, $src)]>;
#ifndef RV32
def : Copy<GPR, FPR64, [(FMV_X_D $dst, $src)]>;
def : Copy<FPR64, GPR, [(FMV_D_X $dst, $src)]>;
#endif
def : Spill<GPR, [(store_register $src, $slot, 0)], [(load_register $dst, $slot, 0)]>;
def : Spill<FPR32, [(FSW $src, $slot, 0)], [(FLW $dst, $slot, 0)]>;
def : Spill<FPR64, [(FSD $src, $slot, 0)], [(FLD $dst, $slot, 0)]>;

defvar log2 = Computed<"Imm.trailing_zeros()">;

class Frames<Predicate applies> : FrameLowering, Requires<[applies]> {
  let Jump = [(J $target)];
  let JumpUnlessEqual = [(BNE $a, $b, $target)];
  let AddImmediate = [
    Template<[(ADDI $dst, $src, $imm)]>,
    Template<[(LUI X6, (upper20 $imm)), (add_to_word X6, X6, (lower12 $imm)), (ADD $dst, $src, X6)]>,
  ];
  let AlignStack = [Template<[(SRLI X6, X2, (log2 $align)), (SLLI X2, X6, (log2 $align))]>];
  let ScratchRegister = X6;
  let LinkRegister = X1;
  let FramePointerBias = pair_bytes;
}
def RISCVFrame : Frames<UsesFullAbi>;
#ifdef RV32
def EmbeddedFrame : Frames<UsesEmbeddedAbi> { let StackAlignment = 4; }
#endif
