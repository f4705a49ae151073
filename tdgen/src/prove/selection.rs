//! The result of a rule that selects instructions.

use super::expand::Argument;
use super::run::{NOT_A_VALUE, Run};
use super::sharing::Sharing;
use super::source::{Bindings, find};
use crate::meaning::{Gap, Lowered, StepId, writes_memory};
use crate::model::{Instruction, Kind, Rule, Tree};
use isel_tables::meaning::Action;
use isel_tables::{Fact, InstId, Op, OpFlags, OperandKind, Ty};

pub(super) struct Selection<'s, 'a, 'm, 'r> {
    pub run: &'s mut Run<'a, 'm, 'r>,
    pub rule: &'s Rule<'r>,
    pub bindings: &'s Bindings<'s, 'm, 'r>,
    /// If set, a pseudo-instruction runs its steps even though it has a meaning.
    pub sharing: Option<&'s Sharing>,
    /// The last instruction that wrote memory: its inputs and its results.
    pub last_write: Option<(InstId, Vec<StepId>, Vec<Option<StepId>>)>,
}

impl<'r> Selection<'_, '_, '_, 'r> {
    /// The address that the parts of a shape make.
    pub fn address(&mut self, mode: u8, parts: &Tree<'r>) -> Lowered<StepId> {
        let (instruction, operand) = self.bindings.addressed(mode)?;
        let values = self.operands(instruction, operand.parts.start, &parts.children)?;
        self.bindings.sum_of_parts(&mut self.run.program, mode, &values)
    }

    /// The results of a tree of instructions that stand for those of the source.
    pub fn picked(&mut self, tree: &Tree<'r>, picks: &[u8]) -> Lowered<Vec<StepId>> {
        match tree.kind {
            Kind::Instruction(id) => {
                let results = self.execute(id, tree, false)?;
                let instruction = self.run.site.library.model.instruction(id);
                picks
                    .iter()
                    .map(|&pick| self.run.result(instruction, &results, pick.into()))
                    .collect()
            }
            Kind::Tuple => tree.children.iter().map(|child| self.operand(child)).collect(),
            _ => Ok(vec![self.operand(tree)?]),
        }
    }

    /// An operand of an instruction: a number, or all that is known of a register.
    fn operand(&mut self, tree: &Tree<'r>) -> Lowered<StepId> {
        let (library, bindings) = (self.run.site.library, self.bindings);
        let unknown = || Gap::Unknown(format!("`{tree}` has no value"));
        let mut nested = |id, tree, index: u8| {
            let results = self.execute(id, tree, true)?;
            self.run.result(library.model.instruction(id), &results, index.into())
        };
        Ok(match (&tree.kind, tree.children.first()) {
            (&Kind::Instruction(id), _) => nested(id, tree, 0)?,
            (&Kind::Result(index), Some(inner @ &Tree { kind: Kind::Instruction(id), .. })) => {
                nested(id, inner, index)?
            }
            (&Kind::Literal(value), _) => self.run.program.constant(Ty::I64, value),
            (&Kind::Register(id), _) => self.run.read(self.run.location(id))?,
            (Kind::NoRegister, _) => self.run.program.constant(Ty::I128, 0),
            (Kind::ImplicitDef, _) => self.run.program.node(Op::UNDEF, Ty::I128, &[]),
            (&Kind::Part(part), _) => {
                find(&bindings.parts, &tree.names).ok_or_else(unknown)?[usize::from(part)]
            }
            (Kind::View | Kind::Result(0), Some(inner)) => self.operand(inner)?,
            (&Kind::Computed(expr), Some(_)) if !library.is_about_value(expr) => {
                self.run.program.add(NOT_A_VALUE, Ty::I64, &[])
            }
            (&Kind::Computed(expr), Some(inner)) => {
                let of = match find(&bindings.immediates, &inner.names) {
                    Some(&lanes) => lanes,
                    None => self.operand(inner)?,
                };
                let ty = Some(self.run.program.ty(of)).filter(|ty| ty.is_int()).unwrap_or(Ty::I64);
                library.computed(&mut self.run.program, expr, of, ty)?
            }
            (&Kind::Modified(modifier), Some(inner)) => {
                let (def, symbol) =
                    (library.model.modifiers[modifier.index()], self.operand(inner)?);
                let known = self.run.modified(modifier, symbol)?;
                known.unwrap_or_else(|| {
                    library.opaque(&mut self.run.program, def, OpFlags::PURE, Ty::I64, &[symbol])
                })
            }
            _ => *find(&bindings.values, &tree.names).ok_or_else(unknown)?,
        })
    }

    /// Whether it is a constant of the program, or is worked out from one.
    fn is_number(&self, tree: &Tree<'r>) -> bool {
        let inner = if let (Kind::Computed(_), [inner]) = (&tree.kind, &tree.children[..]) {
            inner
        } else {
            tree
        };
        let bound = inner.referent(&self.rule.source).unwrap_or(inner);
        matches!(bound.op(), Some(Op::CONSTANT | Op::VECTOR_SHUFFLE))
    }

    /// The operands from number `first`. Each number must be in its operand's range.
    fn operands(
        &mut self,
        instruction: &Instruction<'r>,
        first: usize,
        trees: &[Tree<'r>],
    ) -> Lowered<Vec<StepId>> {
        let values = trees.iter().map(|tree| self.operand(tree)).collect::<Lowered<Vec<_>>>()?;
        for ((operand, tree), &value) in
            instruction.operands[first..].iter().zip(trees).zip(&values)
        {
            if let OperandKind::Immediate { range: Some(range) } = operand.kind
                && self.is_number(tree)
                && tree
                    .referent(&self.rule.source)
                    .is_none_or(|bound| bound.head != Some(operand.def))
                && self.run.site.library.model.pool.borrow().facts(range) == [Fact::Imm]
                && self.run.program.steps[usize::from(value)].action != NOT_A_VALUE
            {
                let fits = self.run.program.add(Action::Computed(range), Ty::I64, &[value]);
                let words = format!(
                    "gives `${}` of `{}` a number outside `{}`",
                    operand.name, instruction.def, operand.def
                );
                self.run.claim.demands.push((fits, words));
            }
        }
        Ok(values)
    }

    fn execute(
        &mut self,
        id: InstId,
        tree: &Tree<'r>,
        may_share: bool,
    ) -> Lowered<Vec<Option<StepId>>> {
        let library = self.run.site.library;
        let instruction = library.model.instruction(id);
        let inputs = self.operands(instruction, instruction.outputs, &tree.children)?;
        // What is written twice runs once.
        if let Some((.., results)) =
            self.last_write.as_ref().filter(|last| may_share && last.0 == id && last.1 == inputs)
        {
            return Ok(results.clone());
        }
        let (function, start) = (library.instruction(id), self.run.program.steps.len());
        let results = match self
            .run
            .pseudo(id)
            .filter(|_| self.sharing.is_some() || function.is_err())
        {
            Some(pseudo) => {
                let argument = |(tree, &value)| {
                    if self.is_number(tree) || matches!(tree.kind, Kind::Part(_)) {
                        Argument::Number(value)
                    } else {
                        Argument::Address(value)
                    }
                };
                let arguments: Vec<_> = tree.children.iter().zip(&inputs).map(argument).collect();
                self.run.expand(pseudo, &arguments, self.sharing.unwrap_or(&Sharing::default()))?
            }
            None => {
                let (results, transfers) = self.run.call(instruction, &*function?, &inputs, &[])?;
                self.run.transfer(transfers);
                results
            }
        };
        if self.run.program.steps[start..].iter().any(writes_memory) {
            self.last_write = Some((id, inputs, results.clone()));
        }
        Ok(results)
    }
}

impl<'r> Run<'_, '_, 'r> {
    /// One of an instruction's outputs and `Defs`.
    pub fn result(
        &self,
        instruction: &Instruction<'r>,
        results: &[Option<StepId>],
        index: usize,
    ) -> Lowered<StepId> {
        results.get(index).copied().flatten().ok_or_else(|| {
            let name = match index.checked_sub(instruction.outputs) {
                Some(defined) => {
                    self.site.library.model.register(instruction.defs[defined]).name.to_owned()
                }
                None => format!("${}", instruction.operands[index].name),
            };
            Gap::Unknown(format!("nothing says what `{}` leaves in `{name}`", instruction.def))
        })
    }
}
