//! The interface to an external encoder, for machines whose encodings `bits<N> Inst` cannot state.

use crate::code::Operand;
use isel_tables::{Architecture, ByteField, InstId, Tables};

/// Makes an encoder. Each thread has its own.
pub type NewEncoder = fn(&'static Tables, &'static Architecture) -> Box<dyn Encoder>;

pub trait Encoder: Send {
    /// Appends one instruction to `code`. `form` is its `EncoderForm`, and is the same for every
    /// use of `opcode`.
    ///
    /// There is one operand for each in the description, tied ones included. A symbol, a label or
    /// an expression is encoded as anything of the field's full width, and gets an entry in `fields`.
    /// The result may be used again for equal operands, and for any other address in that place.
    fn encode(
        &mut self,
        opcode: InstId,
        form: &'static str,
        operands: &[Operand],
        code: &mut Vec<u8>,
        fields: &mut Vec<AddressField>,
    ) -> Result<(), String>;

    /// Appends an instruction that the description lacks, from its line in a variant of the assembly
    /// language. A field's `operand` is the number of a [`Term::Address`] that `evaluate` gave.
    /// `None` if this encoder reads no text.
    fn assemble(
        &mut self,
        _variant: usize,
        _line: &str,
        _evaluate: Evaluate<'_>,
        _code: &mut Vec<u8>,
        _fields: &mut Vec<AddressField>,
    ) -> Option<Result<(), Misreading>> {
        None
    }

    /// The instruction that `code` starts with.
    fn disassemble(&mut self, _variant: usize, _code: &[u8]) -> Option<Disassembled> {
        None
    }
}

/// Works out an expression.
pub type Evaluate<'a> = &'a mut dyn FnMut(&str) -> Result<Term, String>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    Number(i64),
    Address(u8),
}

#[derive(Debug)]
pub struct Misreading {
    /// In the line.
    pub offset: usize,
    pub message: String,
}

pub struct Disassembled {
    pub bytes: usize,
    /// That of a branch lacks its target, which comes last.
    pub text: String,
    /// From the end of a branch to its target.
    pub distance: Option<i64>,
}

/// Bytes of an instruction that an address will overwrite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AddressField {
    pub operand: u8,
    /// From the start of the instruction.
    pub offset: u8,
    /// A distance is measured from the end of the instruction.
    pub field: ByteField,
}
