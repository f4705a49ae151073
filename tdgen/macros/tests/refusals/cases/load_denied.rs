tdgen_macros::target!(allow_holes, text = r#"
include "Small.td"
def Small : SmallTarget;
let mayLoad = false in
def MOV32rm : I<(outs GR32:$dst), (ins GR32:$address), "movl ($address), $dst",
                [(set GR32:$dst, (load GR32:$address))]>;
"#);

fn main() {}
