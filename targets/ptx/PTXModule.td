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
    AttributeFormat<"nvvm.maxntid", ".maxntid $value\n">,
    AttributeFormat<"nvvm.reqntid", ".reqntid $value\n">,
    AttributeFormat<"nvvm.minctasm", ".minnctapersm $value\n">,
    AttributeFormat<"nvvm.maxnreg", ".maxnreg $value\n">,
  ];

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
