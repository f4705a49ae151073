isel_core::include_target!();

/// The same description, for RV32.
pub mod rv32 {
    isel_core::include_target!("rv32");
}
