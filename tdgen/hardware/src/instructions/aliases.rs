//! Compares what our assembler and the platform's make of each alias for one instruction.

use super::bytes::{hexadecimal, split};
use crate::machine::{Format, Machine};
use crate::platform::Platform;
use crate::{Summary, Tested, inject, setup_error};
use isel_core::mc::{elf, parse};
use isel_tables::output::{NO_TEMPLATE, Output, Piece, Style, Template};
use isel_tables::{InstId, OperandInfo, OperandKind};
use tdgen_lang::Diagnostic;

/// Tried in turn for an alias's first number. Its others are greater.
const NUMBERS: [i64; 4] = [5, 8, 1, 0];

struct Sample {
    alias: InstId,
    text: String,
    ours: Vec<u8>,
}

pub fn compare(machine: &Machine<'_>, platform: &Platform, summary: &mut Summary) -> Tested {
    let (Some(Format::Assembly(variant)), Format::Object) =
        (machine.formats().next(), machine.format)
    else {
        return Ok(());
    };
    let (tables, separator) = (machine.tables, inject::separator_text(machine, 0));
    let header = machine.compiler(tables, Format::Assembly(variant)).assembly("");
    let header = String::from_utf8_lossy(&header.map_err(|error| setup_error(error.message()))?)
        .into_owned();
    let file = |lines: &[&str]| {
        let lines = lines.iter().map(|line| format!("{line}\n{separator}\n"));
        format!("{header}\n\t.text\n{separator}\n{}", String::from_iter(lines))
    };
    let pieces = |object: &[u8]| {
        Vec::from_iter(split(object, &inject::separator(0)).into_iter().map(<[u8]>::to_vec))
    };

    let mut samples = Vec::new();
    for (id, alias) in (tables.instructions.len()..).zip(tables.output.assembly.aliases) {
        let id = InstId(id as _);
        if machine.subtarget.holds(alias.form.condition) && alias.expansion.steps.len() == 1 {
            samples.extend(NUMBERS.into_iter().find_map(|number| {
                let text = text_of(machine, variant, id, number)?;
                let object = assemble(machine, variant, file(&[&text]))?;
                Some(Sample { alias: id, ours: pieces(&object).into_iter().next()?, text })
            }));
        }
    }

    // An alias may be the description's own invention, so one that the platform lacks is left out.
    let tools = &platform.tools;
    let theirs = |samples: &[Sample]| -> Tested<Option<Vec<Vec<u8>>>> {
        let text = file(&Vec::from_iter(samples.iter().map(|sample| &*sample.text)));
        let (source, object) =
            (tools.write("aliases.s", text.as_bytes())?, tools.path("aliases.o"));
        let made = tools.cc(&["-c"], &[source], &object)?;
        Ok(made.ok().and_then(|()| std::fs::read(&object).ok()).map(|bytes| pieces(&bytes)))
    };
    let (mut pending, mut errors, mut agreeing) = (vec![&samples[..]], Vec::new(), 0);
    while let Some(group) = pending.pop().filter(|group| !group.is_empty()) {
        let Some(all) = theirs(group)? else {
            let (first, second) = group.split_at(group.len() / 2);
            pending.extend([second, first].into_iter().filter(|_| group.len() > 1));
            continue;
        };
        // Another length is another instruction, which the assembler is free to choose.
        for (sample, theirs) in
            group.iter().zip(all).filter(|(sample, theirs)| sample.ours.len() == theirs.len())
        {
            if sample.ours == theirs {
                agreeing += 1;
                continue;
            }
            let record = machine.record(tables.form(sample.alias).name);
            let note = format!(
                "for `{}`:\nthe description gives {}\nthe assembler gives   {}",
                sample.text,
                hexadecimal(&sample.ours),
                hexadecimal(&theirs)
            );
            let error = Diagnostic::error(
                "wrong-encoding",
                "this alias has other bytes than the assembler gives its text",
            );
            errors.push(record.explain(error.at(record.span()).with_note(note)));
        }
    }
    if !samples.is_empty() {
        summary.count(agreeing, "aliases have the assembler's bytes");
    }
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

/// The alias with operands that all differ, if its text is plain.
fn text_of(machine: &Machine<'_>, variant: usize, id: InstId, number: i64) -> Option<String> {
    let (tables, variant) = (machine.tables, &machine.tables.output.variants[variant]);
    let operand = |(index, info): (usize, &OperandInfo)| match info.kind {
        OperandKind::Register { class, .. } => {
            let register = *machine.members(class, 0).iter().cycle().nth(1 + index)?;
            Some(format!(
                "{}{}",
                variant.register_prefix,
                tables.registers[register.index()].asm_name
            ))
        }
        OperandKind::Immediate { .. } => Some((number * (1 + index as i64)).to_string()),
        OperandKind::Block => Some(".+8".into()),
    };
    let operands =
        tables.form(id).operands.iter().enumerate().map(operand).collect::<Option<Vec<_>>>()?;
    fill(
        &tables.output,
        Some(variant.instructions[id.index()]).filter(|&it| it != NO_TEMPLATE)?,
        &operands,
    )
}

fn fill(output: &Output, template: Template, operands: &[String]) -> Option<String> {
    let text = |piece: &Piece| match *piece {
        Piece::Text(text) => Some(output.text(text).replace('\t', " ")),
        Piece::Operand(index, Style::Bare) => Some(operands[usize::from(index)].clone()),
        Piece::Format(first, format) => fill(output, format, &operands[first.into()..]),
        _ => None,
    };
    output.pieces[template as usize..]
        .iter()
        .take_while(|&&piece| piece != Piece::End)
        .map(text)
        .collect()
}

fn assemble(machine: &Machine<'_>, variant: usize, text: String) -> Option<Vec<u8>> {
    let job = parse::Job {
        subtargets: std::slice::from_ref(&machine.subtarget),
        encoder: machine.target.encoder,
        variant,
        name: String::new(),
        text: text.into(),
        read_file: &|_| Err(std::io::ErrorKind::NotFound.into()),
    };
    let mut bytes = Vec::new();
    parse::assemble(job, elf::write).output?.write_to(&mut bytes).ok()?;
    Some(bytes)
}
