tdgen_macros::target!(allow_holes, text = r#"
include "Small.td"
def Small : SmallTarget;
let Constraints = "$src = $dst" in
def FILD : I<(outs RFP64:$dst), (ins GR32:$src), "fild $src", []>;
"#);

fn main() {}
