//! Prints inline and module assembly, and remembers where in the text it is.

use super::instruction::InstructionPrinter;
use super::{Assembly, TemplatePrinter, put};
use crate::code::{AsmPiece, InlineAsm, Operand};
use crate::{Error, Location};
use std::ops::Range;

/// Some bytes of the text, and where the input has what they came from.
pub(super) type Stretch = (Range<usize>, Location);

/// A module's assembly.
#[derive(Default)]
pub struct Text {
    pub pieces: Vec<Vec<u8>>,
    length: usize,
    /// In order.
    inline: Vec<Stretch>,
}

impl Text {
    pub(super) fn push(&mut self, piece: Vec<u8>, inline: Vec<Stretch>) {
        let moved = |(range, location): Stretch| {
            (self.length + range.start..self.length + range.end, location)
        };
        self.inline.extend(inline.into_iter().map(moved));
        self.length += piece.len();
        self.pieces.push(piece);
    }

    pub fn has_inline(&self) -> bool {
        !self.inline.is_empty()
    }

    /// The inline assembly that has this byte, or else the last before it, or else the first.
    /// Also says whether it has the byte.
    pub fn blame(&self, offset: usize) -> Option<(Location, bool)> {
        let after = self.inline.partition_point(|each| each.0.start <= offset);
        self.inline
            .get(after.saturating_sub(1))
            .map(|(range, location)| (*location, range.contains(&offset)))
    }
}

/// `unique` is the same only within one piece of inline assembly.
pub(crate) fn expand_inline(
    printer: &TemplatePrinter<'_>,
    asm: &InlineAsm,
    operands: &[Operand],
    unique: &str,
    out: &mut Vec<u8>,
) -> Result<(), String> {
    for piece in &asm.pieces {
        match *piece {
            AsmPiece::Text(ref text) => put!(out, &**text),
            AsmPiece::Unique => put!(out, unique),
            AsmPiece::Operand(index, format) => {
                printer
                    .run(format, &operands[index as usize..], out)
                    .ok_or("the format of an operand does not suit it")?;
            }
        }
    }
    put!(out, "\n");
    Ok(())
}

impl Assembly<'_> {
    pub(super) fn module_assembly(&self, out: &mut Vec<u8>) -> Vec<Stretch> {
        let lines = self.outline.assembly;
        if lines.is_empty() {
            return Vec::new();
        }
        self.switch_variant(self.variant_index, 0, out);
        let stretch = |(location, text): &(Location, std::borrow::Cow<'_, [u8]>)| {
            let start = out.len();
            put!(out, &**text, "\n");
            (start..out.len(), *location)
        };
        let stretches = lines.iter().map(stretch).collect();
        self.switch_variant(0, self.variant_index, out);
        stretches
    }

    fn switch_variant(&self, from: usize, to: usize, out: &mut Vec<u8>) {
        if let Some(switch) =
            self.outline.tables.output.variants[to].switches.first().filter(|_| from != to)
        {
            put!(out, "\t", *switch, "\n");
        }
    }
}

impl InstructionPrinter<'_> {
    pub fn inline(
        &self,
        index: u32,
        first_operand: u32,
        location: Location,
        out: &mut Vec<u8>,
    ) -> Result<Stretch, Error> {
        let (assembly, asm) = (self.assembly, &self.code.asms[index as usize]);
        let (tables, variant) = (assembly.outline.tables, usize::from(asm.variant));
        let address = |operand, out: &mut Vec<u8>| self.address(operand, out);
        let printer = TemplatePrinter {
            tables,
            variant: &tables.output.variants[variant],
            call_sites: &[],
            address: &address,
        };
        let (start, unique) = (out.len(), format!("{}_{index}", self.function));
        assembly.switch_variant(assembly.variant_index, variant, out);
        put!(out, "\t");
        let operands = &self.code.operands[first_operand as usize..];
        expand_inline(&printer, asm, operands, &unique, out)
            .map_err(|why| Error::at(location, why))?;
        assembly.switch_variant(variant, assembly.variant_index, out);
        Ok((start..out.len(), location))
    }
}
