//! Gives each function its subtarget, or refuses what its attributes ask for.

use super::features::{Features, Names};
use super::{ModuleOptions, Options, Problem, attribute_features};
use isel_ir::{FnAttrs, Module, SymbolId};
use isel_mc::Subtarget;
use isel_tables::{Architecture, ConditionId, FeatureId};

/// One subtarget for each set of features that the module uses.
pub(crate) struct Subtargets {
    /// Those of the functions in order or, with none, that of a function with no attributes.
    pub all: Vec<Subtarget>,
    /// Indexed by `AttrsId`.
    by_attributes: Vec<Option<u32>>,
}

struct Chooser<'a> {
    asked: &'a Options,
    mode: &'static Architecture,
    options: &'a ModuleOptions,
    names: Names,
    warnings: &'a mut Vec<Problem>,
}

impl Subtargets {
    pub fn new(
        asked: &Options,
        mode: &'static Architecture,
        module: &Module<'_>,
        options: &ModuleOptions,
        warnings: &mut Vec<Problem>,
    ) -> Result<Self, Problem> {
        let tables = asked.target.tables;
        let mut chooser = Chooser { asked, mode, options, names: Names::new(tables), warnings };
        let bare = FnAttrs::default();
        // The command line's own mistakes are not any function's.
        let plain = chooser.features(&bare, &[]).map_err(|message| (None, message))?;
        let mut this =
            Self { all: Vec::new(), by_attributes: vec![None; module.attribute_sets.len()] };
        let mut last = None;
        for symbol in module.defined_functions().map(|id| &module[id]) {
            let Some(id) = symbol.function().map(|header| header.attrs) else { continue };
            if this.by_attributes[id.index()].is_some() {
                continue;
            }
            let (attrs, place) = (&module[id], Some(symbol.location));
            let implied = attribute_features(tables, attrs).map_err(|name| {
                (place, format!("the function attribute `{name}` is not supported"))
            })?;
            // Lists of features are long, and mostly the same.
            let key = (attrs.get("target-cpu"), attrs.get("target-features"), implied);
            let index = match last {
                Some((known, index)) if known == key => index,
                _ => chooser
                    .features(attrs, &key.2)
                    .and_then(|features| this.add(&chooser, features))
                    .map_err(|message| (place, message))?,
            };
            this.by_attributes[id.index()] = Some(index);
            last = Some((key, index));
        }
        if this.all.is_empty() {
            this.add(&chooser, plain).map_err(|message| (None, message))?;
        }
        Ok(this)
    }

    fn add(&mut self, chooser: &Chooser<'_>, features: Vec<bool>) -> Result<u32, String> {
        if let Some(index) = self.all.iter().position(|known| known.features == features) {
            return Ok(index as u32);
        }
        let (tables, options) = (chooser.asked.target.tables, chooser.options);
        let mut subtarget = Subtarget::new(tables, chooser.mode, features, options.pic);
        if let Some(message) = subtarget.legality.refusal() {
            return Err(message.into());
        }
        let least = subtarget.pointer().bytes().min(subtarget.stack_align);
        subtarget.stack_align =
            options.stack_align.map_or(subtarget.stack_align, |bytes| bytes.max(least));
        subtarget.register_parameters = options.register_parameters;
        subtarget.library_avoids_plt = options.library_avoids_plt;
        subtarget.is_all_far = options.is_large_model && subtarget.far_sections().is_some();
        self.all.push(subtarget);
        Ok(self.all.len() as u32 - 1)
    }

    pub fn of(&self, module: &Module<'_>, function: SymbolId) -> &Subtarget {
        let index =
            module[function].function().and_then(|header| self.by_attributes[header.attrs.index()]);
        &self.all[index.unwrap_or(0) as usize]
    }

    pub fn ever_holds(&self, condition: ConditionId) -> bool {
        self.all.iter().any(|subtarget| subtarget.holds(condition))
    }
}

impl Chooser<'_> {
    fn features(
        &mut self,
        attrs: &FnAttrs<'_>,
        implied: &[FeatureId],
    ) -> Result<Vec<bool>, String> {
        let (asked, tables) = (self.asked, self.asked.target.tables);
        let place =
            |key| attrs.strings.iter().rfind(|attr| attr.key == key).map(|attr| attr.location);
        let mut ignore = |place, kind, name: &str| {
            self.warnings
                .push((place, format!("{} has no {kind} `{name}`, so it is ignored", tables.name)));
        };
        let own = attrs.get("target-cpu").filter(|name| !name.is_empty());
        let candidates = [
            (own, place("target-cpu")),
            (asked.cpu.as_deref(), None),
            (Some(self.mode.default_processor), None),
        ];
        let mut chosen = None;
        for (name, place) in candidates.into_iter().filter_map(|(name, place)| Some((name?, place)))
        {
            chosen = match Features::of_processor(tables, name) {
                // The user has named one that will do.
                Err(_) if place.is_some() && asked.cpu.is_some() => continue,
                found => found?,
            };
            match &mut chosen {
                None => ignore(place, "processor", name),
                Some(features) => {
                    let host = asked.flags.host_features.as_deref().filter(|_| place.is_none());
                    features.change(&self.names, host.unwrap_or(""));
                    break;
                }
            }
        }
        let mut features = chosen.expect("tdgen has checked the default processor");
        // What a description with no such lists does not know, it does not use either.
        let knows_all = !tables.options.other_features.is_empty();
        for (name, is_on) in
            features.change(&self.names, attrs.get("target-features").unwrap_or(""))
        {
            if is_on || knows_all {
                ignore(place("target-features"), "feature", name);
            }
        }
        for (name, _) in features.change(&self.names, &asked.features) {
            ignore(None, "feature", name);
        }
        features.turn_on(&self.options.features);
        features.turn_on(implied);
        features.finish(self.mode)
    }
}
