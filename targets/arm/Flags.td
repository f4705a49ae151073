// The nodes that make and read the flags N, Z, C and V.
//
// A node that makes flags has no other result. It is selected just before each instruction that
// reads it.

def ARMcmp : SDNode<"ARMcmp", SDTWords<1, 2>>;                     // Of a - b. C is "no borrow".
def ARMcmn : SDNode<"ARMcmn", SDTWords<1, 2>, [SDNPCommutative]>;  // Of a + b.
def ARMtst : SDNode<"ARMtst", SDTWords<1, 2>, [SDNPCommutative]>;  // N and Z, of a & b.
// N if less, Z if equal, C if not less, and V if unordered.
def ARMfcmp : SDNode<"ARMfcmp", SDTypeProfile<1, 2, [SDTCisVT<0, i32>, SDTCisFP<1>, SDTCisSameAs<2, 1>]>>;

// (ARMadc a, b, flags) is a + b + C, and ARMsbc is a - b - 1 + C.
def ARMadc : SDNode<"ARMadc", SDTWords<1, 3>>;
def ARMsbc : SDNode<"ARMsbc", SDTWords<1, 3>>;

def SDTMoveOnFlags : SDTypeProfile<1, 3, [SDTCisSameAs<1, 0>, SDTCisSameAs<2, 0>, SDTCisVT<3, i32>]>;
def SDTBranchOnFlags : SDTypeProfile<0, 2, [SDTCisVT<0, OtherVT>, SDTCisVT<1, i32>]>;

// A test of the flags, with a node for each thing that can be done with it.
class Condition<string name, int number> {
  string Name = name;
  string Suffix = !tolower(name);
  bits<4> Field = number;
  SDNode Set = !cast<SDNode>("ARMset" # Suffix);   // (ARMsetlt flags) is 1 or 0.
  SDNode Move = !cast<SDNode>("ARMmov" # Suffix);  // (ARMmovlt if_not, if_so, flags)
  SDNode Jump = !cast<SDNode>("ARMb" # Suffix);    // (ARMblt block, flags)
}

// In the order of their fields, so opposites differ in the lowest bit.
defvar condition_names = ["EQ", "NE", "HS", "LO", "MI", "PL", "VS", "VC", "HI", "LS", "GE", "LT", "GT", "LE"];

foreach number = !range(condition_names) in {
  defvar name = condition_names[number];
  defvar suffix = !tolower(name);
  def ARMset#suffix : SDNode<"ARMset" # suffix, SDTWords<1, 1>>;
  def ARMmov#suffix : SDNode<"ARMmov" # suffix, SDTMoveOnFlags>;
  def ARMb#suffix : SDNode<"ARMb" # suffix, SDTBranchOnFlags, [SDNPSideEffect]>;
  def COND_#name : Condition<name, number>;
}

defvar conditions = !foreach(name, condition_names, !cast<Condition>("COND_" # name));
