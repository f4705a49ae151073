fn main() {
    tdgen::Build::new("Dsp.td").run();
}
