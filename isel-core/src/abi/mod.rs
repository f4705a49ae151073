//! Calls, entries and returns, driven by the description's calling conventions.
//!
//! Each becomes plain nodes: copies to and from registers, loads and stores, and the call itself.

mod assign;
mod call;
mod declared;
mod entry;

pub(crate) use declared::VariableNames;
pub(crate) use entry::Entry;

use crate::dag::{Builder, Node, NodeId, Nodes};
use assign::{Assignment, Mode, Passing};
use isel_ir::ParamFlags;
use isel_tables::{Abi, Op, RegId, Ty};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::rc::Rc;

/// The most that a call may put on the stack.
const MAX_ARGUMENT_BYTES: u32 = 1 << 30;

/// A scalar or a vector that is passed or returned. An aggregate is a run of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Argument {
    pub ty: Ty,
    /// It starts an argument of the IR.
    pub is_first: bool,
    /// Its place in that argument, in bytes.
    pub offset: u64,
    /// The alignment of the whole argument or, with `byval`, of what it points to.
    pub align: u32,
    /// `ZEXT`, `SEXT` or `ANYEXT`.
    pub extension: Op,
    pub flags: ParamFlags,
    pub byval_size: u32,
    pub is_unnamed: bool,
    pub in_array: bool,
    pub in_aggregate: bool,
}

impl Argument {
    pub fn new(ty: Ty) -> Self {
        Self {
            ty,
            is_first: true,
            offset: 0,
            align: ty.bytes().next_power_of_two(),
            extension: Op::ANYEXT,
            flags: ParamFlags::empty(),
            byval_size: 0,
            is_unnamed: false,
            in_array: false,
            in_aggregate: false,
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Signature {
    /// An index into `Tables::abis`.
    pub abi: u8,
    pub is_variadic: bool,
    pub returns_twice: bool,
    pub arguments: SmallVec<[Argument; 6]>,
    pub results: SmallVec<[Argument; 2]>,
}

impl Signature {
    pub fn new(abi: u8) -> Self {
        let (arguments, results) = Default::default();
        Self { abi, is_variadic: false, returns_twice: false, arguments, results }
    }
}

/// A module's many calls have few signatures.
#[derive(Default)]
pub(crate) struct Layouts(FxHashMap<Signature, Rc<Layout>>);

/// Where a signature's values go.
struct Layout {
    abi: &'static Abi,
    /// The signature's arguments, after the address for its results if they go through memory.
    arguments: SmallVec<[Argument; 6]>,
    assigned: Assignment,
    /// `None` if the results go through memory.
    results: Option<Assignment>,
    /// How many bytes of arguments the callee pops.
    popped: u32,
}

impl Builder<'_> {
    pub fn find_abi(&mut self, convention: &str) -> Option<u8> {
        let tables = self.target.tables;
        let found = self.target.abi_for(convention);
        if found.is_none() {
            let message =
                format!("the target {} has no calling convention `{convention}`", tables.name);
            self.refuse(Ty::VOID, message);
        }
        found
    }

    fn lay_out(&mut self, signature: &Signature) -> Option<Rc<Layout>> {
        if let Some(known) = self.layouts().0.get(signature) {
            return Some(Rc::clone(known));
        }
        let layout = Rc::new(self.assign_places(signature)?);
        if self.error.is_none() {
            self.layouts().0.insert(signature.clone(), Rc::clone(&layout));
        }
        Some(layout)
    }

    fn assign_places(&mut self, signature: &Signature) -> Option<Layout> {
        let abi = &self.target.tables.abis[usize::from(signature.abi)];
        if abi.declared.is_some() {
            self.check_declared(signature);
            let nothing = || Assignment::new(self, &[], &[], false);
            let (assigned, results) = (nothing()?, nothing());
            return Some(Layout { abi, arguments: SmallVec::new(), assigned, results, popped: 0 });
        }
        let is_split = |each: &&Argument| {
            let pieces = self.register_types(each.ty);
            pieces.len() > 1 && pieces[0].is_vector()
        };
        if !self.target.holds(abi.splits_vectors)
            && let Some(wide) = signature.arguments.iter().chain(&signature.results).find(is_split)
        {
            let (name, ty) = (abi.name, wide.ty);
            self.refuse(
                Ty::VOID,
                format!("with these features, the convention {name} cannot pass a {ty}"),
            );
            return None;
        }
        let in_registers = |results: &Assignment| {
            results.stack_bytes == 0
                && results.arguments.iter().all(|result| matches!(result.mode, Mode::Direct(_)))
        };
        let results = Assignment::new(self, abi.returns, &signature.results, signature.is_variadic)
            .filter(in_registers);
        let mut arguments = signature.arguments.clone();
        if results.is_none() {
            arguments
                .insert(0, Argument { flags: ParamFlags::SRET, ..Argument::new(self.pointer) });
        }
        let Some(assigned) =
            Assignment::new(self, abi.arguments, &arguments, signature.is_variadic)
        else {
            self.refuse(
                Ty::VOID,
                format!("the convention {} has no place for an argument", abi.name),
            );
            return None;
        };
        let mut passings = arguments.iter().zip(&assigned.arguments);
        let is_copied = |(argument, passing): (&Argument, &Passing)| {
            argument.flags.contains(ParamFlags::BYVAL) == (passing.mode == Mode::Copied)
        };
        if !passings.clone().all(is_copied) {
            self.refuse(Ty::VOID, format!("the convention {} does not support `byval`", abi.name));
            return None;
        }
        if assigned.stack_bytes > MAX_ARGUMENT_BYTES {
            self.refuse(
                Ty::VOID,
                format!("the arguments are larger than the limit of {MAX_ARGUMENT_BYTES} bytes"),
            );
            return None;
        }
        let pops_sret = abi.pops_sret
            && passings.any(|(argument, passing)| {
                argument.flags.contains(ParamFlags::SRET)
                    && passing.pieces[0].place == assign::Place::Stack(0)
            });
        let popped = match abi.pops_arguments && !signature.is_variadic {
            true => assigned.stack_bytes,
            false if pops_sret => self.pointer.bytes(),
            false => 0,
        };
        Some(Layout { abi, arguments, assigned, results, popped })
    }

    /// The values of an argument's pieces, each in the type of its place.
    fn split_argument(&mut self, value: NodeId, extension: Op, passing: &Passing) -> Nodes {
        let value = match passing.mode {
            Mode::Direct(carrier) if carrier.bits() == self.ty(value).bits() => {
                self.bitconvert(carrier, value)
            }
            Mode::Direct(carrier) => self.convert_piece(value, carrier, extension),
            _ => value,
        };
        let mut values = Nodes::new();
        if passing.pieces.len() == 1 && self.ty(value).is_int() {
            values.push(value);
        } else {
            self.take_apart(value, extension, &mut values);
        }
        if self.big_endian && !self.ty(value).is_vector() {
            values.reverse();
        }
        let whole = self.ty(value);
        for (value, piece) in values.iter_mut().zip(&passing.pieces) {
            let is_narrow =
                whole.is_float() && piece.ty.is_float() && whole.bits() < piece.ty.bits();
            if is_narrow && self.ty(*value).is_int() {
                // Some machines want the bits above to be ones, so that the wider float is a NaN.
                *value = self.binary_imm(Op::OR, *value, !whole.mask() as i64);
            }
            *value = self.convert_piece(*value, piece.ty, extension);
        }
        values
    }

    /// The reverse of [`Self::split_argument`].
    fn join_argument(&mut self, ty: Ty, passing: &Passing, mut values: Nodes) -> NodeId {
        let carrier = if let Mode::Direct(carrier) = passing.mode { carrier } else { self.pointer };
        if self.big_endian && !carrier.is_vector() {
            values.reverse();
        }
        for (value, register) in values.iter_mut().zip(self.register_types(carrier)) {
            *value = self.convert_piece(*value, register, Op::ANYEXT);
        }
        let value = self.assemble(carrier, &mut values.into_iter());
        if passing.mode == Mode::Indirect {
            value
        } else {
            self.convert_piece(value, ty, Op::ANYEXT)
        }
    }

    /// Converts between a value's type and that of its place, in either direction.
    fn convert_piece(&mut self, value: NodeId, to: Ty, extension: Op) -> NodeId {
        let from = self.ty(value);
        if from.bits() == to.bits() {
            return self.bitconvert(to, value);
        }
        if from.is_float() && to.is_float() {
            return self.unary(
                if to.bits() > from.bits() { Op::FPEXTEND } else { Op::FPROUND },
                to,
                value,
            );
        }
        let bits = self.bitconvert(Ty::int(from.bits()), value);
        let resized = self.resize(extension, Ty::int(to.bits()), bits);
        self.bitconvert(to, resized)
    }

    pub fn copy_from(&mut self, op: Op, ty: Ty, register: RegId) -> NodeId {
        self.make(Node::leaf(op, ty, 0).with_detail(register.0.into()))
    }

    pub fn copy_to(&mut self, op: Op, register: RegId, value: NodeId) {
        self.make(Node::new(op, Ty::VOID, [value]).with_detail(register.0.into()));
    }

    pub fn read_stack_pointer(&mut self) -> NodeId {
        match self.target.architecture.stack_pointer {
            Some(register) => self.copy_from(Op::READ_REGISTER, self.pointer, register),
            None => {
                self.refuse(self.pointer, "this needs a stack pointer, and the target has none")
            }
        }
    }

    pub fn write_stack_pointer(&mut self, value: NodeId) {
        self.out.frame.is_dynamic = true;
        if let Some(register) = self.target.architecture.stack_pointer {
            self.copy_to(Op::WRITE_REGISTER, register, value);
        }
    }
}
