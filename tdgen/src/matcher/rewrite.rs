//! The results of combines and expansions, as lists of terms.

use super::candidate::{self, Bindings, fixed_detail};
use super::{covers, tree};
use crate::leak::leak;
use crate::model::{Detail, Kind, Model, Name, Result, Rule, RuleKind, Tree, Type};
use isel_tables::{DetailRef, Expansion, Fact, Matcher, Op, Rewrite, Term, TypeRef, evaluate};
use tdgen_lang::Diagnostic;

const MAX_TERMS: usize = 255;

pub(crate) fn combines(model: &Model<'_>) -> (Matcher, &'static [Rewrite]) {
    let candidates = candidate::ranked(model, |rule| rule.kind == RuleKind::Combine, lower);
    tree::build(model, &candidates, |candidate, slots| {
        rewrite(model, candidate.rule, &candidate.body, slots)
    })
}

pub(crate) fn expansions(model: &Model<'_>) -> &'static [Expansion] {
    let mut rules: Vec<_> =
        model.rules.iter().filter(|rule| rule.kind == RuleKind::Expansion).collect();
    rules.sort_by_cached_key(|rule| {
        let text = (!rule.def.is_prelude())
            .then(|| rule.results.iter().map(Tree::to_string).collect::<String>());
        (rule.source.op(), rule.def.is_prelude(), text)
    });
    leak(
        rules
            .into_iter()
            .filter_map(|rule| model.check(rule.def, expansion(model, rule)))
            .flatten(),
    )
}

fn expansion<'r>(model: &Model<'r>, rule: &Rule<'r>) -> Result<Vec<Expansion>> {
    // Numbering the root and its operands in order makes the numbers their slots.
    let mut bindings = Bindings::new(&rule.source);
    for (path, _) in bindings.nodes.clone() {
        bindings.number(path);
    }
    let terms = lower(model, rule, &mut bindings)?;
    let slots: Vec<_> = (0..bindings.used().len()).map(|slot| slot as u8).collect();
    let mut writer = Writer { model, rule, bindings: &mut bindings, terms: Vec::new() };
    let operand_type = |operand: &Tree<'r>| match writer.type_ref(operand, 0)? {
        TypeRef::OfSlot(2..) => Err(ambiguous(operand)),
        ty => Ok(ty),
    };
    let operand_types =
        leak(rule.source.children.iter().map(operand_type).collect::<Result<Vec<_>>>()?);
    let rewrite = rewrite(model, rule, &terms, &slots);
    let each = |selector| Expansion {
        selector,
        preference: rule.added_complexity,
        operand_types,
        rewrite,
    };
    Ok(covers::selectors(model, rule).into_iter().map(each).collect())
}

fn ambiguous(tree: &Tree<'_>) -> Diagnostic {
    Diagnostic::error("ambiguous-type", format!("nothing says what type `{tree}` has"))
        .at(tree.span)
        .with_help("give it one with a cast, or with `(like $x, ...)`")
}

/// Slots in the terms are the numbers that `bindings` gives.
fn lower<'r>(
    model: &Model<'r>,
    rule: &Rule<'r>,
    bindings: &mut Bindings<'_, 'r>,
) -> Result<Vec<Term>> {
    let mut writer = Writer { model, rule, bindings, terms: Vec::new() };
    for result in &rule.results {
        let last = writer.term(result)?;
        writer.terms.truncate(usize::from(last) + 1);
        if rule.kind == RuleKind::Expansion && matches!(writer.terms[..], [Term::Slot(0)]) {
            return Err(Diagnostic::error("bad-pattern", "this replaces the node by itself")
                .at(result.span));
        }
    }
    Ok(writer.terms)
}

struct Writer<'a, 'b, 'r> {
    model: &'a Model<'r>,
    rule: &'a Rule<'r>,
    bindings: &'a mut Bindings<'b, 'r>,
    terms: Vec<Term>,
}

impl<'r> Writer<'_, '_, 'r> {
    fn slot(&mut self, test: impl Fn(&Tree<'r>) -> bool) -> Option<u8> {
        let path = self.bindings.find(test)?;
        Some(self.bindings.number(path))
    }

    fn slot_of(&mut self, tree: &Tree<'r>) -> Option<u8> {
        let name = tree.names.first().filter(|_| matches!(tree.kind, Kind::Any))?;
        self.slot(|bound| bound.names.contains(name))
    }

    fn type_ref(&mut self, tree: &Tree<'r>, result: usize) -> Result<TypeRef> {
        let ty = match tree.types.get(result) {
            Some(&Type::Fixed(ty)) => return Ok(TypeRef::Fixed(ty)),
            Some(Type::Boolean) => return Ok(TypeRef::Boolean),
            open => open,
        };
        if let Some(slot) = self.slot(|bound| bound.types.first() == ty) {
            return Ok(TypeRef::OfSlot(slot));
        }
        let all = self.rule.results.iter().flat_map(Tree::walk);
        let floats =
            all.filter(|other| matches!(other.kind, Kind::BitsOf) && other.types.first() == ty);
        let slot = floats
            .flat_map(|bits| &bits.children)
            .find_map(|float| self.slot(|bound| bound.types.first() == float.types.first()));
        slot.map(TypeRef::IntegerLike).ok_or_else(|| ambiguous(tree))
    }

    fn detail(&mut self, tree: &Tree<'r>) -> DetailRef {
        let mut slot = |name: Name<'r>| {
            self.slot(|bound| bound.detail == Detail::NamedCond(name)).unwrap_or(0)
        };
        match tree.detail {
            Detail::NamedCond(name) => DetailRef::OfSlot(slot(name)),
            Detail::Swapped(name) => DetailRef::Swapped(slot(name)),
            Detail::Inverted(name) => DetailRef::Inverted(slot(name)),
            _ => DetailRef::Fixed(fixed_detail(tree).unwrap_or(0)),
        }
    }

    fn term(&mut self, tree: &Tree<'r>) -> Result<u8> {
        let term = match (&tree.kind, &tree.children[..]) {
            (Kind::Like | Kind::Boolean, [.., inner]) => return self.term(inner),
            (&Kind::Literal(value), _) => Term::Constant { value, ty: self.type_ref(tree, 0)? },
            (&Kind::Computed(expr), [of]) => self.computed(tree, expr, of)?,
            (&Kind::Result(index), [of]) => Term::Result { of: self.term(of)?, index },
            (Kind::Node(info), _)
                if info.flags.any(isel_tables::OpFlags::LEAF) && info.op != Op::UNDEF =>
            {
                let message = format!("`{}` needs the name of a node in the source", info.def);
                return Err(Diagnostic::error("bad-pattern", message).at(tree.span));
            }
            (Kind::Node(_) | Kind::BitsOf, children) => {
                let operands =
                    children.iter().map(|child| self.term(child)).collect::<Result<Vec<_>>>()?;
                let results = (0..tree.types.len())
                    .map(|index| self.type_ref(tree, index))
                    .collect::<Result<Vec<_>>>()?;
                let op = tree.op().unwrap_or(Op::BITCONVERT);
                Term::Node {
                    op,
                    results: leak(results),
                    detail: self.detail(tree),
                    operands: leak(operands),
                }
            }
            _ => Term::Slot(self.slot_of(tree).ok_or_else(|| ambiguous(tree))?),
        };
        if let Some(known) = self.terms.iter().position(|&known| known == term) {
            return Ok(known as u8);
        }
        if self.terms.len() == MAX_TERMS {
            let message = format!("a rewrite makes at most {MAX_TERMS} nodes");
            return Err(Diagnostic::error("limit", message).at(tree.span));
        }
        self.terms.push(term);
        Ok(self.terms.len() as u8 - 1)
    }

    fn computed(
        &mut self,
        tree: &Tree<'r>,
        expr: isel_tables::ExprId,
        of: &Tree<'r>,
    ) -> Result<Term> {
        let (ty, pool) = (self.type_ref(tree, 0)?, self.model.pool.borrow());
        if let Some(value) = pool.as_constant(expr) {
            return Ok(Term::Constant { value, ty });
        }
        if let Some(slot) = self.slot_of(of) {
            return Ok(Term::Computed { slot, expr, ty });
        }
        // Of a node that is yet to be made, only the width is known.
        match self.type_ref(of, 0)? {
            _ if pool.facts(expr) != [Fact::Bits] => {}
            TypeRef::OfSlot(slot) | TypeRef::IntegerLike(slot) => {
                return Ok(Term::Computed { slot, expr, ty });
            }
            TypeRef::Fixed(own) => {
                let value = evaluate(pool.exprs(), expr, &|_| own.element_bits().into());
                return Ok(Term::Constant { value, ty });
            }
            TypeRef::Boolean => {}
        }
        let message = format!("only `Bits` is known of `{of}`, which is not a node of the source");
        Err(Diagnostic::error("bad-pattern", message).at(tree.span))
    }
}

fn rewrite<'r>(model: &Model<'r>, rule: &Rule<'r>, terms: &[Term], slots: &[u8]) -> Rewrite {
    let slot = |number: u8| slots[usize::from(number)];
    let ty = |ty| match ty {
        TypeRef::OfSlot(number) => TypeRef::OfSlot(slot(number)),
        TypeRef::IntegerLike(number) => TypeRef::IntegerLike(slot(number)),
        TypeRef::Fixed(_) | TypeRef::Boolean => ty,
    };
    let terms = terms.iter().map(|&term| match term {
        Term::Slot(number) => Term::Slot(slot(number)),
        Term::Constant { value, ty: own } => Term::Constant { value, ty: ty(own) },
        Term::Computed { slot: number, expr, ty: own } => {
            Term::Computed { slot: slot(number), expr, ty: ty(own) }
        }
        Term::Node { op, results, detail, operands } => {
            let detail = match detail {
                DetailRef::OfSlot(number) => DetailRef::OfSlot(slot(number)),
                DetailRef::Swapped(number) => DetailRef::Swapped(slot(number)),
                DetailRef::Inverted(number) => DetailRef::Inverted(slot(number)),
                DetailRef::Fixed(_) => detail,
            };
            Term::Node { op, results: leak(results.iter().copied().map(ty)), detail, operands }
        }
        Term::Result { .. } => term,
    });
    Rewrite { name: super::rule_name(rule), place: model.place(rule.def), terms: leak(terms) }
}
