// The procedure call standard, AAPCS64.

class First8<string prefix> { list<Register> List = Numbered<prefix, !range(8)>.List; }
defvar integer_arguments = First8<"X">.List;
defvar vector_arguments = First8<"V">.List;

// A kind of piece, and the registers that it goes in.
class Kind<list<ValueType> types, string prefix, bit is_integer = false> {
  Predicate Exists = !if(is_integer, Predicate<"true">, HasFP);
  list<ValueType> Types = types;
  list<Register> Registers = First8<prefix>.List;
  list<Register> Whole = !if(is_integer, integer_arguments, vector_arguments);
}
defvar sixteen_bytes = [f128] # V128.RegTypes;
defvar kinds = [Kind<[i32], "W", true>, Kind<[i64], "X", true>, Kind<FPR16.RegTypes, "H">, Kind<[f32], "S">,
                Kind<[f64], "D">, Kind<[f128], "Q">, Kind<V64.RegTypes, "VD">, Kind<V128.RegTypes, "V">];
class IfKind<Kind kind, list<CCAction> actions>
    : CCIfPredicate<kind.Exists, CCIfType<kind.Types, CCDelegateTo<CallingConv<actions>>>>;

// A vector of one i64 travels as a double does.
def OneLane : CCIfPredicate<HasFP, CCIfVector<CCIfType<[i64], CCBitConvertToType<f64>>>>;

def InRegisters : CallingConv<[OneLane]<CCAction> # !foreach(kind, kinds, IfKind<kind, [CCAssignToReg<kind.Registers>]>)>;

// The members of an array of one type stay together: all in registers, or else side by side on the stack.
// LLVM leaves out integers of up to 32 bits.
def AsBlock : CallingConv<
  !foreach(kind, kinds, !cast<CCAction>(IfKind<kind, [CCAssignToRegBlock<kind.Registers>, CCExhaust<kind.Whole>]>)) # [
  CCIfArgStart<CCIfAlign<16, CCAssignToStack<0, 16>>>,
  CCIfArgStart<CCAssignToStack<0, 8>>,
  CCAssignToStack<0, 0>,
]>;

def AArch64Arguments : CallingConv<[
  CCIfSRet<CCAssignToReg<[X8]>>,
  CCIfNest<CCAssignToReg<[X15]>>,
  CCIfByVal<CCPassByVal<8, 8>>,
  OneLane,
  CCIfUniformArray<CCUnless<CCIfType<[i32], CCDelegateTo<AsBlock>>>>,

  // An integer of several pieces starts at an even register, or at a multiple of 16 bytes.
  CCIfType<[i64], CCIfSplit<CCDelegateTo<CallingConv<[
    CCSkipToEven<integer_arguments>,
    CCAssignToReg<integer_arguments>,
    CCAssignToStack<8, 16>]>>>>,

  CCDelegateTo<InRegisters>,
  CCIfPredicate<HasFP, CCIfType<sixteen_bytes, CCAssignToStack<16, 16>>>,
  CCAssignToStack<8, 8>,
]>;

// Only the lower halves of V8 to V15 are kept.
def AArch64Saved : CalleeSavedRegs<(add (sequence "D%u", 8, 15), (sequence "X%u", 19, 29))>;

def SavedIntegers : SavedArguments<integer_arguments, i64, 8>;

class AAPCS64<SavedArguments vectors> : Abi<AArch64Arguments, InRegisters, AArch64Saved> {
  let HasStandardStaticChain = false;  // LLVM has it in X15, and GCC in X18.
  let ExtendsTo = 32;
  let TrustsExtension = false;
  let ExtendsBooleans = true;
  let PackedLanes = [f16, bf16];
  let WidenedLanes = [i8, i16, i32, f32];
  let PromotesLanes = true;
  let VarArgRegisters = [SavedIntegers, vectors];
  let VaList = [VaNextArgument, VaSavedEnd<SavedIntegers>, VaSavedEnd<vectors>,
                VaSavedOffsetFromEnd<SavedIntegers>, VaSavedOffsetFromEnd<vectors>];
}
def WithFloats : AAPCS64<SavedArguments<vector_arguments, v16i8, 16>>, Requires<[HasFP]>;
def WithoutFloats : AAPCS64<SavedArguments<[], i64, 8>>, Requires<[NoFP]>;
