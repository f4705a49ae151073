// The System V calling conventions.

defvar vector_types = [v16i8, v8i16, v4i32, v2i64, v4f32, v2f64];
defvar sse_floats = [f16, bf16, f32, f64];

// With AVX, wider vectors go in YMM registers, which are not described.
def NoAVX : Predicate<"!HasAVX">;

// Narrow results are not extended.
def RetCC_X86_Common : CallingConv<[
  CCIfType<[i8], CCAssignToReg<[AL, DL, CL]>>,
  CCIfType<[i16], CCAssignToReg<[AX, DX, CX]>>,
  CCIfType<[i32], CCAssignToReg<[EAX, EDX, ECX]>>,
  CCIfType<!listconcat([f16, bf16], vector_types), CCAssignToReg<[XMM0, XMM1, XMM2, XMM3]>>,
  CCIfType<[f80], CCAssignToReg<[ST0, ST1]>>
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
  CCIfType<[i8, i16], CCPromoteToType<i32>>,
  CCIfType<[i32], CCAssignToReg<[EDI, ESI, EDX, ECX, R8D, R9D]>>,
  CCIfType<[i64], CCIfMorePiecesThan<1, CCDelegateTo<CC_X86_64_Wide>>>,
  CCIfType<[i64], CCAssignToReg<integer_arguments>>,
  CCIfType<!listconcat(sse_floats, [f128], vector_types), CCAssignToReg<sse_arguments>>,
  CCIfType<!listconcat([i32, i64], sse_floats), CCAssignToStack<8, 8>>,
  CCAssignToStack<16, 16>
]>;

def RetCC_X86_64 : CallingConv<[
  CCIfType<[i64], CCAssignToReg<[RAX, RDX, RCX]>>,
  CCIfType<[f32, f64, f128], CCAssignToReg<[XMM0, XMM1]>>,
  CCDelegateTo<RetCC_X86_Common>
]>;

def CSR_64 : CalleeSavedRegs<(add RBX, R12, R13, R14, R15, RBP)>;
def SavedIntegers : SavedArguments<integer_arguments, i64, 8>;
def SavedVectors : SavedArguments<sse_arguments, f128, 16>;

def SysV64 : Abi<CC_X86_64, RetCC_X86_64, CSR_64>, Requires<[In64BitMode]> {
  let Conventions = ["ccc", "fastcc", "coldcc", "x86_64_sysvcc"];
  let SplitsVectors = [NoAVX];
  let ReturnsSRet = true;
  let ExtendsTo = 32;
  let VarArgRegisters = [SavedIntegers, SavedVectors];
  let VaList = [VaSavedOffset<SavedIntegers>, VaSavedOffset<SavedVectors>, VaNextArgument, VaSaveArea];
  let CountRegister = EAX;
  let CountedRegisters = sse_arguments;
}

//===--- i686 ------------------------------------------------------------------------------===//

def CC_X86_32_Common : CallingConv<[
  CCIfType<vector_types, CCIfNotVarArg<CCAssignToReg<[XMM0, XMM1, XMM2]>>>,
  CCIfType<[i32, f16, bf16, f32], CCAssignToStack<4, 4>>,
  CCIfType<[f64], CCAssignToStack<8, 4>>,
  CCIfType<[f80], CCAssignToStack<12, 4>>,
  CCAssignToStack<16, 16>
]>;

// Everything goes on the stack, unless it is marked inreg and `registers` has room.
class CC_X86_32_With<list<Register> registers> : CallingConv<[
  CCIfByVal<CCPassByVal<4, 4>>,
  CCIfNest<CCAssignToReg<[ECX]>>,
  CCIfType<[i8, i16], CCPromoteToType<i32>>,
  CCIfType<[i32], CCIfInReg<CCIfNotVarArg<CCAssignToReg<registers>>>>,
  CCDelegateTo<CC_X86_32_Common>
]>;

def CC_X86_32 : CC_X86_32_With<[EAX, EDX, ECX]>;
def CC_X86_32_FastCall : CC_X86_32_With<[ECX, EDX]>;

def RetCC_X86_32 : CallingConv<[
  CCIfType<[f32, f64], CCAssignToReg<[ST0, ST1]>>,
  CCDelegateTo<RetCC_X86_Common>
]>;

// For functions that only their own module calls.
def CC_X86_32_Fast : CallingConv<[
  CCIfByVal<CCPassByVal<4, 4>>,
  CCIfNest<CCAssignToReg<[EAX]>>,
  CCIfType<[i8, i16], CCPromoteToType<i32>>,
  CCIfType<[i32], CCAssignToReg<[ECX, EDX]>>,
  CCIfType<[f32, f64], CCIfNotVarArg<CCAssignToReg<[XMM0, XMM1, XMM2]>>>,
  CCDelegateTo<CC_X86_32_Common>
]>;

def RetCC_X86_32_Fast : CallingConv<[
  CCIfType<[f32, f64], CCAssignToReg<[XMM0, XMM1, XMM2]>>,
  CCDelegateTo<RetCC_X86_Common>
]>;

def CSR_32 : CalleeSavedRegs<(add ESI, EDI, EBX, EBP)>;

class Abi32<list<string> names, CallingConv arguments, CallingConv returns = RetCC_X86_32>
    : Abi<arguments, returns, CSR_32>, Requires<[In32BitMode]> {
  let Conventions = names;
  let SplitsVectors = [NoAVX];
  let ReturnsSRet = true;
  let ExtendsTo = 32;
}

def SysV32 : Abi32<["ccc", "coldcc"], CC_X86_32> { let PopsSRet = true; }
def Fast32 : Abi32<["fastcc"], CC_X86_32_Fast, RetCC_X86_32_Fast>;
let PopsArguments = true in {
  def StdCall : Abi32<["x86_stdcallcc"], CC_X86_32>;
  def FastCall : Abi32<["x86_fastcallcc"], CC_X86_32_FastCall>;
}
