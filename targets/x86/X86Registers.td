// Registers and their classes. AH and its like are left out, as they do not start at bit 0.

def sub_8bit : SubRegIndex<8>;
def sub_16bit : SubRegIndex<16>;
def sub_32bit : SubRegIndex<32>;
def sub_xmm : SubRegIndex<128>;

// `dwarf` has the numbers for 64-bit and for 32-bit mode.
class X86Register<int encoding, list<int> dwarf, list<Predicate> predicates = []>
    : Register<!tolower(NAME)>, DwarfRegNum<dwarf> {
  let HWEncoding = encoding;
  let Predicates = predicates;
}

class Containing<string part, SubRegIndex index> {
  list<Register> SubRegs = [!cast<Register>(part)];
  list<SubRegIndex> SubRegIndices = [index];
}

// The four widths of one general register. 32-bit mode has eight, and the low bytes of four.
multiclass GeneralRegister<int n, int dwarf, string byte, string word, string long, string quad> {
  defvar numbers = [dwarf, !if(!lt(n, 8), n, -1)];
  defvar mode = !if(!lt(n, 8), []<Predicate>, [In64BitMode]);
  def NAME#byte : X86Register<n, numbers, !if(!lt(n, 4), []<Predicate>, [In64BitMode])>;
  def NAME#word : X86Register<n, numbers, mode>, Containing<byte, sub_8bit>;
  def NAME#long : X86Register<n, numbers, mode>, Containing<word, sub_16bit>;
  def NAME#quad : X86Register<n, numbers, [In64BitMode]>, Containing<long, sub_32bit>;
}

defm "" : GeneralRegister<0, 0, "AL", "AX", "EAX", "RAX">;
defm "" : GeneralRegister<1, 2, "CL", "CX", "ECX", "RCX">;
defm "" : GeneralRegister<2, 1, "DL", "DX", "EDX", "RDX">;
defm "" : GeneralRegister<3, 3, "BL", "BX", "EBX", "RBX">;
defm "" : GeneralRegister<4, 7, "SPL", "SP", "ESP", "RSP">;
defm "" : GeneralRegister<5, 6, "BPL", "BP", "EBP", "RBP">;
defm "" : GeneralRegister<6, 4, "SIL", "SI", "ESI", "RSI">;
defm "" : GeneralRegister<7, 5, "DIL", "DI", "EDI", "RDI">;
foreach n = 8...15 in
  defm "" : GeneralRegister<n, n, "R"#n#"B", "R"#n#"W", "R"#n#"D", "R"#n>;

foreach n = 0...7 in
  def XMM#n : X86Register<n, [!add(n, 17), !add(n, 21)]>;
foreach n = 8...15 in
  def XMM#n : X86Register<n, [!add(n, 17), -1], [In64BitMode]>;
foreach n = 0...15 in {
  defvar low = !cast<Register>("XMM" # n);
  def YMM#n : X86Register<n, low.DwarfNumbers, low.Predicates>, Containing<"XMM" # n, sub_xmm>;
}

// As a base it adds nothing, because the assembler makes the displacement relative to it.
def RIP : X86Register<0, [16, -1], [In64BitMode]> { let ConstantValue = 0; }
def EFLAGS : X86Register<0, [49, 9]>;
def ST0 : X86Register<0, [33, 11]> { let AsmName = "st"; }
def ST1 : X86Register<1, [34, 12]> { let AsmName = "st(1)"; }
def : RegisterStack<f80, 8, (add ST0, ST1)>;
// The x87's control word: to nearest, at full precision, and with no traps.
def FPCW : X86Register<0, [65, 37]>, RestsAt<0x37f>;
// Without SSE2, these stand for places in the frame: see X86X87Only.td.
foreach n = 0...6 in
  def FP#n : X86Register<n, [-1, -1]>, InScratch<!mul(16, !add(n, 1))>;

// Registers that a call overwrites come first, and of those the ones that need no prefix.
def GR8 : RegisterClass<"X86", [i8], 8,
    (add AL, CL, DL, SIL, DIL, (sequence "R%uB", 8, 11), BL, BPL, R14B, R15B, R12B, R13B, SPL)>;
def GR16 : RegisterClass<"X86", [i16], 16,
    (add AX, CX, DX, SI, DI, (sequence "R%uW", 8, 11), BX, BP, R14W, R15W, R12W, R13W, SP)>;
def GR32 : RegisterClass<"X86", [i32], 32,
    (add EAX, ECX, EDX, ESI, EDI, (sequence "R%uD", 8, 11), EBX, EBP, R14D, R15D, R12D, R13D, ESP)>;
def GR64 : RegisterClass<"X86", [i64], 64,
    (add RAX, RCX, RDX, RSI, RDI, (sequence "R%u", 8, 11), RBX, RBP, R14, R15, R12, R13, RSP, RIP)>,
    Requires<[In64BitMode]>;
def ptr_rc : PointerRegisterClass<[GR64, GR32]>;

// The PLT finds the GOT's address there.
def GR32_B : RegisterClass<"X86", [i32], 32, (add EBX)>;

// With SSE2, every float lives in an XMM register, even those that only the x87 or a library
// computes with.
let Predicates = [HasSSE2] in {
  def FR32 : RegisterClass<"X86", [f32], 32, (sequence "XMM%u", 0, 15)>;
  def FR64 : RegisterClass<"X86", [f64], 64, (add FR32)>;
  def FR16 : RegisterClass<"X86", [f16, bf16], 16, (add FR32)>;
  def FR80 : RegisterClass<"X86", [f80], 128, (add FR32)>;
  def VR128 : RegisterClass<"X86", [v4f32, v2f64, v16i8, v8i16, v4i32, v2i64, f128], 128, (add FR32)>;
  // For instructions that only move or combine bits, whatever they stand for.
  def XMM : RegisterClass<"X86", VR128.RegTypes # [f16, bf16, f32, f64, f80], 128, (add FR32)>;
}

defvar integer_vectors = [v16i8, v8i16, v4i32, v2i64];
defvar wide_integers = [v32i8, v16i16, v8i32, v4i64];
def VR256 : RegisterClass<"X86", [v8f32, v4f64] # wide_integers, 256, (sequence "YMM%u", 0, 15)>, Requires<[HasAVX]>;

let Predicates = [HasX87, NoSSE2] in {
  def RFP32 : RegisterClass<"X86", [f32], 32, (sequence "FP%u", 0, 6)>;
  def RFP64 : RegisterClass<"X86", [f64], 64, (add RFP32)>;
  def RFP80 : RegisterClass<"X86", [f80], 128, (add RFP32)>;
}

let isAllocatable = false in {
  def CCR : RegisterClass<"X86", [i32], 32, (add EFLAGS)>;
  def RST : RegisterClass<"X86", [f80, f64, f32], 32, (add ST0, ST1)>;
}
