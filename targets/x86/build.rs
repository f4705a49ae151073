fn main() {
    tdgen::Build::new("X86.td").audit(isel_x86_support::audit).simulator(false).run();
}
