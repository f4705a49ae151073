//! Predicates and transforms: a closed subset of Rust, compiled to shared, folded expressions.

use isel_tables::{Binary, ConditionId, Expr, ExprId, Fact, Unary};
use rustc_hash::FxHashMap;
use tdgen_lang::Def;

/// Every expression and condition of a description. Equal ones have equal numbers.
pub(crate) struct Pool<'r> {
    exprs: Vec<Expr>,
    /// How many steps evaluating each one may take.
    sizes: Vec<u32>,
    numbers: FxHashMap<Expr, ExprId>,
    /// Each condition's terms, sorted, and their conjunction.
    conditions: Vec<(Vec<ExprId>, ExprId)>,
    /// `None` for a `Predicate` with a mistake.
    pub predicates: FxHashMap<Def<'r>, Option<ExprId>>,
    /// The numbers ran out, so some expressions are wrong.
    pub overflowed: bool,
}

impl Pool<'_> {
    pub fn new() -> Self {
        let mut pool = Self {
            exprs: Vec::new(),
            sizes: Vec::new(),
            numbers: FxHashMap::default(),
            conditions: Vec::new(),
            predicates: FxHashMap::default(),
            overflowed: false,
        };
        pool.condition(Vec::new());
        pool
    }

    pub fn exprs(&self) -> &[Expr] {
        &self.exprs
    }

    pub fn size(&self, id: ExprId) -> u32 {
        self.sizes[id.index()]
    }

    fn add(&mut self, expr: Expr) -> ExprId {
        if let Some(&id) = self.numbers.get(&expr) {
            return id;
        }
        let Ok(number) = u16::try_from(self.exprs.len()) else {
            self.overflowed = true;
            return ExprId(0);
        };
        let size = children(expr).fold(1, |sum: u32, child| sum.saturating_add(self.size(child)));
        self.exprs.push(expr);
        self.sizes.push(size);
        self.numbers.insert(expr, ExprId(number));
        ExprId(number)
    }

    pub fn constant(&mut self, value: i64) -> ExprId {
        self.add(Expr::Const(value))
    }

    pub fn fact(&mut self, fact: Fact) -> ExprId {
        self.add(Expr::Fact(fact))
    }

    pub fn as_constant(&self, id: ExprId) -> Option<i64> {
        if let Expr::Const(value) = self.exprs[id.index()] { Some(value) } else { None }
    }

    pub fn unary(&mut self, op: Unary, a: ExprId) -> ExprId {
        match self.as_constant(a) {
            Some(a) => self.constant(op.apply(a)),
            None => self.add(Expr::Unary(op, a)),
        }
    }

    pub fn binary(&mut self, op: Binary, a: ExprId, b: ExprId) -> ExprId {
        match (self.as_constant(a), op, self.as_constant(b)) {
            (Some(a), _, Some(b)) => self.constant(op.apply(a, b)),
            (_, Binary::SignExtend | Binary::ZeroExtend, Some(64)) => a,
            _ => self.add(Expr::Binary(op, a, b)),
        }
    }

    pub fn with_constant(&mut self, op: Binary, a: ExprId, b: i64) -> ExprId {
        let b = self.constant(b);
        self.binary(op, a, b)
    }

    pub fn choose(&mut self, test: ExprId, yes: ExprId, no: ExprId) -> ExprId {
        match self.as_constant(test) {
            Some(0) => no,
            Some(_) => yes,
            None if yes == no => yes,
            None => self.add(Expr::If(test, yes, no)),
        }
    }

    pub fn and(&mut self, a: ExprId, b: ExprId) -> ExprId {
        let no = self.constant(0);
        if self.as_constant(b) == Some(1) { a } else { self.choose(a, b, no) }
    }

    pub fn or(&mut self, a: ExprId, b: ExprId) -> ExprId {
        let yes = self.constant(1);
        self.choose(a, yes, b)
    }

    /// The facts that an expression asks for, each once.
    pub fn facts(&self, id: ExprId) -> Vec<Fact> {
        let (mut facts, mut pending) = (Vec::new(), vec![id]);
        while let Some(id) = pending.pop() {
            match self.exprs[id.index()] {
                Expr::Fact(fact) if !facts.contains(&fact) => facts.push(fact),
                expr => pending.extend(children(expr)),
            }
        }
        facts
    }

    /// The constants that an expression mentions.
    pub fn constants(&self, id: ExprId) -> Vec<i64> {
        let (mut constants, mut pending) = (Vec::new(), vec![id]);
        while let Some(id) = pending.pop() {
            constants.extend(self.as_constant(id));
            pending.extend(children(self.exprs[id.index()]));
        }
        constants
    }

    /// The operands of an expression's outermost `&&`s.
    pub fn conjuncts(&self, id: ExprId) -> Vec<ExprId> {
        match self.exprs[id.index()] {
            Expr::If(a, b, no) if self.as_constant(no) == Some(0) => {
                [self.conjuncts(a), self.conjuncts(b)].concat()
            }
            Expr::Const(1) => Vec::new(),
            _ => vec![id],
        }
    }

    /// The least and greatest `Imm` for which a comparison holds, if it holds for all between.
    pub fn range(&self, id: ExprId) -> Option<(i64, i64)> {
        let Expr::Binary(op, a, b) = self.exprs[id.index()] else { return None };
        let imm = Expr::Fact(Fact::Imm);
        let is_imm = |id: ExprId| self.exprs[id.index()] == imm;
        match (op, self.exprs[a.index()], self.exprs[b.index()]) {
            (Binary::Eq, _, Expr::Const(value)) if is_imm(a) => Some((value, value)),
            (Binary::Le, _, Expr::Const(max)) if is_imm(a) => Some((i64::MIN, max)),
            (Binary::Lt, _, Expr::Const(end)) if is_imm(a) => Some((i64::MIN, end.checked_sub(1)?)),
            (Binary::Le, Expr::Const(min), _) if is_imm(b) => Some((min, i64::MAX)),
            (Binary::Lt, Expr::Const(below), _) if is_imm(b) => {
                Some((below.checked_add(1)?, i64::MAX))
            }
            (Binary::UnsignedLt, _, Expr::Const(end @ 1..)) if is_imm(a) => Some((0, end - 1)),
            _ => None,
        }
    }

    pub fn condition(&mut self, terms: Vec<ExprId>) -> ConditionId {
        let mut terms: Vec<_> = terms.into_iter().flat_map(|term| self.conjuncts(term)).collect();
        terms.sort();
        terms.dedup();
        let known = self.conditions.iter().position(|(known, _)| *known == terms);
        let number = known.unwrap_or_else(|| {
            let always = self.constant(1);
            let all = terms.iter().fold(always, |all, &term| self.and(all, term));
            self.conditions.push((terms, all));
            self.conditions.len() - 1
        });
        self.overflowed |= number > u16::MAX.into();
        ConditionId(number as u16)
    }

    pub fn both(&mut self, a: ConditionId, b: ConditionId) -> ConditionId {
        match (a, b) {
            (ConditionId::ALWAYS, other) | (other, ConditionId::ALWAYS) => other,
            _ => self.condition([self.terms(a), self.terms(b)].concat()),
        }
    }

    pub fn terms(&self, condition: ConditionId) -> &[ExprId] {
        &self.conditions[condition.index()].0
    }

    pub fn conditions(&self) -> impl Iterator<Item = ExprId> {
        self.conditions.iter().map(|&(_, all)| all)
    }

    pub fn condition_expr(&self, condition: ConditionId) -> ExprId {
        self.conditions[condition.index()].1
    }
}

fn children(expr: Expr) -> impl Iterator<Item = ExprId> {
    let children = match expr {
        Expr::Const(_) | Expr::Fact(_) => [None; 3],
        Expr::Unary(_, a) => [Some(a), None, None],
        Expr::Binary(_, a, b) => [Some(a), Some(b), None],
        Expr::If(a, b, c) => [Some(a), Some(b), Some(c)],
    };
    children.into_iter().flatten()
}
