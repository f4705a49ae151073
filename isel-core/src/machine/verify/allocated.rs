//! Checks an allocation by working backwards from each use (Rideau and Leroy). A use *demands* that
//! a place hold a value. Moves pass the demand on, the value's definition meets it, and anything
//! else that writes the place breaks it.

use crate::machine::Context;
use crate::machine::allocation::{Allocation, Edit, Location};
use crate::machine::print::MirPrinter;
use crate::mir::{Operand, VReg};
use isel_tables::{InstFlags, InstId, OperandKind, RegId};
use std::collections::{BTreeMap, BTreeSet};

/// For a place and a value, how many of its bits are needed.
type Demands = BTreeMap<(Location, VReg), u32>;

struct Checker<'a> {
    context: Context<'a>,
    allocation: &'a Allocation,
    printer: &'a MirPrinter<'a>,
    /// The instruction that defines each value.
    definitions: Vec<Option<u32>>,
    demands: Demands,
    /// The units, such as the flags, that a later instruction of the block reads.
    status: u128,
}

pub(in crate::machine) fn check(
    context: &Context,
    allocation: &Allocation,
    printer: &MirPrinter,
) -> Result<(), String> {
    let Context { function, flow, .. } = *context;
    let mut definitions = vec![None; function.vregs.len()];
    for index in function.blocks.iter().flat_map(|block| block.insts.clone()) {
        for operand in function.operands(function.insts[index as usize]) {
            if let Operand::Def(value) | Operand::FixedDef(value, _) = operand {
                definitions[value.index()] = Some(index);
            }
        }
    }
    let mut checker = Checker {
        context: *context,
        allocation,
        printer,
        definitions,
        demands: Demands::new(),
        status: 0,
    };
    let mut on_entry = vec![Vec::new(); flow.nodes.len()];
    let mut pending: BTreeSet<u32> = (0..flow.nodes.len() as u32).collect();
    let mut sweep = u32::MAX;
    while let Some(&rank) = pending.range(..sweep).next_back().or(pending.last()) {
        pending.remove(&rank);
        sweep = rank;
        let block = flow.nodes[rank as usize].block;
        checker.block(rank, &on_entry).map_err(|error| format!("bb.{}: {error}", block.0))?;
        let demands: Vec<_> = std::mem::take(&mut checker.demands).into_iter().collect();
        if demands != on_entry[rank as usize] {
            on_entry[rank as usize] = demands;
            pending.extend(flow.predecessors(rank).iter().map(|predecessor| predecessor.rank));
        }
    }
    match on_entry[0].first() {
        Some(&((place, value), _)) => {
            Err(format!("nothing puts %{} in {}", value.0, checker.spell(place)))
        }
        None => Ok(()),
    }
}

impl Checker<'_> {
    fn spell(&self, place: Location) -> String {
        self.printer.location(self.context.model, place)
    }

    fn unit(&self, place: Location) -> Option<u8> {
        place.as_reg().map(|reg| self.context.model.units[reg.index()])
    }

    fn place_of(&self, register: RegId) -> Option<Location> {
        let (model, unit) = (self.context.model, self.context.subtarget.unit(register));
        model.units[..model.reg_count]
            .iter()
            .position(|&other| other == unit)
            .map(|reg| Location(reg as u32))
    }

    fn demand(&mut self, place: Location, value: VReg, bits: u32) {
        let function = self.context.function;
        let is_undefined = self.definitions[value.index()]
            .is_some_and(|index| function.insts[index as usize].opcode == InstId::IMPLICIT_DEF);
        if !is_undefined {
            let known = self.demands.entry((place, value)).or_default();
            *known = bits.min(function.vregs[value.index()].ty.bits()).max(*known);
        }
    }

    fn take(&mut self, place: Location) -> Vec<(VReg, u32)> {
        let taken =
            self.demands.extract_if((place, VReg(0))..=(place, VReg(u32::MAX)), |_, _| true);
        taken.map(|((_, value), bits)| (value, bits)).collect()
    }

    fn write(&mut self, place: Location, value: Option<VReg>) -> Result<(), String> {
        match self.take(place).into_iter().find(|&(wanted, _)| Some(wanted) != value) {
            Some((wanted, _)) => {
                Err(format!("{} is overwritten while it holds %{}", self.spell(place), wanted.0))
            }
            None => Ok(()),
        }
    }

    fn block(
        &mut self,
        rank: u32,
        on_entry: &[Vec<((Location, VReg), u32)>],
    ) -> Result<(), String> {
        let (Context { function, flow, .. }, allocation) = (self.context, self.allocation);
        let block = &function.blocks[flow.nodes[rank as usize].block.index()];
        let values = |range: &std::ops::Range<u32>| {
            &function.block_values[range.start as usize..range.end as usize]
        };
        let mut at_exit = Demands::new();
        self.status = 0;
        for edge in block.successors.clone().map(|edge| edge as usize) {
            let target = function.edges[edge].to;
            let renamed: BTreeMap<_, _> = values(&function.blocks[target.index()].parameters)
                .iter()
                .zip(values(&block.arguments))
                .collect();
            for &((place, value), bits) in &on_entry[flow.ranks[target.index()] as usize] {
                self.demand(place, **renamed.get(&value).unwrap_or(&&value), bits);
            }
            for edit in allocation.edits(&allocation.edge_edits[edge]).iter().rev() {
                self.edit(edit)
                    .map_err(|error| format!("on the way to bb.{}, {error}", target.0))?;
            }
            for (key, bits) in std::mem::take(&mut self.demands) {
                at_exit.entry(key).and_modify(|known| *known = bits.max(*known)).or_insert(bits);
            }
        }
        self.demands = at_exit;
        let mut edits = allocation.edits(&allocation.block_edits[rank as usize]);
        for index in block.insts.clone().rev() {
            let printer = self.printer;
            let text = |places| printer.inst(index, Some(places)).trim().to_owned();
            let places = (self.context.model, allocation);
            self.inst(index).map_err(|error| format!("{error}, in `{}`", text(places)))?;
            while let [rest @ .., edit] = edits
                && edit.before == index
            {
                self.edit(edit).map_err(|error| format!("{error}, before `{}`", text(places)))?;
                edits = rest;
            }
        }
        if edits.is_empty() { Ok(()) } else { Err("its edits are out of order".into()) }
    }

    fn is_writable(&self, place: Location) -> Result<(), String> {
        let is_usable = place.mask()
            & self.context.requirements.allocatable
            & self.allocation.written
            != 0
            || place.as_slot().is_some_and(|slot| (slot as usize) < self.allocation.slots.len());
        if is_usable { Ok(()) } else { Err(format!("{} may not be written", self.spell(place))) }
    }

    fn edit(&mut self, edit: &Edit) -> Result<(), String> {
        let Context { subtarget, function, .. } = self.context;
        self.is_writable(edit.to)?;
        if edit.from == Location::NONE {
            let definition = edit.value.and_then(|value| self.definitions[value.index()]);
            let inst = function.insts[definition.ok_or("a parameter is computed again")? as usize];
            let info = &subtarget.tables.instructions[inst.opcode.index()];
            let reads = function
                .operands(inst)
                .iter()
                .any(|operand| matches!(operand, Operand::Use(_) | Operand::FixedUse(..)));
            let disturbs = info
                .defs
                .iter()
                .any(|&r| self.status >> subtarget.unit(r) & 1 != 0 || self.place_of(r).is_some());
            if reads
                || disturbs
                || info.flags.any(InstFlags::MAY_STORE.with(InstFlags::SIDE_EFFECTS))
            {
                return Err(format!("{} cannot run again here", info.name));
            }
            return self.write(edit.to, edit.value);
        }
        if edit.to.as_slot().is_some() && edit.from.as_slot().is_some() {
            return Err("a move goes from memory to memory".into());
        }
        let mut moved =
            edit.value.map_or(u32::MAX, |value| function.vregs[value.index()].ty.bits());
        for slot in [edit.to, edit.from].into_iter().filter_map(Location::as_slot) {
            let room = self.allocation.slots[slot as usize].bytes * 8;
            if edit.value.is_some() && room < moved {
                return Err(format!("%spill.{slot} is too small"));
            }
            moved = moved.min(room);
        }
        for (value, bits) in self.take(edit.to) {
            if bits > moved {
                return Err(format!(
                    "a move to {} loses part of %{}",
                    self.spell(edit.to),
                    value.0
                ));
            }
            self.demand(edit.from, value, bits);
        }
        Ok(())
    }

    fn inst(&mut self, index: u32) -> Result<(), String> {
        let Context { subtarget, model, function, .. } = self.context;
        let inst = function.insts[index as usize];
        let (info, operands) =
            (&subtarget.tables.instructions[inst.opcode.index()], function.operands(inst));
        let mut places =
            self.allocation.locations[inst.first_operand as usize..][..operands.len()].to_vec();
        let mut operands = operands.to_vec();
        if matches!(operands.first(), Some(Operand::Def(_))) && places[0] == Location::NONE {
            let matters = info
                .flags
                .any(InstFlags::MAY_STORE.with(InstFlags::SIDE_EFFECTS).with(InstFlags::CALL))
                || info
                    .defs
                    .iter()
                    .any(|&register| self.status >> subtarget.unit(register) & 1 != 0);
            return if matters { Err("the instruction is left out".into()) } else { Ok(()) };
        }
        let input = usize::from(info.outputs);
        let is_tied = |at: usize| {
            matches!(
                info.operands.get(at).map(|o| o.kind),
                Some(OperandKind::Register { tied_to: Some(_), .. })
            )
        };
        if info.flags.any(InstFlags::COMMUTABLE)
            && is_tied(input)
            && places[input] != places[0]
            && places.get(input + 1) == Some(&places[0])
        {
            places.swap(input, input + 1);
            operands.swap(input, input + 1);
        }
        self.constraints(inst.opcode, &operands, &places)?;

        let mut results = Vec::new();
        for (&operand, &place) in operands.iter().zip(&places) {
            if let Operand::Def(value) | Operand::FixedDef(value, _) = operand {
                if inst.opcode != InstId::ENTRY {
                    self.is_writable(place)?;
                }
                if results.contains(&place) {
                    return Err(format!("two results are in {}", self.spell(place)));
                }
                results.push(place);
                self.write(place, Some(value))?;
            }
        }
        let mut clobbered: Vec<_> =
            info.defs.iter().filter_map(|&register| self.place_of(register)).collect();
        for operand in &operands {
            if let Operand::Clobber(register) = *operand {
                clobbered.extend(self.place_of(register));
            } else if let Operand::Call { abi, returns_twice, .. } = *operand {
                let link = model.lowering.and_then(|lowering| lowering.link_register);
                let saved = subtarget.tables.abis[usize::from(abi)]
                    .callee_saved
                    .iter()
                    .filter(|&&r| !returns_twice && Some(r) != link);
                let saved: Vec<_> = saved.filter_map(|&register| self.place_of(register)).collect();
                clobbered.extend(
                    (0..model.reg_count as u32)
                        .map(Location)
                        .filter(|place| !saved.contains(place)),
                );
            }
        }
        clobbered.into_iter().try_for_each(|place| self.write(place, None))?;
        for (&operand, &place) in operands.iter().zip(&places) {
            if let Operand::Use(value) | Operand::FixedUse(value, _) = operand {
                self.demand(place, value, u32::MAX);
            }
        }
        let units = |registers: &[RegId]| {
            registers.iter().fold(0u128, |units, &r| units | 1 << subtarget.unit(r))
        };
        self.status = self.status & !units(info.defs) | units(info.uses);
        Ok(())
    }

    fn constraints(
        &self,
        opcode: InstId,
        operands: &[Operand],
        places: &[Location],
    ) -> Result<(), String> {
        let Context { subtarget, function, .. } = self.context;
        let (tables, info) = (subtarget.tables, &subtarget.tables.instructions[opcode.index()]);
        let is_input =
            |at: &usize| matches!(operands[*at], Operand::Use(_) | Operand::FixedUse(..));
        if places.iter().filter(|place| place.as_slot().is_some()).count() > 1 {
            return Err("two operands are in memory".into());
        }
        for (at, (&operand, &place)) in operands.iter().zip(places).enumerate() {
            let is_right = match (operand, info.operands.get(at).map(|operand| operand.kind)) {
                (Operand::FixedUse(_, register) | Operand::FixedDef(_, register), _) => {
                    self.place_of(register) == Some(place)
                }
                (Operand::Use(_), _) if place.as_slot().is_some() => tables
                    .frame
                    .memory_forms
                    .iter()
                    .any(|form| form.registers == opcode && usize::from(form.operand) == at),
                (
                    Operand::Use(_) | Operand::Def(_),
                    Some(OperandKind::Register { class, tied_to, early_clobber, .. }),
                ) => {
                    let others =
                        || (0..operands.len()).filter(is_input).filter(|&other| other != at);
                    let is_own = |other: usize| matches!(info.operands.get(other).map(|o| o.kind), Some(OperandKind::Register { tied_to, .. }) if tied_to == Some(at as u8));
                    let copied_to = tied_to
                        .map(|output| places[usize::from(output)])
                        .filter(|&output| output != place);
                    let is_restored = info.flags.any(InstFlags::RETURN)
                        && tables.abis[usize::from(function.abi)]
                            .callee_saved
                            .iter()
                            .any(|&r| self.place_of(r) == Some(place));
                    self.unit(place).is_some_and(|unit| {
                        subtarget.classes[class.index()].allocatable >> unit & 1 != 0
                    }) && others().all(|other| Some(places[other]) != copied_to)
                        && (!early_clobber
                            || others().all(|other| places[other] != place || is_own(other)))
                        && !is_restored
                }
                (Operand::Use(value) | Operand::Def(value), _) => {
                    let bank = subtarget.banks[usize::from(function.vregs[value.index()].bank)];
                    self.unit(place).is_some_and(|unit| bank >> unit & 1 != 0)
                }
                _ => true,
            };
            if !is_right {
                return Err(format!("operand {at} may not be in {}", self.spell(place)));
            }
        }
        Ok(())
    }
}
