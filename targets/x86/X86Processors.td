// What -mcpu turns on, of the features that have records.

multiclass Processors<list<string> names, list<SubtargetFeature> features> {
  foreach name = names in
    def : Processor<name, NoItineraries, features> { let Lacks = [FeatureSSE2]; }
}

def : UnsupportedProcessors<[
  "c3", "geode", "i386", "i486", "i586", "k6", "k6-2", "k6-3", "lakemont", "pentium", "pentium-mmx",
  "pentium_mmx", "winchip-c6", "winchip2"], "it has no CMOV">;

defm : Processors<["i686", "pentiumpro", "pentium_pro", "pentium2", "pentium_ii", "athlon",
                   "athlon-tbird"], []>;
defm : Processors<["pentium3", "pentium3m", "pentium_iii", "pentium_iii_no_xmm_regs", "c3-2",
                   "athlon-4", "athlon-mp", "athlon-xp"], [FeatureSSE1]>;
defm : Processors<["generic", "x86-64", "pentium4", "pentium4m", "pentium_4", "pentium-m", "pentium_m",
                   "k8", "opteron", "athlon64", "athlon-fx"], [FeatureSSE2]>;
defm : Processors<["prescott", "pentium_4_sse3", "yonah", "k8-sse3", "opteron-sse3", "athlon64-sse3"],
                  [FeatureSSE3]>;
defm : Processors<["nocona"], [FeatureCX16, FeatureSSE3]>;
defm : Processors<["core2", "core_2_duo_ssse3", "atom", "bonnell"], [FeatureCX16, FeatureSSSE3]>;
defm : Processors<["penryn", "core_2_duo_sse4_1"], [FeatureCX16, FeatureSSE41]>;

defvar bit_counts = [FeatureCX16, FeaturePOPCNT, FeatureLZCNT];
defm : Processors<["amdfam10", "barcelona"], bit_counts # [FeatureSSE3]>;
defm : Processors<["btver1"], bit_counts # [FeatureSSSE3]>;
defvar ciphers = [FeatureAES, FeaturePCLMUL];
defm : Processors<["bdver1"], bit_counts # ciphers # [FeatureAVX]>;
defm : Processors<["btver2"], bit_counts # ciphers # [FeatureF16C, FeatureBMI]>;
defm : Processors<["bdver2", "bdver3"], bit_counts # ciphers # [FeatureF16C, FeatureFMA, FeatureBMI]>;

defvar level_2 = [FeatureCX16, FeaturePOPCNT, FeatureSSE42];
defm : Processors<["x86-64-v2", "nehalem", "corei7", "core_i7_sse4_2"], level_2>;
defm : Processors<["westmere", "core_aes_pclmulqdq", "silvermont", "slm", "atom_sse4_2"],
                  level_2 # [FeaturePCLMUL]>;
defm : Processors<["atom_sse4_2_movbe", "goldmont", "goldmont-plus", "goldmont_plus", "tremont"],
                  level_2 # ciphers # [FeatureSHA]>;
defm : Processors<["sandybridge", "corei7-avx", "core_2nd_gen_avx"], level_2 # [FeatureAVX, FeaturePCLMUL]>;
defm : Processors<["ivybridge", "core-avx-i", "core_3rd_gen_avx"], level_2 # [FeatureF16C, FeaturePCLMUL]>;

defvar level_3 = level_2 # [FeatureAVX2, FeatureBMI, FeatureBMI2, FeatureF16C, FeatureFMA, FeatureLZCNT];
defm : Processors<["x86-64-v3"], level_3>;
defm : Processors<["haswell", "core-avx2", "core_4th_gen_avx", "core_4th_gen_avx_tsx", "broadwell",
                   "core_5th_gen_avx", "core_5th_gen_avx_tsx"], level_3 # [FeaturePCLMUL]>;
defm : Processors<["skylake", "bdver4"], level_3 # ciphers>;
defm : Processors<[
  "alderlake", "raptorlake", "meteorlake", "arrowlake", "arrowlake-s", "arrowlake_s", "lunarlake",
  "pantherlake", "wildcatlake", "gracemont", "sierraforest", "grandridge", "clearwaterforest", "znver1",
  "znver2", "znver3"], level_3 # ciphers # [FeatureSHA]>;

defvar level_4 = level_3 # [FeatureAVX512];
defm : Processors<["x86-64-v4"], level_4>;
defm : Processors<["skylake-avx512", "skylake_avx512", "skx", "cascadelake", "cooperlake", "knl", "mic_avx512", "knm"],
                  level_4 # ciphers>;
defm : Processors<[
  "cannonlake", "icelake-client", "icelake_client", "icelake-server", "icelake_server", "tigerlake",
  "rocketlake", "novalake", "sapphirerapids", "emeraldrapids", "graniterapids", "graniterapids-d",
  "graniterapids_d", "diamondrapids", "znver4", "znver5"], level_4 # ciphers # [FeatureSHA]>;
