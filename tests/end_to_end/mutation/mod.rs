//! Damages a shipped description at random places, and counts what `tdgen` refuses.
//!
//! The other tests run first, and their programs are kept. A mutant that the checks accept compiles
//! them all, and runs those whose code is not the original's. If one fails, the mutant is harmful,
//! and `tdgen test` must find it. docs/testing.md has the results.

mod sites;

use crate::machines::{self, ARMV7, I686, Machine, RISCV64, X86_64};
use crate::{operations, programs, signatures};
use fastrand::Rng;
use isel_core::Target;
use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{env, fs, io};
use tdgen::{Build, Records};

const VERDICT: &str = "verdict: ";
const CLASSES: [&str; 4] = ["refused", "caught", "harmless", "escaped"];

/// The machines of the description that `MUTATION_TARGET` names.
fn machines() -> Vec<&'static Machine> {
    match env::var("MUTATION_TARGET").as_deref().unwrap_or("x86") {
        "x86" => vec![&X86_64, &I686],
        "arm" => vec![&ARMV7],
        "riscv" => vec![&RISCV64],
        other => panic!("there is no target {other}"),
    }
}

/// The description in `folder`, whose files take the place of the built-in ones.
fn description(folder: &Path) -> Build {
    let sources = machines()[0].target.sources;
    let root = format!("include \"{}\"", sources[0].0);
    let build = Build::from_text("mutant", root).include_dir(folder).builtin_files(sources);
    build.audit(isel_x86_support::audit)
}

/// A command that ends if it loops, or writes without end.
fn limited(program: &Path, seconds: u32) -> Command {
    let mut command = Command::new("sh");
    let limits = format!("ulimit -c 0; ulimit -t {seconds}; ulimit -f 100000; exec \"$0\" \"$@\"");
    command.args(["-c", &limits]).arg(program);
    command
}

/// `MUTATION_TARGET`, `MUTANTS=N` and `MUTATION_SEED=N` choose other samples.
#[test]
#[ignore = "needs cross compilers and qemu, and takes minutes"]
fn few_mutants_escape() {
    if let Some(folder) = env::var_os("MUTANT_FOLDER") {
        return println!("\n{VERDICT}{}", judge(Path::new(&folder)));
    }
    let folder = tempfile::tempdir().unwrap();
    machines::KEPT_IN.set(Some(folder.path().join("programs")));
    for machine in machines() {
        [programs::check, operations::check, signatures::check].iter().for_each(|it| it(machine));
    }
    assert_eq!(judge(folder.path()), "harmless");
    let original = description(folder.path()).compile();
    let target = Target { tables: original.tables().unwrap(), ..*machines()[0].target };
    assert_eq!(test(&target, original.records()), None);

    let sources = machines()[0].target.sources;
    let records = description(folder.path()).into_loader().load_file(sources[0].0).unwrap();
    let in_file =
        |&(name, text)| sites::find(text, &records).into_iter().map(move |site| (name, text, site));
    let mut sites: Vec<_> = sources.iter().flat_map(in_file).collect();
    let setting = |name, usual| env::var(name).map_or(usual, |value| value.parse().unwrap());
    let mut rng = Rng::with_seed(setting("MUTATION_SEED", 0));
    rng.shuffle(&mut sites);
    println!("{} places", sites.len());

    let mut counts: BTreeMap<_, usize> = BTreeMap::new();
    for (name, text, site) in sites.iter().take(setting("MUTANTS", 300) as usize) {
        let (mut mutant, new) = (text.to_string(), site.replacement(&mut rng));
        mutant.replace_range(site.range.clone(), new);
        fs::write(folder.path().join(name), mutant).unwrap();
        let verdict = judge_apart(folder.path());
        fs::remove_file(folder.path().join(name)).unwrap();
        let (line, old) = (text[..=site.range.start].lines().count(), &text[site.range.clone()]);
        println!("{name}:{line}: {old:.60?} to {new:.60?}: {verdict}");
        let class = verdict.split(' ').next().unwrap().to_owned();
        for kind in [site.kind, "all"] {
            *counts.entry((kind, class.clone())).or_default() += 1;
        }
    }
    let count = |kind, class: &str| counts.get(&(kind, class.into())).copied().unwrap_or(0);
    println!("| Damage | Refused by the checks | Caught by `tdgen test` | Harmless | Escaped |");
    for kind in sites::KINDS.into_iter().chain(["all"]) {
        let row = CLASSES.map(|class| count(kind, class).to_string());
        println!("| {kind} | {} |", row.join(" | "));
    }
    assert_eq!(count("all", "crashed"), 0);
    let found = count("all", "refused") + count("all", "caught");
    assert!(found >= 99 * count("all", "escaped"), "less than 99% are refused");
}

/// Judges in a process of its own, which may crash or hang, and which frees the tables.
fn judge_apart(folder: &Path) -> String {
    let output = limited(&env::current_exe().unwrap(), 60)
        .args(["--ignored", "--nocapture", "few_mutants_escape"])
        .env("MUTANT_FOLDER", folder)
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    let last = printed.lines().rev().find_map(|line| line.strip_prefix(VERDICT));
    last.unwrap_or("crashed in tdgen").into()
}

fn judge(folder: &Path) -> String {
    let outcome = description(folder).compile();
    let Some(tables) = outcome.tables() else {
        let first = outcome.diagnostics().iter().find(|each| each.is_error()).unwrap();
        return format!("refused as {}", first.name());
    };
    let target = Target { tables, ..*machines()[0].target };
    let programs = fs::read_dir(folder.join("programs")).unwrap();
    let mut programs: Vec<_> = programs.map(|entry| entry.unwrap().path()).collect();
    programs.sort();
    println!("\n{VERDICT}escaped and stopped the compiler");
    let harm = programs.iter().try_for_each(|kept| behaves(&target, kept));
    let Err(problem) = harm else { return "harmless".into() };
    println!("\n{VERDICT}crashed in tdgen test");
    test(&target, outcome.records())
        .unwrap_or_else(|| format!("escaped and {}", problem.to_string().replace('\n', " ")))
}

/// What `tdgen test` finds, on any machine, with or without its optional features.
fn test(target: &Target, records: &Records) -> Option<String> {
    let mut subtargets = machines().into_iter().flat_map(|it| [(it, it.features), (it, "")]);
    subtargets.find_map(|(machine, features)| {
        let options = tdgen_hardware::Options {
            triple: Some(machine.triple.into()),
            cpu: None,
            allows_holes: false,
            syntax: None,
            features: features.into(),
            cc: format!("{} -static {}", machine.tools[0], machine.cc_flags),
            run: machine.tools[1..].join(" "),
            timeout: Duration::from_secs(5),
            keep: None,
        };
        let first = tdgen_hardware::test(*target, records, &options).err()?.remove(0);
        let place = first.span().map(|span| records.sources().location(span).to_string());
        Some(format!("caught as {} at {}: {first}", first.name(), place.unwrap_or_default()))
    })
}

fn behaves(target: &Target, kept: &Path) -> Result<(), Box<dyn std::error::Error>> {
    let label = fs::read_to_string(kept.join("settings"))?;
    let choices = machines()
        .into_iter()
        .map(|it| [0, 1].map(|seed| it.settings(seed).map(|each| (it, each))));
    let mut choices = choices.flatten().flatten();
    let (machine, settings) = choices.find(|(it, each)| it.label(each) == label).unwrap();
    let (name, code) =
        machine.compile(target, &fs::read_to_string(kept.join("program.ll"))?, &settings);
    let code = code.map_err(|error| format!("did not compile: {error}"))?;
    if code == fs::read(kept.join(name))? {
        return Ok(());
    }

    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join(name), code)?;
    let compile = |arguments: &[&str], place| -> io::Result<_> {
        Command::new(machine.tools[0]).args(arguments).current_dir(place).output()
    };
    let driver = kept.join("driver.o");
    if !driver.exists() {
        assert!(compile(&["-O1", "-w", "-c", "driver.c"], kept)?.status.success());
    }
    let arguments = ["-static", driver.to_str().unwrap(), name, "-o", "program", "-lm", "-pthread"];
    let linked = compile(&arguments, folder.path())?;
    if !linked.status.success() {
        return Err(
            format!("did not link: {:.150}", String::from_utf8_lossy(&linked.stderr)).into()
        );
    }
    let (path, printed) = (folder.path().join("program"), folder.path().join("output"));
    let words = [&machine.tools[1..], &[path.to_str().unwrap()]].concat();
    let mut program = limited(Path::new(words[0]), 2 * words.len() as u32);
    program.args(&words[1..]);
    let status = program.stdout(fs::File::create(&printed)?).output()?.status;
    if !status.success() || fs::read(printed)? != fs::read(kept.join("output"))? {
        return Err(format!("ran wrongly on {}: {status}", machine.name).into());
    }
    Ok(())
}
