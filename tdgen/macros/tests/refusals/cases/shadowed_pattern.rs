tdgen_macros::target!(allow_holes, text = r#"
include "Small.td"
def Small : SmallTarget;
def SBB32rr : InPlace<"sbbl", sub>;
def : Pat<(ineg GR32:$x), (SUB32rr $x)>;
"#);

fn main() {}
