//! Works out the types in a rule, and which of them a match must test.

use super::solver::{Origin, Set, Solver, Universe, Why};
use crate::model::{
    Constraint, Detail, Kind, Model, Name, NodeInfo, Relation, Result, Rule, RuleKind, Tree, Type,
    count,
};
use isel_tables::{Cond, InstId, Op, OperandKind, RegId, Ty};
use tdgen_lang::{Def, Diagnostic, Span};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    /// Every type of the source must be fixed, and held by a register.
    Selection,
    /// Types may stay open, and need not be legal.
    Rewrite,
    /// Only what holds of every DAG that has the source's shape.
    Shape,
}

struct Inference<'a, 'r> {
    model: &'a Model<'r>,
    universe: &'a Universe,
    solver: Solver<'a, 'r>,
    mode: Mode,
    pointer: Ty,
    uses_pointer: bool,
    names: Vec<(Name<'r>, usize)>,
    /// What applies if nothing else decides.
    defaults: Vec<(usize, Set, Origin<'r>)>,
}

/// Gives every tree of the rule its types. Also says whether the pointer type had a part in that.
pub(super) fn infer<'r>(
    model: &Model<'r>,
    universe: &Universe,
    rule: &mut Rule<'r>,
    pointer: Ty,
) -> (bool, Result<()>) {
    let is_rewrite = matches!(rule.kind, RuleKind::Combine | RuleKind::Expansion);
    let new = |mode| Inference {
        model,
        universe,
        solver: Solver::new(model, universe),
        mode,
        pointer,
        uses_pointer: false,
        names: Vec::new(),
        defaults: Vec::new(),
    };
    let mut inference = new(if is_rewrite { Mode::Rewrite } else { Mode::Selection });
    let result = inference.solve(rule).and_then(|()| new(Mode::Shape).choose_tests(rule));
    (inference.uses_pointer, result)
}

impl<'r> Inference<'_, 'r> {
    fn solve(&mut self, rule: &mut Rule<'r>) -> Result<()> {
        self.constrain_source(rule)?;
        for result in &mut rule.results {
            self.constrain(result, false)?;
        }
        self.constrain_replacement(rule)?;
        self.solver.propagate()?;

        let universe = self.universe;
        if self.mode == Mode::Selection {
            self.require_registers(&rule.source, false)?;
            self.solver.propagate()?;
            for (variable, set, origin) in std::mem::take(&mut self.defaults) {
                self.solver.prefer(variable, set, origin)?;
            }
        } else {
            for tree in rule.results.iter().flat_map(Tree::walk).chain(rule.source.walk()) {
                for variable in tree.variable..tree.variable + values(tree) {
                    self.solver.prefer(
                        variable,
                        universe.scalars,
                        Origin(Why::Replacement, tree.span),
                    )?;
                }
            }
        }

        let source = rule.source.walk().filter(|tree| values(tree) > 0);
        let in_source: Vec<_> = source.map(|tree| self.solver.class(tree.variable)).collect();
        self.settle(&mut rule.source, true, &in_source)?;
        rule.results.iter_mut().try_for_each(|result| self.settle(result, false, &in_source))
    }

    fn constrain_source(&mut self, rule: &mut Rule<'r>) -> Result<()> {
        self.constrain(&mut rule.source, true)?;
        if let RuleKind::Shape(mode) = rule.kind {
            self.need_value(&rule.source)?;
            self.is_address(rule.source.variable, mode, rule.source.span)?;
        }
        Ok(())
    }

    fn only(&mut self, ty: Ty) -> Set {
        self.uses_pointer |= ty == Ty::POINTER;
        self.universe.of(&[if ty == Ty::POINTER { self.pointer } else { ty }])
    }

    /// The types that a `ValueType` or a register class allows.
    fn allowed_by(&mut self, def: Def<'r>) -> Result<Set> {
        let Some(class) = self.model.class_id(def).map(|id| self.model.class(id)) else {
            return Ok(self.only(self.model.value_type(def)?));
        };
        Ok(match &class.types[..] {
            [] if class.by_pointer_type.is_empty() => self.universe.all,
            [] => self.only(Ty::POINTER),
            types => self.universe.of(types),
        })
    }

    fn narrow(&mut self, variable: usize, set: Set, why: Why<'r>, span: Span) -> Result<()> {
        self.solver.narrow(variable, set, Origin(why, span)).map(drop)
    }

    fn is_address(&mut self, variable: usize, mode: u8, span: Span) -> Result<()> {
        let mode = &self.model.address_modes[usize::from(mode)];
        let set = self.only(mode.ty);
        self.narrow(variable, set, Why::Record(mode.def), span)
    }

    fn is_in_register(&mut self, variable: usize, id: RegId, span: Span) -> Result<()> {
        let (def, types) = (self.model.registers[id.index()].0, self.model.register_types(id));
        if types.is_empty() {
            let message = format!("`{def}` is in no register class, so it can hold no value");
            return Err(Diagnostic::error("register-without-class", message)
                .at(span)
                .with_help("add it to a class; for flags, to one with `isAllocatable = false`"));
        }
        self.narrow(variable, self.universe.of(&types), Why::Record(def), span)
    }

    fn need_value(&self, tree: &Tree<'r>) -> Result<()> {
        let has_none = match tree.kind {
            Kind::Instruction(id) => self.result_count(id) == 0,
            _ => values(tree) == 0,
        };
        if has_none {
            let message = format!("a value is needed here, but `{tree}` gives none");
            return Err(Diagnostic::error("result-count", message).at(tree.span));
        }
        Ok(())
    }

    fn result_count(&self, id: InstId) -> usize {
        self.model.instruction(id).outputs + self.model.instruction(id).defs.len()
    }

    /// Adds what a tree says of its own types and its children's.
    fn constrain(&mut self, tree: &mut Tree<'r>, is_source: bool) -> Result<()> {
        for child in &mut tree.children {
            self.constrain(child, is_source)?;
            self.need_value(child)?;
        }
        let (variable, span) = (self.solver.fresh(values(tree).max(1)), tree.span);
        tree.variable = variable;
        let exact = self.mode != Mode::Shape;
        for &(def, span) in tree.casts.iter().filter(|_| exact) {
            self.need_value(tree)?;
            let set = self.allowed_by(def)?;
            self.narrow(variable, set, Why::Record(def), span)?;
        }
        for &name in tree.names.iter().filter(|_| !matches!(tree.kind, Kind::Part(_))) {
            match self.names.iter().find(|(known, _)| *known == name) {
                Some(&(_, other)) => {
                    self.solver.unify(variable, other, Origin(Why::Name(name.text), span))?
                }
                None => self.names.push((name, variable)),
            }
        }
        let child = |index: usize| tree.children[index].variable;
        let origin = Origin(tree.head.map_or(Why::Replacement, Why::Record), span);
        match tree.kind {
            Kind::Literal(_) if is_source && exact => {
                let ints = self.universe.ints & self.universe.scalars;
                let set = if tree.casts.is_empty() { ints } else { self.universe.scalars };
                self.narrow(variable, set, Why::Literal, span)
            }
            Kind::Register(id) if is_source && exact => self.is_in_register(variable, id, span),
            Kind::Address(mode) if exact => self.is_address(variable, mode, span),
            Kind::Node(ref info) => self.constrain_node(tree, info, is_source),
            Kind::Result(index) => {
                let result = self.result_of(&tree.children[0], index, span)?;
                self.solver.unify(variable, result, origin)
            }
            Kind::Instruction(id) => self.constrain_instruction(tree, id),
            Kind::Computed(_) if self.mode == Mode::Rewrite && tree.casts.is_empty() => {
                self.solver.unify(variable, child(0), origin)
            }
            Kind::BitsOf => {
                self.solver.relate(Relation::IntegerLike, variable, child(0), origin);
                Ok(())
            }
            Kind::Like => {
                self.solver.unify(variable, child(0), origin)?;
                self.solver.unify(variable, child(1), origin)
            }
            Kind::Boolean => {
                self.solver.mark_boolean(variable);
                self.solver.unify(variable, child(0), origin)
            }
            _ => Ok(()),
        }
    }

    /// The variable for one of the results of a tree.
    fn result_of(&mut self, tree: &Tree<'r>, index: u8, span: Span) -> Result<usize> {
        let index = usize::from(index);
        let total = match tree.kind {
            Kind::Instruction(id) => self.result_count(id),
            Kind::Tuple => tree.children.len(),
            _ => values(tree),
        };
        if index >= total {
            let subject = tree.head.map_or_else(|| tree.to_string(), |head| head.to_string());
            let message = format!(
                "`{subject}` gives {}, but {} needed",
                count(total, "value"),
                match index {
                    0 => "one is".into(),
                    _ => format!("{} are", index + 1),
                }
            );
            return Err(Diagnostic::error("result-count", message).at(span));
        }
        let Kind::Instruction(id) = tree.kind else {
            return Ok(if let Kind::Tuple = tree.kind {
                tree.children[index].variable
            } else {
                tree.variable + index
            });
        };
        let instruction = self.model.instruction(id);
        let variable = if index == 0 { tree.variable } else { self.solver.fresh(1) };
        match index.checked_sub(instruction.outputs) {
            Some(defined) => self.is_in_register(variable, instruction.defs[defined], span)?,
            None => {
                let set = self.allowed_by(instruction.operands[index].def)?;
                self.narrow(variable, set, Why::Operand(id, index), span)?;
            }
        }
        Ok(variable)
    }

    fn constrain_instruction(&mut self, tree: &Tree<'r>, id: InstId) -> Result<()> {
        let instruction = self.model.instruction(id);
        for (index, child) in (instruction.outputs..).zip(&tree.children) {
            let (operand, why) = (&instruction.operands[index], Why::Operand(id, index));
            if let OperandKind::Register { .. } = operand.kind {
                let set = self.allowed_by(operand.def)?;
                let value = self.result_of(child, 0, child.span)?;
                self.narrow(value, set, why, child.span)?;
            } else {
                // The range of an immediate matters more than its type, and is checked apart.
                let ty = self.model.value_type(operand.def.def("Type")?)?;
                let set = self.universe.of(&[if ty == Ty::POINTER { self.pointer } else { ty }]);
                self.defaults.push((child.variable, set, Origin(why, child.span)));
            }
        }
        Ok(())
    }

    fn constrain_node(
        &mut self,
        tree: &Tree<'r>,
        info: &NodeInfo<'r>,
        is_source: bool,
    ) -> Result<()> {
        let (universe, why, span) = (self.universe, Why::Record(info.def), tree.span);
        let origin = Origin(why, span);
        let mut positions: Vec<_> = (tree.variable..tree.variable + info.results).collect();
        positions.extend(tree.children.iter().map(|child| child.variable));
        let value = positions.first().copied().unwrap_or(tree.variable);
        match tree.detail {
            Detail::Type(ty) => {
                positions.push(self.solver.fresh(1));
                self.narrow(positions[2], universe.of(&[ty]), why, span)?;
            }
            Detail::Cond(Cond::UGT | Cond::UGE | Cond::ULT | Cond::ULE) => {}
            Detail::Cond(cond) => {
                let set = if cond.0 >= Cond::EQ.0 { universe.ints } else { universe.floats };
                let code = self.model.records.prelude_def(cond.name()).map_or(why, Why::Record);
                self.narrow(positions[1], set, code, span)?;
            }
            Detail::Register(id) if self.mode != Mode::Shape => {
                self.is_in_register(value, id, span)?
            }
            Detail::Memory(memory) => {
                self.constrain_access(info, value, memory, span, is_source)?
            }
            _ => {}
        }
        if info.op == Op::BUILD_VECTOR && self.mode != Mode::Shape {
            let lanes = universe
                .matching(|ty| ty.is_vector() && ty.lanes() as usize == tree.children.len());
            self.narrow(value, lanes, why, span)?;
            for &element in &positions[1..] {
                self.solver.relate(Relation::ElementOf, element, value, origin);
            }
        }
        for &(at, constraint) in &info.constraints {
            let Some(&variable) = positions.get(at) else { continue };
            let set = match constraint {
                Constraint::Is(ty) => self.only(ty),
                Constraint::Int => universe.ints,
                Constraint::Float => universe.floats,
                Constraint::Vector => (universe.ints | universe.floats) & !universe.scalars,
                Constraint::Boolean => {
                    self.solver.mark_boolean(variable);
                    self.defaults.push((variable, universe.of(&[self.model.boolean]), origin));
                    universe.ints
                }
                Constraint::Same(other) | Constraint::Related(_, other)
                    if other >= positions.len() =>
                {
                    continue;
                }
                Constraint::Same(other) => {
                    self.solver.unify(variable, positions[other], origin)?;
                    continue;
                }
                Constraint::Related(relation, other) => {
                    // A rewrite also applies to widths that have no record.
                    if self.mode == Mode::Selection
                        || relation == Relation::SameLanes
                        || self.mode == Mode::Rewrite && relation == Relation::ElementOf
                    {
                        self.solver.relate(relation, variable, positions[other], origin);
                    }
                    continue;
                }
            };
            self.narrow(variable, set, why, span)?;
        }
        Ok(())
    }

    fn constrain_access(
        &mut self,
        info: &NodeInfo<'r>,
        value: usize,
        memory: Option<Ty>,
        span: Span,
        is_source: bool,
    ) -> Result<()> {
        let extends = matches!(info.op, Op::EXTLOAD | Op::ZEXTLOAD | Op::SEXTLOAD);
        let Some(memory) = memory else {
            if extends && is_source {
                let message = format!("`{0}` needs a memory type, as in `{0}i8`", info.def);
                return Err(Diagnostic::error("bad-pattern", message).at(span));
            }
            return Ok(());
        };
        let selects = self.mode == Mode::Selection;
        let fits = |ty: Ty| match info.op {
            Op::LOAD => ty == memory || self.mode == Mode::Shape,
            _ if ty.lanes() != memory.lanes()
                || ty.element().is_int() != memory.element().is_int() =>
            {
                false
            }
            _ => ty != Ty::VOID && (!selects || ty.bits() >= memory.bits() + u32::from(extends)),
        };
        self.narrow(value, self.universe.matching(fits), Why::Record(info.def), span)
    }

    /// The values of the last result replace those of the source.
    fn constrain_replacement(&mut self, rule: &Rule<'r>) -> Result<()> {
        let Some(last) = rule.results.last() else { return Ok(()) };
        if self.mode == Mode::Rewrite && values(last) != values(&rule.source) {
            let [old, new] = [&rule.source, last].map(|tree| count(values(tree), "value"));
            let message = format!("the source gives {old}, but its replacement gives {new}");
            return Err(Diagnostic::error("result-count", message).at(last.span));
        }
        for (index, &pick) in rule.picks.iter().enumerate() {
            let value = self.result_of(last, pick, last.span)?;
            // In a selection, a bare `$x` is a view of that value as any type.
            if self.mode == Mode::Rewrite || !matches!(last.kind, Kind::Any) {
                if rule.kind == RuleKind::Instruction {
                    self.narrow_output(rule, index, pick, self.solver.set(value))?;
                } else {
                    let origin = Origin(Why::Replacement, last.span);
                    self.solver.unify(rule.source.variable + index, value, origin)?;
                }
            }
        }
        Ok(())
    }

    /// An instruction's own pattern is blamed at the output, as it has no result to point at.
    fn narrow_output(&mut self, rule: &Rule<'r>, index: usize, pick: u8, set: Set) -> Result<()> {
        let Some(instruction) = self.model.instruction_of(rule.def) else { return Ok(()) };
        let (why, span) = match usize::from(pick).checked_sub(instruction.outputs) {
            Some(at) => (
                Why::Record(self.model.registers[instruction.defs[at].index()].0),
                rule.source.span,
            ),
            None => (
                Why::Operand(instruction.id, pick.into()),
                instruction.operands[usize::from(pick)].span,
            ),
        };
        self.narrow(rule.source.variable + index, set, why, span)
    }

    /// By the time of selection, every value has a type that some register holds.
    fn require_registers(&mut self, tree: &Tree<'r>, is_own_operand: bool) -> Result<()> {
        let is_leaf = matches!(tree.kind, Kind::Literal(_)) || tree.is_constant();
        let legal = self.universe.held | self.universe.of(&[Ty::VOID]);
        for variable in tree.variable..tree.variable + values(tree) {
            let (set, origin) = (self.solver.set(variable), Origin(Why::Replacement, tree.span));
            if is_leaf && is_own_operand {
                self.defaults.push((variable, self.universe.held, origin));
            } else if set & legal == 0 {
                let message = format!("no register class holds {}", self.universe.describe(set));
                let (reason, at) = self.solver.blame(variable, legal);
                return Err(Diagnostic::error("illegal-type", message)
                    .at(at.unwrap_or(tree.span))
                    .with_label(reason)
                    .with_note(
                        "other types are gone by the time of selection, so this could never match",
                    ));
            } else {
                let wanted = if set & self.universe.held == 0 { legal } else { self.universe.held };
                self.solver.narrow(variable, wanted, origin)?;
            }
        }
        let is_own = tree.node().is_some_and(|info| {
            !info.op.is_generic() || matches!(info.op, Op::EXTRACTELT | Op::INSERTELT)
        });
        tree.children.iter().try_for_each(|child| self.require_registers(child, is_own))
    }

    /// The kind of scalar that a set stands for, if it has every one of that kind.
    fn open_kind(&self, set: Set) -> Option<Ty> {
        let Universe { scalars, ints, floats, .. } = *self.universe;
        let kinds =
            [(scalars, Ty::ANY), (scalars & ints, Ty::ANY_INT), (scalars & floats, Ty::ANY_FLOAT)];
        kinds.into_iter().find(|&(all, _)| set == all).map(|(_, kind)| kind)
    }

    fn settle(&self, tree: &mut Tree<'r>, is_source: bool, in_source: &[usize]) -> Result<()> {
        tree.types.clear();
        for variable in tree.variable..tree.variable + values(tree) {
            let (set, class) = (self.solver.set(variable), self.solver.class(variable));
            let rewrites = self.mode == Mode::Rewrite;
            let ty = match self.universe.single(set) {
                Some(ty) => Type::Fixed(ty),
                None if !rewrites && !is_source => Type::Open { class, kind: Ty::ANY },
                None if rewrites
                    && !in_source.contains(&class)
                    && self.solver.is_boolean(class) =>
                {
                    Type::Boolean
                }
                None if rewrites && let Some(kind) = self.open_kind(set) => {
                    Type::Open { class, kind }
                }
                // The integers as wide as some float.
                None if rewrites && !in_source.contains(&class) => {
                    Type::Open { class, kind: Ty::ANY }
                }
                None => return Err(self.ambiguous(tree, set)),
            };
            tree.types.push(ty);
        }
        tree.children.iter_mut().try_for_each(|child| self.settle(child, is_source, in_source))
    }

    fn ambiguous(&self, tree: &Tree<'r>, set: Set) -> Diagnostic {
        let message = format!("the type of `{tree}` could be {}", self.universe.describe(set));
        let first = self.universe.members(set).next().unwrap_or(Ty::I32);
        Diagnostic::error("ambiguous-type", message)
            .at(tree.span)
            .with_help(format!("say which with a cast: `({first} {tree})`"))
    }

    /// Marks the fewest nodes, from the root down, whose types fix all the others.
    fn choose_tests(mut self, rule: &mut Rule<'r>) -> Result<()> {
        self.constrain_source(rule)?;
        self.solver.propagate()?;
        self.choose_test(&mut rule.source, rule.kind, &mut Vec::new())
    }

    fn choose_test(
        &mut self,
        tree: &mut Tree<'r>,
        rule: RuleKind,
        open: &mut Vec<(usize, usize)>,
    ) -> Result<()> {
        let (universe, origin) = (self.universe, Origin(Why::Replacement, tree.span));
        let (set, known) = (self.solver.set(tree.variable), self.solver.class(tree.variable));
        let wanted = match tree.types.first() {
            Some(&Type::Fixed(ty)) => universe.of(&[ty]),
            Some(&Type::Open { class, kind }) => {
                // A match can only ask whether a type is a scalar; a selector also knows its kind.
                let implied = self.open_kind(set & universe.scalars);
                if open.iter().any(|&(other, theirs)| other == class && theirs != known)
                    || rule == RuleKind::Combine && implied != Some(kind)
                {
                    let message =
                        format!("the result allows `{tree}` fewer types than the source does");
                    return Err(Diagnostic::error("ambiguous-type", message)
                        .at(tree.span)
                        .with_help("give it a type with a cast"));
                }
                open.push((class, known));
                universe.scalars | universe.of(&[Ty::VOID])
            }
            _ => set,
        };
        tree.tests_type = set & !wanted != 0;
        self.solver.prefer(tree.variable, wanted, origin)?;
        tree.children.iter_mut().try_for_each(|child| self.choose_test(child, rule, open))
    }
}

/// How many types a tree has.
pub(super) fn values(tree: &Tree<'_>) -> usize {
    tree.node().map_or(1, |info| info.results)
}
