//! Records a function's instructions.

use super::*;
use isel_ir::Location;

/// A place to jump to, within one [`Body`]. Its parameters do the work of LLVM's `phi`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Block(pub(super) Handle);

#[derive(Debug)]
pub(super) enum Step {
    Start(Block),
    Parameter(usize),
    Binary(BinaryOp, [Value; 2]),
    CompareInts(IntPredicate, [Value; 2]),
    CompareFloats(FloatPredicate, [Value; 2]),
    Cast(CastOp, Value, Type),
    Select([Value; 3]),
    StackSlot(u64),
    Offset([Value; 2]),
    Load(Type, Value),
    Store([Value; 2]),
    Call(Symbol, Vec<Value>),
    CallAddress(Value, Vec<Value>, Type),
    Jump(Block, Vec<Value>),
    Branch(Value, [Block; 2]),
    Return(Option<Value>),
    Unreachable,
}

#[derive(Debug)]
pub(super) struct Steps {
    pub owner: u64,
    /// The types of each block's parameters. The first is the entry.
    pub blocks: Vec<(Vec<Type>, Location)>,
    pub steps: Vec<(Step, Location)>,
}

/// Adds instructions to a function, one block after another. Each block ends with
/// [`jump`](Self::jump), [`branch`](Self::branch), [`ret`](Self::ret) or
/// [`unreachable`](Self::unreachable). Instructions mean what LLVM's do.
#[derive(Debug)]
pub struct Body<'m> {
    steps: &'m mut Steps,
    sites: &'m mut Vec<&'static std::panic::Location<'static>>,
}

impl<'m> Body<'m> {
    pub(super) fn new(
        place: &'m mut Option<Steps>,
        sites: &'m mut Vec<&'static std::panic::Location<'static>>,
        site: Location,
    ) -> Self {
        let steps =
            Steps { owner: new_owner(), blocks: vec![(Vec::new(), site)], steps: Vec::new() };
        Self { steps: place.insert(steps), sites }
    }

    fn handle(&self, index: usize) -> Handle {
        Handle { owner: self.steps.owner, index }
    }

    #[track_caller]
    fn add(&mut self, step: Step) -> Value {
        self.steps.steps.push((step, note_site(self.sites)));
        Value(ValueKind::Result(self.handle(self.steps.steps.len() - 1)))
    }

    /// One of the function's arguments, counting from 0.
    pub fn argument(&self, index: usize) -> Value {
        Value(ValueKind::Argument(self.handle(index)))
    }

    /// A new block, to be started later. Each jump to it gives values of these types.
    #[track_caller]
    pub fn block(&mut self, parameters: &[Type]) -> Block {
        self.steps.blocks.push((parameters.into(), note_site(self.sites)));
        Block(self.handle(self.steps.blocks.len() - 1))
    }

    /// Goes on in `block`, once the last one has ended. Gives its parameters.
    #[track_caller]
    pub fn start(&mut self, block: Block) -> Vec<Value> {
        self.add(Step::Start(block));
        let mut parameters = Vec::new();
        for index in 0..self.steps.blocks.get(block.0.index).map_or(0, |each| each.0.len()) {
            parameters.push(self.add(Step::Parameter(index)));
        }
        parameters
    }

    #[track_caller]
    pub fn binary(&mut self, op: BinaryOp, lhs: Value, rhs: Value) -> Value {
        self.add(Step::Binary(op, [lhs, rhs]))
    }

    /// Compares integers or pointers, and gives a [`Type::I1`].
    #[track_caller]
    pub fn compare(&mut self, predicate: IntPredicate, lhs: Value, rhs: Value) -> Value {
        self.add(Step::CompareInts(predicate, [lhs, rhs]))
    }

    #[track_caller]
    pub fn compare_floats(&mut self, predicate: FloatPredicate, lhs: Value, rhs: Value) -> Value {
        self.add(Step::CompareFloats(predicate, [lhs, rhs]))
    }

    #[track_caller]
    pub fn cast(&mut self, op: CastOp, value: Value, to: Type) -> Value {
        self.add(Step::Cast(op, value, to))
    }

    #[track_caller]
    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.add(Step::Select([condition, if_true, if_false]))
    }

    /// The address of so many bytes in the function's frame, aligned for any type that fits. It is
    /// the same each time round a loop.
    #[track_caller]
    pub fn stack_slot(&mut self, bytes: u64) -> Value {
        self.add(Step::StackSlot(bytes))
    }

    /// An address plus a signed number of bytes.
    #[track_caller]
    pub fn offset(&mut self, address: Value, bytes: Value) -> Value {
        self.add(Step::Offset([address, bytes]))
    }

    /// The address must be aligned as C would align the type. So must a store's.
    #[track_caller]
    pub fn load(&mut self, ty: Type, address: Value) -> Value {
        self.add(Step::Load(ty, address))
    }

    #[track_caller]
    pub fn store(&mut self, value: Value, address: Value) {
        self.add(Step::Store([value, address]));
    }

    /// Gives the function's result. It is an error to use that if there is none.
    #[track_caller]
    pub fn call(&mut self, function: Symbol, arguments: &[Value]) -> Value {
        self.add(Step::Call(function, arguments.into()))
    }

    /// Calls the function at an address. It must not be variadic.
    #[track_caller]
    pub fn call_address(&mut self, address: Value, arguments: &[Value], result: Type) -> Value {
        self.add(Step::CallAddress(address, arguments.into(), result))
    }

    #[track_caller]
    pub fn jump(&mut self, block: Block, arguments: &[Value]) {
        self.add(Step::Jump(block, arguments.into()));
    }

    /// Goes to one of two blocks, which have no parameters.
    #[track_caller]
    pub fn branch(&mut self, condition: Value, if_true: Block, if_false: Block) {
        self.add(Step::Branch(condition, [if_true, if_false]));
    }

    #[track_caller]
    pub fn ret(&mut self, value: Option<Value>) {
        self.add(Step::Return(value));
    }

    #[track_caller]
    pub fn unreachable(&mut self) {
        self.add(Step::Unreachable);
    }
}
