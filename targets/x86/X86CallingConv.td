// The System V calling conventions.

defvar vector_types = [v16i8, v8i16, v4i32, v2i64, v4f32, v2f64];
defvar sse_floats = [f16, bf16, f32, f64];

class CCIfSSE2<CCAction action> : CCIfPredicate<HasSSE2, action>;
class CCIfX87<CCAction action> : CCIfPredicate<HasX87, action>;
class CCIfWide<CCAction action> : CCIfPredicate<HasAVX, CCIfType<VR256.RegTypes, action>>;
// The first SSE had XMM registers for some types, and the conventions use them.
class CCIfOnlySSE1<CCAction action> : CCIfPredicate<HasSSE1, CCIfPredicate<NoSSE2, action>>;
def needs_sse2 : CCRefuse<"it goes in an XMM register, which needs SSE2">;

// Narrow results are not extended.
def RetCC_X86_Common : CallingConv<[
  CCIfOnlySSE1<CCIfVector<needs_sse2>>,
  CCIfType<[i8], CCAssignToReg<[AL, DL, CL]>>,
  CCIfType<[i16], CCAssignToReg<[AX, DX, CX]>>,
  CCIfType<[i32], CCAssignToReg<[EAX, EDX, ECX]>>,
  CCIfType<vector_types, CCAssignToReg<[XMM0, XMM1, XMM2, XMM3]>>,
  CCIfWide<CCAssignToReg<[YMM0, YMM1, YMM2, YMM3]>>,
  CCIfType<[f16, bf16], CCIfSSE2<CCAssignToReg<[XMM0, XMM1, XMM2]>>>,
  CCIfType<[f80], CCIfX87<CCAssignToReg<[ST0, ST1]>>>,
  CCIfType<[f80], CCIfPredicate<NoX87, CCRefuse<"it goes on the x87's stack">>>
]>;

//===--- x86-64 ----------------------------------------------------------------------------===//

defvar integer_arguments = [RDI, RSI, RDX, RCX, R8, R9];
defvar sse_arguments = [XMM0, XMM1, XMM2, XMM3, XMM4, XMM5, XMM6, XMM7];

// An i128 goes in two registers, or else on the stack as a whole.
def CC_X86_64_Wide : CallingConv<[
  CCAssignToRegBlock<integer_arguments>,
  CCIfSplit<CCAssignToStack<8, 16>>,
  CCAssignToStack<8, 8>
]>;

def CC_X86_64 : CallingConv<[
  CCIfByVal<CCPassByVal<8, 8>>,
  CCIfNest<CCAssignToReg<[R10]>>,
  CCIfOnlySSE1<CCIfVector<needs_sse2>>,
  CCIfOnlySSE1<CCIfType<[f32, f64], needs_sse2>>,
  CCIfType<[i8, i16], CCPromoteToType<i32>>,
  CCIfType<[i32], CCAssignToReg<[EDI, ESI, EDX, ECX, R8D, R9D]>>,
  CCIfArgType<[i128], CCDelegateTo<CC_X86_64_Wide>>,
  CCIfType<[i64], CCAssignToReg<integer_arguments>>,
  CCIfType<sse_floats # [f128] # vector_types, CCIfSSE2<CCAssignToReg<sse_arguments>>>,
  CCIfWide<CCIfArgFixed<CCAssignToReg<[YMM0, YMM1, YMM2, YMM3, YMM4, YMM5, YMM6, YMM7]>>>,
  CCIfWide<CCAssignToStack<32, 32>>,
  CCIfType<[i32, i64] # sse_floats, CCAssignToStack<8, 8>>,
  CCAssignToStack<16, 16>
]>;

def RetCC_X86_64 : CallingConv<[
  CCIfType<[f32, f64], CCIfX87<CCIfPredicate<NoSSE2, needs_sse2>>>,
  CCIfType<[f32, f64], CCIfOnlySSE1<needs_sse2>>,
  CCIfType<[i64], CCAssignToReg<[RAX, RDX, RCX]>>,
  CCIfType<[f32, f64, f128], CCIfSSE2<CCAssignToReg<[XMM0, XMM1]>>>,
  CCIfType<[f32, f64], CCIfX87<CCAssignToReg<[ST0, ST1]>>>,
  CCDelegateTo<RetCC_X86_Common>
]>;

// For functions that only their own module calls.
class FastResults<CallingConv usual> : CallingConv<[
  CCIfType<[f32, f64], CCIfSSE2<CCAssignToReg<[XMM0, XMM1, XMM2]>>>,
  CCDelegateTo<usual>
]>;

def CSR_64 : CalleeSavedRegs<(add RBX, R12, R13, R14, R15, RBP)>;
def SavedIntegers : SavedArguments<integer_arguments, i64, 8>;
def SavedVectors : SavedArguments<sse_arguments, f128, 16>;

def CSR_64_Cold : CalleeSavedRegs<(add CSR_64.SaveList, RCX, RDX, RSI, RDI, R8, R9, R10, R11,
                                       (sequence "XMM%u", 0, 15))>;

def CSR_64_Most : CalleeSavedRegs<(add CSR_64.SaveList, RAX, RCX, RDX, RSI, RDI, R8, R9, R10)>;
def CSR_64_All : CalleeSavedRegs<(add CSR_64_Most.SaveList, (sequence "XMM%u", 0, 15))>;
def CSR_64_AllWide : CalleeSavedRegs<(add CSR_64_Most.SaveList, (sequence "YMM%u", 0, 15))>;

class X86Abi<list<string> names, CallingConv arguments, CallingConv returns, CalleeSavedRegs saved>
    : Abi<arguments, returns, saved> {
  let Conventions = names;
  let SplitsVectors = [Predicate<"!HasAVX512">];  // With it, they go in ZMM registers.
  let PackedLanes = [f16, bf16];
  let ReturnsSRet = true;
  let ExtendsTo = 32;
}

class Abi64<list<string> names, CalleeSavedRegs saved, CallingConv returns = RetCC_X86_64>
    : X86Abi<names, CC_X86_64, returns, saved>, Requires<[In64BitMode]> {
  let VarArgRegisters = [SavedIntegers, SavedVectors];
  let VaList = [VaSavedOffset<SavedIntegers>, VaSavedOffset<SavedVectors>, VaNextArgument, VaSaveArea];
  let CountRegister = EAX;
  let CountedRegisters = sse_arguments;
}

def SysV64 : Abi64<["ccc", "x86_64_sysvcc"], CSR_64>;
def Fast64 : Abi64<["fastcc"], CSR_64, FastResults<RetCC_X86_64>>;
let ReturnsInSavedRegisters = true in {
  def Cold64 : Abi64<["coldcc"], CSR_64_Cold>;
  def PreserveMost64 : Abi64<["preserve_mostcc"], CSR_64_Most>;
  def PreserveAll64 : Abi64<["preserve_allcc"], CSR_64_All> { let Predicates = [In64BitMode, NoAVX]; }
  def PreserveAllWide64 : Abi64<["preserve_allcc"], CSR_64_AllWide> { let Predicates = [In64BitMode, HasAVX]; }
}

//===--- i686 ------------------------------------------------------------------------------===//

def CC_X86_32_Common : CallingConv<[
  CCIfType<vector_types, CCIfNotVarArg<CCAssignToReg<[XMM0, XMM1, XMM2]>>>,
  CCIfWide<CCIfNotVarArg<CCAssignToReg<[YMM0, YMM1, YMM2]>>>,
  CCIfWide<CCAssignToStack<32, 32>>,
  CCIfType<[i32, f16, bf16, f32], CCAssignToStack<4, 4>>,
  CCIfType<[f64], CCAssignToStack<8, 4>>,
  CCIfType<[f80], CCAssignToStack<12, 4>>,
  CCAssignToStack<16, 16>
]>;

// Everything goes on the stack, unless it is marked inreg and `registers` has room.
class CC_X86_32_With<list<Register> registers, list<CCAction> first = []> : CallingConv<[
  CCIfByVal<CCPassByVal<4, 4>>,
  CCIfType<[f128], CCBitConvertToType<i128>>,
  CCIfOnlySSE1<CCIfVector<needs_sse2>>] # first # [
  CCIfType<[i8, i16], CCPromoteToType<i32>>,
  CCIfType<[i32], CCIfInReg<CCIfNotVarArg<CCAssignToReg<registers>>>>,
  CCIfType<[f32, f64], CCIfInReg<CCIfNotVarArg<CCIfSSE2<CCAssignToReg<[XMM0, XMM1, XMM2]>>>>>,
  CCDelegateTo<CC_X86_32_Common>
]>;

def CC_X86_32 : CC_X86_32_With<[EAX, EDX, ECX], [
  CCIfNest<CCAssignToReg<[ECX]>>,
  CCIfArgType<[i128, f128], CCIfSplit<CCAssignToStack<4, 16>>>
]>;
// What is narrow is not extended in a register.
def CC_X86_32_FastCall : CC_X86_32_With<[ECX, EDX], [
  CCIfNest<CCAssignToReg<[EAX]>>,
  CCIfType<[i8], CCIfInReg<CCAssignToReg<[CL, DL]>>>,
  CCIfType<[i16], CCIfInReg<CCAssignToReg<[CX, DX]>>>,
  CCIfType<[i8, i16], CCDelegateTo<CC_X86_32>>
]>;

def RetCC_X86_32 : CallingConv<[
  CCIfType<[f32, f64], CCIfInReg<CCIfSSE2<CCAssignToReg<[XMM0, XMM1, XMM2]>>>>,
  CCIfType<[f32, f64], CCIfX87<CCAssignToReg<[ST0, ST1]>>>,
  CCIfType<[f32], CCIfSSE2<CCIfPredicate<NoX87, CCBitConvertToType<i32>>>>,
  CCIfType<[f64], CCIfSSE2<CCIfPredicate<NoX87, CCBitConvertToType<i64>>>>,
  CCDelegateTo<RetCC_X86_Common>
]>;

// For functions that only their own module calls.
def CC_X86_32_Fast : CallingConv<[
  CCIfByVal<CCPassByVal<4, 4>>,
  CCIfType<[f128], CCBitConvertToType<i128>>,
  CCIfOnlySSE1<CCIfVector<needs_sse2>>,
  CCIfNest<CCAssignToReg<[EAX]>>,
  CCIfType<[i8, i16], CCPromoteToType<i32>>,
  CCIfType<[i32], CCAssignToReg<[ECX, EDX]>>,
  CCIfType<[f32, f64], CCIfNotVarArg<CCIfSSE2<CCAssignToReg<[XMM0, XMM1, XMM2]>>>>,
  CCIfType<[f64], CCAssignToStack<8, 8>>,
  CCDelegateTo<CC_X86_32_Common>
]>;

def RetCC_X86_32_Fast : FastResults<RetCC_X86_32>;

def CSR_32 : CalleeSavedRegs<(add ESI, EDI, EBX, EBP)>;

class Abi32<list<string> names, CallingConv arguments, CallingConv returns = RetCC_X86_32>
    : X86Abi<names, arguments, returns, CSR_32>, Requires<[In32BitMode]>;

def SysV32 : Abi32<["ccc", "coldcc"], CC_X86_32> { let PopsSRet = true; }
def Fast32 : Abi32<["fastcc"], CC_X86_32_Fast, RetCC_X86_32_Fast>;
let PopsArguments = true in {
  def StdCall : Abi32<["x86_stdcallcc"], CC_X86_32>;
  def FastCall : Abi32<["x86_fastcallcc"], CC_X86_32_FastCall>;
}
