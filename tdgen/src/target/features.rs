//! Features, processors and architectures, and which conditions can hold together.

use crate::model::{Architecture, Feature, Model, Processor, Result, field_span, listed};
use isel_tables::{FeatureId, Ty};
use tdgen_lang::{Def, Diagnostic, did_you_mean};

pub(super) fn read_features(model: &mut Model<'_>) {
    let defs = model.records.defs_of("SubtargetFeature");
    for &def in &defs {
        let read = || {
            let mut implied = def.list::<Def<'_>>("Implies")?;
            let mut next = 0;
            while let Some(&feature) = implied.get(next) {
                let further = feature.list::<Def<'_>>("Implies")?;
                implied.extend(further.iter().filter(|f| !implied.contains(f)).collect::<Vec<_>>());
                next += 1;
            }
            let ids = implied.iter().filter_map(|implied| defs.iter().position(|f| f == implied));
            Ok(Feature {
                def,
                field_name: def.string("FieldName")?,
                name: def.string("Name")?,
                description: def.string("Desc")?,
                implies: Vec::from_iter(ids.map(|index| FeatureId(index as u16))),
                cpu_info_name: def.string("CpuInfoName")?,
                reserves: None,
            })
        };
        let feature = model.check(def, read()).unwrap_or_else(|| bare_feature(def, def.name()));
        let clashes = |other: &&Feature<'_>| {
            other.name == feature.name || other.field_name == feature.field_name
        };
        if let Some(other) =
            model.features.iter().find(clashes).filter(|other| !overrides(def, other.def))
        {
            let name = if other.name == feature.name { other.name } else { other.field_name };
            model.report(def, duplicate("feature", name, def, other.def));
        }
        model.features.push(feature);
    }

    // A user's feature and the built-in one that it repeats go on and off together.
    for later in 0..model.features.len() {
        for earlier in 0..later {
            let (a, b) = (&model.features[earlier], &model.features[later]);
            if a.name == b.name || a.field_name == b.field_name {
                for (one, other) in [(earlier, later), (later, earlier)] {
                    let twin = FeatureId(other as u16);
                    let added = [&[twin], &model.features[other].implies[..]].concat();
                    for (index, feature) in model.features.iter_mut().enumerate() {
                        let implies = &mut feature.implies;
                        if index == one || implies.contains(&FeatureId(one as u16)) {
                            implies.extend(&added);
                        }
                    }
                }
            }
        }
    }

    let declared = model.features.len();
    for def in model.records.defs_of("Predicate") {
        let name = def.string("CondString").unwrap_or_default().trim();
        let is_name = syn::parse_str::<syn::Ident>(name).is_ok();
        let fields = model.features.iter().map(|feature| feature.field_name);
        // A near miss is left for the expression's reader to report.
        let is_known = matches!(name, "IsPic" | "PointerBits")
            || fields.clone().any(|field| field == name)
            || did_you_mean(name, fields.take(declared))
                .is_some_and(|close| close.eq_ignore_ascii_case(name));
        if is_name && !is_known {
            model.features.push(bare_feature(def, name));
        }
    }
}

/// Whether `def` is a user's, and so may repeat `earlier`, which is built in.
fn overrides(def: Def<'_>, earlier: Def<'_>) -> bool {
    let is_built_in = |def: Def<'_>| {
        let place = def.instantiation_sites().last().copied().unwrap_or(def.span());
        def.records().sources().is_shadowable(place)
    };
    is_built_in(earlier) && !is_built_in(def)
}

/// Needs the registers.
pub(super) fn read_reservations(model: &mut Model<'_>) {
    for index in 0..model.features.len() {
        let def = model.features[index].def;
        if def.is_subclass_of("ReservesRegister") {
            let register = model.check(def, model.register_field(def, "Reserved"));
            model.features[index].reserves = register.flatten();
        }
    }
}

fn bare_feature<'r>(def: Def<'r>, name: &'r str) -> Feature<'r> {
    let (description, implies) = ("", Vec::new());
    Feature {
        def,
        field_name: name,
        name,
        description,
        implies,
        cpu_info_name: name,
        reserves: None,
    }
}

fn duplicate(kind: &str, name: &str, def: Def<'_>, earlier: Def<'_>) -> Diagnostic {
    Diagnostic::error("duplicate-name", format!("there is already a {kind} called `{name}`"))
        .at(def.span())
        .with_secondary(earlier.span(), "the other one is here")
}

/// The features in a list field, with those that they imply.
pub(crate) fn feature_list<'r>(
    model: &Model<'r>,
    def: Def<'r>,
    field: &str,
) -> Result<Vec<FeatureId>> {
    let mut ids = Vec::new();
    for listed in def.list::<Def<'r>>(field)? {
        if let Some(index) = model.features.iter().position(|feature| feature.def == listed) {
            ids.push(FeatureId(index as u16));
            ids.extend(&model.features[index].implies);
        }
    }
    ids.sort();
    ids.dedup();
    Ok(ids)
}

/// The features that a processor has without listing them, and those that they imply.
fn usual_features<'r>(model: &Model<'r>, lacks: &[Def<'r>]) -> Vec<FeatureId> {
    let is_had = |feature: &Feature<'r>| {
        feature.def.bit("isUsual").unwrap_or(false) && !lacks.contains(&feature.def)
    };
    let had = (0..).zip(&model.features).filter(|(_, feature)| is_had(feature));
    had.flat_map(|(id, feature)| feature.implies.iter().copied().chain([FeatureId(id)])).collect()
}

pub(super) fn read_processors(model: &mut Model<'_>) {
    let mut seen: Vec<(&str, Def<'_>)> = Vec::new();
    let mut processors = model.read_all("Processor", |def| {
        let name = def.string("Name")?;
        let clashes =
            |&&(known, earlier): &&(&str, Def<'_>)| known == name && !overrides(def, earlier);
        if let Some(&(_, earlier)) = seen.iter().find(clashes) {
            return Err(duplicate("processor", name, def, earlier));
        }
        seen.push((name, def));
        let mut features = usual_features(model, &def.list("Lacks")?);
        features.extend(feature_list(model, def, "Features")?);
        features.sort();
        features.dedup();
        Ok(Processor { name, features })
    });
    let all = processors.clone();
    let mut index = 0;
    processors.retain(|processor| {
        index += 1;
        all[index..].iter().all(|later| later.name != processor.name)
    });
    if processors.iter().all(|processor| processor.name != "generic") {
        processors.push(Processor { name: "generic", features: usual_features(model, &[]) });
    }
    model.processors = processors;
}

/// Needs the registers.
pub(super) fn read_architectures(model: &mut Model<'_>) {
    let target = model.target;
    let integers = || {
        let allocatable = model.classes.iter().filter(|(_, class)| class.bank.is_some());
        allocatable.flat_map(|(_, class)| &class.types).copied().filter(|ty| ty.is_int())
    };
    let listed = model.check(target, listed(target, "Architectures")).unwrap_or_default();
    let read = |&(def, _): &_| Some((Some(def), model.check(def, architecture(model, def))?));
    let mut architectures: Vec<_> = listed.iter().filter_map(read).collect();
    if architectures.is_empty() {
        let pointer = integers().filter(|ty| ty.bits() <= 64).max().unwrap_or(Ty::I32);
        let default = Architecture {
            names: vec![target.name().to_lowercase()],
            environments: Vec::new(),
            data_layout: format!("e-p:{0}:{0}", pointer.bits()),
            pointer,
            features: Vec::new(),
            default_processor: "generic",
            clang_triple: "",
            dwarf_flavour: 0,
            stack_pointer: None,
            frame_pointer: None,
            reserved: Vec::new(),
            stack_align: 8,
            long_double: Ty::F64,
            jump_table_entry: Ty::I32,
            sign_extended_types: Vec::new(),
        };
        architectures.push((None, default));
    }

    let boolean = model.check(target, model.type_field(target, "SetCCType")).flatten();
    if let Some(ty) = boolean
        && integers().all(|held| held != ty)
    {
        let message = format!("comparisons give `{ty}`, but no register class holds that integer");
        let error = Diagnostic::error("illegal-type", message).at(field_span(target, "SetCCType"));
        model.report(target, error.with_help("set `SetCCType` to a type of an allocatable class"));
    }
    model.boolean = boolean.or(integers().min()).unwrap_or(Ty::I32);
    model.architectures = architectures;
}

fn architecture<'r>(model: &Model<'r>, def: Def<'r>) -> Result<Architecture<'r>> {
    let invalid = |field, message: String| {
        Err(Diagnostic::error("bad-value", message).at(field_span(def, field)))
    };
    let layout = def.string("DataLayout")?;
    let mut parts = layout.split('-');
    let has_vectors =
        model.classes.iter().any(|(_, class)| class.types.iter().any(|ty| ty.is_vector()));
    if has_vectors && parts.clone().any(|part| part == "E") {
        return invalid("DataLayout", "a big-endian machine cannot have vector registers".into());
    }
    let pointer = parts.find_map(|part| part.strip_prefix("p:").or(part.strip_prefix("p0:")));
    let pointer = match pointer.map(|sizes| sizes.split(':').next().unwrap_or("").parse()) {
        None => Ty::I64,
        Some(Ok(bits @ (16 | 32 | 64))) => Ty::int(bits),
        Some(_) => return invalid("DataLayout", "pointers must have 16, 32 or 64 bits".into()),
    };
    if !model
        .classes
        .iter()
        .any(|(_, class)| class.bank.is_some() && class.types.contains(&pointer))
    {
        let message =
            format!("pointers are `{pointer}` in `{def}`, but no register class holds that");
        return Err(Diagnostic::error("illegal-type", message).at(field_span(def, "DataLayout")));
    }
    let names = def.list::<&str>("Names")?;
    if names.is_empty() {
        return invalid("Names", format!("`{def}` needs a name"));
    }
    let processor = def.string("DefaultProcessor")?;
    let processors = model.processors.iter().map(|processor| processor.name);
    if !processors.clone().any(|known| known == processor) {
        let message = format!("there is no processor called `{processor}`");
        let error = Diagnostic::error("unknown-name", message);
        return Err(error
            .at(field_span(def, "DefaultProcessor"))
            .with_suggestion(processor, processors));
    }
    let stack_align: u32 = def.get("StackAlignment")?;
    if !stack_align.is_power_of_two() {
        return invalid("StackAlignment", format!("{stack_align} is not a power of two"));
    }
    let jump_table_entry = model.value_type(def.def("JumpTableEntry")?)?;
    if !matches!(jump_table_entry, Ty::I16 | Ty::I32 | Ty::I64) {
        return invalid(
            "JumpTableEntry",
            format!("an entry is an i16, an i32 or an i64, not {jump_table_entry}"),
        );
    }
    let sign_extended = def.list("SignExtendedTypes")?.into_iter().map(|ty| model.value_type(ty));
    let stack_pointer = model.register_field(def, "StackPointer")?;
    let mut reserved = model.register_list(def, "Reserved")?;
    reserved.extend(stack_pointer);
    Ok(Architecture {
        names: names.into_iter().map(String::from).collect(),
        environments: def.list("Environments")?,
        data_layout: layout.into(),
        pointer,
        features: feature_list(model, def, "Features")?,
        default_processor: processor,
        clang_triple: def.get("ClangTriple")?,
        dwarf_flavour: def.get("DwarfFlavour")?,
        stack_pointer,
        frame_pointer: model.register_field(def, "FramePointer")?,
        reserved,
        stack_align,
        long_double: model.value_type(def.def("LongDouble")?)?,
        jump_table_entry,
        sign_extended_types: sign_extended.collect::<Result<_>>()?,
    })
}
