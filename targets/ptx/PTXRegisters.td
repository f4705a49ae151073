// Registers. Each Register stands for any number of virtual ones: %p0, %p1 and so on.

def P : Register<"p">;
def RS : Register<"rs">;
def R : Register<"r">;
def RD : Register<"rd">;
def SP : Register<"SP">;  // The generic address of the frame.

// A register has a width but no type, so integers and floats share banks.
def Pred : RegisterClass<"PTX", [i1], 8, (add P)>;
def Int16 : RegisterClass<"PTX", [i16], 16, (add RS)>;
def Int32 : RegisterClass<"PTX", [i32], 32, (add R)>;
def Int64 : RegisterClass<"PTX", [i64], 64, (add RD, SP)>;
def Float16 : RegisterClass<"PTX", [f16], 16, (add RS)>;
def Float32 : RegisterClass<"PTX", [f32], 32, (add R)>;
def Float64 : RegisterClass<"PTX", [f64], 64, (add RD)>;

// The letters of inline assembly.
def : RegisterConstraint<"b", [Pred]>;
foreach name = ["c", "h"] in
  def : RegisterConstraint<name, [Int16, Float16]>;
foreach name = ["r", "f"] in
  def : RegisterConstraint<name, [Int32, Float32]>;
foreach name = ["l", "N", "d"] in
  def : RegisterConstraint<name, [Int64, Float64]>;
