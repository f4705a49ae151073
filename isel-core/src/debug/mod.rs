//! Debug information, as DWARF 4 or 5.
//!
//! Each function's scopes and variables are worked out by the thread that compiles it. The module
//! then becomes one compile unit, which has whatever those and its variables lead to.

mod entries;
mod expressions;
mod functions;
mod output;
mod plan;
mod scopes;

pub(crate) use plan::{FunctionInfo, Plan};

use isel_ir::{DebugId, DebugInfo, DebugNode, Entity, Module};
use isel_mc::Subtarget;
use isel_mc::lines::Files;
use rustc_hash::FxHashMap;

/// What a module's functions share.
pub(crate) struct ModuleInfo {
    version: u16,
    unit: DebugId,
    /// Without it there are only lines, and the functions that they are in.
    is_full: bool,
    pub files: Files,
    file_numbers: FxHashMap<DebugId, u32>,
}

impl ModuleInfo {
    /// Whether the module asks for debug information.
    pub fn is_asked(module: &Module<'_>) -> bool {
        main_unit(&module.debug).is_some()
    }

    /// `None` if it asks for none, or if the target's objects cannot hold it.
    pub fn new(module: &Module<'_>, subtarget: &Subtarget) -> Option<Self> {
        let (debug, (unit, entity)) = (&module.debug, main_unit(&module.debug)?);
        subtarget.output().elf.filter(|_| {
            subtarget.relocates_data(4) && subtarget.relocates_data(subtarget.pointer().bytes())
        })?;
        let version = if module.int_flag("Dwarf Version").is_some_and(|version| version >= 5) {
            5
        } else {
            4
        };

        let path = |file: Option<&Entity<'_>>| {
            let file = file.filter(|file| !file.name.is_empty());
            file.map_or((Vec::new(), b"<unknown>".to_vec()), |file| {
                (until_nul(&file.linkage_name).into(), until_nul(&file.name).into())
            })
        };
        let main = path(debug.entity(entity.file));
        let mut files =
            Files::from_iter((i64::from(version < 5)..=1).map(|number| (number, main.clone())));
        let (mut numbers, mut file_numbers) =
            (FxHashMap::from_iter([(main, 1)]), FxHashMap::default());
        for (id, node) in (0..).map(DebugId).zip(&debug.nodes) {
            if let DebugNode::Entity(file) = node
                && file.tag == gimli::DW_TAG_file_type.0
            {
                file_numbers.insert(id, numbers.len() as u32 + 1);
                let number = *numbers.entry(path(Some(file))).or_insert(file_numbers[&id]);
                file_numbers.insert(id, number);
                files.entry(number.into()).or_insert_with(|| path(Some(file)));
            }
        }
        let is_full =
            debug.units.iter().filter_map(|&unit| debug.entity(unit)).any(|unit| unit.number == 1);
        Some(Self { version, unit, is_full, files, file_numbers })
    }

    /// The line table's comes first.
    pub fn section_names(&self) -> [&'static str; 6] {
        let [ranges, locations] = match self.version {
            5 => [".debug_rnglists", ".debug_loclists"],
            _ => [".debug_ranges", ".debug_loc"],
        };
        [".debug_line", ".debug_str", ".debug_abbrev", ranges, locations, ".debug_info"]
    }

    fn file_number(&self, file: DebugId) -> u32 {
        self.file_numbers.get(&file).copied().unwrap_or(1)
    }
}

fn main_unit<'d, 'a>(debug: &'d DebugInfo<'a>) -> Option<(DebugId, &'d Entity<'a>)> {
    debug
        .units
        .iter()
        .filter_map(|&id| Some((id, debug.entity(id)?)))
        .find(|unit| unit.1.number != 0)
}

/// DWARF's strings end in a zero byte.
fn until_nul(text: &[u8]) -> &[u8] {
    &text[..memchr::memchr(0, text).unwrap_or(text.len())]
}
