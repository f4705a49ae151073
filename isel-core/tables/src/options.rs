//! What a module, a function or a triple may ask of a target.

use crate::{ConditionId, FeatureId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SettingKind {
    FunctionAttribute,
    ModuleFlag,
    CodeModel,
    TripleSystem,
    TripleEnvironment,
}

/// Accepts some values of a setting, or any if it lists none, and turns features on for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setting {
    pub kind: SettingKind,
    pub key: &'static str,
    pub values: &'static [&'static str],
    pub features: &'static [FeatureId],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance {
    Unused,
    Assumed,
    Unsupported,
}

/// Features that the description only names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OtherFeatures {
    /// With commas between them, since one long text builds and loads faster than a list.
    pub names: &'static str,
    pub stance: Stance,
    pub implies: &'static [FeatureId],
    pub reason: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StackGuard {
    pub register: &'static str,
    pub offset: i64,
    /// With 0, the offset is from the thread pointer.
    pub address_space: u32,
    pub condition: ConditionId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FarSections {
    pub prefix: &'static str,
    pub flag: u32,
    pub letter: &'static str,
    pub condition: ConditionId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    pub settings: &'static [Setting],
    pub other_features: &'static [OtherFeatures],
    /// Names with commas between them, and the reason.
    pub unsupported_processors: &'static [(&'static str, &'static str)],
    /// Each with its message.
    pub unsupported_subtargets: &'static [(ConditionId, &'static str)],
    pub separate_address_spaces: &'static [u32],
    pub stack_guards: &'static [StackGuard],
    /// When one of those is used, although the module does not ask for it.
    pub uses_stack_guard: ConditionId,
    pub far_sections: &'static [FarSections],
}
