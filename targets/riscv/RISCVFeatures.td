// Extensions, and the options of a module that stand for features.

def FeatureZmmul : SubtargetFeature<"zmmul", "HasZmmul", "true", "Multiplication">;
let isUsual = true in {
  def FeatureM : SubtargetFeature<"m", "HasM", "true", "Multiplication and division", [FeatureZmmul]>;
  def FeatureA : SubtargetFeature<"a", "HasA", "true", "Atomic operations">;
  def FeatureF : SubtargetFeature<"f", "HasF", "true", "Single-precision floats">;
  def FeatureD : SubtargetFeature<"d", "HasD", "true", "Double-precision floats", [FeatureF]>;
}
def FeatureZca : SubtargetFeature<"zca", "HasZca", "true", "Compressed integer instructions">;
def FeatureC : SubtargetFeature<"c", "HasC", "true", "Compressed instructions", [FeatureZca]>;
def FeatureVectors : SubtargetFeature<"zve32x", "HasVectors", "true", "Vector registers, not used">;
def : SubtargetFeature<"forced-atomics", "HasForcedAtomics", "true", "Atomic loads and stores without A">;

foreach name = ["Zmmul", "M", "A", "F", "D", "Zca", "C", "Vectors"] in
  def Has#name : Predicate<"Has" # name>;

foreach n = 1...31 in
  def : ReservesRegister<"reserve-x" # n, !cast<Register>("X" # n)>;

//===--- Options ---------------------------------------------------------------------------===//

// With none of these, floats go in whatever float registers there are.
multiclass NamedAbi<string name> {
  def NAME : SubtargetFeature<name, "Is" # !toupper(name), "true", "The " # name # " convention">;
  def : ModuleFlag<"target-abi", [name], [!cast<SubtargetFeature>(NAME)]>;
}
defm FeatureLP64 : NamedAbi<"lp64">;
defm FeatureLP64F : NamedAbi<"lp64f">;
defm FeatureLP64D : NamedAbi<"lp64d">;

def PassesNoFloats : Predicate<"IsLP64 || !HasF">;
def PassesFloats : Predicate<"!IsLP64 && HasF">;
def PassesOnlyFloats : Predicate<"!IsLP64 && HasF && (IsLP64F || !HasD)">;
def PassesDoubles : Predicate<"!IsLP64 && !IsLP64F && HasD">;

def : UnsupportedSubtarget<[Predicate<"IsLP64F && !HasF">], "the lp64f ABI needs the feature `f`">;
def : UnsupportedSubtarget<[Predicate<"IsLP64D && !HasD">], "the lp64d ABI needs the feature `d`">;

def FeatureMedany : SubtargetFeature<"medany", "IsMedany", "true", "The code may lie anywhere">;
def : CodeModel<["medium"], [FeatureMedany]>;

// Each function has these as features too.
def : ModuleFlag<"riscv-isa">;
