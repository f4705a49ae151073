//! Reads the records that hold rules.

use super::infer::{infer, values};
use super::parse::{Arg, Parser, Side};
use super::solver::Universe;
use super::{inputs, instruction};
use crate::model::{AddressMode, Kind, Model, Result, Rule, RuleKind, Tree, count, field_span};
use isel_tables::{ExprId, Fact, OperandKind, Ty};
use tdgen_lang::{Dag, Def, Diagnostic};

const MAX_PARTS: usize = 16;

pub(crate) fn read(model: &mut Model<'_>) {
    let mut modes = model.read_all("ComplexPattern", |def| {
        let parts = def.get("NumOperands")?;
        if !(1..=MAX_PARTS).contains(&parts) {
            let message = format!("an address has 1 to {MAX_PARTS} parts");
            return Err(Diagnostic::error("limit", message).at(field_span(def, "NumOperands")));
        }
        Ok(AddressMode { def, ty: model.value_type(def.def("Ty")?)?, parts })
    });
    if let Some(extra) = modes.get(usize::from(u8::MAX)) {
        model.report(extra.def, Diagnostic::error("limit", "there are too many address modes"));
        modes.truncate(u8::MAX.into());
    }
    model.address_modes = modes;
    model.rules = read_rules(model);
}

fn read_rules<'r>(model: &Model<'r>) -> Vec<Rule<'r>> {
    for def in model.records.defs().filter(|def| !def.is_prelude()) {
        if def.is_subclass_of("SDNode") || def.is_subclass_of("Intrinsic") {
            model.check(def, model.node(def));
        } else if def.is_subclass_of("PatFrags") && !def.is_anonymous() {
            // A fragment may be meant for any side.
            let check = |side| Parser::new(model, side).check_fragment(def);
            let as_source = check(Side::Source);
            if as_source.is_err()
                && check(Side::Nodes).is_err()
                && check(Side::Instructions).is_err()
            {
                model.check(def, as_source);
            }
        }
    }
    let (universe, pointers) = (Universe::new(model), model.pointer_types());
    let mut reader = Reader { model, universe, pointers, rules: Vec::new(), families: 0 };
    for (index, mode) in (0..).zip(&model.address_modes) {
        for shape in model.check(mode.def, mode.def.list("Shapes")).unwrap_or_default() {
            model.check(shape, reader.record(shape, RuleKind::Shape(index)));
        }
    }
    for instruction in &model.instructions {
        let def = instruction.def;
        for meaning in model.check(def, instruction::read(model, instruction)).unwrap_or_default() {
            let rule = |(source, result)| {
                new_rule(model, def, RuleKind::Instruction, source, vec![result], &meaning.picks)
            };
            let rules = meaning.sources.into_iter().map(rule).collect::<Result<_>>();
            model.check(def, rules.and_then(|rules| reader.add(rules)));
        }
    }
    let kinds = [
        ("Pattern", RuleKind::Pattern),
        ("Combine", RuleKind::Combine),
        ("Expansion", RuleKind::Expansion),
    ];
    for (class, kind) in kinds {
        model.read_all(class, |def| reader.record(def, kind));
    }
    reader.rules
}

struct Reader<'a, 'r> {
    model: &'a Model<'r>,
    universe: Universe,
    pointers: Vec<Ty>,
    rules: Vec<Rule<'r>>,
    families: usize,
}

impl<'r> Reader<'_, 'r> {
    fn record(&mut self, def: Def<'r>, kind: RuleKind) -> Result<()> {
        let model = self.model;
        let (dags, side): (Vec<Dag<'r>>, _) = match kind {
            RuleKind::Shape(_) => (vec![def.dag("Parts")?], Side::Instructions),
            RuleKind::Pattern => (def.list("ResultInstrs")?, Side::Instructions),
            _ => (vec![def.dag("Replacement")?], Side::Nodes),
        };
        let mut sources =
            Parser::new(model, Side::Source).trees(Arg::whole(def.dag("PatternToMatch")?))?;
        let mut results = Vec::new();
        for &dag in &dags {
            let Some(result) = Parser::new(model, side).trees(Arg::whole(dag))?.pop() else {
                return Ok(());
            };
            results.push(result);
        }
        if let (RuleKind::Shape(mode), [parts]) = (kind, &results[..]) {
            let mode = &model.address_modes[usize::from(mode)];
            if !matches!(parts.kind, Kind::Tuple) || parts.children.len() != mode.parts {
                let message = format!(
                    "a shape of `{}` must give {}, as `(ops ...)`",
                    mode.def,
                    count(mode.parts, "part")
                );
                return Err(Diagnostic::error("operand-count", message).at(parts.span));
            }
        }
        if kind == RuleKind::Expansion
            && let Some(span) = sources.first().map(|source| source.span)
        {
            sources.retain(Tree::is_whole_node);
            if sources.is_empty() {
                return Err(Diagnostic::error(
                    "bad-pattern",
                    "an expansion's source must be one node, with any operands",
                )
                .at(span)
                .with_help("a rule for a special case is a `Combine`"));
            }
        }
        let rule = |source: Tree<'r>| {
            let is_shape = matches!(kind, RuleKind::Shape(_));
            let picks: Vec<_> = (0..if is_shape { 0 } else { values(&source) as u8 }).collect();
            if results.is_empty() && !picks.is_empty() {
                let message = format!("`{source}` gives a value, so its result cannot be empty");
                return Err(Diagnostic::error("result-count", message).at(source.span));
            }
            new_rule(model, def, kind, source, results.clone(), &picks)
        };
        self.add(sources.into_iter().map(rule).collect::<Result<_>>()?)
    }

    /// Keeps the alternatives, and the widths of pointers, for which the types work out.
    fn add(&mut self, alternatives: Vec<Rule<'r>>) -> Result<()> {
        let (mut first_error, mut is_typed) = (None, false);
        for mut rule in alternatives {
            self.families += 1;
            rule.family = self.families;
            for &pointer in &self.pointers {
                let mut typed = rule.clone();
                let (uses_pointer, outcome) =
                    infer(self.model, &self.universe, &mut typed, pointer);
                typed.pointer = uses_pointer.then_some(pointer);
                match outcome {
                    Ok(()) => {
                        is_typed = true;
                        if self.model.is_possible(self.model.full_condition(&typed)) {
                            self.rules.push(typed);
                        }
                    }
                    Err(error) if error.name() == "ambiguous-type" => return Err(error),
                    Err(error) => first_error = first_error.or(Some((error, rule.def))),
                }
                if !uses_pointer {
                    break;
                }
            }
        }
        match first_error {
            // The prelude's rules are for whichever targets have their types.
            Some((error, def))
                if !(is_typed || def.is_prelude() && error.name() == "illegal-type") =>
            {
                Err(error)
            }
            _ => Ok(()),
        }
    }
}

fn new_rule<'r>(
    model: &Model<'r>,
    def: Def<'r>,
    kind: RuleKind,
    mut source: Tree<'r>,
    results: Vec<Tree<'r>>,
    picks: &[u8],
) -> Result<Rule<'r>> {
    let mut terms = Vec::new();
    split_predicates(model, &mut source, &mut terms);
    let in_fragments = model.pool.borrow_mut().condition(terms);
    let mut condition = model.both(model.predicates(def)?, in_fragments);
    for instruction in results.iter().flat_map(Tree::instructions).map(|id| model.instruction(id)) {
        let classes = instruction.operands.iter().filter_map(|operand| match operand.kind {
            OperandKind::Register { class, .. } => Some(model.class(class).condition),
            _ => None,
        });
        condition = classes
            .chain([instruction.condition])
            .fold(condition, |all, each| model.both(all, each));
    }
    let added_complexity = def.get("AddedComplexity")?;
    let mut rule = Rule {
        def,
        kind,
        source,
        results,
        picks: picks.into(),
        condition,
        pointer: None,
        family: 0,
        added_complexity,
    };
    inputs::bind(model, &mut rule)?;
    Ok(rule)
}

/// Cuts predicates at each `&&`, and moves the terms that are only about the subtarget to `terms`.
fn split_predicates<'r>(model: &Model<'r>, tree: &mut Tree<'r>, terms: &mut Vec<ExprId>) {
    let pool = model.pool.borrow();
    let is_fixed = |fact: &Fact| matches!(fact, Fact::Feature(_) | Fact::IsPic | Fact::PointerBits);
    let all = tree.predicates.iter().flat_map(|&predicate| pool.conjuncts(predicate));
    let (fixed, varying): (Vec<_>, _) =
        all.partition(|&term| pool.facts(term).iter().all(is_fixed));
    tree.predicates = varying;
    terms.extend(fixed);
    tree.children.iter_mut().for_each(|child| split_predicates(model, child, terms));
}

impl Tree<'_> {
    /// Whether this source is one node, and matches whatever its operands are.
    fn is_whole_node(&self) -> bool {
        let is_free = |child: &Self| {
            (matches!(child.kind, Kind::Any) || child.op() == Some(isel_tables::Op::BLOCK))
                && child.predicates.is_empty()
        };
        self.node().is_some()
            && self.predicates.is_empty()
            && self.children.iter().all(is_free)
            && !self.repeats_a_name()
    }

    pub fn repeats_a_name(&self) -> bool {
        let names: Vec<_> = self.walk().flat_map(|tree| &tree.names).collect();
        names.iter().enumerate().any(|(index, name)| names[..index].contains(name))
    }
}
