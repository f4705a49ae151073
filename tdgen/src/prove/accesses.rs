//! What one thread's values cannot show: a result needs no more alignment than its source has, and
//! is as atomic and as ordered.
//!
//! No description states its machine's memory model. The evidence here is what its own patterns
//! ask for: a rule that keeps a plain access to some orderings says that the others need more.

use super::Prover;
use crate::meaning::{Library, has_semantics};
use crate::model::{Detail, Kind, Model, Rule, RuleKind, Tree};
use isel_tables::meaning::Action;
use isel_tables::{Fact, InstFlags, InstId, Op, OpFlags, Ordering, TemplateStep, Ty, evaluate};
use tdgen_lang::Diagnostic;

const ORDERINGS: [Ordering; 5] =
    [Ordering::Monotonic, Ordering::Acquire, Ordering::Release, Ordering::AcqRel, Ordering::SeqCst];

/// Something that an instruction does to memory.
#[derive(Clone)]
enum Event {
    /// With the orderings that it is for. A plain access has none.
    Access {
        bytes: u32,
        orderings: Vec<Ordering>,
    },
    Fence(Vec<Ordering>),
    Unknown,
}

/// The values of a fact that a node's predicates admit. `None` if they ask about more than that.
fn admitted<T: Copy>(
    model: &Model<'_>,
    tree: &Tree<'_>,
    fact: Fact,
    values: &[T],
    number: impl Fn(T) -> i64,
) -> Option<Vec<T>> {
    let pool = model.pool.borrow();
    let asking: Vec<_> =
        tree.predicates.iter().filter(|&&expr| pool.facts(expr).contains(&fact)).collect();
    let holds = |&value: &T| {
        asking.iter().all(|&&expr| evaluate(pool.exprs(), expr, &|_| number(value)) != 0)
    };
    asking
        .iter()
        .all(|&&expr| pool.facts(expr) == [fact])
        .then(|| values.iter().copied().filter(holds).collect())
}

fn orderings(model: &Model<'_>, tree: &Tree<'_>) -> Option<Vec<Ordering>> {
    let is_possible = |ordering: &Ordering| match tree.op() {
        Some(Op::ATOMIC_LOAD) => !matches!(ordering, Ordering::Release | Ordering::AcqRel),
        Some(Op::ATOMIC_STORE) => !matches!(ordering, Ordering::Acquire | Ordering::AcqRel),
        op => op != Some(Op::ATOMIC_FENCE) || *ordering != Ordering::Monotonic,
    };
    let possible: Vec<_> = ORDERINGS.into_iter().filter(is_possible).collect();
    admitted(model, tree, Fact::Ordering, &possible, |ordering| ordering as i64)
}

/// Whether one of the orderings is at least as strong as `wanted`.
fn gives(orderings: &[Ordering], wanted: Ordering) -> bool {
    orderings
        .iter()
        .any(|&own| own >= wanted && (own, wanted) != (Ordering::Release, Ordering::Acquire))
}

fn is_ordered(tree: &&Tree<'_>) -> bool {
    tree.op().is_some_and(|op| op.is(OpFlags::ATOMIC) || op == Op::ATOMIC_FENCE)
}

fn accesses<'t, 'r>(tree: &'t Tree<'r>) -> impl Iterator<Item = &'t Tree<'r>> {
    tree.walk().filter(|tree| tree.op().is_some_and(|op| op.is(OpFlags::ACCESS)))
}

fn bytes(access: &Tree<'_>) -> u32 {
    match (access.detail, access.ty()) {
        (Detail::Memory(Some(memory)), _) => memory.bytes(),
        (_, Ty::VOID) => access.children.first().map_or(0, |value| value.ty().bytes()),
        (_, ty) => ty.bytes(),
    }
}

/// The least alignment that an access's predicates admit.
fn least_alignment(model: &Model<'_>, access: &Tree<'_>) -> Option<u32> {
    let powers: Vec<_> = (0..13).map(|shift| 1 << shift).collect();
    admitted(model, access, Fact::Align, &powers, i64::from)?.first().copied()
}

fn has_fence(events: &[Event]) -> bool {
    events.iter().any(|event| matches!(event, Event::Fence(_)))
}

/// What a rule does for an atomic node.
struct Mapping<'a, 'r> {
    rule: &'a Rule<'r>,
    node: &'a Tree<'r>,
    orderings: Vec<Ordering>,
    events: Vec<Event>,
}

impl Mapping<'_, '_> {
    fn is_plain(&self) -> bool {
        matches!(&self.events[..], [Event::Access { orderings, .. }] if orderings.is_empty())
    }

    fn is_restricted(&self) -> bool {
        !gives(&self.orderings, Ordering::SeqCst)
    }

    /// The events before the first access, and those after the last.
    fn around(&self) -> (&[Event], &[Event]) {
        let mut runs = self.events.split(|event| matches!(event, Event::Access { .. }));
        (runs.next().unwrap_or_default(), runs.next_back().unwrap_or_default())
    }

    /// It is only a warning unless the description leaves no doubt.
    fn too_weak(&self, ordering: Ordering, is_sure: bool) -> Diagnostic {
        let message =
            format!("{} is not ordered strongly enough for `{ordering:?}`", self.rule.title());
        let make = if is_sure { Diagnostic::error } else { Diagnostic::warning };
        make("weak-ordering", message)
            .at(self.node.span)
            .with_help("add a fence, or a predicate on `Ordering`")
    }
}

impl<'a, 'r> Prover<'a, '_, 'r> {
    pub fn accesses(&self) {
        let (model, mut mappings) = (self.model, Vec::new());
        for rule in model.rules.iter().filter(|rule| !model.is_faulty(rule.def)) {
            let Some(site) = self.site_of(rule) else { continue };
            if let Some(error) = self.misalignment(site.library, rule) {
                model.report(rule.def, error);
            }
            if let Some(node) = rule.source.walk().find(is_ordered)
                && let Some(orderings) = orderings(model, node)
            {
                let mut events = Vec::new();
                rule.results
                    .iter()
                    .for_each(|tree| self.trace_tree(site.library, tree, &mut events));
                mappings.push(Mapping { rule, node, orderings, events });
            }
        }
        // With no instruction to order anything, the machine has one processor.
        let is_strong = |event: &Event| matches!(event, Event::Fence(orderings) | Event::Access { orderings, .. } if !orderings.is_empty());
        if mappings.iter().any(|each| each.rule.is_selection() && each.events.iter().any(is_strong))
        {
            for mapping in &mappings {
                let is_known = !mapping.events.iter().any(|event| matches!(event, Event::Unknown));
                let found = if is_known {
                    self.weakness(mapping, &mappings)
                } else {
                    lopsided(mapping, &mappings)
                };
                if let Some(diagnostic) = found {
                    model.report(mapping.rule.def, diagnostic);
                }
            }
        }
    }

    fn misalignment(&self, library: &Library<'_, 'r>, rule: &Rule<'r>) -> Option<Diagnostic> {
        let model = self.model;
        accesses(&rule.source).next()?;
        // Where accesses must be aligned to their size, the source's are, and the result's need to be.
        let (own, allowed) =
            (model.full_condition(rule), model.condition_or_never("UnalignedAccess"));
        let is_atomic = rule.source.walk().any(|tree| is_ordered(&tree));
        let lenient = model.is_possible(model.both(own, allowed)).then_some(false);
        let strict = (!model.implies(own, allowed)).then_some(true);
        lenient.into_iter().chain(strict).find_map(|is_strict| {
            self.misalignment_where(library, rule, is_strict || is_atomic, is_strict && !is_atomic)
        })
    }

    fn misalignment_where(
        &self,
        library: &Library<'_, 'r>,
        rule: &Rule<'r>,
        has_natural: bool,
        needs_natural: bool,
    ) -> Option<Diagnostic> {
        let model = self.model;
        let natural = |access: &Tree<'r>, applies| {
            if applies { bytes(access).next_power_of_two() } else { 1 }
        };
        let known =
            |access| Some(least_alignment(model, access)?.max(natural(access, has_natural)));
        let known =
            accesses(&rule.source).map(known).collect::<Option<Vec<_>>>()?.into_iter().max()?;
        let mut pending: Vec<_> = rule.instructions().collect();
        while let Some(id) = pending.pop() {
            let def = model.instruction(id).def;
            pending.extend(self.steps_of(id).flatten());
            let forms = self.frame.preferred_forms.iter().filter(|form| form.usual == id);
            pending.extend(forms.map(|form| form.preferred));
            let own =
                library.patterns(def).iter().filter(|_| !has_semantics(def) && def != rule.def);
            for access in own.flat_map(|own| accesses(&own.source)) {
                let needed = least_alignment(model, access)
                    .map(|least| least.max(natural(access, needs_natural && least == 1)));
                let Some(needed) = needed.filter(|&needed| needed > known) else {
                    continue;
                };
                let message = format!(
                    "`{def}` needs an address aligned to {needed} bytes, but {} may give it one aligned to {known}",
                    rule.title()
                );
                let error =
                    Diagnostic::error("misaligned-access", message)
                        .at(accesses(&rule.source).next()?.span);
                return Some(error.with_secondary(def.span(), "that follows from its own pattern").with_help(format!(
                    "add the predicate `Align >= {needed}`; or if the machine needs less, give `{def}` a `Semantics`"
                )));
            }
        }
        None
    }

    /// The instructions of each template of a pseudo-instruction.
    fn steps_of(&self, id: InstId) -> impl Iterator<Item = Vec<InstId>> + use<'a> {
        let templates = self
            .frame
            .pseudos
            .iter()
            .filter(move |pseudo| pseudo.inst == id)
            .flat_map(|pseudo| pseudo.templates);
        let instruction = |step: &TemplateStep| {
            if let TemplateStep::Inst(id, _) = *step { Some(id) } else { None }
        };
        templates.map(move |template| template.steps.iter().filter_map(instruction).collect())
    }

    fn trace_tree(&self, library: &Library<'_, 'r>, tree: &Tree<'r>, events: &mut Vec<Event>) {
        tree.children.iter().for_each(|child| self.trace_tree(library, child, events));
        let impure = OpFlags::LOADS.with(OpFlags::STORES).with(OpFlags::EFFECTS);
        match (&tree.kind, tree.node()) {
            (&Kind::Instruction(id), _) => self.trace(library, id, events),
            (_, Some(info)) if !info.op.is_generic() && info.flags.any(impure) => {
                events.push(Event::Unknown)
            }
            (_, Some(info)) => events.extend(event(info.op, bytes(tree), &ORDERINGS)),
            _ => {}
        }
    }

    fn trace(&self, library: &Library<'_, 'r>, id: InstId, events: &mut Vec<Event>) {
        let (model, instruction) = (self.model, self.model.instruction(id));
        match &self.steps_of(id).collect::<Vec<_>>()[..] {
            [] => {}
            [steps] => return steps.iter().for_each(|&step| self.trace(library, step, events)),
            _ => return events.push(Event::Unknown),
        }
        let Ok(meaning) = library.instruction(id) else {
            let impure = InstFlags::MAY_LOAD
                .with(InstFlags::MAY_STORE)
                .with(InstFlags::SIDE_EFFECTS)
                .with(InstFlags::CALL);
            return events.extend(
                (instruction.flags.any(impure) || instruction.outputs == 0)
                    .then_some(Event::Unknown),
            );
        };
        let own = model.rules.iter().filter(|rule| {
            rule.kind == RuleKind::Instruction
                && rule.def == instruction.def
                && !has_semantics(rule.def)
        });
        let stated: Option<Vec<_>> = own
            .flat_map(|rule| rule.source.walk().filter(is_ordered))
            .map(|node| orderings(model, node))
            .collect();
        let stated =
            stated.filter(|all| !all.is_empty()).map_or(ORDERINGS.to_vec(), |all| all.concat());
        let start = events.len();
        events.extend(meaning.steps.iter().filter_map(|step| match step.action {
            Action::Node(Op::CALL, _) | Action::OpaqueEffect(_) => Some(Event::Unknown),
            Action::Node(op, detail) => event(op, Ty(detail).bytes(), &stated),
            _ => None,
        }));
        // A side effect that its meaning does not show may be what orders it.
        let is_plain = |event: &Event| matches!(event, Event::Access { orderings, .. } if orderings.is_empty());
        if instruction.flags.any(InstFlags::SIDE_EFFECTS) && events[start..].iter().all(is_plain) {
            events.push(Event::Unknown);
        }
    }

    fn weakness(&self, own: &Mapping<'_, 'r>, all: &[Mapping<'_, 'r>]) -> Option<Diagnostic> {
        let (op, title) = (own.node.op()?, own.rule.title());
        let strongest = |is_given: &dyn Fn(Ordering) -> bool| {
            own.orderings.iter().copied().rfind(|&ordering| !is_given(ordering))
        };
        let accesses: Vec<_> = own
            .events
            .iter()
            .filter_map(|event| {
                if let Event::Access { bytes, orderings } = event {
                    Some((*bytes, orderings))
                } else {
                    None
                }
            })
            .collect();
        if op == Op::ATOMIC_FENCE {
            let [Event::Fence(given)] = &own.events[..] else { return None };
            return strongest(&|wanted| gives(given, wanted))
                .map(|ordering| own.too_weak(ordering, true));
        }
        let is_torn = accesses.iter().all(|&(size, _)| size < bytes(own.node));
        let stated: Vec<_> =
            accesses.iter().flat_map(|(_, orderings)| *orderings).copied().collect();
        if !accesses.is_empty() && (is_torn || op.is(OpFlags::UPDATE) && stated.is_empty()) {
            let message = format!("{title} does an atomic operation in several accesses");
            return Some(
                Diagnostic::error("weak-ordering", message)
                    .at(own.node.span)
                    .with_note("another thread could come between them"),
            );
        }
        let witnesses = self.witnesses(own, all);
        let given = match witnesses.is_empty() {
            _ if !stated.is_empty() => stated.clone(),
            true => return store_before_load(own, all),
            false => witnesses.iter().flat_map(|other| other.orderings.clone()).collect(),
        };
        let (before, after) = own.around();
        let lacks = |wanted: Ordering, half| gives(&[wanted], half) && !gives(&given, half);
        // A store may leave its second fence to the loads, if each of them starts with one.
        let loads_lead = all
            .iter()
            .filter(|other| {
                other.node.op() == Some(Op::ATOMIC_LOAD)
                    && !other.is_restricted()
                    && other.rule.is_selection()
            })
            .all(|other| has_fence(other.around().0));
        let ordering = strongest(&|wanted| {
            let needs_before = op != Op::ATOMIC_LOAD && lacks(wanted, Ordering::Release);
            let needs_after = if op == Op::ATOMIC_STORE {
                lacks(wanted, Ordering::SeqCst) && !loads_lead
            } else {
                lacks(wanted, Ordering::Acquire)
            };
            (gives(&given, wanted) || has_fence(&own.events))
                && (!needs_before || has_fence(before))
                && (!needs_after || has_fence(after))
        })?;
        let is_sure = if has_fence(&own.events) {
            is_weak(all)
        } else {
            ordering == Ordering::SeqCst || !stated.is_empty()
        };
        let diagnostic = own.too_weak(ordering, is_sure);
        Some(match witnesses.first().filter(|_| stated.is_empty()) {
            Some(other) => diagnostic.with_secondary(
                other.rule.def.span(),
                "this keeps a plain access to weaker orderings",
            ),
            None => diagnostic.with_note("the pattern of its instruction is for weaker orderings"),
        })
    }

    /// The rules that use a plain access for the same node, but only for some orderings. One that
    /// extends a description says nothing against that description.
    fn witnesses<'t>(
        &self,
        own: &Mapping<'_, 'r>,
        all: &'t [Mapping<'t, 'r>],
    ) -> Vec<&'t Mapping<'t, 'r>> {
        let model = self.model;
        let file = |rule: &Rule<'r>| model.records.sources().location(rule.def.span()).file;
        let is_witness = |other: &&Mapping<'_, 'r>| {
            let is_earlier =
                other.rule.def < own.rule.def && other.rule.def.span() != own.rule.def.span();
            other.is_plain()
                && other.is_restricted()
                && other.rule.source.op() == own.node.op()
                && (is_earlier || !own.is_restricted() && file(other.rule) == file(own.rule))
                && all.iter().any(|sibling| {
                    sibling.rule.def.span() == other.rule.def.span()
                        && model.implies(sibling.rule.condition, own.rule.condition)
                })
        };
        all.iter().filter(is_witness).collect()
    }
}

/// Whether plain accesses are kept to the weakest ordering. If not, the machine may reorder only a
/// store with a later load, and one fence is enough.
fn is_weak(all: &[Mapping<'_, '_>]) -> bool {
    [Op::ATOMIC_LOAD, Op::ATOMIC_STORE].into_iter().all(|op| {
        let mut plain =
            all.iter().filter(|other| other.is_plain() && other.node.op() == Some(op)).peekable();
        plain.peek().is_some() && plain.all(|other| other.orderings == [Ordering::Monotonic])
    })
}

/// No machine that needs fences keeps a plain store before a later plain load.
fn store_before_load(own: &Mapping<'_, '_>, all: &[Mapping<'_, '_>]) -> Option<Diagnostic> {
    let is_general =
        |each: &Mapping<'_, '_>, op| each.node.op() == Some(op) && !each.is_restricted();
    let has_plain_load =
        all.iter().any(|other| is_general(other, Op::ATOMIC_LOAD) && other.is_plain());
    (is_general(own, Op::ATOMIC_STORE) && own.is_plain() && has_plain_load).then(|| {
        let is_stronger = |other: &Mapping<'_, '_>| {
            is_general(other, Op::ATOMIC_STORE)
                && !other.is_plain()
                && (bytes(other.node), other.rule.condition)
                    == (bytes(own.node), own.rule.condition)
        };
        own.too_weak(Ordering::SeqCst, all.iter().any(is_stronger))
            .with_note("a later load, which is plain too, could overtake it")
    })
}

/// The instructions of a loop may order it by themselves, but then it would need neither fence.
fn lopsided(own: &Mapping<'_, '_>, all: &[Mapping<'_, '_>]) -> Option<Diagnostic> {
    let [before, after] =
        [own.events.first(), own.events.last()].map(|end| matches!(end, Some(Event::Fence(_))));
    let is_update = own.node.op()?.is(OpFlags::UPDATE) && !own.is_restricted();
    (is_update && before != after && is_weak(all))
        .then(|| own.too_weak(Ordering::SeqCst, false).with_note("it has a fence on one side only"))
}

fn event(op: Op, bytes: u32, orderings: &[Ordering]) -> Option<Event> {
    let own = if op.is(OpFlags::ATOMIC) { orderings.to_vec() } else { Vec::new() };
    match op {
        Op::ATOMIC_FENCE => Some(Event::Fence(orderings.to_vec())),
        _ => op.is(OpFlags::ACCESS).then_some(Event::Access { bytes, orderings: own }),
    }
}
