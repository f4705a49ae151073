//! The first pass: finds each top-level entity and registers its name, without reading its parts.

use super::*;

/// Where the entities are. Unless stated, an offset is that of the token after the `=`.
#[derive(Default)]
pub(super) struct Outline {
    /// Parallel to the module's symbols.
    pub symbols: Vec<Entity>,
    /// Of each type's name.
    pub types: Vec<u32>,
    pub attribute_groups: Vec<(u32, u32)>,
    pub constructors: Option<u32>,
    pub destructors: Option<u32>,
    pub retained: Option<u32>,
    pub module_flags: Option<u32>,
    pub annotations: Vec<u32>,
    pub debug_units: Option<u32>,
    /// The numbered metadata.
    pub nodes: Vec<(u32, u32)>,
}

pub(super) enum Entity {
    /// A variable or an alias.
    Global(u32),
    /// `start` is at `declare` or `define`.
    Function { start: u32, body: Option<Range<u32>> },
}

/// The module's `target triple`. It reads no further than that, which is usually the fourth line.
pub fn peek_triple(text: &[u8]) -> Option<String> {
    let text = text.get(..limits::MAX_TEXT_BYTES).unwrap_or(text);
    memchr::memmem::find(text, b"triple")?;
    let mut cursor = Cursor::at_start(text);
    while !cursor.at_end() {
        if !cursor.eat_word("target") {
            cursor.skip_item().ok()?;
        } else if cursor.eat_word("triple") && cursor.eat(b'=') {
            return cursor.text_string().ok().filter(|triple| !triple.is_empty()).map(Into::into);
        }
    }
    None
}

impl Cursor<'_> {
    /// Whether the next top-level entity starts here, or the text ends.
    pub fn at_entity(&self) -> bool {
        match self.peek() {
            b'@' | b'%' | b'$' | b'!' | b'^' => {
                let mut after = *self;
                after.skip_token().is_ok() && after.peek() == b'='
            }
            _ => {
                matches!(
                    self.peek_word(),
                    b"define"
                        | b"declare"
                        | b"attributes"
                        | b"module"
                        | b"source_filename"
                        | b"uselistorder"
                        | b"uselistorder_bb"
                ) || self.at_target_entity()
                    || self.at_end()
            }
        }
    }

    /// `target triple` or `target datalayout`, as opposed to the type `target(...)`.
    fn at_target_entity(mut self) -> bool {
        self.eat_word("target") && self.peek() != b'('
    }

    pub fn expect_entity_end(&self) -> Result<()> {
        if self.at_entity() { Ok(()) } else { self.expected("the next top-level entity") }
    }

    /// Returns where it started.
    fn skip_to_entity(&mut self) -> Result<u32> {
        let start = self.offset();
        while !self.at_entity() {
            self.skip_item()?;
        }
        Ok(start)
    }
}

pub(super) fn read<'a>(module: &mut Module<'a>, source: &mut Source<'a>) -> Result<Outline> {
    let text = source.text;
    if text.len() > limits::MAX_TEXT_BYTES {
        return fail(0, format!("the text is over the limit of {} bytes", limits::MAX_TEXT_BYTES));
    }
    let mut reader =
        Reader { cursor: Cursor::at_start(text), module, source, outline: Outline::default() };
    while !reader.cursor.at_end() {
        reader.entity()?;
    }
    reader.find_block_addresses()?;
    Ok(reader.outline)
}

struct Reader<'r, 'a> {
    cursor: Cursor<'a>,
    module: &'r mut Module<'a>,
    source: &'r mut Source<'a>,
    outline: Outline,
}

impl<'a> Reader<'_, 'a> {
    fn entity(&mut self) -> Result<()> {
        let offset = self.cursor.offset();
        match self.cursor.peek() {
            b'@' => self.global(),
            b'!' => self.metadata(),
            b'$' => self.comdat(),
            b'%' => {
                let name = self.defined_name()?;
                self.cursor.expect_word("type")?;
                let definition = self.cursor.skip_to_entity()?;
                if self.source.types.insert(name, (definition, OnceLock::new())).is_some() {
                    return self.redefined(offset);
                }
                self.outline.types.push(offset);
                Ok(())
            }
            // A summary for link-time optimization.
            b'^' => {
                self.defined_name()?;
                self.cursor.skip_token()?;
                self.cursor.expect(b':')?;
                self.cursor.skip_item()
            }
            _ => self.keyword_entity(),
        }
    }

    fn keyword_entity(&mut self) -> Result<()> {
        let (offset, cursor) = (self.cursor.offset(), &mut self.cursor);
        if cursor.eat_word("define") {
            self.function(offset, true)?;
        } else if cursor.eat_word("declare") {
            self.function(offset, false)?;
        } else if cursor.eat_word("attributes") {
            cursor.expect(b'#')?;
            let number = cursor.number()?;
            cursor.expect(b'=')?;
            self.outline.attribute_groups.push((number, cursor.skip_to_entity()?));
        } else if cursor.eat_word("source_filename") {
            cursor.expect(b'=')?;
            self.module.source_filename = Some(cursor.string()?);
        } else if cursor.eat_word("target") {
            self.target()?;
        } else if cursor.eat_word("module") {
            cursor.expect_word("asm")?;
            let line = cursor.string()?;
            if !line.trim_ascii().is_empty() {
                self.module.assembly.push((offset, line));
            }
        } else if cursor.eat_word("uselistorder") || cursor.eat_word("uselistorder_bb") {
            cursor.skip_to_entity()?;
        } else {
            return cursor.expected("a top-level entity of LLVM IR, such as `define`");
        }
        Ok(())
    }

    fn target(&mut self) -> Result<()> {
        let is_triple = self.cursor.eat_word("triple");
        if !is_triple && !self.cursor.eat_word("datalayout") {
            return self.cursor.expected("`triple` or `datalayout`");
        }
        self.cursor.expect(b'=')?;
        let offset = self.cursor.offset();
        let value = self.cursor.text_string()?;
        if value.is_empty() {
            return Ok(());
        }
        if !is_triple {
            self.module.layout = DataLayout::parse(&value).or_else(|why| fail(offset, why))?;
            self.module.layout_location = Some(offset);
        } else if self.module.triple.get_or_insert(value.clone()) != &value {
            return fail(offset, "the module already has another target triple");
        }
        Ok(())
    }

    /// `name =`
    fn defined_name(&mut self) -> Result<Name<'a>> {
        let name = self.cursor.name()?;
        self.cursor.expect(b'=')?;
        Ok(name)
    }

    fn redefined<T>(&self, offset: u32) -> Result<T> {
        fail(offset, format!("{} is defined twice", self.cursor.spelling_at(offset)))
    }

    fn add_symbol(&mut self, name: Name<'a>, offset: u32, entity: Entity) -> Result<()> {
        let id = SymbolId(self.module.symbols.len() as u32);
        if self.source.symbols.insert(name.clone(), id).is_some() {
            return self.redefined(offset);
        }
        let numbered = matches!(name, Name::Number(_));
        self.module.symbols.push(Symbol {
            name: bytes(name),
            numbered,
            location: offset,
            ..Symbol::default()
        });
        self.outline.symbols.push(entity);
        Ok(())
    }

    fn global(&mut self) -> Result<()> {
        let offset = self.cursor.offset();
        let name = self.defined_name()?;
        let start = self.cursor.skip_to_entity()?;
        let list = match &name {
            Name::Text(name) if **name == *b"llvm.global_ctors" => &mut self.outline.constructors,
            Name::Text(name) if **name == *b"llvm.global_dtors" => &mut self.outline.destructors,
            Name::Text(name) if **name == *b"llvm.used" => &mut self.outline.retained,
            // These speak only to the optimizer.
            Name::Text(name)
                if matches!(&**name, b"llvm.compiler.used" | b"llvm.global.annotations") =>
            {
                return Ok(());
            }
            _ => return self.add_symbol(name, offset, Entity::Global(start)),
        };
        if list.replace(start).is_some() { self.redefined(offset) } else { Ok(()) }
    }

    fn function(&mut self, start: u32, is_definition: bool) -> Result<()> {
        let cursor = &mut self.cursor;
        while cursor.peek() != b'@' {
            if cursor.at_entity() {
                return cursor.expected("the function's name");
            }
            cursor.skip_item()?;
        }
        let offset = cursor.offset();
        let name = cursor.name()?;
        let mut body = None;
        while body.is_none() && !cursor.at_entity() {
            match cursor.peek() {
                b'{' if is_definition => body = Some(cursor.offset() + 1..cursor.skip_group()?),
                b'!' => cursor.skip_metadata()?,
                _ if cursor.at_word("prefix") || cursor.at_word("prologue") => {
                    return cursor.unsupported("data before a function");
                }
                _ => cursor.skip_item()?,
            }
        }
        if is_definition && body.is_none() {
            return cursor.expected("the function's body");
        }
        self.add_symbol(name, offset, Entity::Function { start, body })
    }

    fn comdat(&mut self) -> Result<()> {
        let offset = self.cursor.offset();
        let name = self.defined_name()?;
        self.cursor.expect_word("comdat")?;
        let Some(selection) = self.cursor.keyword(|word| match word {
            b"any" => Some(ComdatSelection::Any),
            b"exactmatch" => Some(ComdatSelection::ExactMatch),
            b"largest" => Some(ComdatSelection::Largest),
            b"nodeduplicate" => Some(ComdatSelection::NoDeduplicate),
            b"samesize" => Some(ComdatSelection::SameSize),
            _ => None,
        }) else {
            return self.cursor.expected("a kind of comdat, such as `any`");
        };
        let id = ComdatId(self.module.comdats.len() as u32);
        if self.source.comdats.insert(name.clone(), id).is_some() {
            return self.redefined(offset);
        }
        self.module.comdats.push(Comdat { name: bytes(name), selection, location: offset });
        Ok(())
    }

    fn metadata(&mut self) -> Result<()> {
        let (offset, name) = (self.cursor.offset(), self.defined_name()?);
        self.cursor.eat_word("distinct");
        let start = self.cursor.offset();
        match name {
            Name::Number(number) => {
                self.outline.nodes.push((number, start));
                if self.cursor.at_tuple() {
                    self.source.tuples.insert(number, start);
                }
            }
            Name::Text(name) if *name == *b"llvm.module.flags" => {
                self.outline.module_flags = Some(start);
            }
            Name::Text(name) if name.ends_with(b".annotations") => {
                self.outline.annotations.push(start)
            }
            Name::Text(name) if *name == *b"llvm.dbg.cu" => self.outline.debug_units = Some(start),
            Name::Text(name) => {
                let mut items = self.cursor;
                if !(items.eat(b'!') && items.eat(b'{') && items.eat(b'}')) {
                    let (kind, name) =
                        (MentionKind::NamedMetadata, String::from_utf8_lossy(&name).into());
                    self.module.mentions.push(Mention { kind, name, location: offset });
                }
            }
        }
        self.cursor.skip_metadata()
    }

    /// Numbers every `blockaddress`, so that bodies agree on the ids without seeing each other.
    fn find_block_addresses(&mut self) -> Result<()> {
        const KEYWORD: &str = "blockaddress";
        let (Module { symbols, block_addresses, .. }, text) = (&mut *self.module, self.source.text);
        let mut cursor = Cursor::at_start(text);
        for hit in memchr::memmem::find_iter(text, KEYWORD).map(|hit| hit as u32) {
            // Only a walk over the tokens tells a keyword from part of a name, string or comment.
            let before = &symbols[..symbols.partition_point(|symbol| symbol.location < hit)];
            if let Some(symbol) = before.last().filter(|symbol| symbol.location > cursor.offset()) {
                cursor = Cursor::new(text, symbol.location);
            }
            while cursor.offset() < hit {
                cursor.skip_token()?;
            }
            if cursor.offset() != hit || !cursor.eat_word(KEYWORD) || cursor.peek() != b'(' {
                continue;
            }
            let (function, label, offset) = cursor.block_address_operands(self.source)?;
            self.source.block_addresses.entry(function).or_default().entry(label).or_insert_with(
                || {
                    block_addresses.push(BlockAddress { function, location: offset });
                    BlockAddressId(block_addresses.len() as u32 - 1)
                },
            );
        }
        Ok(())
    }
}

fn bytes(name: Name<'_>) -> std::borrow::Cow<'_, [u8]> {
    match name {
        Name::Number(number) => number.to_string().into_bytes().into(),
        Name::Text(text) => text,
    }
}
