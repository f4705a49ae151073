//! The table in which a personality routine finds a function's landing pads, as the Itanium C++ ABI's
//! users read it. Its fields have fixed sizes, so that text and bytes need no relaxation.

use crate::Subtarget;
use crate::code::{Code, Label, Symbol};
use crate::leb::leb;
use crate::section::SectionId;
use crate::stream::{Address, Data, DataFixup, Piece};
use gimli::constants::*;
use rustc_hash::FxHashMap;

/// How a table or a common entry names a word that holds an address.
pub(crate) const THROUGH_POINTER: u8 = DW_EH_PE_indirect.0 | NEARBY;
pub(crate) const NEARBY: u8 = DW_EH_PE_pcrel.0 | DW_EH_PE_sdata4.0;

/// The labels of a function's own data.
pub(crate) const TABLE: Symbol = Symbol::Unwinding(0);
pub(crate) const TYPE_POINTERS: Symbol = Symbol::Unwinding(1);

/// What a function's landing pads ask for.
#[derive(Clone, Debug, Default)]
pub struct Handlers {
    /// The symbol of each type, or `None` for any type. The one numbered 1 comes first.
    pub types: Vec<Option<u32>>,
    pub pads: Vec<Pad>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pad {
    pub clauses: Vec<Clause>,
    pub is_cleanup: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Clause {
    Catch(u32),
    /// The pad is for any type but these.
    Filter(Vec<u32>),
}

struct Writer<'a> {
    subtarget: &'a Subtarget,
    data: Data<'static>,
    size: i64,
}

impl Writer<'_> {
    fn bytes(&mut self, bytes: &[u8]) {
        self.size += bytes.len() as i64;
        match self.data.pieces.last_mut() {
            Some(Piece::Bytes(last)) => last.to_mut().extend_from_slice(bytes),
            _ => self.data.pieces.push(Piece::Bytes(bytes.to_vec().into())),
        }
    }

    fn word(&mut self, fixup: Option<DataFixup>) {
        let Some(fixup) = fixup else { return self.bytes(&[0; 4]) };
        self.size += 4;
        self.data.pieces.push(Piece::Fixup(fixup));
    }

    fn distance(&mut self, from: Label, to: Option<Label>) {
        let minus = Some(Address::Label(from));
        self.word(to.map(|to| DataFixup { minus, ..DataFixup::new(4, Address::Label(to)) }));
    }

    /// `index` is the type's place in the list.
    fn type_entry(&mut self, index: usize, symbol: Option<u32>) {
        let to = |symbol| DataFixup::new(4, Address::Symbol(symbol));
        self.word(symbol.map(|symbol| match self.subtarget.unwind_index() {
            Some(format) => {
                DataFixup { modifier: Some(format.type_modifier), ..to(Symbol::Global(symbol)) }
            }
            None => {
                let addend = index as i64 * i64::from(self.subtarget.pointer().bytes()) - self.size;
                DataFixup { minus: Some(Address::Symbol(TABLE)), addend, ..to(TYPE_POINTERS) }
            }
        }));
    }
}

fn unsigned(value: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    leb(value as i64, false, 1, &mut bytes);
    bytes
}

impl Handlers {
    /// The table, and the pointers to its types if it needs any. `sections` are for those two.
    pub fn table(
        &self,
        subtarget: &Subtarget,
        code: &Code,
        sections: [SectionId; 2],
        location: u32,
    ) -> (Data<'static>, Option<Data<'static>>) {
        let has_index = subtarget.unwind_index().is_some();
        let (actions, firsts, filters) = self.actions(has_index);
        let data = |label, section, align| Data {
            label: Some(label),
            location,
            section,
            align,
            pieces: Default::default(),
        };
        let mut writer = Writer { subtarget, data: data(TABLE, sections[0], 4), size: 0 };
        let action =
            |pad: Option<(Label, u32)>| unsigned(pad.map_or(0, |pad| firsts[pad.1 as usize]));
        let ranges_size = code.call_ranges.iter().map(|range| 12 + action(range.pad).len()).sum();
        let ranges_head = [&[DW_EH_PE_udata4.0][..], &unsigned(ranges_size)].concat();

        // The types end at a multiple of four, and the distance to there always takes four bytes.
        let has_types = !self.types.is_empty() || !filters.is_empty();
        let before_types = ranges_head.len() + ranges_size + actions.len();
        let padding =
            if has_types { (6 + before_types).next_multiple_of(4) - (6 + before_types) } else { 0 };
        let mut head = vec![DW_EH_PE_omit.0; 2];
        if has_types {
            head[1] = if has_index { DW_EH_PE_absptr.0 } else { THROUGH_POINTER };
            leb((before_types + padding + 4 * self.types.len()) as i64, false, 4, &mut head);
        }
        writer.bytes(&[head, ranges_head].concat());
        let [start, end] = code.bounds.expect("a function with handlers has bounds");
        let ends = code.call_ranges.iter().skip(1).map(|next| next.start).chain([end]);
        for (range, end) in code.call_ranges.iter().zip(ends) {
            writer.distance(start, Some(range.start));
            writer.distance(range.start, Some(end));
            writer.distance(start, range.pad.map(|pad| pad.0));
            writer.bytes(&action(range.pad));
        }
        writer.bytes(&[actions, vec![0; padding]].concat());
        self.types
            .iter()
            .enumerate()
            .rev()
            .for_each(|(index, &symbol)| writer.type_entry(index, symbol));
        for number in filters {
            match number.checked_sub(1) {
                _ if !has_index => writer.bytes(&unsigned(number)),
                index => writer.type_entry(0, index.and_then(|index| self.types[index])),
            }
        }

        let width = subtarget.pointer().bytes() as u8;
        let pointer = |symbol: &Option<u32>| match *symbol {
            Some(symbol) => {
                Piece::Fixup(DataFixup::new(width, Address::Symbol(Symbol::Global(symbol))))
            }
            None => Piece::Zeros(width.into()),
        };
        let pointers = (!has_index && self.types.iter().any(Option::is_some)).then(|| Data {
            pieces: self.types.iter().map(pointer).collect(),
            ..data(TYPE_POINTERS, sections[1], width.into())
        });
        (writer.data, pointers)
    }

    /// The chains of actions, one more than the offset of each pad's, and the types of the filters,
    /// with a zero after each. A filter's place there is counted in `words`, or else in bytes.
    fn actions(&self, words: bool) -> (Vec<u8>, Vec<usize>, Vec<usize>) {
        let (mut actions, mut filters, mut filters_size) = (Vec::new(), Vec::new(), 0);
        let mut known = FxHashMap::default();
        let mut chain = |pad: &Pad| {
            let start = if pad.clauses.is_empty() { 0 } else { actions.len() + 1 };
            for (index, clause) in pad.clauses.iter().enumerate() {
                let selector = match clause {
                    Clause::Catch(number) => i64::from(*number),
                    Clause::Filter(numbers) => {
                        let selector = -1 - filters_size as i64;
                        for number in numbers.iter().map(|&each| each as usize).chain([0]) {
                            filters_size += if words { 1 } else { unsigned(number).len() };
                            filters.push(number);
                        }
                        selector
                    }
                };
                leb(selector, true, 1, &mut actions);
                // The distance to the next action, which follows at once.
                let is_last = index + 1 == pad.clauses.len();
                actions.extend_from_slice(if !is_last {
                    &[1]
                } else if pad.is_cleanup {
                    &[1, 0, 0]
                } else {
                    &[0]
                });
            }
            start
        };
        let firsts =
            self.pads.iter().map(|pad| *known.entry(pad).or_insert_with(|| chain(pad))).collect();
        (actions, firsts, filters)
    }
}
