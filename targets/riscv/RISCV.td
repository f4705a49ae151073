// RV64GC and Zba, with the lp64, lp64f and lp64d conventions. Only assembly uses the C extension.
//
// i64 is the only integer type in registers. Narrower arithmetic is done in 64 bits, and patterns
// on sext_inreg pick the word instructions where the upper half matters.

include "llvm/Target/Target.td"

include "RISCVRegisters.td"
include "RISCVFeatures.td"
include "RISCVFormats.td"
include "RISCVInteger.td"
include "RISCVControl.td"
include "RISCVSymbols.td"
include "RISCVFloat.td"
include "RISCVAtomics.td"
include "RISCVCalls.td"
include "RISCVZba.td"
include "RISCVProcessors.td"

// For the assembler and the disassembler.
include "RISCVGeneralForms.td"
include "RISCVSystem.td"
include "RISCVCompressed.td"
include "RISCVAliases.td"
include "RISCVInsn.td"
include "RISCVAssembly.td"


def RV64 : Architecture<["riscv64"], "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"> {
  let StackPointer = X2;
  let FramePointer = X8;
  let Reserved = [X0, X3, X4, ProgramCounter];
  let StackAlignment = 16;
  let LongDouble = f128;
  let SignExtendedTypes = [i32];
  let Elf = RISCVElf;
}

def RISCV : Target {
  let Architectures = [RV64];
  let HasAtomicLibrary = true;
  let Syntax = RISCVSyntax;
}
