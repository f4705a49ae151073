// Registers and their classes.

class A64Register<string name, int number, int dwarf, list<Register> parts = []>
    : Register<name>, DwarfRegNum<[dwarf]> {
  let HWEncoding = number;
  let SubRegs = parts;
}

class Numbered<string prefix, list<int> numbers> {
  list<Register> List = !foreach(n, numbers, !cast<Register>(prefix # n));
}

//===--- General registers -----------------------------------------------------------------===//

foreach n = 0...30 in {
  def W#n : A64Register<"w" # n, n, n>;
  def X#n : A64Register<"x" # n, n, n, [!cast<Register>("W" # n)]> {
    let AltNames = !cond(!eq(n, 29) : ["fp"], !eq(n, 30) : ["lr"], true : []);
  }
}

// Number 31 is zero in some fields, and the stack pointer in others.
let ConstantValue = 0 in {
  def WZR : A64Register<"wzr", 31, -1>;
  def XZR : A64Register<"xzr", 31, -1, [WZR]>;
}
def WSP : A64Register<"wsp", 31, 31>;
def SP : A64Register<"sp", 31, 31, [WSP]>;

// Registers that a call overwrites come first.
defvar allocation_order = !range(16) # [17, 18, 16] # !range(19, 31);
class General<ValueType type, string prefix, Register last>
    : RegisterClass<"AArch64", [type], type.Size, !dag(add, Numbered<prefix, allocation_order>.List # [last], ?)>;

def GPR32 : General<i32, "W", WZR>;
def GPR64 : General<i64, "X", XZR>;
def GPR32sp : General<i32, "W", WSP>;
def GPR64sp : General<i64, "X", SP>;

foreach n = !range(1, 16) # [18] # !range(20, 29) in
  def : ReservesRegister<"reserve-x" # n, !cast<Register>("X" # n)>;

def NZCV : Register<"nzcv">;
let isAllocatable = false in
def CCR : RegisterClass<"AArch64", [i32], 32, (add NZCV)>;

//===--- Floats and vectors ----------------------------------------------------------------===//

// Vector instructions call both a D and a Q register v0, so each has a twin of that name.
foreach n = 0...31 in {
  defvar dwarf = !add(n, 64);
  def H#n : A64Register<"h" # n, n, dwarf>;
  def S#n : A64Register<"s" # n, n, dwarf, [!cast<Register>("H" # n)]>;
  def D#n : A64Register<"d" # n, n, dwarf, [!cast<Register>("S" # n)]>;
  def VD#n : A64Register<"v" # n, n, dwarf, [!cast<Register>("D" # n)]>;
  def Q#n : A64Register<"q" # n, n, dwarf, [!cast<Register>("VD" # n)]>;
  def V#n : A64Register<"v" # n, n, dwarf, [!cast<Register>("Q" # n)]>;
}

class Floating<list<ValueType> types, string prefix>
    : RegisterClass<"AArch64", types, types[0].Size,
                    !dag(add, Numbered<prefix, !range(8) # !range(16, 32) # !range(8, 16)>.List, ?)>,
      Requires<[HasFP]>;

def FPR16 : Floating<[f16, bf16], "H">;
def FPR32 : Floating<[f32], "S">;
def FPR64 : Floating<[f64], "D">;
def FPR128 : Floating<[f128], "Q">;
def V64 : Floating<[v8i8, v4i16, v2i32, v2f32], "VD">;
def V128 : Floating<[v16i8, v8i16, v4i32, v2i64, v4f32, v2f64], "V">;
