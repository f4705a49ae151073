// Registers. Classes that share no register are separate banks.

class DspReg<string name, int number> : Register<name> {
  let HWEncoding = number;
}

foreach n = 0...15 in
  def D#n : DspReg<"d"#n, n>;
foreach n = 0...10 in
  def A#n : DspReg<"a"#n, n>;
def AT : DspReg<"at", 11>;  // Holds far addresses within a frame.
def RP : DspReg<"rp", 12>;  // Where results go, with the feature store-result.
def FP : DspReg<"fp", 13>;
def LR : DspReg<"lr", 14>;
def SP : DspReg<"sp", 15>;

// Both hold i32. A value lives in the first unless an instruction wants it in the other.
def DR : RegisterClass<"Dsp", [i32], 32, (sequence "D%u", 0, 15)>;
def AR : RegisterClass<"Dsp", [i32], 32, (add (sequence "A%u", 0, 10), FP, LR, AT, RP, SP)>;

// The letters of inline assembly. "r" is a data register too.
def : RegisterConstraint<"d", [DR]>;
def : RegisterConstraint<"a", [AR]>;
def : MemoryConstraint<"m", [AR], "[$value, 0]">;
