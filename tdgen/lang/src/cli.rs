//! llvm-tblgen's command line, for its generic back ends.

use crate::output_file::replace;
use std::ffi::OsString;
use std::io::{self, ErrorKind, Read, Write};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

use crate::api::Records;
use crate::eval::evaluate;
use crate::loader::{Loader, Root, with_deep_stack};

/// Evaluates a TableGen file, as llvm-tblgen does. Long options take one dash or two.
#[derive(Parser)]
#[command(name = "tdgen", version, args_override_self = true)]
struct Options {
    /// The file to read; `-` is standard input
    #[arg(default_value = "-")]
    input: PathBuf,
    /// Seek included files in DIR
    #[arg(short = 'I', value_name = "DIR")]
    include_dirs: Vec<PathBuf>,
    /// Define NAME for #ifdef
    #[arg(short = 'D', value_name = "NAME")]
    defines: Vec<String>,
    /// Write to FILE; `-` is standard output
    #[arg(short, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// Write the included files to FILE, as a rule for make or ninja
    #[arg(short, value_name = "FILE")]
    depfile: Option<PathBuf>,
    /// Leave the output file untouched if it would not change
    #[arg(long)]
    write_if_changed: bool,
    /// Print all classes and defs (the default)
    #[arg(long, overrides_with_all = ["dump_json", "null_backend"])]
    print_records: bool,
    /// Print all defs as JSON
    #[arg(long, overrides_with = "null_backend")]
    dump_json: bool,
    /// Only evaluate
    #[arg(long)]
    null_backend: bool,
    /// Do not warn of template arguments that are never used
    #[arg(long)]
    no_warn_on_unused_template_args: bool,
}

/// Runs the command line. `args` starts with the program's name, and `loader` brings any built-in
/// files. `epilogue` ends `--help`.
pub fn run(args: impl IntoIterator<Item = OsString>, loader: Loader, epilogue: &str) -> ExitCode {
    let parse = |args| {
        let command = Options::command().after_help(epilogue.to_owned());
        Options::from_arg_matches(&command.try_get_matches_from(args)?)
    };
    let outcome = normalize(args).and_then(|args| match parse(args) {
        Ok(options) => {
            with_deep_stack(|| execute(&options, loader)).map_err(|it| it.to_string())?
        }
        Err(message) => {
            _ = message.print();
            Ok(!message.use_stderr())
        }
    });
    let succeeded = outcome.unwrap_or_else(|message| {
        _ = writeln!(io::stderr(), "error: {message}");
        false
    });
    if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Gives each option the dashes that clap expects, and refuses the back ends that we lack.
fn normalize(args: impl IntoIterator<Item = OsString>) -> Result<Vec<OsString>, String> {
    let mut args: Vec<OsString> = args.into_iter().collect();
    for arg in args.iter_mut().skip(1).take_while(|arg| *arg != "--") {
        let Some(text) = arg.to_str().filter(|text| text.starts_with('-')) else { continue };
        let bare = text.trim_start_matches('-');
        let name = bare.split('=').next().unwrap_or(bare);
        if name.starts_with("gen-")
            || matches!(name, "print-detailed-records" | "print-enums" | "print-sets")
        {
            return Err(format!(
                "tdgen does not have LLVM's `-{name}` back end; it has --print-records, --dump-json \
                 and --null-backend"
            ));
        }
        // Only these two may touch their value, so that `-dump-jsn` does not name a depfile.
        let is_short = name.len() <= 1 || name.starts_with(['I', 'D']);
        *arg = format!("{}{bare}", if is_short { "-" } else { "--" }).into();
    }
    Ok(args)
}

/// Whether the input was sound, or else what went wrong outside it.
fn execute(options: &Options, mut loader: Loader) -> Result<bool, String> {
    let is_standard = |path: &Path| path == Path::new("-");
    if options.depfile.is_some() && is_standard(&options.output) {
        return Err("-d needs -o, which names the rule's target".into());
    }
    loader.include_dirs.extend(options.include_dirs.iter().cloned());
    loader.defines.extend(options.defines.iter().cloned());
    loader.compatible = true;
    loader.warn_unused_template_args = !options.no_warn_on_unused_template_args;

    let mut piped = Vec::new();
    let root = if is_standard(&options.input) {
        let mut input = io::stdin().take(crate::limits::SOURCE_BYTES as u64 + 1);
        input
            .read_to_end(&mut piped)
            .map_err(|error| format!("cannot read standard input: {error}"))?;
        Root::Text("<stdin>", &piped)
    } else {
        Root::File(&options.input)
    };
    // The process is about to end, which frees the records sooner than dropping them would.
    let records = ManuallyDrop::new(evaluate(&loader, root));
    let messages = records.diagnostics().iter().map(|it| it.render_classic(records.sources()));
    _ = io::stderr().write_all(messages.collect::<String>().as_bytes());
    if records.diagnostics().iter().any(|diagnostic| diagnostic.is_error()) {
        return Ok(false);
    }

    let backend = |sink: &mut dyn Write| match options {
        Options { dump_json: true, .. } => records.dump_json(sink),
        Options { null_backend: true, .. } => Ok(()),
        _ => records.store.print_records(sink),
    };
    if let Some(depfile) = &options.depfile {
        let rule = dependencies(&records, options);
        replace(depfile, false, |sink| sink.write_all(rule.as_bytes()))
            .map_err(cannot_write(depfile))?;
    }
    let written = if is_standard(&options.output) {
        backend(&mut io::stdout().lock()).and_then(|()| io::stdout().flush())
    } else {
        replace(&options.output, options.write_if_changed, backend)
    };
    match written {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(cannot_write(&options.output)(error))
        }
        _ => Ok(true),
    }
}

fn cannot_write(path: &Path) -> impl Fn(io::Error) -> String {
    move |error| format!("cannot write `{}`: {error}", path.display())
}

fn dependencies(records: &Records, options: &Options) -> String {
    let escape = |path: &Path| {
        path.to_string_lossy().replace(' ', "\\ ").replace('#', "\\#").replace('$', "$$")
    };
    let included = records.sources().files_read().into_iter().filter(|&path| path != options.input);
    let mut included: Vec<_> = included.map(|path| format!(" {}", escape(path))).collect();
    included.sort();
    format!("{}:{}\n", escape(&options.output), included.concat())
}
