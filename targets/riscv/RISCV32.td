// RV32. To extend it, include this file in place of RISCV.td, or pass -DRV32.

#define RV32
include "RISCV.td"
