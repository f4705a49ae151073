//! The directives from `.fnstart` to `.fnend`, on a machine that has an `UnwindIndex`.

use super::Assembler;
use super::scan::Scanner;
use super::symbols::SymbolId;
use crate::image::Image;
use crate::section::SectionId;
use crate::unwind::index::{self, Entry};
use crate::{Error, Location};
use isel_tables::output::UnwindIndex;

const MAX_INSTRUCTION_BYTES: usize = 1000;

struct Function {
    location: Location,
    start: SymbolId,
    code: SectionId,
    /// `None` if it cannot be unwound.
    instructions: Option<Vec<u8>>,
    personality: Option<SymbolId>,
    is_written: bool,
}

#[derive(Default)]
pub(super) struct Index {
    open: Option<Function>,
    /// Each place, what it names, and whether it holds the distance to that.
    references: Vec<(SymbolId, SymbolId, bool)>,
}

impl Index {
    pub fn unfinished(&self) -> Option<Error> {
        Some(Error::at(self.open.as_ref()?.location, "this has no `.fnend`"))
    }
}

impl Assembler<'_> {
    /// Says whether the directive is one of these.
    pub(super) fn index_directive(
        &mut self,
        name: &str,
        start: Scanner<'_>,
        text: &mut Scanner<'_>,
    ) -> Result<bool, Error> {
        let names =
            [".fnstart", ".fnend", ".cantunwind", ".personality", ".unwind_raw", ".handlerdata"];
        let Some(format) = self.subtarget().unwind_index().filter(|_| names.contains(&name)) else {
            return Ok(false);
        };
        let location = start.location();
        let mut function = match (self.index.open.take(), name) {
            (None, ".fnstart") => {
                let (start, code) = (self.here(location), self.section_id());
                Function {
                    location,
                    start,
                    code,
                    instructions: Some(Vec::new()),
                    personality: None,
                    is_written: false,
                }
            }
            (None, _) => return Err(start.error("no `.fnstart` is open")),
            (Some(_), ".fnstart") => return Err(start.error("the last `.fnstart` is still open")),
            (Some(function), _) => function,
        };
        match (name, &mut function.instructions) {
            (".fnstart", _) => {}
            (".fnend", _) => {
                self.write_entry(format, &mut function, false)?;
                self.sections.switch(function.code);
                return Ok(true);
            }
            _ if function.is_written => {
                return Err(start.error("this must come before `.handlerdata`"));
            }
            (_, None) => return Err(start.error("the function has `.cantunwind`")),
            (".cantunwind", _) => function.instructions = None,
            (".personality", _) => {
                function.personality = Some(self.symbols.named(&text.name()?, location))
            }
            (".unwind_raw", Some(later)) => {
                let mut bytes = Vec::new();
                self.number(text).and_then(|_| text.expect(","))?;
                self.list_of(text, |this, text| {
                    this.number_in(text, 0..=255).map(|byte| bytes.push(byte as u8))
                })?;
                later.splice(..0, bytes);
                if later.len() > MAX_INSTRUCTION_BYTES {
                    return Err(start.error("these are too many instructions for one entry"));
                }
            }
            _ if function.personality.is_none() => {
                return Err(start.error("this needs a `.personality`"));
            }
            _ => self.write_entry(format, &mut function, true)?,
        }
        self.index.open = Some(function);
        Ok(true)
    }

    fn write_entry(
        &mut self,
        format: &UnwindIndex,
        function: &mut Function,
        has_data: bool,
    ) -> Result<(), Error> {
        if std::mem::replace(&mut function.is_written, true) {
            return Ok(());
        }
        let (location, code) =
            (function.location, &self.sections.all[function.code.index()].section);
        let [index, table] = index::sections(format, code, function.code)
            .map(|each| self.sections.find_or_add(each, Some(function.code.0.into())).0);
        let personality = function.personality.filter(|_| function.instructions.is_some());
        let (entry, routine) =
            Entry::new(format, function.instructions.as_deref(), personality.is_some());
        let word = |this: &mut Self, section, word: u32, target: Option<SymbolId>| {
            this.sections.switch(section);
            this.align(4, Some(0), u32::MAX, location)?;
            let place = this.here(location);
            this.index.references.extend(target.map(|target| (place, target, true)));
            this.add_bytes(&this.subtarget().in_order(word.to_le_bytes()), location).map(|()| place)
        };
        let place = word(self, index, 0, Some(function.start))?;
        let routine = routine.map(|name| self.symbols.named(name.as_bytes(), location));
        self.index.references.extend(routine.map(|routine| (place, routine, false)));
        let words = match entry {
            Entry::Short(short) => return word(self, index, short, None).map(drop),
            Entry::Long(words) => {
                words.into_iter().chain((personality.is_some() && !has_data).then_some(0))
            }
        };
        let all = personality
            .map(|symbol| (0, Some(symbol)))
            .into_iter()
            .chain(words.map(|each| (each, None)));
        let places = all
            .map(|(each, target)| word(self, table, each, target))
            .collect::<Result<Vec<_>, _>>()?;
        word(self, index, 0, Some(places[0]))?;
        self.sections.switch(table);
        Ok(())
    }

    pub(super) fn relocate_index(&self, image: &mut Image<'_>) {
        let Some(format) = self.subtarget().unwind_index() else { return };
        for &(place, target, is_distance) in &self.index.references {
            let Some((section, offset)) = self.place(place) else { continue };
            let place = (section, offset as u64);
            match self.place(target).filter(|_| self.symbols[target].is_temporary()) {
                _ if !is_distance => image.add_dependency(place, target.0),
                Some((home, offset)) => {
                    let home = image.section_symbol(home);
                    image.add_index_distance(format, place, (home, offset))
                }
                None => image.add_index_distance(format, place, (target.0, 0)),
            }
        }
    }
}
