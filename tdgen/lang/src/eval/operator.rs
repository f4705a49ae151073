//! Reading bang operators: their operands, and the types of operands and result.

use smallvec::SmallVec;

use super::resolve::Operands;
use super::value::mismatch;
use super::{Evaluator, Result, error};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::store::{Op, Ty, Val};
use crate::syntax::{CLOSE, Rule, Token};

/// The operator that is being read.
#[derive(Clone, Copy)]
struct Call {
    op: Op,
    span: Span,
    /// The type that its result is for.
    want: Option<Ty>,
}

#[derive(Clone, Copy)]
struct Operand {
    val: Val,
    ty: Option<Ty>,
    span: Span,
}

/// How many operands `op` takes.
fn arity(op: Op) -> std::ops::RangeInclusive<usize> {
    use Op::*;
    match op {
        Instances => 0..=1,
        Cast | Empty | Exists | GetDagOperator | GetDagOpName | Head | Initialized | IsA
        | ListFlatten | LogTwo | Not | Repr | Size | Tail | ToLower | ToUpper => 1..=1,
        Range => 1..=3,
        Add | And | Con | Cond | ListConcat | Mul | Or | StrConcat | Xor => 2..=usize::MAX,
        Find | Substr => 2..=3,
        Dag | Filter | Foreach | If | SetDagArg | SetDagName | Subst => 3..=3,
        Foldl => 5..=5,
        _ => 2..=2,
    }
}

impl Evaluator<'_> {
    pub(super) fn operator(&mut self, whole: Token, want: Option<Ty>) -> Result<Val> {
        use Op::*;
        let token = self.bump();
        let name = self.spelling(token);
        let op = Op::from_name(name).ok_or_else(|| {
            error("unknown-operator", token.span, format!("there is no operator `{name}`"))
                .with_suggestion(name, Op::NAMES)
        })?;
        let call = Call { op, span: whole.span, want };
        let needs_type = matches!(op, Cast | Exists | GetDagArg | Instances | IsA);
        let has_type = self.peek() == Rule::type_argument;
        if needs_type != has_type && op != GetDagOperator {
            let problem = if needs_type { "needs a" } else { "takes no" };
            return Err(error("syntax-error", token.span, format!("`{name}` {problem} `<type>`")));
        }
        // Descriptions have always been free to write it.
        if has_type && self.loader.compatible && self.spelling(self.tokens[self.at + 1]) == "code" {
            let message = "an operator cannot take the type `code`; write `string`";
            return Err(error("syntax-error", self.tokens[self.at + 1].span, message.into()));
        }
        let given = if has_type { self.type_argument()? } else { Ty::ANY_RECORD };
        match op {
            Cast | Empty | GetDagOperator | GetDagOpName | Head | Initialized | ListFlatten
            | LogTwo | Not | Repr | Size | Tail | ToLower | ToUpper => self.unary(call, given),
            IsA | Exists | Instances => self.query(call, given),
            Dag | If | SetDagArg | SetDagName | Subst => self.ternary(call),
            Find | Substr => self.string_search(call),
            Foreach | Filter => self.mapping(call),
            Foldl => self.reduction(call),
            Range => self.range_operator(call),
            Cond => self.cond(call),
            _ => self.binary(call, given),
        }
    }

    fn wrong_count(&self, call: Call, span: Span) -> Diagnostic {
        let count = match arity(call.op).into_inner() {
            (1, 1) => "1 operand".into(),
            (least, usize::MAX) => format!("{least} or more operands"),
            (least, most) if least == most => format!("{least} operands"),
            (least, most) => format!("{least} to {most} operands"),
        };
        error("operand-count", span, format!("`{}` takes {count}", call.op.name()))
    }

    fn check_operand_follows(&mut self, call: Call) -> Result<()> {
        match self.closes()? {
            true => Err(self.wrong_count(call, self.or_last_line(call.span))),
            false => Ok(()),
        }
    }

    fn operand(&mut self, call: Call, want: Option<Ty>) -> Result<Operand> {
        self.check_operand_follows(call)?;
        let (val, span) = self.spanned_value(want)?;
        Ok(Operand { val, ty: self.store.type_of(val), span })
    }

    fn end_operands(&mut self, call: Call) -> Result<()> {
        match self.closes()? {
            true => Ok(()),
            false => Err(self.wrong_count(call, self.or_next_line(self.token().span))),
        }
    }

    fn unfit(&self, call: Call, needed: &str, operand: Operand) -> Diagnostic {
        let (name, found) = (call.op.name(), self.describe(operand.val));
        mismatch(operand.span, format!("`{name}` needs {needed}, but was given {found}"))
    }

    /// [`Self::unfit`], for what llvm-tblgen notices only at the next token.
    fn unfit_late(&self, call: Call, needed: &str, operand: Operand) -> Diagnostic {
        self.unfit(call, needed, Operand { span: self.or_next_line(operand.span), ..operand })
    }

    fn check_result(&self, call: Call, ty: Ty) -> Result<()> {
        let Some(want) = call.want.filter(|&want| !self.store.converts(ty, want)) else {
            return Ok(());
        };
        let (want, name, ty) =
            (self.store.type_name(want), call.op.name(), self.store.type_name(ty));
        Err(mismatch(
            call.span,
            format!("expected a value of type `{want}`, but `{name}` gives `{ty}`"),
        ))
    }

    fn element_of(&self, operand: Operand) -> Option<Ty> {
        self.store.element_type(operand.ty?)
    }

    fn unary(&mut self, call: Call, given: Ty) -> Result<Val> {
        let operand = self.operand(call, None)?;
        let ty = match call.op {
            Op::Cast | Op::GetDagOperator => given,
            Op::GetDagOpName | Op::Repr | Op::ToLower | Op::ToUpper => Ty::STRING,
            Op::Empty | Op::Size
                if self.element_of(operand).is_none()
                    && !matches!(operand.ty, Some(Ty::STRING | Ty::DAG)) =>
            {
                return Err(self.unfit_late(call, "a string, list or dag", operand));
            }
            Op::Head | Op::Tail | Op::ListFlatten => {
                let element = match self.store.as_list(operand.val) {
                    Some(elements) => elements.first().and_then(|&first| self.store.type_of(first)),
                    None => self.element_of(operand),
                };
                let element = element
                    .ok_or_else(|| self.unfit_late(call, "a list with a first element", operand))?;
                let is_flat = self.store.element_type(element).is_none();
                let gives_list = call.op == Op::Tail || call.op == Op::ListFlatten && is_flat;
                if gives_list { self.store.list_of(element) } else { element }
            }
            _ => Ty::INT,
        };
        self.end_operands(call)?;
        self.fold_at(call.span, call.op, ty, &[operand.val])
    }

    /// `!isa`, `!exists` and `!instances`.
    fn query(&mut self, call: Call, asked: Ty) -> Result<Val> {
        let val = if call.op == Op::Instances && self.peek() == CLOSE {
            self.store.string(b".*")
        } else {
            let operand = self.operand(call, None)?;
            let is_record = operand.ty.is_some_and(|ty| self.store.classes_of(ty).is_some());
            if call.op != Op::IsA && operand.ty != Some(Ty::STRING) {
                let error = self.unfit(call, "a string", operand);
                return Err(if is_record { error.with_help("`!isa` tests a def") } else { error });
            }
            operand.val
        };
        self.end_operands(call)?;
        let (ty, extra) = match call.op {
            Op::Instances => (self.store.list_of(asked), 0),
            _ => (Ty::INT, asked.0),
        };
        self.fold(call.op, ty, &[val], extra, false).map_err(|error| self.blame(error, call.span))
    }

    fn binary(&mut self, call: Call, given: Ty) -> Result<Val> {
        use Op::*;
        let op = call.op;
        let (result, mut expected) = match op {
            Con | SetDagOperator | SetDagOpName => (Some(Ty::DAG), Some(Ty::DAG)),
            GetDagArg => (Some(given), Some(Ty::DAG)),
            GetDagName => (Some(Ty::STRING), Some(Ty::DAG)),
            Match => (Some(Ty::BIT), Some(Ty::STRING)),
            Eq | Ne | Le | Lt | Ge | Gt => (Some(Ty::BIT), None),
            ListConcat | ListRemove => (None, call.want),
            ListSplat => (None, None),
            StrConcat => (Some(Ty::STRING), Some(Ty::STRING)),
            Interleave => (Some(Ty::STRING), None),
            _ => (Some(Ty::INT), Some(Ty::INT)),
        };
        result.map_or(Ok(()), |result| self.check_result(call, result))?;
        let mut operands = Operands::new();
        while !self.closes()? {
            let operand = self.operand(call, expected)?;
            let Some(ty) = operand.ty else {
                return Err(self.unfit(
                    call,
                    "a value with a type",
                    Operand { span: call.span, ..operand },
                ));
            };
            let common = match expected {
                None => self.check_free_operand(call, operands.len(), operand, ty).map(|()| ty)?,
                Some(expected) => self.store.common_type(expected, ty).ok_or_else(|| {
                    let needed = format!("a value of type `{}`", self.store.type_name(expected));
                    self.unfit(call, &needed, operand)
                })?,
            };
            operands.push(operand.val);
            expected = match op {
                ListSplat | Interleave | GetDagArg => None,
                SetDagOperator => Some(Ty::ANY_RECORD),
                SetDagOpName => Some(Ty::STRING),
                GetDagName | Add | Sub | Mul | Div | And | Or | Xor | Shl | Sra | Srl => {
                    Some(Ty::INT)
                }
                _ => Some(common),
            };
        }
        if !arity(op).contains(&operands.len()) {
            return Err(self.wrong_count(call, call.span));
        }
        let ty = result.or(expected).unwrap_or_else(|| {
            let element = self.store.type_of(operands[0]).unwrap_or(Ty::INT);
            self.store.list_of(element)
        });
        let mut right = operands[operands.len() - 1];
        for &left in operands.iter().rev().skip(1) {
            right = self.fold_at(call.span, op, ty, &[left, right])?;
            self.check_limits()?;
        }
        Ok(right)
    }

    /// Checks an operand whose type does not follow from the operator or an earlier operand.
    fn check_free_operand(&mut self, call: Call, index: usize, it: Operand, ty: Ty) -> Result<()> {
        let is_ordered = ty == Ty::STRING || self.store.converts(ty, Ty::INT);
        let element = self.element_of(it);
        let (fits, needed) = match (call.op, index) {
            (Op::ListConcat | Op::ListRemove, _) => (element.is_some(), "a list"),
            (Op::ListSplat, 0) => {
                let list = self.store.list_of(ty);
                return self.check_result(call, list);
            }
            (Op::ListSplat, _) => (ty == Ty::INT, "an `int` count"),
            (Op::Interleave, 0) => {
                let fits = |ty| ty == Ty::STRING || self.store.converts(ty, Ty::INT);
                (element.is_some_and(fits), "a list of strings or numbers")
            }
            (Op::Interleave, _) => (ty == Ty::STRING, "a string"),
            (Op::Eq | Op::Ne, _) => {
                (is_ordered || self.store.classes_of(ty).is_some(), "a number, string or def")
            }
            _ => (is_ordered, "a number or string"),
        };
        if fits { Ok(()) } else { Err(self.unfit(call, needed, it)) }
    }

    fn ternary(&mut self, call: Call) -> Result<Val> {
        let want = call.want.filter(|_| matches!(call.op, Op::If | Op::Subst));
        let first = self.operand(call, None)?;
        let (second, third) = (self.operand(call, want)?, self.operand(call, want)?);
        self.end_operands(call)?;
        let ty = match call.op {
            Op::If => self.branch_type(call, &[second, third])?,
            Op::Subst => {
                third.ty.ok_or_else(|| self.unfit_late(call, "a value with a type", third))?
            }
            Op::Dag if self.element_of(second).is_none() && second.ty.or(third.ty) == second.ty => {
                return Err(self.unfit(call, "a list of arguments", second));
            }
            Op::Dag if third.ty.is_some() && self.element_of(third) != Some(Ty::STRING) => {
                return Err(self.unfit(call, "a list of names", third));
            }
            Op::SetDagArg | Op::SetDagName if !matches!(second.ty, Some(Ty::INT | Ty::STRING)) => {
                return Err(self.unfit(call, "a position or a name", second));
            }
            Op::SetDagName if third.ty.is_some_and(|ty| ty != Ty::STRING) => {
                return Err(self.unfit(call, "a string", third));
            }
            _ => Ty::DAG,
        };
        self.fold_at(call.span, call.op, ty, &[first.val, second.val, third.val])
    }

    /// The type that the branches of `!if` or `!cond` share.
    fn branch_type(&mut self, call: Call, branches: &[Operand]) -> Result<Ty> {
        let mut common = None;
        for &branch in branches {
            let Some(ty) = branch.ty else { continue };
            let so_far = common.unwrap_or(ty);
            common = Some(self.store.common_type(so_far, ty).ok_or_else(|| {
                let needed =
                    format!("branches of one type, here `{}`", self.store.type_name(so_far));
                self.unfit_late(call, &needed, branch)
            })?);
        }
        common.ok_or_else(|| {
            let message = format!("`{}` needs a branch that is not `?`", call.op.name());
            mismatch(self.or_next_line(call.span), message)
        })
    }

    fn cond(&mut self, call: Call) -> Result<Val> {
        let (mut operands, mut branches) = (Operands::new(), SmallVec::<[Operand; 4]>::new());
        while !self.closes()? {
            let condition = self.value(None)?;
            let branch = self.operand(call, call.want)?;
            operands.extend([condition, branch.val]);
            branches.push(branch);
        }
        let ty = self.branch_type(call, &branches)?;
        self.fold_at(call.span, Op::Cond, ty, &operands)
    }

    /// `!substr` and `!find`, whose last operand is optional.
    fn string_search(&mut self, call: Call) -> Result<Val> {
        let (result, second, default) = match call.op {
            Op::Substr => (Ty::STRING, Ty::INT, i64::MAX),
            _ => (Ty::INT, Ty::STRING, 0),
        };
        let mut operands = [Val::UNSET, Val::UNSET, self.store.int(default)];
        for (index, ty) in [Ty::STRING, second, Ty::INT].into_iter().enumerate() {
            if index == 2 && self.peek() == CLOSE {
                break;
            }
            let operand = self.operand(call, None)?;
            if operand.ty.is_some_and(|found| found != ty) {
                let needed = if ty == Ty::INT { "an `int`" } else { "a string" };
                return Err(self.unfit(call, needed, operand));
            }
            operands[index] = operand.val;
        }
        self.end_operands(call)?;
        self.check_result(call, result)?;
        self.fold_at(call.span, call.op, result, &operands)
    }

    fn range_operator(&mut self, call: Call) -> Result<Val> {
        let mut given = SmallVec::<[Operand; 3]>::new();
        while given.is_empty() || given.len() < 3 && self.peek() != CLOSE {
            given.push(self.operand(call, None)?);
        }
        self.end_operands(call)?;
        if let [list] = &mut given[..]
            && self.element_of(*list).is_some()
        {
            list.val = self.fold_at(call.span, Op::Size, Ty::INT, &[list.val])?;
        } else if let Some(&other) = given.iter().find(|operand| operand.ty != Some(Ty::INT)) {
            return Err(self.unfit(call, "`int`s, or one list", other));
        }
        let mut operands = [0, 0, 1].map(Val::small);
        for (slot, operand) in operands[usize::from(given.len() == 1)..].iter_mut().zip(given) {
            *slot = operand.val;
        }
        let ty = self.store.list_of(Ty::INT);
        self.fold_at(call.span, Op::Range, ty, &operands)
    }

    fn iteration_name(&mut self, call: Call) -> Result<crate::store::Sym> {
        self.check_operand_follows(call)?;
        let token = self.token();
        let is_suffixed = matches!(
            self.tokens[self.at + 1].rule,
            Rule::arguments | Rule::dot | Rule::hash | Rule::slice | Rule::bit_range
        );
        if token.rule != Rule::name || is_suffixed {
            let message = format!("`{}` needs a plain name for its variable", call.op.name());
            return Err(error("syntax-error", token.span, message));
        }
        let (name, span) = self.new_name()?;
        if self.record_has(name) {
            return Err(self.duplicate("a field or iteration variable", name, span, None));
        }
        Ok(name)
    }

    /// `!foreach` and `!filter`.
    fn mapping(&mut self, call: Call) -> Result<Val> {
        let name = self.iteration_name(call)?;
        let sequence = self.operand(call, None)?;
        let is_dag = call.op == Op::Foreach && sequence.ty == Some(Ty::DAG);
        let element = if is_dag { sequence.ty } else { self.element_of(sequence) };
        let needed = if call.op == Op::Foreach { "a list or dag" } else { "a list" };
        let element = element.ok_or_else(|| self.unfit_late(call, needed, sequence))?;
        let mut want = call.want.and_then(|want| self.store.element_type(want));
        if is_dag || want.is_none() {
            self.check_result(call, sequence.ty.unwrap_or(element))?;
        } else if call.op == Op::Filter {
            want = Some(Ty::INT);
        }
        let variable = self.loop_variable(name, element);
        self.check_operand_follows(call)?;
        let body = self.iteration_body(&[variable], want)?;
        self.end_operands(call)?;
        let ty = match self.store.type_of(body) {
            _ if is_dag => Ty::DAG,
            _ if call.op == Op::Filter => self.store.list_of(element),
            Some(ty) => self.store.list_of(ty),
            None => {
                let message = "`!foreach` needs an expression with a type, not `?`".into();
                return Err(mismatch(self.or_next_line(call.span), message));
            }
        };
        self.fold_at(call.span, call.op, ty, &[variable, sequence.val, body])
    }

    /// `!foldl(start, list, total, each, expression)`
    fn reduction(&mut self, call: Call) -> Result<Val> {
        let start = self.operand(call, None)?;
        let ty = start.ty.ok_or_else(|| self.unfit_late(call, "a start with a type", start))?;
        let list = self.operand(call, None)?;
        let element = self.element_of(list).ok_or_else(|| self.unfit_late(call, "a list", list))?;
        let (total, each) = (self.iteration_name(call)?, self.iteration_name(call)?);
        if total == each {
            let span = self.tokens[self.at - 1].span;
            return Err(self.duplicate("an iteration variable", each, span, None));
        }
        let variables = [self.loop_variable(total, ty), self.loop_variable(each, element)];
        self.check_operand_follows(call)?;
        let first = self.token().span;
        let body = self.iteration_body(&variables, None)?;
        if self.store.type_of(body) != Some(ty) {
            let needed =
                format!("an expression of its start's type, `{}`", self.store.type_name(ty));
            let body = Operand { val: body, ty: None, span: self.since(first) };
            return Err(self.unfit_late(call, &needed, body));
        }
        self.end_operands(call)?;
        self.fold_at(
            call.span,
            Op::Foldl,
            ty,
            &[start.val, list.val, variables[0], variables[1], body],
        )
    }
}
