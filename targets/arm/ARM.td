// ARMv7-A in ARM mode with VFPv3-D16, for hard-float Linux.
//
// i32 is the only integer type in registers. An i64 is a pair, and narrower integers are widened.

include "llvm/Target/Target.td"

def FeatureDivide : SubtargetFeature<"hwdiv-arm", "HasDivide", "true", "SDIV and UDIV">;
def FeatureVFP4 : SubtargetFeature<"vfp4d16", "HasVFP4", "true", "Fused multiply-add">;
def : SubtargetFeature<"vfp4", "HasVFP4D32", "true", "Stands for vfp4d16", [FeatureVFP4]>;
def : SubtargetFeature<"strict-align", "StrictAlign", "true", "Align every load and store">;

def HasDivide : Predicate<"HasDivide">;
def HasVFP4 : Predicate<"HasVFP4">;
def AllowsUnaligned : Predicate<"!StrictAlign">;

foreach name = ["generic", "cortex-a8", "cortex-a9"] in
  def : Processor<name, NoItineraries, []>;
foreach name = ["cortex-a7", "cortex-a15", "cortex-a17"] in
  def : Processor<name, NoItineraries, [FeatureDivide, FeatureVFP4]>;

include "ARMRegisters.td"
include "ARMFormats.td"
include "ARMFlags.td"
include "ARMArithmetic.td"
include "ARMMultiply.td"
include "ARMBits.td"
include "ARMMemory.td"
include "ARMFloats.td"
include "ARMConditions.td"
include "ARMControl.td"
include "ARMSymbols.td"
include "ARMAtomics.td"
include "ARMCallingConv.td"
include "ARMFrame.td"
include "ARMAssembly.td"

def ARMv7 : Architecture<["armv7", "armv7a", "armv7l", "arm"],
                         "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"> {
  let Environments = ["gnueabihf", "musleabihf", "eabihf"];
  let StackPointer = SP;
  let FramePointer = R11;
  let Reserved = [PC];
  let Elf = ARMElf;
}

def ARM : Target {
  let Architectures = [ARMv7];
  let UnalignedAccess = [AllowsUnaligned];
  let Syntax = ARMSyntax;
}
