//! Reads a function's blocks, and resolves its local names.
//!
//! A value gets its number when first mentioned, so a forward reference needs no patching. A block
//! is numbered when defined; until the body ends, instructions hold indices of labels instead.

use super::*;

/// The definition of a value that has only been used so far.
pub(super) const PENDING: Def = Def::Arg(u32::MAX);

/// What a local name stands for.
#[derive(Clone, Copy, Debug, Default)]
enum Slot {
    #[default]
    Free,
    Value(Value),
    Label(u32),
}

#[derive(Clone, Copy, Debug)]
struct Label {
    block: Option<BlockId>,
    first_mention: u32,
}

/// An operand whose definition is not plainly before it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Use {
    pub value: Value,
    pub block: BlockId,
    pub offset: u32,
}

/// Working space that is kept from one body to the next.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    numbered: Vec<Slot>,
    labels: Vec<Label>,
    pub(super) uses: Vec<Use>,
    /// Parallel to the pool of phi inputs: where the value and the label are written.
    pub(super) incoming_offsets: Vec<(u32, u32)>,
    pub(super) gep_indices: Vec<GepIndex>,
    pub(super) param_types: Vec<Type>,
    pub(super) edges: Vec<ssa::Edge>,
    pub(super) phi_inputs: Vec<Option<Value>>,
}

#[derive(Default)]
pub(super) struct Locals<'a> {
    /// Names that are not numbers below `dense_numbers`.
    named: FxHashMap<Name<'a>, Slot>,
    dense_numbers: u32,
    next_number: u64,
    block: BlockId,
    pub result: Type,
}

pub(super) fn read(module: &Module<'_>, symbol: SymbolId, function: &mut Function) -> Result<()> {
    let Some(FunctionHeader { signature, body: Some(body), .. }) = module[symbol].function() else {
        return fail(module[symbol].offset, "this is not a function with a body");
    };
    function.symbol = symbol;
    function.clear_pools();
    function.type_table.clear();
    function.mentions.clear();
    let Scratch { numbered, labels, uses, incoming_offsets, gep_indices, .. } =
        &mut function.scratch;
    numbered.clear();
    labels.clear();
    uses.clear();
    incoming_offsets.clear();
    gep_indices.clear();

    let mut parser = Parser::new(module, function, body.start);
    parser.in_body = true;
    parser.locals.dense_numbers = body.end - module[symbol].offset;
    parser.locals.result = signature.result;
    for (index, param) in signature.params.iter().enumerate() {
        let name =
            param.is_named.then(|| Cursor::new(module.text, param.offset).name()).transpose()?;
        parser.define_value(name, param.ty, Def::Arg(index as u32), param.offset)?;
    }
    loop {
        parser.block()?;
        parser.skip_use_list_orders()?;
        if parser.cursor.offset() >= body.end {
            break;
        }
    }
    parser.resolve_labels()?;
    parser.mark_block_addresses()?;
    ssa::verify(module, function)
}

impl<'a> Parser<'_, 'a> {
    #[inline(always)]
    fn slot(&mut self, name: Name<'a>) -> &mut Slot {
        match name {
            Name::Number(number) if number < self.locals.dense_numbers => {
                let (slots, number) = (&mut self.function.scratch.numbered, number as usize);
                if number >= slots.len() {
                    slots.resize(number + 64, Slot::Free);
                }
                &mut slots[number]
            }
            _ => self.named_slot(name),
        }
    }

    #[inline(never)]
    fn named_slot(&mut self, name: Name<'a>) -> &mut Slot {
        self.locals.named.entry(name).or_default()
    }

    /// The name of a definition at `offset`: the one written, or else the next number.
    #[inline(always)]
    fn defined_name(&mut self, written: Option<Name<'a>>, offset: u32) -> Result<Name<'a>> {
        let next = self.locals.next_number;
        let name = written.unwrap_or(Name::Number(next as u32));
        if let Name::Number(number) = name {
            if u64::from(number) < next {
                return fail(
                    offset,
                    format!(
                        "`%{number}` is defined twice or out of order: the next number is {next}"
                    ),
                );
            }
            self.locals.next_number = u64::from(number) + 1;
        }
        Ok(name)
    }

    #[cold]
    fn name_error<T>(&self, offset: u32, problem: &str) -> Result<T> {
        fail(offset, format!("{} {problem}", self.cursor.spelling_at(offset)))
    }

    #[inline(always)]
    fn define_value(
        &mut self,
        name: Option<Name<'a>>,
        ty: Type,
        def: Def,
        offset: u32,
    ) -> Result<Value> {
        let name = self.defined_name(name, offset)?;
        let fresh = Value(self.function.values.len() as u32);
        let slot = self.slot(name);
        match *slot {
            Slot::Free => {
                *slot = Slot::Value(fresh);
                Ok(self.add_value(ty, def))
            }
            Slot::Value(value) => {
                if self.function[value].def != PENDING {
                    return self.name_error(offset, "is defined twice");
                }
                let used_as = self.function.type_of(value);
                if used_as != ty {
                    return self.wrong_value_type(
                        self.first_use(value).unwrap_or(offset),
                        used_as,
                        ty,
                    );
                }
                self.function.values[value.index()].def = def;
                Ok(value)
            }
            Slot::Label(_) => self.name_error(offset, "defines a value with the name of a label"),
        }
    }

    #[cold]
    fn first_use(&self, value: Value) -> Option<u32> {
        let Function { scratch, incoming, .. } = &*self.function;
        let uses = scratch.uses.iter().map(|used| (used.value, used.offset));
        let inputs =
            incoming.iter().zip(&scratch.incoming_offsets).map(|(input, at)| (input.value, at.0));
        uses.chain(inputs).filter(|&(used, _)| used == value).map(|(_, offset)| offset).min()
    }

    /// An operand of type `ty`, whose definition must dominate this place.
    #[inline(never)]
    pub(super) fn value(&mut self, ty: Type) -> Result<Value> {
        if !self.at_local() {
            return self.constant(ty);
        }
        let (offset, value) = (self.cursor.offset(), self.local(ty)?);
        let block = self.locals.block;
        match self.function[value].def {
            Def::Inst { block: home, .. } if home == block || home == BlockId::ENTRY => {}
            Def::Arg(index) if index != u32::MAX => {}
            _ => self.function.scratch.uses.push(Use { value, block, offset }),
        }
        Ok(value)
    }

    pub(super) fn phi_input(&mut self, ty: Type) -> Result<Value> {
        if self.at_local() { self.local(ty) } else { self.constant(ty) }
    }

    #[inline(always)]
    fn at_local(&self) -> bool {
        self.cursor.peek() == b'%' && self.in_body && !self.in_constant
    }

    #[inline(always)]
    fn local(&mut self, ty: Type) -> Result<Value> {
        let (offset, name) = (self.cursor.offset(), self.cursor.name()?);
        let fresh = Value(self.function.values.len() as u32);
        let slot = self.slot(name);
        match *slot {
            Slot::Value(value) => match self.function.type_of(value) {
                found if found == ty => Ok(value),
                found => self.wrong_value_type(offset, ty, found),
            },
            Slot::Free => {
                *slot = Slot::Value(fresh);
                Ok(self.add_value(ty, PENDING))
            }
            Slot::Label(_) => self.name_error(offset, "is a label, not a value"),
        }
    }

    #[inline]
    pub(super) fn typed_value(&mut self) -> Result<(Type, Value)> {
        let ty = self.value_type()?;
        Ok((ty, self.value(ty)?))
    }

    /// A type that passes `test`, then a value of it.
    #[inline(always)]
    pub(super) fn value_that(
        &mut self,
        test: impl Fn(Type) -> bool,
        what: &str,
    ) -> Result<(Type, Value)> {
        let ty = self.value_type_that(test, what)?;
        Ok((ty, self.value(ty)?))
    }

    #[inline(always)]
    pub(super) fn value_type_that(
        &mut self,
        test: impl Fn(Type) -> bool,
        what: &str,
    ) -> Result<Type> {
        let (offset, ty) = (self.cursor.offset(), self.value_type()?);
        if test(ty) { Ok(ty) } else { self.wrong_type(offset, what, ty) }
    }

    /// `ty` written out, then a value of it.
    pub(super) fn value_of_type(&mut self, ty: Type) -> Result<Value> {
        self.expect_type(ty)?;
        self.value(ty)
    }

    /// `%name`, as the index of a label.
    pub(super) fn label(&mut self) -> Result<BlockId> {
        if self.cursor.peek() != b'%' {
            return self.cursor.expected("a label");
        }
        let (offset, name) = (self.cursor.offset(), self.cursor.name()?);
        self.label_index(name, offset).map(BlockId)
    }

    #[inline(always)]
    fn label_index(&mut self, name: Name<'a>, offset: u32) -> Result<u32> {
        let fresh = self.function.scratch.labels.len() as u32;
        let slot = self.slot(name);
        match *slot {
            Slot::Label(index) => Ok(index),
            Slot::Free => {
                *slot = Slot::Label(fresh);
                self.function.scratch.labels.push(Label { block: None, first_mention: offset });
                Ok(fresh)
            }
            Slot::Value(_) => self.name_error(offset, "is a value, not a label"),
        }
    }

    /// `label %name`
    #[inline]
    pub(super) fn target(&mut self) -> Result<BlockId> {
        self.cursor.expect_word("label")?;
        let (offset, label) = (self.cursor.offset(), self.label()?);
        // The entry's label is the first one mentioned.
        if label.0 == 0 { fail(offset, "a branch cannot go to the entry block") } else { Ok(label) }
    }

    fn block(&mut self) -> Result<()> {
        let offset = self.cursor.offset();
        let mut name = None;
        if self.cursor.at_label() {
            name = Some(self.cursor.bare_name()?);
            self.cursor.expect(b':')?;
        }
        let name = self.defined_name(name, offset)?;
        let label = self.label_index(name, offset)? as usize;
        let block = BlockId(self.function.blocks.len() as u32);
        if self.function.scratch.labels[label].block.replace(block).is_some() {
            return self.name_error(offset, "is defined twice");
        }
        self.locals.block = block;

        let (first, mut phi_count) = (self.function.insts.len(), 0);
        loop {
            let Some(inst) = self.instruction()? else { continue };
            if let Op::Phi { .. } = inst.op {
                if first + phi_count as usize != self.function.insts.len() {
                    return fail(
                        inst.offset,
                        "a `phi` must come before its block's other instructions",
                    );
                }
                phi_count += 1;
            }
            self.function.insts.push(inst);
            if inst.op.is_terminator() {
                break;
            }
        }
        let insts = List::new(first..self.function.insts.len());
        self.function.blocks.push(Block { insts, phi_count, address: None, offset });
        Ok(())
    }

    /// `None` for what only serves a debugger.
    #[inline(always)]
    fn instruction(&mut self) -> Result<Option<Inst>> {
        let offset = self.cursor.offset();
        let mut name = None;
        if self.cursor.peek() == b'%' {
            name = Some(self.cursor.name()?);
            self.cursor.expect(b'=')?;
        } else if self.cursor.peek() == b'#' && self.cursor.rest().starts_with(b"#dbg_") {
            self.cursor.skip_token()?;
            if self.cursor.peek() != b'(' {
                return self.cursor.expected("`(`");
            }
            return self.cursor.skip_group().map(|_| None);
        }
        let mut inst = self.operation()?;
        inst.offset = offset;
        while self.cursor.eat(b',') {
            if self.cursor.eat_word("!prof") {
                self.weigh(&mut inst.op);
                self.cursor.skip_metadata()?;
            } else {
                self.attachment()?;
            }
        }
        if inst.ty != Type::VOID {
            let id = InstId(self.function.insts.len() as u32);
            let def = Def::Inst { inst: id, block: self.locals.block };
            inst.result = self.define_value(name, inst.ty, def, offset)?;
        } else if name.is_some() {
            return self.name_error(offset, "names an instruction that has no result");
        }
        Ok((inst.op != calls::DEBUG_CALL).then_some(inst))
    }

    /// Gives a branch the weights in the metadata node here.
    fn weigh(&mut self, op: &mut Op) {
        match op {
            Op::CondBr { weights, .. } => {
                if let Some(found) = self.cursor.branch_weights(self.module, 2) {
                    weights.copy_from_slice(&found);
                }
            }
            Op::Switch { default_weight, cases, .. } => {
                if let Some(found) = self.cursor.branch_weights(self.module, cases.len() + 1) {
                    *default_weight = found[0];
                    for (case, &weight) in
                        self.function.cases[cases.range()].iter_mut().zip(&found[1..])
                    {
                        case.weight = weight;
                    }
                }
            }
            _ => {}
        }
    }

    fn skip_use_list_orders(&mut self) -> Result<()> {
        while self.cursor.at_word("uselistorder") && !self.cursor.at_label() {
            while !self.cursor.eat(b',') {
                if self.cursor.at_end() {
                    return self.cursor.expected("`,`");
                }
                self.cursor.skip_item()?;
            }
            self.cursor.skip_item()?;
        }
        Ok(())
    }

    /// Replaces the indices of labels by blocks.
    fn resolve_labels(&mut self) -> Result<()> {
        if let Some(label) = self.function.scratch.labels.iter().find(|label| label.block.is_none())
        {
            return self.name_error(label.first_mention, "is not a label in this function");
        }
        let Function { scratch, blocks, insts, incoming, cases, targets, .. } = &mut *self.function;
        let resolve = |id: &mut BlockId| *id = scratch.labels[id.index()].block.unwrap_or_default();
        for block in blocks {
            match &mut insts[block.insts.range().end - 1].op {
                Op::Br { target } | Op::Switch { default: target, .. } => resolve(target),
                Op::CondBr { if_true, if_false, .. } => {
                    [if_true, if_false].into_iter().for_each(resolve)
                }
                _ => {}
            }
        }
        incoming.iter_mut().for_each(|input| resolve(&mut input.block));
        cases.iter_mut().for_each(|case| resolve(&mut case.target));
        targets.iter_mut().for_each(resolve);
        Ok(())
    }

    fn mark_block_addresses(&mut self) -> Result<()> {
        let Some(labels) = self.module.names.block_addresses.get(&self.function.symbol) else {
            return Ok(());
        };
        let mut labels: Vec<_> = labels.iter().collect();
        labels.sort_by_key(|&(_, address)| address);
        for (name, &address) in labels {
            let offset = self.module.block_addresses[address.index()].offset;
            let block = match *self.slot(name.clone()) {
                Slot::Label(0) => return fail(offset, "the entry block has no address"),
                Slot::Label(index) => self.function.scratch.labels[index as usize].block,
                _ => return self.name_error(offset, "is not a label in that function"),
            };
            self.function.blocks[block.unwrap_or_default().index()].address = Some(address);
        }
        Ok(())
    }
}
