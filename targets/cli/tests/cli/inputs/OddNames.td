// Names that would mean something in Rust, if they were ever printed outside a string.

include "Dsp.td"

foreach name = ["fn", "Self", "V1", "a b", "\"]; } fn main() { //\n*/ \\ é"] in
  def ""#name : Instruction { let AsmString = "nothing"; }

def int_odd : Intrinsic<[], [], [IntrHasSideEffects]>;
def crate : Instruction {
  let AsmString = "odd \"";
  let Pattern = [(int_odd)];
}
