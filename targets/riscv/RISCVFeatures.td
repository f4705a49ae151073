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
#ifndef RV32
defm FeatureLP64 : NamedAbi<"lp64">;
defm FeatureLP64F : NamedAbi<"lp64f">;
defm FeatureLP64D : NamedAbi<"lp64d">;
#else
defm FeatureILP32 : NamedAbi<"ilp32">;
defm FeatureILP32F : NamedAbi<"ilp32f">;
defm FeatureILP32D : NamedAbi<"ilp32d">;
defm FeatureILP32E : NamedAbi<"ilp32e">;
def FeatureE : SubtargetFeature<"e", "IsRVE", "true", "Only sixteen registers", [FeatureILP32E]>;
def : UnsupportedSubtarget<[Predicate<"IsILP32E && (HasD || IsILP32 || IsILP32F || IsILP32D)">],
                           "the ilp32e ABI, which `e` needs, goes with no other, and not with the feature `d`">;
#endif

defvar abi = !if(is_rv64, "lp64", "ilp32");
defvar asks_for_embedded = !if(is_rv64, "false", "IsILP32E");
defvar asks_for_integers = "(Is" # !toupper(abi) # " || " # !cast<string>(asks_for_embedded) # ")";
defvar asks_for_floats = "Is" # !toupper(abi) # "F";

def UsesEmbeddedAbi : Predicate<asks_for_embedded>;
def UsesFullAbi : Predicate<!strconcat("!", asks_for_embedded)>;
def PassesNoFloats : Predicate<!strconcat(asks_for_integers, " || !HasF")>;
def PassesFloats : Predicate<!strconcat("!", asks_for_integers, " && HasF")>;
def PassesOnlyFloats : Predicate<!strconcat(PassesFloats.CondString, " && (", asks_for_floats, " || !HasD)")>;
def PassesDoubles : Predicate<!strconcat("!", asks_for_integers, " && !", asks_for_floats, " && HasD")>;

foreach letter = ["f", "d"] in
  def : UnsupportedSubtarget<[Predicate<!strconcat("Is", !toupper(abi # letter), " && !Has", !toupper(letter))>],
                             !strconcat("the ", abi, letter, " ABI needs the feature `", letter, "`")>;

// An interrupt handler returns to the mode that it names.
foreach mode = ["Machine", "Supervisor"] in {
  def FeatureHandler#mode : SubtargetFeature<!tolower(mode) # "-interrupt", "Handles" # mode, "true", "Be a handler">;
  def : FunctionAttribute<"interrupt", [!tolower(mode)], [!cast<SubtargetFeature>("FeatureHandler" # mode)]>;
}
def IsHandler : Predicate<"HandlesMachine || HandlesSupervisor">;

def FeatureMedany : SubtargetFeature<"medany", "IsMedany", "true", "The code may lie anywhere">;
def : CodeModel<["medium"], [FeatureMedany]>;

// Each function has these as features too.
def : ModuleFlag<"riscv-isa">;
