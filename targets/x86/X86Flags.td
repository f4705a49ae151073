// The nodes that make and read EFLAGS.
//
// A node that makes flags has no other result. It is selected just before each instruction that
// reads it, and left out if the same instruction has just run for its value.

// One bit of EFLAGS: (CF.Get flags) is an i1, and (CF.Put bit) is that bit in its place.
class Flag<int position> {
  PatFrag Get = PatFrag<(ops node:$flags), (i1 (trunc (srl node:$flags, position)))>;
  PatFrag Put = PatFrag<(ops node:$set), (shl (i32 (zext (i1 node:$set))), position)>;
  int Mask = !shl(1, position);
}

def CF : Flag<0>;
def PF : Flag<2>;
def ZF : Flag<6>;
def SF : Flag<7>;
def OF : Flag<11>;

// EFLAGS with these values in these flags, and the rest undefined.
class Sets<list<Flag> flags, list<dag> values> {
  defvar others = (and (i32 (undef)), !foldl(-1, flags, mask, flag, !xor(mask, flag.Mask)));
  dag Value = !foldl(others, !range(flags), all, n, (or all, (flags[n].Put values[n])));
}

// Says that a node of $a and $b gives such flags.
class SetsFlags<list<Flag> flags, list<dag> values> : Means<(ops $a, $b), [Sets<flags, values>.Value]>;

class ArithmeticFlags<dag value, dag carry, dag overflow>
    : SetsFlags<[CF, OF, ZF, SF, PF], [carry, overflow, (seteq value, 0), (setlt value, 0),
                                       (not (i1 (trunc (ctpop (i8 (trunc value))))))]>;

def SDTIntFlags : SDTypeProfile<1, 2, [SDTCisVT<0, i32>, SDTCisInt<1>, SDTCisSameAs<2, 1>]>;
def SDTFPFlags : SDTypeProfile<1, 2, [SDTCisVT<0, i32>, SDTCisFP<1>, SDTCisSameAs<2, 1>]>;

def X86cmp : SDNode<"X86cmp", SDTIntFlags>,
             ArithmeticFlags<(sub $a, $b), (usub_overflows $a, $b), (ssub_overflows $a, $b)>;
def X86add_flags : SDNode<"X86add_flags", SDTIntFlags, [SDNPCommutative]>,
                   ArithmeticFlags<(add $a, $b), (uadd_overflows $a, $b), (sadd_overflows $a, $b)>;
def X86mul_flags : SDNode<"X86mul_flags", SDTIntFlags, [SDNPCommutative]>,
                   SetsFlags<[OF], [(smul_overflows $a, $b)]>;
def X86bt : SDNode<"X86bt", SDTIntFlags>, SetsFlags<[CF], [(trunc (srl $a, (modulo_width $b)))]>;
def X86fcmp : SDNode<"X86fcmp", SDTFPFlags>,
              SetsFlags<[CF, ZF, PF], [(setult $a, $b), (setueq $a, $b), (setuo $a, $b)]>;

def SDTWithFlags : SDTypeProfile<1, 3, [SDTCisSameAs<1, 0>, SDTCisSameAs<2, 0>, SDTCisVT<3, i32>]>;
class WithCarry<SDNode op>
    : SDNode<NAME, SDTWithFlags>,
      Means<(ops $a, $b, $flags), [(op (op $a, $b), (zext (CF.Get $flags)))]>;
def X86adc : WithCarry<add>;
def X86sbb : WithCarry<sub>;

// The carry that those leave, without one coming in and with one.
class CarryOut<dag without, dag with>
    : SDNode<NAME, SDTypeProfile<1, 3, [SDTCisVT<0, i32>, SDTCisInt<1>, SDTCisSameAs<2, 1>, SDTCisVT<3, i32>]>>,
      Means<(ops $a, $b, $flags), [Sets<[CF], [(select (CF.Get $flags), with, without)]>.Value]>;
def X86adc_flags : CarryOut<(setugt $a, (not $b)), (setuge $a, (not $b))>;
def X86sbb_flags : CarryOut<(setult $a, $b), (setule $a, $b)>;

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

// When the first of each pair holds.
defvar zero = (ZF.Get $flags);
defvar less = (xor (SF.Get $flags), (OF.Get $flags));
defvar flag_tests = [(OF.Get $flags), (CF.Get $flags), zero, (or (CF.Get $flags), zero),
                     (SF.Get $flags), (PF.Get $flags), less, (or less, zero)];

class BranchOnFlags<string name, dag holds>
    : SDNode<name, SDTBranchOnFlags, [SDNPSideEffect]>,
      Means<(ops $target, $flags), [(brcond holds, $target)]>;

foreach n = !range(opposites) in
  foreach side = [0, 1] in {
    defvar names = opposites[n];
    defvar suffix = !tolower(names[side]);
    defvar holds = !if(side, (not flag_tests[n]), flag_tests[n]);
    def X86set#suffix : SDNode<"X86set" # suffix, SDTSetFromFlags>, Means<(ops $flags), [(zext holds)]>;
    def X86cmov#suffix : SDNode<"X86cmov" # suffix, SDTWithFlags>,
                         Means<(ops $a, $b, $flags), [(select holds, $b, $a)]>;
    def X86j#suffix : BranchOnFlags<"X86j" # suffix, holds>;
    def COND_#names[side] : Condition<names[side], names[!sub(1, side)]>;
  }

defvar conditions = !foreach(name, !listflatten(opposites), !cast<Condition>("COND_" # name));

// Floats are equal if ZF is set and PF is not, which takes two branches.
def X86je_and_np : BranchOnFlags<"X86je_and_np", (and zero, (not (PF.Get $flags)))>;
def X86jne_or_p : BranchOnFlags<"X86jne_or_p", (or (not zero), (PF.Get $flags))>;
