// ARMv8-A in its 64-bit state, for Linux and other ELF systems with AAPCS64.
//
// Registers hold i32 and i64, and narrower integers are widened. An instruction's name is its
// mnemonic, then W or X for its width, then the form of its operands.

include "llvm/Target/Target.td"

include "AArch64Features.td"
include "AArch64Processors.td"
include "AArch64Registers.td"
include "AArch64Formats.td"
include "AArch64Flags.td"
include "AArch64Arithmetic.td"
include "AArch64Bits.td"
include "AArch64Constants.td"
include "AArch64Multiply.td"
include "AArch64Memory.td"
include "AArch64Pairs.td"
include "AArch64Floats.td"
include "AArch64Vectors.td"
include "AArch64Lanes.td"
include "AArch64Intrinsics.td"
include "AArch64Control.td"
include "AArch64Conditions.td"
include "AArch64System.td"
include "AArch64Symbols.td"
include "AArch64Atomics.td"
include "AArch64CallingConv.td"
include "AArch64Frame.td"
include "AArch64Assembly.td"
include "AArch64InlineAssembly.td"

def A64 : Architecture<["aarch64", "arm64"],
                       "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"> {
  let StackPointer = SP;
  let FramePointer = X29;
  let Reserved = [XZR];
  let StackAlignment = 16;
  let LongDouble = f128;
  let Elf = AArch64Elf;
}

def AArch64 : Target {
  let Architectures = [A64];
  let UnalignedAccess = [AllowsUnaligned];
  let HasAtomicLibrary = true;
  let Syntax = AArch64Syntax;
}
