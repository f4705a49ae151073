//! The sections that the assembler fills, and the directives that choose one.

use super::Assembler;
use super::instruction::{Value, Values};
use super::scan::{Scanner, quoted};
use super::symbols::{Definition, Sum};
use crate::encode::Site;
use crate::relax::{Filling, Position, Relaxation};
use crate::section::{self, GroupId, Kind, Section, SectionId};
use crate::{Error, Location};
use isel_tables::InstId;
use rustc_hash::FxHashMap;

/// Offsets within a section are 32 bits.
pub(super) const MAX_SECTION_BYTES: u64 = 1 << 31;

/// What a gap is filled with, once its size is known.
pub(super) enum Filler {
    Branch(Box<[Value]>, Location),
    /// With `None`, code is padded with instructions that do nothing.
    Bytes(Option<u8>),
    Leb {
        sum: Sum,
        is_signed: bool,
        location: Location,
    },
}

/// A field of data, or of an instruction, that names a symbol.
pub(super) enum Pending {
    Data { position: Position, bytes: u8, sum: Sum, location: Location },
    Instruction(Site, Sum),
}

pub(super) struct Draft {
    pub section: Section,
    pub align: u64,
    pub fixed: Vec<u8>,
    pub relaxation: Relaxation,
    /// One for each gap.
    pub fillers: Vec<Filler>,
    pub pending: Vec<Pending>,
    /// The most that the gaps can come to.
    pub gap_bytes: u64,
    pub is_used: bool,
}

impl Draft {
    pub fn position(&self) -> Position {
        self.relaxation.position(self.fixed.len())
    }

    pub fn add_gap(
        &mut self,
        filling: Filling,
        filler: Filler,
        most: u64,
        location: Location,
    ) -> Result<(), Error> {
        self.gap_bytes = self.gap_bytes.saturating_add(most);
        if self.gap_bytes.saturating_add(self.fixed.len() as u64) > MAX_SECTION_BYTES {
            self.gap_bytes -= most.min(self.gap_bytes);
            let name = quoted(&self.section.name);
            return Err(Error::at(
                location,
                format!("the section {name} would have more than {MAX_SECTION_BYTES} bytes"),
            ));
        }
        self.relaxation.add_gap(self.fixed.len(), filling);
        self.fillers.push(filler);
        Ok(())
    }

    pub fn add_branch(
        &mut self,
        opcode: InstId,
        form: crate::relax::Form,
        values: Values,
        location: Location,
    ) -> Result<(), Error> {
        let (item, target) =
            (self.fillers.len() as u32, crate::code::Label(self.fillers.len() as u32));
        let filling = Filling::Branch { item, opcode, target, form, has_grown: false };
        self.add_gap(
            filling,
            Filler::Branch(values[..].into(), location),
            size_of::<u128>() as u64,
            location,
        )
    }
}

/// A section's name, its group, and the number that tells it from others with both the same.
type Key = (Vec<u8>, Option<GroupId>, Option<i64>);

pub(super) struct Sections {
    pub all: Vec<Draft>,
    pub groups: Vec<Vec<u8>>,
    group_ids: FxHashMap<Vec<u8>, GroupId>,
    by_key: FxHashMap<Key, SectionId>,
    pub current: SectionId,
    previous: SectionId,
    pushed: Vec<(SectionId, SectionId)>,
}

impl Sections {
    pub fn new() -> Self {
        let (all, groups, group_ids, by_key, pushed) = Default::default();
        let mut sections = Self {
            all,
            groups,
            group_ids,
            by_key,
            current: SectionId::TEXT,
            previous: SectionId::TEXT,
            pushed,
        };
        sections.named(b".text", 0);
        sections.named(b".eh_frame", 0);
        sections.draft().is_used = true;
        sections
    }

    /// The section of this name that is in no group.
    pub fn named(&mut self, name: &[u8], location: Location) -> SectionId {
        self.find_or_add(Section::named(name, None, location), None).0
    }

    /// Also says whether it is new.
    pub fn find_or_add(&mut self, section: Section, unique: Option<i64>) -> (SectionId, bool) {
        let next = SectionId(self.all.len() as u32);
        let id = *self.by_key.entry((section.name.clone(), section.group, unique)).or_insert(next);
        if id == next {
            let (fixed, relaxation, fillers, pending) = Default::default();
            self.all.push(Draft {
                section,
                align: 1,
                fixed,
                relaxation,
                fillers,
                pending,
                gap_bytes: 0,
                is_used: false,
            });
        }
        (id, id == next)
    }

    pub fn draft(&mut self) -> &mut Draft {
        &mut self.all[self.current.index()]
    }

    /// A label at the end of the current section.
    pub fn label(&self) -> Definition {
        Definition::Label(self.current, self.all[self.current.index()].position())
    }

    pub fn switch(&mut self, id: SectionId) {
        self.previous = std::mem::replace(&mut self.current, id);
        self.draft().is_used = true;
    }
}

const FLAGS: [(u8, u32); 8] = [
    (b'a', section::ALLOC),
    (b'w', section::WRITE),
    (b'x', section::EXECUTE),
    (b'M', section::MERGE),
    (b'S', section::STRINGS),
    (b'T', section::TLS),
    (b'R', section::RETAIN),
    (b'e', section::EXCLUDE),
];

impl Assembler<'_> {
    /// Says whether the directive is one about sections.
    pub(super) fn section_directive(
        &mut self,
        name: &str,
        text: &mut Scanner<'_>,
    ) -> Result<bool, Error> {
        let sections = &mut self.sections;
        match name {
            ".text" | ".data" | ".bss" => {
                let id = sections.named(name.as_bytes(), text.location());
                sections.switch(id);
            }
            ".section" => self.section(text)?,
            ".pushsection" => {
                sections.pushed.push((sections.current, sections.previous));
                self.section(text)?;
            }
            ".popsection" => {
                let popped =
                    sections.pushed.pop().ok_or_else(|| text.error("no `.pushsection` is open"))?;
                (sections.current, sections.previous) = popped;
            }
            ".previous" => sections.switch(sections.previous),
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// `name[, "flags"[, @type[, entry size][, group, comdat][, unique, N]]]`
    fn section(&mut self, text: &mut Scanner<'_>) -> Result<(), Error> {
        let start = *text;
        let name = if text.peek() == b'"' {
            text.name()?
        } else {
            let name = text.line().split(|byte| b", \t".contains(byte)).next().unwrap_or_default();
            text.advance(name.len());
            name.into()
        };
        if name.is_empty() || name.contains(&0) {
            return Err(start.expected("a section's name"));
        }
        let (mut section, mut unique) = (Section::named(&name, None, start.location()), None);
        if !section.is_special() {
            section.flags = 0;
        }
        let has_flags = text.eat(b",");
        if has_flags {
            let (place, letters) = (*text, text.string()?);
            let far = self.subtarget().far_sections();
            for letter in letters.iter().filter(|&&letter| letter != b'G') {
                let far = far.filter(|far| far.letter.as_bytes() == [*letter]).map(|far| far.flag);
                let flag =
                    FLAGS.iter().find(|known| known.0 == *letter).map(|known| known.1).or(far);
                section.flags |= flag.ok_or_else(|| {
                    place.error(format!("the flag {} is not supported", quoted(&[*letter])))
                })?;
            }
            if text.eat(b",") {
                section.kind = self.section_type(text)?;
            }
            if section.flags & section::MERGE != 0 {
                text.expect(",")?;
                section.entry_size = self.number_in(text, 1..=i32::MAX.into())? as u32;
            }
            if letters.contains(&b'G') {
                text.expect(",")?;
                let Sections { groups, group_ids, .. } = &mut self.sections;
                section.group = Some(*group_ids.entry(text.name()?).or_insert_with_key(|name| {
                    groups.push(name.clone());
                    GroupId(groups.len() as u32 - 1)
                }));
                text.expect(",").and_then(|()| text.expect("comdat"))?;
            }
            if text.eat(b",") {
                text.expect("unique").and_then(|()| text.expect(","))?;
                unique = Some(self.number(text)?);
            }
        }
        let (flags, entry_size) = (section.flags, section.entry_size);
        let (id, is_new) = self.sections.find_or_add(section, unique);
        self.sections.switch(id);
        let known = &self.sections.draft().section;
        if has_flags && !is_new && (known.flags, known.entry_size) != (flags, entry_size) {
            return Err(
                start.error(format!("the section {} already has other flags", quoted(&name)))
            );
        }
        Ok(())
    }

    fn section_type(&mut self, text: &mut Scanner<'_>) -> Result<Kind, Error> {
        _ = text.eat(b"@") || text.eat(b"%");
        if text.peek().is_ascii_digit() {
            return Ok(Kind::numbered(self.number_in(text, 1..=u32::MAX.into())? as u32));
        }
        let (start, name) = (*text, text.name()?);
        let unwind = self
            .format
            .filter(|_| name == b"unwind")
            .map(|format| Kind::numbered(format.unwind_section_type));
        let named =
            Kind::NAMED.into_iter().find(|known| known.1.as_bytes() == name).map(|known| known.0);
        named.or(unwind).ok_or_else(|| start.expected("a type of section, such as `progbits`"))
    }
}
