// Processors, and the text around the instructions.

// A processor, and the first version of PTX that knows it. Later GPUs run its code too.
multiclass Generation<string version> {
  def Feature#NAME : SubtargetFeature<NAME, "Is_" # NAME, "true", "Write PTX for " # NAME>;
  def : Processor<NAME, NoItineraries, [!cast<SubtargetFeature>("Feature" # NAME)]>;
  let Predicates = !if(!eq(NAME, "sm_70"), []<Predicate>, [Predicate<"Is_" # NAME>]) in
  def : ModuleHeader<".version " # version # "\n.target " # NAME # "\n.address_size 64\n\n">;
}
defm sm_70 : Generation<"7.0">;
defm sm_75 : Generation<"7.0">;
defm sm_80 : Generation<"7.0">;
defm sm_86 : Generation<"7.1">;
defm sm_89 : Generation<"7.8">;
defm sm_90 : Generation<"7.8">;
defm sm_100 : Generation<"8.6">;
defm sm_120 : Generation<"8.7">;

// These run the PTX of an earlier processor.
multiclass Successors<list<string> names, SubtargetFeature earlier> {
  def : UnusedFeatures<names, [earlier]>;
  foreach name = names in
    def : Processor<name, NoItineraries, [earlier]>;
}
defm : Successors<["sm_72"], Featuresm_70>;
defm : Successors<["sm_87", "sm_88"], Featuresm_86>;
defm : Successors<["sm_90a", "sm_101", "sm_101a", "sm_101f", "sm_110", "sm_110a", "sm_110f"], Featuresm_90>;
defm : Successors<["sm_100a", "sm_100f", "sm_103", "sm_103a", "sm_103f"], Featuresm_100>;
defm : Successors<["sm_120a", "sm_120f", "sm_121", "sm_121a", "sm_121f"], Featuresm_120>;

defvar before_sm_70 = [
  "sm_20", "sm_21", "sm_30", "sm_32", "sm_35", "sm_37", "sm_50", "sm_52", "sm_53", "sm_60", "sm_61",
  "sm_62"];
def : UnsupportedProcessors<before_sm_70, "the code needs sm_70; choose that with -mcpu">;
def : UnusedFeatures<before_sm_70>;
// The header states the first version that will do.
def : UnusedFeatures<[
  "ptx32", "ptx40", "ptx41", "ptx42", "ptx43", "ptx50", "ptx60", "ptx61", "ptx62", "ptx63", "ptx64",
  "ptx65", "ptx70", "ptx71", "ptx72", "ptx73", "ptx74", "ptx75", "ptx76", "ptx77", "ptx78", "ptx80",
  "ptx81", "ptx82", "ptx83", "ptx84", "ptx85", "ptx86", "ptx87", "ptx88", "ptx90"]>;

// The optimizer has applied the flags, and a parameter may be copied whether it is constant or not.
def : ModuleFlag<"nvvm-reflect-ftz">;
def : ModuleFlag<"nvvm-reflect-prec-sqrt">;
def : FunctionAttribute<"nvvm.grid_constant">;
def : FunctionAttribute<"nvvm.blocksareclusters", ["false"]>;

def PTXVariant : AsmVariant<"ptx"> {
  let RegisterPrefix = "%";
  let ReservedWords = ["WARP_SZ"];
}

def SharedVariables : VariableSpace<Shared, ".shared"> { let HasInitializers = false; }

defvar linkage = "${if external}.extern ${end}${if weak}.weak ${end}${if public}.visible ${end}";

def PTXSyntax : ModuleSyntax {
  let Variants = [PTXVariant];
  let Comment = "//";
  let Spaces = [
    VariableSpace<Generic, ".global">,
    VariableSpace<Global, ".global">,
    VariableSpace<Constant, ".const">,
    SharedVariables,
  ];
  let Attributes = [
    AttributeFormat<"nvvm.maxntid", ".maxntid $value\n", ["maxntidx", "maxntidy", "maxntidz"]>,
    AttributeFormat<"nvvm.reqntid", ".reqntid $value\n", ["reqntidx", "reqntidy", "reqntidz"]>,
    AttributeFormat<"nvvm.minctasm", ".minnctapersm $value\n", ["minctasm"]>,
    AttributeFormat<"nvvm.maxnreg", ".maxnreg $value\n", ["maxnreg"]>,
    AttributeFormat<"nvvm.cluster_dim", ".explicitcluster\n.reqnctapercluster $value\n",
                    ["cluster_dim_x", "cluster_dim_y", "cluster_dim_z"]>,
    AttributeFormat<"nvvm.maxclusterrank", ".maxclusterrank $value\n", ["maxclusterrank"]>,
  ];
  let VariableAttributes = [AttributeFormat<"nvvm.managed", " .attribute(.managed)", ["managed"]>];

  let Variable = linkage # "$space .align $align .u$bits $name[${if count}$count${end}]"
                         # "${if values} = {$values}${end};\n";
  let Address = "${if generic}generic($name)${else}$name${end}$offset";

  let Signature = linkage # "${if entry}.entry${else}.func${end} ${if result}($result) ${end}"
                          # "$name($parameters)";
  let Parameter = ".param ${if bits}.b$bits $name${else}.align $align .b8 $name[$size]${end}";
  let CallVariable = "\n\t$parameter;";
  let Declaration = "$signature;\n";
  let FunctionStart = "\n$signature\n${if entry}$attributes${end}{\n"
                    # "${if frame_size}\t.local .align $frame_align .b8 $$frame[$frame_size];\n${end}"
                    # "\t.reg .b64 %SP;\n$registers\n";
  let FunctionEnd = "}\n";
  let Registers = "\t.reg ${if boolean}.pred${else}.b$bits${end} $name<$count>;\n";
}
