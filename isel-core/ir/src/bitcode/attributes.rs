//! Attributes and calling conventions. Each number stands for a keyword of the text.

use super::*;
use crate::attribute_names::{ParamAttr, function_attr, param_attr};

/// In the order of their numbers, from 1.
const KEYWORDS: &str = "align alwaysinline byval inlinehint inreg minsize naked nest noalias \
    nobuiltin nocapture noduplicate noimplicitfloat noinline nonlazybind noredzone noreturn nounwind \
    optsize readnone readonly returned returns_twice signext alignstack ssp sspreq sspstrong sret \
    sanitize_address sanitize_thread sanitize_memory uwtable zeroext builtin cold optnone inalloca \
    nonnull jumptable dereferenceable dereferenceable_or_null convergent safestack argmemonly \
    swiftself swifterror norecurse inaccessiblememonly inaccessiblemem_or_argmemonly allocsize \
    writeonly speculatable strictfp sanitize_hwaddress nocf_check optforfuzzing shadowcallstack \
    speculative_load_hardening immarg willreturn nofree nosync sanitize_memtag preallocated nomerge \
    null_pointer_is_valid noundef byref mustprogress nocallback hot noprofile vscale_range swiftasync \
    nosanitize_coverage elementtype disable_sanitizer_instrumentation nosanitize_bounds allocalign \
    allocptr allockind presplitcoroutine fn_ret_thunk_extern skipprofile memory nofpclass optdebug \
    writable coro_only_destroy_when_complete dead_on_unwind range sanitize_numerical_stability \
    initializes hybrid_patchable sanitize_realtime sanitize_realtime_blocking coro_elide_safe noext \
    nodivergencesource sanitize_type captures dead_on_return sanitize_alloc_token \
    nocreateundeforpoison";

/// One convention on each line: its number, and its keyword.
const CONVENTIONS: &str = include_str!("conventions.txt");

/// What a group is for. Any other number is one more than a parameter's.
const FUNCTION: u64 = u32::MAX as u64;
const RESULT: u64 = 0;

#[inline]
pub(super) fn convention(number: u64) -> CallConv {
    match number {
        0 => CallConv::C,
        8 => CallConv::FAST,
        _ => {
            let number = number.to_string();
            let mut lines = CONVENTIONS.lines().filter_map(|line| line.split_once(' '));
            let name = lines.find(|line| line.0 == number).map(|line| line.1.to_owned());
            CallConv::named(name.unwrap_or(format!("cc{number}")).as_bytes()).expect("it is short")
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct AttributeList {
    pub function: AttrsId,
    pub result: ParamAttrs,
    /// By the parameter's place, in order. Most parameters have none that matter.
    parameters: Vec<(u64, ParamAttrs)>,
}

impl AttributeList {
    #[inline]
    pub fn parameter(&self, index: usize) -> ParamAttrs {
        let found = self.parameters.binary_search_by_key(&(index as u64), |each| each.0);
        found.map(|at| self.parameters[at].1).unwrap_or_default()
    }
}

#[derive(Clone, Copy)]
enum Group {
    Function(AttrsId),
    Other(u64, ParamAttrs),
}

enum Attribute {
    /// With its number, or that of its type.
    Keyword(&'static str, u64),
    String(String, String),
}

impl<'a> Source<'a> {
    pub(super) fn read_attributes(
        &mut self,
        outline: &Outline<'a>,
        builder: &mut ModuleBuilder<'a>,
    ) -> Result<()> {
        let (keywords, mut record) = (Vec::from_iter(KEYWORDS.split(' ')), Record::default());
        let mut groups = FxHashMap::default();
        for start in outline.blocks(block::ATTRIBUTE_GROUPS) {
            let mut block = start.open(&self.info);
            while block.next_record(&mut record)? {
                let (attributes, at) = (attributes(&record, &keywords)?, record.location);
                let group = match record.get(1) {
                    FUNCTION => {
                        let sets = &mut builder.module.attribute_sets;
                        sets.push(of_function(attributes, at)?);
                        Group::Function(AttrsId(sets.len() as u32 - 1))
                    }
                    place => Group::Other(
                        place,
                        self.of_parameter(attributes, at, &mut builder.builder(&Nameless))?,
                    ),
                };
                groups.insert(record.get(0), group);
            }
        }
        self.attribute_lists.push(AttributeList::default());
        for start in outline.blocks(block::ATTRIBUTE_LISTS) {
            let mut block = start.open(&self.info);
            while block.next_record(&mut record)? {
                let mut list = AttributeList::default();
                for number in &record.fields {
                    match groups.get(number).copied() {
                        None => {
                            return damaged(record.location, "a group of attributes is missing");
                        }
                        Some(Group::Function(id)) => list.function = id,
                        Some(Group::Other(_, attrs)) if attrs == ParamAttrs::default() => {}
                        Some(Group::Other(RESULT, attrs)) => list.result = attrs,
                        Some(Group::Other(place, attrs)) => {
                            list.parameters.push((place - 1, attrs))
                        }
                    }
                }
                list.parameters.sort_by_key(|each| each.0);
                self.attribute_lists.push(list);
            }
        }
        Ok(())
    }

    fn of_parameter(
        &self,
        attributes: Vec<Attribute>,
        at: Location,
        b: &mut Builder<'_, '_>,
    ) -> Result<ParamAttrs> {
        let (mut attrs, mut copied) = (ParamAttrs::default(), None);
        for attribute in attributes {
            match attribute {
                Attribute::String(key, _) => {
                    b.mention(MentionKind::ParameterAttribute, key.as_bytes(), at)
                }
                Attribute::Keyword(word, value) => match param_attr(word.as_bytes()) {
                    None => return unsupported(at, &format!("`{word}` on a parameter")),
                    Some(ParamAttr::Align) => attrs.align = Some(in_bytes(value, at)?),
                    Some(ParamAttr::StackAlign) => attrs.stack_align = Some(in_bytes(value, at)?),
                    Some(ParamAttr::Flag(ParamFlags::BYVAL)) => copied = Some(self.ty(value, at)?),
                    Some(ParamAttr::Flag(flag)) => attrs.flags |= flag,
                    Some(ParamAttr::Ignored) => {}
                },
            }
        }
        copied.map_or(Ok(()), |ty| b.pass_by_value(&mut attrs, (ty, at))).map(|()| attrs)
    }
}

fn of_function<'a>(attributes: Vec<Attribute>, location: Location) -> Result<FnAttrs<'a>> {
    let mut attrs = FnAttrs::default();
    for attribute in attributes {
        match attribute {
            Attribute::String(key, value) => {
                attrs.strings.push(StringAttr { key: key.into(), value: value.into(), location })
            }
            Attribute::Keyword("alignstack", bytes) => {
                attrs.stack_align = Some(in_bytes(bytes, location)?)
            }
            // The top byte is a version.
            Attribute::Keyword("memory", effects) if effects << 8 == 0 => {
                attrs.flags |= FnFlags::READNONE
            }
            Attribute::Keyword(word, _) => match function_attr(word.as_bytes()) {
                Some(flags) => attrs.flags |= flags,
                None => return unsupported(location, &format!("`{word}` on a function")),
            },
        }
    }
    Ok(attrs)
}

fn in_bytes(bytes: u64, location: Location) -> Result<Align> {
    let message = || format!("an alignment must be a power of two, at most {}", limits::MAX_ALIGN);
    Align::from_bytes(bytes).map_or_else(|| fail(location, message()), Ok)
}

/// The fields that hold `count` ranges, which start with their width.
pub(super) fn range_fields(fields: &[u64], count: u64) -> Option<usize> {
    let is_wide = *fields.first()? > 64;
    (0..count).try_fold(1usize, |used, _| {
        let first = *fields.get(used)?;
        // A wide range starts with the number of words in each bound.
        let more = if is_wide { 1 + (first >> 32) + (first & 0xffff_ffff) } else { 2 };
        used.checked_add(more.try_into().ok()?)
    })
}

fn attributes(record: &Record<'_>, keywords: &[&'static str]) -> Result<Vec<Attribute>> {
    let (mut rest, mut found) = (record.fields.get(2..).unwrap_or_default(), Vec::new());
    let malformed = || damaged(record.location, "an attribute is malformed");
    while let [form, fields @ ..] = rest {
        let used = if matches!(form, 3 | 4) {
            let mut strings = fields.split(|&letter| letter == 0);
            let key = strings.next().unwrap_or_default();
            let value = strings.next().filter(|_| *form == 4);
            found.push(Attribute::String(text_of(key), text_of(value.unwrap_or_default())));
            Some(key.len() + 1 + value.map_or(0, |value| value.len() + 1))
        } else {
            let [kind, operands @ ..] = fields else { return malformed() };
            let Some(word) = keywords.get(kind.wrapping_sub(1) as usize) else {
                return unsupported(record.location, &format!("the attribute numbered {kind}"));
            };
            found.push(Attribute::Keyword(word, operands.first().copied().unwrap_or(0)));
            match (form, operands) {
                (0 | 5, _) => Some(1),
                (1 | 6, _) => Some(2),
                (7, _) => range_fields(operands, 1).map(|used| 1 + used),
                (8, [count, ranges @ ..]) => range_fields(ranges, *count).map(|used| 2 + used),
                _ => None,
            }
        };
        let Some(after) = used.and_then(|used| fields.get(used..)) else { return malformed() };
        rest = after;
    }
    Ok(found)
}
