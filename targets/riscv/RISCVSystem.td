// Fences, control and status registers, and calls to the environment.

// The registers called `stem` and a number from `first` to `last`. Number 0 would be at `base`.
class NumberedCsrs<string stem, int base, int first, int last> {
  defvar numbers = !range(first, !add(last, 1));
  dag Names = !dag(ops, !foreach(n, numbers, !add(base, n)), !foreach(n, numbers, stem # n));
}

def csr : Operand<XLenVT>, ImmLeaf<XLenVT, [{ isUInt<12>(Imm) }]> {
  let ValueNames = !con(
      (ops 0x001:$fflags, 0x002:$frm, 0x003:$fcsr, 0x008:$vstart, 0x009:$vxsat, 0x00a:$vxrm, 0x00f:$vcsr,
           0x015:$seed, 0xc00:$cycle, 0xc01:$time, 0xc02:$instret, 0xc20:$vl, 0xc21:$vtype, 0xc22:$vlenb,

           0x100:$sstatus, 0x104:$sie, 0x105:$stvec, 0x106:$scounteren, 0x10a:$senvcfg, 0x140:$sscratch,
           0x141:$sepc, 0x142:$scause, 0x143:$stval, 0x144:$sip, 0x14d:$stimecmp, 0x180:$satp,

           0x300:$mstatus, 0x301:$misa, 0x302:$medeleg, 0x303:$mideleg, 0x304:$mie, 0x305:$mtvec,
           0x306:$mcounteren, 0x30a:$menvcfg, 0x320:$mcountinhibit, 0x340:$mscratch, 0x341:$mepc,
           0x342:$mcause, 0x343:$mtval, 0x344:$mip, 0x34a:$mtinst, 0x34b:$mtval2, 0x747:$mseccfg,
           0xb00:$mcycle, 0xb02:$minstret, 0xf11:$mvendorid, 0xf12:$marchid, 0xf13:$mimpid,
           0xf14:$mhartid, 0xf15:$mconfigptr,

           0xc80:$cycleh, 0xc81:$timeh, 0xc82:$instreth, 0x310:$mstatush, 0xb80:$mcycleh, 0xb82:$minstreth,

           0x7a0:$tselect, 0x7a1:$tdata1, 0x7a2:$tdata2, 0x7a3:$tdata3, 0x7b0:$dcsr, 0x7b1:$dpc,
           0x7b2:$dscratch0, 0x7b3:$dscratch1),
      NumberedCsrs<"hpmcounter", 0xc00, 3, 31>.Names, NumberedCsrs<"mhpmcounter", 0xb00, 3, 31>.Names,
      NumberedCsrs<"mhpmevent", 0x320, 3, 31>.Names, NumberedCsrs<"pmpcfg", 0x3a0, 0, 15>.Names,
      NumberedCsrs<"pmpaddr", 0x3b0, 0, 63>.Names);
}

// Device input, device output, reads and writes.
def accesses : Operand<XLenVT> {
  let PrintNames = ["0", "w", "r", "rw", "o", "ow", "or", "orw", "i", "iw", "ir", "irw", "io", "iow", "ior", "iorw"];
}

let isFallback = true, hasSideEffects = true in {
  def FENCE_BETWEEN : RVInst<MISC_MEM, (outs), (ins accesses:$before, accesses:$after), "fence\t$before, $after", []> {
    bits<4> before;
    bits<4> after;
    let Inst{31-7} = { 0b0000, before, after, 0b0000000000000 };
  }
  def FENCE_TSO : RVInstWord<0x8330000f, "fence.tso", []>;
  def FENCE_I : RVInstWord<0x0000100f, "fence.i", []>;
  def ECALL : RVInstWord<0x00000073, "ecall", []>;

  // What start-up code and trap handlers need of the privileged architecture.
  def SRET : RVInstWord<0x10200073, "sret", []>;
  def MRET : RVInstWord<0x30200073, "mret", []>;
  def WFI : RVInstWord<0x10500073, "wfi", []>;
  def SFENCE_VMA : RVInstR<0b0001001, 0b000, SYSTEM, (outs), (ins GPR:$rs1, GPR:$rs2), "sfence.vma\t$rs1, $rs2", []> {
    let rd = 0;
  }
}

// Reads a register, then writes it, sets bits in it or clears them.
multiclass CsrAccess<bits<2> operation, string letter> {
  def NAME : RVInstI<{ 0, operation }, SYSTEM, (outs GPR:$rd), (ins csr:$imm12, GPR:$rs1),
                     "csrr" # letter # "\t$rd, $imm12, $rs1", []>, ForAssembly;
  def I : RVInstI<{ 1, operation }, SYSTEM, (outs GPR:$rd), (ins csr:$imm12, uimm5:$rs1),
                  "csrr" # letter # "i\t$rd, $imm12, $rs1", []>, ForAssembly;

  defvar with_number = !cast<Instruction>(NAME # "I");
  def : InstAlias<"csr" # letter # "\t$csr, $rs", (!cast<Instruction>(NAME) X0, csr:$csr, GPR:$rs)>;
  def : InstAlias<"csr" # letter # "i\t$csr, $k", (with_number X0, csr:$csr, uimm5:$k)>;
  def : InstAlias<"csr" # letter # "\t$csr, $k", (with_number X0, csr:$csr, uimm5:$k), false>;
  def : InstAlias<"csrr" # letter # "\t$rd, $csr, $k", (with_number GPR:$rd, csr:$csr, uimm5:$k), false>;
}
defm CSRRW : CsrAccess<0b01, "w">;
defm CSRRS : CsrAccess<0b10, "s">;
defm CSRRC : CsrAccess<0b11, "c">;

def : InstAlias<"fence", (FENCE_BETWEEN 0b1111, 0b1111)>;
def : InstAlias<"pause", (FENCE_BETWEEN 0b0001, 0), false>;
def : InstAlias<"sfence.vma", (SFENCE_VMA X0, X0)>;
def : InstAlias<"sfence.vma\t$rs", (SFENCE_VMA GPR:$rs, X0)>;

def : InstAlias<"csrr\t$rd, $csr", (CSRRS GPR:$rd, csr:$csr, X0)>;
def : InstAlias<"rdcycle\t$rd", (CSRRS GPR:$rd, 0xc00, X0)>;
def : InstAlias<"rdtime\t$rd", (CSRRS GPR:$rd, 0xc01, X0)>;
def : InstAlias<"rdinstret\t$rd", (CSRRS GPR:$rd, 0xc02, X0)>;

multiclass FloatCsr<string name, int number> {
  def : InstAlias<"fr" # name # "\t$rd", (CSRRS GPR:$rd, number, X0)>;
  def : InstAlias<"fs" # name # "\t$rs", (CSRRW X0, number, GPR:$rs)>;
  def : InstAlias<"fs" # name # "\t$rd, $rs", (CSRRW GPR:$rd, number, GPR:$rs)>;
  if !ne(name, "csr") then {
    def : InstAlias<"fs" # name # "i\t$k", (CSRRWI X0, number, uimm5:$k)>;
    def : InstAlias<"fs" # name # "i\t$rd, $k", (CSRRWI GPR:$rd, number, uimm5:$k)>;
  }
}
let Predicates = [HasF] in {
  defm : FloatCsr<"flags", 1>;
  defm : FloatCsr<"rm", 2>;
  defm : FloatCsr<"csr", 3>;
}

#ifndef RV32
def int_readcyclecounter : Intrinsic<[llvm_i64_ty], [], [IntrHasSideEffects]>;

let isCodeGenOnly = true, isFallback = true, imm12 = 0xc00, rs1 = 0 in
def READ_CYCLES : RVInstI<0b010, SYSTEM, (outs GPR:$rd), (ins), "rdcycle\t$rd", [(set GPR:$rd, (int_readcyclecounter))]>;
#else
def : InstAlias<"rdcycleh\t$rd", (CSRRS GPR:$rd, 0xc80, X0)>;
def : InstAlias<"rdtimeh\t$rd", (CSRRS GPR:$rd, 0xc81, X0)>;
def : InstAlias<"rdinstreth\t$rd", (CSRRS GPR:$rd, 0xc82, X0)>;
#endif

let isTerminator = true, isBarrier = true, isReturn = true, isCodeGenOnly = true, AddedComplexity = 1 in {
  def RET_MACHINE : RVInstWord<0x30200073, "mret", [(ret 0)]>, Requires<[Predicate<"HandlesMachine">]>;
  def RET_SUPERVISOR : RVInstWord<0x10200073, "sret", [(ret 0)]>, Requires<[Predicate<"HandlesSupervisor">]>;
}
