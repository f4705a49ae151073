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
