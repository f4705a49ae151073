// The procedure call standard (AAPCS), and its variant that passes floats in VFP registers.

class Numbered<string prefix, int count> {
  list<Register> List = !foreach(n, !range(count), !cast<Register>(prefix # n));
}
defvar core = Numbered<"R", 4>.List;
defvar singles = Numbered<"S", 16>.List;
defvar doubles = Numbered<"D", 8>.List;

//===--- The base standard -----------------------------------------------------------------===//

def FloatsAsIntegers : CallingConv<[
  CCIfType<[f32], CCBitConvertToType<i32>>,
  CCIfType<[f64], CCBitConvertToType<i64>>,
]>;

def CoreArguments : CallingConv<[
  CCDelegateTo<FloatsAsIntegers>,
  CCIfSplit<CCSkipToEven<core>>,
  CCIfAlign<8, CCSkipToEven<core>>,
  // An argument may start in registers and go on in the stack, if it is the first one there.
  CCIfStackUsed<CCExhaustUnlessRoom<core>>,
  CCIfByVal<CCPassByVal<4, 4, core>>,
  CCAssignToReg<core>,
  CCIfSplit<CCAssignToStack<4, 8>>,
  CCIfAlign<8, CCAssignToStack<4, 8>>,
  CCAssignToStack<4, 4>,
]>;

def CoreResults : CallingConv<[
  CCDelegateTo<FloatsAsIntegers>,
  CCAssignToReg<core>,
]>;

//===--- The VFP variant -------------------------------------------------------------------===//

// A float may fill the gap that a double left. Up to four of one type in an aggregate stay
// together. Once one goes to the stack, so do all that follow.
class InVFP<list<Register> registers, int bytes> : CCDelegateTo<CallingConv<[
  CCIfHomogeneous<4, CCAssignToRegBlock<registers>>,
  CCIfHomogeneous<4, CCExhaust<doubles>>,
  CCAssignToReg<registers>,
  CCExhaust<doubles>,
  CCIfAlign<8, CCAssignToStack<bytes, 8>>,
  CCAssignToStack<bytes, bytes>,
]>>;

// A variadic function follows the base standard, even for its named arguments and its result.
class WithVFP<CallingConv base> : CallingConv<[
  CCIfNotVarArg<CCIfType<[f16, bf16], CCBitConvertToType<f32>>>,
  CCIfNotVarArg<CCIfType<[f32], InVFP<singles, 4>>>,
  CCIfNotVarArg<CCIfType<[f64], InVFP<doubles, 8>>>,
  CCDelegateTo<base>,
]>;

def Saved : CalleeSavedRegs<(add (sequence "R%u", 4, 11), (sequence "D%u", 8, 15))>;

let VarArgRegisters = [SavedArguments<core, i32, 4>], SaveAreaAdjoins = true in {
  def AAPCS_VFP : Abi<WithVFP<CoreArguments>, WithVFP<CoreResults>, Saved> {
    let Conventions = ["ccc", "fastcc", "coldcc", "arm_aapcs_vfpcc"];
  }
  def AAPCS : Abi<CoreArguments, CoreResults, Saved> {
    let Conventions = ["arm_aapcscc"];
  }
}
