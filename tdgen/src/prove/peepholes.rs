//! The claim of a `Peephole`: its instruction leaves all that the ones before it did.

use super::Prover;
use super::expand::Argument;
use super::run::{Cut, Location, Run};
use crate::meaning::{Gap, Lowered, StepId};
use isel_tables::{Peephole, Template, TemplateOperand, TemplateStep};

impl Prover<'_, '_, '_> {
    pub fn peepholes(&mut self) {
        let model = self.model;
        for (def, peephole) in self.read_as("Peephole", self.frame.peepholes) {
            let Some(&TemplateStep::Inst(first, _)) = peephole.before.first() else { continue };
            let (place, condition) = ((def, def.span()), peephole.after.condition);
            let kind = if def.is_subclass_of("CompressPat") { "CompressPat" } else { "Peephole" };
            self.form(place, kind, model.instruction(first), condition, |run| claim(run, peephole));
        }
    }
}

fn claim(run: &mut Run<'_, '_, '_>, peephole: &Peephole) -> Lowered<()> {
    let arguments = any_arguments(run, peephole)?;
    let before = Template { steps: peephole.before, ..peephole.after };
    perform(run, &before, &arguments)?;
    let expected: Vec<_> = changed(run).into_iter().map(|at| (at, run.held(at))).collect();
    run.start_result();
    run.tolerates_undefined = true;
    perform(run, &peephole.after, &arguments)?;
    if changed(run).iter().any(|at| expected.iter().all(|each| each.0 != *at)) {
        run.forbid("changes another register".into());
    }
    for (location, old) in expected {
        if let Some(Some(old)) = old {
            let (old, new) = (within_register(run, location, old), run.read((location, 0))?);
            run.expect(old, new);
        }
    }
    Ok(())
}

/// A result that is known to be extended has more bits than its register.
fn within_register(run: &mut Run<'_, '_, '_>, location: Location, value: StepId) -> StepId {
    let unit = match location {
        Location::Unit(unit) => unit,
        Location::Chosen(index) => run.chosen[index].units.trailing_zeros() as u8,
    };
    match run.widest_view(unit).and_then(|(_, ty)| ty) {
        Some(ty) if ty.bits() < run.program.ty(value).bits() => run.program.view(value, ty),
        _ => value,
    }
}

fn any_arguments(run: &mut Run<'_, '_, '_>, peephole: &Peephole) -> Lowered<Vec<Argument>> {
    let mut arguments = vec![None; peephole.arguments.into()];
    for step in peephole.before {
        let TemplateStep::Inst(id, operands) = *step else { continue };
        let any = run.any_operands(run.site.library.model.instruction(id), &[])?;
        for (operand, any) in operands.iter().zip(any) {
            if let TemplateOperand::Argument(name) = *operand {
                arguments[usize::from(name)].get_or_insert(any);
            }
        }
    }
    arguments.into_iter().collect::<Option<_>>().ok_or_else(Gap::reported)
}

fn perform(run: &mut Run<'_, '_, '_>, template: &Template, arguments: &[Argument]) -> Lowered<()> {
    let Some(fit) = run.fit(template, arguments)? else { return run.stop(Cut::Dropped) };
    run.claim.premises.push(fit.holds);
    for step in template.steps {
        let TemplateStep::Inst(id, operands) = *step else { continue };
        let given = operands.iter().map(|operand| run.argument(operand, arguments, &[], None));
        let given = given.collect::<Lowered<Vec<_>>>()?;
        run.perform(run.site.library.model.instruction(id), &given)?;
    }
    Ok(())
}

fn changed(run: &Run<'_, '_, '_>) -> Vec<Location> {
    run.written.iter().map(|&(location, _)| location).collect()
}
