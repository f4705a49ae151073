//! What stands at the head of a pattern: nodes, intrinsics and address modes.

use super::{Model, Result, field_span, listed};
use isel_tables::{GENERIC_OPS, InstFlags, Op, OpFlags, Ty};
use rustc_hash::FxHashMap;
use std::rc::Rc;
use tdgen_lang::{Def, Diagnostic, Span};

const MAX_RESULTS: usize = 16;

#[derive(Debug)]
pub struct NodeInfo<'r> {
    pub def: Def<'r>,
    pub op: Op,
    pub flags: OpFlags,
    /// The flags that an instruction needs in order to do it.
    pub effects: InstFlags,
    pub results: usize,
    /// As written, so with the one that is its detail. `None` allows any number.
    pub operands: Option<usize>,
    /// Each is about a result, or an operand counted after them.
    pub(crate) constraints: Vec<(usize, Constraint)>,
    pub intrinsic: Option<Intrinsic>,
}

#[derive(Debug)]
pub struct Intrinsic {
    pub longer_forms: Vec<String>,
    pub name: String,
    pub results: Vec<Ty>,
    pub parameters: Vec<Ty>,
    pub pairs: Pairs,
    /// The parameters that must be constants.
    pub constants: Vec<usize>,
}

/// The results and parameters, as bit sets, that a node has in two halves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pairs {
    pub results: u32,
    pub parameters: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Constraint {
    Is(Ty),
    Int,
    Float,
    Vector,
    Boolean,
    Same(usize),
    Related(Relation, usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    SameSize,
    SameLanes,
    Smaller,
    ElementOf,
    IntegerLike,
}

#[derive(Debug)]
pub struct AddressMode<'r> {
    pub def: Def<'r>,
    pub ty: Ty,
    pub parts: usize,
}

/// Numbers the description's own nodes as they are first used.
#[derive(Default)]
pub(crate) struct Operators<'r> {
    pub ops: Vec<(String, OpFlags)>,
    known: FxHashMap<(Def<'r>, Pairs), Rc<NodeInfo<'r>>>,
}

impl<'r> Model<'r> {
    /// What an `SDNode` or an `Intrinsic` stands for.
    pub fn node(&self, def: Def<'r>) -> Result<Rc<NodeInfo<'r>>> {
        self.paired_node(def, Pairs::default(), def.span())
    }

    pub(crate) fn paired_node(
        &self,
        def: Def<'r>,
        pairs: Pairs,
        span: Span,
    ) -> Result<Rc<NodeInfo<'r>>> {
        if let Some(known) = self.operators.borrow().known.get(&(def, pairs)) {
            return Ok(known.clone());
        }
        let mut info = if def.is_subclass_of("Intrinsic") {
            intrinsic(self, def, pairs, span)?
        } else if pairs == Pairs::default() {
            node(self, def)?
        } else {
            let message = format!("`pair` is for intrinsics, and `{def}` is not one");
            return Err(Diagnostic::error("bad-pattern", message).at(span));
        };
        if info.results > MAX_RESULTS {
            let message = format!("a node has at most {MAX_RESULTS} results");
            return Err(Diagnostic::error("limit", message).at(def.span()));
        }
        let mut operators = self.operators.borrow_mut();
        if let Some(op) = Op::generic(def.name()).filter(|_| def.is_prelude()) {
            (info.op, info.flags) = (op, GENERIC_OPS[op.index()].flags);
            adjust_generic(&mut info);
        } else {
            let number = u16::try_from(GENERIC_OPS.len() + operators.ops.len());
            info.op =
                Op(number.map_err(|_| Diagnostic::error("limit", "there are too many nodes"))?);
            let intrinsic = info.intrinsic.as_ref().filter(|_| def.is_anonymous());
            let name = intrinsic.map_or(def.name(), |intrinsic| &intrinsic.name);
            operators.ops.push((name.into(), info.flags));
        }
        Ok(operators.known.entry((def, pairs)).or_insert(Rc::new(info)).clone())
    }

    pub fn op_name(&self, op: Op) -> String {
        match op.index().checked_sub(GENERIC_OPS.len()) {
            Some(own) => self.operators.borrow().ops[own].0.clone(),
            None => GENERIC_OPS[op.index()].name.into(),
        }
    }
}

/// Adds what the core knows of a generic node beyond its record.
fn adjust_generic(info: &mut NodeInfo<'_>) {
    // Their order is the DAG's business: a plain move may be an atomic load.
    info.effects.0 &= !InstFlags::SIDE_EFFECTS.0;
    let other = match info.op {
        Op::TRUNC | Op::ZEXT | Op::SEXT | Op::ANYEXT | Op::FPEXTEND | Op::FPROUND => 1,
        Op::SINT_TO_FP | Op::UINT_TO_FP | Op::FP_TO_SINT | Op::FP_TO_UINT => 1,
        Op::SETCC | Op::VSELECT => 1,
        _ => return,
    };
    info.constraints.push((0, Constraint::Related(Relation::SameLanes, other)));
}

fn effects(flags: OpFlags) -> InstFlags {
    let pairs = [
        (OpFlags::LOADS, InstFlags::MAY_LOAD),
        (OpFlags::STORES, InstFlags::MAY_STORE),
        (OpFlags::EFFECTS, InstFlags::SIDE_EFFECTS),
    ];
    pairs
        .iter()
        .filter(|(op, _)| flags.any(*op))
        .fold(InstFlags::NONE, |all, pair| all.with(pair.1))
}

fn node<'r>(model: &Model<'r>, def: Def<'r>) -> Result<NodeInfo<'r>> {
    let profile = def.def("TypeProfile")?;
    let results: usize = profile.get("NumResults")?;
    let operands = usize::try_from(profile.int("NumOperands")?).ok();
    let mut constraints = Vec::new();
    for (rule, span) in listed(profile, "Constraints")? {
        let position = |field| {
            let index: usize = rule.get(field)?;
            match operands.map(|operands| results.saturating_add(operands)) {
                Some(total) if index >= total => {
                    let message = format!(
                        "`{def}` has {total} results and operands, so none is number {index}"
                    );
                    Err(Diagnostic::error("operand-count", message).at(span))
                }
                _ => Ok(index),
            }
        };
        let related = |relation| Ok(Constraint::Related(relation, position("OtherOperandNum")?));
        let known = rule.superclasses().rfind(|class| class.is_prelude());
        let constraint = match known.map_or("", |class| class.name()) {
            "SDTCisVT" => Ok(Constraint::Is(model.value_type(rule.def("VT")?)?)),
            "SDTCisPtrTy" => Ok(Constraint::Is(Ty::POINTER)),
            "SDTCisInt" => Ok(Constraint::Int),
            "SDTCisFP" => Ok(Constraint::Float),
            "SDTCisVec" => Ok(Constraint::Vector),
            "SDTCisBoolean" => Ok(Constraint::Boolean),
            "SDTCisSameAs" => position("OtherOperandNum").map(Constraint::Same),
            "SDTCisSameSizeAs" => related(Relation::SameSize),
            "SDTCisOpSmallerThanOp" | "SDTCisVTSmallerThanOp" => related(Relation::Smaller),
            "SDTCisEltOfVec" => related(Relation::ElementOf),
            _ => {
                Err(Diagnostic::error("bad-value", "this is no built-in type constraint").at(span))
            }
        };
        constraints.push((position("OperandNum")?, constraint?));
    }
    let flag = |property: Def<'_>| match property.name() {
        "SDNPCommutative" => OpFlags::COMMUTATIVE,
        "SDNPMayLoad" => OpFlags::LOADS,
        "SDNPMayStore" => OpFlags::STORES,
        "SDNPSideEffect" => OpFlags::EFFECTS,
        _ => OpFlags::PURE,
    };
    let mut flags =
        def.list("Properties")?.into_iter().map(flag).fold(OpFlags::PURE, OpFlags::with);
    if flags.any(OpFlags::COMMUTATIVE) && operands.is_some_and(|operands| operands < 2) {
        let message = format!("`{def}` is commutative, but has fewer than two operands");
        return Err(Diagnostic::error("operand-count", message).at(field_span(def, "Properties")));
    }
    let effects = effects(flags);
    // With no result and no effect it would always be dead, so it must be there for an effect.
    if results == 0 && !flags.any(OpFlags::STORES) {
        flags = flags.with(OpFlags::EFFECTS);
    }
    Ok(NodeInfo { def, op: Op(0), flags, effects, results, operands, constraints, intrinsic: None })
}

fn intrinsic<'r>(
    model: &Model<'r>,
    def: Def<'r>,
    pairs: Pairs,
    span: Span,
) -> Result<NodeInfo<'r>> {
    let types = |field| {
        let types = def.list::<Def<'r>>(field)?.into_iter();
        types.map(|ty| model.value_type(ty.def("VT")?)).collect::<Result<Vec<_>>>()
    };
    let (results, parameters) = (types("RetTypes")?, types("ParamTypes")?);
    let split = |types: &[Ty], paired: u32| {
        let halves =
            types.iter().zip(0..).map(|(&ty, index)| match paired.unbounded_shr(index) & 1 {
                0 => Ok(vec![ty]),
                _ if ty.is_int() && ty.bits() >= 16 => Ok(vec![Ty::int(ty.bits() / 2); 2]),
                _ => {
                    let message = format!("`{def}` has `{ty}` there, which is no pair of integers");
                    Err(Diagnostic::error("type-conflict", message).at(span))
                }
            });
        Ok::<_, Diagnostic>(halves.collect::<Result<Vec<_>>>()?.concat())
    };
    let (outputs, inputs) =
        (split(&results, pairs.results)?, split(&parameters, pairs.parameters)?);

    let properties = def.list::<Def<'r>>("IntrProperties")?;
    let has = |name| properties.iter().any(|property| property.name() == name);
    let memory = [
        ("IntrNoMem", OpFlags::PURE),
        ("IntrReadMem", OpFlags::LOADS),
        ("IntrWriteMem", OpFlags::STORES),
        ("IntrArgMemOnly", OpFlags::LOADS.with(OpFlags::STORES)),
    ];
    let memory = memory.into_iter().find(|(name, _)| has(*name)).map(|(_, flags)| flags);
    let mut stated = memory.unwrap_or(OpFlags::EFFECTS);
    if has("IntrHasSideEffects") || has("IntrConvergent") {
        stated = stated.with(OpFlags::EFFECTS);
    }
    let mut flags = stated.with(memory.unwrap_or(OpFlags::LOADS.with(OpFlags::STORES)));
    if has("Commutative") && pairs.parameters == 0 && inputs.len() >= 2 {
        flags = flags.with(OpFlags::COMMUTATIVE);
    }
    let constants = properties.iter().filter(|property| property.is_subclass_of("ImmArg"));
    let constants = constants.map(|property| property.get("ArgNo")).collect::<Result<_>>()?;

    let name = match (def.string("LLVMName")?, def.name().strip_prefix("int_")) {
        ("", Some(words)) => format!("llvm.{}", words.replace('_', ".")),
        ("", None) => {
            let message = format!("an intrinsic's name starts with `int_`, and `{def}` does not");
            return Err(Diagnostic::error("bad-value", message).at(def.span()));
        }
        (name, _) => name.into(),
    };
    Ok(NodeInfo {
        def,
        op: Op(0),
        flags,
        effects: effects(stated),
        results: outputs.len(),
        operands: Some(inputs.len()),
        constraints: outputs.into_iter().chain(inputs).map(Constraint::Is).enumerate().collect(),
        intrinsic: Some(Intrinsic {
            name,
            longer_forms: def.list::<&str>("LongerForms")?.into_iter().map(String::from).collect(),
            results,
            parameters,
            pairs,
            constants,
        }),
    })
}

impl NodeInfo<'_> {
    /// Fills in those types of its results and operands that follow from the others.
    pub(crate) fn complete_types(&self, types: &mut [Option<Ty>], pointer: Ty) {
        for &(at, constraint) in self.constraints.iter().chain(&self.constraints) {
            let known = |other: usize| types.get(other).copied().flatten();
            let (position, ty) = match constraint {
                Constraint::Is(Ty::POINTER | Ty::VOID) => (at, Some(pointer)),
                Constraint::Is(ty) => (at, Some(ty)),
                Constraint::Same(other) if known(at).is_some() => (other, known(at)),
                Constraint::Same(other) => (at, known(other)),
                Constraint::Related(Relation::ElementOf, vector) => {
                    (at, known(vector).map(Ty::element))
                }
                _ => continue,
            };
            if let Some(open @ None) = types.get_mut(position) {
                *open = ty;
            }
        }
    }

    /// Whether a result or an operand is a condition.
    pub(crate) fn is_boolean(&self, position: usize) -> bool {
        self.constraints
            .iter()
            .any(|&(at, rule)| at == position && matches!(rule, Constraint::Boolean))
    }
}
