//! Makes the check that runs one sample.
//!
//! A spare register, the *cursor*, walks over the state. The description's own `Spill`s load the
//! watched registers, the instruction runs, and they are stored again. A branch that is not taken
//! stores the cursor in a cell of its own. The memory that the instruction may touch comes last.

use super::flags::{self, Flags};
use super::model::MEMORY_CELLS;
use super::samples::Sample;
use super::sequence::{Sequence, Watched};
use crate::check::{CELL, Check, Entry, Stage, Trial};
use crate::inject::{Helper, Snippet, keeps_flags};
use crate::machine::{Machine, each_unit};
use crate::{Tested, setup_error};
use fastrand::Rng;
use isel_tables::meaning::{Action, has_effect};
use isel_tables::*;

const IR: &str = "declare void @SNIPPET(ptr)\ndefine void @NAME(ptr %state) nounwind {\ncall void @SNIPPET(ptr %state)\nret void\n}\n";
/// A meaning may cover few inputs, as a long division's does.
const ATTEMPTS_PER_TRIAL: usize = 30;
pub struct Prober<'a, 'r> {
    machine: &'a Machine<'r>,
    flags: Vec<Flags>,
    /// The registers that can be the cursor.
    pointers: Vec<RegId>,
    /// The `Spill`s that apply, by their numbers, the narrowest first.
    spills: Vec<(usize, ClassId)>,
}

impl<'a, 'r> Prober<'a, 'r> {
    pub fn new(machine: &'a Machine<'r>) -> Tested<Self> {
        let (subtarget, tables) = (&machine.subtarget, machine.tables);
        let applies = |template: &Template| {
            template
                .conditions(|id| machine.instruction(id).condition)
                .all(|it| subtarget.holds(it))
        };
        let spills = tables
            .frame
            .spills
            .iter()
            .enumerate()
            .filter(|(_, it)| applies(&it.store) && applies(&it.reload));
        let mut spills = Vec::from_iter(
            spills
                .map(|(index, it)| (index, it.class))
                .filter(|it| !machine.members(it.1, 0).is_empty())
                .filter(|it| subtarget.classes[it.1.index()].widest.bytes() as usize <= CELL),
        );
        spills.sort_by_key(|it| subtarget.classes[it.1.index()].widest.bits());
        let mut this = Self { machine, flags: flags::find(machine), pointers: Vec::new(), spills };

        // The cursor stands where templates have the stack pointer.
        let bank = subtarget.legality.bank(machine.pointer());
        let mut units = bank.map_or(0, |bank| subtarget.banks[usize::from(bank)]);
        let frame = machine.lowering().into_iter();
        let spills = this
            .spills
            .iter()
            .map(|it| &tables.frame.spills[it.0])
            .flat_map(|it| [(&it.store, 1), (&it.reload, 1)]);
        let adders =
            frame.clone().flat_map(|it| it.add_immediate.first()).flat_map(|it| [(it, 0), (it, 1)]);
        for (template, argument) in spills.chain(adders) {
            for step in template.steps {
                let TemplateStep::Inst(id, operands) = *step else { continue };
                for (operand, info) in operands.iter().zip(machine.instruction(id).operands) {
                    if let (true, OperandKind::Register { class, .. }) =
                        (*operand == TemplateOperand::Argument(argument), info.kind)
                    {
                        units &= subtarget.classes[class.index()].allocatable;
                    }
                }
            }
        }
        units &= !machine.units(&Vec::from_iter(frame.filter_map(|it| it.scratch_register)));
        let class = subtarget.classes.iter().find(|it| {
            it.allocatable & units == units
                && tables.classes[it.id.index()].types.contains(&machine.pointer())
        });
        this.pointers = class.map_or(Vec::new(), |class| machine.members(class.id, !units));
        if this.pointers.is_empty() {
            return Err(setup_error(
                "no allocatable register can stand for the stack pointer in every `Spill`",
            ));
        }
        Ok(this)
    }

    /// Checks of what the others are built from, and of each register that C may count on.
    pub fn foundations(&self) -> Vec<Check<'r>> {
        let (machine, mut checks) = (self.machine, Vec::new());
        for watched in each_unit(machine.allocatable).filter_map(|unit| self.watch(unit, None)) {
            let (name, unit) = (machine.name(watched.register), machine.units(&[watched.register]));
            let Some(&cursor) = self.pointers.iter().find(|&&it| machine.units(&[it]) != unit)
            else {
                continue;
            };
            let mut check = Check::new(
                machine,
                Stage::Registers,
                format!("a call from C to a function that uses {name}"),
                IR.replace("NAME", "NAME_callee"),
            );
            check.c = "function NAME_callee;\nvoid NAME(unsigned char *state) { tdgen_count_losses(NAME_callee); }\n".into();
            let reload = Helper::Reload(watched.spill)
                .step(machine, &[watched.register, cursor].map(TemplateOperand::Register));
            check.snippet = Some(Snippet {
                pointer: Some(cursor),
                clobbers: vec![watched.register],
                steps: vec![reload],
                labels: 0,
            });
            check.cell(name);
            let losses = check.cell("the count of C's lost values");
            check
                .trials
                .push(Trial { given: Vec::new(), wanted: vec![Entry::new(losses, Ty::I8, 0)] });
            check.note = format!("if C counts on {name}, it must be callee-saved or reserved");
            check.record = Some(machine.abi_record("ccc", "CalleeSaved"));
            check.related.push((machine.architecture_record(), "the reserved registers are here"));
            checks.push(check);

            let spill = &machine.tables.frame.spills[watched.spill];
            let class = machine.tables.classes[spill.class.index()].name;
            let subject = format!("the `Spill` of {name}");
            if let Some(mut check) = self.sequence(Stage::Spills, subject, Vec::new(), unit, 2) {
                check.record = Some(machine.record_with("Spill", "Class", class));
                let adder = machine
                    .lowering()
                    .and_then(|it| it.add_immediate.iter().find(|it| keeps_flags(machine, it)));
                for step in
                    [&spill.store, &spill.reload].into_iter().chain(adder).flat_map(|it| it.steps)
                {
                    if let TemplateStep::Inst(id, _) = *step {
                        check.related.push((
                            machine.record(machine.instruction(id).name),
                            "the test uses this, which nothing has tested yet",
                        ));
                    }
                }
                check.related.push((
                    machine.frame_record(),
                    "the test steps from cell to cell with this `AddImmediate`",
                ));
                checks.push(check);
            }
        }
        for (number, nop) in machine.nops().enumerate() {
            let subject = format!("the one of `Nops` that is {nop:02x?}");
            if let Some(mut check) =
                self.sequence(Stage::Flags, subject, Vec::new(), machine.allocatable, 2)
            {
                let steps = check.snippet.iter_mut().map(|snippet| &mut snippet.steps);
                steps.for_each(|steps| {
                    steps.insert(steps.len() / 2, Helper::Nop(number).step(machine, &[]))
                });
                check.record = machine.architecture_record().def("Elf").ok();
                checks.push(check);
            }
        }
        for flags in &self.flags {
            let Some(setter) =
                flags.setter.and_then(|setter| flags::with_registers(machine, setter, 0))
            else {
                continue;
            };
            let copies = flags.readers.iter().take_while(|it| it.operands.is_empty()).count();
            for reader in &flags.readers[copies..] {
                let samples = [
                    std::slice::from_ref(&setter),
                    &flags.readers[..copies],
                    std::slice::from_ref(reader),
                ]
                .concat();
                let [reader, setter] =
                    [reader, &setter].map(|it| machine.record(machine.instruction(it.inst).name));
                let copy = flags.readers[..copies]
                    .first()
                    .map(|it| machine.record(machine.instruction(it.inst).name));
                if let Some(mut check) = self.sequence(
                    Stage::Flags,
                    format!("`{reader}`, after `{setter}`,"),
                    samples,
                    0,
                    64,
                ) {
                    check.record = Some(reader);
                    check.related.push((setter, "this sets the flags"));
                    check.related.extend(copy.map(|copy| (copy, "this copies them")));
                    checks.push(check);
                }
            }
        }
        checks
    }

    /// With `watches_all`, it also sees that no other register and no flag changes.
    pub fn check(&self, sample: &Sample, trials: usize, watches_all: bool) -> Option<Check<'r>> {
        let machine = self.machine;
        let (info, meaning) = (machine.instruction(sample.inst), machine.meaning(sample.inst)?);
        let leaves = |op| {
            matches!(op, Op::BRIND | Op::CALL | Op::TAILCALL | Op::RET | Op::TRAP | Op::DEBUGTRAP)
        };
        let is_ordinary = |&register: &RegId| {
            machine.is_allocatable(register) || machine.subtarget.holds_flags(register)
        };
        if meaning.steps.iter().any(|step| matches!(step.action, Action::Node(op, _) if leaves(op)))
            || info
                .flags
                .any(InstFlags::CALL.with(InstFlags::RETURN).with(InstFlags::INDIRECT_BRANCH))
            // A probe does not know where its labels lie.
            || sample.operands.contains(&TemplateOperand::Label(0))
                && !info.flags.any(InstFlags::TERMINATOR)
            || !info.uses.iter().chain(info.defs).all(is_ordinary)
            || !sample.registers().into_iter().all(|register| machine.is_allocatable(register))
            || sample.operands.iter().any(|operand| matches!(operand, TemplateOperand::Add(..)))
        {
            return None;
        }

        let (reads, sets) =
            (flags::read_by(machine, sample.inst), flags::set_by(machine, sample.inst));
        let (mut before, mut after) = (Vec::new(), Vec::new());
        let taken = machine.units(&[&sample.registers()[..], info.uses, info.defs].concat());
        for flags in &self.flags {
            let unit = machine.units(&[flags.register]);
            let is_kept =
                watches_all && unit & machine.units(info.defs) == 0 && flags.setter.is_some();
            if reads & unit != 0 || is_kept {
                before.push(flags::with_registers(machine, flags.setter?, taken)?);
            }
            if sets & unit != 0 || is_kept {
                after.extend_from_slice(&flags.readers);
            }
        }
        if !machine.lowering()?.add_immediate.iter().any(|template| keeps_flags(machine, template))
        {
            after.truncate(usize::from(!sample.operands.contains(&TemplateOperand::Label(0))));
        }
        let samples = [before, vec![sample.clone()], after].concat();
        let others = if watches_all { machine.allocatable } else { 0 };
        let mut check = self.sequence(
            Stage::Instructions,
            format!("`{}`", info.name),
            samples,
            others,
            trials,
        )?;
        (check.record, check.need) = (Some(machine.record(info.name)), sample.need());
        check.note = format!("it ran as {}", sample.show(machine));
        Some(check)
    }

    fn watch(&self, unit: u8, input: Option<Ty>) -> Option<Watched> {
        let classes = &self.machine.subtarget.classes;
        let &(spill, class) =
            self.spills.iter().rfind(|it| classes[it.1.index()].allocatable >> unit & 1 != 0)?;
        let class = &classes[class.index()];
        Some(Watched { register: class.views[usize::from(unit)]?, spill, ty: class.widest, input })
    }

    /// Each register that a sample reads, and the type that it is read as.
    fn inputs(&self, sample: &Sample) -> Vec<(RegId, Ty)> {
        let steps = self.machine.meaning(sample.inst).into_iter().flat_map(|meaning| meaning.steps);
        let inputs = steps.filter_map(|step| match step.action {
            Action::Input(index) => Some((sample.register(index.into())?, step.ty)),
            Action::Register(register) => Some((register, step.ty)),
            _ => None,
        });
        inputs.filter(|it| self.machine.is_allocatable(it.0)).collect()
    }

    fn sequence(
        &self,
        stage: Stage,
        subject: String,
        samples: Vec<Sample>,
        others: Units,
        trials: usize,
    ) -> Option<Check<'r>> {
        let machine = self.machine;
        let inputs = Vec::from_iter(samples.iter().flat_map(|sample| self.inputs(sample)));
        let mut named = 0;
        for (sample, info) in samples.iter().map(|it| (it, machine.instruction(it.inst))) {
            named |= machine.units(&[&sample.registers()[..], info.uses, info.defs].concat())
                & machine.allocatable;
        }
        let free = self.pointers.iter().filter(|&&it| machine.units(&[it]) & named == 0);
        let cursor = *free.min_by_key(|&&it| machine.units(&[it]) & others != 0)?;
        let mut watched = Vec::new();
        for unit in each_unit((named | others) & !machine.units(&[cursor])) {
            let types =
                inputs.iter().filter(|it| machine.subtarget.unit(it.0) == unit).map(|it| it.1);
            match self.watch(unit, types.max_by_key(|ty| ty.bits())) {
                None if named >> unit & 1 != 0 => return None,
                found => watched.extend(found),
            }
        }

        let mut check = Check::new(machine, stage, subject, IR.into());
        for each in &watched {
            let view = samples
                .iter()
                .flat_map(Sample::registers)
                .find(|&it| machine.units(&[it]) == machine.units(&[each.register]));
            check.cell(machine.name(view.unwrap_or(each.register)));
        }
        for sample in samples.iter().filter(|it| it.operands.contains(&TemplateOperand::Label(0))) {
            check.cell(format!(
                "the mark that `{}` sets unless it is taken",
                machine.instruction(sample.inst).name
            ));
        }
        check.cell("the memory below the address");
        let mut sequence = Sequence {
            samples,
            watched,
            aim: None,
            memory_cell: check.cell("the memory at the address"),
        };
        for _ in 0..MEMORY_CELLS {
            check.cell("the memory above the address");
        }
        let steps =
            sequence.samples.iter().flat_map(|it| machine.meaning(it.inst)).flat_map(|it| it.steps);
        let access = steps.into_iter().find_map(|step| match step.action {
            Action::Node(op, detail)
                if has_effect(op) && machine.tables.op(op).flags.any(OpFlags::ACCESS) =>
            {
                Some(Ty(detail))
            }
            _ => None,
        });
        if let Some(ty) = access {
            let is_read_once = |it: &Watched| {
                inputs
                    .iter()
                    .filter(|input| machine.units(&[input.0]) == machine.units(&[it.register]))
                    .count()
                    == 1
            };
            let mut candidates =
                (0..sequence.watched.len()).filter(|&index| is_read_once(&sequence.watched[index]));
            sequence.aim =
                Some((candidates.find(|&index| sequence.moves_address(machine, index))?, ty));
        }

        let seed = sequence
            .samples
            .iter()
            .flat_map(|it| it.registers())
            .fold(trials as u64, |seed, it| seed.wrapping_mul(31) + u64::from(it.0));
        let mut random = Rng::with_seed(
            seed ^ sequence.samples.iter().flat_map(Sample::numbers).fold(0, |a, b| a ^ b as u64),
        );
        check.trials = (0..trials * ATTEMPTS_PER_TRIAL)
            .filter_map(|_| sequence.trial(machine, &mut random))
            .take(trials)
            .collect();
        check.snippet = Some(self.snippet(&sequence, cursor)?);
        (!check.trials.is_empty()).then_some(check)
    }

    fn snippet(&self, sequence: &Sequence, cursor: RegId) -> Option<Snippet> {
        let (machine, at) = (self.machine, TemplateOperand::Register(cursor));
        let advance = |cells: i64| {
            Helper::AddImmediate
                .step(machine, &[at, at, TemplateOperand::Immediate(cells * CELL as i64)])
        };
        let (forward, back) = (advance(1), advance(-1));
        let mark = Helper::Store(self.watch(machine.subtarget.unit(cursor), None)?.spill)
            .step(machine, &[at, at]);
        let (mut steps, mut labels) = (Vec::new(), 0);
        for each in &sequence.watched {
            steps.extend([
                Helper::Reload(each.spill)
                    .step(machine, &[TemplateOperand::Register(each.register), at]),
                forward,
            ]);
        }
        for sample in &sequence.samples {
            steps.push(sample.step(labels));
            if sample.operands.contains(&TemplateOperand::Label(0)) {
                steps.extend([mark, TemplateStep::Label(labels), forward]);
                labels += 1;
            }
        }
        steps.extend((0..labels).map(|_| back));
        for each in sequence.watched.iter().rev() {
            steps.extend([
                back,
                Helper::Store(each.spill)
                    .step(machine, &[TemplateOperand::Register(each.register), at]),
            ]);
        }
        let clobbers = sequence.watched.iter().map(|it| it.register).chain([cursor]).collect();
        Some(Snippet { pointer: Some(cursor), clobbers, steps, labels })
    }
}
