//! Machine code as bytes. Each function is assembled by itself, then all are laid out with the
//! data in an image, which becomes an ELF object or is linked in memory.

mod assemble;
mod elf;
mod image;
mod jit;
mod recent;
mod relocation;

pub use jit::Executable;
pub(crate) use relocation::modified;

use crate::Error;
use crate::driver::{Inspection, Report, Unit};
use assemble::Assembler;
use image::Image;

/// The bytes of an object file.
pub(crate) fn object(
    unit: &Unit<'_>,
    inspection: &Inspection,
    report: &mut Report,
) -> Result<super::sparse::SparseBytes, Error> {
    let image = image(unit, inspection, report)?;
    report.timed("make the object", || elf::write(unit, image))
}

pub(crate) fn executable(
    unit: &Unit<'_>,
    inspection: &Inspection,
    report: &mut Report,
) -> Result<Executable, Error> {
    let image = image(unit, inspection, report)?;
    report.timed("link in memory", || jit::link(unit, &image))
}

fn image<'a>(
    unit: &'a Unit<'a>,
    inspection: &Inspection,
    report: &mut Report,
) -> Result<Image<'a>, Error> {
    let Some(format) = &unit.output.elf else {
        let name = unit.subtarget().architecture.names[0];
        return Err(Error::new(format!(
            "{name} has only assembly: its description has no ElfFormat"
        )));
    };
    let located = |error| Error::located(error, unit.module.text);
    let functions = unit
        .emit_functions(inspection, report, || Assembler::new(unit, format))
        .map_err(located)?;
    report.timed("lay out code and data", || Image::new(unit, format, functions)).map_err(located)
}

/// Pads code with instructions that do nothing, as far as the target has ones that fit.
fn pad_code(code: &mut Vec<u8>, length: usize, nops: &[&[u8]]) {
    while let Some(nop) = nops.iter().find(|nop| nop.len() <= length - code.len()) {
        code.extend_from_slice(nop);
    }
    code.resize(length, 0);
}
