// Intrinsics. The record int_a_b is the function llvm.a.b in IR, and a node in patterns.

class LLVMType<ValueType type> {
  ValueType VT = type;
}

foreach type = [i1, i8, i16, i32, i64, i128] in
  def llvm_#!cast<string>(type)#_ty : LLVMType<type>;
foreach type = [v16i8, v8i16, v4i32, v2i64, v4f32, v2f64] in
  def llvm_#!cast<string>(type)#_ty : LLVMType<type>;
def llvm_half_ty : LLVMType<f16>;
def llvm_float_ty : LLVMType<f32>;
def llvm_double_ty : LLVMType<f64>;
def llvm_ptr_ty : LLVMType<iPTR>;

// With none of these, an intrinsic may read and write memory, and has side effects.
class IntrinsicProperty;
def IntrNoMem : IntrinsicProperty;
def IntrReadMem : IntrinsicProperty;
def IntrWriteMem : IntrinsicProperty;
def IntrArgMemOnly : IntrinsicProperty;
def IntrHasSideEffects : IntrinsicProperty;
def IntrSpeculatable : IntrinsicProperty;
def IntrConvergent : IntrinsicProperty;
def Commutative : IntrinsicProperty;

// The argument must be a constant.
class ArgIndex<int index> { int Value = index; }
class ImmArg<ArgIndex index> : IntrinsicProperty { int ArgNo = index.Value; }  // Which argument, from 0.

class Intrinsic<list<LLVMType> results, list<LLVMType> parameters = [],
                list<IntrinsicProperty> properties = [], string name = ""> : SDPatternOperator {
  list<LLVMType> RetTypes = results;
  list<LLVMType> ParamTypes = parameters;
  list<IntrinsicProperty> IntrProperties = properties;
  string LLVMName = name;  // If it is not the one that follows from the record's.
  // The names in IR of those that do this to each part of vectors two, four... times as long.
  list<string> LongerForms = [];
  string TargetPrefix = "";  // As in LLVM. It does nothing.
}
