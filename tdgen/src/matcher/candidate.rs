//! A rule as a list of checks on the nodes below a root, with its commuted forms and its rank.

use crate::model::{Detail, Kind, Model, Name, Result, Rule, RuleKind, Tree, Type};
use isel_tables::{Binary, ConditionId, ExprId, Fact, Op, OpFlags, Ty};
use std::cmp::Reverse;
use tdgen_lang::Diagnostic;

const MAX_COMMUTED_FORMS: usize = 256;

/// The way from the root to a node: which operand to take at each level.
pub(crate) type Path = Vec<u8>;

/// As the last step of a path: the address that was matched on the node.
pub(super) const MATCHED_ADDRESS: u8 = u8::MAX;

/// Cheaper kinds come first.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Check {
    Type(Ty),
    Op { op: Op, operands: u8 },
    Detail(u32),
    Condition(ConditionId),
    Scalar,
    Range(i64, i64),
    Same(Path),
    Predicate(ExprId),
    Address(u8),
}

pub(crate) struct Candidate<'a, 'r, Body> {
    pub rule: &'a Rule<'r>,
    /// The root's op and its number of operands, unless any node will do.
    pub root: Option<(Op, u8)>,
    /// Sorted. The condition is not among them.
    pub checks: Vec<(Path, Check)>,
    pub condition: ConditionId,
    /// The nodes that `body` uses: where it names a slot, it means an index into this.
    pub used: Vec<Path>,
    pub body: Body,
    /// LLVM's size of the pattern, plus its `AddedComplexity`.
    pub priority: i64,
}

/// The source of one form of a rule, for its result to refer to.
pub(crate) struct Bindings<'a, 'r> {
    /// Parents first.
    pub nodes: Vec<(Path, &'a Tree<'r>)>,
    used: Vec<Path>,
}

impl<'a, 'r> Bindings<'a, 'r> {
    pub fn new(source: &'a Tree<'r>) -> Self {
        let (mut nodes, mut pending) = (Vec::new(), vec![(Path::new(), source)]);
        while let Some((path, tree)) = pending.pop() {
            let children = tree.children.iter().enumerate().rev();
            pending.extend(
                children.map(|(index, child)| ([&path[..], &[index as u8]].concat(), child)),
            );
            nodes.push((path, tree));
        }
        Self { nodes, used: Vec::new() }
    }

    pub fn find(&self, test: impl Fn(&Tree<'r>) -> bool) -> Option<Path> {
        self.nodes.iter().find(|(_, tree)| test(tree)).map(|(path, _)| path.clone())
    }

    pub fn named(&self, name: Name<'r>) -> Option<Path> {
        self.find(|tree| tree.names.contains(&name))
    }

    /// The number that stands for a node until it has a slot.
    pub fn number(&mut self, path: Path) -> u8 {
        let known = self.used.iter().position(|used| *used == path);
        known.unwrap_or_else(|| {
            self.used.push(path);
            self.used.len() - 1
        }) as u8
    }

    pub fn used(&self) -> &[Path] {
        &self.used
    }
}

type Lower<'r, Body> = fn(&Model<'r>, &Rule<'r>, &mut Bindings<'_, 'r>) -> Result<Body>;

/// Every form of the wanted rules, best first.
pub(super) fn ranked<'a, 'r, Body: PartialEq>(
    model: &'a Model<'r>,
    wanted: impl Fn(&Rule<'r>) -> bool,
    lower: Lower<'r, Body>,
) -> Vec<Candidate<'a, 'r, Body>> {
    let mut all = Vec::new();
    for family in
        model.rules.chunk_by(|a, b| a.family == b.family).filter(|family| wanted(&family[0]))
    {
        let forms = family.iter().map(|rule| forms(model, rule, lower)).collect::<Result<Vec<_>>>();
        if let Some(forms) = model.check(family[0].def, forms) {
            all.extend(merge_widths(model, family, forms));
        }
    }
    // Among equals, the one that applies less often goes first, or it would never be used.
    all.sort_by_cached_key(|candidate| {
        let rule = candidate.rule;
        let sizes =
            rule.instructions().map(|id| model.instruction(id).def.int("Size").unwrap_or(0));
        let nodes = rule.results.iter().flat_map(Tree::walk).filter(|tree| tree.node().is_some());
        let cost =
            (rule.instructions().count() + nodes.count(), sizes.fold(0, i64::saturating_add));
        let width = |(_, check): &(Path, Check)| match *check {
            Check::Range(min, max) => Some(max.abs_diff(min)),
            _ => None,
        };
        let narrowest = candidate.checks.iter().filter_map(width).min().unwrap_or(u64::MAX);
        let terms = model.pool.borrow().terms(rule.condition).len();
        let results: Vec<_> = rule.results.iter().map(Tree::to_string).collect();
        let generality = (narrowest, Reverse(terms), Reverse(candidate.checks.len()));
        (
            Reverse(candidate.priority),
            cost,
            generality,
            rule.def.is_prelude(),
            results,
            rule.source.to_string(),
        )
    });
    all
}

/// A rule that comes to the same for every width of pointers need not ask what the width is.
fn merge_widths<'a, 'r, Body: PartialEq>(
    model: &Model<'r>,
    family: &[Rule<'r>],
    mut forms: Vec<Vec<Candidate<'a, 'r, Body>>>,
) -> Vec<Candidate<'a, 'r, Body>> {
    let same = |a: &Candidate<'_, '_, Body>, b: &Candidate<'_, '_, Body>| {
        (a.root, &a.checks, &a.used, &a.body) == (b.root, &b.checks, &b.used, &b.body)
    };
    let condition = family[0].condition;
    let is_read = |pointer| {
        family.iter().any(|rule| rule.pointer.is_none_or(|read| read == pointer))
            || !model.is_possible(model.both(condition, model.has_pointers(pointer)))
    };
    let agree = forms.windows(2).all(|pair| {
        pair[0].len() == pair[1].len() && pair[0].iter().zip(&pair[1]).all(|(a, b)| same(a, b))
    });
    if agree && model.pointer_types().into_iter().all(is_read) {
        forms.truncate(1);
        forms[0].iter_mut().for_each(|candidate| candidate.condition = condition);
    }
    forms.into_iter().flatten().collect()
}

fn forms<'a, 'r, Body>(
    model: &Model<'r>,
    rule: &'a Rule<'r>,
    lower: Lower<'r, Body>,
) -> Result<Vec<Candidate<'a, 'r, Body>>> {
    let mut candidates: Vec<Candidate<'a, 'r, Body>> = Vec::new();
    for source in commuted(&rule.source) {
        let mut bindings = Bindings::new(&source);
        if bindings.nodes.len() > isel_tables::MAX_SLOTS {
            return Err(super::tree::too_large().at(source.span));
        }
        let checks = checks(model, &bindings)?;
        for root in roots(model, rule, &source)? {
            if candidates.iter().all(|known| (known.root, &known.checks) != (root, &checks)) {
                let body = lower(model, rule, &mut bindings)?;
                candidates.push(Candidate {
                    rule,
                    root,
                    checks: checks.clone(),
                    condition: model.full_condition(rule),
                    used: bindings.used.clone(),
                    body,
                    priority: size(model, &source) + i64::from(rule.added_complexity),
                });
            }
        }
    }
    Ok(candidates)
}

fn root_of(source: &Tree<'_>) -> Option<(Op, u8)> {
    Some((source.op()?, source.children.len() as u8))
}

/// A source that is just an address is tried on whatever its shapes start with.
fn roots<'r>(
    model: &Model<'r>,
    rule: &Rule<'r>,
    source: &Tree<'r>,
) -> Result<Vec<Option<(Op, u8)>>> {
    let roots: Vec<_> = match source.kind {
        Kind::Address(mode) => model.shapes(mode).map(|shape| root_of(&shape.source)).collect(),
        _ => vec![root_of(source)],
    };
    if roots.contains(&None) && !matches!(rule.kind, RuleKind::Shape(_)) {
        let message = format!(
            "`{source}` matches every value, so the rule would apply to its own operand for ever"
        );
        return Err(Diagnostic::error("bad-pattern", message).at(source.span));
    }
    Ok(roots)
}

/// The tree with the operands of commutative nodes in each order that the core may have them.
fn commuted<'r>(tree: &Tree<'r>) -> Vec<Tree<'r>> {
    let mut forms = vec![tree.clone()];
    for (index, child) in
        tree.children.iter().enumerate().filter(|(_, child)| !child.children.is_empty())
    {
        let choices = commuted(child);
        let varied = choices.iter().flat_map(|choice| {
            forms.iter().map(|form| {
                let mut form = form.clone();
                form.children[index] = choice.clone();
                form
            })
        });
        forms = varied.take(MAX_COMMUTED_FORMS).collect();
    }
    if let (Some(info), [left, right, ..]) = (tree.node(), &tree.children[..])
        && info.flags.any(OpFlags::COMMUTATIVE)
    {
        let mut swapped = forms.clone();
        swapped.iter_mut().for_each(|form| form.children.swap(0, 1));
        // The core keeps a constant on the right.
        match (left.is_constant(), right.is_constant()) {
            (true, false) => forms = swapped,
            (false, true) => {}
            _ => forms.extend(swapped),
        }
    }
    forms
}

/// The `detail` of a node in a source or a result. It is 0 for an access of an open type.
pub(crate) fn fixed_detail(tree: &Tree<'_>) -> Option<u32> {
    match (tree.detail, &tree.kind) {
        (Detail::Cond(cond), _) => Some(cond.0),
        (Detail::Type(ty) | Detail::Memory(Some(ty)), _) => Some(ty.0),
        (Detail::Register(id), _) => Some(id.0.into()),
        (Detail::Memory(None), _) => {
            let value = tree.types.first().or_else(|| tree.children.first()?.types.first());
            Some(if let Some(Type::Fixed(ty)) = value { ty.0 } else { 0 })
        }
        (_, &Kind::Result(index)) => Some(index.into()),
        _ => None,
    }
}

fn checks<'r>(model: &Model<'r>, bindings: &Bindings<'_, 'r>) -> Result<Vec<(Path, Check)>> {
    let mut checks = Vec::new();
    for (path, tree) in &bindings.nodes {
        let mut add = |check| checks.push((path.clone(), check));
        if let Some((op, operands)) = root_of(tree).filter(|_| !path.is_empty()) {
            add(Check::Op { op, operands });
        }
        match tree.types.first() {
            Some(&Type::Fixed(ty)) if tree.tests_type => add(Check::Type(ty)),
            Some(_) if tree.tests_type => add(Check::Scalar),
            _ => {}
        }
        match fixed_detail(tree) {
            Some(0) if tree.detail == Detail::Memory(None) => {
                let message =
                    format!("`{tree}` needs a type here, which says how much memory it reaches");
                return Err(Diagnostic::error("ambiguous-type", message).at(tree.span));
            }
            Some(detail) => add(Check::Detail(detail)),
            None => {}
        }
        if let Kind::Address(mode) = tree.kind {
            add(Check::Address(mode));
        }
        for first in
            tree.names.iter().filter_map(|&name| bindings.named(name)).filter(|first| first != path)
        {
            // Exchanging the two nodes must give the same check.
            let (a, b) = (first.clone().min(path.clone()), first.max(path.clone()));
            checks.push((b, Check::Same(a)));
        }
        checks.extend(value_checks(model, tree)?.into_iter().map(|check| (path.clone(), check)));
    }
    checks.sort();
    checks.dedup();
    Ok(checks)
}

/// The checks for a literal, predicates and address spaces.
fn value_checks<'r>(model: &Model<'r>, tree: &Tree<'r>) -> Result<Vec<Check>> {
    let (mut pool, mut checks) = (model.pool.borrow_mut(), Vec::new());
    let (mut min, mut max, ty) = (i64::MIN, i64::MAX, tree.ty());
    match tree.kind {
        Kind::Literal(bits) if ty.is_float() => {
            let imm = pool.fact(Fact::Imm);
            checks.push(Check::Predicate(pool.with_constant(Binary::Eq, imm, bits)));
        }
        Kind::Literal(value)
            if ty.is_int() && ty.sign_extend(value) != value && value as u64 & !ty.mask() != 0 =>
        {
            let message = format!("{value} does not fit in `{ty}`, so this could never match");
            return Err(Diagnostic::error("out-of-range", message).at(tree.span));
        }
        Kind::Literal(value) => (min, max) = (ty.sign_extend(value), ty.sign_extend(value)),
        _ => {}
    }
    for &predicate in &tree.predicates {
        match pool.range(predicate).filter(|_| tree.op() == Some(Op::CONSTANT)) {
            Some((from, to)) => (min, max) = (min.max(from), max.min(to)),
            None => checks.push(Check::Predicate(predicate)),
        }
    }
    if (min, max) != (i64::MIN, i64::MAX) {
        checks.push(Check::Range(min, max));
    }
    if let Some(spaces) = &tree.address_spaces {
        let (space, none) = (pool.fact(Fact::AddrSpace), pool.constant(0));
        checks.push(Check::Predicate(spaces.iter().fold(none, |others, &each| {
            let is_this = pool.with_constant(Binary::Eq, space, each.into());
            pool.or(others, is_this)
        })));
    }
    Ok(checks)
}

fn size(model: &Model<'_>, source: &Tree<'_>) -> i64 {
    let each = source.walk().map(|tree| {
        let is_access = matches!(tree.detail, Detail::Memory(_));
        let own = match tree.kind {
            Kind::Literal(_) => 5,
            Kind::Address(mode) => 3 + 3 * model.address_modes[usize::from(mode)].parts as i64,
            Kind::Node(ref info) if info.op != Op::BLOCK => 3,
            _ => 0,
        };
        own + i64::from(is_access)
            + i64::from(!tree.predicates.is_empty() || tree.address_spaces.is_some())
    });
    each.sum()
}
