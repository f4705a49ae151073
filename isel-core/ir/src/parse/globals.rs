//! The second pass: reads types, attribute groups, variables, aliases and function headers.

use super::outline::{Entity, Outline};
use super::*;

pub(super) fn read(module: &mut Module<'_>, outline: &Outline) -> Result<()> {
    read_attribute_groups(module, outline)?;
    let scratch = &mut Function::default();
    scratch
        .type_table
        .named
        .extend(outline.types.iter().map(|&(_, start)| NamedType::Unread(start)));
    for (index, &(name, start)) in outline.types.iter().enumerate() {
        Parser::new(module, scratch, start).named_type(index, name)?;
    }

    // Every symbol's address space is known before any initializer mentions it.
    let mut unfinished = Vec::new();
    for (index, entity) in outline.symbols.iter().enumerate() {
        let Symbol { name, numbered, offset, .. } = &module.symbols[index];
        let mut symbol = Symbol {
            name: name.clone(),
            numbered: *numbered,
            offset: *offset,
            ..Symbol::default()
        };
        match entity {
            Entity::Global(start) => {
                let mut parser = Parser::new(module, scratch, *start);
                parser.global_head(&mut symbol)?;
                unfinished.push((index, parser.cursor.offset()));
            }
            Entity::Function { start, body } => {
                let own_attrs =
                    Parser::new(module, scratch, *start).header(&mut symbol, body.clone())?;
                module.attribute_sets.extend(own_attrs);
            }
        }
        module.symbols[index] = symbol;
    }
    for (index, resume) in unfinished {
        let Symbol { name, kind, .. } = &mut module.symbols[index];
        let (name, kind) = (name.clone(), std::mem::take(kind));
        let mut symbol = Symbol { name, kind, section: None, ..module.symbols[index] };
        let own_attrs = Parser::new(module, scratch, resume).global_tail(&mut symbol)?;
        module.attribute_sets.extend(own_attrs);
        module.symbols[index] = symbol;
        scratch.clear_pools();
    }
    resolve_aliases(module)?;

    if let Some(start) = outline.constructors {
        module.constructors = Parser::new(module, scratch, start).structors()?;
    }
    if let Some(start) = outline.destructors {
        module.destructors = Parser::new(module, scratch, start).structors()?;
    }
    if let Some(start) = outline.retained {
        for symbol in Parser::new(module, scratch, start).retained()? {
            module.symbols[symbol.index()].is_retained = true;
            if let SymbolKind::Alias(alias) = module[symbol].kind {
                module.symbols[alias.target.index()].is_retained = true;
            }
        }
    }
    module.mentions.append(&mut scratch.mentions);
    if let Some(start) = outline.module_flags {
        module.flags = Cursor::new(module.text, start).module_flags(module)?;
    }
    for &start in &outline.annotations {
        let found = Cursor::new(module.text, start).annotations(module)?;
        module.annotations.extend(found);
    }
    module.type_table = std::mem::take(&mut scratch.type_table);
    Ok(())
}

fn read_attribute_groups(module: &mut Module<'_>, outline: &Outline) -> Result<()> {
    let sets = &mut module.attribute_sets;
    sets.push(FnAttrs::default());
    for &(number, start) in &outline.attribute_groups {
        let id = module.names.attribute_groups.entry(number).or_insert_with(|| {
            sets.push(FnAttrs::default());
            AttrsId(sets.len() as u32 - 1)
        });
        Cursor::new(module.text, start).attribute_group(&mut sets[id.index()])?;
    }
    Ok(())
}

/// Points each alias at the definition at the end of its chain.
fn resolve_aliases(module: &mut Module<'_>) -> Result<()> {
    let mut chain = Vec::new();
    for start in module.symbol_ids() {
        let mut end = start;
        while let SymbolKind::Alias(alias) = module[end].kind {
            chain.push((end, alias.addend));
            end = alias.target;
            if chain.len() > module.symbols.len() {
                return fail(module[start].offset, "the alias leads back to itself");
            }
        }
        if end != start && !module[end].is_definition() {
            return fail(
                module[start].offset,
                "an alias must name something that the module defines",
            );
        }
        let mut addend = 0i64;
        while let Some((alias, more)) = chain.pop() {
            addend = addend.wrapping_add(more);
            if let SymbolKind::Alias(alias) = &mut module.symbols[alias.index()].kind {
                (alias.target, alias.addend) = (end, addend);
            }
        }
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

/// See [`FunctionHeader::intrinsic`].
pub(super) fn intrinsic_name(name: &[u8]) -> Option<String> {
    let name = String::from_utf8_lossy(name.strip_prefix(b"llvm.")?);
    let is_type = |part: &str| {
        let sized = |prefix| {
            part.strip_prefix(prefix)
                .is_some_and(|rest: &str| rest.starts_with(|c: char| c.is_ascii_digit()))
        };
        ["i", "f", "bf", "p", "v", "nxv", "a", "ppcf"].into_iter().any(sized)
            || part.starts_with("sl_")
            || part.starts_with("s_")
    };
    let parts =
        name.split('.').enumerate().take_while(|&(index, part)| index == 0 || !is_type(part));
    Some(parts.map(|(_, part)| part).collect::<Vec<_>>().join("."))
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
        if self.cursor.at_word("ifunc") {
            return self.cursor.unsupported("an indirect function");
        }
        if self.cursor.eat_word("alias") {
            return self.alias_head(symbol);
        }
        let constant = self.cursor.eat_word("constant");
        if !constant && !self.cursor.eat_word("global") {
            return self.cursor.expected("`global`, `constant` or `alias`");
        }
        let (offset, ty) = (self.cursor.offset(), self.member_type()?);
        symbol.size = self.types().alloc_size(ty);
        symbol.align = self.types().abi_align(ty);
        let is_declaration = matches!(written, Some(Linkage::External | Linkage::ExternWeak));
        if !is_declaration {
            self.check_sized(ty, offset)?;
            if symbol.size > limits::MAX_DATA_BYTES {
                let limit = limits::MAX_DATA_BYTES;
                return fail(offset, format!("the variable is over the limit of {limit} bytes"));
            }
            // LLVM gives a large variable this much, and code from it may count on that.
            let at_least = Align::natural(if symbol.size > 16 { 16 } else { 1 });
            symbol.align = self.types().preferred_align(ty).max(at_least);
        }
        let initializer = (!is_declaration).then(Initializer::default);
        symbol.kind =
            SymbolKind::Variable(Variable { ty, constant, initializer, attrs: AttrsId::default() });
        Ok(())
    }

    fn alias_head(&mut self, symbol: &mut Symbol<'a>) -> Result<()> {
        if matches!(symbol.linkage, Linkage::ExternWeak | Linkage::Common) {
            return fail(symbol.offset, "an alias cannot have this linkage");
        }
        let ty = self.ty()?;
        let is_function = self.cursor.peek() == b'(';
        match is_function {
            true => drop(self.cursor.skip_group()?),
            false => symbol.size = self.types().alloc_size(ty),
        }
        self.cursor.expect(b',')?;
        if !constants::starts_expression(self.cursor.peek_word()) {
            let pointer = self.type_that(Type::is_ptr, "a pointer type")?;
            symbol.address_space = pointer.address_space().unwrap_or(0);
        }
        symbol.kind = SymbolKind::Alias(Alias { target: SymbolId(0), addend: 0, is_function });
        Ok(())
    }

    /// Returns a variable's attributes, unless they are an existing set.
    fn global_tail(&mut self, symbol: &mut Symbol<'a>) -> Result<Option<FnAttrs<'a>>> {
        let offset = self.cursor.offset();
        match &mut symbol.kind {
            SymbolKind::Variable(Variable { ty, initializer: Some(initializer), .. }) => {
                *initializer = self.initializer(*ty)?;
                self.function.equivalents.sort_unstable();
                for piece in &mut initializer.pieces {
                    if let Piece::Relocation(field) = piece
                        && let (Address::Symbol(target), Some(_)) = (field.target, field.minus)
                    {
                        field.is_local_equivalent =
                            self.function.equivalents.binary_search(&target).is_ok();
                    }
                }
                if symbol.linkage == Linkage::Common && !initializer.is_zero() {
                    return fail(offset, "a `common` variable must be zero");
                }
            }
            SymbolKind::Alias(alias) => {
                let value = self.constant(Type::ptr(symbol.address_space))?;
                let sum = self.evaluate(value, offset)?;
                let (Some(Address::Symbol(target)), None) = (sum.plus, sum.minus) else {
                    return fail(offset, "an alias must name a symbol, plus a constant at most");
                };
                let bits = self.module.layout.pointer_bits(symbol.address_space);
                (alias.target, alias.addend) = (target, literals::sign_extend(sum.addend, bits));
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
            symbol.comdat = self.module.names.comdats.get(&name).copied();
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

    /// Reads a function up to its body. Returns its attributes, unless they are an existing set.
    fn header(
        &mut self,
        symbol: &mut Symbol<'a>,
        body: Option<std::ops::Range<u32>>,
    ) -> Result<Option<FnAttrs<'a>>> {
        self.cursor.skip_token()?;
        while self.cursor.peek() == b'!' {
            self.attachment()?;
        }
        let offset = self.cursor.offset();
        self.symbol_prefix(symbol)?;
        match (symbol.linkage, body.is_some()) {
            (Linkage::External, _) | (Linkage::ExternWeak, false) => {}
            (Linkage::ExternWeak | Linkage::Common, true) | (_, false) => {
                let (linkage, what) = (
                    self.cursor.spelling_at(offset),
                    if body.is_some() { "definition" } else { "declaration" },
                );
                return fail(offset, format!("a function {what} cannot be {linkage}"));
            }
            _ => {}
        }
        let intrinsic = intrinsic_name(&symbol.name);
        if intrinsic.is_some() && body.is_some() {
            return fail(symbol.offset, "an intrinsic cannot have a body");
        }
        let signature = self.signature(body.is_some())?;
        symbol.unnamed_addr = self.unnamed_addr();
        let program_space = self.module.layout.program_address_space;
        symbol.address_space = self.cursor.address_space()?.unwrap_or(program_space);

        let (attrs, own_attrs) = self.header_attributes()?;
        symbol.align =
            own_attrs.as_ref().unwrap_or_else(|| &self.module[attrs]).align.unwrap_or_default();
        while self.placement(symbol)? || self.personality()? {}
        match &body {
            Some(body) if self.cursor.offset() + 1 != body.start => {
                return self.cursor.expected("a known function attribute or `{`");
            }
            Some(_) => {}
            None => self.cursor.expect_entity_end()?,
        }
        symbol.kind = SymbolKind::Function(FunctionHeader { signature, attrs, intrinsic, body });
        Ok(own_attrs)
    }

    /// A personality alone changes nothing; the instructions that would use it are refused.
    fn personality(&mut self) -> Result<bool> {
        let found = self.cursor.eat_word("personality");
        if found {
            self.typed_value()?;
        }
        Ok(found)
    }

    /// The id of a header's attributes and, if that is the next free one, what it must stand for.
    fn header_attributes(&mut self) -> Result<(AttrsId, Option<FnAttrs<'a>>)> {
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
        for group in groups.iter().map(|&group| &self.module[group]) {
            own.flags |= group.flags;
            own.align = own.align.or(group.align);
            own.stack_align = own.stack_align.or(group.stack_align);
            own.strings.extend_from_slice(&group.strings);
        }
        Ok((AttrsId(self.module.attribute_sets.len() as u32), Some(own)))
    }

    /// `[convention] result @name(parameters)`
    fn signature(&mut self, is_definition: bool) -> Result<Signature> {
        let conv = self.cursor.calling_convention()?;
        let offset = self.cursor.offset();
        let (result, result_attrs, _) = self.result_type()?;
        if is_definition && result != Type::VOID {
            self.check_value_type(result, offset)?;
        }
        self.cursor.symbol(&self.module.names)?;
        self.cursor.expect(b'(')?;
        let mut signature = Signature { conv, result, result_attrs, ..Signature::default() };
        while self.cursor.next_item(signature.params.len(), b')')? {
            if self.cursor.eat_word("...") {
                signature.variadic = true;
                self.cursor.expect(b')')?;
                break;
            }
            let mut offset = self.cursor.offset();
            let ty = match is_definition {
                true => self.value_type()?,
                false => self.type_that(|ty| ty != Type::VOID, "a parameter's type")?,
            };
            let attrs = self.param_attributes()?;
            self.check_attributes(attrs, ty, offset)?;
            let mut name = None;
            if self.cursor.peek() == b'%' {
                offset = self.cursor.offset();
                name = Some(self.cursor.name()?);
            }
            signature.params.push(Param { ty, attrs, offset, is_named: name.is_some() });
        }
        Ok(signature)
    }

    /// The symbols in `llvm.used`.
    fn retained(&mut self) -> Result<Vec<SymbolId>> {
        let (offset, list) = self.appending_list()?;
        let Some(Constant::Aggregate(members)) = self.function.constant(list) else {
            return Ok(Vec::new());
        };
        let mut symbols = Vec::new();
        let members = self.function[members].to_vec();
        for member in members {
            if let Some(Address::Symbol(symbol)) = self.evaluate(member, offset)?.plus {
                symbols.push(symbol);
            }
        }
        Ok(symbols)
    }

    /// The value of one of LLVM's own variables, and where it is.
    fn appending_list(&mut self) -> Result<(u32, Value)> {
        self.cursor.expect_word("appending")?;
        self.unnamed_addr();
        self.cursor.address_space()?;
        if !self.cursor.eat_word("constant") {
            self.cursor.expect_word("global")?;
        }
        let ty = self.sized_type()?;
        Ok((self.cursor.offset(), self.constant(ty)?))
    }

    /// The value of `llvm.global_ctors` or `llvm.global_dtors`.
    fn structors(&mut self) -> Result<Vec<Structor>> {
        let (offset, list) = self.appending_list()?;
        let function = &*self.function;
        let members = |value| match function.constant(value)? {
            Constant::Aggregate(members) => Some(&function[members]),
            Constant::Zero | Constant::Undef | Constant::Poison => Some(&[][..]),
            _ => None,
        };
        let symbol = |value| match function.constant(value)? {
            Constant::Symbol { symbol, offset: 0 } => Some(Some(symbol)),
            Constant::Null => Some(None),
            _ => None,
        };
        let structor = |&entry| match *members(entry)? {
            [] => Some(None),
            [priority, function, key] => {
                let (priority, key) = (self.function.int(priority)? as u32, symbol(key)?);
                Some(symbol(function)?.map(|function| Structor { priority, function, key }))
            }
            _ => None,
        };
        // A null function ends the list.
        match members(list).and_then(|list| list.iter().map(structor).collect::<Option<Vec<_>>>()) {
            Some(entries) => Ok(entries.into_iter().map_while(|entry| entry).collect()),
            None => fail(offset, "expected an array of `{ i32 priority, ptr function, ptr key }`"),
        }
    }
}
