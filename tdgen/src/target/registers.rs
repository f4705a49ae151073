//! Registers and their classes, and the units and banks that follow from them.

use crate::model::{Id, Model, Result, field_span, leak, leak_str, listed};
use isel_tables::{ClassId, ConditionId, RegId, Register, RegisterClass, Ty, Units};
use tdgen_lang::{Dag, Def, Diagnostic, Span, Value};

/// How deeply sets, and the classes that they name, may nest.
const MAX_SET_DEPTH: usize = 32;

pub(super) fn read(model: &mut Model<'_>) {
    let defs = model.records.defs_of("Register");
    let class_defs = model.records.defs_of("RegisterClass");
    let pointer_defs = model.records.defs_of("PointerRegisterClass");
    for (index, &def) in (0..=u16::MAX).zip(&defs) {
        model.ids.insert(def, Id::Register(RegId(index)));
    }
    for (index, &def) in (0..=u16::MAX).zip(class_defs.iter().chain(&pointer_defs)) {
        model.ids.insert(def, Id::Class(ClassId(index)));
    }

    // A record with a mistake keeps its number, so that its users are still checked.
    let blank = |def: Def<'_>| RegisterClass {
        name: leak_str(def.name()),
        types: &[],
        members: &[],
        bank: None,
        condition: ConditionId::ALWAYS,
        by_pointer_type: &[],
    };
    for def in class_defs {
        let class = model.check(def, class(model, def, blank(def)));
        model.classes.push((def, class.unwrap_or(blank(def))));
    }

    let wholes = wholes(model, &defs);
    let allocatable = model.classes.iter().filter(|(_, class)| class.bank.is_some());
    let mut is_allocatable = vec![false; defs.len()];
    for member in allocatable.flat_map(|(_, class)| class.members) {
        is_allocatable[wholes[member.index()].0] = true;
    }
    let mut units: Vec<_> = (0..defs.len()).filter(|&index| wholes[index].0 == index).collect();
    units.sort_by_key(|&whole| !is_allocatable[whole]);
    if let Some(&extra) = units.get(Units::BITS as usize) {
        let message = format!("a description has at most {} whole registers", Units::BITS);
        model.report(defs[extra], Diagnostic::error("limit", message));
        units.truncate(Units::BITS as usize);
    }
    for (&def, &(whole, bit_offset)) in defs.iter().zip(&wholes) {
        let blank = Register {
            name: leak_str(def.name()),
            asm_name: "",
            encoding: 0,
            unit: units.iter().position(|&unit| unit == whole).unwrap_or(0) as u8,
            bit_offset,
            dwarf: &[],
            condition: ConditionId::ALWAYS,
        };
        let register = model.check(def, register(model, def, blank));
        model.registers.push((def, register.unwrap_or(blank)));
    }
    number_banks(model);

    for def in pointer_defs {
        let choices = model.check(def, def.list("Classes")).unwrap_or_default();
        let choices = leak(choices.into_iter().filter_map(|class| model.class_id(class)));
        model.classes.push((def, RegisterClass { by_pointer_type: choices, ..blank(def) }));
    }
}

fn register<'r>(model: &Model<'r>, def: Def<'r>, blank: Register) -> Result<Register> {
    let numbers = def.list::<i64>("DwarfNumbers")?.into_iter();
    Ok(Register {
        asm_name: leak_str(def.string("AsmName")?),
        encoding: def.get("HWEncoding")?,
        dwarf: leak(numbers.map(|number| number.try_into().unwrap_or(-1))),
        condition: model.predicates(def)?,
        ..blank
    })
}

fn class<'r>(model: &Model<'r>, def: Def<'r>, blank: RegisterClass) -> Result<RegisterClass> {
    let mut types = Vec::new();
    for (ty, span) in listed(def, "RegTypes")? {
        match model.value_type(ty)? {
            Ty::POINTER | Ty::VOID => {
                let message = format!("a register class cannot hold `{ty}`");
                return Err(Diagnostic::error("bad-value", message).at(span));
            }
            ty => types.push(ty),
        }
    }
    if types.is_empty() {
        let error = Diagnostic::error("bad-value", format!("`{def}` holds no type"));
        return Err(error.at(field_span(def, "RegTypes")));
    }
    Ok(RegisterClass {
        types: leak(types),
        members: leak(model.register_set(def.dag("MemberList")?)?),
        bank: def.bit("isAllocatable")?.then_some(0),
        condition: model.predicates(def)?,
        ..blank
    })
}

/// For each register, the largest one that contains it, and where in that it starts.
fn wholes<'r>(model: &Model<'r>, defs: &[Def<'r>]) -> Vec<(usize, u16)> {
    let mut parents: Vec<Option<(usize, u16)>> = vec![None; defs.len()];
    let whole = |parents: &[Option<(usize, u16)>], mut index: usize| {
        let mut offset = 0_u16;
        while let Some((parent, within)) = parents[index] {
            (index, offset) = (parent, offset.saturating_add(within));
        }
        (index, offset)
    };
    for (index, &def) in defs.iter().enumerate() {
        let mut link = || {
            let (parts, indices) = (listed(def, "SubRegs")?, def.list::<Def<'r>>("SubRegIndices")?);
            if !indices.is_empty() && indices.len() != parts.len() {
                let message = format!("`{def}` needs one of `SubRegIndices` for each of `SubRegs`");
                return Err(Diagnostic::error("bad-value", message).at(field_span(def, "SubRegs")));
            }
            for (position, (part, span)) in parts.into_iter().enumerate() {
                let Some(part) = model.register_id(part).map(RegId::index) else { continue };
                let offset = indices.get(position).map_or(Ok(0), |index| index.get("Offset"))?;
                let owner = whole(&parents, part).0;
                if owner == whole(&parents, index).0 {
                    continue;
                }
                if owner != part {
                    let message = format!("`{}` is already part of `{}`", defs[part], defs[owner]);
                    return Err(Diagnostic::error("overlapping-registers", message)
                        .at(span)
                        .with_note("registers may nest, but may not otherwise overlap"));
                }
                parents[part] = Some((index, offset));
            }
            Ok(())
        };
        model.check(def, link());
    }
    (0..defs.len()).map(|index| whole(&parents, index)).collect()
}

/// Allocatable classes that share a unit, directly or through others, are one bank.
fn number_banks(model: &mut Model<'_>) {
    let units: Vec<_> = model.classes.iter().map(|(_, class)| model.units(class.members)).collect();
    let mut pending: Vec<_> =
        (0..units.len()).filter(|&index| model.classes[index].1.bank.is_some()).collect();
    for bank in 0..=u8::MAX {
        let Some(&first) = pending.first() else { break };
        let mut reached = units[first];
        while let Some(at) =
            pending.iter().position(|&index| index == first || units[index] & reached != 0)
        {
            let index = pending.remove(at);
            reached |= units[index];
            model.classes[index].1.bank = Some(bank);
        }
    }
}

impl<'r> Model<'r> {
    pub fn units(&self, registers: &[RegId]) -> Units {
        registers.iter().fold(0, |units, &id| units | 1 << self.register(id).unit)
    }

    /// The class itself, or the one that a pointer class stands for.
    pub fn concrete_class(&self, id: ClassId, pointer: Ty) -> ClassId {
        let mut choices = self.class(id).by_pointer_type.iter().copied();
        choices.find(|&choice| self.class(choice).types.contains(&pointer)).unwrap_or(id)
    }

    /// The types of the classes that hold a register.
    pub fn register_types(&self, id: RegId) -> Vec<Ty> {
        let holders = self.classes.iter().filter(|(_, class)| class.members.contains(&id));
        holders.flat_map(|(_, class)| class.types).copied().collect()
    }

    /// Whether some architecture may allocate the register's unit.
    pub fn is_allocatable(&self, id: RegId) -> bool {
        let unit = self.units(&[id]);
        let exists = |pointer| {
            self.is_possible(self.both(self.register(id).condition, self.has_pointers(pointer)))
        };
        let mut modes = self.architectures.iter();
        let mut allocatable = self.classes.iter().filter(|(_, class)| class.bank.is_some());
        allocatable.any(|(_, class)| self.units(class.members) & unit != 0)
            && modes.any(|(_, mode)| self.units(mode.reserved) & unit == 0 && exists(mode.pointer))
    }

    /// The registers that a set such as `(add R0, (sequence "R%u", 4, 7))` stands for, in order.
    pub fn register_set(&self, set: Dag<'r>) -> Result<Vec<RegId>> {
        self.set(Value::Dag(set), set.span(), 0)
    }

    fn set(&self, value: Value<'r>, span: Span, depth: usize) -> Result<Vec<RegId>> {
        let invalid = |message| Diagnostic::error("bad-register-set", message).at(span);
        if depth > MAX_SET_DEPTH {
            return Err(invalid("this set contains itself, or is nested too deeply".into()));
        }
        let inner = |value| self.set(value, span, depth + 1);
        let dag = match value {
            Value::Dag(dag) => dag,
            Value::List(list) => return Ok(union(list.iter().map(inner).collect::<Result<_>>()?)),
            Value::Def(def) if let Some(id) = self.register_id(def) => return Ok(vec![id]),
            Value::Def(def) if def.is_subclass_of("RegisterClass") => {
                return inner(def.get("MemberList")?);
            }
            Value::Def(def) if def.is_subclass_of("CalleeSavedRegs") => {
                return inner(def.get("SaveList")?);
            }
            _ => return Err(invalid(format!("`{value}` is not a register or a set of them"))),
        };
        let operator = dag.operator().as_def().map_or("", Def::name);
        if operator == "sequence" {
            return self.sequence(dag);
        }
        let sets = dag.args().map(|arg| self.set(arg.value, arg.span, depth + 1));
        let mut sets = sets.collect::<Result<Vec<_>>>()?;
        match operator {
            "add" => Ok(union(sets)),
            "sub" | "and" if !sets.is_empty() => {
                let mut first = sets.remove(0);
                first.retain(|id| sets.iter().all(|set| set.contains(id) == (operator == "and")));
                Ok(first)
            }
            _ => Err(invalid(format!("`{dag}` is not a set of registers"))
                .with_note("a set is (add ...), (sub a, ...), (and a, ...) or (sequence ...)")),
        }
    }

    fn sequence(&self, dag: Dag<'r>) -> Result<Vec<RegId>> {
        let numbers: Option<Vec<u16>> =
            dag.args().skip(1).map(|arg| arg.value.as_int()?.try_into().ok()).collect();
        let format = dag.arg(0).and_then(|arg| arg.value.as_str());
        let (format, first, last, step) = match (format, numbers.as_deref()) {
            (Some(format), Some(&[first, last])) => (format, first, last, 1),
            (Some(format), Some(&[first, last, step @ (1..)])) => (format, first, last, step),
            _ => {
                let message = "a sequence is written (sequence \"R%u\", first, last)";
                return Err(Diagnostic::error("bad-register-set", message).at(dag.span()));
            }
        };
        let register = |distance: u16| {
            let number = if first <= last { first + distance } else { first - distance };
            let name = format.replacen("%u", &number.to_string(), 1);
            self.records.def(&name).and_then(|def| self.register_id(def)).ok_or_else(|| {
                let message = format!("there is no register called `{name}`");
                Diagnostic::error("unknown-name", message).at(dag.span())
            })
        };
        Ok(union(vec![
            (0..=first.abs_diff(last)).step_by(step.into()).map(register).collect::<Result<_>>()?,
        ]))
    }
}

fn union(sets: Vec<Vec<RegId>>) -> Vec<RegId> {
    let mut all = Vec::new();
    for id in sets.into_iter().flatten() {
        if !all.contains(&id) {
            all.push(id);
        }
    }
    all
}
