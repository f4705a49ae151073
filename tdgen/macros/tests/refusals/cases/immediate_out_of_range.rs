tdgen_macros::target!(allow_holes, text = r#"
include "Small.td"
def Small : SmallTarget;
def uimm8 : ImmLeaf<i32, [{ isUInt<8>(Imm) }]>;
def : Pat<(and GR32:$x, uimm8:$mask), (AND32ri8 $x, $mask)>;
"#);

fn main() {}
