//! The second pass: reads types, attribute groups, variables, aliases and function headers.

use super::outline::{Entity, Outline};
use super::*;
use crate::build::DataWriter;

pub(super) fn read<'a>(
    builder: &mut ModuleBuilder<'a>,
    source: &mut Source<'a>,
    outline: &Outline,
) -> Result<()> {
    read_attribute_groups(&mut builder.module, source, outline)?;
    let mut bodies = vec![BodyText::default(); outline.symbols.len()];
    let names = &*source;
    if let Some(units) = outline.debug_units {
        builder.module.debug = debug::read(names.text, &outline.nodes, units)?;
    }
    for &name in &outline.types {
        Parser::new(names, builder.builder(names), name).named_type_use()?;
    }

    // Every symbol's address space is known before any initializer mentions it.
    let mut unfinished = Vec::new();
    for (index, entity) in outline.symbols.iter().enumerate() {
        let Symbol { ref name, numbered, location, .. } = builder.module.symbols[index];
        let mut symbol = Symbol { name: name.clone(), numbered, location, ..Symbol::default() };
        match entity {
            Entity::Global(start) => {
                let mut parser = Parser::new(names, builder.builder(names), *start);
                parser.global_head(&mut symbol)?;
                unfinished.push((index, parser.cursor.offset()));
            }
            Entity::Function { start, body } => {
                let text = &mut bodies[index];
                text.range = body.clone().unwrap_or_default();
                let mut parser = Parser::new(names, builder.builder(names), *start);
                let own = parser.header(&mut symbol, body.is_some().then_some(text))?;
                text.subprogram = parser.described_by.pop().unwrap_or_default();
                add_attributes(&mut builder.module, own);
            }
        }
        builder.module.symbols[index] = symbol;
    }
    for (index, resume) in unfinished {
        let Symbol { name, kind, .. } = &mut builder.module.symbols[index];
        let (name, kind) = (name.clone(), std::mem::take(kind));
        let mut symbol = Symbol { name, kind, section: None, ..builder.module.symbols[index] };
        let mut parser = Parser::new(names, builder.builder(names), resume);
        let own = parser.global_tail(&mut symbol)?;
        let described = parser.described_by.into_iter().map(|id| (SymbolId(index as u32), id));
        builder.module.debug.variables.extend(described);
        add_attributes(&mut builder.module, own);
        builder.module.symbols[index] = symbol;
    }

    let mut structors = |start: Option<u32>| {
        let Some(start) = start else { return Ok(Vec::new()) };
        let mut parser = Parser::new(names, builder.builder(names), start);
        parser.appending_list().and_then(|(offset, list)| parser.b.structors(list, offset))
    };
    let lists = (structors(outline.constructors)?, structors(outline.destructors)?);
    (builder.module.constructors, builder.module.destructors) = lists;
    if let Some(start) = outline.retained {
        let mut parser = Parser::new(names, builder.builder(names), start);
        let (offset, list) = parser.appending_list()?;
        parser
            .b
            .listed_symbols(list, offset)?
            .into_iter()
            .for_each(|symbol| builder.retain(symbol));
    }
    if let Some(start) = outline.module_flags {
        builder.module.flags = Cursor::new(names.text, start).module_flags(names)?;
    }
    for &start in &outline.annotations {
        builder.module.annotations.extend(Cursor::new(names.text, start).annotations(names)?);
    }
    source.bodies = bodies;
    Ok(())
}

/// Attributes that are written out, and the groups whose attributes are to join them.
type OwnAttributes<'a> = Option<(FnAttrs<'a>, Vec<AttrsId>)>;

fn add_attributes<'a>(module: &mut Module<'a>, attributes: OwnAttributes<'a>) {
    let Some((mut own, groups)) = attributes else { return };
    for group in groups.iter().map(|&group| &module[group]) {
        own.flags |= group.flags;
        own.stack_align = own.stack_align.or(group.stack_align);
        own.strings.extend_from_slice(&group.strings);
    }
    module.attribute_sets.push(own);
}

fn read_attribute_groups<'a>(
    module: &mut Module<'a>,
    source: &mut Source<'a>,
    outline: &Outline,
) -> Result<()> {
    let sets = &mut module.attribute_sets;
    for &(number, start) in &outline.attribute_groups {
        let id = source.attribute_groups.entry(number).or_insert_with(|| {
            sets.push(FnAttrs::default());
            AttrsId(sets.len() as u32 - 1)
        });
        Cursor::new(source.text, start).attribute_group(&mut sets[id.index()])?;
    }
    Ok(())
}

fn linkage(word: &[u8]) -> Option<Linkage> {
    Some(match word {
        b"external" => Linkage::External,
        b"extern_weak" => Linkage::ExternWeak,
        b"available_externally" => Linkage::AvailableExternally,
        b"internal" => Linkage::Internal,
        b"private" => Linkage::Private,
        b"linkonce" => Linkage::LinkOnce,
        b"linkonce_odr" => Linkage::LinkOnceOdr,
        b"weak" => Linkage::Weak,
        b"weak_odr" => Linkage::WeakOdr,
        b"common" => Linkage::Common,
        _ => return None,
    })
}

impl<'a> Parser<'_, 'a> {
    /// Reads the linkage and what goes with it. Returns the linkage, if it is written.
    fn symbol_prefix(&mut self, symbol: &mut Symbol<'a>) -> Result<Option<Linkage>> {
        let cursor = &mut self.cursor;
        if cursor.at_word("appending") {
            return cursor.unsupported("this linkage");
        }
        let written = cursor.keyword(linkage);
        symbol.linkage = written.unwrap_or_default();
        symbol.dso_local = !cursor.eat_word("dso_preemptable") && cursor.eat_word("dso_local");
        let visibility = cursor.keyword(|word| match word {
            b"default" => Some(Visibility::Default),
            b"hidden" => Some(Visibility::Hidden),
            b"protected" => Some(Visibility::Protected),
            _ => None,
        });
        symbol.visibility = visibility.unwrap_or_default();
        symbol.dso_local |= symbol.linkage.is_local()
            || symbol.visibility != Visibility::Default && symbol.linkage != Linkage::ExternWeak;
        if cursor.at_word("dllimport") || cursor.at_word("dllexport") {
            return cursor.unsupported("DLL storage");
        }
        Ok(written)
    }

    fn unnamed_addr(&mut self) -> UnnamedAddr {
        let found = self.cursor.keyword(|word| match word {
            b"unnamed_addr" => Some(UnnamedAddr::Global),
            b"local_unnamed_addr" => Some(UnnamedAddr::Local),
            _ => None,
        });
        found.unwrap_or_default()
    }

    fn tls_model(&mut self) -> Result<Option<TlsModel>> {
        if !self.cursor.eat_word("thread_local") {
            return Ok(None);
        }
        if !self.cursor.eat(b'(') {
            return Ok(Some(TlsModel::GeneralDynamic));
        }
        let model = self.cursor.keyword(|word| match word {
            b"localdynamic" => Some(TlsModel::LocalDynamic),
            b"initialexec" => Some(TlsModel::InitialExec),
            b"localexec" => Some(TlsModel::LocalExec),
            _ => None,
        });
        if model.is_none() {
            return self.cursor.expected("a thread-local model");
        }
        self.cursor.expect(b')').map(|()| model)
    }

    /// Reads a variable up to its initializer, or an alias up to its target.
    fn global_head(&mut self, symbol: &mut Symbol<'a>) -> Result<()> {
        let written = self.symbol_prefix(symbol)?;
        symbol.tls = self.tls_model()?;
        symbol.unnamed_addr = self.unnamed_addr();
        symbol.address_space = self.cursor.address_space()?.unwrap_or(0);
        self.cursor.eat_word("externally_initialized");
        let is_indirect = self.cursor.eat_word("ifunc");
        if is_indirect || self.cursor.eat_word("alias") {
            return self.alias_head(symbol, is_indirect);
        }
        let constant = self.cursor.eat_word("constant");
        if !constant && !self.cursor.eat_word("global") {
            return self.cursor.expected("`global`, `constant` or `alias`");
        }
        let is_definition = !matches!(written, Some(Linkage::External | Linkage::ExternWeak));
        let ty = self.located_type()?;
        self.b.variable(symbol, ty, constant, is_definition)
    }

    fn alias_head(&mut self, symbol: &mut Symbol<'a>, is_indirect: bool) -> Result<()> {
        let ty = self.ty()?;
        let is_function = self.cursor.peek() == b'(';
        match is_function {
            true => drop(self.cursor.skip_group()?),
            false => symbol.size = self.b.types().alloc_size(ty),
        }
        self.cursor.expect(b',')?;
        if !constants::starts_expression(self.cursor.peek_word()) {
            let written = self.located_type()?;
            let pointer = self.b.type_that(written, Type::is_ptr, "a pointer type")?;
            symbol.address_space = pointer.address_space().unwrap_or(0);
        }
        symbol.kind =
            SymbolKind::Alias(Alias { target: SymbolId(0), addend: 0, is_function, is_indirect });
        Ok(())
    }

    fn global_tail(&mut self, symbol: &mut Symbol<'a>) -> Result<OwnAttributes<'a>> {
        let offset = self.cursor.offset();
        match symbol.kind {
            SymbolKind::Variable(Variable { ty, initializer: Some(_), .. }) => {
                let mut data = DataWriter::default();
                self.data(ty, 0, &mut data)?;
                self.b.initialize(symbol, data, offset)?;
            }
            SymbolKind::Alias(kind) => {
                let address = self.constant(Type::ptr(symbol.address_space))?;
                self.b.alias(symbol, address, kind, offset)?;
            }
            _ => {}
        }
        while self.cursor.eat(b',') {
            if !self.placement(symbol)? {
                return self.cursor.expected("a property of a variable, such as `align`");
            }
        }
        let (attrs, own_attrs) = self.header_attributes()?;
        if let SymbolKind::Variable(variable) = &mut symbol.kind {
            variable.attrs = attrs;
        }
        self.cursor.expect_entity_end().map(|()| own_attrs)
    }

    /// Reads one of the properties that end a variable or a function header, if one is here.
    fn placement(&mut self, symbol: &mut Symbol<'a>) -> Result<bool> {
        let (offset, cursor) = (self.cursor.offset(), &mut self.cursor);
        if cursor.eat_word("align") {
            symbol.align = cursor.alignment()?;
        } else if cursor.eat_word("section") {
            symbol.section = Some(cursor.string()?).filter(|name| !name.is_empty());
            if symbol.section.as_ref().is_some_and(|name| name.contains(&0)) {
                return fail(offset, "a section's name cannot hold a NUL byte");
            }
        } else if cursor.eat_word("comdat") {
            let mut name = Name::Text(symbol.name.clone());
            if cursor.eat(b'(') {
                if cursor.peek() != b'$' {
                    return cursor.expected("a comdat's name");
                }
                name = cursor.name()?;
                cursor.expect(b')')?;
            }
            symbol.comdat = self.source.comdats.get(&name).copied();
            if symbol.comdat.is_none() {
                return fail(offset, "the comdat is not defined");
            }
        } else if cursor.peek() == b'!' && !cursor.at_entity() {
            self.attachment()?;
        } else if cursor.eat_word("code_model") {
            symbol.is_large = Some(matches!(&*cursor.string()?, b"large" | b"medium"));
        } else if cursor.at_word("partition")
            || cursor.at_word("gc")
            || cursor.at_word("sanitize_memtag")
        {
            return cursor.unsupported("this property of a symbol");
        } else {
            let for_sanitizers =
                |word: &[u8]| word.starts_with(b"no_sanitize_") || word.starts_with(b"sanitize_");
            return Ok(cursor.keyword(|word| for_sanitizers(word).then_some(())).is_some());
        }
        Ok(true)
    }

    /// Reads a function up to its body, if it has one.
    fn header(
        &mut self,
        symbol: &mut Symbol<'a>,
        mut body: Option<&mut BodyText>,
    ) -> Result<OwnAttributes<'a>> {
        self.cursor.skip_token()?;
        while self.cursor.peek() == b'!' {
            self.attachment()?;
        }
        let offset = self.cursor.offset();
        self.symbol_prefix(symbol)?;
        let (signature, result) = self.signature(body.as_deref_mut())?;
        symbol.unnamed_addr = self.unnamed_addr();
        let program_space = self.b.module().layout.program_address_space;
        symbol.address_space = self.cursor.address_space()?.unwrap_or(program_space);

        let (attrs, own_attrs) = self.header_attributes()?;
        symbol.align = own_attrs
            .as_ref()
            .map_or_else(|| self.b.module()[attrs].align, |(own, _)| own.align)
            .unwrap_or_default();
        let mut personality = None;
        while self.placement(symbol)? || self.personality(&mut personality)? {}
        match &body {
            Some(body) if self.cursor.offset() + 1 != body.range.start => {
                return self.cursor.expected("a known function attribute or `{`");
            }
            Some(_) => {}
            None => self.cursor.expect_entity_end()?,
        }
        self.b.function(symbol, (signature, attrs), body.is_some(), [offset, result])?;
        personality.map_or(Ok(()), |routine| self.b.personality(symbol, routine))?;
        Ok(own_attrs)
    }

    fn personality(&mut self, routine: &mut Option<Operand>) -> Result<bool> {
        let found = self.cursor.eat_word("personality");
        if found {
            *routine = Some(self.typed_operand()?);
        }
        Ok(found)
    }

    /// The id of a header's attributes and, if that is the next free one, what it must stand for.
    fn header_attributes(&mut self) -> Result<(AttrsId, OwnAttributes<'a>)> {
        let (mut own, mut groups) = (FnAttrs::default(), Vec::new());
        loop {
            self.cursor.function_attributes(&mut own)?;
            let Some(group) = self.group_reference()? else { break };
            groups.push(group);
        }
        groups.sort();
        groups.dedup();
        if own == FnAttrs::default() && groups.len() <= 1 {
            return Ok((groups.pop().unwrap_or_default(), None));
        }
        let module = self.b.module();
        own.align = own.align.or(groups.iter().find_map(|&group| module[group].align));
        Ok((AttrsId(module.attribute_sets.len() as u32), Some((own, groups))))
    }

    /// `[convention] result @name(parameters)`, and where the result's type is.
    fn signature(&mut self, mut body: Option<&mut BodyText>) -> Result<(Signature, Location)> {
        let conv = self.cursor.calling_convention()?;
        let ((result, result_location), result_attrs, _) = self.result_type()?;
        self.cursor.symbol(self.source)?;
        self.cursor.expect(b'(')?;
        let mut signature = Signature { conv, result, result_attrs, ..Signature::default() };
        while self.cursor.next_item(signature.params.len(), b')')? {
            if self.cursor.eat_word("...") {
                signature.variadic = true;
                self.cursor.expect(b')')?;
                break;
            }
            let (ty, attrs) = (self.located_type()?, self.param_attributes()?);
            let mut location = ty.1;
            if self.cursor.peek() == b'%' {
                location = self.cursor.offset();
                self.cursor.name()?;
            } else if let Some(body) = &mut body {
                body.unnamed.push(signature.params.len());
            }
            signature.params.push(self.b.parameter(ty, attrs, location, body.is_some())?);
        }
        Ok((signature, result_location))
    }

    /// The value of one of LLVM's own variables, and where it is.
    fn appending_list(&mut self) -> Result<(u32, Value)> {
        self.cursor.expect_word("appending")?;
        self.unnamed_addr();
        self.cursor.address_space()?;
        if !self.cursor.eat_word("constant") {
            self.cursor.expect_word("global")?;
        }
        let ty = self.located_type().and_then(|ty| self.b.sized_type(ty))?;
        Ok((self.cursor.offset(), self.constant(ty)?))
    }
}
