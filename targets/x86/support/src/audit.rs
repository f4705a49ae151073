//! Compares what a description says of each instruction with what iced-x86 knows of it.
//!
//! Each instruction is built with sample operands, in each mode that its predicates allow.

use crate::form::{Form, Part, Value, code_names, fits, register_named};
use iced_x86::{
    Encoder, FlowControl, InstructionInfoFactory, Mnemonic, OpAccess, Register, RflagsBits,
};
use isel_tables::{ClassId, ConditionId, Fact, InstFlags, OperandKind, RegId, UpperBits};
use rustc_hash::FxHashSet;
use std::cell::Cell;
use tdgen::model::{Architecture, Instruction, Model, field_span, listed};
use tdgen::{Def, Diagnostic, Span};

/// Reports every instruction whose record disagrees with the machine. It is for
/// `tdgen::Build::audit`, and does nothing unless the description's `Encoder` is `"iced-x86"`.
pub fn audit(model: &Model<'_>) {
    if model.target.string("Encoder").ok() != Some("iced-x86") {
        return;
    }
    let mnemonics = Mnemonic::values().map(|each| format!("{each:?}").to_lowercase()).collect();
    for described in &model.instructions {
        let form = described.def.string("EncoderForm").unwrap_or_default();
        for (_, mode) in model.architectures.iter().filter(|_| !form.is_empty()) {
            let audit = Audit { model, described, mode };
            if audit.is_available(|_| true)
                && let Err(mistake) = audit.run(form, &mnemonics)
            {
                model.report(described.def, mistake);
                break;
            }
        }
    }
}

struct Audit<'a, 'r> {
    model: &'a Model<'r>,
    described: &'a Instruction<'r>,
    mode: &'a Architecture<'r>,
}

type Checked = Result<(), Diagnostic>;

const STATUS_FLAGS: u32 = RflagsBits::OF
    | RflagsBits::SF
    | RflagsBits::ZF
    | RflagsBits::AF
    | RflagsBits::CF
    | RflagsBits::PF;

fn reads(access: OpAccess) -> bool {
    !matches!(access, OpAccess::None | OpAccess::Write | OpAccess::NoMemAccess)
}

fn writes(access: OpAccess) -> bool {
    !matches!(access, OpAccess::None | OpAccess::Read | OpAccess::CondRead | OpAccess::NoMemAccess)
}

impl<'r> Audit<'_, 'r> {
    fn run(&self, text: &str, mnemonics: &FxHashSet<String>) -> Checked {
        let described = self.described;
        let bad_form = |message: String| self.wrong("x86-form", "EncoderForm", message);
        let operands: Vec<_> = described.operands.iter().map(|it| (&*it.name, it.kind)).collect();
        let bitness = if self.mode.pointer.bits() == 64 { 64 } else { 32 };
        let form = Form::new(text, &operands, bitness).map_err(|message| {
            let name = text.split([' ', '|']).next_back().unwrap_or_default();
            match code_names().any(|known| known == name) {
                true => bad_form(message),
                false => bad_form(message).with_suggestion(name, code_names()),
            }
        })?;
        let values = self.sample_operands();
        let sample = form.fill(|at| values[at]).map_err(bad_form)?;
        if !sample.op_code().is_available_in_mode(bitness) {
            let other = 96 - bitness;
            let message = format!("`{}` does not exist in {bitness}-bit mode", form.name);
            let help = format!("add In{other}BitMode to its Predicates");
            return Err(self.wrong("x86-mode", "Predicates", message).with_help(help));
        }
        Encoder::new(bitness).encode(&sample, 0).map_err(|error| {
            bad_form(format!("`{}` does not take these operands", form.name))
                .with_note(format!("iced-x86 says: {error}"))
        })?;

        self.check_operands(&form, &sample)?;
        // iced-x86 lists every vector register of 64-bit mode for these, even where nothing changes.
        if !matches!(sample.mnemonic(), Mnemonic::Vzeroupper | Mnemonic::Vzeroall) {
            self.check_fixed_registers(&values, &sample)?;
        }
        self.check_effects(&sample)?;
        self.check_upper_bits(&sample)?;
        self.check_features(&sample)?;
        self.check_text(&form, &sample, mnemonics)
    }

    fn wrong(&self, name: &'static str, field: &str, message: String) -> Diagnostic {
        Diagnostic::error(name, message).at(field_span(self.described.def, field))
    }

    /// Whether all the conditions can hold in this mode, with the features in `chosen` as they are
    /// there and any others on or off. Only those that `may_have` accepts can be on.
    fn can_hold(
        &self,
        conditions: &[ConditionId],
        may_have: &dyn Fn(usize) -> bool,
        chosen: &[(Fact, bool)],
    ) -> bool {
        let modes = || self.model.architectures.iter().map(|(_, mode)| mode);
        let open = Cell::new(None);
        let value = |fact| match fact {
            Fact::Feature(id) if modes().any(|mode| mode.features.contains(&id)) => {
                self.mode.features.contains(&id).into()
            }
            Fact::Feature(id) if !may_have(id.index()) => 0,
            Fact::PointerBits => self.mode.pointer.bits().into(),
            _ => match chosen.iter().find(|choice| choice.0 == fact) {
                Some(&(_, is_on)) => is_on.into(),
                None => {
                    open.set(open.get().or(Some(fact)));
                    1
                }
            },
        };
        let with = |choice| self.can_hold(conditions, may_have, &[chosen, &[choice]].concat());
        conditions.iter().all(|&condition| self.model.holds(condition, &value))
            || open.get().is_some_and(|fact| with((fact, false)) || with((fact, true)))
    }

    fn is_available(&self, has: impl Fn(usize) -> bool) -> bool {
        let (model, described) = (self.model, self.described);
        let classes = described.operands.iter().filter_map(|operand| match operand.kind {
            OperandKind::Register { class, .. } => Some(model.class(class).condition),
            _ => None,
        });
        let fixed = described.uses.iter().chain(&described.defs);
        let registers = fixed.map(|&id| model.register(id).condition);
        let conditions = Vec::from_iter(classes.chain(registers).chain([described.condition]));
        self.can_hold(&conditions, &has, &[])
    }

    fn members(&self, class: ClassId) -> &[RegId] {
        let class = self.model.class(class);
        let mut choices = class.by_pointer_type.iter().map(|&id| self.model.class(id));
        &choices.find(|each| each.types.contains(&self.mode.pointer)).unwrap_or(class).members
    }

    fn register(&self, id: RegId) -> Register {
        register_named(self.model.register(id).name)
    }

    /// Distinct registers from the end of each class, where no instruction has its fixed ones.
    fn sample_operands(&self) -> Vec<Value> {
        let unit = |id: &RegId| self.model.register(*id).unit;
        let mut taken: Vec<u8> = self.mode.reserved.iter().map(unit).collect();
        let mut values = Vec::new();
        for operand in &self.described.operands {
            values.push(match operand.kind {
                // The index of a gather is a vector, and is never absent.
                OperandKind::Register { class, .. }
                    if operand.part == Some("index")
                        && self
                            .members(class)
                            .first()
                            .is_none_or(|&it| self.register(it).is_gpr()) =>
                {
                    Value::Register(Register::None)
                }
                _ if operand.part == Some("scale") => Value::Number(1),
                OperandKind::Register { tied_to: Some(output), .. } => values[usize::from(output)],
                OperandKind::Register { class, .. } => {
                    let exists = |id: &&RegId| {
                        self.can_hold(&[self.model.register(**id).condition], &|_| true, &[])
                    };
                    let members = self.members(class).iter().rev().filter(exists);
                    let chosen = members.min_by_key(|id| taken.contains(&unit(id)));
                    taken.extend(chosen.map(unit));
                    Value::Register(chosen.map_or(Register::None, |&id| self.register(id)))
                }
                // A shift by 0 would leave the flags alone.
                OperandKind::Immediate { .. } => Value::Number(3),
                OperandKind::Block => Value::Address,
            });
        }
        values
    }

    fn check_operands(&self, form: &Form, sample: &iced_x86::Instruction) -> Checked {
        let (described, code) = (self.described, form.name);
        let mut factory = InstructionInfoFactory::new();
        let info = factory.info(sample);
        let wrong = |at: usize, what: &str| {
            let name = described.operands[at].name.split('.').next().unwrap_or_default();
            let message = format!("`{code}` {}", what.replace('#', &format!("`${name}`")));
            Err(Diagnostic::error("x86-operand", message).at(described.operands[at].span))
        };
        for (slot, &part) in (0..).zip(&form.parts) {
            let access = info.op_access(slot);
            match part {
                Part::Register(_) if sample.op_register(slot).is_st() => {}
                Part::Register(at) => {
                    let ties = |kind| matches!(kind, OperandKind::Register { tied_to: Some(to), .. } if usize::from(to) == at);
                    let is_tied = described.operands.iter().any(|operand| ties(operand.kind));
                    // Scalar SSE instructions keep the upper lanes, which hold nothing.
                    let needs_tie =
                        access == OpAccess::ReadWrite && sample.op_register(slot).is_gpr();
                    match (at < described.outputs, writes(access)) {
                        (true, false) => wrong(at, "does not write #, which is an output")?,
                        (false, true) => wrong(at, "writes #, which is only an input")?,
                        _ if needs_tie && !is_tied => {
                            wrong(at, "reads #, but no input is tied to it")?
                        }
                        _ => {}
                    }
                }
                Part::Memory(at) => {
                    let whole = described.written.iter().find(|it| it.parts.contains(&at));
                    let said = whole.and_then(|it| it.def.string("SizeName").ok());
                    let bytes = sample.memory_size().size();
                    let names = ["byte", "word", "dword", "qword", "xmmword", "ymmword", "tbyte"];
                    let real = [1, 2, 4, 8, 16, 32, 10].iter().position(|&size| size == bytes);
                    if let (Some(said), Some(real)) = (said, real.map(|at| names[at]))
                        && said != real
                    {
                        wrong(at, &format!("has a {real} in memory, but # is a {said}"))?;
                    }
                }
                Part::Immediate(at) => {
                    if let Some(number) = self.misfit(at, sample.op_kind(slot)) {
                        wrong(at, &format!("has no room for {number}, which # allows"))?;
                    }
                }
                Part::Fixed | Part::Branch(_) => {}
            }
        }
        Ok(())
    }

    /// A number that an operand's range allows, and that its field cannot hold.
    fn misfit(&self, at: usize, field: iced_x86::OpKind) -> Option<i64> {
        let operand = &self.described.operands[at];
        let OperandKind::Immediate { range: Some(range) } = operand.kind else { return None };
        let bits = operand.def.def("Type").and_then(|ty| ty.int("Size")).ok()?;
        let bits = if bits == 0 { self.mode.pointer.bits().into() } else { bits.min(64) };
        let edges = (7..bits - 1).flat_map(|bit| [1 << bit, -(1 << bit) - 1]);
        edges.into_iter().find(|&it| !fits(it, field) && self.model.evaluate(range, it) != 0)
    }

    fn check_fixed_registers(&self, values: &[Value], sample: &iced_x86::Instruction) -> Checked {
        let mut factory = InstructionInfoFactory::new();
        let used = factory.info(sample).used_registers();
        let is_explicit = |register: Register| {
            let whole = register.full_register();
            values.iter().any(|it| matches!(it, Value::Register(it) if it.full_register() == whole))
        };
        // The frame and the x87 stack are managed apart from allocation.
        let is_allocated = |register: Register| {
            register.is_vector_register()
                || register.is_gpr() && register.full_register() != Register::RSP
        };
        let lists = [
            ("Uses", "reads", reads as fn(OpAccess) -> bool, sample.rflags_read()),
            ("Defs", "writes", writes, sample.rflags_modified()),
        ];
        for (field, verb, counts, flags) in lists {
            let mut real: Vec<Option<Register>> = used
                .iter()
                .filter(|it| counts(it.access()) && is_allocated(it.register()))
                .filter(|it| !is_explicit(it.register()))
                .map(|it| Some(it.register()))
                .collect();
            real.extend((flags & STATUS_FLAGS != 0).then_some(None));
            let whole = |it: Option<Register>| it.map(Register::full_register);
            let said: Vec<(Def<'r>, Span, Option<Register>)> = listed(self.described.def, field)?
                .into_iter()
                .map(|(def, span)| {
                    (def, span, (def.name() != "EFLAGS").then(|| register_named(def.name())))
                })
                .collect();
            let name = self.described.def;
            if let Some(&missing) =
                real.iter().find(|&&it| said.iter().all(|s| whole(s.2) != whole(it)))
            {
                // A write to EAX shows as one to RAX, whose upper half it clears.
                let is_wide = said.iter().any(|s| s.2.is_some_and(Register::is_gpr64))
                    || values.iter().any(|it| matches!(it, Value::Register(it) if it.is_gpr64()));
                let narrowed = |it: Register| {
                    if it.is_gpr64() && !is_wide { it.full_register32() } else { it }
                };
                let missing = missing.map_or("EFLAGS".into(), |it| format!("{:?}", narrowed(it)));
                let message = format!("`{name}` {verb} {missing}, which is not in its {field}");
                return Err(self
                    .wrong("x86-registers", field, message)
                    .with_help(format!("add {missing} to {field}")));
            }
            let is_surplus = |it: Option<Register>| {
                it.is_none_or(is_allocated) && real.iter().all(|&real| whole(real) != whole(it))
            };
            // What is called, or what handles an interrupt, may touch more.
            let goes_on = sample.flow_control() == FlowControl::Next;
            if let Some((surplus, span, _)) = said.iter().find(|it| goes_on && is_surplus(it.2)) {
                let message = format!("`{name}` never {verb} {surplus}, which is in its {field}");
                return Err(Diagnostic::error("x86-registers", message).at(*span));
            }
        }
        Ok(())
    }

    fn check_effects(&self, sample: &iced_x86::Instruction) -> Checked {
        let mut factory = InstructionInfoFactory::new();
        let (flags, flow) = (self.described.flags, sample.flow_control());
        let goes_on = flow == FlowControl::Next;
        let memory = factory.info(sample).used_memory().iter().filter(|_| goes_on);
        let jumps = matches!(flow, FlowControl::UnconditionalBranch | FlowControl::IndirectBranch);
        let calls = sample.mnemonic() == Mnemonic::Call;
        let leaves = InstFlags::BRANCH.with(InstFlags::RETURN);
        let (loads, stores) = (
            memory.clone().any(|it| reads(it.access())),
            memory.clone().any(|it| writes(it.access())),
        );
        let needs = [
            (loads, InstFlags::MAY_LOAD, "reads memory", "mayLoad"),
            (stores, InstFlags::MAY_STORE, "writes memory", "mayStore"),
            (sample.is_privileged(), InstFlags::SIDE_EFFECTS, "is privileged", "hasSideEffects"),
            (calls, InstFlags::CALL, "calls", "isCall"),
            (flow == FlowControl::Return, InstFlags::RETURN, "returns", "isReturn"),
            (jumps || flow == FlowControl::ConditionalBranch, leaves, "jumps", "isBranch"),
        ];
        let name = self.described.def;
        for (does, flag, what, field) in needs {
            if does && !flags.any(flag) {
                let message = format!("`{name}` {what}, but {field} is not set");
                return Err(self.wrong("x86-effects", field, message));
            }
        }
        if (goes_on || flow == FlowControl::ConditionalBranch) && flags.any(InstFlags::BARRIER) {
            let message =
                format!("`{name}` can go on to the next instruction, but isBarrier is set");
            return Err(self.wrong("x86-effects", "isBarrier", message));
        }
        Ok(())
    }

    fn check_upper_bits(&self, sample: &iced_x86::Instruction) -> Checked {
        let UpperBits::ZeroAbove(said) = self.described.upper_bits else { return Ok(()) };
        let source = sample.op1_register();
        let source_bytes =
            if source.is_gpr() { source.size() } else { sample.memory_size().size() };
        let real = match sample.mnemonic() {
            _ if sample.op0_register().size() < 4 => 64,
            Mnemonic::Bsf | Mnemonic::Bsr => 64,
            Mnemonic::Movzx => 8 * source_bytes,
            Mnemonic::Pextrw | Mnemonic::Vpextrw | Mnemonic::Pmovmskb => 16,
            Mnemonic::Pextrb | Mnemonic::Vpextrb | Mnemonic::Movmskps | Mnemonic::Movmskpd => 8,
            Mnemonic::Popcnt | Mnemonic::Lzcnt | Mnemonic::Tzcnt => 7,
            _ => 8 * sample.op0_register().size(),
        };
        if usize::from(said) >= real {
            return Ok(());
        }
        let message = format!("`{}` may leave ones above bit {said}", self.described.def);
        Err(self.wrong("x86-effects", "ZeroExtendsFrom", message))
    }

    fn check_features(&self, sample: &iced_x86::Instruction) -> Checked {
        let features = &self.model.features;
        let plain = |name: &str| name.replace(['_', '.', '-'], "").to_lowercase();
        for needed in sample.cpuid_features().iter().map(|each| plain(&format!("{each:?}"))) {
            let Some(index) = features.iter().position(|feature| {
                plain(feature.def.string("Cpuid").unwrap_or(feature.name)) == needed
            }) else {
                continue;
            };
            let implies =
                |other: usize| features[other].implies.iter().any(|it| it.index() == index);
            // An instruction may take for granted what a processor has unless it says otherwise.
            let is_usual = |other: usize| features[other].def.bit("isUsual").unwrap_or(false);
            let is_granted = (0..features.len())
                .any(|other| is_usual(other) && (other == index || implies(other)));
            if !is_granted && self.is_available(|other| other != index && !implies(other)) {
                let (name, feature) = (self.described.def, &features[index]);
                let message = format!("`{name}` needs the feature `{}`", feature.name);
                return Err(self.wrong("x86-feature", "Predicates", message).with_help(format!(
                    "add a Predicate on {} to its Predicates",
                    feature.field_name
                )));
            }
        }
        Ok(())
    }

    /// The text must not spell another instruction, nor have its operands the wrong way round.
    fn check_text(
        &self,
        form: &Form,
        sample: &iced_x86::Instruction,
        mnemonics: &FxHashSet<String>,
    ) -> Checked {
        let (described, template) = (self.described, self.described.def.string("AsmString")?);
        let wrong = |message| Err(self.wrong("x86-text", "AsmString", message));
        let intel = variant(template, 1);
        let mut words = intel.split_whitespace().skip_while(|word| matches!(*word, "lock" | "rep"));
        let real = format!("{:?}", sample.mnemonic()).to_lowercase();
        if let Some(said) =
            words.next().filter(|&it| mnemonics.contains(it) && !it.starts_with(&real))
        {
            return wrong(format!("the text says `{said}`, but the Code is `{}`", form.name));
        }
        if intel.starts_with("lock") != sample.has_lock_prefix() {
            return wrong("only one of the text and the EncoderForm has a lock prefix".into());
        }

        let slot_of = |name: &str| {
            let at = described.written.iter().find(|it| it.name == name)?.parts.start;
            let at = match described.operands[at].kind {
                OperandKind::Register { tied_to: Some(output), .. } => output.into(),
                _ => at,
            };
            let holds =
                [Part::Register, Part::Memory, Part::Immediate, Part::Branch].map(|it| it(at));
            form.parts.iter().position(|part| holds.contains(part))
        };
        let slots = |text: &str| -> Vec<usize> {
            let names = text.split('$').skip(1);
            let is_end = |it: char| !it.is_alphanumeric() && it != '_';
            names.filter_map(|rest| slot_of(rest.split(is_end).next()?)).collect()
        };
        if !slots(&variant(template, 0)).is_sorted_by(|a, b| a >= b) {
            return wrong(format!("AT&T syntax has the operands of `{}` last to first", form.name));
        }
        if template.contains('|') && !slots(&intel).is_sorted() {
            return wrong(format!(
                "Intel syntax has the operands of `{}` first to last",
                form.name
            ));
        }
        Ok(())
    }
}

/// The text of a template for one syntax: `{a|b}` is `a` in the first and `b` in the second.
/// `${name}` becomes `$name`.
fn variant(template: &str, wanted: usize) -> String {
    let (mut text, mut choices) = (String::new(), Vec::new());
    let (mut previous, mut in_operand) = (' ', false);
    for character in template.chars() {
        match character {
            '{' if previous == '$' => in_operand = true,
            '}' if in_operand => in_operand = false,
            '{' => choices.push(0),
            '|' => choices.last_mut().into_iter().for_each(|at| *at += 1),
            '}' => _ = choices.pop(),
            _ if choices.iter().all(|&at| at == wanted) => text.push(character),
            _ => {}
        }
        previous = character;
    }
    text
}
