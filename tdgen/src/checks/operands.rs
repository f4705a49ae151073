//! What a rule gives an instruction must be of the operand's kind, and within its range.
//!
//! Ranges are compared on the constants at which one is likely to begin or end, so a mistake that
//! is reported is real, and comes with its example.

use crate::model::{
    Instruction, Kind, Model, Result, Rule, RuleKind, Samples, Tree, sample_constants,
};
use isel_tables::output::Encoding;
use isel_tables::{ExprId, Fact, Op, OperandKind, Tables, evaluate};
use tdgen_lang::Diagnostic;

pub(super) fn check<'r>(model: &Model<'r>, tables: Option<&Tables>, rule: &Rule<'r>) -> Result<()> {
    for tree in rule.source.walk() {
        let constants = tree
            .node()
            .and_then(|info| info.intrinsic.as_ref())
            .filter(|form| form.pairs.parameters == 0);
        for operand in constants
            .iter()
            .flat_map(|form| &form.constants)
            .filter_map(|&at| tree.children.get(at))
        {
            if !operand.is_constant() && !matches!(operand.kind, Kind::Any | Kind::Register(_)) {
                let message = "this argument is an `ImmArg`, so it is always a constant";
                return Err(Diagnostic::error("operand-mismatch", message).at(operand.span));
            }
        }
        if tree.op() == Some(Op::CONSTANT) && !tree.predicates.is_empty() && rule.is_selection() {
            check_possible(model, tree)?;
        }
    }
    for tree in rule.results.iter().flat_map(Tree::walk) {
        let Kind::Instruction(id) = tree.kind else { continue };
        let instruction = model.instruction(id);
        for (index, value) in (instruction.outputs..).zip(&tree.children) {
            let input = Input { model, tables, instruction, index };
            match (&value.kind, value.referent(&rule.source).map(|bound| &bound.kind)) {
                (&Kind::Part(part), Some(&Kind::Address(mode))) => {
                    for shape in model.shapes(mode).filter(|shape| {
                        shape.pointer.is_none()
                            || rule.pointer.is_none()
                            || shape.pointer == rule.pointer
                    }) {
                        let given = shape
                            .results
                            .first()
                            .and_then(|parts| parts.children.get(usize::from(part)));
                        let checked = given.map_or(Ok(()), |given| input.check(shape, given));
                        checked.map_err(|error| {
                            error.with_secondary(value.span, "the address is given to it here")
                        })?;
                    }
                }
                _ => input.check(rule, value)?,
            }
        }
    }
    Ok(())
}

/// A range whose ends are the wrong way round accepts nothing.
fn check_possible<'r>(model: &Model<'r>, tree: &Tree<'r>) -> Result<()> {
    let (pool, ty) = (model.pool.borrow(), tree.ty());
    let limit = ty.sign_extend(1 << (ty.bits().clamp(1, 64) - 1));
    let ranges = tree.predicates.iter().filter_map(|&each| pool.range(each));
    let (min, max) =
        ranges.fold((limit, !limit), |all, each| (all.0.max(each.0), all.1.min(each.1)));
    if min > max {
        return Err(Diagnostic::error("out-of-range", format!("no `{ty}` constant is a `{tree}`"))
            .at(tree.span)
            .with_note("`Imm` is sign-extended from its type"));
    }
    Ok(())
}

struct Input<'a, 'r> {
    model: &'a Model<'r>,
    tables: Option<&'a Tables>,
    instruction: &'a Instruction<'r>,
    index: usize,
}

impl<'r> Input<'_, 'r> {
    fn subject(&self) -> String {
        format!("`${}` of `{}`", self.instruction.operands[self.index].name, self.instruction.def)
    }

    fn check(&self, rule: &Rule<'r>, value: &Tree<'r>) -> Result<()> {
        let operand = &self.instruction.operands[self.index];
        let bound = value.referent(&rule.source);
        let op = bound.and_then(Tree::op);
        let mismatch = |wanted: &str| {
            let message = format!(
                "{} must be {wanted}, but `{}` is not",
                self.subject(),
                bound.unwrap_or(value)
            );
            Err(Diagnostic::error("operand-mismatch", message)
                .at(value.span)
                .with_secondary(operand.span, format!("it is declared as `{}`", operand.def)))
        };
        if let (Kind::Computed(_) | Kind::Modified(_), [inner]) = (&value.kind, &value.children[..])
        {
            let inner_op = inner.referent(&rule.source).unwrap_or(inner).op();
            let is_symbol = matches!(inner_op, Some(Op::SYMBOL | Op::BLOCK));
            let (fits, wanted) = match value.kind {
                Kind::Modified(_) => (is_symbol, "a symbol"),
                _ => (inner_op.is_some(), "a constant"),
            };
            if !fits {
                let head = value.head.map_or("this", |head| head.name());
                let message = format!("`{head}` needs {wanted}, but `{inner}` may be any value");
                return Err(Diagnostic::error("operand-mismatch", message).at(value.span));
            }
        }
        let is_number = matches!(value.kind, Kind::Literal(_) | Kind::Computed(_));
        let is_symbol = matches!(value.kind, Kind::Modified(_)) || op == Some(Op::SYMBOL);
        match operand.kind {
            OperandKind::Register { class, frame_offset, .. } => {
                let is_root = bound.is_some_and(|bound| std::ptr::eq(bound, &rule.source));
                let is_frame_object = op == Some(Op::FRAME_INDEX) && frame_offset.is_some();
                let members =
                    |pointer| &self.model.class(self.model.concrete_class(class, pointer)).members;
                match value.kind {
                    Kind::Literal(_) | Kind::Computed(_) | Kind::Modified(_) => {
                        mismatch("a register")
                    }
                    _ if op == Some(Op::BLOCK) => mismatch("a register"),
                    // Putting the root in a register would take this very rule.
                    _ if is_root && rule.is_selection() && !is_frame_object => {
                        mismatch("a register")
                    }
                    Kind::Register(id) if self.model.is_allocatable(id) => {
                        mismatch("a value or a reserved register")
                    }
                    Kind::Register(id)
                        if self
                            .model
                            .pointer_types()
                            .into_iter()
                            .all(|ty| !members(ty).contains(&id)) =>
                    {
                        mismatch(&format!("in `{}`", operand.def))
                    }
                    _ => Ok(()),
                }
            }
            OperandKind::Block if op == Some(Op::BLOCK) || is_symbol => Ok(()),
            OperandKind::Block => mismatch("a block"),
            OperandKind::Immediate { .. } if is_symbol => Ok(()),
            OperandKind::Immediate { range }
                if is_number || bound.is_some_and(Tree::is_constant) =>
            {
                self.check_range(rule, value, range)
            }
            OperandKind::Immediate { .. } => mismatch("a constant or a symbol"),
        }
    }

    /// Some of the constants in the program that the rule matches, and what it makes of each.
    fn constants(
        &self,
        rule: &Rule<'r>,
        value: &Tree<'r>,
        range: Option<ExprId>,
    ) -> Vec<(i64, i64)> {
        let (transform, inner) = match (&value.kind, &value.children[..]) {
            (&Kind::Computed(expr), [inner]) => (Some(expr), inner),
            _ => (None, value),
        };
        let bound = inner.referent(&rule.source).unwrap_or(inner);
        let (is_written, ty) = (std::ptr::eq(bound, inner), bound.ty());
        let samples = match bound.kind {
            Kind::Literal(value) if is_written => [value].into(),
            Kind::Literal(value) => [ty.sign_extend(value)].into(),
            _ if bound.op() == Some(Op::CONSTANT) => sample_constants(
                self.model,
                ty,
                &bound.predicates.iter().copied().chain(range).collect::<Vec<_>>(),
            ),
            _ => Samples::default(),
        };
        let pool = self.model.pool.borrow();
        let mut exprs = bound.predicates.iter().chain(&transform);
        if exprs.any(|&expr| {
            pool.facts(expr).iter().any(|fact| !matches!(fact, Fact::Imm | Fact::Bits))
        }) {
            return Vec::new();
        }
        let run = |expr, imm| {
            evaluate(pool.exprs(), expr, &|fact| {
                if fact == Fact::Imm { imm } else { ty.element_bits().into() }
            })
        };
        // The core folds a shift by a constant that is too large, and reduces a rotation.
        let is_amount = rule.source.walk().any(|parent| {
            matches!(
                parent.op(),
                Some(Op::SHL | Op::SRL | Op::SRA | Op::ROTL | Op::ROTR | Op::FSHL | Op::FSHR)
            ) && parent.children.last().is_some_and(|last| std::ptr::eq(last, bound))
        });
        let matches = |&imm: &i64| {
            bound.predicates.iter().all(|&expr| run(expr, imm) != 0)
                && (range.is_some() || !is_amount || (0..ty.bits().into()).contains(&imm))
        };
        let made = |imm| (imm, transform.map_or(imm, |expr| ty.sign_extend(run(expr, imm))));
        samples.iter().copied().filter(matches).map(made).collect()
    }

    fn check_range(&self, rule: &Rule<'r>, value: &Tree<'r>, range: Option<ExprId>) -> Result<()> {
        let (model, operand) = (self.model, &self.instruction.operands[self.index]);
        let is_own_leaf = matches!(value.kind, Kind::Any)
            && value.referent(&rule.source).is_some_and(|bound| bound.head == Some(operand.def));
        if is_own_leaf && (range.is_some() || rule.kind == RuleKind::Instruction) {
            return Ok(());
        }
        let constants = self.constants(rule, value, range);
        let ty = model.value_type(operand.def.def("Type")?)?;
        let names = operand.def.list::<&str>("PrintNames")?.len() as i64;
        let first_outside =
            |fits: &dyn Fn(i64) -> bool| constants.iter().find(|&&(_, made)| !fits(made));
        let (outside, limit) = match range {
            Some(range)
                if model.pool.borrow().facts(range).iter().any(|&fact| fact != Fact::Imm) =>
            {
                (None, String::new())
            }
            Some(range) => (
                first_outside(&|made| model.evaluate(range, made) != 0),
                format!("`{}`", operand.def),
            ),
            None if names != 0 => (
                first_outside(&|made| (0..names).contains(&made)),
                format!("the {names} names of `{}`", operand.def),
            ),
            None => {
                let fits =
                    |made: i64| ty.sign_extend(made) == made || made as u64 & !ty.mask() == 0;
                (first_outside(&fits), format!("`{ty}`, the type of `{}`", operand.def))
            }
        };
        // An instruction's own pattern is compared with its fields where those are read.
        let encoding =
            self.tables.filter(|_| range.is_none() && rule.kind != RuleKind::Instruction);
        let unencoded = encoding.and_then(|tables| {
            let Encoding::Bits { fields, .. } =
                tables.output.encodings.get(self.instruction.id.index())?
            else {
                return None;
            };
            let field = fields.iter().find(|field| usize::from(field.operand) == self.index)?;
            let encoded = |made| field.value.map_or(made, |expr| model.evaluate(expr, made));
            first_outside(&|made| field.holds(encoded(made), false))?;
            first_outside(&|made| field.holds(encoded(made), true))
        });
        let found =
            outside.map(|each| (each, limit)).or(unencoded.map(|each| (each, "its field".into())));
        let Some((&(imm, made), limit)) = found else { return Ok(()) };
        let verb = if matches!(value.kind, Kind::Literal(_)) { "is given" } else { "can be given" };
        let error = Diagnostic::error(
            "out-of-range",
            format!("{} {verb} {made}, which is outside {limit}", self.subject()),
        );
        let error =
            error.at(value.span).with_secondary(operand.span, "the operand is declared here");
        Err(if imm == made {
            error
        } else {
            error.with_note(format!("that happens for the constant {imm}"))
        })
    }
}
