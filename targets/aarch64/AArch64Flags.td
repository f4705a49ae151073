// The nodes that make and read the flags N, Z, C and V.
//
// A node that makes flags has no other result. It is selected just before each instruction that
// reads it.

// One bit of NZCV: (CarryFlag.Get flags) is an i1, and (CarryFlag.Put bit) is that bit in its place.
class Flag<int position> {
  PatFrag Get = PatFrag<(ops node:$flags), (i1 (trunc (srl node:$flags, position)))>;
  PatFrag Put = PatFrag<(ops node:$set), (shl (i32 (zext (i1 node:$set))), position)>;
}
def NegativeFlag : Flag<31>;
def ZeroFlag : Flag<30>;
def CarryFlag : Flag<29>;
def OverflowFlag : Flag<28>;

// A node of $a and $b that gives these flags.
class SetsFlags<SDTypeConstraint kind, dag n, dag z, dag c, dag v, list<SDNodeProperty> properties = []>
    : SDNode<NAME, SDTypeProfile<1, 2, [SDTCisVT<0, i32>, kind, SDTCisSameAs<2, 1>]>, properties>,
      Means<(ops $a, $b), [(or (or (NegativeFlag.Put n), (ZeroFlag.Put z)),
                               (or (CarryFlag.Put c), (OverflowFlag.Put v)))]>;

def A64cmp : SetsFlags<SDTCisInt<1>, (setlt (sub $a, $b), 0), (seteq $a, $b),
                       (setuge $a, $b), (ssub_overflows $a, $b)>;
def A64cmn : SetsFlags<SDTCisInt<1>, (setlt (add $a, $b), 0), (seteq (add $a, $b), 0),
                       (uadd_overflows $a, $b), (sadd_overflows $a, $b), [SDNPCommutative]>;
def A64tst : SetsFlags<SDTCisInt<1>, (setlt (and $a, $b), 0), (seteq (and $a, $b), 0),
                       (i1 0), (i1 0), [SDNPCommutative]>;
def A64fcmp : SetsFlags<SDTCisFP<1>, (setolt $a, $b), (setoeq $a, $b), (setuge $a, $b), (setuo $a, $b)>;

def SDTOnFlags : SDTypeProfile<1, 3, [SDTCisSameAs<1, 0>, SDTCisSameAs<2, 0>, SDTCisVT<3, i32>]>;

// After a subtraction, the carry is set unless there was a borrow.
def A64adc : SDNode<"A64adc", SDTOnFlags>,
             Means<(ops $a, $b, $flags), [(add (add $a, $b), (zext (CarryFlag.Get $flags)))]>;
def A64sbc : SDNode<"A64sbc", SDTOnFlags>,
             Means<(ops $a, $b, $flags), [(add (add $a, (not $b)), (zext (CarryFlag.Get $flags)))]>;

//===--- Conditions ------------------------------------------------------------------------===//

// In the order of their fields, so opposites differ in the lowest bit.
defvar condition_names = ["eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le"];

def condition : Immediate<i32, [{ Imm >= 0 && Imm < 14 }]> {
  let PrintFormat = "$value";
  let PrintNames = condition_names;
}

// When the first of each pair holds.
defvar zero_is_set = (ZeroFlag.Get $flags);
defvar not_less = (not (xor (NegativeFlag.Get $flags), (OverflowFlag.Get $flags)));
defvar flag_tests = [zero_is_set, (CarryFlag.Get $flags), (NegativeFlag.Get $flags),
                     (OverflowFlag.Get $flags), (and (CarryFlag.Get $flags), (not zero_is_set)),
                     not_less, (and not_less, (not zero_is_set))];

// Whether the condition whose field is $cc holds.
defvar first_of_pair = !foldl(flag_tests[0], !range(1, 7), others, pair,
                              (select (i1 (seteq (srl (i32 $cc), 1), pair)), flag_tests[pair], others));
def holds : PatFrag<(ops node:$cc, node:$flags), (xor first_of_pair, (i1 (trunc $cc)))>;

// A test of the flags, with a node for each thing that can be done with it.
class Condition<string name, int number> {
  int Field = number;
  SDNode Set = !cast<SDNode>("A64set" # name);     // (A64setlt flags) is 1 or 0.
  SDNode Select = !cast<SDNode>("A64sel" # name);  // (A64sellt if_so, if_not, flags)
  SDNode Jump = !cast<SDNode>("A64b" # name);      // (A64blt block, flags)
}

foreach number = !range(condition_names) in {
  defvar name = condition_names[number];
  defvar test = flag_tests[!srl(number, 1)];
  defvar is_met = !if(!and(number, 1), (not test), test);
  def A64set#name : SDNode<"A64set" # name, SDTUniform<1, [SDTCisVT<0, i32>]>>,
                    Means<(ops $flags), [(zext is_met)]>;
  def A64sel#name : SDNode<"A64sel" # name, SDTOnFlags>, Means<(ops $a, $b, $flags), [(select is_met, $a, $b)]>;
  def A64b#name : SDNode<"A64b" # name, SDTypeProfile<0, 2, [SDTCisVT<0, OtherVT>, SDTCisVT<1, i32>]>,
                         [SDNPSideEffect]>,
                  Means<(ops $target, $flags), [(brcond is_met, $target)]>;
  def COND_#name : Condition<name, number>;
}

defvar conditions = !foreach(name, condition_names, !cast<Condition>("COND_" # name));
