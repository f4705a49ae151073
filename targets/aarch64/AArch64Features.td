// Features, and the options of a module that stand for features.

let isUsual = true in {
  def FeatureFP : SubtargetFeature<"fp-armv8", "HasFP", "true", "Floats"> { let CpuInfoName = "fp"; }
  def FeatureNEON : SubtargetFeature<"neon", "HasNEON", "true", "Vectors", [FeatureFP]> {
    let CpuInfoName = "asimd";
  }
}
def FeatureLSE : SubtargetFeature<"lse", "HasLSE", "true", "Atomic operations with no loop"> {
  let CpuInfoName = "atomics";
}
def : SubtargetFeature<"strict-align", "StrictAlign", "true", "Align every load and store">;

def HasFP : Predicate<"HasFP">;
def NoFP : Predicate<"!HasFP">;
def HasLSE : Predicate<"HasLSE">;
def NoLSE : Predicate<"!HasLSE">;
def AllowsUnaligned : Predicate<"!StrictAlign">;

def : UnsupportedSubtarget<[Predicate<"HasFP && !HasNEON">], "floats need `neon` too, which copies their registers">;

def : ModuleFlag<"target-abi", ["aapcs", "aapcs-soft"]>;
// Code for the small model is right wherever the tiny one is asked for.
def : CodeModel<["tiny"]>;

//===--- Branch protection -----------------------------------------------------------------===//

def FeatureBranchTargets : SubtargetFeature<"branch-target-enforcement", "MarksBranchTargets", "true",
                                            "Mark where indirect branches may lead">;
def FeatureSigns : SubtargetFeature<"sign-return-address", "SignsReturns", "true",
                                    "Sign return addresses that are saved">;
def FeatureSignsAll : SubtargetFeature<"sign-return-address-all", "SignsAllReturns", "true",
                                       "Sign all return addresses", [FeatureSigns]>;
def FeatureGuardedStack : SubtargetFeature<"guarded-control-stack", "HasGuardedStack", "true",
                                           "Say that returns match calls">;

def : FunctionAttribute<"branch-target-enforcement", ["", "true"], [FeatureBranchTargets]>;
def : FunctionAttribute<"branch-target-enforcement", ["false"]>;
def : FunctionAttribute<"sign-return-address", ["non-leaf"], [FeatureSigns]>;
def : FunctionAttribute<"sign-return-address", ["all"], [FeatureSignsAll]>;
def : FunctionAttribute<"sign-return-address", ["none"]>;
def : FunctionAttribute<"sign-return-address-key", ["a_key"]>;
def : FunctionAttribute<"guarded-control-stack">;

// The module's flags go into the object's note, so they hold for every function in it.
foreach feature = [FeatureBranchTargets, FeatureSigns, FeatureSignsAll, FeatureGuardedStack] in {
  def : ModuleFlag<feature.Name, ["1", "2"], [feature]>;
  def : ModuleFlag<feature.Name, ["0"]>;
}
def : ModuleFlag<"sign-return-address-with-bkey", ["0"]>;
