tdgen_macros::target!(allow_holes, text = r#"
include "Small.td"
def Small : SmallTarget;
multiclass Logic<string name, SDNode node, RegisterClass right> {
  def rr : InPlace<name, node, right>;
}
defm OR32 : Logic<"orl", or, RFP64>;
"#);

fn main() {}
