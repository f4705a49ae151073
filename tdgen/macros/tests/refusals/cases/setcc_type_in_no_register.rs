tdgen_macros::target!(allow_holes, text = r#"
include "Small.td"
def Small : SmallTarget { let SetCCType = i8; }
"#);

fn main() {}
