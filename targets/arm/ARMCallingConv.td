// The procedure call standard (AAPCS), and its variant that passes floats in VFP registers.

class Numbered<string prefix, int count> {
  list<Register> List = !foreach(n, !range(count), !cast<Register>(prefix # n));
}
defvar core = Numbered<"R", 4>.List;
defvar singles = Numbered<"S", 16>.List;
defvar doubles = Numbered<"D", 8>.List;

//===--- The base standard -----------------------------------------------------------------===//

def Refusals : CCIfVector<CCDelegateTo<CallingConv<[
  CCIfPredicate<HasNEON, CCIfType<[f16, bf16],
      CCRefuse<"LLVM passes a vector of halves in a way that depends on more than the convention">>>,
  CCIfPredicate<HasVFP, CCIfType<[f16, bf16], CCUnless<CCIfMorePiecesThan<1,
      CCRefuse<"LLVM passes a vector of one half as a float, by mistake">>>>>,
]>>>;

def FloatsAsIntegers : CallingConv<[
  Refusals,
  CCIfType<[f32], CCBitConvertToType<i32>>,
  CCIfType<[f64], CCBitConvertToType<i64>>,
]>;

// A block may start in registers and go on in the stack, if it is the first argument there.
def SplitsOnlyIfFirst : CCIfStackUsed<CCExhaustUnlessRoom<core>>;

def to_even : CCIfAlign<8, CCSkipToEven<core>>;

defvar to_eight = CCIfAlign<8, CCAssignToStack<4, 8>>;

class InCore<list<CCAction> first, CCAction aligned_on_stack> : CCDelegateTo<CallingConv<first # [
  CCAssignToReg<core>,
  CCExhaust<core>,
  aligned_on_stack,
  CCAssignToStack<4, 4>,
]>>;

def AsValue : InCore<[to_even], to_eight>;
def AsBlock : InCore<[CCIfArgStart<to_even>, SplitsOnlyIfFirst], CCIfArgStart<to_eight>>;

// LLVM aligns what wants 8 bytes, and so forgets an fp128, which wants 16.
def CoreArguments : CallingConv<[
  CCDelegateTo<FloatsAsIntegers>,
  CCIfByVal<CCDelegateTo<CallingConv<[to_even, SplitsOnlyIfFirst, CCPassByVal<4, 4, core>]>>>,
  CCIfVector<AsValue>,
  CCIfAlign<16, InCore<[], CCAssignToStack<4, 4>>>,
  AsValue,
]>;

def CoreResults : CallingConv<[
  CCIfPredicate<HasVFP, CCIfType<[f64], CCDelegateTo<CallingConv<[
    CCIfArgMorePiecesThan<2, CCUnless<CCIfArgMorePiecesThan<3, CCUnless<CCIfHomogeneous<3, CCUnless<CCIfArgStart<
        CCRefuse<"LLVM may return what follows a double in the register that it skipped">>>>>>>>,
    CCSkipToEven<core>]>>>>,
  CCDelegateTo<FloatsAsIntegers>,
  CCAssignToReg<core>,
]>;

//===--- The VFP variant -------------------------------------------------------------------===//

class Alone<list<Register> registers, int bytes> : CCDelegateTo<CallingConv<[
  CCAssignToReg<registers>,
  CCExhaust<doubles>,
  CCAssignToStack<bytes, bytes>,
]>>;
class Together<list<Register> registers> : CCDelegateTo<CallingConv<[
  CCAssignToRegBlock<registers>,
  CCExhaust<doubles>,
  CCIfArgStart<CCIfAlign<8, CCAssignToStack<0, 8>>>,
]>>;

// A float may fill the gap that a double left. Up to four of one type in an aggregate stay
// together, and so do the lanes of up to four short vectors. Once one goes to the stack, so do all
// that follow.
class InVFP<list<Register> registers, int bytes> : CCDelegateTo<CallingConv<[
  CCIfShortVectors<4, Together<registers>>,
  CCIfVector<Alone<registers, bytes>>,
  CCIfHomogeneous<4, Together<registers>>,
  Alone<registers, bytes>,
]>>;

def VFPArguments : CallingConv<[
  Refusals,
  CCIfType<[f16, bf16], CCBitConvertToType<f32>>,
  CCIfType<[f16, bf16], CCUnless<CCIfVector<Alone<singles, 4>>>>,
  CCIfType<[f32], InVFP<singles, 4>>,
  CCIfType<[f64], InVFP<doubles, 8>>,
  CCIfIntegerArray<AsBlock>,
  CCIfShortVectors<4, AsBlock>,
]>;

def VFPResults : CallingConv<[
  Refusals,
  CCIfType<[f16, bf16], CCBitConvertToType<f32>>,
  CCIfType<[f32], CCAssignToReg<singles>>,
  CCIfType<[f64], CCAssignToReg<doubles>>,
  CCIfType<[i32], CCDelegateTo<CoreResults>>,
]>;

// A variadic function follows the base standard, even for its named arguments and its result.
def WithVFPArguments : CallingConv<[CCIfNotVarArg<CCDelegateTo<VFPArguments>>, CCDelegateTo<CoreArguments>]>;
def WithVFPResults : CallingConv<[CCIfNotVarArg<CCDelegateTo<VFPResults>>, CCIfVarArg<CCDelegateTo<CoreResults>>]>;

def Saved : CalleeSavedRegs<(add (sequence "R%u", 4, 11), (sequence "D%u", 8, 15))>;

// With NEON a vector goes whole, in a D register or in the pair that is a Q register.
defvar neon_vectors = [v8i8, v4i16, v2i32, VTVec<1, i64>, v2f32, v16i8, v8i16, v4i32, v2i64, v4f32, v2f64];

let VarArgRegisters = [SavedArguments<core, i32, 4>], SaveAreaAdjoins = true, VectorsInDoubles = neon_vectors in {
  def AAPCS_VFP : Abi<WithVFPArguments, WithVFPResults, Saved>, Requires<[PassesInVFP]> {
    let Conventions = ["ccc", "fastcc", "coldcc", "arm_aapcs_vfpcc"];
  }
  def AAPCS : Abi<CoreArguments, CoreResults, Saved> {
    let Conventions = ["arm_aapcscc"];
  }

  // With the soft-float ABI, a module still passes floats in VFP registers to its own functions.
  let Predicates = [PassesInCore] in
  def SoftAAPCS : Abi<CoreArguments, CoreResults, Saved> { let Conventions = ["ccc", "coldcc"]; }
  let Predicates = [PassesInCore, HasVFP] in
  def SoftFastVFP : Abi<WithVFPArguments, WithVFPResults, Saved> { let Conventions = ["fastcc", "arm_aapcs_vfpcc"]; }
  let Predicates = [PassesInCore, NoVFP] in
  def SoftFast : Abi<CoreArguments, CoreResults, Saved> { let Conventions = ["fastcc"]; }
}
