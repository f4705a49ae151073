//! Checks that are plain IR, and so go through the description's rules, conventions and relocations.

mod call_text;
mod calls;
mod frames;
mod operations;
mod symbols;

use crate::check::{CELL, Check};
use crate::machine::Machine;
use crate::platform::Platform;
use isel_tables::Ty;

pub fn checks<'r>(machine: &Machine<'r>, platform: &Platform) -> Vec<Check<'r>> {
    let mut checks = calls::checks(machine, platform);
    checks.extend(symbols::checks(machine, platform));
    checks.extend(frames::checks(machine));
    checks.extend(operations::checks(machine, platform));
    checks
}

/// A type's name in IR.
fn spell(ty: Ty) -> String {
    match ty {
        _ if ty.is_vector() => format!("<{} x {}>", ty.lanes(), spell(ty.element())),
        Ty::F16 => "half".into(),
        Ty::BF16 => "bfloat".into(),
        Ty::F32 => "float".into(),
        Ty::F64 => "double".into(),
        Ty::F80 => "x86_fp80".into(),
        Ty::F128 => "fp128".into(),
        _ => ty.to_string(),
    }
}

/// The address of a cell, as a constant.
fn place(cell: usize) -> String {
    format!("getelementptr (i8, ptr @tdgen_state, i32 {})", cell * CELL)
}
