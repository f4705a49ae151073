//! From selected instructions to final ones: registers, the frame and the order of blocks.

mod allocate;
mod allocation;
pub mod code;
mod emit;
mod flow;
mod frame;
pub mod mir;
mod model;
mod prepare;
mod print;
#[cfg(test)]
mod tests;
mod verify;

use crate::subtarget::Subtarget;
use code::Code;
use flow::indices;
use model::{Mask, Model};
use print::Printer;
use std::time::{Duration, Instant};

/// The passes, in order, as `-stop-after` and `-time-passes` name them.
pub const PASSES: [&str; 4] = ["isel", "regalloc", "block-placement", "prologepilog"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Allocator {
    /// Our own.
    #[default]
    Default,
    /// For the functions that it can take.
    Regalloc2,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub optimize: bool,
    pub optimize_size: bool,
    pub verify: bool,
    pub no_red_zone: bool,
    pub allocator: Allocator,
    /// Bit `n` asks for the text of the function after `PASSES[n]`.
    pub print_after: u8,
    pub time_passes: bool,
}

/// One thread's passes, with the memory that they reuse.
#[derive(Default)]
pub struct Machine {
    /// The time spent so far in each of [`PASSES`]; for `isel`, in verifying its result.
    pub times: [Duration; PASSES.len()],
    /// What `print_after` asked of the last function: each pass's name, and the text.
    pub printed: Vec<(&'static str, String)>,
    /// Each with its subtarget's address.
    models: Vec<(usize, Model)>,
    flow: flow::Flow,
    allocator: allocate::Allocator,
    ion: allocate::ion::Ion,
    allocation: allocation::Allocation,
    layout: frame::Layout,
    emitter: emit::Emitter,
    code: Code,
}

/// What every pass reads.
#[derive(Clone, Copy)]
struct Context<'a> {
    subtarget: &'a Subtarget,
    model: &'a Model,
    options: &'a Options,
    function: &'a mir::Function,
    flow: &'a flow::Flow,
    survey: &'a prepare::Survey,
}

impl<'a> Context<'a> {
    fn block(&self, rank: u32) -> &'a mir::Block {
        &self.function.blocks[self.flow.nodes[rank as usize].block.index()]
    }

    fn parameters(&self, rank: u32) -> &'a [mir::VReg] {
        &self.function.block_values[indices(&self.block(rank).parameters)]
    }

    fn arguments(&self, rank: u32) -> &'a [mir::VReg] {
        &self.function.block_values[indices(&self.block(rank).arguments)]
    }

    /// The registers of a bank that this function may allocate.
    fn bank(&self, bank: u8) -> Mask {
        self.model.banks[usize::from(bank)].mask & self.survey.allocatable
    }
}

/// Closes each pass: it takes the time and the text that were asked for.
struct Log<'a> {
    options: &'a Options,
    start: Option<Instant>,
    times: &'a mut [Duration; PASSES.len()],
    printed: &'a mut Vec<(&'static str, String)>,
}

impl Log<'_> {
    fn finish(&mut self, pass: usize, text: impl FnOnce() -> String) {
        if let Some(start) = &mut self.start {
            let now = Instant::now();
            self.times[pass] += now - std::mem::replace(start, now);
        }
        if self.options.print_after >> pass & 1 != 0 {
            self.printed.retain(|(name, _)| *name != PASSES[pass]);
            self.printed.push((PASSES[pass], text()));
        }
    }
}

impl Machine {
    /// Subtargets must stay at one address while this lives. `name` spells a `Symbol::Global`.
    pub fn run(
        &mut self,
        subtarget: &Subtarget,
        function: &mut mir::Function,
        options: &Options,
        name: &dyn Fn(u32) -> String,
    ) -> Result<&Code, String> {
        let Self {
            times,
            printed,
            models,
            flow,
            allocator,
            ion,
            allocation,
            layout,
            emitter,
            code,
        } = self;
        printed.clear();
        let mut log =
            Log { options, start: options.time_passes.then(Instant::now), times, printed };
        let bad =
            |pass: usize| move |error| format!("bad machine code after {}: {error}", PASSES[pass]);
        let printer = Printer { subtarget, function, name };
        let verdict = if options.verify { verify::selection(&printer) } else { Ok(()) };
        log.finish(0, || printer.function(None));
        verdict.map_err(bad(0))?;

        let address = std::ptr::from_ref(subtarget).addr();
        let index = models.iter().position(|(known, _)| *known == address).unwrap_or_else(|| {
            models.push((address, Model::new(subtarget)));
            models.len() - 1
        });
        let model = &models[index].1;
        let scratch = model
            .lowering
            .and_then(|lowering| lowering.scratch_register)
            .map_or(0, |r| model.mask(r));
        flow.analyze(function, model);
        // Few functions need the scratch register, so it is withheld only on a second attempt.
        for withheld in [0, scratch] {
            let survey = &prepare::prepare(subtarget, model, function, withheld)?;
            if model.has_virtual_registers() {
                allocate::unlimited::assign(function, allocation);
            }
            let context = &Context { subtarget, model, options, function, flow, survey };
            let printer = Printer { subtarget, function, name };
            let mut verdict = Ok(());
            if !model.has_virtual_registers() {
                if options.allocator != Allocator::Regalloc2 || !ion.run(context, allocation)? {
                    allocator.run(context, allocation)?;
                }
                if options.verify {
                    verdict = verify::allocation(context, allocation, &printer);
                }
            }
            log.finish(1, || printer.function(Some((model, flow, allocation))));
            verdict.map_err(bad(1))?;

            layout.build(context, allocation)?;
            emitter.write_bodies(context, allocation, layout, code)?;
            if emitter.used_scratch && withheld != scratch {
                continue;
            }
            log.finish(3, String::new);
            emitter.graph.place(context, &emitter.pieces, code);
            log.finish(2, || {
                emitter.graph.text(&emitter.pieces, |items| printer.items(code, items))
            });
            emitter.assemble(context, allocation, layout, code)?;
            if code.items.len() > model.near_instructions && withheld != scratch {
                continue;
            }
            if subtarget.forbidden != 0 {
                for operand in &code.operands {
                    if let code::Operand::Register(register) = *operand {
                        prepare::refuse_forbidden(subtarget, register)?;
                    }
                }
                if code.items.len() > model.near_instructions {
                    let scratch = model.lowering.and_then(|lowering| lowering.scratch_register);
                    scratch.map_or(Ok(()), |register| {
                        prepare::refuse_forbidden(subtarget, register)
                    })?;
                }
            }
            log.finish(3, || printer.items(code, &code.items));
            break;
        }
        Ok(code)
    }
}
