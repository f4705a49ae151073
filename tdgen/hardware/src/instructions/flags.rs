//! Flags cannot be loaded or stored. So a comparison sets them before an instruction, and branches
//! read them after it.

use super::model::Model;
use super::samples::Sample;
use crate::machine::{Machine, each_unit};
use isel_tables::meaning::{Action, Destination, Value, has_effect};
use isel_tables::*;

pub struct Flags {
    pub register: RegId,
    /// It has only registers for operands.
    pub setter: Option<InstId>,
    /// Branches, and before them whatever copies these flags to where branches look.
    pub readers: Vec<Sample>,
}

/// The flags that a meaning reads.
pub fn read_by(machine: &Machine<'_>, inst: InstId) -> Units {
    let steps = machine.meaning(inst).into_iter().flat_map(|meaning| meaning.steps);
    let registers = steps.filter_map(|step| {
        if let Action::Register(register) = step.action { Some(register) } else { None }
    });
    machine.units(&Vec::from_iter(
        registers.filter(|&register| machine.subtarget.holds_flags(register)),
    ))
}

/// The flags that it gives a value.
pub fn set_by(machine: &Machine<'_>, inst: InstId) -> Units {
    let sets = machine.meaning(inst).into_iter().flat_map(|meaning| meaning.sets);
    let registers = sets.filter_map(|set| {
        if let Destination::Register(register) = set.0 { Some(register) } else { None }
    });
    machine.units(&Vec::from_iter(
        registers.filter(|&register| machine.subtarget.holds_flags(register)),
    ))
}

pub fn find(machine: &Machine<'_>) -> Vec<Flags> {
    let real = Vec::from_iter(machine.instructions().filter(|&id| !machine.is_pseudo(id)));
    let plain = |inst, operands| Sample { inst, operands, is_shared: false, is_guessed: false };
    let branches = |unit: Units| {
        let mut chosen: Vec<Sample> = Vec::new();
        for &id in real.iter().filter(|&&id| read_by(machine, id) == unit) {
            let (info, inverses) = (machine.instruction(id), machine.tables.frame.inverse_branches);
            let is_repeat = inverses
                .iter()
                .any(|(a, b)| a.inst == id && chosen.iter().any(|it| it.inst == b.inst))
                || machine.tables.output.relaxations.iter().any(|pair| pair.1 == id);
            if is_repeat || !info.defs.is_empty() {
                continue;
            }
            let forms =
                inverses.iter().filter(|pair| pair.0.inst == id).map(|pair| pair.0.immediates);
            for mut immediates in forms.chain([&[][..]]).map(|it| it.iter()) {
                let operands: Option<Vec<_>> = info
                    .operands
                    .iter()
                    .map(|operand| match operand.kind {
                        OperandKind::Block => Some(TemplateOperand::Label(0)),
                        OperandKind::Immediate { .. } => {
                            immediates.next().map(|&it| TemplateOperand::Immediate(it))
                        }
                        OperandKind::Register { .. } => None,
                    })
                    .collect();
                let is_new = |operands: &Vec<_>| {
                    operands.contains(&TemplateOperand::Label(0))
                        && !chosen.iter().any(|it| it.inst == id && it.operands == *operands)
                };
                chosen.extend(operands.filter(is_new).map(|operands| plain(id, operands)));
            }
        }
        chosen.truncate(16);
        chosen
    };
    let mut all = Vec::new();
    for unit in
        each_unit(real.iter().fold(0, |all, &id| all | set_by(machine, id) | read_by(machine, id)))
    {
        let Some(register) = machine
            .tables
            .registers
            .iter()
            .position(|it| it.unit == unit)
            .map(|id| RegId(id as u16))
        else {
            continue;
        };
        let mut readers = branches(1 << unit);
        let is_copy = |&&id: &&InstId| {
            read_by(machine, id) == 1 << unit
                && machine.instruction(id).operands.is_empty()
                && set_by(machine, id) != 0
        };
        if let Some(&copy) = real.iter().find(is_copy).filter(|_| readers.is_empty()) {
            readers = [vec![plain(copy, Vec::new())], branches(set_by(machine, copy))].concat();
        }
        let setters = real
            .iter()
            .rev()
            .filter(|&&id| set_by(machine, id) == 1 << unit && read_by(machine, id) == 0);
        let setter = setters
            .filter_map(|&id| Some((merit(machine, id, register)?, id)))
            .max_by_key(|it| it.0);
        all.push(Flags { register, setter: setter.map(|it| it.1), readers });
    }
    all
}

/// The best setter defines the most flags, changes the least else, and works on pointers.
fn merit(machine: &Machine<'_>, inst: InstId, flags: RegId) -> Option<(u32, bool, bool)> {
    let (info, sample) = (machine.instruction(inst), with_registers(machine, inst, 0)?);
    let has_effect = machine
        .meaning(inst)?
        .steps
        .iter()
        .any(|step| matches!(step.action, Action::Node(op, _) if has_effect(op)));
    if has_effect || sample.operands.is_empty() || info.defs.len() + info.uses.len() > 1 {
        return None;
    }
    let mut model = Model::new(machine);
    sample.registers().into_iter().for_each(|register| *model.unit(register) = Value::new(1));
    model.run(&sample).ok()?;
    let is_wide = |operand: &OperandInfo| matches!(operand.kind, OperandKind::Register { class, .. } if machine.subtarget.classes[class.index()].widest == machine.pointer());
    Some((
        model.unit(flags).undefined.count_zeros(),
        info.outputs == 0,
        info.operands.iter().all(is_wide),
    ))
}

/// An instruction that takes only registers, with different ones that are not in `taken`.
pub fn with_registers(machine: &Machine<'_>, inst: InstId, mut taken: Units) -> Option<Sample> {
    let mut operands = Vec::new();
    for operand in machine.instruction(inst).operands {
        let OperandKind::Register { class, tied_to, .. } = operand.kind else { return None };
        operands.push(match tied_to {
            Some(output) => operands[usize::from(output)],
            None => {
                let register = *machine.members(class, taken).first()?;
                taken |= machine.units(&[register]);
                TemplateOperand::Register(register)
            }
        });
    }
    Some(Sample { inst, operands, is_shared: false, is_guessed: false })
}
