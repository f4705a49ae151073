//! Turns inline assembly into instructions, by assembling it and decoding the bytes.

use crate::code::{Code, Item, Label, Operand};
use crate::decode::Decoder;
use crate::encoder::NewEncoder;
use crate::parse::{self, Job};
use crate::print::{TemplatePrinter, expand_inline};
use crate::section::SectionId;
use crate::{Error, Location, Subtarget};
use std::borrow::Cow;

const NEEDS_LINKER: &str =
    "to simulate inline assembly that has data or names a symbol, link the object with `isel ld`";

pub(super) fn without_assembly<'a>(
    subtarget: &Subtarget,
    encoder: Option<NewEncoder>,
    code: &'a Code,
) -> Result<Cow<'a, Code>, Error> {
    if code.asms.is_empty() {
        return Ok(Cow::Borrowed(code));
    }
    let (mut plain, mut decoder) =
        (Code { items: Vec::new(), ..code.clone() }, Decoder::new(subtarget, &|_| true));
    for &item in &code.items {
        match item {
            Item::Asm { index, first_operand, location } => {
                let bytes = assembled(subtarget, encoder, code, index, first_operand);
                let spliced =
                    bytes.and_then(|bytes| splice(&mut decoder, &bytes, location, &mut plain));
                spliced.map_err(|why| Error::at(location, format!("in inline assembly: {why}")))?;
            }
            _ => plain.items.push(item),
        }
    }
    Ok(Cow::Owned(plain))
}

fn assembled(
    subtarget: &Subtarget,
    encoder: Option<NewEncoder>,
    code: &Code,
    index: u32,
    first_operand: u32,
) -> Result<Vec<u8>, String> {
    let (tables, asm, mut text) = (subtarget.tables, &code.asms[index as usize], Vec::new());
    let (variant, names_address) = (usize::from(asm.variant), std::cell::Cell::new(false));
    let printer = TemplatePrinter {
        tables,
        variant: &tables.output.variants[variant],
        call_sites: &[],
        address: &|_, _| names_address.set(true),
    };
    expand_inline(&printer, asm, &code.operands[first_operand as usize..], "0", &mut text)?;
    (!names_address.get()).then_some(()).ok_or(NEEDS_LINKER)?;
    let read_file = |_: &str| Err(std::io::ErrorKind::Unsupported.into());
    let job = Job {
        subtargets: std::slice::from_ref(subtarget),
        encoder,
        variant,
        name: String::new(),
        text,
        read_file: &read_file,
    };
    let assembled = parse::assemble(job, |image| {
        let (own, mut bytes) = (&image.contents[SectionId::TEXT.index()], Vec::new());
        let is_alone = own.relocations.is_empty()
            && image.contents.iter().map(|each| each.size).sum::<u64>() == own.size;
        is_alone.then_some(()).ok_or(NEEDS_LINKER.to_owned())?;
        own.bytes.write_to(&mut bytes).map_err(|error| error.to_string())?;
        Ok(bytes)
    });
    assembled.output.ok_or_else(|| assembled.errors[0].message.clone())
}

/// Each byte has a label, for branches to name.
fn splice(
    decoder: &mut Decoder<'_>,
    bytes: &[u8],
    location: Location,
    code: &mut Code,
) -> Result<(), String> {
    let (first_label, mut starts, mut targets, mut offset) =
        (code.label_count, vec![bytes.len()], Vec::new(), 0);
    code.label_count += bytes.len() as u32 + 1;
    let label = |offset: usize| Label(first_label.wrapping_add(offset as u32));
    while offset < bytes.len() {
        let mut decoded = decoder
            .decode(&bytes[offset..])
            .ok_or("no `bits<N> Inst` of the description has its bytes")?;
        if let Some((index, distance)) = decoded.distance {
            targets.push(offset.wrapping_add_signed(distance as isize));
            decoded.operands[index] = Operand::Label(label(targets[targets.len() - 1]));
        }
        let (operand_count, first_operand) =
            (decoded.operands.len() as u8, code.operands.len() as u32);
        code.items.extend([
            Item::Label(label(offset)),
            Item::Inst { opcode: decoded.opcode, operand_count, first_operand, location },
        ]);
        code.operands.extend(decoded.operands);
        starts.push(offset);
        offset += decoded.bytes;
    }
    code.items.push(Item::Label(label(bytes.len())));
    starts.sort_unstable();
    targets
        .iter()
        .all(|target| starts.binary_search(target).is_ok())
        .then_some(())
        .ok_or_else(|| "a branch leaves it".into())
}
