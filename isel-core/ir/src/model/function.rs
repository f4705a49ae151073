//! A verified function body, in flat arenas that are reused from one function to the next.
//!
//! Index a [`Function`] by any of its ids, or by a [`List`] to get a slice.

use super::*;
use crate::Location;
use bitflags::bitflags;
use std::marker::PhantomData;
use std::ops::{Index, Range};

id! {
    /// An argument, an instruction's result or a constant; indexes [`Function::values`].
    /// Argument `n` is `Value(n)`. The others are numbered as the input first mentions them.
    Value
}
id! {
    /// Indexes [`Function::blocks`], which is in the order of the input.
    BlockId
}
id! {
    /// Indexes [`Function::insts`], which is in the order of the input.
    InstId
}
id! {
    /// Indexes [`Function::exprs`].
    ExprId
}
id! {
    /// Indexes [`Function::calls`].
    CallId
}
id! {
    /// Indexes [`Function::asms`].
    AsmId
}

impl BlockId {
    pub const ENTRY: Self = Self(0);
}

/// A run of `T` in one of a function's pools.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct List<T> {
    start: u32,
    len: u32,
    item: PhantomData<T>,
}

impl<T> List<T> {
    #[inline]
    pub(crate) fn new(range: Range<usize>) -> Self {
        Self { start: range.start as u32, len: range.len() as u32, item: PhantomData }
    }

    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len()
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len as usize
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }
}

/// Filled by [`Bodies::read`]. After an error its contents mean nothing.
#[derive(Debug, Default)]
pub struct Function {
    pub symbol: SymbolId,
    pub blocks: Vec<Block>,
    pub insts: Vec<Inst>,
    pub values: Vec<ValueData>,
    pub cfg: Cfg,
    /// Constant expressions. Their operands are constants, nested at most `MAX_NESTING` deep.
    pub exprs: Vec<Inst>,
    pub calls: Vec<Call>,
    pub asms: Vec<InlineAsm>,
    /// The names of intrinsics that it calls and the module does not declare: in full, and as in
    /// [`FunctionHeader::intrinsic`].
    pub undeclared: Vec<(String, String)>,
    /// String attributes of calls that are not in their [`Call::group`].
    pub call_attributes: Vec<StringAttr<'static>>,
    pub mentions: Vec<Mention>,
    /// See [`Constant::Metadata`].
    pub texts: Vec<String>,
    pub debug: BodyDebugInfo,
    /// The functions that `dso_local_equivalent` named.
    pub(crate) equivalents: Vec<SymbolId>,
    pub(crate) args: Vec<Arg>,
    pub(crate) incoming: Vec<Incoming>,
    pub(crate) cases: Vec<Case>,
    pub(crate) gep_indices: Vec<GepIndex>,
    pub(crate) targets: Vec<BlockId>,
    pub(crate) elements: Vec<Value>,
    pub(crate) masks: Vec<i32>,
    pub(crate) words: Vec<u64>,
    pub(crate) clauses: Vec<Clause>,
    pub(crate) caught: Vec<Option<SymbolId>>,
    pub(crate) type_table: TypeTable,
    pub(crate) scratch: Scratch,
}

/// The builder's working space, which is kept from one body to the next.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    /// For each label: its block, once that has started, and where it is first mentioned.
    pub labels: Vec<(Option<BlockId>, Location)>,
    /// The operands whose definitions are not plainly before them, each with its block.
    pub uses: Vec<(Value, BlockId, Location)>,
    /// Parallel to the pool of phi inputs: where the value and the label are.
    pub incoming_locations: Vec<(Location, Location)>,
    /// For each block: the last block whose phis it was found to feed, and which input it is there.
    pub edges: Vec<(Option<BlockId>, u32)>,
    pub phi_inputs: Vec<Option<Value>>,
}

macro_rules! index_function {
    ($($id:ty => $arena:ident: $item:ty),*; $($pool:ident: $listed:ty),*) => {
        $(impl Index<$id> for Function {
            type Output = $item;
            #[inline]
            fn index(&self, id: $id) -> &$item {
                &self.$arena[id.index()]
            }
        })*
        $(impl Index<List<$listed>> for Function {
            type Output = [$listed];
            #[inline]
            fn index(&self, list: List<$listed>) -> &[$listed] {
                &self.$pool[list.range()]
            }
        })*

        impl Function {
            pub(crate) fn clear_pools(&mut self) {
                $(self.$arena.clear();)*
                $(self.$pool.clear();)*
                self.undeclared.clear();
                self.texts.clear();
                self.call_attributes.clear();
                self.equivalents.clear();
            }
        }
    };
}

index_function! {
    Value => values: ValueData, BlockId => blocks: Block, InstId => insts: Inst,
    ExprId => exprs: Inst, CallId => calls: Call, AsmId => asms: InlineAsm;
    insts: Inst, args: Arg, incoming: Incoming, cases: Case, gep_indices: GepIndex,
    targets: BlockId, elements: Value, masks: i32, words: u64, clauses: Clause,
    caught: Option<SymbolId>
}

impl Function {
    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        self[value].ty
    }

    #[inline]
    pub fn constant(&self, value: Value) -> Option<Constant> {
        match self[value].def {
            Def::Const(constant) => Some(constant),
            _ => None,
        }
    }

    /// The zero-extended value of an integer constant of at most 64 bits.
    #[inline]
    pub fn int(&self, value: Value) -> Option<u64> {
        match self.constant(value)? {
            Constant::Int(bits) => Some(bits),
            _ => None,
        }
    }

    /// A block's instructions: its phis, then the others, then one terminator.
    #[inline]
    pub fn block_insts(&self, block: BlockId) -> &[Inst] {
        &self[self[block].insts]
    }

    #[inline]
    pub fn phis(&self, block: BlockId) -> &[Inst] {
        &self.block_insts(block)[..self[block].phi_count as usize]
    }

    #[inline]
    pub fn terminator(&self, block: BlockId) -> &Inst {
        self.block_insts(block).last().expect("a block ends with a terminator")
    }

    /// Visits the values that `op` reads, a phi's included.
    #[inline]
    pub fn for_each_operand(&self, op: &Op, mut visit: impl FnMut(Value)) {
        match *op {
            Op::Br { .. } | Op::Unreachable | Op::Fence { .. } | Op::Ret { value: None } => {}
            Op::Invoke { .. } | Op::LandingPad { .. } => {}
            Op::Ret { value: Some(a) }
            | Op::Resume { exception: a }
            | Op::CondBr { condition: a, .. }
            | Op::Switch { value: a, .. }
            | Op::IndirectBr { address: a, .. }
            | Op::FNeg { value: a }
            | Op::Freeze { value: a }
            | Op::Cast { value: a, .. }
            | Op::Alloca { count: a, .. }
            | Op::Load { address: a, .. }
            | Op::VaArg { list: a }
            | Op::ExtractValue { aggregate: a, .. } => visit(a),
            Op::Binary { lhs: a, rhs: b, .. }
            | Op::ICmp { lhs: a, rhs: b, .. }
            | Op::FCmp { lhs: a, rhs: b, .. }
            | Op::Store { value: a, address: b, .. }
            | Op::AtomicRmw { address: a, value: b, .. }
            | Op::InsertValue { aggregate: a, value: b, .. }
            | Op::ExtractElement { vector: a, index: b }
            | Op::ShuffleVector { lhs: a, rhs: b, .. } => [a, b].into_iter().for_each(visit),
            Op::Select { condition: a, if_true: b, if_false: c }
            | Op::CmpXchg { address: a, expected: b, new: c, .. }
            | Op::InsertElement { vector: a, value: b, index: c } => {
                [a, b, c].into_iter().for_each(visit);
            }
            Op::Gep { base, indices, .. } => {
                visit(base);
                self[indices].iter().for_each(|index| visit(index.value));
            }
            Op::Phi { incoming } => self[incoming].iter().for_each(|input| visit(input.value)),
            Op::Call(call) => {
                if let Callee::Indirect(callee) = self[call].callee {
                    visit(callee);
                }
                self[self[call].args].iter().for_each(|arg| visit(arg.value));
            }
        }
    }

    /// Visits the targets of a terminator, once per edge.
    #[inline]
    pub fn for_each_target(&self, op: &Op, mut visit: impl FnMut(BlockId)) {
        match *op {
            Op::Br { target } => visit(target),
            Op::CondBr { if_true, if_false, .. } => [if_true, if_false].into_iter().for_each(visit),
            Op::Invoke { normal, unwind } => [normal, unwind].into_iter().for_each(visit),
            Op::Switch { default, cases, .. } => {
                visit(default);
                self[cases].iter().for_each(|case| visit(case.target));
            }
            Op::IndirectBr { targets, .. } => self[targets].iter().copied().for_each(visit),
            _ => {}
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub insts: List<Inst>,
    pub phi_count: u32,
    /// The `blockaddress` that names this block, which may be unreachable.
    pub address: Option<BlockAddressId>,
    /// Of the label, or of the first instruction if there is none.
    pub location: Location,
}

#[derive(Clone, Copy, Debug)]
pub struct ValueData {
    pub ty: Type,
    pub def: Def,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Def {
    Arg(u32),
    Inst {
        inst: InstId,
        block: BlockId,
    },
    /// Each mention of a constant is a new value.
    Const(Constant),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constant {
    /// Of at most 64 bits, zero-extended.
    Int(u64),
    /// Of more than 64 bits, zero-extended to whole words, the lowest first.
    WideInt(List<u64>),
    /// The bits of a float of at most 64.
    Float(u64),
    /// The bits of an `F80` or an `Fp128`: two words, the lower first.
    WideFloat(List<u64>),
    /// Of a scalar pointer.
    Null,
    Undef,
    Poison,
    /// `zeroinitializer` of a vector, an array or a struct. Scalars are `Int(0)` and so on.
    Zero,
    Symbol {
        symbol: SymbolId,
        offset: i64,
    },
    BlockAddress(BlockAddressId),
    /// One constant per lane, element or field. Also `splat (...)` and `c"..."`.
    Aggregate(List<Value>),
    Expr(ExprId),
    /// An operand of type `metadata`, which only intrinsics take. A string has its index in
    /// [`Function::texts`].
    Metadata(Option<u32>),
}

#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub op: Op,
    /// Of the result; `VOID` if there is none.
    pub ty: Type,
    /// Meaningless if `ty` is `VOID`.
    pub result: Value,
    pub flags: Flags,
    pub location: Location,
}

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u16 {
        const NSW = 1 << 0;
        const NUW = 1 << 1;
        const EXACT = 1 << 2;
        const NNEG = 1 << 3;
        const DISJOINT = 1 << 4;
        const SAMESIGN = 1 << 5;
        const INBOUNDS = 1 << 6;
        const NUSW = 1 << 7;
        const NNAN = 1 << 8;
        const NINF = 1 << 9;
        const NSZ = 1 << 10;
        const ARCP = 1 << 11;
        const CONTRACT = 1 << 12;
        const AFN = 1 << 13;
        const REASSOC = 1 << 14;
        const FAST = 0x7F << 8;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Ret {
        value: Option<Value>,
    },
    Br {
        target: BlockId,
    },
    /// `weights` are for true and false, from `!prof`; both 0 if there are none.
    CondBr {
        condition: Value,
        if_true: BlockId,
        if_false: BlockId,
        weights: [u32; 2],
    },
    /// The cases are distinct, in the order of the input. All weights are 0 if there are none.
    Switch {
        value: Value,
        default: BlockId,
        default_weight: u32,
        cases: List<Case>,
    },
    IndirectBr {
        address: Value,
        targets: List<BlockId>,
    },
    Unreachable,
    /// Follows the call of an `invoke`.
    Invoke {
        normal: BlockId,
        unwind: BlockId,
    },
    Resume {
        exception: Value,
    },
    /// Opens a block that only exceptions lead to. The result is a pointer and an integer.
    LandingPad {
        clauses: List<Clause>,
        is_cleanup: bool,
    },

    /// Input `n` is for `cfg.predecessors(block)[n]`: one per predecessor, not one per edge.
    Phi {
        incoming: List<Incoming>,
    },
    Binary {
        op: BinaryOp,
        lhs: Value,
        rhs: Value,
    },
    FNeg {
        value: Value,
    },
    Freeze {
        value: Value,
    },
    /// A `bitcast` may be to the same type, as typed pointers make it.
    Cast {
        op: CastOp,
        value: Value,
    },
    ICmp {
        predicate: IntPredicate,
        lhs: Value,
        rhs: Value,
    },
    FCmp {
        predicate: FloatPredicate,
        lhs: Value,
        rhs: Value,
    },
    /// The condition is `i1`, or a vector of `i1` with the result's lanes.
    Select {
        condition: Value,
        if_true: Value,
        if_false: Value,
    },
    /// `base + offset + sum(index.value * index.scale)`, in the layout's index width, to which each
    /// index is sign-extended or truncated. If the result is a vector, the base and each index
    /// may still be a scalar, to be repeated in every lane.
    Gep {
        base: Value,
        offset: i64,
        indices: List<GepIndex>,
    },

    /// `size * count` bytes. The count is an unsigned integer of any width; 1 if none is written.
    /// `arrays` looks inside structs, for stack protectors.
    Alloca {
        size: u64,
        count: Value,
        align: Align,
        arrays: LongestArrays,
    },
    Load {
        address: Value,
        access: Access,
    },
    Store {
        value: Value,
        address: Value,
        access: Access,
    },
    /// The result is `{ T, i1 }`. The ordering on success is in `access`.
    CmpXchg {
        address: Value,
        expected: Value,
        new: Value,
        access: Access,
        failure: Ordering,
        weak: bool,
    },
    AtomicRmw {
        op: RmwOp,
        address: Value,
        value: Value,
        access: Access,
    },
    Fence {
        ordering: Ordering,
        single_thread: bool,
    },
    VaArg {
        list: Value,
    },

    /// The result is the aggregate's leaves from `first_leaf` on (see [`Types::for_each_leaf`]).
    ExtractValue {
        aggregate: Value,
        first_leaf: u32,
    },
    InsertValue {
        aggregate: Value,
        value: Value,
        first_leaf: u32,
    },
    /// The index is an unsigned integer of any width. Even a constant one may be out of range.
    ExtractElement {
        vector: Value,
        index: Value,
    },
    InsertElement {
        vector: Value,
        value: Value,
        index: Value,
    },
    /// A mask entry is a lane of `lhs` followed by `rhs`, or -1 for poison.
    ShuffleVector {
        lhs: Value,
        rhs: Value,
        mask: List<i32>,
    },

    Call(CallId),
}

impl Op {
    #[inline]
    pub fn is_terminator(&self) -> bool {
        use Op::*;
        matches!(
            self,
            Ret { .. }
                | Br { .. }
                | CondBr { .. }
                | Switch { .. }
                | IndirectBr { .. }
                | Unreachable
                | Invoke { .. }
                | Resume { .. }
        )
    }
}

/// Defines an enum whose variants are keywords of the IR.
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($variant:ident $keyword:literal)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name {
            $($variant),*
        }

        impl $name {
            pub fn keyword(self) -> &'static str {
                match self {
                    $(Self::$variant => $keyword),*
                }
            }

            #[inline]
            pub fn from_keyword(word: &[u8]) -> Option<Self> {
                $(if word == $keyword.as_bytes() {
                    return Some(Self::$variant);
                })*
                None
            }
        }
    };
}

keywords! { BinaryOp {
    Add "add" Sub "sub" Mul "mul" UDiv "udiv" SDiv "sdiv" URem "urem" SRem "srem"
    Shl "shl" LShr "lshr" AShr "ashr" And "and" Or "or" Xor "xor"
    FAdd "fadd" FSub "fsub" FMul "fmul" FDiv "fdiv" FRem "frem"
}}

impl BinaryOp {
    pub fn is_float(self) -> bool {
        matches!(self, Self::FAdd | Self::FSub | Self::FMul | Self::FDiv | Self::FRem)
    }
}

keywords! { CastOp {
    Trunc "trunc" ZExt "zext" SExt "sext" FpTrunc "fptrunc" FpExt "fpext"
    FpToUi "fptoui" FpToSi "fptosi" UiToFp "uitofp" SiToFp "sitofp"
    PtrToInt "ptrtoint" IntToPtr "inttoptr" Bitcast "bitcast" AddrSpaceCast "addrspacecast"
}}

keywords! { IntPredicate {
    Eq "eq" Ne "ne" Ugt "ugt" Uge "uge" Ult "ult" Ule "ule" Sgt "sgt" Sge "sge" Slt "slt" Sle "sle"
}}

keywords! {
    /// As a number, bit 0 is "equal", bit 1 "greater", bit 2 "less" and bit 3 "unordered".
    FloatPredicate {
        False "false" Oeq "oeq" Ogt "ogt" Oge "oge" Olt "olt" Ole "ole" One "one" Ord "ord"
        Uno "uno" Ueq "ueq" Ugt "ugt" Uge "uge" Ult "ult" Ule "ule" Une "une" True "true"
    }
}

keywords! { RmwOp {
    Xchg "xchg" Add "add" Sub "sub" And "and" Nand "nand" Or "or" Xor "xor"
    Max "max" Min "min" UMax "umax" UMin "umin"
    UIncWrap "uinc_wrap" UDecWrap "udec_wrap" USubCond "usub_cond" USubSat "usub_sat"
    FAdd "fadd" FSub "fsub" FMax "fmax" FMin "fmin" FMaximum "fmaximum" FMinimum "fminimum"
}}

keywords! { Ordering {
    Unordered "unordered" Monotonic "monotonic" Acquire "acquire" Release "release"
    AcqRel "acq_rel" SeqCst "seq_cst"
}}

/// The bytes in a type's longest array, and in its longest array of `i8`. Each is at least 1 if
/// there is such an array.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LongestArrays {
    pub any: u32,
    pub chars: u32,
}

/// How memory is accessed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// As written, or else LLVM's default.
    pub align: Align,
    pub volatile: bool,
    /// `None` unless atomic, in which case the size is a power of two, of at least a byte.
    pub ordering: Option<Ordering>,
    /// `syncscope("singlethread")`. Any other scope is read as the whole system.
    pub single_thread: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Incoming {
    pub value: Value,
    pub block: BlockId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Case {
    /// An `Int` or a `WideInt`.
    pub value: Value,
    pub target: BlockId,
    pub weight: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GepIndex {
    pub value: Value,
    /// In bytes; not 0.
    pub scale: u64,
}

/// One type to catch, or all that a filter lets through. `None` is any type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clause {
    pub types: List<Option<SymbolId>>,
    pub is_filter: bool,
}

/// A call. Its own types rule: they may differ from those in the callee's header. Where they
/// agree, the callee's parameter and result attributes are merged in.
#[derive(Clone, Copy, Debug)]
pub struct Call {
    pub callee: Callee,
    pub args: List<Arg>,
    /// If the call is variadic, how many arguments come before the `...`.
    pub fixed_args: Option<u32>,
    pub result_attrs: ParamAttrs,
    pub conv: CallConv,
    pub tail: Tail,
    /// The call's and the callee's.
    pub flags: FnFlags,
    /// The call's attribute group; see [`Module::call_attributes`].
    pub group: AttrsId,
    /// The start and the end of its part of [`Function::call_attributes`].
    pub own_attributes: (u32, u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    /// Any symbol: it may be an alias or even a variable. Intrinsics are only ever used here.
    Direct(SymbolId),
    Indirect(Value),
    Asm(AsmId),
    /// An `i32` for the way in which the inline assembly just before has left: 0 at its end, and
    /// else the number of the label, from 1.
    AsmExit,
    /// An index into [`Function::undeclared`].
    Undeclared(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arg {
    pub value: Value,
    pub attrs: ParamAttrs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tail {
    None,
    Tail,
    MustTail,
    NoTail,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InlineAsm {
    pub text: Vec<u8>,
    pub constraints: String,
    pub side_effects: bool,
    pub align_stack: bool,
    pub is_intel: bool,
}
