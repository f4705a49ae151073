//! Compiles a module into this process's memory.

use super::{Inspection, Report, Unit};
use crate::error::Error;
use crate::ir::Source;
use crate::options::{HOST, Options, Triple, find_architecture, triple_error};
use isel_mc::jit::{self, Executable};

/// What a linker takes from the C library's start-up files and from its static part. Each registers
/// its handlers under `__dso_handle`, so that they can be run and forgotten before the code goes.
const STATIC_RUNTIME: &str = "
@__dso_handle = global ptr @__dso_handle
declare i32 @__cxa_atexit(ptr, ptr, ptr)
declare i32 @__cxa_at_quick_exit(ptr, ptr)
declare i32 @__register_atfork(ptr, ptr, ptr, ptr)
define i32 @atexit(ptr %f) {
  %r = call i32 @__cxa_atexit(ptr %f, ptr null, ptr @__dso_handle)
  ret i32 %r
}
define i32 @at_quick_exit(ptr %f) {
  %r = call i32 @__cxa_at_quick_exit(ptr %f, ptr @__dso_handle)
  ret i32 %r
}
define i32 @pthread_atfork(ptr %before, ptr %parent, ptr %child) {
  %r = call i32 @__register_atfork(ptr %before, ptr %parent, ptr %child, ptr @__dso_handle)
  ret i32 %r
}
";

pub fn load(
    options: &Options,
    source: Source<'_>,
    inspection: &Inspection,
    report: &mut Report,
) -> Result<Executable, Error> {
    // Where addresses have 32 bits, any fits in an instruction.
    let mut options = Options { pic: Some(usize::BITS > 32), ..options.clone() };
    // One mapping holds it all.
    options.flags.code_model = Some("small".into());
    (options.flags.thread_address, options.flags.drops_debug_info) =
        (Some(jit::THREAD_ADDRESS), true);
    let (tables, text) = (options.target.tables, source.bytes);
    let triple = Triple::read(tables, options.triple.as_deref(), text)?;
    if Some(triple.architecture) != find_architecture(tables, HOST) {
        let message = format!("only code for {HOST} can run on this machine");
        return Err(triple_error(options.triple.is_none(), text, message));
    }

    Unit::read(&options, source, &adapt, report)?.image(
        inspection,
        report,
        "link in memory",
        |image| {
            let (plain, quiet) = (Options::new(&options.target), &mut Report::default());
            let load_runtime = || {
                load(&plain, Source::of(STATIC_RUNTIME.as_bytes()), &Inspection::default(), quiet)
            };
            let runtime = jit::needs_static_runtime(&image).then(load_runtime).transpose();
            jit::link(&image, runtime.map_err(|error| error.message().to_owned())?)
        },
    )
}

fn adapt(symbol: &mut isel_ir::Symbol<'_>) -> Result<(), isel_ir::Error> {
    super::refuse_ifunc(symbol)?;
    if symbol.tls.is_some() && !symbol.is_definition() {
        symbol.name = [jit::FOREIGN_VARIABLE, &symbol.name].concat().into();
    }
    // The module is all that is near, and nothing can preempt it.
    (symbol.dso_local, symbol.is_large) = (symbol.is_definition(), None);
    Ok(())
}
