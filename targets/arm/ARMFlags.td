// The nodes that make and read the flags N, Z, C and V.
//
// A node that makes flags has no other result. It is selected just before each instruction that
// reads it.

// One bit of CPSR: (CarryFlag.Get flags) is an i1, and (CarryFlag.Put bit) is that bit in its place.
class Flag<int position> {
  PatFrag Get = PatFrag<(ops node:$flags), (i1 (trunc (srl node:$flags, position)))>;
  PatFrag Put = PatFrag<(ops node:$set), (shl (i32 (zext (i1 node:$set))), position)>;
}
def NegativeFlag : Flag<31>;
def ZeroFlag : Flag<30>;
def CarryFlag : Flag<29>;
def OverflowFlag : Flag<28>;

// Says that a node of $a and $b gives these flags.
class SetsFlags<dag n, dag z, dag c = (i1 (undef)), dag v = (i1 (undef))>
    : Means<(ops $a, $b), [(or (or (NegativeFlag.Put n), (ZeroFlag.Put z)),
                               (or (CarryFlag.Put c), (OverflowFlag.Put v)))]>;

def ARMcmp : SDNode<"ARMcmp", SDTWords<1, 2>>,
             SetsFlags<(setlt (sub $a, $b), 0), (seteq $a, $b), (setuge $a, $b), (ssub_overflows $a, $b)>;
def ARMcmn : SDNode<"ARMcmn", SDTWords<1, 2>, [SDNPCommutative]>,
             SetsFlags<(setlt (add $a, $b), 0), (seteq (add $a, $b), 0),
                       (uadd_overflows $a, $b), (sadd_overflows $a, $b)>;
def ARMtst : SDNode<"ARMtst", SDTWords<1, 2>, [SDNPCommutative]>,
             SetsFlags<(setlt (and $a, $b), 0), (seteq (and $a, $b), 0)>;
def ARMfcmp : SDNode<"ARMfcmp", SDTypeProfile<1, 2, [SDTCisVT<0, i32>, SDTCisFP<1>, SDTCisSameAs<2, 1>]>>,
              SetsFlags<(setolt $a, $b), (setoeq $a, $b), (setuge $a, $b), (setuo $a, $b)>;

// After a subtraction, the carry is set unless there was a borrow.
class WithCarry<dag second>
    : SDNode<NAME, SDTWords<1, 3>>,
      Means<(ops $a, $b, $flags), [(add (add $a, second), (zext (CarryFlag.Get $flags)))]>;
def ARMadc : WithCarry<(i32 $b)>;
def ARMsbc : WithCarry<(not $b)>;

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

// When the first of each pair holds.
defvar zero_is_set = (ZeroFlag.Get $flags);
defvar not_less = (not (xor (NegativeFlag.Get $flags), (OverflowFlag.Get $flags)));
defvar flag_tests = [zero_is_set, (CarryFlag.Get $flags), (NegativeFlag.Get $flags),
                     (OverflowFlag.Get $flags), (and (CarryFlag.Get $flags), (not zero_is_set)),
                     not_less, (and not_less, (not zero_is_set))];

foreach number = !range(condition_names) in {
  defvar name = condition_names[number];
  defvar suffix = !tolower(name);
  defvar test = flag_tests[!srl(number, 1)];
  defvar holds = !if(!and(number, 1), (not test), test);
  def ARMset#suffix : SDNode<"ARMset" # suffix, SDTWords<1, 1>>, Means<(ops $flags), [(zext holds)]>;
  def ARMmov#suffix : SDNode<"ARMmov" # suffix, SDTMoveOnFlags>,
                      Means<(ops $a, $b, $flags), [(select holds, $b, $a)]>;
  def ARMb#suffix : SDNode<"ARMb" # suffix, SDTBranchOnFlags, [SDNPSideEffect]>,
                    Means<(ops $target, $flags), [(brcond holds, $target)]>;
  def COND_#name : Condition<name, number>;
}

defvar conditions = !foreach(name, condition_names, !cast<Condition>("COND_" # name));
