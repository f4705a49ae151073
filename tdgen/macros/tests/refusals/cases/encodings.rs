tdgen_macros::target!(allow_holes, text = r#"
include "Small.td"
def Small : SmallTarget;
class Byte<string text> : I<(outs), (ins), text, []> { bits<8> Inst; }
def NOP : Byte<"nop"> { let Inst = 0x90; }
def HLT : Byte<"hlt"> { let Inst = 0x90; }
def CLC : Byte<"clc"> { let Inst{7-4} = 0xf; }
"#);

fn main() {}
