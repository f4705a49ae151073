//! Reads an expression with syn. Values are `i64` until a cast gives them another Rust type, and
//! then behave as that type does, except that arithmetic always wraps.

use super::pool::Pool;
use super::{Model, Result, field_span};
use isel_tables::{Binary, ExprId, Fact, FeatureId, Unary};
use quote::ToTokens;
use std::mem::replace;
use syn::parse::{ParseStream, Parser};
use syn::{BinOp, Expr, Lit, Pat, RangeLimits, Stmt, UnOp};
use tdgen_lang::{Def, Diagnostic, Span};

/// These bound the recursion of parsing and of evaluation.
const MAX_LENGTH: usize = 4000;
const MAX_NESTING: usize = 48;
const MAX_STEPS: u32 = 4000;
/// Of the description's own functions, in one expression. It also ends one that calls itself.
const MAX_CALLS: u32 = 16;

/// What an expression may ask about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    Subtarget,
    Node,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Bool,
    /// A literal or a small count, which takes the type of what it meets.
    Open,
    Int {
        bits: i64,
        signed: bool,
    },
}

const I64: Kind = Kind::Int { bits: 64, signed: true };
const U64: Kind = Kind::Int { bits: 64, signed: false };

#[derive(Clone, Copy)]
struct Typed(ExprId, Kind);

const FACTS: [(&str, Fact, Kind); 15] = [
    ("IsPic", Fact::IsPic, Kind::Bool),
    ("PointerBits", Fact::PointerBits, Kind::Open),
    ("Imm", Fact::Imm, I64),
    ("Bits", Fact::Bits, Kind::Open),
    ("KnownZero", Fact::KnownZero, I64),
    ("SignBits", Fact::SignBits, Kind::Open),
    ("Align", Fact::Align, Kind::Open),
    ("AddrSpace", Fact::AddrSpace, Kind::Open),
    ("IsVolatile", Fact::IsVolatile, Kind::Bool),
    ("Ordering", Fact::Ordering, Kind::Open),
    ("IsLocal", Fact::IsLocal, Kind::Bool),
    ("IsFar", Fact::IsFar, Kind::Bool),
    ("AvoidsPlt", Fact::AvoidsPlt, Kind::Bool),
    ("IsFunction", Fact::IsFunction, Kind::Bool),
    ("TlsModel", Fact::TlsModel, Kind::Open),
];
/// How many of the [`FACTS`] are about the subtarget.
const SUBTARGET_FACTS: usize = 2;

const ORDERINGS: [&str; 6] = ["NotAtomic", "Monotonic", "Acquire", "Release", "AcqRel", "SeqCst"];
const TLS_MODELS: [&str; 4] = ["NotThreadLocal", "GeneralDynamic", "InitialExec", "LocalExec"];

const FUNCTIONS: [&str; 12] = [
    "isInt",
    "isUInt",
    "isShiftedInt",
    "isShiftedUInt",
    "isPowerOf2_32",
    "isPowerOf2_64",
    "is_int",
    "is_uint",
    "is_shifted_int",
    "is_shifted_uint",
    "sign_extend",
    "zero_extend",
];

pub(crate) fn compile(model: &Model<'_>, text: &str, scope: Scope, span: Span) -> Result<ExprId> {
    let statements = parse(text, span)?;
    let pool = &mut *model.pool.borrow_mut();
    let mut reader = Reader { model, pool, scope, span, locals: Vec::new(), calls: 0 };
    let Typed(id, _) = reader.block(&statements)?;
    if pool.size(id) > MAX_STEPS {
        let message = format!("this expression takes more than {MAX_STEPS} steps");
        return Err(Diagnostic::error("bad-expression", message).at(span));
    }
    Ok(id)
}

fn parse(text: &str, span: Span) -> Result<Vec<Stmt>> {
    let error = |message| Diagnostic::error("bad-expression", message).at(span);
    if text.len() > MAX_LENGTH || nesting(text) > MAX_NESTING {
        let limits = format!("{MAX_LENGTH} characters and {MAX_NESTING} levels");
        return Err(error(format!("this expression is beyond the limits of {limits}")));
    }
    // LLVM's spellings become Rust's: isInt<8>(Imm), Subtarget->hasFoo().
    let rust = FUNCTIONS.iter().fold(text.replace("->", "."), |text, name| {
        text.replace(&format!("{name}<"), &format!("{name}::<"))
    });
    syn::Block::parse_within.parse_str(&rust).map_err(|cause| {
        error(format!("`{}` is not an expression: {cause}", text.trim()))
            .with_note("expressions are written in a subset of Rust, not in C++")
    })
}

/// The depth of brackets, plus the longest run of prefix operators.
fn nesting(text: &str) -> usize {
    let (mut depth, mut run, mut deepest) = (0_usize, 0, 0);
    for c in text.chars().filter(|c| !c.is_whitespace()) {
        match c {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        run = if "-!*&|".contains(c) { run + 1 } else { 0 };
        deepest = deepest.max(depth + run);
    }
    deepest
}

struct Reader<'a, 'r> {
    model: &'a Model<'r>,
    pool: &'a mut Pool<'r>,
    scope: Scope,
    span: Span,
    locals: Vec<(String, Typed)>,
    calls: u32,
}

impl Reader<'_, '_> {
    fn unsupported<T>(&self, what: &impl ToTokens) -> Result<T> {
        let message = format!("`{}` is not supported in an expression", what.to_token_stream());
        Err(Diagnostic::error("bad-expression", message).at(self.span))
    }

    fn block(&mut self, statements: &[Stmt]) -> Result<Typed> {
        let Some((last, lets)) = statements.split_last() else {
            return Err(Diagnostic::error("bad-expression", "this has no value").at(self.span));
        };
        let outer = self.locals.len();
        for statement in lets {
            let Stmt::Local(local) = statement else { return self.unsupported(statement) };
            let (Pat::Ident(name), Some(init)) = (&local.pat, &local.init) else {
                return self.unsupported(statement);
            };
            let value = self.value(&init.expr)?;
            self.locals.push((name.ident.to_string(), value));
        }
        let value = match last {
            Stmt::Expr(Expr::Return(syn::ExprReturn { expr: Some(value), .. }), _)
                if outer == 0 =>
            {
                self.value(value)
            }
            Stmt::Expr(value, None) => self.value(value),
            Stmt::Macro(call) => self.matches(&call.mac),
            _ => self.unsupported(last),
        };
        self.locals.truncate(outer);
        value
    }

    fn value(&mut self, expr: &Expr) -> Result<Typed> {
        match expr {
            Expr::Paren(inner) => self.value(&inner.expr),
            Expr::Reference(inner) => self.value(&inner.expr),
            Expr::Block(inner) => self.block(&inner.block.stmts),
            Expr::Lit(literal) => self.literal(&literal.lit),
            Expr::Path(path) => self.path(&path.path),
            Expr::Macro(call) => self.matches(&call.mac),
            Expr::Call(call) => self.function(call),
            Expr::MethodCall(call) => self.method(call),
            Expr::Unary(unary) => {
                let Typed(a, kind) = self.value(&unary.expr)?;
                let op = match (unary.op, kind) {
                    (UnOp::Not(_), Kind::Bool) => Unary::Not,
                    (UnOp::Not(_), _) => Unary::Complement,
                    (UnOp::Neg(_), _) => Unary::Negate,
                    _ => return self.unsupported(expr),
                };
                let result = self.pool.unary(op, a);
                Ok(self.wrap(result, kind))
            }
            Expr::Binary(binary) => {
                let (a, b) = (self.value(&binary.left)?, self.value(&binary.right)?);
                self.operator(binary.op, a, b).map_or_else(|| self.unsupported(expr), Ok)
            }
            Expr::Cast(cast) => {
                let Typed(a, _) = self.value(&cast.expr)?;
                match integer_kind(&cast.ty.to_token_stream().to_string()) {
                    Some(kind) => Ok(self.wrap(a, kind)),
                    None => self.unsupported(expr),
                }
            }
            Expr::If(choice) => {
                let Some((_, otherwise)) = &choice.else_branch else {
                    return self.unsupported(expr);
                };
                let test = self.value(&choice.cond)?;
                let (yes, no) = (self.block(&choice.then_branch.stmts)?, self.value(otherwise)?);
                Ok(Typed(self.pool.choose(test.0, yes.0, no.0), common(yes.1, no.1)))
            }
            Expr::Match(choice) => {
                let subject = self.value(&choice.expr)?;
                let Some((last, arms)) = choice.arms.split_last() else {
                    return self.unsupported(expr);
                };
                if !matches!(last.pat, Pat::Wild(_)) {
                    let message = "a `match` must end with a `_` arm";
                    return Err(Diagnostic::error("bad-expression", message).at(self.span));
                }
                arms.iter().rev().try_fold(self.value(&last.body)?, |no, arm| {
                    let (test, yes) = (self.fits(subject, &arm.pat)?, self.value(&arm.body)?);
                    Ok(Typed(self.pool.choose(test, yes.0, no.0), common(yes.1, no.1)))
                })
            }
            _ => self.unsupported(expr),
        }
    }

    fn literal(&mut self, literal: &Lit) -> Result<Typed> {
        match literal {
            Lit::Bool(truth) => Ok(Typed(self.pool.constant(truth.value.into()), Kind::Bool)),
            Lit::Int(int) if let Ok(value) = int.base10_parse::<u64>() => {
                let kind = integer_kind(int.suffix()).unwrap_or(Kind::Open);
                let value = self.pool.constant(value as i64);
                Ok(self.wrap(value, kind))
            }
            _ => self.unsupported(literal),
        }
    }

    fn path(&mut self, path: &syn::Path) -> Result<Typed> {
        let names: Vec<_> = path.segments.iter().map(|part| part.ident.to_string()).collect();
        match &names.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            [name] | ["Ordering" | "TlsModel", name] => self.name(name),
            [ty, limit @ ("MIN" | "MAX")]
                if let Some(kind @ Kind::Int { bits, signed }) = integer_kind(ty) =>
            {
                let min = if signed { -1 << (bits - 1) } else { 0 };
                let value = self.pool.constant(if *limit == "MIN" { min } else { !min });
                Ok(self.wrap(value, kind))
            }
            _ => self.unsupported(path),
        }
    }

    fn name(&mut self, name: &str) -> Result<Typed> {
        if let Some((_, value)) = self.locals.iter().rfind(|(local, _)| local == name) {
            return Ok(*value);
        }
        let features = &self.model.features;
        let feature = features.iter().position(|feature| feature.field_name == name);
        if let Some(index) = feature {
            return Ok(Typed(self.pool.fact(Fact::Feature(FeatureId(index as u16))), Kind::Bool));
        }
        let facts = if self.scope == Scope::Node { &FACTS[..] } else { &FACTS[..SUBTARGET_FACTS] };
        if let Some(&(_, fact, kind)) = facts.iter().find(|(known, ..)| *known == name) {
            return Ok(Typed(self.pool.fact(fact), kind));
        }
        let position = |names: &[&str]| names.iter().position(|&known| known == name);
        if let Some(value) = position(&ORDERINGS).or(position(&TLS_MODELS)) {
            return Ok(Typed(self.pool.constant(value as i64), Kind::Open));
        }
        let message = match self.scope {
            Scope::Subtarget => format!("`{name}` is not a feature, `IsPic` or `PointerBits`"),
            Scope::Node => format!("`{name}` is not a feature, or a fact such as `Imm`"),
        };
        let known = features.iter().map(|feature| feature.field_name);
        let known = known.chain(facts.iter().map(|fact| fact.0)).chain(ORDERINGS).chain(TLS_MODELS);
        Err(Diagnostic::error("unknown-name", message).at(self.span).with_suggestion(name, known))
    }

    fn wrap(&mut self, value: ExprId, kind: Kind) -> Typed {
        let Kind::Int { bits, signed } = kind else { return Typed(value, kind) };
        let op = if signed { Binary::SignExtend } else { Binary::ZeroExtend };
        Typed(self.pool.with_constant(op, value, bits), kind)
    }

    fn arithmetic(&mut self, op: Binary, a: Typed, b: Typed) -> Typed {
        let shifts = matches!(op, Binary::Shl | Binary::Shr);
        let kind = match if shifts { a.1 } else { common(a.1, b.1) } {
            Kind::Bool if !matches!(op, Binary::And | Binary::Or | Binary::Xor) => Kind::Open,
            kind => kind,
        };
        let op = if op == Binary::Shr && kind == U64 { Binary::UnsignedShr } else { op };
        let result = self.pool.binary(op, a.0, b.0);
        self.wrap(result, kind)
    }

    fn less(&mut self, a: Typed, b: Typed, or_equal: bool) -> ExprId {
        match (common(a.1, b.1) == U64, or_equal) {
            (false, false) => self.pool.binary(Binary::Lt, a.0, b.0),
            (false, true) => self.pool.binary(Binary::Le, a.0, b.0),
            (true, false) => self.pool.binary(Binary::UnsignedLt, a.0, b.0),
            (true, true) => {
                let greater = self.pool.binary(Binary::UnsignedLt, b.0, a.0);
                self.pool.unary(Unary::Not, greater)
            }
        }
    }

    fn truth(&mut self, Typed(value, kind): Typed) -> ExprId {
        if kind == Kind::Bool { value } else { self.pool.with_constant(Binary::Ne, value, 0) }
    }

    fn operator(&mut self, op: BinOp, a: Typed, b: Typed) -> Option<Typed> {
        let test = match op {
            BinOp::And(_) | BinOp::Or(_) => {
                let (a, b) = (self.truth(a), self.truth(b));
                if let BinOp::And(_) = op { self.pool.and(a, b) } else { self.pool.or(a, b) }
            }
            BinOp::Eq(_) => self.pool.binary(Binary::Eq, a.0, b.0),
            BinOp::Ne(_) => self.pool.binary(Binary::Ne, a.0, b.0),
            BinOp::Lt(_) => self.less(a, b, false),
            BinOp::Le(_) => self.less(a, b, true),
            BinOp::Gt(_) => self.less(b, a, false),
            BinOp::Ge(_) => self.less(b, a, true),
            _ => {
                let is_signed = common(a.1, b.1) != U64;
                let op = match op {
                    BinOp::Add(_) => Binary::Add,
                    BinOp::Sub(_) => Binary::Sub,
                    BinOp::Mul(_) => Binary::Mul,
                    BinOp::Div(_) if is_signed => Binary::Div,
                    BinOp::Rem(_) if is_signed => Binary::Rem,
                    BinOp::BitAnd(_) => Binary::And,
                    BinOp::BitOr(_) => Binary::Or,
                    BinOp::BitXor(_) => Binary::Xor,
                    BinOp::Shl(_) => Binary::Shl,
                    BinOp::Shr(_) => Binary::Shr,
                    _ => return None,
                };
                return Some(self.arithmetic(op, a, b));
            }
        };
        Some(Typed(test, Kind::Bool))
    }

    fn within(&mut self, subject: Typed, range: &syn::ExprRange) -> Result<ExprId> {
        let mut test = self.pool.constant(1);
        if let Some(start) = &range.start {
            let start = self.value(start)?;
            test = self.less(start, subject, true);
        }
        if let Some(end) = &range.end {
            let end = self.value(end)?;
            let below = self.less(subject, end, matches!(range.limits, RangeLimits::Closed(_)));
            test = self.pool.and(test, below);
        }
        Ok(test)
    }

    fn matches(&mut self, call: &syn::Macro) -> Result<Typed> {
        let arguments = |input: ParseStream<'_>| {
            let subject: Expr = input.parse()?;
            input.parse::<syn::Token![,]>()?;
            Ok((subject, Pat::parse_multi_with_leading_vert(input)?))
        };
        match call.parse_body_with(arguments) {
            Ok((subject, pattern)) if call.path.is_ident("matches") => {
                let subject = self.value(&subject)?;
                Ok(Typed(self.fits(subject, &pattern)?, Kind::Bool))
            }
            _ => self.unsupported(call),
        }
    }

    fn fits(&mut self, subject: Typed, pattern: &Pat) -> Result<ExprId> {
        let value = match pattern {
            Pat::Wild(_) => return Ok(self.pool.constant(1)),
            Pat::Range(range) => return self.within(subject, range),
            Pat::Or(any) => {
                return any.cases.iter().try_fold(self.pool.constant(0), |earlier, case| {
                    let fits = self.fits(subject, case)?;
                    Ok(self.pool.or(earlier, fits))
                });
            }
            Pat::Lit(literal) => match &literal.lit {
                Lit::Int(int) if let Ok(value) = int.base10_parse::<i64>() => {
                    Typed(self.pool.constant(value), Kind::Open)
                }
                other => self.literal(other)?,
            },
            Pat::Ident(name) => self.name(&name.ident.to_string())?,
            Pat::Path(path) => self.path(&path.path)?,
            _ => return self.unsupported(pattern),
        };
        Ok(self.pool.binary(Binary::Eq, subject.0, value.0))
    }

    /// `isInt::<8>(x)` may also be written `is_int(x, 8)`.
    fn function(&mut self, call: &syn::ExprCall) -> Result<Typed> {
        let Expr::Path(function) = &*call.func else { return self.unsupported(call) };
        let Some(last) = function.path.segments.last() else { return self.unsupported(call) };
        let name = last.ident.to_string();
        let mut arguments =
            call.args.iter().map(|each| self.value(each)).collect::<Result<Vec<_>>>()?;
        if let syn::PathArguments::AngleBracketed(generic) = &last.arguments {
            for argument in &generic.args {
                let syn::GenericArgument::Const(value) = argument else {
                    return self.unsupported(call);
                };
                arguments.push(self.value(value)?);
            }
        }
        let zero = Typed(self.pool.constant(0), Kind::Open);
        let test = match (name.as_str(), &arguments[..]) {
            ("isInt" | "is_int", &[x, bits]) => self.fits_field(x.0, bits.0, zero.0, true),
            ("isUInt" | "is_uint", &[x, bits]) => self.fits_field(x.0, bits.0, zero.0, false),
            ("isShiftedInt" | "is_shifted_int", &[x, bits, shift]) => {
                self.fits_field(x.0, bits.0, shift.0, true)
            }
            ("isShiftedUInt" | "is_shifted_uint", &[x, bits, shift]) => {
                self.fits_field(x.0, bits.0, shift.0, false)
            }
            ("isPowerOf2_32", &[x]) => {
                let low = self.pool.with_constant(Binary::ZeroExtend, x.0, 32);
                self.has_one_bit(low)
            }
            ("isPowerOf2_64", &[x]) => self.has_one_bit(x.0),
            ("sign_extend", &[x, bits]) => {
                return Ok(Typed(self.pool.binary(Binary::SignExtend, x.0, bits.0), I64));
            }
            ("zero_extend", &[x, bits]) => {
                return Ok(Typed(self.pool.binary(Binary::ZeroExtend, x.0, bits.0), I64));
            }
            _ => {
                let own = self.model.records.defs_of("Function");
                let known = own.iter().map(|def| def.name()).chain(FUNCTIONS);
                return match own.iter().rfind(|def| def.name() == name) {
                    Some(&function) => self.inline(function, arguments),
                    None => self.unsupported(call).map_err(|e| e.with_suggestion(&name, known)),
                };
            }
        };
        Ok(Typed(test, Kind::Bool))
    }

    fn inline(&mut self, function: Def<'_>, arguments: Vec<Typed>) -> Result<Typed> {
        let error = |message| Err(Diagnostic::error("bad-expression", message).at(self.span));
        let (parameters, given) = (function.list::<&str>("Parameters")?, arguments.len());
        if parameters.len() != given {
            return error(format!("`{function}` takes {}, not {given}", parameters.len()));
        }
        self.calls += 1;
        if self.calls > MAX_CALLS {
            return error(format!("this expression calls functions more than {MAX_CALLS} times"));
        }
        let span = field_span(function, "Body");
        let body = parse(function.string("Body")?, span)?;
        let locals = parameters.into_iter().map(String::from).zip(arguments).collect();
        let outer = (replace(&mut self.locals, locals), replace(&mut self.span, span));
        let value = self.block(&body);
        (self.locals, self.span) = outer;
        value
    }

    fn has_one_bit(&mut self, x: ExprId) -> ExprId {
        let ones = self.pool.unary(Unary::CountOnes, x);
        self.pool.with_constant(Binary::Eq, ones, 1)
    }

    /// Whether `x` is a number of so many bits, shifted left.
    fn fits_field(&mut self, x: ExprId, bits: ExprId, shift: ExprId, signed: bool) -> ExprId {
        let pool = &mut *self.pool;
        let width = pool.binary(Binary::Add, bits, shift);
        let fits = match pool.as_constant(width) {
            Some(width @ 1..=63) => {
                let min = if signed { -1 << (width - 1) } else { 0 };
                let max = if signed { !min } else { !(-1 << width) };
                let min = pool.constant(min);
                let above = pool.binary(Binary::Le, min, x);
                let below = pool.with_constant(Binary::Le, x, max);
                pool.and(above, below)
            }
            _ => {
                let op = if signed { Binary::SignExtend } else { Binary::ZeroExtend };
                let extended = pool.binary(op, x, width);
                pool.binary(Binary::Eq, extended, x)
            }
        };
        if pool.as_constant(shift) == Some(0) {
            return fits;
        }
        let low = pool.binary(Binary::ZeroExtend, x, shift);
        let aligned = pool.with_constant(Binary::Eq, low, 0);
        pool.and(fits, aligned)
    }

    fn method(&mut self, call: &syn::ExprMethodCall) -> Result<Typed> {
        let name = call.method.to_string();
        let mut receiver = &*call.receiver;
        while let Expr::Paren(inner) = receiver {
            receiver = &inner.expr;
        }
        let arguments =
            call.args.iter().map(|each| self.value(each)).collect::<Result<Vec<_>>>()?;
        match (receiver, name.as_str(), &arguments[..]) {
            (Expr::Range(range), "contains", &[x]) => {
                return Ok(Typed(self.within(x, range)?, Kind::Bool));
            }
            (Expr::Path(path), _, []) if path.path.is_ident("Subtarget") => {
                let mut fields = self.model.features.iter().map(|feature| feature.field_name);
                let field = fields.find(|field| field.eq_ignore_ascii_case(&name));
                return self.name(field.unwrap_or(&name));
            }
            _ => {}
        }
        let x @ Typed(value, kind) = self.value(receiver)?;
        let bits = if let Kind::Int { bits, .. } = kind { bits } else { 64 };
        let raw = self.pool.with_constant(Binary::ZeroExtend, value, bits);
        let count = |id| Typed(id, Kind::Open);
        Ok(match (name.as_str(), &arguments[..]) {
            ("count_ones", []) => count(self.pool.unary(Unary::CountOnes, raw)),
            ("is_power_of_two", []) => Typed(self.has_one_bit(raw), Kind::Bool),
            ("leading_zeros", []) => {
                let zeros = self.pool.unary(Unary::LeadingZeros, raw);
                count(self.pool.with_constant(Binary::Sub, zeros, 64 - bits))
            }
            ("trailing_zeros", []) => {
                let stop = (-1_i64).unbounded_shl(bits as u32);
                let stopped = self.pool.with_constant(Binary::Or, raw, stop);
                count(self.pool.unary(Unary::TrailingZeros, stopped))
            }
            ("ilog2", []) => {
                let zeros = self.pool.unary(Unary::LeadingZeros, raw);
                count(self.pool.with_constant(Binary::Xor, zeros, 63))
            }
            ("wrapping_neg", []) => {
                let negated = self.pool.unary(Unary::Negate, value);
                self.wrap(negated, kind)
            }
            ("abs", []) => {
                let negative = self.pool.with_constant(Binary::Lt, value, 0);
                let negated = self.pool.unary(Unary::Negate, value);
                let magnitude = self.pool.choose(negative, negated, value);
                self.wrap(magnitude, kind)
            }
            ("wrapping_add", &[y]) => self.arithmetic(Binary::Add, x, y),
            ("wrapping_sub", &[y]) => self.arithmetic(Binary::Sub, x, y),
            ("wrapping_mul", &[y]) => self.arithmetic(Binary::Mul, x, y),
            ("min" | "max", &[y]) => {
                let first =
                    if name == "min" { self.less(x, y, false) } else { self.less(y, x, false) };
                Typed(self.pool.choose(first, value, y.0), common(kind, y.1))
            }
            ("rotate_left" | "rotate_right", &[Typed(amount, _)]) => {
                let negated = self.pool.unary(Unary::Negate, amount);
                let [left, right] =
                    if name == "rotate_left" { [amount, negated] } else { [negated, amount] }
                        .map(|amount| self.pool.with_constant(Binary::And, amount, bits - 1));
                let high = self.pool.binary(Binary::Shl, raw, left);
                let low = self.pool.binary(Binary::UnsignedShr, raw, right);
                let rotated = self.pool.binary(Binary::Or, high, low);
                self.wrap(rotated, kind)
            }
            _ => return self.unsupported(call),
        })
    }
}

fn integer_kind(name: &str) -> Option<Kind> {
    let signed = name.starts_with('i');
    let bits = match name.strip_prefix(['i', 'u'])? {
        "8" => 8,
        "16" => 16,
        "32" => 32,
        "64" | "size" => 64,
        _ => return None,
    };
    Some(Kind::Int { bits, signed })
}

/// The type in which two values meet.
fn common(a: Kind, b: Kind) -> Kind {
    match (a, b) {
        _ if a == b => a,
        (Kind::Int { .. }, Kind::Open | Kind::Bool) => a,
        (Kind::Open | Kind::Bool, Kind::Int { .. }) => b,
        (U64, _) | (_, U64) => U64,
        _ => I64,
    }
}
