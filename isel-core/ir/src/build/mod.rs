//! The only way to make IR. Each step is checked as it is taken, and what needs a whole body or a
//! whole module is checked when that is finished.
//!
//! A value gets its number when it is first mentioned, so a use before the definition needs no
//! patching. A block gets its number when it starts; until the body is finished, instructions hold
//! [`Label`]s in place of blocks.

mod calls;
mod constants;
mod control;
mod data;
mod debug;
mod exceptions;
mod memory;
mod operations;
mod ssa;
mod symbols;
mod types;

pub use calls::{CallParts, CallTarget};
pub use control::{Label, Target};
pub use data::DataWriter;
pub use debug::BindingParts;
pub use memory::{Atomicity, WrittenAccess};
pub use symbols::ModuleBuilder;
pub(crate) use symbols::intrinsic_name;

use crate::error::{Result, fail};
use crate::*;

/// The definition of a value that has only been used so far.
const PENDING: Def = Def::Arg(u32::MAX);

/// Tells the builder how the input spells things, for its messages.
pub trait Spelling {
    /// The name or the constant here, in backquotes.
    fn name_at(&self, location: Location) -> String;
    /// The label of the block that starts here, if it has one.
    fn label_at(&self, location: Location) -> Option<String>;
}

/// One use of a value. The two locations may be the same.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub value: Value,
    pub location: Location,
    /// To blame if the type does not suit the operation.
    pub type_location: Location,
}

/// A type, and where the input gives it.
pub type TypeAt = (Type, Location);

/// A checked operation, which becomes an instruction or a constant expression.
#[derive(Clone, Copy, Debug)]
pub struct Operation {
    op: Op,
    ty: Type,
}

impl Operation {
    pub fn has_result(&self) -> bool {
        self.ty != Type::VOID
    }

    pub fn is_terminator(&self) -> bool {
        self.op.is_terminator()
    }
}

/// Makes one function's body or, from a [`ModuleBuilder`], the module's types and constants.
pub struct Builder<'b, 'a> {
    module: &'b Module<'a>,
    /// Outside a body, this holds the module's types and the constant that is being made.
    function: &'b mut Function,
    spelling: &'b dyn Spelling,
    /// What the function returns; `None` outside a body.
    result: Option<Type>,
    /// The block that has started and has no terminator yet, and what it has so far.
    open: Option<Block>,
    block: BlockId,
    /// The entry, unless it ends in an `invoke`, whose result is not there on every path.
    dominator_of_all: Option<BlockId>,
    handles_exceptions: bool,
}

impl<'b, 'a> Builder<'b, 'a> {
    /// Starts the body of `symbol` in `function`. Its argument `n` is `Value(n)`.
    pub fn body(
        module: &'b Module<'a>,
        symbol: SymbolId,
        function: &'b mut Function,
        spelling: &'b dyn Spelling,
    ) -> Result<Self> {
        let Some(FunctionHeader { signature, has_body: true, .. }) = module[symbol].function()
        else {
            return fail(module[symbol].location, "this is not a function with a body");
        };
        function.symbol = symbol;
        function.clear_pools();
        function.type_table.clear();
        function.mentions.clear();
        function.debug.clear();
        function.scratch.labels.clear();
        function.scratch.uses.clear();
        function.scratch.incoming_locations.clear();
        let mut builder =
            Self { result: Some(signature.result), ..Self::new(module, function, spelling) };
        for (index, parameter) in (0..).zip(&signature.params) {
            builder.add_value(parameter.ty, Def::Arg(index));
        }
        Ok(builder)
    }

    fn new(module: &'b Module<'a>, function: &'b mut Function, spelling: &'b dyn Spelling) -> Self {
        let (block, (result, open, handles_exceptions)) = (BlockId::ENTRY, Default::default());
        let dominator_of_all = Some(block);
        Self {
            module,
            function,
            spelling,
            result,
            open,
            block,
            dominator_of_all,
            handles_exceptions,
        }
    }

    #[inline]
    pub fn module(&self) -> &'b Module<'a> {
        self.module
    }

    #[inline]
    pub fn is_in_body(&self) -> bool {
        self.result.is_some()
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        self.function.type_of(value)
    }

    /// Notes a name that the reader does not act on.
    pub fn mention(&mut self, kind: MentionKind, name: &[u8], location: Location) {
        // The last few are enough to keep the list short, and the cost linear.
        let mut recent = self.function.mentions.iter().rev().take(16);
        if !recent.any(|known| known.kind == kind && known.name.as_bytes() == name) {
            let name = String::from_utf8_lossy(name).into_owned();
            self.function.mentions.push(Mention { kind, name, location });
        }
    }

    #[inline]
    fn add_value(&mut self, ty: Type, def: Def) -> Value {
        self.function.values.push(ValueData { ty, def });
        Value(self.function.values.len() as u32 - 1)
    }

    /// A value that a later [`Self::append`] will define.
    pub fn forward(&mut self, (ty, location): TypeAt) -> Result<Value> {
        self.check_value_type(ty, location)?;
        Ok(self.add_value(ty, PENDING))
    }

    /// The type of an operand, whose definition must dominate this place.
    #[inline(always)]
    fn read(&mut self, operand: Operand) -> Type {
        let ValueData { ty, ref def } = self.function[operand.value];
        match *def {
            Def::Const(_) => {}
            Def::Inst { block, .. }
                if block == self.block || Some(block) == self.dominator_of_all => {}
            Def::Arg(index) if index != u32::MAX => {}
            _ => self.function.scratch.uses.push((operand.value, self.block, operand.location)),
        }
        ty
    }

    /// The same, for a type that must pass `test`.
    #[inline(always)]
    fn read_that(
        &mut self,
        operand: Operand,
        test: impl Fn(Type) -> bool,
        what: &str,
    ) -> Result<Type> {
        let ty = self.read(operand);
        if test(ty) { Ok(ty) } else { self.wrong_type(operand.type_location, what, ty) }
    }

    #[inline(always)]
    fn read_as(&mut self, operand: Operand, expected: Type) -> Result<Value> {
        match self.read(operand) {
            found if found == expected => Ok(operand.value),
            found => self.mismatch(operand.type_location, expected, found),
        }
    }

    /// Adds an instruction to the open block, and gives its result, which means nothing if it has
    /// none. That is `promised`, if [`Self::forward`] has made it already.
    #[inline(always)]
    pub fn append(
        &mut self,
        Operation { op, ty }: Operation,
        flags: Flags,
        location: Location,
        promised: Option<Value>,
    ) -> Result<Value> {
        let inst = InstId(self.function.insts.len() as u32);
        let def = Def::Inst { inst, block: self.block };
        let result = match promised {
            Some(value) => self.fulfil(value, ValueData { ty, def }, location)?,
            None if ty == Type::VOID => Value(u32::MAX),
            None => self.add_value(ty, def),
        };
        let Some(block) = &mut self.open else {
            return fail(location, "this instruction is in no block");
        };
        let first = block.insts.range().start;
        if let Op::Phi { .. } = op {
            if first + block.phi_count as usize != inst.index() {
                return fail(location, "a `phi` must come before its block's other instructions");
            }
            block.phi_count += 1;
        }
        self.function.insts.push(Inst { op, ty, result, flags, location });
        if op.is_terminator() {
            self.function
                .blocks
                .push(Block { insts: List::new(first..inst.index() + 1), ..*block });
            self.open = None;
        }
        Ok(result)
    }

    fn fulfil(&mut self, value: Value, data: ValueData, location: Location) -> Result<Value> {
        let ValueData { ty: used_as, def } = self.function[value];
        if def != PENDING {
            return self.name_error(location, "is defined twice");
        }
        if used_as != data.ty {
            return self.wrong_value_type(
                self.first_use(value).unwrap_or(location),
                used_as,
                data.ty,
            );
        }
        self.function.values[value.index()] = data;
        Ok(value)
    }

    #[cold]
    fn first_use(&self, value: Value) -> Option<Location> {
        let Function { scratch, incoming, .. } = &*self.function;
        let uses = scratch.uses.iter().map(|&(used, _, location)| (used, location));
        let inputs =
            incoming.iter().zip(&scratch.incoming_locations).map(|(input, at)| (input.value, at.0));
        uses.chain(inputs).filter(|&(used, _)| used == value).map(|(_, location)| location).min()
    }

    /// Completes the body, and checks what needs all of it.
    pub fn finish(mut self) -> Result<()> {
        if self.open.is_some() || self.function.blocks.is_empty() {
            let start = self
                .open
                .map_or(self.module[self.function.symbol].location, |block| block.location);
            return fail(start, "the last block has no terminator, such as `br` or `ret`");
        }
        self.resolve_labels()?;
        self.verify()
    }

    #[cold]
    pub fn name_error<T>(&self, location: Location, problem: &str) -> Result<T> {
        fail(location, format!("{} {problem}", self.spelling.name_at(location)))
    }
}
