//! Which conditions can hold together.

use super::{Architecture, Model};
use isel_tables::{self as tables, ConditionId, Fact, FeatureId, Ty, evaluate};

/// Conditions over more free features than this are not compared.
const MAX_FREE_FEATURES: usize = 10;

impl Model<'_> {
    /// Whether an architecture turns the feature on, so that `-mattr` has no say.
    pub fn is_mode(&self, feature: FeatureId) -> bool {
        self.architectures.iter().any(|(_, mode)| mode.features.contains(&feature))
    }

    /// Whether some subtarget meets `condition`. When in doubt, it says yes.
    pub fn is_possible(&self, condition: ConditionId) -> bool {
        condition == ConditionId::ALWAYS || self.can_differ(condition, None)
    }

    /// Whether every subtarget that meets `premise` meets `conclusion`. When in doubt, it says no.
    pub fn implies(&self, premise: ConditionId, conclusion: ConditionId) -> bool {
        conclusion == ConditionId::ALWAYS
            || premise == conclusion
            || !self.can_differ(premise, Some(conclusion))
    }

    fn can_differ(&self, holds: ConditionId, fails: Option<ConditionId>) -> bool {
        let pool = self.pool.borrow();
        let (holds, fails) = (pool.condition_expr(holds), fails.map(|id| pool.condition_expr(id)));
        let mut free = pool.facts(holds);
        for fact in fails.map(|expr| pool.facts(expr)).unwrap_or_default() {
            if !free.contains(&fact) {
                free.push(fact);
            }
        }
        free.retain(|&fact| match fact {
            Fact::Feature(feature) => !self.is_mode(feature),
            _ => fact == Fact::IsPic,
        });
        let differs = |mode: &Architecture<'_>, choice: u32| {
            let chosen =
                || (0..free.len()).filter(|bit| choice >> bit & 1 != 0).map(|bit| free[bit]);
            let gives = |given: Fact, wanted: Fact| match (given, wanted) {
                (Fact::Feature(given), Fact::Feature(wanted)) if given != wanted => {
                    self.features[given.index()].implies.contains(&wanted)
                }
                _ => given == wanted,
            };
            let facts = |fact| match fact {
                Fact::PointerBits => mode.pointer.bits().into(),
                Fact::Feature(feature) if mode.features.contains(&feature) => 1,
                _ => chosen().any(|given| gives(given, fact)).into(),
            };
            let value = |expr| evaluate(pool.exprs(), expr, &facts) != 0;
            value(holds) && !fails.is_some_and(value)
        };
        free.len() > MAX_FREE_FEATURES
            || self
                .architectures
                .iter()
                .any(|(_, mode)| (0..1 << free.len()).any(|choice| differs(mode, choice)))
    }

    /// The pointer types of the architectures, each once.
    pub fn pointer_types(&self) -> Vec<Ty> {
        let mut types = Vec::new();
        for (_, mode) in &self.architectures {
            if !types.contains(&mode.pointer) {
                types.push(mode.pointer);
            }
        }
        types
    }

    /// The condition that pointers have this type.
    pub fn has_pointers(&self, pointer: Ty) -> ConditionId {
        if self.architectures.iter().all(|(_, mode)| mode.pointer == pointer) {
            return ConditionId::ALWAYS;
        }
        let mut pool = self.pool.borrow_mut();
        let bits = pool.fact(Fact::PointerBits);
        let test = pool.with_constant(tables::Binary::Eq, bits, pointer.bits().into());
        pool.condition(vec![test])
    }

    /// The predicates in a field of the `Target`, which never hold if it is unset.
    pub(crate) fn condition_or_never(&self, field: &str) -> ConditionId {
        let listed: Option<Vec<_>> = self.check(self.target, self.target.get(field)).flatten();
        if let Some(predicates) = listed {
            return self.condition(&predicates);
        }
        let mut pool = self.pool.borrow_mut();
        let no = pool.constant(0);
        pool.condition(vec![no])
    }
}
