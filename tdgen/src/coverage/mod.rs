//! Holes: operations that IR can ask for, and that some subtarget has no way to do.
//!
//! The solver is the one that the core legalizes with, so what passes here is selected there.

mod dead_ends;
mod demands;
mod holes;
mod leaves;
mod relocations;
mod report;
mod unreachable;

pub(crate) use holes::check;
pub(crate) use report::report;
pub(crate) use unreachable::check as check_reachability;

use crate::model::Model;
use isel_tables::legality::Legality;
use isel_tables::{Architecture, ConditionId, FeatureId, Tables};
use rustc_hash::FxHashSet;
use std::fmt;

pub(crate) struct Subtarget {
    pub architecture: &'static Architecture,
    processor: &'static str,
    /// A feature that `-mattr` turns on or off.
    flipped: Option<(&'static str, bool)>,
    features: Vec<bool>,
    pic: bool,
    pub legality: Legality,
}

impl fmt::Display for Subtarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` with -mcpu={}", self.architecture.names[0], self.processor)?;
        if let Some((feature, is_on)) = self.flipped {
            write!(f, " -mattr={}{feature}", if is_on { '+' } else { '-' })?;
        }
        f.write_str(if self.pic { " -relocation-model=pic" } else { "" })
    }
}

/// Each architecture's processors, as they are and with each feature flipped, with and without
/// PIC. The default processor comes first. Of those that no condition tells apart, one is kept.
pub(crate) fn subtargets(model: &Model<'_>, tables: &'static Tables) -> Vec<Subtarget> {
    let ids = || (0..tables.features.len()).map(|index| FeatureId(index as u16));
    let mut processors = Vec::from_iter(tables.processors);
    let mut subtargets = Vec::new();
    let may_flip =
        |&id: &FeatureId| !model.is_mode(id) && tables.features[id.index()].reserves.is_none();
    for architecture in tables.architectures {
        processors.sort_by_key(|processor| processor.name != architecture.default_processor);
        let (mut seen_features, mut seen_conditions) = (FxHashSet::default(), FxHashSet::default());
        let flips = [None].into_iter().chain(ids().filter(may_flip).map(Some));
        for (flip, processor) in
            flips.flat_map(|flip| processors.iter().map(move |each| (flip, each)))
        {
            let implies =
                |a: FeatureId, b| a == b || tables.features[a.index()].implies.contains(&b);
            let is_on = |id| match flip {
                _ if model.is_mode(id) => architecture.features.contains(&id),
                Some(flip) if processor.features.contains(&flip) && implies(id, flip) => false,
                Some(flip) if !processor.features.contains(&flip) && implies(flip, id) => true,
                _ => processor.features.contains(&id),
            };
            let features: Vec<_> = ids().map(is_on).collect();
            if !seen_features.insert(features.clone()) {
                continue;
            }
            for pic in [false, true] {
                let legality = Legality::new(tables, architecture, &features, pic);
                let truths: Vec<_> = (0..tables.conditions.len())
                    .map(|id| legality.holds(ConditionId(id as u16)))
                    .collect();
                if legality.refusal().is_none() && seen_conditions.insert((pic, truths)) {
                    let flipped =
                        flip.map(|id| (tables.features[id.index()].name, features[id.index()]));
                    let (processor, features) = (processor.name, features.clone());
                    subtargets.push(Subtarget {
                        architecture,
                        processor,
                        flipped,
                        features,
                        pic,
                        legality,
                    });
                }
            }
        }
    }
    subtargets
}
