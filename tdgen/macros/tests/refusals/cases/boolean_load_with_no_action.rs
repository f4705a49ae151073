tdgen_macros::target!(include_dir = "../../../../../targets/dsp", text = r#"
include "Dsp.td"
def : OperationAction<sextload, i32, Legal> { let MemoryVT = i1; }
"#);

fn main() {}
