// Modes, features and processors. SSE2 and CMOV are taken for granted.

def Mode64Bit : SubtargetFeature<"64bit-mode", "Is64Bit", "true", "64-bit mode">;
def In64BitMode : Predicate<"Is64Bit">;
def In32BitMode : Predicate<"!Is64Bit">;

// `cpuid` is the feature's name in iced-x86, which knows the instructions that need it.
class CpuFeature<string name, string flag, string cpuid, string description,
                 list<SubtargetFeature> implies = []>
    : SubtargetFeature<name, flag, "true", description, implies> {
  string Cpuid = cpuid;
}

def FeatureSSSE3 : CpuFeature<"ssse3", "HasSSSE3", "SSSE3", "Byte shuffles and absolute values">;
def FeatureSSE41 : CpuFeature<"sse4.1", "HasSSE41", "SSE4_1", "Rounding, and more on vectors",
                              [FeatureSSSE3]>;
def FeatureSSE42 : CpuFeature<"sse4.2", "HasSSE42", "SSE4_2", "Comparison of 64-bit lanes",
                              [FeatureSSE41]>;
def FeatureAVX : CpuFeature<"avx", "HasAVX", "AVX", "Implies SSE4.2", [FeatureSSE42]>;
def FeatureAVX2 : CpuFeature<"avx2", "HasAVX2", "AVX2", "Implies SSE4.2", [FeatureAVX]>;
def FeaturePOPCNT : CpuFeature<"popcnt", "HasPOPCNT", "POPCNT", "POPCNT">;
def FeatureLZCNT : CpuFeature<"lzcnt", "HasLZCNT", "LZCNT", "LZCNT">;
def FeatureBMI : CpuFeature<"bmi", "HasBMI", "BMI1", "TZCNT, ANDN, BLSI, BLSMSK and BLSR">;
def FeatureBMI2 : CpuFeature<"bmi2", "HasBMI2", "BMI2", "Shifts by any register, RORX and BZHI">;
def FeatureCX16 : CpuFeature<"cx16", "HasCX16", "CMPXCHG16B", "16-byte compare and exchange">;

foreach feature = ["SSSE3", "SSE41", "SSE42", "POPCNT", "LZCNT", "BMI", "BMI2", "CX16"] in
  def Has#feature : Predicate<"Has" # feature>;

multiclass Processors<list<string> names, list<SubtargetFeature> features> {
  foreach name = names in
    def : Processor<name, NoItineraries, features>;
}

defvar level_2 = [FeatureCX16, FeaturePOPCNT, FeatureSSE42];
defvar level_3 = !listconcat(level_2, [FeatureAVX2, FeatureBMI, FeatureBMI2, FeatureLZCNT]);

defm : Processors<["generic", "x86-64", "i686", "pentium4", "pentium-m", "prescott", "k8", "opteron",
                   "athlon64"], []>;
defm : Processors<["nocona"], [FeatureCX16]>;
defm : Processors<["core2", "atom", "bonnell"], [FeatureCX16, FeatureSSSE3]>;
defm : Processors<["penryn"], [FeatureCX16, FeatureSSE41]>;
defm : Processors<["x86-64-v2", "nehalem", "corei7", "westmere", "sandybridge", "ivybridge",
                   "silvermont", "goldmont", "tremont"], level_2>;
defm : Processors<["x86-64-v3", "x86-64-v4", "haswell", "core-avx2", "broadwell", "skylake",
                   "skylake-avx512", "cascadelake", "icelake-client", "icelake-server", "tigerlake",
                   "alderlake", "raptorlake", "meteorlake", "arrowlake", "sapphirerapids",
                   "emeraldrapids", "graniterapids", "znver1", "znver2", "znver3", "znver4",
                   "znver5"], level_3>;
