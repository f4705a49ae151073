// x86-64 and i686 with SSE2, for System V and ELF.
//
// Names are LLVM's: an operation, a width, and a letter for each input (r for a register, m for
// memory, i for an immediate), as in ADD32rm. The bits of a register above a narrow value are
// undefined, unless the instruction that wrote it says otherwise.

include "llvm/Target/Target.td"

include "Features.td"
include "Registers.td"
include "Assembly.td"
include "Operands.td"
include "Formats.td"
include "Flags.td"
include "Moves.td"
include "Arithmetic.td"
include "Bits.td"
include "Addresses.td"
include "Conditions.td"
include "Control.td"
include "Floats.td"
include "Vectors.td"
include "Lanes.td"
include "SoftFloats.td"
include "X87.td"
include "Atomics.td"
include "Idioms.td"
include "ThreadLocal.td"
include "System.td"
include "CallingConv.td"
include "Frame.td"

let StackAlignment = 16, LongDouble = f80, FunctionAlignment = 16 in {
  def X86_64 : Architecture<["x86_64", "x86-64", "amd64"],
      "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"> {
    let Features = [Mode64Bit];
    let StackPointer = RSP;
    let FramePointer = RBP;
    let Reserved = [RIP];
    let Elf = Elf64;
  }

  def X86_32 : Architecture<["i686", "x86", "i386", "i486", "i586"],
      "e-m:e-p:32:32-p270:32:32-p271:32:32-p272:64:64-i128:128-f64:32:64-f80:32-n8:16:32-S128"> {
    let StackPointer = ESP;
    let FramePointer = EBP;
    let DwarfFlavour = 1;
    let Elf = Elf32;
  }
}

def X86 : Target {
  let Architectures = [X86_64, X86_32];
  let SetCCType = i8;
  let UnalignedAccess = [];
  let Syntax = X86Syntax;
  let Encoder = "iced-x86";
}
