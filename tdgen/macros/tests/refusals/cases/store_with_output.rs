tdgen_macros::target!(allow_holes, text = r#"
include "Small.td"
def Small : SmallTarget;
def STORE32rr : I<(outs GR32:$value), (ins GR32:$address), "movl $value, ($address)",
                  [(store GR32:$value, GR32:$address)]>;
"#);

fn main() {}
