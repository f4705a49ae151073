// Processors, and the features that have no record of their own.

multiclass Processors<list<string> names, list<SubtargetFeature> features> {
  foreach name = names in
    def : Processor<name, NoItineraries, features> { let Lacks = [FeatureM, FeatureA, FeatureF, FeatureD]; }
}

defvar general = [FeatureM, FeatureA, FeatureD, FeatureC];

defm : Processors<["generic"], [FeatureM, FeatureA, FeatureD]>;

#ifndef RV32
defm : Processors<["generic-rv64", "rocket-rv64"], []>;
defm : Processors<["sifive-s21", "sifive-s51", "syntacore-scr3-rv64"], [FeatureM, FeatureA, FeatureC]>;
defm : Processors<["andes-ax25", "andes-ax45", "andes-nx45", "sifive-s54", "sifive-s76",
                   "sifive-u54", "sifive-u74", "syntacore-scr4-rv64", "syntacore-scr5-rv64"], general>;
defm : Processors<["andes-ax45mpv", "sifive-x390"], general # [FeatureVectors]>;
defm : Processors<["mips-p8700", "sifive-p450", "sifive-p550", "veyron-v1", "xiangshan-nanhu"],
                  general # [FeatureZba, FeatureZbb]>;
defm : Processors<["sifive-p470", "sifive-p670", "sifive-p870", "sifive-x280", "spacemit-x60",
                   "syntacore-scr7", "tt-ascalon-d8", "xiangshan-kunminghu"],
                  general # [FeatureZba, FeatureZbb, FeatureVectors]>;

def : AssumedFeatures<["64bit", "i"]>;
def : UnsupportedFeatures<["32bit", "e", "experimental-rvm23u32", "rvi20u32"], "it is for RV32">;
#else
defm : Processors<["generic-rv32", "rocket-rv32"], []>;
defm : Processors<["syntacore-scr1-base"], [FeatureC]>;
defm : Processors<["sifive-e20", "syntacore-scr1-max", "syntacore-scr3-rv32"], [FeatureM, FeatureC]>;
defm : Processors<["sifive-e21", "sifive-e31"], [FeatureM, FeatureA, FeatureC]>;
defm : Processors<["sifive-e24", "sifive-e34", "sifive-e76"], [FeatureM, FeatureA, FeatureF, FeatureC]>;
defm : Processors<["syntacore-scr4-rv32"], [FeatureM, FeatureD, FeatureC]>;
defm : Processors<["andes-a25", "andes-a45", "andes-n45", "syntacore-scr5-rv32"], general>;
defm : Processors<["rp2350-hazard3"], [FeatureM, FeatureA, FeatureC, FeatureZba, FeatureZbb, FeatureZbs]>;

def : AssumedFeatures<["32bit"]>;
def : UnusedFeatures<["i", "experimental-rvm23u32", "rvi20u32"]>;
def : UnsupportedFeatures<["64bit"], "it is for RV64">;
#endif
def : UnsupportedFeatures<["tagged-globals"], "it changes what an address is">;

defvar bit_manipulation = [FeatureZba, FeatureZbb, FeatureZbs];

def : UnusedFeatures<["rva20s64", "rva20u64"], general>;
def : UnusedFeatures<["rva22s64", "rva22u64", "rvb23s64", "rvb23u64"], general # bit_manipulation>;
def : UnusedFeatures<["rva23s64", "rva23u64"], general # bit_manipulation # [FeatureZicond, FeatureVectors]>;
def : UnusedFeatures<["b"], bit_manipulation>;
def : UnusedFeatures<[
  "xandesbfhcvt", "zcf", "zfa", "zfbfmin", "zfh", "zfhmin"], [FeatureF]>;
def : UnusedFeatures<["q", "zcd"], [FeatureD]>;
def : UnusedFeatures<["v", "xtheadvdot", "zve64d"], [FeatureD, FeatureVectors]>;
def : UnusedFeatures<[
  "experimental-zvfbfa", "experimental-zvfofp8min", "xsfvfbfexp16e", "xsfvfexp16e", "xsfvfexp32e",
  "xsfvfexpa", "xsfvfexpa64e", "xsfvfnrclipxfqf", "xsfvfwmaccqqq", "zve32f", "zve64f", "zvfbfmin",
  "zvfbfwma", "zvfh", "zvfhmin"], [FeatureF, FeatureVectors]>;
def : UnusedFeatures<[
  "experimental-xrivosvisni", "experimental-xrivosvizip", "experimental-zvbc32e",
  "experimental-zvkgs", "experimental-zvqdotq", "xandesvbfhcvt", "xandesvdot", "xandesvpackfph",
  "xandesvsinth", "xandesvsintload", "xsfmm128t", "xsfmm16t", "xsfmm32a16f", "xsfmm32a32f",
  "xsfmm32a8f", "xsfmm32a8i", "xsfmm32t", "xsfmm64a64f", "xsfmm64t", "xsfmmbase", "xsfvcp",
  "xsfvqmaccdod", "xsfvqmaccqoq", "xsmtvdot", "zvbb", "zvbc", "zve64x", "zvkb", "zvkg", "zvkn",
  "zvknc", "zvkned", "zvkng", "zvknha", "zvknhb", "zvks", "zvksc", "zvksed", "zvksg", "zvksh",
  "zvkt"], [FeatureVectors]>;

// What is fast, and how to schedule.
def : UnusedFeatures<[
  "add-load-fusion", "addi-load-fusion", "andes45", "auipc-addi-fusion", "auipc-load-fusion",
  "bfext-fusion", "conditional-cmv-fusion", "disable-latency-sched-heuristic",
  "disable-misched-load-clustering", "disable-misched-store-clustering",
  "disable-postmisched-load-clustering", "disable-postmisched-store-clustering", "dlen-factor-2",
  "enable-vsetvli-sched-heuristic", "exact-asm", "ld-add-fusion", "log-vrgather", "lui-addi-fusion",
  "lui-load-fusion", "mips-p8700", "no-default-unroll", "no-sink-splat-operands",
  "no-trailing-seq-cst-fence", "optimized-nf2-segment-load-store",
  "optimized-nf3-segment-load-store", "optimized-nf4-segment-load-store",
  "optimized-nf5-segment-load-store", "optimized-nf6-segment-load-store",
  "optimized-nf7-segment-load-store", "optimized-nf8-segment-load-store",
  "optimized-zero-stride-load", "permissive-zalrsc", "predictable-select-expensive",
  "prefer-vsetvli-over-read-vlenb", "prefer-w-inst", "save-restore", "shifted-zextw-fusion",
  "short-forward-branch-ialu", "short-forward-branch-iload", "short-forward-branch-iminmax",
  "short-forward-branch-imul", "shxadd-load-fusion", "sifive7", "single-element-vec-fp64",
  "unaligned-scalar-mem", "unaligned-vector-mem", "use-postra-scheduler", "ventana-veyron",
  "vl-dependent-latency", "vxrm-pipeline-flush", "zexth-fusion", "zextw-fusion"]>;

def : UnusedFeatures<[
  "experimental", "experimental-p", "experimental-smpmpmt", "experimental-svukte",
  "experimental-xsfmclic", "experimental-xsfsclic", "experimental-zibi", "experimental-zicfilp",
  "experimental-zicfiss", "h", "relax", "rvi20u64", "sdext", "sdtrig", "sha", "shcounterenw",
  "shgatpa", "shlcofideleg", "shtvala", "shvsatpa", "shvstvala", "shvstvecd", "smaia", "smcdeleg",
  "smcntrpmf", "smcsrind", "smctr", "smdbltrp", "smepmp", "smmpm", "smnpm", "smrnmi", "smstateen",
  "ssaia", "ssccfg", "ssccptr", "sscofpmf", "sscounterenw", "sscsrind", "ssctr", "ssdbltrp",
  "ssnpm", "sspm", "ssqosid", "ssstateen", "ssstrict", "sstc", "sstvala", "sstvecd", "ssu64xl",
  "supm", "svade", "svadu", "svbare", "svinval", "svnapot", "svpbmt", "svvptc", "xandesperf",
  "xcvalu", "xcvbi", "xcvbitmanip", "xcvelw", "xcvmac", "xcvmem", "xcvsimd", "xmipscbop",
  "xmipscmov", "xmipsexectl", "xmipslsp", "xqccmp", "xqci", "xqcia", "xqciac", "xqcibi", "xqcibm",
  "xqcicli", "xqcicm", "xqcics", "xqcicsr", "xqciint", "xqciio", "xqcilb", "xqcili", "xqcilia",
  "xqcilo", "xqcilsm", "xqcisim", "xqcisls", "xqcisync", "xsfcease", "xsifivecdiscarddlone",
  "xsifivecflushdlone", "xtheadba", "xtheadbb", "xtheadbs", "xtheadcmo", "xtheadcondmov",
  "xtheadfmemidx", "xtheadmac", "xtheadmemidx", "xtheadmempair", "xtheadsync", "xventanacondops",
  "xwchc", "za128rs", "za64rs", "zaamo", "zabha", "zacas", "zalasr", "zalrsc", "zama16b", "zawrs",
  "zbc", "zbkb", "zbkc", "zbkx", "zcb", "zce", "zclsd", "zcmop", "zcmp",
  "zcmt", "zdinx", "zfinx", "zhinx", "zhinxmin", "zic64b", "zicbom", "zicbop", "zicboz", "ziccamoa",
  "ziccamoc", "ziccif", "zicclsm", "ziccrse", "zicntr", "zicsr", "zifencei", "zihintntl",
  "zihintpause", "zihpm", "zilsd", "zilsd-4byte-align", "zimop", "zk", "zkn", "zknd", "zkne",
  "zknh", "zkr", "zks", "zksed", "zksh", "zkt", "ztso", "zvl1024b", "zvl128b", "zvl16384b",
  "zvl2048b", "zvl256b", "zvl32768b", "zvl32b", "zvl4096b", "zvl512b", "zvl64b", "zvl65536b",
  "zvl8192b"]>;
