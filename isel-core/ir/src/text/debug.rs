//! Reads debug information. The node `!N` is `DebugId(N + 1)`.

use super::*;
use crate::build::BindingParts;
use gimli::constants::*;
use smallvec::SmallVec;
use std::sync::LazyLock;

type Operations = SmallVec<[u64; 8]>;

/// The value of a word such as `DW_TAG_member` or `DIFlagPublic`.
fn named_number(word: &[u8]) -> Option<u64> {
    static WORDS: LazyLock<FxHashMap<Vec<u8>, u64>> = LazyLock::new(|| {
        let wide = (0..0x100).chain(0x4100..0x4110).chain(0x8000..0x8002);
        let wide = wide.flat_map(|n| {
            [DwTag(n).static_string(), DwLang(n).static_string()].map(|name| (name, n))
        });
        let narrow = (0..=u8::MAX).flat_map(|n| {
            [DwAte(n).static_string(), DwOp(n).static_string()].map(|name| (name, n.into()))
        });
        let dwarf = wide.chain(narrow).filter_map(|(name, n)| Some((name?.into(), u64::from(n))));
        let camel = |prefix: &str, name: &str| {
            let words =
                name.split('_').flat_map(|word| [word[..1].into(), word[1..].to_lowercase()]);
            (prefix.to_owned() + &words.collect::<String>()).into_bytes()
        };
        let flags = <DebugFlags as bitflags::Flags>::FLAGS.iter();
        let flags = flags.map(|flag| (camel("DIFlag", flag.name()), flag.value().bits().into()));
        let traits = Traits::all().iter_names();
        let traits = traits.map(|(name, each)| (camel("DISPFlag", name), each.bits().into()));
        let own = [
            ("true", 1),
            ("FullDebug", 1),
            ("LineTablesOnly", 2),
            ("DebugDirectivesOnly", 3),
            ("DW_OP_LLVM_fragment", operations::FRAGMENT),
            ("DW_OP_LLVM_convert", operations::CONVERT),
        ];
        dwarf.chain(flags).chain(traits).chain(own.map(|(name, n)| (name.into(), n))).collect()
    });
    WORDS.get(word).copied()
}

/// The tag of a node that states none.
fn usual_tag(kind: &[u8]) -> Option<u16> {
    let tag = match kind {
        b"DIBasicType" | b"DIDerivedType" | b"DICompositeType" => DW_TAG_base_type,
        b"DICompileUnit" => DW_TAG_compile_unit,
        b"DIEnumerator" => DW_TAG_enumerator,
        b"DIFile" => DW_TAG_file_type,
        b"DIGlobalVariable" | b"DILocalVariable" => DW_TAG_variable,
        b"DIGlobalVariableExpression" => return Some(Entity::VARIABLE_EXPRESSION),
        b"DIImportedEntity" => DW_TAG_imported_module,
        b"DILexicalBlock" => DW_TAG_lexical_block,
        b"DILexicalBlockFile" => return Some(Entity::SCOPE_IN_FILE),
        b"DINamespace" => DW_TAG_namespace,
        b"DISubprogram" => DW_TAG_subprogram,
        b"DISubrange" => DW_TAG_subrange_type,
        b"DISubroutineType" => DW_TAG_subroutine_type,
        b"DITemplateTypeParameter" => DW_TAG_template_type_parameter,
        b"DITemplateValueParameter" => DW_TAG_template_value_parameter,
        _ => return None,
    };
    Some(tag.0)
}

/// `nodes` has each one's number and where it starts. `units` is where `!llvm.dbg.cu` has its list.
pub(super) fn read<'a>(text: &'a [u8], nodes: &[(u32, u32)], units: u32) -> Result<DebugInfo<'a>> {
    let last = nodes.iter().max().copied().unwrap_or_default();
    if last.0 as usize > text.len() {
        return fail(last.1, "the number of this metadata is too large");
    }
    let mut reader = Reader { cursor: Cursor::new(text, units), nodes: Vec::new(), depth: 0 };
    reader.nodes.resize_with(last.0 as usize + 2, DebugNode::default);
    let units = if let DebugNode::List(units) = reader.node()? { units.into() } else { Vec::new() };
    for &(number, start) in nodes {
        reader.cursor = Cursor::new(text, start);
        reader.nodes[number as usize + 1] = reader.node()?;
    }
    Ok(DebugInfo { nodes: reader.nodes, units, variables: Vec::new() })
}

struct Reader<'a> {
    cursor: Cursor<'a>,
    nodes: Vec<DebugNode<'a>>,
    depth: u32,
}

impl<'a> Reader<'a> {
    fn node(&mut self) -> Result<DebugNode<'a>> {
        let mut after = self.cursor;
        after.expect(b'!')?;
        if after.eat(b'{') {
            self.cursor = after;
            let mut items = Vec::new();
            while self.cursor.next_item(items.len(), b'}')? {
                items.push(self.reference()?);
                self.cursor.skip_field()?;
            }
            return Ok(DebugNode::List(items.into()));
        }
        let kind = after.peek_word();
        match (kind, usual_tag(kind)) {
            (b"DILocation", _) => self.cursor.inline_position().map(DebugNode::Position),
            (b"DIExpression", _) => Ok(DebugNode::Expression(self.cursor.operations()?[..].into())),
            (_, Some(tag)) => {
                after.advance(kind.len());
                self.cursor = after;
                Ok(DebugNode::Entity(self.entity(tag)?.into()))
            }
            _ => self.cursor.skip_metadata().map(|()| DebugNode::Missing),
        }
    }

    /// A node's number, or a node. Anything else is left where it is.
    fn reference(&mut self) -> Result<DebugId> {
        if let Some(id) = self.cursor.node_number() {
            return Ok(id);
        }
        self.cursor.eat_word("distinct");
        if self.cursor.peek() != b'!' {
            return Ok(DebugId::NONE);
        }
        if self.depth == limits::MAX_NESTING {
            let limit = limits::MAX_NESTING;
            return fail(
                self.cursor.offset(),
                format!("this nests deeper than the limit of {limit}"),
            );
        }
        self.depth += 1;
        let node = self.node()?;
        self.depth -= 1;
        self.nodes.push(node);
        Ok(DebugId(self.nodes.len() as u32 - 1))
    }

    fn entity(&mut self, tag: u16) -> Result<Entity<'a>> {
        let (mut entity, mut count) = (Entity { tag, ..Entity::default() }, 0);
        self.cursor.expect(b'(')?;
        while let Some(key) = self.cursor.next_key(&mut count)? {
            let mut number = || self.cursor.debug_number().unwrap_or(0);
            match key {
                b"tag" => entity.tag = number() as u16,
                b"encoding" | b"language" => entity.encoding = number() as u16,
                b"flags" => entity.flags |= DebugFlags::from_bits_truncate(number() as u32),
                b"spFlags" => entity.traits |= Traits::from_bits_truncate(number() as u32),
                b"isLocal" => entity.traits.set(Traits::LOCAL_TO_UNIT, number() != 0),
                b"isDefinition" => entity.traits.set(Traits::DEFINITION, number() != 0),
                b"isUnsigned" => entity.traits.set(Traits::UNSIGNED, number() != 0),
                b"exportSymbols" => entity.flags.set(DebugFlags::EXPORT_SYMBOLS, number() != 0),
                b"line" => entity.line = number() as u32,
                b"arg" | b"scopeLine" | b"emissionKind" => entity.number = number() as u32,
                b"virtualIndex" => entity.virtual_index = number() as u32,
                b"align" => entity.align = number() as u32,
                b"size" => entity.size = number() as u64,
                b"offset" | b"lowerBound" => entity.offset = number() as u64,
                b"name" | b"filename" | b"producer" => entity.name = self.cursor.string()?,
                b"linkageName" | b"directory" => entity.linkage_name = self.cursor.string()?,
                b"scope" => entity.scope = self.reference()?,
                b"file" => entity.file = self.reference()?,
                b"type" | b"baseType" => entity.ty = self.reference()?,
                b"elements" | b"types" | b"retainedNodes" | b"globals" => {
                    entity.elements = self.reference()?
                }
                b"templateParams" | b"retainedTypes" => entity.templates = self.reference()?,
                b"declaration" | b"discriminator" | b"enums" | b"var" => {
                    entity.declaration = self.reference()?
                }
                b"extraData" | b"count" | b"value" | b"entity" | b"expr" | b"imports"
                | b"containingType" | b"vtableHolder" => {
                    entity.extra = self.reference()?;
                    entity.value = self.cursor.debug_number();
                }
                _ => {}
            }
            self.cursor.skip_field()?;
        }
        Ok(entity)
    }
}

impl<'a> Cursor<'a> {
    /// `!N`, if it is here.
    #[inline]
    pub fn node_number(&mut self) -> Option<DebugId> {
        let (number, end) = self.peek_digits(1);
        let id = DebugId((number as u32).wrapping_add(1));
        (self.peek() == b'!' && end > 1).then(|| self.advance(end)).map(|()| id)
    }

    /// Steps past `key:`, or past the closing parenthesis.
    #[inline]
    fn next_key(&mut self, count: &mut usize) -> Result<Option<&'a [u8]>> {
        if !self.next_item(std::mem::replace(count, 1), b')')? {
            return Ok(None);
        }
        let key = self.peek_word();
        self.advance(key.len());
        self.expect(b':').map(|()| Some(key))
    }

    /// Skips what is left of an item in a list.
    #[inline]
    fn skip_field(&mut self) -> Result<()> {
        while !matches!(self.peek(), b',' | b')' | b'}') {
            self.skip_item()?;
        }
        Ok(())
    }

    /// A number, perhaps after an integer type, or names with `|` between them.
    #[inline]
    fn debug_number(&mut self) -> Option<i128> {
        if let (value, end @ 1..19) = self.peek_digits(0) {
            self.advance(end);
            return Some(value.into());
        }
        let mut bits = 128;
        if let [b'i', b'1'..=b'9', ..] = self.rest() {
            bits = self.peek_digits(1).0.min(128);
            self.advance(self.peek_word().len());
        }
        let word = str::from_utf8(self.peek_word()).ok()?;
        if let Ok(number) = word.parse::<i128>().or(word.parse::<u128>().map(|n| n as i128)) {
            self.advance(word.len());
            return Some(number);
        }
        let mut all = None;
        while self.peek().is_ascii_uppercase() || self.at_word("true") || self.at_word("false") {
            let word = self.peek_word();
            *all.get_or_insert(0) |= i128::from(named_number(word).unwrap_or(0));
            self.advance(word.len());
            self.eat(b'|');
        }
        all.map(|number| number << (128 - bits) >> (128 - bits))
    }

    /// `!DILocation(...)`
    fn inline_position(&mut self) -> Result<Position> {
        let (mut position, mut count) = (Position::default(), 0);
        self.skip_token()?;
        self.expect(b'(')?;
        while let Some(key) = self.next_key(&mut count)? {
            match key {
                b"line" => position.line = self.debug_number().unwrap_or(0) as u32,
                b"column" => position.column = self.debug_number().unwrap_or(0) as u32,
                b"scope" => position.scope = self.node_number().unwrap_or_default(),
                b"inlinedAt" => position.inlined_at = self.node_number().unwrap_or_default(),
                _ => {}
            }
            self.skip_field()?;
        }
        Ok(position)
    }

    /// `!DIExpression(...)`
    fn operations(&mut self) -> Result<Operations> {
        let mut all = Operations::new();
        self.expect_word("!DIExpression")?;
        self.expect(b'(')?;
        while self.next_item(all.len(), b')')? {
            all.push(match self.peek() {
                b'0'..=b'9' => self.number()?,
                _ => self.keyword(named_number).unwrap_or(operations::UNKNOWN),
            });
            self.skip_field()?;
        }
        Ok(all)
    }
}

impl Parser<'_, '_> {
    /// The node after `!dbg`.
    #[inline]
    pub(super) fn position(&mut self) -> Result<Option<Position>> {
        match self.cursor.node_number() {
            Some(id) => Ok(self.b.module().debug.position(id)),
            None if self.cursor.at_word("!DILocation") => self.cursor.inline_position().map(Some),
            None => self.cursor.skip_metadata().map(|()| None),
        }
    }

    /// The operands of `#dbg_KIND` or of `llvm.dbg.KIND`, from the opening parenthesis. Says whether
    /// they have made a binding.
    pub(super) fn binding(&mut self, kind: &[u8]) -> Result<bool> {
        if !self.b.has_debug_info() || !matches!(kind, b"value" | b"declare" | b"assign") {
            return self.cursor.skip_group().map(|_| false);
        }
        self.cursor.advance(1);
        let (value, variable, expression) =
            (self.bound_value()?, self.next_node()?, self.next_expression()?);
        let kind = match kind {
            b"value" => BindingKind::Value,
            b"declare" => BindingKind::Address,
            _ => {
                let id = self.next_node()?;
                let address = self.cursor.expect(b',').and_then(|()| self.bound_value())?;
                let is_at_start = self.next_expression()?.is_empty();
                BindingKind::Assignment { id, address, is_at_start }
            }
        };
        self.b.bind(
            self.b.next_instruction(),
            BindingParts { kind, variable, value, expression: &expression },
        );
        if self.cursor.eat(b',')
            && let Some(position) = self.position()?
        {
            self.b.place_binding(position);
        }
        self.cursor.expect(b')').map(|()| true)
    }

    fn bound_value(&mut self) -> Result<Option<Value>> {
        self.cursor.eat_word("metadata");
        match self.cursor.peek() {
            b'!' => self.cursor.skip_metadata().map(|()| None),
            _ => self.typed_operand().map(|operand| Some(operand.value)),
        }
    }

    fn next_node(&mut self) -> Result<DebugId> {
        self.cursor.expect(b',')?;
        self.cursor.eat_word("metadata");
        let id = self.cursor.node_number().unwrap_or_default();
        self.cursor.skip_field().map(|()| id)
    }

    fn next_expression(&mut self) -> Result<Operations> {
        self.cursor.expect(b',')?;
        self.cursor.eat_word("metadata");
        match self.cursor.node_number() {
            Some(id) => Ok(self.b.module().debug.expression(id).into()),
            None => self.cursor.operations(),
        }
    }
}
