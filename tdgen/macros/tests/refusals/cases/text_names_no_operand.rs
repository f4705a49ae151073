tdgen_macros::target!(allow_holes, text = r#"
include "Small.td"
def Small : SmallTarget;
def MOV32rr : I<(outs GR32:$dst), (ins GR32:$src), "movl $scr, $dst", []>;
"#);

fn main() {}
