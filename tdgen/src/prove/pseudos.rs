//! The claim of a pseudo-instruction: its steps do what it means, whichever registers are shared.

use super::expand::Argument;
use super::instances::Instance;
use super::report::Status;
use super::rules::{self, Goal};
use super::run::Run;
use super::sharing::{Hazard, Place, Sharing, hazards};
use super::{Finding, Prover, refuted};
use crate::meaning::{Domain, Gap, Lowered, has_semantics};
use crate::model::{Instruction, Model, RuleKind};
use isel_tables::meaning::Action;
use isel_tables::{Pseudo, TemplateOperand, TemplateStep};
use tdgen_lang::{Dag, Def, Diagnostic, Span};

impl<'r> Prover<'_, '_, 'r> {
    pub fn pseudos(&mut self) {
        for pseudo in self.frame.pseudos {
            let def = self.model.instruction(pseudo.inst).def;
            self.record(def, || format!("the steps of {def}"), |prover| prover.pseudo(pseudo));
        }
    }

    fn pseudo(&mut self, pseudo: &Pseudo) -> Finding {
        let (model, mut status) = (self.model, None);
        let instruction = model.instruction(pseudo.inst);
        let def = instruction.def;
        let own =
            model.rules.iter().filter(|rule| rule.kind == RuleKind::Instruction && rule.def == def);
        let patterns: Vec<_> = own.filter(|_| !has_semantics(def)).collect();
        let has_meaning = has_semantics(def) || !patterns.is_empty();
        for sharing in Sharing::all(model, pseudo).iter().skip((!has_meaning).into()) {
            let wrong = |difference| {
                let what = if has_meaning { "what it means" } else { "the same in all registers" };
                let message = format!("the steps of `{def}` do not do {what}");
                let sides = [
                    if has_meaning { "its meaning" } else { "with none shared, it" },
                    "its expansion",
                ];
                let error =
                    refuted("wrong-template", message, &difference, sides).at(step_span(def, 0, 0));
                sharing
                    .0
                    .iter()
                    .fold(error, |error, &pair| explain_sharing(model, instruction, error, pair))
            };
            for &rule in &patterns {
                let Some(site) = self.site_of(rule) else { continue };
                let outcome = self.explore(site, |run| {
                    rules::claim(run, rule, &Instance::default(), Goal::Steps(sharing))
                });
                status = status.max(outcome.map_err(wrong)?);
            }
            if patterns.is_empty() {
                let outcome =
                    self.everywhere(instruction.condition, |run| claim(run, pseudo, sharing));
                status = status.max(outcome.map_err(wrong)?);
            }
        }
        if status > Some(Status::Sampled)
            && !matches!(&status, Some(Status::Trusted(why)) if why == super::GUESSED)
        {
            hazards(model, pseudo)
                .iter()
                .for_each(|hazard| model.report(def, overwritten(model, instruction, hazard)));
        }
        Ok(status)
    }
}

/// With no meaning to go by, the steps must do what they do when no register is shared.
fn claim(run: &mut Run<'_, '_, '_>, pseudo: &Pseudo, sharing: &Sharing) -> Lowered<()> {
    let instruction = run.site.library.model.instruction(pseudo.inst);
    let arguments = run.any_operands(instruction, &[])?;
    let mut inputs = arguments[instruction.outputs..].to_vec();
    for (index, input) in (instruction.outputs..).zip(&mut inputs) {
        if let Argument::Number(value) = *input
            && let Action::Input(number) = run.program.steps[usize::from(value)].action
            && is_symbol(pseudo, index)
        {
            (run.claim.inputs[usize::from(number)].domain, *input) =
                (Domain::Address, Argument::Address(value));
        }
    }
    let expected = match run.site.library.instruction(pseudo.inst) {
        Ok(_) => run.perform(instruction, &arguments)?,
        Err(_) if pseudo.scratch_bytes == 0 => run.expand(pseudo, &inputs, &Sharing::default())?,
        Err(gap) => return Err(gap),
    };
    run.start_result();
    let found = run.expand(pseudo, &inputs, sharing)?;
    for (index, old) in expected.into_iter().enumerate() {
        let Some(old) = old else { continue };
        let old = run.promised(instruction, old).filter(|_| index == 0).unwrap_or(old);
        let new = run.result(instruction, &found, index)?;
        run.expect(old, new);
    }
    match run.claim.values.is_empty() && run.claim.split == run.program.steps.len() {
        true => Err(Gap::Unknown(format!("nothing says what `{}` does", instruction.def))),
        false => Ok(()),
    }
}

/// Whether some step puts the operand under a modifier.
fn is_symbol(pseudo: &Pseudo, operand: usize) -> bool {
    pseudo.templates.iter().flat_map(|template| template.steps).any(|step| {
        let is_modified = |given: &TemplateOperand| matches!(*given, TemplateOperand::Modified(_, &TemplateOperand::Argument(index)) if usize::from(index) == operand);
        matches!(step, TemplateStep::Inst(_, operands) if operands.iter().any(is_modified))
    })
}

fn step_span(pseudo: Def<'_>, template: usize, step: usize) -> Span {
    let find = || {
        Some(
            pseudo
                .list::<Def<'_>>("Templates")
                .ok()?
                .get(template)?
                .list::<Dag<'_>>("Steps")
                .ok()?
                .get(step)?
                .span(),
        )
    };
    find().unwrap_or(pseudo.span())
}

fn explain_sharing(
    model: &Model<'_>,
    instruction: &Instruction<'_>,
    error: Diagnostic,
    (written, input): (Place, Place),
) -> Diagnostic {
    let [own, other] = [written, input].map(|place| place.name(model, instruction));
    error.with_help(match written {
        Place::Operand(_) => format!("`{own}` may share a register with `{other}`; to part them, add `@earlyclobber {own}` to `Constraints`"),
        Place::Unit(_) => format!("`{other}` may be in `{own}`; give it a class without that register, or a fixed register"),
    })
}

fn overwritten(model: &Model<'_>, instruction: &Instruction<'_>, hazard: &Hazard) -> Diagnostic {
    let [written, input] =
        [hazard.written, hazard.input].map(|place| place.name(model, instruction));
    let message = format!(
        "this step of `{}` writes `{written}` while `{input}` is still needed",
        instruction.def
    );
    let make = if hazard.may_be_harmless { Diagnostic::warning } else { Diagnostic::error };
    let [writer, reader] = [hazard.writer, hazard.reader]
        .map(|step| step_span(instruction.def, hazard.template, step));
    let error = make("shared-register", message)
        .at(writer)
        .with_secondary(reader, format!("`{input}` is read here"));
    explain_sharing(model, instruction, error, (hazard.written, hazard.input))
}
