//! The constants at which a range is likely to begin or end.

use super::{Model, Samples};
use isel_tables::{ExprId, Ty};

/// Constants of type `ty` near powers of two and near those in `exprs`, the smallest first.
pub(crate) fn sample_constants(model: &Model<'_>, ty: Ty, exprs: &[ExprId]) -> Samples {
    let mut known = model.samples.borrow_mut();
    let entry = known.entry((ty, exprs.into()));
    entry.or_insert_with(|| near_edges(model, ty, exprs).into()).clone()
}

fn near_edges(model: &Model<'_>, ty: Ty, exprs: &[ExprId]) -> Vec<i64> {
    let pool = model.pool.borrow();
    let mentioned = exprs.iter().flat_map(|&expr| pool.constants(expr));
    let patterns = [
        0x5555_5555_5555_5555,
        0x1234_5678_9abc_def1,
        0x1234_5678_9abc_0000,
        0x00ff_00ff_00ff_00ff,
    ];
    let centres = (0..ty.bits().min(64)).map(|shift| 1 << shift).chain(mentioned).chain(patterns);
    let near = centres.flat_map(|centre: i64| {
        [-4096, -16, -8, -4, -2, -1, 0, 1].map(|step| centre.wrapping_add(step))
    });
    let mut values: Vec<_> = near
        .flat_map(|value| [value, value.wrapping_neg()])
        .map(|value| ty.sign_extend(value))
        .collect();
    values.sort_unstable_by_key(|&value| (value.unsigned_abs(), value < 0));
    values.dedup();
    values
}
