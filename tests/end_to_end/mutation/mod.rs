//! Damages the x86 description at random places, and counts what `tdgen` refuses.
//!
//! The other tests run first, and their programs are kept. A mutant that is accepted compiles them
//! all, and runs those whose code is not the original's. docs/testing.md has the results.

mod sites;

use crate::machines::{self, I686, Machine, X86_64};
use crate::{operations, programs, signatures};
use fastrand::Rng;
use isel_core::Target;
use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::{env, fs, io};
use tdgen::Build;

const MACHINES: [&Machine; 2] = [&X86_64, &I686];
const VERDICT: &str = "verdict: ";

/// The description in `folder`, whose files take the place of the built-in ones.
fn description(folder: &Path) -> Build {
    let sources = isel_x86::TARGET.sources;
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

/// `MUTANTS=N` and `MUTATION_SEED=N` choose other samples.
#[test]
#[ignore = "needs an i686 cross compiler, and takes minutes"]
fn few_mutants_escape() {
    if let Some(folder) = env::var_os("MUTANT_FOLDER") {
        return println!("\n{VERDICT}{}", judge(Path::new(&folder)));
    }
    let folder = tempfile::tempdir().unwrap();
    machines::KEPT_IN.set(Some(folder.path().join("programs")));
    for machine in MACHINES {
        [programs::check, operations::check, signatures::check].iter().for_each(|it| it(machine));
    }
    assert_eq!(judge(folder.path()), "harmless");

    let sources = isel_x86::TARGET.sources;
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
    println!("| Damage | Refused | Harmless | Escaped |");
    for kind in sites::KINDS.into_iter().chain(["all"]) {
        let row = ["refused", "harmless", "escaped"].map(|class| count(kind, class).to_string());
        println!("| {kind} | {} |", row.join(" | "));
    }
    assert_eq!(count("all", "crashed"), 0);
    assert!(count("all", "refused") >= 19 * count("all", "escaped"), "less than 95% are refused");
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
    println!("\n{VERDICT}escaped and stopped the compiler");
    let target = Target { tables, ..isel_x86::TARGET };
    let programs = fs::read_dir(folder.join("programs")).unwrap();
    let mut programs: Vec<_> = programs.map(|entry| entry.unwrap().path()).collect();
    programs.sort();
    match programs.iter().try_for_each(|kept| behaves(&target, kept)) {
        Ok(()) => "harmless".into(),
        Err(problem) => format!("escaped and {}", problem.to_string().replace('\n', " ")),
    }
}

fn behaves(target: &Target, kept: &Path) -> Result<(), Box<dyn std::error::Error>> {
    let label = fs::read_to_string(kept.join("settings"))?;
    let choices = MACHINES.map(|it| [0, 1].map(|seed| it.settings(seed).map(|each| (it, each))));
    let mut choices = choices.into_iter().flatten().flatten();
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
    let (mut program, printed) =
        (limited(&folder.path().join("program"), 2), folder.path().join("output"));
    let status = program.stdout(fs::File::create(&printed)?).output()?.status;
    if !status.success() || fs::read(printed)? != fs::read(kept.join("output"))? {
        return Err(format!("ran wrongly on {}: {status}", machine.name).into());
    }
    Ok(())
}
