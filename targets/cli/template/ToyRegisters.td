// Registers.

class ToyReg<string name, int number> : Register<name> {
  let HWEncoding = number;
  let DwarfNumbers = [number];
}

foreach n = 0...11 in
  def R#n : ToyReg<"r" # n, n>;
def AT : ToyReg<"at", 12>;  // Holds far addresses within a frame.
def FP : ToyReg<"fp", 13>;
def LR : ToyReg<"lr", 14>;
def SP : ToyReg<"sp", 15>;

// In order of allocation. This makes i32 legal, and other types are built from it.
def GPR : RegisterClass<"Toy", [i32], 32, (add (sequence "R%u", 0, 11), FP, LR, AT, SP)>;
