//! Metadata. All of it becomes [`DebugNode`]s, and the one numbered N is `DebugId(N + 1)`.
//!
//! Each body goes on from the module's numbers with its own. In a module with debug information,
//! those are all read at the start and shifted apart, since types and scopes are among them.

use super::*;
use gimli::constants::*;
use std::borrow::Cow;

const VALUE: u32 = 2;
const NODE: u32 = 3;
const NAME: u32 = 4;
const DISTINCT_NODE: u32 = 5;
const KIND: u32 = 6;
const LOCATION: u32 = 7;
const NAMED_NODE: u32 = 10;
const SUBRANGE: u32 = 13;
const ENUMERATOR: u32 = 14;
const BASIC_TYPE: u32 = 15;
const FILE: u32 = 16;
const DERIVED_TYPE: u32 = 17;
const COMPOSITE_TYPE: u32 = 18;
const SUBROUTINE_TYPE: u32 = 19;
const COMPILE_UNIT: u32 = 20;
const SUBPROGRAM: u32 = 21;
const LEXICAL_BLOCK: u32 = 22;
const LEXICAL_BLOCK_FILE: u32 = 23;
const NAMESPACE: u32 = 24;
const TEMPLATE_TYPE: u32 = 25;
const TEMPLATE_VALUE: u32 = 26;
const GLOBAL_VARIABLE: u32 = 27;
const LOCAL_VARIABLE: u32 = 28;
const EXPRESSION: u32 = 29;
const IMPORTED_ENTITY: u32 = 31;
const STRINGS: u32 = 35;
const SYMBOL_ATTACHMENTS: u32 = 36;
const VARIABLE_EXPRESSION: u32 = 37;
const INDEX_OFFSET: u32 = 38;
const INDEX: u32 = 39;

/// The nodes that a reader can see.
#[derive(Clone, Copy)]
pub(super) struct Nodes<'n, 'a> {
    pub source: &'n Source<'n>,
    pub shared: &'n [DebugNode<'a>],
    /// They follow the shared ones.
    pub own: &'n [DebugNode<'a>],
    /// What is added to a body's own numbers.
    pub shift: u32,
}

impl<'n, 'a> Nodes<'n, 'a> {
    /// From one more than a node's number, or 0 for none.
    #[inline]
    pub fn id(&self, field: u64) -> DebugId {
        let is_own = field > self.source.metadata_count.into();
        DebugId((field as u32).wrapping_add(if is_own { self.shift } else { 0 }))
    }

    #[inline]
    pub fn get(&self, id: DebugId) -> &'n DebugNode<'a> {
        let own = || self.own.get(id.index() - self.shared.len());
        self.shared.get(id.index()).or_else(own).unwrap_or(&DebugNode::Missing)
    }

    pub fn list(&self, id: DebugId) -> &'n [DebugId] {
        if let DebugNode::List(list) = self.get(id) { list } else { &[] }
    }

    pub fn text(&self, id: DebugId) -> Option<&'a [u8]> {
        if let DebugNode::Text(text) = self.get(id) { Some(text) } else { None }
    }

    fn integer(&self, id: DebugId) -> Option<i128> {
        let DebugNode::Value(_, number) = *self.get(id) else { return None };
        self.source.integer(number.into())
    }

    /// The weights in a `!prof` node, if it has `count` of them.
    pub fn branch_weights(&self, id: DebugId, count: usize) -> Option<Vec<u32>> {
        let (_, items) = self
            .list(id)
            .split_first()
            .filter(|each| self.text(*each.0) == Some(b"branch_weights"))?;
        let weights =
            Vec::from_iter(items.iter().filter_map(|&each| Some(self.integer(each)? as u32)));
        (weights.len() == count).then_some(weights)
    }

    fn node(&self, record: &Record<'a>) -> DebugNode<'a> {
        let field = |index| record.get(index);
        match record.code {
            VALUE => DebugNode::Value(field(0) as u32, field(1) as u32),
            NODE | DISTINCT_NODE => {
                DebugNode::List(record.fields.iter().map(|&each| self.id(each)).collect())
            }
            LOCATION => DebugNode::Position(Position {
                line: field(1) as u32,
                column: field(2) as u32,
                scope: self.id(field(3).wrapping_add(1)),
                inlined_at: self.id(field(4)),
            }),
            EXPRESSION => DebugNode::Expression(record.fields.get(1..).unwrap_or_default().into()),
            _ => self
                .entity(record)
                .map_or(DebugNode::Missing, |each| DebugNode::Entity(each.into())),
        }
    }

    /// Strings and constants come before the nodes that name them.
    fn entity(&self, record: &Record<'a>) -> Option<Entity<'a>> {
        let field = |index| record.get(index);
        let (id, small) = (|index| self.id(field(index)), |index| field(index) as u32);
        let text = |index| Cow::from(self.text(id(index)).unwrap_or_default());
        let flags = |index| DebugFlags::from_bits_truncate(small(index));
        let has = |bit: u64| field(0) & bit != 0;
        let bits = |index, is_node| {
            if is_node { self.integer(id(index)).unwrap_or(0) as u64 } else { field(index) }
        };
        let of = |tag: DwTag| Entity { tag: tag.0, ..Entity::default() };
        let stated = || of(DwTag(field(1) as u16));
        let traits =
            |all: &[(Traits, bool)]| all.iter().filter(|each| each.1).map(|each| each.0).collect();
        let with_extra = |index, entity: Entity<'a>| match self.integer(id(index)) {
            Some(value) => Entity { value: Some(value), ..entity },
            None => Entity { extra: id(index), ..entity },
        };
        let member_or_composite = |has_size_nodes| Entity {
            name: text(2),
            file: id(3),
            line: small(4),
            scope: id(5),
            ty: id(6),
            size: bits(7, has_size_nodes),
            align: small(8),
            offset: bits(9, has_size_nodes),
            flags: flags(10),
            ..stated()
        };
        Some(match record.code {
            SUBRANGE => with_extra(1, Entity { offset: bits(2, true), ..of(DW_TAG_subrange_type) }),
            ENUMERATOR => {
                let (value, unused) = (
                    constants::wide_integer(record.fields.get(3..)?),
                    128 - field(1).clamp(1, 128),
                );
                let value = Some(if has(2) { value } else { value << unused >> unused });
                Entity {
                    name: text(2),
                    value,
                    traits: traits(&[(Traits::UNSIGNED, has(2))]),
                    ..of(DW_TAG_enumerator)
                }
            }
            BASIC_TYPE => Entity {
                name: text(2),
                size: bits(3, has(2)),
                align: small(4),
                encoding: field(5) as u16,
                ..stated()
            },
            FILE => Entity { name: text(1), linkage_name: text(2), ..of(DW_TAG_file_type) },
            DERIVED_TYPE => with_extra(11, member_or_composite(has(2))),
            COMPOSITE_TYPE => Entity {
                elements: id(11),
                extra: id(13),
                templates: id(14),
                declaration: id(16),
                ..member_or_composite(has(4))
            },
            SUBROUTINE_TYPE => {
                Entity { flags: flags(1), elements: id(2), ..of(DW_TAG_subroutine_type) }
            }
            COMPILE_UNIT => Entity {
                encoding: field(1) as u16,
                file: id(2),
                name: text(3),
                number: small(8),
                declaration: id(9),
                templates: id(10),
                elements: id(12),
                extra: id(13),
                ..of(DW_TAG_compile_unit)
            },
            SUBPROGRAM => Entity {
                scope: id(1),
                name: text(2),
                linkage_name: text(3),
                file: id(4),
                line: small(5),
                ty: id(6),
                number: small(7),
                extra: id(8),
                traits: Traits::from_bits_truncate(small(9)),
                virtual_index: small(10),
                flags: flags(11),
                templates: id(13),
                declaration: id(14),
                elements: id(15),
                ..of(DW_TAG_subprogram)
            },
            LEXICAL_BLOCK => {
                Entity { scope: id(1), file: id(2), line: small(3), ..of(DW_TAG_lexical_block) }
            }
            LEXICAL_BLOCK_FILE => {
                Entity { scope: id(1), file: id(2), ..of(DwTag(Entity::SCOPE_IN_FILE)) }
            }
            NAMESPACE => {
                let flags = if has(2) { DebugFlags::EXPORT_SYMBOLS } else { DebugFlags::empty() };
                Entity { scope: id(1), name: text(2), flags, ..of(DW_TAG_namespace) }
            }
            TEMPLATE_TYPE => {
                Entity { name: text(1), ty: id(2), ..of(DW_TAG_template_type_parameter) }
            }
            TEMPLATE_VALUE => with_extra(5, Entity { name: text(2), ty: id(3), ..stated() }),
            GLOBAL_VARIABLE => Entity {
                scope: id(1),
                name: text(2),
                linkage_name: text(3),
                file: id(4),
                line: small(5),
                ty: id(6),
                traits: traits(&[
                    (Traits::LOCAL_TO_UNIT, field(7) != 0),
                    (Traits::DEFINITION, field(8) != 0),
                ]),
                declaration: id(9),
                templates: id(10),
                align: small(11),
                ..of(DW_TAG_variable)
            },
            LOCAL_VARIABLE => Entity {
                scope: id(1),
                name: text(2),
                file: id(3),
                line: small(4),
                ty: id(5),
                number: small(6),
                flags: flags(7),
                align: small(8),
                ..of(DW_TAG_variable)
            },
            IMPORTED_ENTITY => Entity {
                scope: id(2),
                extra: id(3),
                line: small(4),
                name: text(5),
                file: id(6),
                ..stated()
            },
            VARIABLE_EXPRESSION => Entity {
                declaration: id(1),
                extra: id(2),
                ..of(DwTag(Entity::VARIABLE_EXPRESSION))
            },
            _ => return None,
        })
    }
}

/// What a block of metadata has besides its nodes.
#[derive(Default)]
pub(super) struct Named {
    lists: Vec<(Vec<u8>, Location, Vec<DebugId>)>,
    attachments: Vec<(Location, Vec<u64>)>,
}

impl<'a> Source<'a> {
    /// Adds a block's nodes to `own`.
    pub(super) fn read_nodes<'n>(
        &self,
        start: BlockStart<'n>,
        (shared, shift): (&[DebugNode<'n>], u32),
        own: &mut Vec<DebugNode<'n>>,
    ) -> Result<Named> {
        let (mut block, mut record) = (start.open(&self.info), Record::default());
        let (mut named, mut name) = (Named::default(), Vec::new());
        while block.next_record(&mut record)? {
            match record.code {
                KIND | INDEX_OFFSET | INDEX => {}
                STRINGS => read_strings(&record, own)?,
                NAME => name = bytes_of(&record.fields),
                NAMED_NODE => {
                    let ids =
                        record.fields.iter().map(|&each| DebugId((each as u32).wrapping_add(1)));
                    named.lists.push((std::mem::take(&mut name), record.location, ids.collect()));
                }
                SYMBOL_ATTACHMENTS => {
                    named.attachments.push((record.location, record.fields.clone()))
                }
                _ => own.push(Nodes { source: self, shared, own, shift }.node(&record)),
            }
        }
        Ok(named)
    }

    pub(super) fn read_metadata(
        &mut self,
        outline: &Outline<'a>,
        builder: &mut ModuleBuilder<'a>,
    ) -> Result<()> {
        let mut own = vec![DebugNode::Missing];
        for start in outline.blocks(block::METADATA) {
            let Named { lists, attachments } = self.read_nodes(start, (&[], 0), &mut own)?;
            for (name, location, list) in lists {
                Nodes { source: self, shared: &[], own: &own, shift: 0 }.heed(
                    &name,
                    location,
                    list,
                    &mut builder.module,
                );
            }
            for (location, fields) in attachments {
                let Some((&number, pairs)) = fields.split_first() else { continue };
                for &[kind, node] in pairs.as_chunks().0 {
                    match (self.attachment_kind(kind, location)?, self.symbol(number)) {
                        (b"dbg", Some(symbol)) if builder.module[symbol].function().is_none() => {
                            builder
                                .module
                                .debug
                                .variables
                                .push((symbol, DebugId((node as u32).wrapping_add(1))))
                        }
                        (kind, _) => builder.builder(&Nameless).mention(
                            MentionKind::Attachment,
                            kind,
                            location,
                        ),
                    }
                }
            }
        }
        self.metadata_count = own.len() as u32 - 1;
        builder.module.debug.nodes = own;
        Ok(())
    }

    pub(super) fn attachment_kind(&self, number: u64, location: Location) -> Result<&[u8]> {
        let kind = self.attachment_kinds.get(&number);
        kind.map_or_else(
            || damaged(location, "a kind of metadata is unknown"),
            |kind| Ok(&kind[..]),
        )
    }
}

impl<'a> Nodes<'_, 'a> {
    /// Acts on named metadata.
    fn heed(&self, name: &[u8], location: Location, list: Vec<DebugId>, module: &mut Module<'a>) {
        let text = |id| self.text(id).map(String::from_utf8_lossy);
        match name {
            b"llvm.dbg.cu" => module.debug.units = list,
            b"llvm.module.flags" => module.flags.extend(list.iter().filter_map(|&flag| {
                let &[_, key, value] = self.list(flag) else { return None };
                let number = self.integer(value).map(|number| FlagValue::Int(number as u64));
                let value =
                    number.or(text(value).map(FlagValue::String)).unwrap_or(FlagValue::Other);
                Some(ModuleFlag { key: text(key)?, value, location })
            })),
            _ if name.ends_with(b".annotations") => {
                for (first, pairs) in list.iter().filter_map(|&each| self.list(each).split_first())
                {
                    let DebugNode::Value(_, number) = *self.get(*first) else { continue };
                    module.annotations.extend(pairs.as_chunks().0.iter().filter_map(
                        |&[key, value]| {
                            let (symbol, value) = (
                                self.source.symbol(number.into())?,
                                self.integer(value).unwrap_or(1) as u64,
                            );
                            Some(Annotation { symbol, key: text(key)?, value, location })
                        },
                    ));
                }
            }
            _ if list.is_empty() => {}
            _ => {
                let (kind, name) =
                    (MentionKind::NamedMetadata, String::from_utf8_lossy(name).into());
                module.mentions.push(Mention { kind, name, location });
            }
        }
    }
}

/// The blob has the strings' lengths, and then their bytes.
fn read_strings<'a>(record: &Record<'a>, nodes: &mut Vec<DebugNode<'a>>) -> Result<()> {
    let malformed = || damaged(record.location, "the strings of the metadata are malformed");
    let Some((lengths, mut rest)) = record.blob.split_at_checked(record.get(1) as usize) else {
        return malformed();
    };
    let mut lengths = Bits::new(lengths, 0);
    for _ in 0..record.get(0) {
        let has_length = lengths.left() > 0;
        let Some((text, after)) =
            rest.split_at_checked(lengths.variable(6) as usize).filter(|_| has_length)
        else {
            return malformed();
        };
        nodes.push(DebugNode::Text(text));
        rest = after;
    }
    Ok(())
}
