// Traps, hints, barriers and system registers.

class Exception<bits<3> opcode, bits<2> level, string name> : I<(outs), (ins Unsigned<i32, 16>:$k), name # "\t$k"> {
  bits<16> k;
  let Inst = { 0b11010100, opcode, k, 0b000, level };
}

class Hint<bits<7> number, string text> : Word<{ 0b11010101000000110010, number, 0b11111 }, text>;

def barrier_kind : Unsigned<i32, 4> {
  let ValueNames = (ops 1:$oshld, 2:$oshst, 3:$osh, 5:$nshld, 6:$nshst, 7:$nsh, 9:$ishld, 10:$ishst, 11:$ish,
                        13:$ld, 14:$st, 15:$sy);
  let PrintFormat = "$value";
}
class Barrier<bits<3> opcode, string name> : I<(outs), (ins barrier_kind:$kind), name # "\t$kind"> {
  bits<4> kind;
  let Inst = { 0b11010101000000110011, kind, opcode, 0b11111 };
}

// By the fields o0, op1, CRn, CRm and op2.
def system_register : Unsigned<i32, 15> {
  let ValueNames = (ops 0x4000:$midr_el1, 0x4005:$mpidr_el1, 0x4212:$currentel, 0x5801:$ctr_el0, 0x5807:$dczid_el0,
                        0x5a10:$nzcv, 0x5a11:$daif, 0x5a20:$fpcr, 0x5a21:$fpsr, 0x5e82:$tpidr_el0,
                        0x5e83:$tpidrro_el0, 0x5f00:$cntfrq_el0, 0x5f01:$cntpct_el0, 0x5f02:$cntvct_el0);
  let PrintFormat = "$value";
}
class SystemMove<bit reads, dag o, dag i, string text> : I<o, i, text> {
  bits<5> rt;
  bits<15> register;
  let Inst = { 0b1101010100, reads, 1, register, rt };
}

let hasSideEffects = true in {
  let isFallback = true in {
    def SVC : Exception<0b000, 0b01, "svc">;
    def BRK : Exception<0b001, 0b00, "brk">;
    def HLT : Exception<0b010, 0b00, "hlt">;
    def DSB : Barrier<0b100, "dsb">;
    def DMB : Barrier<0b101, "dmb">;
    def ISB : Word<0xd5033fdf, "isb">;
    def CLREX : Word<0xd5033f5f, "clrex">;
    def MRS : SystemMove<true, (outs GPR64:$rt), (ins system_register:$register), "mrs\t$rt, $register">;
    def MSR : SystemMove<false, (outs), (ins system_register:$register, GPR64:$rt), "msr\t$register, $rt">;
    def NOP : Hint<0, "nop">;
    def YIELD : Hint<1, "yield">;
    def WFE : Hint<2, "wfe">;
    def WFI : Hint<3, "wfi">;
    def SEV : Hint<4, "sev">;
    let isCodeGenOnly = true in
    def HINT : I<(outs), (ins Unsigned<i32, 7>:$number), "hint\t$number"> {
      bits<7> number;
      let Inst = { 0b11010101000000110010, number, 0b11111 };
    }
  }

  // A processor without branch protection takes these for NOPs.
  let Uses = [X30, SP], Defs = [X30] in {
    def PACIASP : Hint<25, "paciasp">;
    def AUTIASP : Hint<29, "autiasp">;
  }
  def BTI_JC : Hint<38, "bti\tjc">;
  let isFallback = true in {
    def BTI_C : Hint<34, "bti\tc">;
    def BTI_J : Hint<36, "bti\tj">;
  }
}

let Uses = [X30], Defs = [X30], Pattern = [(set X30, (strip_signature X30))] in
def XPACLRI : Hint<7, "xpaclri">;

def TRAP : Word<0xd4200020, "brk\t#1", [(trap)]>;
def BREAKPOINT : Word<0xd43e0000, "brk\t#61440", [(debugtrap)]>;
def FENCE : Word<0xd5033bbf, "dmb\tish", [(atomic_fence)]>;

def THREAD_POINTER : I<(outs GPR64:$rt), (ins), "mrs\t$rt, tpidr_el0", [(set GPR64:$rt, (thread_pointer))]> {
  bits<5> rt;
  let Inst = { 0b110101010011101111010000010, rt };
}
