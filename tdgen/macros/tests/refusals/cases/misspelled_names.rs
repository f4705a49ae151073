tdgen_macros::target!(allow_holes, text = r#"
include "Small.td"
def Small : SmallTarget;
def OR32rr : InPlase<"orl", or>;
def XOR32rr : InPlace<"xorl", xor> { let isCommutible = true; }
def : Pat<(xor GR32:$lhs, GR32:$rhs), (SUB32rr $lhs, $rsh)>;
"#);

fn main() {}
