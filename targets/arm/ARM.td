// ARMv7-A in ARM mode, with or without VFP and NEON, for the hard-float and soft-float ABIs.
//
// i32 is the only integer type in registers. An i64 is a pair, and narrower integers are widened.

include "llvm/Target/Target.td"

include "ARMRegisters.td"
include "ARMFeatures.td"
include "ARMProcessors.td"
include "ARMFormats.td"
include "ARMFlags.td"
include "ARMArithmetic.td"
include "ARMMultiply.td"
include "ARMBits.td"
include "ARMMemory.td"
include "ARMFloats.td"
include "ARMNeon.td"
include "ARMConditions.td"
include "ARMControl.td"
include "ARMSymbols.td"
include "ARMAtomics.td"
include "ARMCallingConv.td"
include "ARMFrame.td"
include "ARMAssembly.td"
include "ARMInlineAssembly.td"

def ARMv7 : Architecture<["armv7", "armv7a", "armv7l", "arm", "armv8a", "armv8l"],
                         "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"> {
  let Environments = ["gnueabihf", "musleabihf", "eabihf", "gnueabihft64"] # soft_environments;
  let StackPointer = SP;
  let FramePointer = R11;
  let Reserved = [PC];
  let Elf = ARMElf;
}

def ARM : Target {
  let Architectures = [ARMv7];
  let UnalignedAccess = [AllowsUnaligned];
  let HasAtomicLibrary = true;
  let Syntax = ARMSyntax;
}
