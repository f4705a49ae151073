//! Works out a set of features from a processor's name and from lists such as `+a,-b`.

use isel_tables::options::{OtherFeatures, Stance};
use isel_tables::{Architecture, FeatureId, Tables};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
enum Known {
    Own(FeatureId),
    Other(&'static OtherFeatures),
}

/// The target's features by name.
pub(super) struct Names(FxHashMap<&'static str, Known>);

impl Names {
    pub fn new(tables: &'static Tables) -> Self {
        let others =
            tables.options.other_features.iter().flat_map(|group| {
                group.names.split(',').map(move |name| (name, Known::Other(group)))
            });
        let own =
            (0..).zip(tables.features).map(|(id, each)| (each.name, Known::Own(FeatureId(id))));
        Self(others.chain(own).collect())
    }
}

#[derive(Clone)]
pub(super) struct Features {
    tables: &'static Tables,
    on: Vec<bool>,
    /// What is wrong so far with each feature that is assumed or unsupported.
    objections: Vec<(String, String)>,
}

impl Features {
    /// Those of a processor. `Ok(None)` if the target does not know it.
    pub fn of_processor(tables: &'static Tables, name: &str) -> Result<Option<Self>, String> {
        let Some(processor) = tables.processors.iter().find(|each| each.name == name) else {
            let mut refused = tables.options.unsupported_processors.iter();
            return match refused.find(|(names, _)| names.split(',').any(|each| each == name)) {
                Some((_, reason)) => {
                    Err(format!("the processor `{name}` is not supported: {reason}"))
                }
                None => Ok(None),
            };
        };
        let mut features =
            Self { tables, on: vec![false; tables.features.len()], objections: Vec::new() };
        features.turn_on(processor.features);
        Ok(Some(features))
    }

    pub fn turn_on(&mut self, ids: &[FeatureId]) {
        for id in ids {
            for each in self.tables.features[id.index()].implies.iter().chain([id]) {
                self.on[each.index()] = true;
            }
        }
    }

    /// Makes the changes in a list, and gives the names in it that the target does not know.
    pub fn change<'l>(&mut self, names: &Names, list: &'l str) -> Vec<(&'l str, bool)> {
        let mut unknown = Vec::new();
        for change in list.split(',').map(str::trim).filter(|change| !change.is_empty()) {
            let off = change.strip_prefix('-').map(|name| (name, false));
            let (name, is_on) = off.unwrap_or((change.strip_prefix('+').unwrap_or(change), true));
            match names.0.get(name) {
                None => unknown.push((name, is_on)),
                Some(&Known::Own(id)) if is_on => self.turn_on(&[id]),
                Some(&Known::Own(id)) => {
                    self.on[id.index()] = false;
                    for (on, feature) in self.on.iter_mut().zip(self.tables.features) {
                        *on &= !feature.implies.contains(&id);
                    }
                }
                Some(&Known::Other(group)) => self.change_other(name, is_on, group),
            }
        }
        unknown
    }

    fn change_other(&mut self, name: &str, is_on: bool, group: &OtherFeatures) {
        self.objections.retain(|(earlier, _)| earlier != name);
        let objection = match (group.stance, is_on) {
            (Stance::Unused | Stance::Assumed, true) => return self.turn_on(group.implies),
            (Stance::Assumed, false) => {
                format!("{} cannot do without the feature `{name}`", self.tables.name)
            }
            (Stance::Unsupported, true) => {
                format!("the feature `{name}` is not supported: {}", group.reason)
            }
            _ => return,
        };
        self.objections.push((name.into(), objection));
    }

    /// Whether each feature is on in this mode.
    pub fn finish(mut self, mode: &Architecture) -> Result<Vec<bool>, String> {
        for id in self.tables.architectures.iter().flat_map(|other| other.features) {
            self.on[id.index()] = false;
        }
        self.turn_on(mode.features);
        self.objections.into_iter().next().map_or(Ok(self.on), |(_, objection)| Err(objection))
    }
}
