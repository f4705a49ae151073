//! Compares each sample's bytes with what the platform's assembler makes of its text.
//!
//! The samples are written once in each format, with separators between them, and all is linked
//! into one program that never runs. So the linker fills in what the assembler leaves open, and
//! nothing here need read an object file.

use super::samples::Sample;
use crate::check::Home;
use crate::inject::{self, Helper, INTRINSIC, Snippet};
use crate::machine::{Format, Machine};
use crate::platform::Platform;
use crate::tools::excerpt;
use crate::{Tested, setup_error};
use isel_tables::output::Encoding;
use isel_tables::{InstId, TemplateStep};
use std::collections::BTreeMap;
use std::path::PathBuf;
use tdgen_lang::Diagnostic;

pub enum Verdict {
    Same,
    Differs(Difference),
}

pub struct Difference {
    pub format: Format,
    /// An assembler may choose a shorter form. But one of the same size must have the bits of `Inst`.
    pub must_be_equal: bool,
    text: String,
    ours: Vec<u8>,
    theirs: Vec<u8>,
}

impl Difference {
    pub fn has_same_size(&self) -> bool {
        self.ours.len() == self.theirs.len()
    }

    pub fn note(&self) -> String {
        let [ours, theirs] = [&self.ours, &self.theirs].map(|it| hexadecimal(it));
        format!(
            "for `{}`:\nthe description gives {ours}\nthe assembler gives   {theirs}",
            self.text
        )
    }

    pub fn error(&self, machine: &Machine<'_>, id: InstId) -> Diagnostic {
        error(machine, id, "has other bytes than the assembler gives its text", &self.note())
    }
}

pub fn hexadecimal(bytes: &[u8]) -> String {
    Vec::from_iter(bytes.iter().map(|byte| format!("{byte:02x}"))).join(" ")
}

fn error(machine: &Machine<'_>, id: InstId, problem: &str, note: &str) -> Diagnostic {
    let record = machine.record(machine.instruction(id).name);
    record.explain(
        Diagnostic::error("wrong-encoding", format!("`{record}` {problem}"))
            .at(record.span())
            .with_note(note),
    )
}

type Samples = [(InstId, Vec<Sample>)];

/// A verdict for each sample, or none for an instruction with no bytes of its own. Guessed samples
/// that the assembler or the encoder refuses are removed.
pub fn compare(
    machine: &Machine<'_>,
    platform: &Platform,
    all: &mut Samples,
) -> Tested<Vec<Vec<Verdict>>> {
    let (tools, formats) = (&platform.tools, Vec::from_iter(machine.formats()));
    let streams = loop {
        let streams = formats
            .iter()
            .enumerate()
            .map(|(number, &format)| write(machine, platform, all, number, format));
        let refusals = match streams.collect::<Tested<Result<Vec<_>, _>>>()? {
            Ok(streams) => break streams,
            Err(refusals) => refusals,
        };
        let mut errors = BTreeMap::new();
        for ((index, sample), (problem, note)) in refusals.into_iter().rev() {
            let (id, samples) = &mut all[index];
            if !samples.remove(sample).is_guessed || samples.is_empty() {
                errors.insert(index, error(machine, *id, problem, &note));
            }
        }
        if !errors.is_empty() {
            return Err(errors.into_values().collect());
        }
    };
    let mut verdicts = Vec::from_iter(all.iter().map(|_| Vec::new()));
    let places = places(machine, all);
    if machine.format != Format::Object || places.is_empty() {
        return Ok(verdicts);
    }

    // The references keep a linker from dropping the code.
    let names = Vec::from_iter((0..formats.len()).map(|number| format!("stream{number}_0_")));
    let main = format!(
        "extern char {}[];\nchar *volatile kept[] = {{{}}};\nint main(void) {{ return !kept[0]; }}\n",
        names.join("[], "),
        names.join(", ")
    );
    let files = Vec::from_iter(
        streams
            .iter()
            .map(|it| it.object.clone())
            .chain([tools.write("bytes.c", main.as_bytes())?]),
    );
    if let Err(said) =
        tools.cc(platform.link_flags(Home::FixedProgram), &files, &tools.path("bytes"))?
    {
        let names_it = |&(at, _): &(usize, _)| {
            (0..formats.len()).any(|number| said.contains(&format!("stream{number}_{at}_")))
        };
        if let Some((_, (index, _))) = real(machine, all).into_iter().enumerate().find(names_it) {
            return Err(vec![error(
                machine,
                all[index].0,
                "has operands that the linker rejects",
                &excerpt(&said),
            )]);
        }
        let architecture = machine.architecture_record();
        let record = architecture.def("Elf").unwrap_or(architecture);
        let error = Diagnostic::error(
            "wrong-encoding",
            "the linker does not accept the description's objects",
        );
        return Err(vec![error.at(record.span()).with_note(excerpt(&said))]);
    }
    let program = std::fs::read(tools.path("bytes"))
        .map_err(|error| setup_error(format!("cannot read what the C compiler linked: {error}")))?;
    let pieces = Vec::from_iter(
        (0..formats.len()).map(|number| split(&program, &inject::separator(number))),
    );
    if pieces.iter().any(|it| it.len() != places.len()) {
        return Err(setup_error("the instructions cannot be found in what the C compiler linked"));
    }
    for (at, &(index, _)) in
        places.iter().enumerate().filter_map(|(at, place)| Some((at, place.as_ref()?)))
    {
        let ours = pieces[formats.len() - 1][at];
        let differing = (0..formats.len()).filter(|&number| pieces[number][at] != ours);
        let verdict =
            differing.min_by_key(|&number| pieces[number][at].len() != ours.len()).map(|number| {
                let theirs = pieces[number][at].to_vec();
                let has_bits = matches!(
                    machine.tables.output.encodings[all[index].0.index()],
                    Encoding::Bits { .. }
                );
                let (must_be_equal, text) =
                    (has_bits && theirs.len() == ours.len(), streams[number].texts[at].clone());
                Verdict::Differs(Difference {
                    format: formats[number],
                    must_be_equal,
                    text,
                    ours: ours.to_vec(),
                    theirs,
                })
            });
        verdicts[index].push(verdict.unwrap_or(Verdict::Same));
    }
    Ok(verdicts)
}

/// An instruction's index, and that of one of its samples.
type Place = (usize, usize);
type Refusals = BTreeMap<Place, (&'static str, String)>;

fn real<'a>(machine: &Machine<'_>, all: &'a Samples) -> Vec<(usize, &'a [Sample])> {
    let real = all
        .iter()
        .enumerate()
        .filter(|(_, (id, samples))| !samples.is_empty() && !machine.is_pseudo(*id));
    real.map(|(index, it)| (index, &it.1[..])).collect()
}

/// What follows each separator. After an instruction's last, its function ends.
fn places(machine: &Machine<'_>, all: &Samples) -> Vec<Option<Place>> {
    let each = |(index, samples): (usize, &[Sample])| {
        (0..samples.len()).map(move |sample| Some((index, sample))).chain([None])
    };
    real(machine, all).into_iter().flat_map(each).collect()
}

/// What follows each separator.
pub fn split<'a>(bytes: &'a [u8], separator: &[u8]) -> Vec<&'a [u8]> {
    let starts = Vec::from_iter(memchr::memmem::find_iter(bytes, separator).chain([bytes.len()]));
    starts.windows(2).map(|pair| &bytes[pair[0] + separator.len()..pair[1]]).collect()
}

struct Stream {
    object: PathBuf,
    /// What follows each separator, if it is assembly.
    texts: Vec<String>,
}

fn compile(
    machine: &Machine<'_>,
    groups: &[&[Sample]],
    number: usize,
    format: Format,
) -> Result<Vec<u8>, isel_core::Error> {
    let separator = Helper::Separator(number).step(machine, &[]);
    let snippets = Vec::from_iter(groups.iter().map(|samples| {
        let steps = (0..).zip(*samples).flat_map(|(label, sample)| {
            [separator, TemplateStep::Label(label), sample.step(label)]
        });
        Snippet {
            pointer: None,
            clobbers: Vec::new(),
            steps: steps.chain([separator]).collect(),
            labels: samples.len() as u8,
        }
    }));
    let function = |index| {
        let name = format!("stream{number}_{index}_");
        format!(
            "declare void @{INTRINSIC}{index}(ptr) define void @{name}(ptr %p) nounwind {{ call void @{INTRINSIC}{index}(ptr %p) ret void }}\n"
        )
    };
    let ir = String::from_iter((0..groups.len()).map(function));
    let compiler = machine.compiler(inject::tables(machine, &Vec::from_iter(&snippets)), format);
    if format == Format::Object { compiler.object(ir) } else { compiler.assembly(ir) }
}

fn write(
    machine: &Machine<'_>,
    platform: &Platform,
    all: &Samples,
    number: usize,
    format: Format,
) -> Tested<Result<Stream, Refusals>> {
    let (tools, real, places) = (&platform.tools, real(machine, all), places(machine, all));
    let code = match compile(machine, &Vec::from_iter(real.iter().map(|it| it.1)), number, format) {
        Ok(code) => code,
        Err(error) => {
            // Each function has a line of the IR.
            let (index, samples) = *error
                .line_column()
                .and_then(|(line, _)| real.get(line - 1))
                .ok_or_else(|| setup_error(error.message()))?;
            let refusals =
                Refusals::from_iter(samples.iter().enumerate().filter_map(|(at, sample)| {
                    let error =
                        compile(machine, &[std::slice::from_ref(sample)], number, format).err()?;
                    Some((
                        (index, at),
                        (
                            "cannot be written with operands that it admits",
                            format!("for {}: {}", sample.show(machine), error.message()),
                        ),
                    ))
                }));
            return if refusals.is_empty() {
                Err(setup_error(error.message()))
            } else {
                Ok(Err(refusals))
            };
        }
    };
    let name = format!("bytes{number}");
    if format == Format::Object {
        return Ok(Ok(Stream {
            object: tools.write(&format!("{name}.o"), &code)?,
            texts: Vec::new(),
        }));
    }

    let (text, separator) =
        (String::from_utf8_lossy(&code), inject::separator_text(machine, number));
    let (mut texts, mut pieces_by_line) = (Vec::<String>::new(), Vec::new());
    for line in text.lines().map(str::trim) {
        match texts.last_mut() {
            _ if line == separator => texts.push(String::new()),
            Some(text) if !line.ends_with(':') => {
                *text += &format!(
                    "{}{}",
                    if text.is_empty() { "" } else { "; " },
                    line.replace('\t', " ")
                )
            }
            _ => {}
        }
        pieces_by_line.push(texts.len().checked_sub(1));
    }
    let (source, object) =
        (tools.write(&format!("{name}.s"), &code)?, tools.path(&format!("{name}.o")));
    let Err(said) = tools.cc(&["-c"], &[source], &object)? else {
        return Ok(Ok(Stream { object, texts }));
    };
    let refusals = Refusals::from_iter(
        said.lines().filter(|line| line.to_lowercase().contains("error")).filter_map(|complaint| {
            let (line, complaint) =
                complaint.split_once(&format!("{name}.s:"))?.1.split_once(':')?;
            let piece = (*pieces_by_line.get(line.parse::<usize>().ok()?.checked_sub(1)?)?)?;
            Some((
                (*places.get(piece)?)?,
                (
                    "has a text that the assembler rejects",
                    format!("for `{}`: {}", texts[piece], complaint.trim()),
                ),
            ))
        }),
    );
    if refusals.is_empty() {
        let target = machine.record("");
        let error = Diagnostic::error(
            "wrong-encoding",
            "the assembler does not accept the description's directives",
        );
        return Err(vec![
            error.at(target.def("Syntax").unwrap_or(target).span()).with_note(excerpt(&said)),
        ]);
    }
    Ok(Err(refusals))
}
