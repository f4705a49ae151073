//! Constants, frame objects and symbols. Their patterns depend on their values, so the decision
//! tree is run on examples.

use super::Subtarget;
use crate::model::{Model, sample_constants};
use isel_tables::{Cases, Fact, Matcher, NO_MATCH, Op, Test, TlsModel, Ty, evaluate};

#[derive(Clone, Copy)]
pub(super) struct Leaf {
    pub op: Op,
    pub ty: Ty,
    imm: i64,
    is_local: bool,
    is_function: bool,
    tls: TlsModel,
}

/// Leaves that one pattern might take, or several between them.
pub(super) struct Group {
    /// The node or fragment that matches them all.
    pub name: &'static str,
    pub is_optional: bool,
    pub examples: Vec<Leaf>,
}

pub(super) fn groups(model: &Model<'_>, subtarget: &Subtarget) -> Vec<Group> {
    let legality = &subtarget.legality;
    let plain = Leaf {
        op: Op::FRAME_INDEX,
        ty: legality.pointer,
        imm: 0,
        is_local: true,
        is_function: false,
        tls: TlsModel::NotThreadLocal,
    };
    let constants = model.rules.iter().filter(|rule| rule.source.op() == Some(Op::CONSTANT));
    let predicates: Vec<_> =
        constants.flat_map(|rule| rule.source.predicates.iter().copied()).collect();
    let mut groups = Vec::new();
    for &(ty, _) in legality.types.iter().filter(|(ty, _)| ty.is_int()) {
        let constant = |imm| Leaf { op: Op::CONSTANT, ty, imm, ..plain };
        let examples =
            sample_constants(model, ty, &predicates).iter().copied().map(constant).collect();
        groups.push(Group { name: "imm", is_optional: false, examples });
    }
    groups.push(Group { name: "frameindex", is_optional: false, examples: vec![plain] });
    let symbols = [
        ("local_symbol", true, TlsModel::NotThreadLocal),
        ("preemptible_symbol", false, TlsModel::NotThreadLocal),
        ("tls_local_exec", true, TlsModel::LocalExec),
        ("tls_initial_exec", false, TlsModel::InitialExec),
        ("tls_general_dynamic", false, TlsModel::GeneralDynamic),
    ];
    for (name, is_local, tls) in symbols {
        let is_tls = tls != TlsModel::NotThreadLocal;
        let examples = [false, !is_tls].map(|is_function| Leaf {
            op: Op::SYMBOL,
            is_local,
            is_function,
            tls,
            ..plain
        });
        groups.push(Group {
            name,
            is_optional: is_tls || !is_local && !subtarget.pic,
            examples: examples.into(),
        });
    }
    // A target may go without thread-local variables, but not without some of them.
    let is_tls = |group: &Group| group.examples[0].tls != TlsModel::NotThreadLocal;
    let names_a_model = |rule: &&crate::model::Rule<'_>| {
        let asks = |&expr: &_| model.pool.borrow().facts(expr).contains(&Fact::TlsModel);
        rule.source.predicates.iter().any(asks)
    };
    let own: Vec<_> =
        model.rules.iter().filter(names_a_model).map(|rule| model.place(rule.def)).collect();
    let tables = legality.tables;
    let is_taken = |group: &Group| {
        let rule = group.examples[0].select(subtarget, &tables.selection);
        rule.is_some_and(|rule| own.contains(&tables.rules[rule as usize].place))
    };
    if groups.iter().any(|group| is_tls(group) && is_taken(group)) {
        groups.iter_mut().filter(|group| is_tls(group)).for_each(|group| group.is_optional = false);
    }
    groups
}

impl Group {
    pub fn describe(&self) -> String {
        match self.examples[0] {
            Leaf { op: Op::CONSTANT, ty, .. } => format!("{} {ty}", self.name),
            _ => self.name.into(),
        }
    }
}

impl Leaf {
    pub fn describe(self) -> String {
        match self.op {
            Op::CONSTANT => format!("the `{}` constant {}", self.ty, self.imm),
            Op::FRAME_INDEX => "the address of a frame object".into(),
            _ if self.tls != TlsModel::NotThreadLocal => {
                format!("the address of a thread-local variable in the model {:?}", self.tls)
            }
            _ => {
                let reach = if self.is_local { "local" } else { "preemptible" };
                format!(
                    "the address of a {reach} {}",
                    if self.is_function { "function" } else { "variable" }
                )
            }
        }
    }

    /// The index of the rule that takes it.
    pub fn select(self, subtarget: &Subtarget, matcher: &Matcher) -> Option<u32> {
        let own = matcher.roots.get(self.op.index()).copied().unwrap_or(NO_MATCH);
        self.run(subtarget, matcher, own).or_else(|| self.run(subtarget, matcher, matcher.any_root))
    }

    fn run(self, subtarget: &Subtarget, matcher: &Matcher, mut at: u32) -> Option<u32> {
        let (legality, tables) = (&subtarget.legality, subtarget.legality.tables);
        let facts = |fact| match fact {
            Fact::Imm => self.imm,
            Fact::Bits => self.ty.bits().into(),
            Fact::KnownZero if self.op == Op::CONSTANT => !self.imm & self.ty.mask() as i64,
            Fact::SignBits | Fact::Align => 1,
            Fact::IsLocal => self.is_local.into(),
            Fact::IsFunction => self.is_function.into(),
            Fact::TlsModel => self.tls as i64,
            Fact::IsPic => subtarget.pic.into(),
            Fact::PointerBits => legality.pointer.bits().into(),
            Fact::Feature(feature) => subtarget.features[feature.index()].into(),
            _ => 0,
        };
        let case = |cases: Cases, key| {
            let cases = &matcher.cases[cases.start as usize..][..cases.len.into()];
            cases.iter().find(|&&(case, _)| case == key).map(|&(_, step)| step)
        };
        loop {
            let step = matcher.steps.get(at as usize)?;
            let next_if = |holds: bool| holds.then_some(at + 1);
            let next = match step.test {
                Test::Accept(rule) => return Some(rule),
                Test::SwitchType { cases, .. } => case(cases, self.ty.0),
                Test::ConstantIn { min, max, .. } => {
                    next_if(self.op == Op::CONSTANT && (min..=max).contains(&self.imm))
                }
                Test::Predicate { expr, .. } => next_if(evaluate(tables.exprs, expr, &facts) != 0),
                Test::Condition(condition) => next_if(legality.holds(condition)),
                Test::Address { mode, .. } => next_if(
                    self.select(subtarget, &tables.address_modes[usize::from(mode)].matcher)
                        .is_some(),
                ),
                _ => None,
            };
            at = next.unwrap_or(step.otherwise);
        }
    }
}
