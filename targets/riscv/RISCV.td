// RV64 and, where RV32 is defined, RV32: I, E, M, A, F, D, C, Zba, Zbb, Zbs and Zicond.
//
// XLenVT is the only integer type in registers. On RV64, narrower arithmetic is done in 64 bits, and
// patterns on sext_inreg pick the word instructions where the upper half matters.

include "llvm/Target/Target.td"

#ifdef RV32
defvar XLenVT = i32;
#else
defvar XLenVT = i64;
#endif
defvar XLen = XLenVT.Size;
defvar XLenBytes = !div(XLen, 8);
defvar is_rv64 = !eq(XLen, 64);

include "RISCVRegisters.td"
include "RISCVFeatures.td"
include "RISCVFormats.td"
include "RISCVInteger.td"
include "RISCVControl.td"
include "RISCVSymbols.td"
include "RISCVFloat.td"
include "RISCVAtomics.td"
include "RISCVZba.td"
include "RISCVZbb.td"
include "RISCVZbs.td"
include "RISCVZicond.td"
include "RISCVProcessors.td"

include "RISCVGeneralForms.td"
include "RISCVSystem.td"
include "RISCVCalls.td"
include "RISCVCompressed.td"
include "RISCVAliases.td"
include "RISCVInsn.td"
include "RISCVAssembly.td"

class RISCVArchitecture<string name, string layout> : Architecture<[name], layout> {
  let StackPointer = X2;
  let FramePointer = X8;
  let Reserved = [X0, X3, X4, ProgramCounter];
  let StackAlignment = 16;
  let LongDouble = f128;
  let Elf = RISCVElf;
}

class RISCVTarget<Architecture only> : Target {
  let Architectures = [only];
  let HasAtomicLibrary = true;
  let Syntax = RISCVSyntax;
}

#ifndef RV32
def RV64 : RISCVArchitecture<"riscv64", "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"> {
  let SignExtendedTypes = [i32];
}
def RISCV : RISCVTarget<RV64>;
#else
def RV32I : RISCVArchitecture<"riscv32", "e-m:e-p:32:32-i64:64-n32-S128"> {
  let DefaultProcessor = "generic-rv32";
}
def RISCV32 : RISCVTarget<RV32I>;
#endif
