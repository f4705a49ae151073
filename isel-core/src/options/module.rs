//! What a module's flags ask of all its code, after the command line has had its say.

use super::vocabulary::{self, MODULE_FLAGS, Treatment};
use super::{Answer, Flags, Problem, answer};
use isel_ir::{FlagValue, Module};
use isel_tables::options::SettingKind;
use isel_tables::{FeatureId, Tables};

/// As the flag "Code Model" numbers them.
pub const CODE_MODELS: [&str; 5] = ["tiny", "small", "kernel", "medium", "large"];
/// Under the medium model, a larger variable is far.
const LARGE_DATA_BYTES: u64 = 65535;

/// Where the module says that the stack protector's value is.
#[derive(Clone, Debug, Default)]
pub(crate) struct GuardRequest {
    /// Beside the thread's data, or else in a variable.
    pub is_per_thread: Option<bool>,
    pub register: Option<String>,
    pub offset: Option<i64>,
    pub symbol: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ModuleOptions {
    pub features: Vec<FeatureId>,
    pub pic: bool,
    pub stack_align: Option<u32>,
    /// How many words of a library call's arguments are `inreg`.
    pub register_parameters: u32,
    pub library_avoids_plt: bool,
    pub guard: GuardRequest,
    /// Under the medium and the large model: the size beyond which a variable is large.
    pub large_data_bytes: Option<u64>,
    pub is_large_model: bool,
}

impl ModuleOptions {
    pub fn read(
        tables: &Tables,
        module: &Module<'_>,
        pic: Option<bool>,
        flags: &Flags,
        warnings: &mut Vec<Problem>,
    ) -> Result<Self, Problem> {
        let is_set = |key| module.int_flag(key).is_some_and(|level| level != 0);
        let mut options = Self {
            pic: pic.unwrap_or(is_set("PIC Level") || is_set("PIE Level")),
            library_avoids_plt: is_set("RtLibUseGOT"),
            ..Self::default()
        };
        let spelled = |value: &FlagValue<'_>| match value {
            FlagValue::Int(number) => (*number as i64).to_string(),
            FlagValue::String(text) => text.to_string(),
            FlagValue::Other => String::new(),
        };
        let mut settings: Vec<(&str, String, Option<u32>)> = module
            .flags
            .iter()
            .map(|flag| (&*flag.key, spelled(&flag.value), Some(flag.location)))
            .collect();
        for (key, asked) in [("target-abi", &flags.target_abi), ("float-abi", &flags.float_abi)] {
            let Some(asked) = asked else { continue };
            match settings.iter().find(|setting| setting.0 == key) {
                Some((_, own, place)) if own != asked => {
                    return Err((
                        *place,
                        format!("the module is for the ABI `{own}`, not `{asked}`"),
                    ));
                }
                Some(_) => {}
                None => settings.push((key, asked.clone(), None)),
            }
        }
        let mut code_model = (CODE_MODELS[1], None);
        for (key, value, place) in &settings {
            let what = || match place {
                Some(_) => format!("the module flag \"{key}\""),
                None => format!("-{key}"),
            };
            let refusal =
                || (*place, format!("{} is not supported with the value `{value}`", what()));
            match (
                answer(tables, SettingKind::ModuleFlag, key, value),
                vocabulary::treatment(MODULE_FLAGS, key),
            ) {
                (Answer::Accepted(features), _) => options.features.extend(features),
                (Answer::Refused, _) => return Err(refusal()),
                (_, Some(Treatment::Refused(idle))) if !idle.contains(&&**value) => {
                    return Err(refusal());
                }
                (_, Some(Treatment::Honoured)) if *key == "Code Model" => {
                    let name = value.parse().ok().and_then(|number: usize| CODE_MODELS.get(number));
                    code_model = (name.ok_or_else(refusal)?, *place);
                }
                (_, Some(Treatment::Honoured)) => options.honour(key, value).ok_or_else(refusal)?,
                (_, Some(_)) => {}
                (_, None) => warnings.push((
                    *place,
                    format!("{} is not known to {}, so it is ignored", what(), tables.name),
                )),
            }
        }
        let (name, place) = flags.code_model.as_deref().map_or(code_model, |name| (name, None));
        match answer(tables, SettingKind::CodeModel, "", name) {
            Answer::Accepted(features) => options.features.extend(features),
            _ if name == "small" => {}
            _ => {
                return Err((
                    place,
                    format!("{} does not support the {name} code model", tables.name),
                ));
            }
        }
        options.is_large_model = name == "large";
        let usual = if options.is_large_model { 0 } else { LARGE_DATA_BYTES };
        options.large_data_bytes = matches!(name, "medium" | "large")
            .then(|| module.int_flag("Large Data Threshold").unwrap_or(usual));
        Ok(options)
    }

    /// Whether a variable belongs beyond the others, on a target that has sections for that.
    pub fn is_large(&self, module: &Module<'_>, symbol: &isel_ir::Symbol<'_>) -> bool {
        let symbol = match symbol.kind {
            isel_ir::SymbolKind::Alias(alias) => &module[alias.target],
            _ => symbol,
        };
        let by_size = |most: u64| match &symbol.section {
            Some(name) => {
                [".lbss", ".ldata", ".lrodata"].iter().any(|far| name.starts_with(far.as_bytes()))
            }
            // A declaration with no size may stand for anything.
            None => symbol.size > most || symbol.size == 0,
        };
        symbol.function().is_none()
            && symbol.tls.is_none()
            && symbol.is_large.unwrap_or_else(|| self.large_data_bytes.is_some_and(by_size))
    }

    /// `None` if the value means nothing to us.
    fn honour(&mut self, key: &str, value: &str) -> Option<()> {
        match (key, value) {
            ("override-stack-alignment", "0") | ("stack-protector-guard", "" | "none") => {}
            ("override-stack-alignment", _) => {
                let fits = |bytes: &u32| bytes.is_power_of_two() && *bytes <= 1 << 16;
                self.stack_align = Some(value.parse().ok().filter(fits)?);
            }
            ("NumRegisterParameters", _) => self.register_parameters = value.parse().ok()?,
            ("stack-protector-guard", "tls" | "global") => {
                self.guard.is_per_thread = Some(value == "tls")
            }
            ("stack-protector-guard", _) => return None,
            ("stack-protector-guard-reg", _) => self.guard.register = Some(value.into()),
            ("stack-protector-guard-offset", _) => self.guard.offset = Some(value.parse().ok()?),
            ("stack-protector-guard-symbol", _) => self.guard.symbol = Some(value.into()),
            _ => {}
        }
        Some(())
    }
}
