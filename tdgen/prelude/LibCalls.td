// The functions of the compiler's run-time library (libgcc or compiler-rt) and of the C library.

// A type, with the letters that stand for it in those functions' names.
class LibraryType<ValueType type, string mode, string suffix = ""> {
  ValueType Type = type;
  string Mode = mode;
  string Suffix = suffix;
}

defvar library_integers = [LibraryType<i32, "si">, LibraryType<i64, "di">, LibraryType<i128, "ti">];
// Where f128 is the Architecture's LongDouble, the core turns the suffix f128 into l.
defvar library_floats = [LibraryType<f32, "sf", "f">, LibraryType<f64, "df", "">,
                         LibraryType<f80, "xf", "l">, LibraryType<f128, "tf", "f128">];

// A function whose operands and result have one type.
class UniformLibCall<SDNode node, LibraryType type, string symbol>
    : LibCall<node, type.Type, type.Type, symbol>;

class ComparisonLibCall<CondCode condition, LibraryType type, string name>
    : LibCall<setcc, ?, type.Type, "__" # name # type.Mode # "2"> {
  let Condition = condition;
}

// The run-time library has 128-bit integers only on 64-bit machines.
def Has64BitPointers : Predicate<"PointerBits == 64">;

foreach integer = library_integers in
let Predicates = !if(!eq(integer.Type, i128), [Has64BitPointers], []<Predicate>) in {
  def : UniformLibCall<mul, integer, "__mul" # integer.Mode # "3">;
  def : UniformLibCall<sdiv, integer, "__div" # integer.Mode # "3">;
  def : UniformLibCall<udiv, integer, "__udiv" # integer.Mode # "3">;
  def : UniformLibCall<srem, integer, "__mod" # integer.Mode # "3">;
  def : UniformLibCall<urem, integer, "__umod" # integer.Mode # "3">;

  foreach float = library_floats in {
    def : LibCall<fp_to_sint, integer.Type, float.Type, "__fix" # float.Mode # integer.Mode>;
    def : LibCall<fp_to_uint, integer.Type, float.Type, "__fixuns" # float.Mode # integer.Mode>;
    def : LibCall<sint_to_fp, float.Type, integer.Type, "__float" # integer.Mode # float.Mode>;
    def : LibCall<uint_to_fp, float.Type, integer.Type, "__floatun" # integer.Mode # float.Mode>;
  }
}

foreach float = library_floats in {
  def : UniformLibCall<fadd, float, "__add" # float.Mode # "3">;
  def : UniformLibCall<fsub, float, "__sub" # float.Mode # "3">;
  def : UniformLibCall<fmul, float, "__mul" # float.Mode # "3">;
  def : UniformLibCall<fdiv, float, "__div" # float.Mode # "3">;

  if !ne(float.Type, f80) then {
    def : ComparisonLibCall<SETOEQ, float, "eq">;
    def : ComparisonLibCall<SETUNE, float, "ne">;
    def : ComparisonLibCall<SETOLT, float, "lt">;
    def : ComparisonLibCall<SETOLE, float, "le">;
    def : ComparisonLibCall<SETOGT, float, "gt">;
    def : ComparisonLibCall<SETOGE, float, "ge">;
    def : ComparisonLibCall<SETUO, float, "unord">;
  }

  foreach narrow = library_floats # [LibraryType<f16, "hf">, LibraryType<bf16, "bf">] in
    if !lt(narrow.Type.Size, float.Type.Size) then {
      def : LibCall<fpround, narrow.Type, float.Type, "__trunc" # float.Mode # narrow.Mode # "2">;
      if !ne(narrow.Type, bf16) then
        def : LibCall<fpextend, float.Type, narrow.Type, "__extend" # narrow.Mode # float.Mode # "2">;
    }

  def : UniformLibCall<frem, float, "fmod" # float.Suffix>;
  def : UniformLibCall<fma, float, "fma" # float.Suffix>;
  foreach name = ["sqrt", "floor", "ceil", "trunc", "rint", "nearbyint", "round", "roundeven"] in
    def : UniformLibCall<!cast<SDNode>("f" # name), float, name # float.Suffix>;
}

def : LibCall<trap, ?, ?, "abort">;

// On a 16-bit machine it has functions for a word, but converts floats only to and from i32.
let Predicates = [Predicate<"PointerBits == 16">] in {
  defvar word = LibraryType<i16, "hi">;
  def : UniformLibCall<mul, word, "__mulhi3">;
  def : UniformLibCall<sdiv, word, "__divhi3">;
  def : UniformLibCall<udiv, word, "__udivhi3">;
  def : UniformLibCall<srem, word, "__modhi3">;
  def : UniformLibCall<urem, word, "__umodhi3">;

  foreach float = [f32, f64] in {
    def : Expansion<(float (sint_to_fp (i16 $x))), (sint_to_fp (i32 (sext $x)))>;
    def : Expansion<(float (uint_to_fp (i16 $x))), (sint_to_fp (i32 (zext $x)))>;
    foreach to_integer = [fp_to_sint, fp_to_uint] in
      def : Expansion<(i16 (to_integer (float $x))), (trunc (i32 (fp_to_sint $x)))>;
  }
}
