//! The way of a module that has inline assembly: it is printed, and the text is assembled.

use super::{Inspection, Report, Unit, variant};
use crate::emit::ModuleEmitter;
use crate::error::Error;
use isel_mc::parse::{self, Job};
use isel_mc::{Assembly, Binary, Image, Text};

impl Unit<'_> {
    /// Compiles the module to an image, and gives what `finish` makes of that.
    pub fn image<T>(
        &self,
        inspection: &Inspection,
        report: &mut Report,
        phase: &'static str,
        finish: impl FnOnce(Image<'_>) -> Result<T, isel_mc::Error>,
    ) -> Result<T, Error> {
        let (emitter, located) =
            (self.emitter(report)?, |error| Error::of_output(error, self.text));
        let binary = Binary::new(&emitter.outline).map_err(located)?;
        if !binary.needs_assembler() {
            let image = self.emit(&emitter, &binary, inspection, report);
            if !binary.needs_assembler() {
                let image = image?;
                return report.timed(phase, || finish(image)).map_err(located);
            }
        }
        let text = self.emit(
            &emitter,
            &Assembly::new(&emitter.outline, 0).map_err(located)?,
            inspection,
            report,
        )?;
        self.assemble(&text, 0, report, finish)
    }

    /// The module's assembly. What is inline in it is checked, if the description can do that.
    pub fn assembly(
        &self,
        emitter: &ModuleEmitter<'_>,
        inspection: &Inspection,
        report: &mut Report,
    ) -> Result<Text, Error> {
        let variant = variant(self.asked)?;
        let assembly = Assembly::new(&emitter.outline, variant)
            .map_err(|error| Error::of_output(error, self.text))?;
        let text = self.emit(emitter, &assembly, inspection, report)?;
        if text.has_inline()
            && emitter.outline.output.elf.is_some()
            && !self.asked.flags.no_integrated_as
        {
            self.assemble(&text, variant, report, |_| Ok(()))?;
        }
        Ok(text)
    }

    fn assemble<T>(
        &self,
        text: &Text,
        variant: usize,
        report: &mut Report,
        finish: impl FnOnce(Image<'_>) -> Result<T, isel_mc::Error>,
    ) -> Result<T, Error> {
        let read_file = |name: &str| match std::path::Path::new(name).is_file() {
            true => Ok((name.to_owned(), std::fs::read(name)?)),
            false => Err(std::io::ErrorKind::NotFound.into()),
        };
        let (subtargets, encoder) = (&self.subtargets.all, self.asked.target.encoder);
        let job = Job {
            subtargets,
            encoder,
            variant,
            name: String::new(),
            text: text.pieces.concat(),
            read_file: &read_file,
        };
        let assembled = report.timed("assemble", || parse::assemble(job, finish));
        let blame = |error: &isel_mc::Error| {
            let Some(location) = error.location else {
                return (true, (None, error.message.clone()));
            };
            let (asm, is_within) = text.blame(location as usize).unzip();
            let (_, file, offset) = assembled.files.find(location);
            let (before, after) = file.split_at(file.len().min(offset as usize));
            let start = memchr::memrchr(b'\n', before).map_or(0, |end| end + 1);
            let line =
                &file[start..before.len() + memchr::memchr(b'\n', after).unwrap_or(after.len())];
            let line: String = String::from_utf8_lossy(line.trim_ascii())
                .replace(char::is_control, " ")
                .chars()
                .take(100)
                .collect();
            let is_within = is_within == Some(true);
            let place = if is_within { "in" } else { "near" };
            (!is_within, (asm, format!("{place} inline assembly, at `{line}`: {}", error.message)))
        };
        report.warn(assembled.warnings.iter().map(|warning| blame(warning).1), self.text);
        match assembled.errors.iter().map(blame).min_by_key(|each| each.0) {
            Some((_, problem)) => Err(Error::at(problem, self.text)),
            None => Ok(assembled.output.expect("there is no error")),
        }
    }
}
