// Registers and their classes.

class ARMRegister<int number, list<int> dwarf = [], list<string> other_names = []>
    : Register<!tolower(NAME), other_names>, DwarfRegNum<dwarf> {
  let HWEncoding = number;
}

foreach n = 0...8 in
  def R#n : ARMRegister<n, [n]>;
def R9 : ARMRegister<9, [9], ["sb"]>;
def R10 : ARMRegister<10, [10], ["sl"]>;
def R11 : ARMRegister<11, [11], ["fp"]>;
def R12 : ARMRegister<12, [12], ["ip"]>;
def SP : ARMRegister<13, [13], ["r13"]>;
def LR : ARMRegister<14, [14], ["r14"]>;
def PC : ARMRegister<15, [15], ["r15"]> { let ProgramCounterOffset = 8; }

// Each double register is two single ones.
def ssub_0 : SubRegIndex<32>;
def ssub_1 : SubRegIndex<32, 32>;

foreach n = 0...31 in
  def S#n : ARMRegister<n>;
foreach n = 0...15 in
  def D#n : ARMRegister<n, [!add(n, 256)]> {
    let SubRegs = !foreach(half, [0, 1], !cast<Register>("S" # !add(n, n, half)));
    let SubRegIndices = [ssub_0, ssub_1];
  }

def CPSR : ARMRegister<0>;
def FPSCR : ARMRegister<1>;

// Registers that a call overwrites come first.
def GPR : RegisterClass<"ARM", [i32], 32,
                        (add (sequence "R%u", 0, 3), R12, LR, (sequence "R%u", 4, 11), SP, PC)>;
let Predicates = [Predicate<"HasVFP2 && !UsesSoftFloat">] in {
  def DPR : RegisterClass<"ARM", [f64], 64, (sequence "D%u", 0, 15)>;
  // A float has a double register to itself. Odd single registers only carry arguments.
  def SPR : RegisterClass<"ARM", [f32], 32, !dag(add, !foreach(d, !range(0, 32, 2), !cast<Register>("S" # d)), ?)>;
}

let isAllocatable = false in
def CCR : RegisterClass<"ARM", [i32], 32, (add CPSR, FPSCR)>;
