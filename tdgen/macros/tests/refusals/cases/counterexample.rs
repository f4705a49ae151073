tdgen_macros::target!(allow_holes, text = r#"
include "Small.td"
def Small : SmallTarget;
def : Combine<(i32 (select (seteq (mul $x, 3), 123456789), 0, $x)), (i32 $x)>;
"#);

fn main() {}
