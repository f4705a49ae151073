//! The result of a selection or an address shape, as a list of instructions.

use super::candidate::{Bindings, MATCHED_ADDRESS};
use crate::leak::leak;
use crate::model::{Kind, Model, Result, Rule, RuleKind, Tree};
use isel_tables::{self as tables, Emit, InstFlags, InstId, RegId, Source};
use tdgen_lang::Diagnostic;

const MAX_EMITS: usize = 64;

/// Its slots are the numbers that [`Bindings`] gave.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Selected {
    emits: Vec<Planned>,
    results: Vec<Source>,
}

#[derive(Debug, PartialEq)]
struct Planned {
    instruction: InstId,
    inputs: Vec<Source>,
    fixed_inputs: Vec<(RegId, u8)>,
}

struct Planner<'a, 'b, 'r> {
    model: &'a Model<'r>,
    bindings: &'a mut Bindings<'b, 'r>,
    emits: Vec<Planned>,
}

pub(super) fn lower<'r>(
    model: &Model<'r>,
    rule: &Rule<'r>,
    bindings: &mut Bindings<'_, 'r>,
) -> Result<Selected> {
    let mut planner = Planner { model, bindings, emits: Vec::new() };
    let mut results = Vec::new();
    for (position, tree) in rule.results.iter().enumerate() {
        let picks = if position + 1 == rule.results.len() { &rule.picks[..] } else { &[] };
        results = match tree.kind {
            Kind::Instruction(id) => {
                let emit = planner.instruction(tree, id, false)?;
                picks.iter().map(|&pick| planner.result(emit, pick)).collect()
            }
            Kind::Tuple => {
                let mut values = tree
                    .children
                    .iter()
                    .map(|child| planner.value(child))
                    .collect::<Result<Vec<_>>>()?;
                if !matches!(rule.kind, RuleKind::Shape(_)) {
                    values.truncate(picks.len());
                }
                values
            }
            _ => Vec::from_iter(Some(planner.value(tree)?).filter(|_| !picks.is_empty())),
        };
    }
    planner.add_fixed_inputs()?;
    Ok(Selected { emits: planner.emits, results })
}

impl<'r> Planner<'_, '_, 'r> {
    fn result(&self, emit: u8, index: u8) -> Source {
        let instruction = self.model.instruction(self.emits[usize::from(emit)].instruction);
        match usize::from(index).checked_sub(instruction.outputs) {
            Some(defined) => Source::Defined { emit, register: instruction.defs[defined] },
            None => Source::Output { emit, output: index },
        }
    }

    fn slot(&mut self, tree: &Tree<'r>, tail: &[u8]) -> Result<u8> {
        let is_reference = matches!(tree.kind, Kind::Any | Kind::Part(_));
        let path =
            tree.names.first().filter(|_| is_reference).and_then(|&name| self.bindings.named(name));
        let message =
            || format!("this must name a node of the source, as `$x` does, but it is `{tree}`");
        let path = path.ok_or_else(|| Diagnostic::error("bad-pattern", message()).at(tree.span))?;
        Ok(self.bindings.number([&path, tail].concat()))
    }

    fn value(&mut self, tree: &Tree<'r>) -> Result<Source> {
        Ok(match (&tree.kind, tree.children.first()) {
            (&Kind::Literal(value), _) => Source::Immediate(value),
            (&Kind::Register(id), _) => Source::Register(id),
            (Kind::NoRegister, _) => Source::NoRegister,
            (&Kind::Part(part), _) => {
                Source::Address { slot: self.slot(tree, &[MATCHED_ADDRESS])?, part }
            }
            (Kind::View | Kind::Result(0), Some(inner)) => self.value(inner)?,
            (&Kind::Computed(expr), Some(inner)) => match self.value(inner)? {
                Source::Immediate(value) => Source::Immediate(self.model.evaluate(expr, value)),
                _ => Source::Transformed { slot: self.slot(inner, &[])?, expr },
            },
            (&Kind::Modified(modifier), Some(inner)) => {
                Source::Modified { slot: self.slot(inner, &[])?, modifier }
            }
            (Kind::ImplicitDef, _) => {
                let emit = self.push(tree, InstId::IMPLICIT_DEF, Vec::new())?;
                Source::Output { emit, output: 0 }
            }
            (&Kind::Instruction(id), _) => {
                let emit = self.instruction(tree, id, true)?;
                self.result(emit, 0)
            }
            (&Kind::Result(index), Some(inner @ &Tree { kind: Kind::Instruction(id), .. })) => {
                let emit = self.instruction(inner, id, true)?;
                self.result(emit, index)
            }
            _ => Source::Slot(self.slot(tree, &[])?),
        })
    }

    fn instruction(&mut self, tree: &Tree<'r>, id: InstId, may_share: bool) -> Result<u8> {
        let inputs =
            tree.children.iter().map(|child| self.value(child)).collect::<Result<Vec<_>>>()?;
        let earlier =
            self.emits.iter().rposition(|emit| emit.instruction == id && emit.inputs == inputs);
        // What is written twice runs once, unless something between could make the two differ.
        let instruction = self.model.instruction(id);
        let effects = InstFlags::MAY_LOAD.with(InstFlags::MAY_STORE).with(InstFlags::SIDE_EFFECTS);
        let is_pure = instruction.uses.is_empty()
            && instruction.defs.is_empty()
            && !instruction.flags.any(effects);
        let disturbs = |emit: &Planned| {
            let other = (emit.instruction != InstId::IMPLICIT_DEF)
                .then(|| self.model.instruction(emit.instruction));
            other.is_some_and(|other| !other.defs.is_empty() || other.flags.any(effects))
        };
        match earlier
            .filter(|&at| may_share && (is_pure || !self.emits[at + 1..].iter().any(disturbs)))
        {
            Some(at) => Ok(at as u8),
            None => self.push(tree, id, inputs),
        }
    }

    fn push(&mut self, tree: &Tree<'r>, instruction: InstId, inputs: Vec<Source>) -> Result<u8> {
        if self.emits.len() == MAX_EMITS {
            let message = format!("a result has at most {MAX_EMITS} instructions");
            return Err(Diagnostic::error("limit", message).at(tree.span));
        }
        self.emits.push(Planned { instruction, inputs, fixed_inputs: Vec::new() });
        Ok(self.emits.len() as u8 - 1)
    }

    /// A physical register of the source goes to each instruction that reads it, until one writes it.
    fn add_fixed_inputs(&mut self) -> Result<()> {
        let model = self.model;
        let mut fixed: Vec<_> = self
            .bindings
            .nodes
            .iter()
            .filter_map(|(path, tree)| match tree.kind {
                Kind::Register(id) => Some((id, path.clone(), *tree)),
                _ => None,
            })
            .collect();
        fixed.sort_by_key(|&(id, ..)| id);
        for (index, (id, path, tree)) in fixed.iter().enumerate() {
            let (name, unit) = (model.register(*id).name, model.units(&[*id]));
            if fixed[..index].iter().any(|(other, ..)| model.units(&[*other]) == unit) {
                let message = format!("`{name}` cannot hold two operands at once");
                return Err(Diagnostic::error("bad-pattern", message).at(tree.span));
            }
            let (slot, mut is_read) = (self.bindings.number(path.clone()), false);
            for emit in
                self.emits.iter_mut().filter(|emit| emit.instruction != InstId::IMPLICIT_DEF)
            {
                let instruction = model.instruction(emit.instruction);
                if model.units(&instruction.uses) & unit != 0 {
                    emit.fixed_inputs.push((*id, slot));
                    is_read = true;
                }
                if model.units(&instruction.defs) & unit != 0 {
                    break;
                }
            }
            if !is_read {
                let message = format!(
                    "the source puts an operand in `{name}`, but no instruction of the result reads it"
                );
                return Err(Diagnostic::error("undeclared-register", message)
                    .at(tree.span)
                    .with_note("an instruction reads the registers in its `Uses`, unless an earlier one has them in its `Defs`"));
            }
        }
        Ok(())
    }
}

impl Selected {
    pub(super) fn rule<'r>(
        &self,
        model: &Model<'r>,
        rule: &Rule<'r>,
        slots: &[u8],
    ) -> tables::Rule {
        let place = |&source: &Source| {
            let mut source = source;
            if let Source::Slot(slot)
            | Source::Transformed { slot, .. }
            | Source::Modified { slot, .. }
            | Source::Address { slot, .. } = &mut source
            {
                *slot = slots[usize::from(*slot)];
            }
            source
        };
        let emits = self.emits.iter().map(|emit| Emit {
            instruction: emit.instruction,
            inputs: leak(emit.inputs.iter().map(place)),
            fixed_inputs: leak(
                emit.fixed_inputs.iter().map(|&(id, slot)| (id, slots[usize::from(slot)])),
            ),
        });
        tables::Rule {
            name: super::rule_name(rule),
            place: model.place(rule.def),
            emits: leak(emits),
            results: leak(self.results.iter().map(place)),
        }
    }
}
