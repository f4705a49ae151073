// Features, and the options of a module that stand for features.

def FeatureDivide : SubtargetFeature<"hwdiv-arm", "HasDivide", "true", "SDIV and UDIV"> {
  let CpuInfoName = "idiva";
}
def : SubtargetFeature<"strict-align", "StrictAlign", "true", "Align every load and store">;
def : ReservesRegister<"reserve-r9", R9>;

def HasDivide : Predicate<"HasDivide">;
def AllowsUnaligned : Predicate<"!StrictAlign">;

//===--- Floats ----------------------------------------------------------------------------===//

def FeatureFPRegs : SubtargetFeature<"fpregs", "HasFPRegs", "true", "Float registers">;
def FeatureFP64 : SubtargetFeature<"fp64", "HasFP64", "true", "Double precision", [FeatureFPRegs]>;
def FeatureVFP2SP : SubtargetFeature<"vfp2sp", "HasVFP2SP", "true", "Single precision", [FeatureFPRegs]>;
def FeatureVFP2 : SubtargetFeature<"vfp2", "HasVFP2", "true", "Floats and doubles",
                                   [FeatureVFP2SP, FeatureFP64]>;
let isUsual = true in
def FeatureVFP3 : SubtargetFeature<"vfp3d16", "HasVFP3", "true", "Stands for vfp2", [FeatureVFP2]>;
def FeatureVFP4 : SubtargetFeature<"vfp4d16", "HasVFP4", "true", "Fused multiply-add", [FeatureVFP3]>;
def : SubtargetFeature<"vfp4", "HasVFP4D32", "true", "Stands for vfp4d16", [FeatureVFP4]>;
def FeatureNEON : SubtargetFeature<"neon", "HasNEON", "true", "Vectors", [FeatureVFP3]>;
def FeatureSoftFloat : SubtargetFeature<"soft-float", "UsesSoftFloat", "true",
                                        "Floats in core registers, with library calls">;

def HasVFP : Predicate<"HasVFP2 && !UsesSoftFloat">;
def HasVFP3 : Predicate<"HasVFP3 && !UsesSoftFloat">;
def HasVFP4 : Predicate<"HasVFP4 && !UsesSoftFloat">;
def HasNEON : Predicate<"HasNEON && !UsesSoftFloat">;
def NoVFP : Predicate<"!HasVFP2 || UsesSoftFloat">;

def : FunctionAttribute<"use-soft-float", ["true"], [FeatureSoftFloat]>;
def : FunctionAttribute<"use-soft-float", ["false"]>;

// The triple says where floats are passed, and -float-abi overrules it.
def FeatureSoftAbi : SubtargetFeature<"soft-abi", "IsSoftAbi", "true", "Pass floats in core registers">;
def FeatureHardAbi : SubtargetFeature<"hard-abi", "IsHardAbi", "true", "Overrules soft-abi">;
def PassesInVFP : Predicate<"IsHardAbi || !IsSoftAbi">;
def PassesInCore : Predicate<"IsSoftAbi && !IsHardAbi">;

defvar soft_environments = ["gnueabi", "gnueabit64", "musleabi", "eabi"];
def : TripleEnvironment<soft_environments, [FeatureSoftAbi]>;
def : ModuleFlag<"float-abi", ["soft"], [FeatureSoftAbi]>;
def : ModuleFlag<"float-abi", ["hard"], [FeatureHardAbi]>;
def : UnsupportedSubtarget<[PassesInVFP, NoVFP], "the hard-float ABI needs VFP with double precision">;

//===--- Other options ---------------------------------------------------------------------===//

def : ModuleFlag<"target-abi", ["aapcs", "aapcs-linux"]>;
// An address is always made in full, and the linker stretches calls.
def : CodeModel<["medium", "large"]>;
