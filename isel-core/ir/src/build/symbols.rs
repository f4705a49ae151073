//! Variables, aliases and function headers, and the module that holds them.

use super::*;

/// Makes a module, less its bodies.
pub struct ModuleBuilder<'a> {
    /// Plain facts, such as the triple, are set here. A symbol's contents come from a [`Builder`].
    pub module: Module<'a>,
    constants: Function,
    retained: Vec<SymbolId>,
}

impl<'a> ModuleBuilder<'a> {
    pub fn new(layout: DataLayout) -> Self {
        let module =
            Module { layout, attribute_sets: vec![FnAttrs::default()], ..Module::default() };
        Self { module, constants: Function::default(), retained: Vec::new() }
    }

    /// For the module's types, symbols and constants. The last one's constants are forgotten.
    pub fn builder<'b>(&'b mut self, spelling: &'b dyn Spelling) -> Builder<'b, 'a> {
        self.constants.clear_pools();
        Builder::new(&self.module, &mut self.constants, spelling)
    }

    /// Has the linker keep a symbol.
    pub fn retain(&mut self, symbol: SymbolId) {
        self.retained.push(symbol);
    }

    pub fn finish(self) -> Result<Module<'a>> {
        let Self { mut module, mut constants, retained } = self;
        resolve_aliases(&mut module)?;
        for symbol in retained {
            module.symbols[symbol.index()].is_retained = true;
            if let SymbolKind::Alias(alias) = module[symbol].kind {
                module.symbols[alias.target.index()].is_retained = true;
            }
        }
        for &BlockAddress { function, location } in &module.block_addresses {
            if !module[function].function().is_some_and(|header| header.has_body) {
                return fail(location, "`blockaddress` needs a function that the module defines");
            }
        }
        module.mentions.append(&mut constants.mentions);
        module.type_table = constants.type_table;
        Ok(module)
    }
}

/// Points each alias at the definition at the end of its chain.
fn resolve_aliases(module: &mut Module<'_>) -> Result<()> {
    let mut chain = Vec::new();
    for start in module.symbol_ids() {
        let mut end = start;
        while let SymbolKind::Alias(alias) = module[end].kind {
            if alias.is_indirect && end != start {
                return fail(module[start].location, "an alias of an `ifunc` is not supported");
            }
            chain.push((end, alias.addend));
            end = alias.target;
            if chain.len() > module.symbols.len() {
                return fail(module[start].location, "the alias leads back to itself");
            }
        }
        if end != start && !module[end].is_definition() {
            return fail(
                module[start].location,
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

/// See [`FunctionHeader::intrinsic`].
pub(crate) fn intrinsic_name(name: &[u8]) -> Option<String> {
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

impl Builder<'_, '_> {
    /// Makes `symbol` a variable, with LLVM's default alignment. A definition starts as zeros.
    pub fn variable(
        &self,
        symbol: &mut Symbol<'_>,
        at: TypeAt,
        constant: bool,
        is_definition: bool,
    ) -> Result<()> {
        let (ty, types) = (self.member_type(at)?, self.types());
        (symbol.size, symbol.align) = (types.alloc_size(ty), types.abi_align(ty));
        if is_definition {
            self.sized_type(at)?;
            if symbol.size > limits::MAX_DATA_BYTES {
                let limit = limits::MAX_DATA_BYTES;
                return fail(at.1, format!("the variable is over the limit of {limit} bytes"));
            }
            // LLVM gives a large variable this much, and code from it may count on that.
            let at_least = Align::natural(if symbol.size > 16 { 16 } else { 1 });
            symbol.align = types.preferred_align(ty).max(at_least);
        }
        let initializer = is_definition.then(|| DataWriter::default().finish(symbol.size));
        symbol.kind =
            SymbolKind::Variable(Variable { ty, constant, initializer, attrs: AttrsId::default() });
        Ok(())
    }

    /// Gives a variable the contents that were written to `data`.
    pub fn initialize(
        &mut self,
        symbol: &mut Symbol<'_>,
        data: DataWriter,
        location: Location,
    ) -> Result<()> {
        let SymbolKind::Variable(Variable { initializer: Some(initializer), .. }) =
            &mut symbol.kind
        else {
            return fail(location, "only the definition of a variable has an initializer");
        };
        if data.end() > symbol.size {
            return fail(location, "the initializer is larger than its variable");
        }
        *initializer = data.finish(symbol.size);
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
            return fail(location, "a `common` variable must be zero");
        }
        Ok(())
    }

    /// Makes `symbol` another name for a constant address. `kind` has what its own type says.
    pub fn alias(
        &self,
        symbol: &mut Symbol<'_>,
        address: Value,
        kind: Alias,
        location: Location,
    ) -> Result<()> {
        if matches!(symbol.linkage, Linkage::ExternWeak | Linkage::Common) {
            return fail(symbol.location, "an alias cannot have this linkage");
        }
        let sum = self.evaluate(address, location)?;
        let (Some(Address::Symbol(target)), None) = (sum.plus, sum.minus) else {
            return fail(location, "an alias must name a symbol, plus a constant at most");
        };
        let addend = sign_extend(sum.addend, self.module.layout.pointer_bits(symbol.address_space));
        symbol.kind = SymbolKind::Alias(Alias { target, addend, ..kind });
        Ok(())
    }

    /// `location` is that of its name, or of its type if it has none.
    pub fn parameter(
        &self,
        at: TypeAt,
        attrs: ParamAttrs,
        location: Location,
        has_body: bool,
    ) -> Result<Param> {
        let ty = self.type_that(at, |ty| has_body || ty != Type::VOID, "a parameter's type")?;
        if has_body {
            self.check_value_type(ty, at.1)?;
        }
        self.check_attributes(attrs, at)?;
        Ok(Param { ty, attrs, location })
    }

    /// Makes `symbol` a function. The locations are those of its linkage and of its result's type.
    pub fn function(
        &self,
        symbol: &mut Symbol<'_>,
        (signature, attrs): (Signature, AttrsId),
        has_body: bool,
        [linkage, result]: [Location; 2],
    ) -> Result<()> {
        match (symbol.linkage, has_body) {
            (Linkage::External, _) | (Linkage::ExternWeak, false) => {}
            (Linkage::ExternWeak | Linkage::Common, true) | (_, false) => {
                let (name, what) = (
                    self.spelling.name_at(linkage),
                    if has_body { "definition" } else { "declaration" },
                );
                return fail(linkage, format!("a function {what} cannot be {name}"));
            }
            _ => {}
        }
        let intrinsic = intrinsic_name(&symbol.name);
        if intrinsic.is_some() && has_body {
            return fail(symbol.location, "an intrinsic cannot have a body");
        }
        self.check_result_attributes(signature.result_attrs, (signature.result, result))?;
        if has_body && signature.result != Type::VOID {
            self.check_value_type(signature.result, result)?;
        }
        symbol.kind = SymbolKind::Function(FunctionHeader {
            signature,
            attrs,
            intrinsic,
            has_body,
            personality: None,
        });
        Ok(())
    }

    pub fn personality(&self, symbol: &mut Symbol<'_>, routine: Operand) -> Result<()> {
        match (self.function.constant(routine.value), &mut symbol.kind) {
            (Some(Constant::Symbol { symbol, offset: 0 }), SymbolKind::Function(header)) => {
                header.personality = Some(symbol)
            }
            (Some(Constant::Null | Constant::Undef | Constant::Poison), _) => {}
            _ => return fail(routine.location, "a `personality` must be a function's name"),
        }
        Ok(())
    }

    /// The symbols in the value of `llvm.used`.
    pub fn listed_symbols(&self, list: Value, location: Location) -> Result<Vec<SymbolId>> {
        let mut symbols = Vec::new();
        if let Some(Constant::Aggregate(members)) = self.function.constant(list) {
            for &member in &self.function[members] {
                if let Some(Address::Symbol(symbol)) = self.evaluate(member, location)?.plus {
                    symbols.push(symbol);
                }
            }
        }
        Ok(symbols)
    }

    /// The entries in the value of `llvm.global_ctors` or `llvm.global_dtors`.
    pub fn structors(&self, list: Value, location: Location) -> Result<Vec<Structor>> {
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
            None => {
                fail(location, "expected an array of `{ i32 priority, ptr function, ptr key }`")
            }
        }
    }
}
