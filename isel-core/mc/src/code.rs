//! A function's final form: real instructions in layout order, with labels and unwind notes.

use crate::Location;
use isel_tables::{ClassId, InstId, ModifierId, RegId};

/// Something whose address code can take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    /// The number of one of the module's symbols.
    Global(u32),
    /// These three number the function's own externals, constants and jump tables.
    External(u32),
    Constant(u32),
    JumpTable(u32),
    /// The module-wide number of a `blockaddress`.
    BlockAddress(u32),
    /// Only data names these: the function's tables for exceptions, and the start of a section.
    Unwinding(u32),
    Section(u32),
}

/// A place in the function. Labels are numbered from 0 to [`Code::label_count`], with gaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    /// A member of the operand's class, or a reserved register.
    Register(RegId),
    /// On a target that allocates none: numbered from 0 in the first class of its bank.
    Virtual {
        class: ClassId,
        number: u32,
    },
    NoRegister,
    Immediate(i64),
    /// `External` indexes [`Code::externals`] and `JumpTable` [`Code::jump_tables`].
    Symbol {
        symbol: Symbol,
        offset: i32,
        modifier: Option<ModifierId>,
    },
    Label(Label),
    /// An index into [`Code::expressions`].
    Expression(u32),
}

/// `modifier(symbol + offset + plus - minus)`, in which at least one label appears.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Expression {
    pub symbol: Option<Symbol>,
    pub offset: i32,
    pub plus: Option<Label>,
    pub minus: Option<Label>,
    pub modifier: Option<ModifierId>,
}

/// A change in how to unwind. On entry the frame's address (the CFA) is the stack pointer plus
/// `FrameLowering::return_address_bytes`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cfi {
    DefCfa(RegId, i32),
    DefCfaOffset(i32),
    /// The register is saved at this distance from the CFA.
    Offset(RegId, i32),
    /// The register holds its caller's value again.
    Restore(RegId),
    /// The return address has been signed, or is no longer.
    NegateReturnState,
    RememberState,
    RestoreState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    /// Never generic or expandable. It has one operand for each in its description.
    Inst {
        opcode: InstId,
        operand_count: u8,
        first_operand: u32,
        location: Location,
    },
    /// `index` is that in [`Code::asms`].
    Asm {
        index: u32,
        first_operand: u32,
        location: Location,
    },
    Label(Label),
    /// Pads with instructions that do nothing, to a multiple of this many bytes.
    Align(u32),
    Cfi(Cfi),
    Line(Line),
}

/// Where in the source the next instructions come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Line {
    pub file: u32,
    /// 0 for nowhere.
    pub line: u32,
    pub column: u16,
    pub is_statement: bool,
    pub ends_prologue: bool,
}

/// The calls from a label to the next range's, and where their exceptions lead.
#[derive(Clone, Copy, Debug)]
pub struct CallRange {
    pub start: Label,
    /// With an index into `Handlers::pads`.
    pub pad: Option<(Label, u32)>,
}

/// Inline assembly, in one variant of the assembly language.
#[derive(Clone, Debug, Default)]
pub struct InlineAsm {
    pub pieces: Vec<AsmPiece>,
    pub variant: u8,
}

#[derive(Clone, Debug)]
pub enum AsmPiece {
    Text(Vec<u8>),
    /// One of the item's operands, in a format.
    Operand(u32, isel_tables::output::Template),
    /// Something for a label's name, which no other piece of inline assembly has.
    Unique,
}

#[derive(Clone, Debug, Default)]
pub struct Code {
    pub items: Vec<Item>,
    pub operands: Vec<Operand>,
    pub expressions: Vec<Expression>,
    pub asms: Vec<InlineAsm>,
    pub label_count: u32,
    /// The alignment in bytes that the function should have for speed.
    pub align: u32,
    /// Library functions and data that the module need not have declared.
    pub externals: Vec<String>,
    pub jump_tables: Vec<Vec<Label>>,
    /// The label of each [`Symbol::BlockAddress`] of this function that something jumps to.
    pub block_addresses: Vec<(u32, Label)>,
    pub prologue_items: u32,
    /// Labels at the start and at the end, if the function has call ranges or lines.
    pub bounds: Option<[Label; 2]>,
    pub call_ranges: Vec<CallRange>,
    pub frame_bytes: u64,
    pub frame_align: u32,
    /// How many virtual registers each class has, on a target that allocates none.
    pub virtual_registers: Vec<(ClassId, u32)>,
}

impl Code {
    #[inline]
    pub fn operands(&self, first_operand: u32, operand_count: u8) -> &[Operand] {
        &self.operands[first_operand as usize..][..operand_count.into()]
    }

    /// An operand that is an address, in its general form.
    pub fn expression(&self, operand: Operand) -> Option<Expression> {
        match operand {
            Operand::Label(label) => {
                Some(Expression { plus: Some(label), ..Expression::default() })
            }
            Operand::Symbol { symbol, offset, modifier } => {
                Some(Expression { symbol: Some(symbol), offset, modifier, ..Expression::default() })
            }
            Operand::Expression(index) => Some(self.expressions[index as usize]),
            _ => None,
        }
    }
}

/// An argument or a result, in a convention that declares them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variable {
    Number { bits: u32 },
    Bytes { size: u64, align: u32 },
}

impl Variable {
    pub fn size(self) -> u64 {
        match self {
            Self::Number { bits } => (bits / 8).into(),
            Self::Bytes { size, .. } => size,
        }
    }

    pub fn align(self) -> u64 {
        match self {
            Self::Number { .. } => self.size(),
            Self::Bytes { align, .. } => align.into(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prototype {
    pub parameters: Vec<Variable>,
    pub result: Option<Variable>,
}

#[derive(Clone, Debug)]
pub struct CallSite {
    pub callee: Option<Symbol>,
    pub prototype: Prototype,
}

/// What follows the local prefix in the names of the variables.
#[derive(Clone, Copy)]
pub struct VariableNames {
    pub argument: &'static str,
    pub result: &'static str,
}

impl VariableNames {
    pub const OWN: Self = Self { argument: "in", result: "result" };
    pub const OF_CALL: Self = Self { argument: "out", result: "returned" };
}
