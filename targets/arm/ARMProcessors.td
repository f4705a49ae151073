// Processors, and the features that have no record of their own.

multiclass Processors<list<string> names, list<SubtargetFeature> features,
                      list<SubtargetFeature> lacks = []> {
  foreach name = names in
    def : Processor<name, NoItineraries, features> { let Lacks = lacks; }
}

defm : Processors<["cortex-r4f", "generic"], []>;
defm : Processors<["cortex-r4"], [], [FeatureVFP3]>;
defm : Processors<["cortex-r5", "cortex-r7", "cortex-r8"], [FeatureDivide]>;
defm : Processors<["cortex-a8", "cortex-a9"], [FeatureNEON]>;
defm : Processors<["cortex-a5"], [FeatureNEON, FeatureVFP4]>;
defm : Processors<[
  "cortex-a12", "cortex-a15", "cortex-a17", "cortex-a32", "cortex-a35", "cortex-a510", "cortex-a53",
  "cortex-a55", "cortex-a57", "cortex-a7", "cortex-a710", "cortex-a72", "cortex-a73", "cortex-a75",
  "cortex-a76", "cortex-a76ae", "cortex-a77", "cortex-a78", "cortex-a78ae", "cortex-a78c",
  "cortex-r52", "cortex-r52plus", "cortex-x1", "cortex-x1c", "cyclone", "exynos-m3", "exynos-m4",
  "exynos-m5", "krait", "kryo", "neoverse-n1", "neoverse-n2", "neoverse-v1", "swift"],
  [FeatureDivide, FeatureNEON, FeatureVFP4]>;

def : UnsupportedProcessors<[
  "cortex-m0", "cortex-m0plus", "cortex-m1", "cortex-m23", "cortex-m3", "cortex-m33", "cortex-m35p",
  "cortex-m4", "cortex-m52", "cortex-m55", "cortex-m7", "cortex-m85", "sc000", "sc300", "star-mc1",
  "star-mc3"], "it runs only Thumb code">;
def : UnsupportedProcessors<[
  "arm1020e", "arm1020t", "arm1022e", "arm10e", "arm10tdmi", "arm1136j-s", "arm1136jf-s",
  "arm1156t2-s", "arm1156t2f-s", "arm1176jz-s", "arm1176jzf-s", "arm710t", "arm720t", "arm7tdmi",
  "arm7tdmi-s", "arm8", "arm810", "arm9", "arm920", "arm920t", "arm922t", "arm926ej-s", "arm940t",
  "arm946e-s", "arm966e-s", "arm968e-s", "arm9e", "arm9tdmi", "ep9312", "iwmmxt", "mpcore",
  "mpcorenovfp", "strongarm", "strongarm110", "strongarm1100", "strongarm1110", "xscale"], "it is older than ARMv7">;

// The triple `arm` names no version, so a module says by features which one it is for.
def FeatureOlder : SubtargetFeature<"before-v7", "NamesOlder", "true", "An older version was named">;
def FeatureNewer : SubtargetFeature<"from-v7", "NamesNewer", "true", "ARMv7 or later was named">;
def : UnsupportedSubtarget<[Predicate<"NamesOlder && !NamesNewer">], "the code needs ARMv7">;

def : UnsupportedFeatures<[
  "armv6-m", "armv6s-m", "armv7-m", "armv7e-m", "armv8-m.base", "armv8-m.main", "armv8.1-m.main",
  "m3", "m55", "m7", "m85", "mclass", "mve", "mve.fp", "mve1beat", "mve2beat", "mve4beat", "noarm"], "the code is not Thumb">;
def : UnsupportedFeatures<["harden-sls-blr", "harden-sls-retbr"], "the code would lack this mitigation">;
def : UnsupportedFeatures<[
  "big-endian-instructions", "execute-only", "long-calls", "no-movt", "read-tp-tpidrprw",
  "read-tp-tpidrurw"], "the code would not be made that way">;

let Implies = [FeatureOlder] in
def : AssumedFeatures<[
  "v4t", "v5t", "v5te", "v6", "v6k", "v6m", "v6t2"]>;
let Implies = [FeatureNewer] in
def : AssumedFeatures<["v7"]>;
def : AssumedFeatures<["db", "v7clrex"]>;

def : UnusedFeatures<[
  "armv4", "armv4t", "armv5t", "armv5te", "armv5tej", "armv6", "armv6j", "armv6k", "armv6kz",
  "armv6t2", "iwmmxt", "iwmmxt2", "xscale"], [FeatureOlder]>;
def : UnusedFeatures<[
  "armv7-a", "armv7-r", "armv7k", "armv7s", "armv7ve", "armv8-a", "armv8-r", "armv8.1-a",
  "armv8.2-a", "armv8.3-a", "armv8.4-a", "armv8.5-a", "armv8.6-a", "armv8.7-a", "armv8.8-a",
  "armv8.9-a", "armv9-a", "armv9.1-a", "armv9.2-a", "armv9.3-a", "armv9.4-a", "armv9.5-a",
  "armv9.6-a", "armv9.7-a", "v8", "v8.1a", "v8.2a", "v8.3a", "v8.4a", "v8.5a", "v8.6a", "v8.7a",
  "v8.8a", "v8.9a", "v9.1a", "v9.2a", "v9.3a", "v9.4a", "v9.5a", "v9.6a", "v9.7a", "v9a"], [FeatureNewer]>;
def : UnusedFeatures<["vfp3"], [FeatureVFP3]>;
def : UnusedFeatures<["fp-armv8", "fp-armv8d16", "fp16fml"], [FeatureVFP4]>;
def : UnusedFeatures<[
  "aes", "bf16", "crypto", "dotprod", "i8mm", "sha2"], [FeatureNEON]>;
def : UnusedFeatures<[
  "32bit", "8msecext", "a12", "a15", "a17", "a32", "a35", "a5", "a53", "a55", "a57", "a7", "a72",
  "a73", "a75", "a76", "a77", "a78c", "a8", "a9", "aapcs-frame-chain", "aclass", "acquire-release",
  "atomics-32", "avoid-movs-shop", "avoid-muls", "avoid-partial-cpsr", "branch-align-64", "cde",
  "cdecp0", "cdecp1", "cdecp2", "cdecp3", "cdecp4", "cdecp5", "cdecp6", "cdecp7",
  "cheap-predicable-cpsr", "clrbhb", "cortex-a510", "cortex-a710", "cortex-a78", "cortex-a78ae",
  "cortex-x1", "cortex-x1c", "crc", "d32", "dfb", "disable-postra-scheduler", "dont-widen-vmovs",
  "dsp", "expand-fp-mlx", "exynos", "fix-cmse-cve-2021-35465", "fix-cortex-a57-aes-1742098",
  "fp-armv8d16sp", "fp-armv8sp", "fp16", "fpao", "fpregs16", "fpregs64", "fullfp16", "fuse-aes",
  "fuse-literals", "harden-sls-nocomdat", "hwdiv", "krait", "kryo", "lob", "loop-align", "mp",
  "muxed-units", "neon-fpmovs", "neonfp", "neoverse-v1", "no-branch-predictor",
  "no-bti-at-return-twice", "no-neg-immediates", "nonpipelined-vfp", "pacbti", "perfmon",
  "prefer-ishst", "prefer-vmovsr", "prof-unpr", "r4", "r5", "r52", "r52plus", "r7", "ras", "rclass",
  "read-tp-tpidruro", "ret-addr-stack", "sb", "slow-fp-brcc", "slow-load-D-subreg", "slow-odd-reg",
  "slow-vdup32", "slow-vgetlni32", "slowfpvfmx", "slowfpvmlx", "splat-vfp-neon", "swift",
  "thumb-mode", "thumb2", "trustzone", "use-mipipeliner", "use-misched", "v8.1m.main", "v8m",
  "v8m.main", "vfp3d16sp", "vfp3sp", "vfp4d16sp", "vfp4sp", "virtualization", "vldn-align",
  "vmlx-forwarding", "vmlx-hazards", "wide-stride-vfp", "zcz"]>;
