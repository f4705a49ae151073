// Registers, printed by their names in the calling convention.

class Numbered<string prefix, int first, int last> {
  list<string> Names = !foreach(n, !range(first, !add(last, 1)), prefix # n);
}

defvar integer_names = ["zero", "ra", "sp", "gp", "tp"] # Numbered<"t", 0, 2>.Names # ["s0", "s1"]
    # Numbered<"a", 0, 7>.Names # Numbered<"s", 2, 11>.Names # Numbered<"t", 3, 6>.Names;
defvar float_names = Numbered<"ft", 0, 7>.Names # ["fs0", "fs1"] # Numbered<"fa", 0, 7>.Names
    # Numbered<"fs", 2, 11>.Names # Numbered<"ft", 8, 11>.Names;

class RISCVReg<string name, int number, int dwarf> : Register<name>, DwarfRegNum<[dwarf]> {
  let AltNames = [!if(!lt(dwarf, 32), "x", "f") # number] # !if(!eq(dwarf, 8), ["fp"], []);
  let HWEncoding = number;
}

foreach n = 0...31 in {
  def X#n : RISCVReg<integer_names[n], n, n> {
    let ConstantValue = !if(!eq(n, 0), 0, ?);
    let Predicates = !if(!or(is_rv64, !lt(n, 16)), [], [Predicate<"!IsRVE">]);
  }
  def F#n#_F : RISCVReg<float_names[n], n, !add(n, 32)>;
  def F#n#_D : RISCVReg<float_names[n], n, !add(n, 32)> {
    let SubRegs = [!cast<Register>("F"#n#"_F")];
  }
}

// No operand can name it.
def ProgramCounter : Register<"(pc)"> { let ProgramCounterOffset = 0; }
let isAllocatable = false in
def ProgramCounters : RegisterClass<"RISCV", [XLenVT], XLen, (add ProgramCounter)>;

// Arguments, temporaries, then the registers that must be saved.
def GPR : RegisterClass<"RISCV", [XLenVT], XLen,
                        (add (sequence "X%u", 10, 17), (sequence "X%u", 5, 7), (sequence "X%u", 28, 31),
                             X9, (sequence "X%u", 18, 27), X8, X1, X0, X2, X3, X4)>;

class FloatClass<ValueType type, string name>
    : RegisterClass<"RISCV", [type], type.Size,
                    (add (sequence name, 10, 17), (sequence name, 0, 7), (sequence name, 28, 31),
                         (sequence name, 8, 9), (sequence name, 18, 27))>;
def FPR64 : FloatClass<f64, "F%u_D">, Requires<[Predicate<"HasD">]>;
def FPR32 : FloatClass<f32, "F%u_F">, Requires<[Predicate<"HasF">]>;
