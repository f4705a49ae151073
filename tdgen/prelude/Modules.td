// Targets whose output is a typed language for another compiler, rather than text for an assembler:
// everything is declared, and arguments are named variables. Such a target has VirtualRegisters.

//===--- Calls -----------------------------------------------------------------------------===//

def NoPlaces : CallingConv<[]>;
def NothingSaved : CalleeSavedRegs<(add)>;

// Each argument is a variable in `space`, and so is the result. Plain loads and stores reach them,
// at a symbol plus an offset. After the ModuleSyntax's LocalPrefix, a function's own are named in0,
// in1... and result, and those of a call are out0, out1... and returned.
class DeclaredAbi<int space> : Abi<NoPlaces, NoPlaces, NothingSaved> {
  int ParameterSpace = space;
  bit isEntry = false;     // Such a function is started from outside, and returns nothing.
  string Annotation = "";  // So has a function with this key in the module's annotations.
  let ExtendsTo = 8;       // The least width of an integer's variable.
}

// A call is open_call, the stores of its arguments, declared_call, the loads of its result, and
// close_call. $site is a number, which these styles print as the call's variables:
//
//   ${site:variables}   each of them, as a CallVariable;
//   ${site:arguments}   the names of the arguments, with commas;
//   ${site:parameters}  the arguments, as Parameters with commas;
//   ${site:result}      the result, as a Parameter.
//
// (open_call $site), (declared_call $callee, $site, $has_result), (close_call)
def open_call : SDNode<"open_call", SDTypeProfile<0, 1, [SDTCisVT<0, i32>]>, [SDNPSideEffect]>;
def declared_call : SDNode<"declared_call", SDTypeProfile<0, 3, [
  SDTCisPtrTy<0>, SDTCisVT<1, i32>, SDTCisVT<2, i32>]>, [SDNPSideEffect]>;
def close_call : SDNode<"close_call", SDTNone, [SDNPSideEffect]>;

//===--- Text ------------------------------------------------------------------------------===//

// Where the variables of an address space go.
class VariableSpace<int number, string name> {
  int Number = number;
  string Name = name;
  bit HasInitializers = true;  // If not, they may start only as zero or undef, and get neither.
}

// The top of the file. The last one is taken whose predicates hold for any function.
class ModuleHeader<string text> {
  string Text = text;
  list<Predicate> Predicates = [];
}

// What a function's attribute "key"="value" adds to its $attributes. `format` may name $value.
// Older IR says the same by an annotation, or by one for each of the numbers in the value.
class AttributeFormat<string key, string format, list<string> annotations = []> {
  list<string> Annotations = annotations;
  string Key = key;
  string Format = format;
}

// As a Target's Syntax, it replaces sections and directives. The fields are templates, over the
// names beside them; ${if name} asks whether one is neither empty nor 0. The file is the header,
// then every function's Declaration, then the variables, each after those that it names, then the
// functions. $external, $weak and $public are a symbol's linkage, and all are 0 for a local one.
class ModuleSyntax : AsmSyntax {
  let HasCallFrameInfo = false;
  string LocalPrefix = "$";  // Starts every name that the compiler makes up, and no other.
  list<VariableSpace> Spaces = [];  // Where variables may be.
  list<AttributeFormat> Attributes = [];  // The functions' attributes that are printed.
  // The same for a variable's attributes and annotations. They follow its $space.
  list<AttributeFormat> VariableAttributes = [];

  // $name $space $align $bits $count $values $external $weak $public. It has $count elements of
  // $bits bits, and $values has commas between numbers and Addresses, without the last zeros.
  string Variable = ?;
  // $name $offset $generic. It is $generic if the pointer is in address space 0.
  string Address = ?;

  // $name $result $parameters $entry $external $weak $public
  string Signature = ?;
  // $name $bits $size $align. It is a number of $bits bits, or else a block of $size bytes.
  string Parameter = ?;
  // $parameter
  string CallVariable = ?;
  // $signature
  string Declaration = ?;
  // $signature $attributes $entry $registers $frame_size $frame_align. The code follows it.
  string FunctionStart = ?;
  string FunctionEnd = ?;  // What follows the code.
  // $name $bits $boolean $count, for each bank. Its registers are $name followed by 0, 1 and so on.
  string Registers = ?;
}
