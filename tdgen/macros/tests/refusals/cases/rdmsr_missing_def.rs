tdgen_macros::target!(allow_holes, text = r#"
include "Small.td"
def Small : SmallTarget;
def int_x86_rdmsr : Intrinsic<[llvm_i64_ty], [llvm_i32_ty], [IntrHasSideEffects]>;
let Uses = [ECX], Defs = [EAX] in
def RDMSR : I<(outs), (ins), "rdmsr", [(set (pair EAX, EDX), (int_x86_rdmsr ECX))]>;
"#);

fn main() {}
