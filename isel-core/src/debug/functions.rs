//! The entries for code: where each scope lies, and where each variable is.

use super::entries::Entries;
use super::plan::{FunctionInfo, Whereabouts};
use gimli::constants::*;
use gimli::write::{
    Address, AttributeValue as Value, Expression, Location, LocationList, Range, RangeList,
    UnitEntryId,
};
use isel_ir::DebugId;
use isel_mc::code::Label;
use isel_mc::stream;

/// How a function's labels are written: as offsets from its start if those are known, and else
/// each by its name.
#[derive(Clone, Copy)]
struct Labels<'f> {
    function: u32,
    start: Address,
    offsets: Option<&'f [u32]>,
}

impl Labels<'_> {
    fn offsets(&self, range: [Label; 2]) -> Option<[u64; 2]> {
        self.offsets.map(|all| range.map(|label| all[label.0 as usize].into()))
    }

    fn is_empty(&self, range: [Label; 2]) -> bool {
        self.offsets(range).is_some_and(|[begin, end]| begin == end)
    }
}

impl Entries<'_> {
    fn address(&mut self, function: u32, label: Label) -> Address {
        Address::Symbol {
            symbol: self.symbol_for(stream::Address::Code(function, label), None),
            addend: 0,
        }
    }

    fn ranges(&mut self, labels: Labels<'_>, all: &[[Label; 2]]) -> Vec<Range> {
        let base = labels.offsets.map(|_| Range::BaseAddress { address: labels.start });
        let range = |&range: &[Label; 2]| match labels.offsets(range) {
            Some([begin, end]) => Range::OffsetPair { begin, end },
            None => Range::StartEnd {
                begin: self.address(labels.function, range[0]),
                end: self.address(labels.function, range[1]),
            },
        };
        base.into_iter()
            .chain(all.iter().filter(|&&each| !labels.is_empty(each)).map(range))
            .collect()
    }

    fn set_ranges(&mut self, entry: UnitEntryId, labels: Labels<'_>, all: &[[Label; 2]]) {
        let &[range] = all else {
            let list = RangeList(self.ranges(labels, all));
            let id = self.unit.ranges.add(list);
            return self.set(entry, DW_AT_ranges, Value::RangeListRef(id));
        };
        let low = self.address(labels.function, range[0]);
        let high = match labels.offsets(range) {
            Some([begin, end]) => Value::Udata(end - begin),
            None => Value::Address(self.address(labels.function, range[1])),
        };
        self.set(entry, DW_AT_low_pc, Value::Address(low));
        self.set(entry, DW_AT_high_pc, high);
    }

    fn locations(&mut self, labels: Labels<'_>, all: Vec<([Label; 2], Expression)>) -> Value {
        let base = labels.offsets.map(|_| Location::BaseAddress { address: labels.start });
        let location = |(range, data): ([Label; 2], Expression)| match labels.offsets(range) {
            Some([begin, end]) => Location::OffsetPair { begin, end, data },
            None => Location::StartEnd {
                begin: self.address(labels.function, range[0]),
                end: self.address(labels.function, range[1]),
                data,
            },
        };
        let list = base
            .into_iter()
            .chain(all.into_iter().filter(|each| !labels.is_empty(each.0)).map(location))
            .collect();
        Value::LocationListRef(self.unit.locations.add(LocationList(list)))
    }

    /// A new entry that stands for one copy of what `origin` declares.
    fn add_copy(&mut self, parent: UnitEntryId, tag: DwTag, origin: DebugId) -> UnitEntryId {
        let entry = self.unit.add(parent, tag);
        self.refer(entry, DW_AT_abstract_origin, origin);
        entry
    }

    /// Gives the ranges that the unit has for it.
    pub fn add_function(
        &mut self,
        number: u32,
        function: FunctionInfo,
        offsets: Option<&[u32]>,
    ) -> Vec<Range> {
        let (debug, own) = (self.debug(), &function.scopes[0]);
        let labels =
            Labels { function: number, start: self.address(number, own.ranges[0][0]), offsets };
        // A function that is also inlined shares its declarations, and so must not change them.
        let is_shared = self.inlined.contains(&own.key.0);
        let mut entries: Vec<Option<UnitEntryId>> = vec![None; function.scopes.len()];
        entries[0] = if is_shared {
            Some(self.add_copy(self.unit.root(), DW_TAG_subprogram, own.key.0))
        } else {
            self.entry(own.key.0)
        };
        let mut has_variables = vec![false; function.scopes.len()];
        function
            .variables
            .iter()
            .for_each(|variable| has_variables[variable.scope as usize] = true);
        let mut variables = Vec::from_iter(function.scopes.iter().map(|_| Vec::new()));
        function
            .variables
            .into_iter()
            .filter(|_| self.info.is_full)
            .for_each(|each| variables[each.scope as usize].push(each));

        for ((index, scope), variables) in function.scopes.iter().enumerate().zip(variables) {
            let ((id, inlined_at), parent) = (scope.key, entries[scope.parent as usize]);
            let (Some(parent), Some(entity), false) =
                (parent, debug.entity(id), scope.ranges.is_empty())
            else {
                continue;
            };
            let is_copy = is_shared || inlined_at != DebugId::NONE;
            let entry = match debug.position(inlined_at) {
                _ if index == 0 => parent,
                Some(call) if DwTag(entity.tag) == DW_TAG_subprogram => {
                    let entry = self.add_copy(parent, DW_TAG_inlined_subroutine, id);
                    let file = self.info.file_number(
                        debug.entity(call.scope).map_or(DebugId::NONE, |scope| scope.file),
                    );
                    for (name, number) in [
                        (DW_AT_call_file, file),
                        (DW_AT_call_line, call.line),
                        (DW_AT_call_column, call.column),
                    ] {
                        self.set_number(entry, name, number.into());
                    }
                    entry
                }
                // A block that declares nothing needs no entry, unless others lie in its own.
                _ if is_copy && !has_variables[index] => {
                    entries[index] = Some(parent);
                    continue;
                }
                _ if is_copy => self.unit.add(parent, DW_TAG_lexical_block),
                _ => self.entry(id).unwrap_or(parent),
            };
            entries[index] = Some(entry);
            self.set_ranges(entry, labels, &scope.ranges);
            for variable in variables {
                let is_parameter =
                    debug.entity(variable.id).is_some_and(|entity| entity.number > 0);
                let tag = if is_parameter { DW_TAG_formal_parameter } else { DW_TAG_variable };
                let Some(entry) = (if is_copy {
                    Some(self.add_copy(entry, tag, variable.id))
                } else {
                    self.entry(variable.id)
                }) else {
                    continue;
                };
                let location = match variable.whereabouts {
                    Whereabouts::Unknown => continue,
                    Whereabouts::Fixed(expression) => Value::Exprloc(expression),
                    Whereabouts::Changing(list) => self.locations(labels, list),
                };
                self.set(entry, DW_AT_location, location);
            }
        }
        // With both ends relocated, a function that the linker drops has an empty range.
        self.ranges(Labels { offsets: None, ..labels }, &own.ranges)
    }
}
