//! A function's final form: real instructions in layout order, with labels and unwind notes.

use super::mir::Symbol;
use isel_tables::{ClassId, InstId, ModifierId, RegId};

/// A place in the function. Labels are numbered from 0 to [`Code::label_count`], with gaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
    },
    Label(Label),
    /// Pads with instructions that do nothing, to a multiple of this many bytes.
    Align(u32),
    Cfi(Cfi),
}

#[derive(Clone, Debug, Default)]
pub struct Code {
    pub items: Vec<Item>,
    pub operands: Vec<Operand>,
    pub expressions: Vec<Expression>,
    pub label_count: u32,
    /// The alignment in bytes that the function should have for speed.
    pub align: u32,
    /// Those of the `mir::Function`, then any that templates name.
    pub externals: Vec<String>,
    pub jump_tables: Vec<Vec<Label>>,
    /// As in `mir::Function::block_addresses`.
    pub block_addresses: Vec<(u32, Label)>,
    pub frame_bytes: u64,
    pub frame_align: u32,
    /// How many virtual registers each class has, on a target that allocates none.
    pub virtual_registers: Vec<(ClassId, u32)>,
}

impl Code {
    pub fn operands(&self, first_operand: u32, operand_count: u8) -> &[Operand] {
        &self.operands[first_operand as usize..][..operand_count.into()]
    }
}
