// The nodes that make and read EFLAGS.
//
// A node that makes flags has no other result. It is selected just before each instruction that
// reads it, and left out if the same instruction has just run for its value.

def SDTIntFlags : SDTypeProfile<1, 2, [SDTCisVT<0, i32>, SDTCisInt<1>, SDTCisSameAs<2, 1>]>;
def SDTFPFlags : SDTypeProfile<1, 2, [SDTCisVT<0, i32>, SDTCisFP<1>, SDTCisSameAs<2, 1>]>;

def X86cmp : SDNode<"X86cmp", SDTIntFlags>;                         // Of a - b.
def X86add_flags : SDNode<"X86add_flags", SDTIntFlags, [SDNPCommutative]>;  // Of a + b.
def X86mul_flags : SDNode<"X86mul_flags", SDTIntFlags, [SDNPCommutative]>;  // OF, of a signed a * b.
def X86bt : SDNode<"X86bt", SDTIntFlags>;   // CF is bit b of a, modulo the width.
def X86fcmp : SDNode<"X86fcmp", SDTFPFlags>;  // As for unsigned a - b; NaN sets ZF, PF and CF.

// (X86adc a, b, flags) is a + b + CF, and X86sbb is a - b - CF.
def SDTWithFlags : SDTypeProfile<1, 3, [SDTCisSameAs<1, 0>, SDTCisSameAs<2, 0>, SDTCisVT<3, i32>]>;
def X86adc : SDNode<"X86adc", SDTWithFlags>;
def X86sbb : SDNode<"X86sbb", SDTWithFlags>;

//===--- Conditions ------------------------------------------------------------------------===//

def SDTSetFromFlags : SDTypeProfile<1, 1, [SDTCisVT<0, i8>, SDTCisVT<1, i32>]>;
def SDTBranchOnFlags : SDTypeProfile<0, 2, [SDTCisVT<0, OtherVT>, SDTCisVT<1, i32>]>;

// A test of the flags, with a node for each thing that can be done with it.
class Condition<string name, string opposite> {
  string Name = name;
  string Suffix = !tolower(name);
  string Opposite = opposite;
  SDNode Set = !cast<SDNode>("X86set" # Suffix);    // (X86setl flags) is 1 or 0.
  SDNode Move = !cast<SDNode>("X86cmov" # Suffix);  // (X86cmovl if_not, if_so, flags)
  SDNode Jump = !cast<SDNode>("X86j" # Suffix);     // (X86jl block, flags)
}

defvar opposites = [["O", "NO"], ["B", "AE"], ["E", "NE"], ["BE", "A"],
                    ["S", "NS"], ["P", "NP"], ["L", "GE"], ["LE", "G"]];

foreach names = opposites in
  foreach side = [0, 1] in {
    defvar suffix = !tolower(names[side]);
    def X86set#suffix : SDNode<"X86set" # suffix, SDTSetFromFlags>;
    def X86cmov#suffix : SDNode<"X86cmov" # suffix, SDTWithFlags>;
    def X86j#suffix : SDNode<"X86j" # suffix, SDTBranchOnFlags, [SDNPSideEffect]>;
    def COND_#names[side] : Condition<names[side], names[!sub(1, side)]>;
  }

defvar conditions = !foreach(name, !listflatten(opposites), !cast<Condition>("COND_" # name));

// Floats are equal if ZF is set and PF is not, which takes two branches.
def X86je_and_np : SDNode<"X86je_and_np", SDTBranchOnFlags, [SDNPSideEffect]>;
def X86jne_or_p : SDNode<"X86jne_or_p", SDTBranchOnFlags, [SDNPSideEffect]>;
