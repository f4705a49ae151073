//! The machine verifier. It reads the description's tables itself, and shares no logic with the
//! passes that it checks.

mod allocated;
mod selected;

pub(super) use allocated::check as allocation;
pub(super) use selected::check as selection;
