tdgen_macros::target!(allow_holes, text = r#"
include "Small.td"
def Small : SmallTarget;
def ADD32rr : InPlace<"addl", add> {
  let EncoderForm = "Add_rm32_r32";
  let Defs = [];
}
"#);

fn main() {}
