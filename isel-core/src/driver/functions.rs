//! Runs the passes over each function, on several threads when there is enough to do.
//!
//! Threads take functions in order and end when none is left, so none ever waits. The results, and
//! the error if there are several, are those of one thread doing all the work.

use super::{Inspection, Report, Unit};
use crate::dag::{NODES_PER_BYTE, SPARE_NODES, over_budget};
use crate::machine::code::Code;
use crate::machine::{self, Machine, PASSES, mir};
use crate::options::{Problem, check_names};
use crate::select::{Job, Selector, Watch};
use crate::subtarget::Subtarget;
use isel_ir::{Error, FnFlags, SymbolId};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

/// Less IR than this does not pay for another thread and its cold caches.
const BYTES_PER_THREAD: usize = 512 << 10;
/// As much as the main thread usually has.
const STACK_BYTES: usize = 8 << 20;

static NOTHING: Watch = Watch::NOTHING;

/// A function after the last pass.
pub(crate) struct Finished<'a> {
    pub symbol: SymbolId,
    pub subtarget: &'a Subtarget,
    pub code: &'a Code,
    pub constants: &'a [mir::Constant],
    pub call_sites: &'a [mir::CallSite],
    pub align: u64,
    pub needs_unwind_info: bool,
}

/// Turns finished functions into one form of output. Each thread has its own.
pub(crate) trait Emitter {
    type Output: Send;
    const PHASE: &'static str;

    fn emit(&mut self, function: &Finished<'_>) -> Result<Self::Output, String>;
}

/// One thread's memory, reused from one function to the next.
#[derive(Default)]
struct Worker {
    body: isel_ir::Function,
    selected: mir::Function,
    selector: Selector,
    machine: Machine,
    /// What the last function had to say, and how many nodes it had beyond its own allowance.
    warnings: Vec<Problem>,
    spare_nodes: usize,
    reading: Duration,
    emitting: Duration,
}

impl Unit<'_> {
    /// The output for each of [`Self::functions`].
    pub fn emit_functions<E: Emitter>(
        &self,
        inspection: &Inspection,
        report: &mut Report,
        new_emitter: impl Fn() -> E + Sync,
    ) -> Result<Vec<E::Output>, Error> {
        let (next, spare_nodes) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let work = || {
            let (mut worker, mut emitter, mut results) =
                (Worker::default(), new_emitter(), Vec::new());
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(&symbol) = self.functions.get(index) else { break };
                let result = worker.compile(self, symbol, inspection, &mut emitter);
                let spent = worker.spare_nodes;
                let is_over = spent > 0
                    && spare_nodes.fetch_add(spent, Ordering::Relaxed) + spent > SPARE_NODES;
                if result.is_err() || is_over {
                    next.store(self.functions.len(), Ordering::Relaxed);
                }
                results.push((index, result, spent, std::mem::take(&mut worker.warnings)));
            }
            (results, worker.times(E::PHASE))
        };
        let shares = thread::scope(|scope| {
            // If a thread cannot start, the others do its share.
            let spawn =
                |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).ok();
            let helpers: Vec<_> = (1..self.thread_count(inspection)).filter_map(spawn).collect();
            let mut shares = vec![work()];
            for helper in helpers {
                shares.push(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            shares
        });
        let mut results = Vec::with_capacity(self.functions.len());
        for (share, times) in shares {
            results.extend(share);
            times.into_iter().for_each(|(phase, time)| report.add_time(phase, time));
        }
        results.sort_by_key(|&(index, ..)| index);
        let mut spare_nodes = 0;
        let settle =
            |(index, result, spent, warnings): (usize, Result<_, _>, usize, Vec<Problem>)| {
                report.warn(warnings, self.module.text);
                spare_nodes += spent;
                let output = result?;
                match spare_nodes > SPARE_NODES {
                    true => {
                        Err(Error::new(self.module[self.functions[index]].offset, over_budget()))
                    }
                    false => Ok(output),
                }
            };
        results.into_iter().map(settle).collect()
    }

    fn thread_count(&self, inspection: &Inspection) -> usize {
        let useful = (self.module.text.len() / BYTES_PER_THREAD).min(self.functions.len());
        if useful < 2 || inspection.log.is_some() {
            return 1;
        }
        let cores = || thread::available_parallelism().map_or(1, usize::from);
        self.compiler.threads.unwrap_or_else(cores).min(useful)
    }
}

/// The machine instructions after the pass that `inspection` stops at.
pub(super) fn machine_text(
    unit: &Unit<'_>,
    inspection: &Inspection,
    report: &mut Report,
) -> Result<Vec<Vec<u8>>, Error> {
    let (mut worker, mut pieces) = (Worker::default(), Vec::new());
    for &symbol in &unit.functions {
        worker.compile(unit, symbol, inspection, &mut Discard)?;
        let is_last = |pass: &&str| inspection.stop_after.is_some_and(|last| PASSES[last] == *pass);
        let texts = worker.machine.printed.drain(..).filter(|(pass, _)| is_last(pass));
        pieces.extend(texts.map(|(_, text)| format!("{}{text}\n", heading(unit, symbol)).into()));
    }
    worker.times(Discard::PHASE).into_iter().for_each(|(phase, time)| report.add_time(phase, time));
    Ok(pieces)
}

struct Discard;

impl Emitter for Discard {
    type Output = ();
    const PHASE: &'static str = "discard";

    fn emit(&mut self, _: &Finished<'_>) -> Result<(), String> {
        Ok(())
    }
}

fn heading(unit: &Unit<'_>, symbol: SymbolId) -> String {
    format!("# Machine code for function {}:\n", String::from_utf8_lossy(&unit.module[symbol].name))
}

impl Worker {
    fn compile<E: Emitter>(
        &mut self,
        unit: &Unit<'_>,
        symbol: SymbolId,
        inspection: &Inspection,
        emitter: &mut E,
    ) -> Result<E::Output, Error> {
        let (module, declared) = (&unit.module, &unit.module[symbol]);
        let flags =
            declared.function().map(|header| module[header.attrs].flags).unwrap_or_default();
        let filter = &inspection.functions;
        let is_shown =
            filter.is_empty() || filter.iter().any(|name| *name.as_bytes() == *declared.name);
        let log = |text: &str| inspection.log.iter().for_each(|log| log(text));
        let name = |id| String::from_utf8_lossy(&module[SymbolId(id)].name).into_owned();
        let fault =
            |message| Error::new(declared.offset, format!("in `@{}`: {message}", name(symbol.0)));

        let start = Instant::now();
        self.spare_nodes = 0;
        module.read_body(symbol, &mut self.body)?;
        check_names(
            unit.tables,
            &self.body.call_attributes,
            &self.body.mentions,
            &mut self.warnings,
        )
        .map_err(|(offset, message)| Error::new(offset.unwrap_or(declared.offset), message))?;
        let header = declared.function().expect("it has a body");
        let allowance = header.body.as_ref().map_or(0, |body| body.len()) * NODES_PER_BYTE;
        self.reading += start.elapsed();

        let subtarget = unit.subtargets.of(module, symbol);
        let optimize = unit.compiler.optimize && !flags.contains(FnFlags::OPTNONE);
        let job = Job {
            module,
            function: symbol,
            body: &self.body,
            subtarget,
            symbols: &unit.symbols,
            options: &unit.options,
            frame_pointer: unit.compiler.flags.frame_pointer.as_deref(),
            node_limit: allowance + SPARE_NODES,
            optimize,
            watch: if is_shown { &inspection.watch } else { &NOTHING },
        };
        let selected = self.selector.select(&job, &mut self.selected);
        if *job.watch != NOTHING {
            let mut seen = std::mem::take(&mut self.selector.observations);
            log(&seen.text);
            let mut all = inspection.observations.lock().expect("no thread panics");
            all.pictures.append(&mut seen.pictures);
            all.fired.append(&mut seen.fired);
        }
        self.warnings.append(&mut self.selector.take_warnings());
        self.spare_nodes = self.selector.node_count().saturating_sub(allowance);
        selected?;

        let printed_passes = match inspection.stop_after {
            _ if !is_shown => 0,
            Some(last) if inspection.print_after_all => (2 << last) - 1,
            Some(last) => 1 << last,
            None if inspection.print_after_all => (1 << PASSES.len()) - 1,
            None => 0,
        };
        let options = machine::Options {
            optimize,
            optimize_size: flags.intersects(FnFlags::OPTSIZE | FnFlags::MINSIZE),
            verify: unit.compiler.verify,
            no_red_zone: flags.contains(FnFlags::NOREDZONE),
            print_after: printed_passes,
            time_passes: inspection.time_passes,
            allocator: match inspection.uses_regalloc2 {
                true => machine::Allocator::Regalloc2,
                false => machine::Allocator::default(),
            },
        };
        let output =
            self.machine.run(subtarget, &mut self.selected, &options, &name).and_then(|code| {
                let most =
                    module[header.attrs].get("warn-stack-size").and_then(|most| most.parse().ok());
                if let Some(most) = most.filter(|&most: &u64| code.frame_bytes > most) {
                    let (name, bytes) = (name(symbol.0), code.frame_bytes);
                    let message =
                        format!("the frame of `@{name}` has {bytes} bytes, which is over {most}");
                    self.warnings.push((Some(declared.offset), message));
                }
                let start = Instant::now();
                let output = emitter.emit(&Finished {
                    symbol,
                    subtarget,
                    code,
                    constants: &self.selected.constants,
                    call_sites: &self.selected.call_sites,
                    align: declared
                        .align
                        .bytes()
                        .max(code.align.max(unit.output.function_align).into()),
                    needs_unwind_info: unit.tables.output.has_call_frame_info
                        && (flags.contains(FnFlags::UWTABLE) || !flags.contains(FnFlags::NOUNWIND)),
                });
                self.emitting += start.elapsed();
                output
            });
        if inspection.print_after_all && is_shown {
            for (pass, text) in &self.machine.printed {
                log(&format!("# *** IR Dump After {pass} ***\n{}{text}\n", heading(unit, symbol)));
            }
        }
        output.map_err(fault)
    }

    fn times(&self, emitting: &'static str) -> Vec<(&'static str, Duration)> {
        let [building, matching] = self.selector.times;
        let mut times = vec![
            ("read function bodies", self.reading),
            ("build and legalize DAGs", building),
            (PASSES[0], matching),
        ];
        times.extend(PASSES.into_iter().zip(self.machine.times));
        times.push((emitting, self.emitting));
        times
    }
}
