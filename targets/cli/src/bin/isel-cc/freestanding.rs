//! Builds for a machine that clang does not know. A triple with the same data layout stands in for
//! it in the front end, and isel assembles and links.

use crate::jobs::Build;
use crate::{Failure, cannot, error, take_value};
use isel_core::options::find_architecture;
use isel_core::tables::{Architecture, Tables, Ty};
use isel_ir::DataLayout;
use std::path::Path;

/// Whether the order is big-endian, a pointer's bits, the alignment of an i64, and the triple.
const STAND_INS: [(bool, u32, u64, &str); 6] = [
    (false, 16, 2, "msp430"),
    (false, 32, 4, "arc"),
    (false, 32, 8, "sparcel"),
    (false, 64, 8, "ve"),
    (true, 32, 8, "sparc"),
    (true, 64, 8, "sparcv9"),
];

/// What those define, which would make portable code take us for them.
const THEIR_MACROS: [&str; 11] = [
    "MSP430",
    "__MSP430__",
    "__arc__",
    "sparc",
    "__sparc",
    "__sparc__",
    "__sparc64__",
    "__sparcv9",
    "__sparc_v9__",
    "__ve",
    "__ve__",
];

/// Flags whose next word is their value, and might pass for a source.
const WITH_VALUE: [&str; 10] =
    ["-include", "-imacros", "-MF", "-MT", "-MQ", "-I", "-isystem", "-iquote", "-D", "-Xclang"];
const SOURCES: [&str; 10] = ["c", "i", "cc", "cpp", "cxx", "ii", "ll", "bc", "s", "S"];

fn extension(word: &str) -> &str {
    Path::new(word).extension().and_then(|end| end.to_str()).unwrap_or("")
}

pub fn build(mut build: Build<'_>, mut words: Vec<String>) -> Result<(), Failure> {
    let tables = build.commands.described().expect("there is a description").tables;
    let name = take_value(&mut words, "-march")?.unwrap_or(tables.architectures[0].names[0].into());
    let unknown = || error(format_args!("{} has no architecture `{name}`", tables.name));
    let architecture =
        &tables.architectures[find_architecture(tables, &name).ok_or_else(unknown)?];
    let mut machine = vec![format!("--mtriple={name}")];
    for flag in ["-mcpu", "-mattr"] {
        machine.extend(take_value(&mut words, flag)?.map(|value| format!("-{flag}={value}")));
    }
    build.machine = Some(machine.clone());

    let mut output = take_value(&mut words, "-o")?;
    let (mut flags, mut inputs, mut linking) =
        (front_end(tables, architecture, build.folder)?, Vec::new(), Vec::new());
    let mut words = words.into_iter();
    while let Some(word) = words.next() {
        match &*word {
            "-l" | "-L" => linking.extend([word].into_iter().chain(words.next())),
            "-Xlinker" => linking.extend(words.next()),
            "-static" | "-nostdlib" | "-nostartfiles" | "-lm" | "-lc" | "-lgcc" => {}
            _ if WITH_VALUE.contains(&&*word) => {
                flags.extend([word].into_iter().chain(words.next()))
            }
            _ if word.starts_with("-Wl,") => {
                linking.extend(word.split(',').skip(1).map(String::from))
            }
            _ if word.starts_with("-l") || word.starts_with("-L") => linking.push(word),
            _ if word.starts_with("-o") => output = Some(word[2..].into()),
            _ if word.starts_with('-') => flags.push(word),
            _ if SOURCES.contains(&extension(&word)) => inputs.push(word),
            _ if ["o", "a"].contains(&extension(&word)) => linking.push(word),
            _ => flags.push(word),
        }
    }
    let has = |flag: &str| flags.iter().any(|word| word == flag);
    let links = !["-c", "-S", "-E", "-M", "-MM", "-fsyntax-only"].into_iter().any(has);
    let run = |more: &[&str], output: Option<&str>| {
        let more = more.iter().copied().chain(output.into_iter().flat_map(|path| ["-o", path]));
        build.run(&Vec::from_iter(flags.iter().cloned().chain(more.map(String::from))))
    };
    if inputs.is_empty() && (linking.is_empty() || !links) {
        return match links && !has("--version") && !has("--help") {
            true => Err(error("there are no input files")),
            false => run(&[], output.as_deref()),
        };
    }
    if !links && inputs.len() > 1 && output.is_some() {
        return Err(error("-o names one file, but each source makes its own"));
    }

    let tool = |name: &str, words: &[String]| {
        build.commands.run_tool(&[&[name.into()], &*machine, words].concat())
    };
    let temporary = |number: usize, end: &str| {
        build.folder.join(format!("{number}.{end}")).to_string_lossy().into_owned()
    };
    for (number, source) in inputs.iter().enumerate() {
        let object = links.then(|| temporary(number, "o"));
        let output = object.as_deref().or(output.as_deref());
        if extension(source).eq_ignore_ascii_case("s") && (links || has("-c")) {
            let mut text = source.clone();
            if extension(source) == "S" {
                text = temporary(number, "s");
                run(&["-E", "-P", "-Qunused-arguments", source], Some(&text))?;
            }
            let beside = Path::new(source).with_extension("o");
            let output =
                output.or(beside.file_name().and_then(|name| name.to_str())).unwrap_or_default();
            tool("mc", &["--filetype=obj", &text, "-o", output].map(String::from))?;
        } else {
            run(&[source, "-c"][..1 + usize::from(links)], output)?;
        }
        linking.extend(object);
    }
    if links {
        linking.extend(["-o".into(), output.unwrap_or("a.out".into())]);
        tool("ld", &linking)?;
    }
    Ok(())
}

/// The flags that make clang write IR for the architecture.
fn front_end(
    tables: &Tables,
    architecture: &Architecture,
    folder: &Path,
) -> Result<Vec<String>, Failure> {
    let layout = DataLayout::parse(architecture.data_layout).map_err(error)?;
    let shape = (layout.big_endian, layout.pointer_bits(0), layout.int_align(64).bytes());
    // A layout that does not mention i64 aligns it to 4 bytes, which more can only satisfy.
    let fits = |each: &&(_, _, u64, _)| (each.0, each.1) == (shape.0, shape.1) && each.2 >= shape.2;
    let named = Some(architecture.clang_triple).filter(|triple| !triple.is_empty());
    let triple = named.or(STAND_INS.iter().find(fits).map(|each| each.3)).ok_or_else(|| {
        error(format_args!("no triple is known for the data layout `{}`; name one in the architecture's ClangTriple", architecture.data_layout))
    })?;
    let mut flags = vec![format!("--target={triple}")];
    flags.extend(
        [
            "-ffreestanding",
            "-nostdlibinc",
            "-fno-pic",
            "-fintegrated-as",
            "-fno-exceptions",
            "-fomit-frame-pointer",
        ]
        .map(String::from),
    );
    if named.is_none() {
        let header = folder.join("va_arg.h");
        std::fs::write(&header, include_str!("va_arg.h")).map_err(cannot("write", &header))?;
        flags.extend(["-include".into(), header.to_string_lossy().into()]);
        flags.extend(THEIR_MACROS.map(|name| format!("-U{name}")));
        if tables.abis.iter().any(|abi| abi.va_list.len() > 1) {
            flags.push("-D__isel_long_va_list".into());
        }
        if architecture.long_double == Ty::F64 {
            flags.extend(["-Xclang", "-mlong-double-64"].map(String::from));
        }
    }
    Ok(flags)
}
