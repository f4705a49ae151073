// Modes and features, and the options of a module that stand for features.

def Mode64Bit : SubtargetFeature<"64bit-mode", "Is64Bit", "true", "64-bit mode">;
def In64BitMode : Predicate<"Is64Bit">;
def In32BitMode : Predicate<"!Is64Bit">;

//===--- Instruction sets ------------------------------------------------------------------===//

// `cpuid` is the feature's name in iced-x86, which knows the instructions that need it.
class CpuFeature<string name, string flag, string cpuid, string description,
                 list<SubtargetFeature> implies = []>
    : SubtargetFeature<name, flag, "true", description, implies> {
  string Cpuid = cpuid;
  let CpuInfoName = !tolower(cpuid);
}

def FeatureX87 : SubtargetFeature<"x87", "HasX87", "true", "The floating-point stack"> {
  let CpuInfoName = "fpu";
  let isUsual = true;
}
def FeatureSSE1 : SubtargetFeature<"sse", "HasSSE1", "true", "XMM registers, which need SSE2 here">;
def FeatureSSE2 : CpuFeature<"sse2", "HasSSE2", "SSE2", "Floats and vectors in XMM registers",
                             [FeatureSSE1]> { let isUsual = true; }
def FeatureSSE3 : CpuFeature<"sse3", "HasSSE3", "SSE3", "Sums across lanes", [FeatureSSE2]> {
  let CpuInfoName = "pni";
}
def FeatureSSSE3 : CpuFeature<"ssse3", "HasSSSE3", "SSSE3", "Byte shuffles and absolute values",
                              [FeatureSSE3]>;
def FeatureSSE41 : CpuFeature<"sse4.1", "HasSSE41", "SSE4_1", "Rounding, and more on vectors",
                              [FeatureSSSE3]>;
def FeatureSSE42 : CpuFeature<"sse4.2", "HasSSE42", "SSE4_2", "Comparison of 64-bit lanes",
                              [FeatureSSE41]>;
def FeatureAVX : CpuFeature<"avx", "HasAVX", "AVX", "VEX forms, and 256-bit vectors of floats", [FeatureSSE42]>;
def FeatureAVX2 : CpuFeature<"avx2", "HasAVX2", "AVX2", "256-bit vectors of integers", [FeatureAVX]>;
def FeatureFMA : CpuFeature<"fma", "HasFMA", "FMA", "Fused products and sums", [FeatureAVX]>;
def FeatureF16C : CpuFeature<"f16c", "HasF16C", "F16C", "Conversions of halves", [FeatureAVX]>;
def FeatureAVX512 : CpuFeature<"avx512f", "HasAVX512", "AVX512F", "No instruction here uses it, but it changes the ABI",
                               [FeatureAVX2, FeatureFMA, FeatureF16C]>;
def FeatureAES : CpuFeature<"aes", "HasAES", "AES", "The rounds of AES", [FeatureSSE2]>;
def FeaturePCLMUL : CpuFeature<"pclmul", "HasPCLMUL", "PCLMULQDQ", "Carry-less multiplication", [FeatureSSE2]>;
def FeatureSHA : CpuFeature<"sha", "HasSHA", "SHA", "The rounds of SHA-1 and SHA-256", [FeatureSSE2]> {
  let CpuInfoName = "sha_ni";
}
def FeaturePOPCNT : CpuFeature<"popcnt", "HasPOPCNT", "POPCNT", "POPCNT">;
def FeatureLZCNT : CpuFeature<"lzcnt", "HasLZCNT", "LZCNT", "LZCNT"> { let CpuInfoName = "abm"; }
def FeatureBMI : CpuFeature<"bmi", "HasBMI", "BMI1", "TZCNT, ANDN, BLSI, BLSMSK and BLSR">;
def FeatureBMI2 : CpuFeature<"bmi2", "HasBMI2", "BMI2", "Shifts by any register, RORX and BZHI">;
def FeatureCX16 : CpuFeature<"cx16", "HasCX16", "CMPXCHG16B", "16-byte compare and exchange">;
def FeatureSoftFloat : SubtargetFeature<"soft-float", "UsesSoftFloat", "true",
                                        "Floats in general registers, with library calls">;

foreach feature = ["POPCNT", "LZCNT", "BMI", "BMI2", "CX16"] in
  def Has#feature : Predicate<"Has" # feature>;
foreach feature = ["X87", "SSE1", "SSE2", "SSE3", "SSSE3", "SSE41", "SSE42", "AVX", "AVX2", "FMA", "F16C", "AES",
                   "PCLMUL", "SHA"] in {
  def Has#feature : Predicate<"Has" # feature # " && !UsesSoftFloat">;
  def No#feature : Predicate<"!Has" # feature # " || UsesSoftFloat">;
}

def HasFloatRegisters : Predicate<"(HasX87 || HasSSE2) && !UsesSoftFloat">;

def : AssumedFeatures<["cmov", "cx8"]>;

def : UnusedFeatures<["gfni", "kl", "widekl"], [FeatureSSE2]>;
def : UnusedFeatures<["sse4a"], [FeatureSSE3]>;
def : UnusedFeatures<["fma4", "sm3", "xop"], [FeatureAVX]>;
def : UnusedFeatures<["vpclmulqdq"], [FeatureAVX, FeaturePCLMUL]>;
def : UnusedFeatures<["vaes"], [FeatureAVX2, FeatureAES]>;
def : UnusedFeatures<[
  "avx10.1", "avx10.1-512", "avx10.2", "avx10.2-512", "avx512bf16", "avx512bitalg", "avx512bw",
  "avx512cd", "avx512dq", "avx512fp16", "avx512ifma", "avx512vbmi", "avx512vbmi2", "avx512vl",
  "avx512vnni", "avx512vp2intersect", "avx512vpopcntdq"], [FeatureAVX512]>;
def : UnusedFeatures<["avxifma", "avxneconvert", "avxvnni", "avxvnniint16", "avxvnniint8", "sha512", "sm4"], [FeatureAVX2]>;
def : UnusedFeatures<[
  "32bit-mode", "64bit", "adx", "amx-avx512", "amx-bf16", "amx-complex", "amx-fp16", "amx-fp8",
  "amx-int8", "amx-movrs", "amx-tf32", "amx-tile", "ccmp", "cf", "cldemote", "clflushopt", "clwb",
  "clzero", "cmpccxadd", "crc32", "egpr", "enqcmd", "evex512", "fsgsbase", "fxsr", "hreset",
  "inline-asm-use-gpr32", "invpcid", "lwp", "mmx", "movbe", "movdir64b", "movdiri", "movrs", "mwaitx",
  "ndd", "nf", "nopl", "pconfig", "pku", "ppx", "prefetchi", "prfchw", "ptwrite", "push2pop2",
  "raoint", "rdpid", "rdpru", "rdrnd", "rdseed", "rtm", "sahf", "serialize", "sgx", "shstk",
  "sse-unaligned-mem", "tbm", "tsxldtrk", "uintr", "usermsr", "waitpkg", "wbnoinvd", "xsave", "xsavec",
  "xsaveopt", "xsaves", "zu"]>;

// These only say what is fast.
def : UnusedFeatures<[
  "allow-light-256-bit", "branch-hint", "branchfusion", "ermsb", "false-deps-getmant",
  "false-deps-lzcnt-tzcnt", "false-deps-mulc", "false-deps-mullq", "false-deps-perm",
  "false-deps-popcnt", "false-deps-range", "fast-11bytenop", "fast-15bytenop", "fast-7bytenop",
  "fast-bextr", "fast-dpwssd", "fast-gather", "fast-hops", "fast-imm16", "fast-lzcnt", "fast-movbe",
  "fast-scalar-fsqrt", "fast-scalar-shift-masks", "fast-shld-rotate",
  "fast-variable-crosslane-shuffle", "fast-variable-perlane-shuffle", "fast-vector-fsqrt",
  "fast-vector-shift-masks", "faster-shift-than-shuffle", "fsrm", "idivl-to-divb", "idivq-to-divl",
  "lea-sp", "lea-uses-ag", "macrofusion", "no-bypass-delay", "no-bypass-delay-blend",
  "no-bypass-delay-mov", "no-bypass-delay-shuffle", "pad-short-functions", "prefer-128-bit",
  "prefer-256-bit", "prefer-legacy-setcc", "prefer-mask-registers", "prefer-movmsk-over-vtest",
  "prefer-no-gather", "prefer-no-scatter", "sbb-dep-breaking", "slow-3ops-lea", "slow-incdec",
  "slow-lea", "slow-pmaddwd", "slow-pmulld", "slow-pmullq", "slow-shld", "slow-two-mem-ops",
  "slow-unaligned-mem-16", "slow-unaligned-mem-32", "tuning-fast-imm-vector-shift",
  "use-glm-div-sqrt-costs", "use-slm-arith-costs", "vzeroupper"]>;

def : UnsupportedFeatures<[
  "harden-sls-ijmp", "harden-sls-ret", "lvi-cfi", "lvi-load-hardening", "retpoline",
  "retpoline-external-thunk", "retpoline-indirect-branches", "retpoline-indirect-calls", "seses"],
  "the code would lack this mitigation">;
def : UnsupportedFeatures<["16bit-mode", "tagged-globals", "x32"], "it changes what an address is">;

//===--- Options ---------------------------------------------------------------------------===//

def : FunctionAttribute<"use-soft-float", ["true"], [FeatureSoftFloat]>;
def : FunctionAttribute<"use-soft-float", ["false"]>;

// -fcf-protection. A shadow stack asks nothing of the code but a note in the object.
def FeatureIBT : SubtargetFeature<"cf-protection-branch", "TracksBranches", "true",
                                  "Indirect branches must land on ENDBR">;
def FeatureShadowStack : SubtargetFeature<"cf-protection-return", "HasShadowStack", "true",
                                          "Returns are checked against a second stack">;
def TracksBranches : Predicate<"TracksBranches">;

foreach feature = [FeatureIBT, FeatureShadowStack] in {
  def : ModuleFlag<feature.Name, ["1"], [feature]>;
  def : ModuleFlag<feature.Name, ["0"]>;
}

// A kernel lies in the highest 2 GB, which a signed displacement reaches too.
def FeatureKernel : SubtargetFeature<"kernel-model", "IsKernel", "true", "The kernel code model">;
def : CodeModel<["kernel"], [FeatureKernel]>;
def : CodeModel<["medium", "large"]>;
def : FarSections<".l", 0x10000000, "l">, Requires<[In64BitMode]>;

def FeatureGlobalGuard : SubtargetFeature<"global-guard", "HasGlobalGuard", "true",
                                          "The stack protector's value is in __stack_chk_guard">;
def : TripleSystem<["none", "freebsd", "netbsd", "dragonfly", "rtems"], [FeatureGlobalGuard]>;
