//! The ways in which a description uses each instruction.
//!
//! An operand's type does not always say what is valid in it: a scale has no range, and an index
//! may be absent. The rules and the templates say so.

use crate::machine::Machine;
use isel_tables::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Choice {
    /// Whatever the operand's class or range allows.
    Any,
    Exactly(TemplateOperand),
    /// A symbol, or a computed number.
    Unknown,
}

/// A choice for each operand.
pub type Form = Vec<Choice>;

struct Finder<'a> {
    machine: &'a Machine<'a>,
    forms: Vec<Vec<Form>>,
}

/// Indexed by [`InstId`].
pub fn all(machine: &Machine<'_>) -> Vec<Vec<Form>> {
    let tables = machine.tables;
    let mut finder = Finder { machine, forms: vec![Vec::new(); tables.instructions.len()] };
    for id in machine.instructions() {
        finder.add(id, vec![Choice::Unknown; machine.instruction(id).operands.len()]);
    }
    finder.rules(&tables.selection, tables.rules);
    finder.rules(&tables.separate_selection, tables.separate_rules);
    for mode in tables.address_modes {
        finder.rules(&mode.matcher, mode.shapes);
    }
    let frame = &tables.frame;
    let spills = frame.spills.iter().flat_map(|it| [&it.store, &it.reload]);
    let lowerings =
        frame.lowerings.iter().flat_map(|it| it.add_immediate.iter().chain(it.align_stack));
    for template in spills.chain(lowerings).chain(frame.copies.iter().map(|it| &it.template)) {
        finder.template(template, &[]);
    }
    finder.forms
}

impl Finder<'_> {
    fn rules(&mut self, matcher: &Matcher, rules: &[Rule]) {
        // A rule's tests come before it in the flattened tree.
        let mut modes = [0; MAX_SLOTS];
        for step in matcher.steps {
            match step.test {
                Test::Address { mode, into, .. } => modes[usize::from(into)] = mode,
                Test::Accept(rule) => {
                    rules[rule as usize].emits.iter().for_each(|emit| self.emit(emit, &modes))
                }
                _ => {}
            }
        }
    }

    fn emit(&mut self, emit: &Emit, modes: &[u8]) {
        let shapes = |slot: u8| {
            let mode = self.machine.tables.address_modes.get(usize::from(modes[usize::from(slot)]));
            mode.map_or(&[][..], |mode| mode.shapes)
        };
        let count = |source: &Source| {
            if let Source::Address { slot, .. } = *source { shapes(slot).len() } else { 1 }
        };
        let outputs = vec![Choice::Any; self.machine.instruction(emit.instruction).outputs.into()];
        let forms =
            Vec::from_iter((0..emit.inputs.iter().map(count).max().unwrap_or(1)).map(|shape| {
                let inputs = emit.inputs.iter().map(|&source| match source {
                    Source::Address { slot, part } => {
                        let shape = shapes(slot).iter().cycle().nth(shape);
                        shape
                            .and_then(|it| it.results.get(usize::from(part)))
                            .map_or(Choice::Unknown, choice)
                    }
                    _ => choice(&source),
                });
                outputs.iter().copied().chain(inputs).collect()
            }));
        forms.into_iter().for_each(|form| self.add(emit.instruction, form));
    }

    fn template(&mut self, template: &Template, arguments: &[Choice]) {
        for step in
            template.steps.iter().filter(|_| self.machine.subtarget.holds(template.condition))
        {
            let TemplateStep::Inst(id, operands) = *step else { continue };
            let choice = |&operand| match operand {
                TemplateOperand::Argument(index) => {
                    arguments.get(usize::from(index)).copied().unwrap_or(Choice::Any)
                }
                TemplateOperand::Register(_)
                | TemplateOperand::NoRegister
                | TemplateOperand::Immediate(_) => Choice::Exactly(operand),
                _ => Choice::Unknown,
            };
            self.add(id, operands.iter().map(choice).collect());
        }
    }

    /// Keeps only what an operand's own class or range does not say.
    fn add(&mut self, id: InstId, mut form: Form) {
        let machine = self.machine;
        for (choice, operand) in form.iter_mut().zip(machine.instruction(id).operands) {
            let is_plain = match (operand.kind, *choice) {
                (_, Choice::Exactly(TemplateOperand::Register(register))) => {
                    machine.is_allocatable(register)
                }
                (OperandKind::Immediate { range }, _) => range.is_some(),
                (_, choice) => choice == Choice::Unknown,
            };
            if is_plain {
                *choice = Choice::Any;
            }
        }
        if form.len() == machine.instruction(id).operands.len()
            && !self.forms[id.index()].contains(&form)
        {
            self.forms[id.index()].push(form.clone());
            let pseudos = machine.tables.frame.pseudos.iter().filter(|pseudo| pseudo.inst == id);
            pseudos
                .flat_map(|pseudo| pseudo.templates)
                .for_each(|template| self.template(template, &form));
        }
    }
}

fn choice(source: &Source) -> Choice {
    match *source {
        Source::Immediate(number) => Choice::Exactly(TemplateOperand::Immediate(number)),
        Source::Register(register) => Choice::Exactly(TemplateOperand::Register(register)),
        Source::NoRegister => Choice::Exactly(TemplateOperand::NoRegister),
        Source::Transformed { .. } | Source::Modified { .. } => Choice::Unknown,
        _ => Choice::Any,
    }
}
