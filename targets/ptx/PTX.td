// NVIDIA's PTX, with 64-bit addresses, for sm_70 and later.
//
// PTX is a typed language for the driver's compiler, which allocates the registers. So they stay
// virtual here, there are no encodings, and the whole module is spelled by templates.

include "llvm/Target/Target.td"

include "PTXRegisters.td"
include "PTXFormats.td"
include "PTXInteger.td"
include "PTXFloat.td"
include "PTXMemory.td"
include "PTXAtomics.td"
include "PTXControl.td"
include "PTXIntrinsics.td"
include "PTXModule.td"

def NVPTX64 : Architecture<["nvptx64"], "e-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"> {
  let DefaultProcessor = "sm_70";
  let StackPointer = SP;
}

def PTX : Target {
  let Architectures = [NVPTX64];
  let SetCCType = i1;
  let HasMemoryFunctions = false;
  let Syntax = PTXSyntax;
}
