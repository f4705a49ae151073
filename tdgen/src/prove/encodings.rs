//! The claim of a field of `Inst`: different numbers in its operand's range give different bits.

use super::run::Run;
use super::{Prover, refuted};
use crate::meaning::{Domain, fits, widest};
use crate::model::field_span;
use isel_tables::meaning::Action;
use isel_tables::output::Encoding;
use isel_tables::{Cond, Fact, Op, OperandKind, Output, Ty};
use rustc_hash::FxHashSet;

impl Prover<'_, '_, '_> {
    pub fn encodings(&mut self, output: &Output) {
        let (model, mut seen) = (self.model, FxHashSet::default());
        for instruction in &model.instructions {
            let Encoding::Bits { fields, .. } = output.encodings[instruction.id.index()] else {
                continue;
            };
            for field in fields {
                let (index, def) = (usize::from(field.operand), instruction.def);
                let operand = &instruction.operands[index];
                let OperandKind::Immediate { range: Some(range) } = operand.kind else { continue };
                let is_plain =
                    |expr| model.pool.borrow().facts(expr).iter().all(|&fact| fact == Fact::Imm);
                if !is_plain(range)
                    || !field.value.is_none_or(is_plain)
                    || !seen.insert((operand.def, field.mask()))
                {
                    continue;
                }
                let claim = |run: &mut Run<'_, '_, '_>, ty| {
                    let numbers = ["one number", "another"]
                        .map(|name| run.input(name, ty, Domain::Constant(vec![range])));
                    let program = &mut run.program;
                    let [a, b] = numbers.map(|number| {
                        let whole = match field.value {
                            Some(expr) => program.add(Action::Computed(expr), Ty::I64, &[number]),
                            None => program.resize(Op::SEXT, number, Ty::I64),
                        };
                        let kept = program.constant(Ty::I64, field.mask() as i64);
                        program.node(Op::AND, Ty::I64, &[whole, kept])
                    });
                    run.claim.premises.push(program.compare(Cond::EQ, a, b));
                    run.claim.demands.push((
                        program.compare(Cond::EQ, numbers[0], numbers[1]),
                        "has the same bits for both".into(),
                    ));
                };
                self.record(
                    def,
                    || format!("the encoding of {}", operand.def),
                    |prover| {
                        let outcome = prover.everywhere(instruction.condition, |run| {
                            let ty = widest(&run.site.library.operand_types(instruction, index))
                                .unwrap_or(Ty::VOID);
                            fits(ty.as_int()).map(|ty| claim(run, ty))
                        });
                        outcome.map_err(|difference| {
                            let message = format!("`{def}` loses bits of `${}`", operand.name);
                            let place = if field.value.is_some() {
                                field_span(operand.def, "EncodedValue")
                            } else {
                                operand.span
                            };
                            refuted("field-too-narrow", message, &difference, ["", "its field"])
                                .at(place)
                        })
                    },
                );
            }
        }
    }
}
