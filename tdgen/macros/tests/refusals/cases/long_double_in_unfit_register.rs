tdgen_macros::target!(allow_holes, text = r#"
include "Small.td"
def Small : SmallTarget;
def Returns : CallingConv<[CCIfType<[i32], CCAssignToReg<[EAX]>>,
                           CCIfType<[f64, f80], CCAssignToReg<[ST0]>>]>;
"#);

fn main() {}
