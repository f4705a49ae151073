//! The stream as bytes. Each function is encoded by itself, and then all are laid out with the data.

use crate::Error;
use crate::encode::{Encoded, FunctionEncoder};
use crate::image::Image;
use crate::stream::{Consumer, Function, Outline, Statement};
use isel_tables::output::Elf;
use std::sync::atomic::{AtomicBool, Ordering};

/// The consumer that makes an [`Image`].
pub struct Binary<'a> {
    outline: &'a Outline<'a>,
    format: &'static Elf,
    has_met_assembly: AtomicBool,
}

impl<'a> Binary<'a> {
    pub fn new(outline: &'a Outline<'a>) -> Result<Self, Error> {
        let name = outline.subtarget().architecture.names[0];
        let missing = || format!("{name} has only assembly: its description has no ElfFormat");
        let has_met_assembly = AtomicBool::new(!outline.assembly.is_empty());
        Ok(Self {
            outline,
            format: outline.output.elf.as_ref().ok_or_else(missing)?,
            has_met_assembly,
        })
    }

    /// Whether the module has turned out to have inline assembly. It must then go through text.
    pub fn needs_assembler(&self) -> bool {
        self.has_met_assembly.load(Ordering::Relaxed)
    }
}

impl<'a> Consumer for Binary<'a> {
    type Scratch = FunctionEncoder<'a>;
    type Part = Encoded;
    type Output = Image<'a>;
    const PHASES: [&'static str; 2] = ["encode instructions", "lay out code and data"];

    fn scratch(&self) -> FunctionEncoder<'a> {
        FunctionEncoder::new(self.outline, self.format)
    }

    fn function(
        &self,
        encoder: &mut Self::Scratch,
        function: Function<'_>,
    ) -> Result<Encoded, Error> {
        if !function.code.asms.is_empty() {
            self.has_met_assembly.store(true, Ordering::Relaxed);
        }
        encoder.encode(function)
    }

    fn label_offsets(function: &Encoded) -> Option<&[u32]> {
        Some(&function.labels)
    }

    fn finish(
        &self,
        functions: Vec<Encoded>,
        statements: &[Statement<'_>],
    ) -> Result<Image<'a>, Error> {
        Image::new(self.outline, Some(self.format), functions, statements)
    }
}
