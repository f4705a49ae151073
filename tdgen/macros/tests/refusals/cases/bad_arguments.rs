tdgen_macros::target!();
tdgen_macros::target!(path = "Small.td");
tdgen_macros::target!(file = "Small.td", text = "");

fn main() {}
