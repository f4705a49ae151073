//! Takes a recorded module through the builder that text and bitcode go through.

use super::body::{Step, Steps};
use super::*;
use isel_ir::build::{
    Builder, CallParts, CallTarget, DataWriter, Label, ModuleBuilder, Operand, Operation, Spelling,
    Target,
};
use isel_ir::{Align, Error, Location, ParamAttrs, ParamFlags, SymbolId};

const MAX_ALIGN_BYTES: u64 = 16;
const NO_RESULT: &str = "this uses the result of a call that has none";

struct Nameless;

impl Spelling for Nameless {
    fn name_at(&self, _: Location) -> String {
        "this".into()
    }

    fn label_at(&self, _: Location) -> Option<String> {
        None
    }
}

fn convert(ty: Type) -> isel_ir::Type {
    match ty {
        Type::Void => isel_ir::Type::VOID,
        Type::I1 => isel_ir::Type::I1,
        Type::I8 => isel_ir::Type::I8,
        Type::I16 => isel_ir::Type::I16,
        Type::I32 => isel_ir::Type::I32,
        Type::I64 => isel_ir::Type::I64,
        Type::I128 => isel_ir::Type::int(128),
        Type::F32 => isel_ir::Type::FLOAT,
        Type::F64 => isel_ir::Type::DOUBLE,
        Type::Ptr => isel_ir::Type::PTR,
    }
}

/// How C extends a `bool` and an `int`.
fn extension(ty: isel_ir::Type) -> ParamAttrs {
    let flags = match ty {
        isel_ir::Type::I1 => ParamFlags::ZEROEXT,
        isel_ir::Type::I32 => ParamFlags::SIGNEXT,
        _ => ParamFlags::empty(),
    };
    ParamAttrs { flags, ..ParamAttrs::default() }
}

fn align_for(bytes: u64) -> Option<Align> {
    Align::from_bytes(bytes.min(MAX_ALIGN_BYTES).next_power_of_two())
}

pub(super) fn outline<'a>(
    module: &'a Module,
    layout: &isel_ir::DataLayout,
) -> Result<isel_ir::Module<'a>, Error> {
    if let Some((mistake, _)) = module.strays.first() {
        return Err(mistake.clone());
    }
    let (mut outline, mut names) =
        (ModuleBuilder::new(layout.clone()), rustc_hash::FxHashSet::default());
    for &Declaration { ref name, ref contents, site, ref body } in &module.declarations {
        if name.is_empty() || name.contains('\0') {
            return Err(Error::new(site, "a name must not be empty, nor hold a zero byte"));
        }
        if !names.insert(name) {
            return Err(Error::new(site, format!("`{name}` is declared twice")));
        }
        let mut symbol =
            isel_ir::Symbol { name: name.as_bytes().into(), location: site, ..Default::default() };
        let mut b = outline.builder(&Nameless);
        match *contents {
            Contents::Function { ref parameters, result, is_variadic } => {
                let parameter =
                    |&ty| b.parameter((convert(ty), site), extension(convert(ty)), site, true);
                let signature = isel_ir::Signature {
                    conv: isel_ir::CallConv::C,
                    result: convert(result),
                    result_attrs: extension(convert(result)),
                    params: parameters.iter().map(parameter).collect::<Result<_, _>>()?,
                    variadic: is_variadic,
                };
                b.function(
                    &mut symbol,
                    (signature, Default::default()),
                    body.is_some(),
                    [site; 2],
                )?;
            }
            Contents::Data { ref bytes, is_constant } => {
                let ty = b.array_type(bytes.len() as u64, (isel_ir::Type::I8, site), site)?;
                b.variable(&mut symbol, (ty, site), is_constant, true)?;
                symbol.align = align_for(MAX_ALIGN_BYTES).unwrap_or(symbol.align);
                let mut data = DataWriter::default();
                data.bytes(0, bytes);
                b.initialize(&mut symbol, data, site)?;
            }
        }
        outline.module.symbols.push(symbol);
    }
    outline.finish()
}

pub(super) struct Bodies<'a>(pub &'a Module);

impl isel_ir::Bodies for Bodies<'_> {
    fn read(
        &self,
        outline: &isel_ir::Module<'_>,
        symbol: SymbolId,
        function: &mut isel_ir::Function,
    ) -> Result<(), Error> {
        let body = self.0.declarations[symbol.index()].body.as_ref().expect("it has a body");
        let mut b = Builder::body(outline, symbol, function, &Nameless)?;
        let replay = Replay {
            labels: body.blocks.iter().map(|block| b.new_label(block.1)).collect(),
            values: vec![None; body.steps.len()],
            jumps: vec![Vec::new(); body.blocks.len()],
            arguments: outline[symbol].function().map_or(0, |header| header.signature.params.len()),
            module: self.0,
            site: body.blocks[0].1,
            block: 0,
            body,
            b,
        };
        replay.run()
    }

    fn size(&self, symbol: SymbolId) -> usize {
        const TEXT_BYTES_PER_STEP: usize = 40;
        self.0.declarations[symbol.index()]
            .body
            .as_ref()
            .map_or(0, |body| body.steps.len() * TEXT_BYTES_PER_STEP)
    }
}

struct Replay<'r, 'b, 'a> {
    b: Builder<'b, 'a>,
    module: &'r Module,
    body: &'r Steps,
    arguments: usize,
    labels: Vec<Label>,
    /// Each step's result, once that has been computed or promised.
    values: Vec<Option<isel_ir::Value>>,
    /// For each block: the blocks that jump to it, what they pass, and where.
    jumps: Vec<Vec<(usize, &'r [Value], Location)>>,
    block: usize,
    site: Location,
}

impl<'r> Replay<'r, '_, '_> {
    fn fail<T>(&self, message: impl Into<String>) -> Result<T, Error> {
        Err(Error::new(self.site, message))
    }

    fn run(mut self) -> Result<(), Error> {
        self.b.start_block(self.target(0))?;
        // A slot is made in the entry block, and a phi needs the jumps that come after it.
        for (index, (step, site)) in self.body.steps.iter().enumerate() {
            self.site = *site;
            match *step {
                Step::Start(block) => self.block = self.own(block.0)?,
                Step::Jump(block, ref arguments) => self.note_jump(block, arguments)?,
                Step::Branch(_, blocks) => {
                    blocks.into_iter().try_for_each(|block| self.note_jump(block, &[]))?
                }
                Step::StackSlot(bytes) => {
                    let ty = self.b.array_type(bytes, (isel_ir::Type::I8, *site), *site)?;
                    let slot = self.b.alloca((ty, *site), None, align_for(bytes), 0)?;
                    self.append(index, slot)?;
                }
                _ => {}
            }
        }
        for (index, (step, site)) in self.body.steps.iter().enumerate() {
            self.site = *site;
            if let Some(operation) = self.operation(step)? {
                self.site = *site;
                self.append(index, operation)?;
            }
        }
        self.b.finish()
    }

    fn note_jump(&mut self, block: Block, arguments: &'r [Value]) -> Result<(), Error> {
        let block = self.own(block.0)?;
        let (needed, given) = (self.body.blocks[block].0.len(), arguments.len());
        if needed != given {
            return self
                .fail(format!("the block has {needed} parameters, but this passes {given}"));
        }
        let is_void = |value: &Value| match value.0 {
            ValueKind::Result(handle) if handle.owner == self.body.owner => {
                match self.body.steps[handle.index].0 {
                    Step::Call(Symbol(callee), _) => {
                        self.module.declarations.get(callee.index).is_some_and(|each| {
                            matches!(each.contents, Contents::Function { result: Type::Void, .. })
                        })
                    }
                    Step::CallAddress(.., result) => result == Type::Void,
                    _ => false,
                }
            }
            _ => false,
        };
        if arguments.iter().any(is_void) {
            return self.fail(NO_RESULT);
        }
        self.jumps[block].push((self.block, arguments, self.site));
        Ok(())
    }

    fn append(&mut self, step: usize, operation: Operation) -> Result<(), Error> {
        let value = self.b.append(operation, Default::default(), self.site, self.values[step])?;
        self.values[step] = Some(value).filter(|_| operation.has_result());
        Ok(())
    }

    fn own(&self, handle: Handle) -> Result<usize, Error> {
        match handle.owner == self.body.owner {
            true => Ok(handle.index),
            false => self.fail("this uses a value or a block of another function"),
        }
    }

    fn symbol(&self, Symbol(handle): Symbol) -> Result<SymbolId, Error> {
        match handle.owner == self.module.owner {
            true => Ok(SymbolId(handle.index as u32)),
            false => self.fail("this symbol is another module's"),
        }
    }

    fn target(&self, block: usize) -> Target {
        Target { label: self.labels[block], location: self.site }
    }

    fn operand(&mut self, value: Value) -> Result<Operand, Error> {
        let site = self.site;
        let value = match value.0 {
            ValueKind::Number(Type::Ptr, 0) => self.b.zero((isel_ir::Type::PTR, site))?,
            ValueKind::Number(ty, bits) => {
                self.b.number((convert(ty), site), &[bits as u64, (bits >> 64) as u64])?
            }
            ValueKind::Address(symbol) => self.b.address_of(self.symbol(symbol)?, site)?,
            ValueKind::Argument(handle) => match self.own(handle)? {
                index if index < self.arguments => isel_ir::Value(index as u32),
                index => return self.fail(format!("the function has no argument {index}")),
            },
            ValueKind::Result(handle) => match self.values[self.own(handle)?] {
                Some(value) => value,
                None => return self.fail(NO_RESULT),
            },
        };
        Ok(Operand { value, location: site, type_location: site })
    }

    fn operands<const N: usize>(&mut self, values: [Value; N]) -> Result<[Operand; N], Error> {
        let operands = values.map(|value| self.operand(value));
        operands.iter().try_for_each(|each| each.clone().map(drop))?;
        Ok(operands.map(|each| each.expect("none is an error")))
    }

    fn operation(&mut self, step: &Step) -> Result<Option<Operation>, Error> {
        let site = self.site;
        let operation = match *step {
            Step::Start(block) => {
                self.block = block.0.index;
                return self.b.start_block(self.target(self.block)).map(|()| None);
            }
            Step::StackSlot(_) => return Ok(None),
            Step::Parameter(index) => self.phi(index),
            Step::Binary(op, values) => {
                self.operands(values).and_then(|both| self.b.binary(op, both))
            }
            Step::CompareInts(test, values) => {
                self.operands(values).and_then(|both| self.b.compare_ints(test, both))
            }
            Step::CompareFloats(test, values) => {
                self.operands(values).and_then(|both| self.b.compare_floats(test, both))
            }
            Step::Cast(op, value, to) => {
                self.operand(value).and_then(|value| self.b.cast(op, value, convert(to)))
            }
            Step::Select(values) => self.operands(values).and_then(|all| self.b.select(all)),
            Step::Offset(values) => {
                let [address, bytes] = self.operands(values)?;
                self.b.element_address((isel_ir::Type::I8, site), address, &[bytes])
            }
            Step::Load(ty, address) => {
                let address = self.operand(address)?;
                self.b.load((convert(ty), site), address, Default::default(), None)
            }
            Step::Store(values) => {
                self.operands(values).and_then(|both| self.b.store(both, Default::default(), None))
            }
            Step::Call(function, ref arguments) => {
                let symbol = self.symbol(function)?;
                let Contents::Function { ref parameters, result, is_variadic } =
                    self.module.declarations[symbol.index()].contents
                else {
                    return self.fail("a variable cannot be called");
                };
                let parameters = Vec::from_iter(parameters.iter().map(|&ty| convert(ty)));
                self.call(
                    CallTarget::Symbol(symbol),
                    Some((&parameters, is_variadic)),
                    arguments,
                    result,
                )
            }
            Step::CallAddress(address, ref arguments, result) => {
                let target = CallTarget::Pointer(self.operand(address)?);
                self.call(target, None, arguments, result)
            }
            Step::Jump(block, _) => self.b.jump(self.target(block.0.index)),
            Step::Branch(condition, blocks) => {
                let [if_true, if_false] = blocks.map(|block| self.target(block.0.index));
                self.operand(condition)
                    .and_then(|condition| self.b.branch(condition, if_true, if_false))
            }
            Step::Return(value) => {
                let value = value.map(|value| self.operand(value)).transpose()?;
                self.b.ret(value, site)
            }
            Step::Unreachable => Ok(self.b.unreachable()),
        };
        operation.map(Some)
    }

    fn phi(&mut self, index: usize) -> Result<Operation, Error> {
        let (ty, mut inputs) =
            ((convert(self.body.blocks[self.block].0[index]), self.site), Vec::new());
        for (from, arguments, site) in self.jumps[self.block].clone() {
            self.site = site;
            if let ValueKind::Result(handle) = arguments[index].0
                && self.values[self.own(handle)?].is_none()
            {
                self.values[handle.index] = Some(self.b.forward((ty.0, site))?);
            }
            inputs.push((self.operand(arguments[index])?, self.target(from)));
        }
        self.b.phi(ty, &inputs)
    }

    fn call(
        &mut self,
        target: CallTarget,
        parameters: Option<(&[isel_ir::Type], bool)>,
        values: &[Value],
        result: Type,
    ) -> Result<Operation, Error> {
        let mut arguments = Vec::new();
        for &value in values {
            let operand = self.operand(value)?;
            arguments.push((operand, extension(self.b.type_of(operand.value))));
        }
        self.b.call(CallParts {
            target,
            result: (convert(result), self.site),
            result_attrs: extension(convert(result)),
            parameters,
            arguments: &arguments,
            location: self.site,
            conv: isel_ir::CallConv::C,
            tail: isel_ir::Tail::None,
            group: Default::default(),
            attributes: Default::default(),
        })
    }
}
