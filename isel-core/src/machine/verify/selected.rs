//! Checks what selection promises: SSA, the shape of blocks, each operand, and the flags.

use crate::machine::print::MirPrinter;
use crate::mir::{Block, Function, Inst, Operand, VReg};
use isel_mc::Subtarget;
use isel_tables::{Fact, InstFlags, InstId, Instruction, OperandKind, RegId, Units, evaluate};

/// A block, and an instruction's number plus one; 0 for a parameter.
type Point = (usize, u32);

struct Checker<'a> {
    subtarget: &'a Subtarget,
    function: &'a Function,
    definitions: Vec<Option<Point>>,
    predecessors: Vec<Vec<usize>>,
    /// For each block, the numbers that it and those it dominates get in a walk of that tree.
    dominated: Vec<std::ops::Range<usize>>,
    /// The units that are neither allocatable nor reserved, and that some instruction writes.
    flags: Units,
}

fn require(holds: bool, message: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(message()) }
}

fn span<'a, T>(items: &'a [T], range: &std::ops::Range<u32>) -> &'a [T] {
    &items[range.start as usize..range.end as usize]
}

pub(in crate::machine) fn check(printer: &MirPrinter) -> Result<(), String> {
    let MirPrinter { subtarget, function, .. } = *printer;
    let unit = |register: &RegId| 1 << subtarget.unit(*register);
    let infos =
        function.insts.iter().map(|inst| &subtarget.tables.instructions[inst.opcode.index()]);
    let written: Units = infos.flat_map(|info| info.defs).map(unit).fold(0, |a, b| a | b);
    let architecture = subtarget.architecture;
    let links = subtarget
        .tables
        .frame
        .lowerings
        .iter()
        .filter_map(|lowering| lowering.link_register.as_ref());
    let others =
        architecture.reserved.iter().chain(links).map(unit).chain(subtarget.banks.iter().copied());
    let mut checker = Checker {
        subtarget,
        function,
        definitions: vec![None; function.vregs.len()],
        predecessors: vec![Vec::new(); function.blocks.len()],
        dominated: Vec::new(),
        flags: others.fold(written, |flags, other| flags & !other),
    };
    checker.collect()?;
    checker.find_dominators()?;
    for (number, block) in function.blocks.iter().enumerate() {
        checker.block(number, block).map_err(|error| format!("bb.{number}: {error}"))?;
        let mut flags = 0;
        for index in block.insts.clone() {
            checker.inst((number, index + 1), function.insts[index as usize], &mut flags).map_err(
                |error| format!("bb.{number}: {error}, in `{}`", printer.inst(index, None).trim()),
            )?;
        }
    }
    Ok(())
}

impl Checker<'_> {
    fn info(&self, inst: Inst) -> &'static Instruction {
        &self.subtarget.tables.instructions[inst.opcode.index()]
    }

    fn collect(&mut self) -> Result<(), String> {
        let function = self.function;
        for (number, block) in function.blocks.iter().enumerate() {
            let parameters =
                span(&function.block_values, &block.parameters).iter().map(|&value| (value, 0));
            let results = block.insts.clone().flat_map(|index| {
                function.operands(function.insts[index as usize]).iter().filter_map(
                    move |operand| match *operand {
                        Operand::Def(value) | Operand::FixedDef(value, _) => {
                            Some((value, index + 1))
                        }
                        _ => None,
                    },
                )
            });
            for (value, at) in parameters.chain(results) {
                let is_new = self
                    .definitions
                    .get_mut(value.index())
                    .is_some_and(|known| known.replace((number, at)).is_none());
                require(is_new, || {
                    format!("bb.{number}: %{} is defined twice, or has no type", value.0)
                })?;
            }
            for edge in span(&function.edges, &block.successors) {
                let list = self
                    .predecessors
                    .get_mut(edge.to.index())
                    .filter(|list| list.last() != Some(&number) && edge.to.0 != 0);
                list.ok_or_else(|| {
                    format!(
                        "bb.{number}: bb.{} is the entry, is missing or is a successor twice",
                        edge.to.0
                    )
                })?
                .push(number);
            }
        }
        Ok(())
    }

    /// Blocks come after their dominators, so their numbers serve for Cooper, Harvey and Kennedy's method.
    fn find_dominators(&mut self) -> Result<(), String> {
        let count = self.function.blocks.len();
        require(count > 0, || "the function has no blocks".into())?;
        let mut parents = vec![None; count];
        parents[0] = Some(0);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for block in 1..count {
                let known = self.predecessors[block]
                    .iter()
                    .rev()
                    .copied()
                    .filter(|&other| parents[other].is_some());
                let parent = known.reduce(|mut a, mut b| {
                    while a != b {
                        let later = if a > b { &mut a } else { &mut b };
                        *later = parents[*later].unwrap_or(0);
                    }
                    a
                });
                let parent = parent.filter(|&parent| parent < block);
                changed |=
                    parent.is_some() && std::mem::replace(&mut parents[block], parent) != parent;
            }
        }
        let mut sizes = vec![1; count];
        for block in (1..count).rev() {
            let parent = parents[block]
                .ok_or_else(|| format!("bb.{block} is unreachable, or precedes its dominator"))?;
            sizes[parent] += sizes[block];
        }
        let mut next = vec![1; count];
        self.dominated.push(0..count);
        for block in 1..count {
            let parent = parents[block].unwrap_or(0);
            let start = next[parent];
            (next[parent], next[block]) = (start + sizes[block], start + 1);
            self.dominated.push(start..start + sizes[block]);
        }
        Ok(())
    }

    fn is_defined(&self, value: VReg, (block, at): Point) -> Result<(), String> {
        let definition = self.definitions.get(value.index()).copied().flatten();
        let dominates = |(home, made): Point| match home == block {
            true => made < at,
            false => self.dominated[home].contains(&self.dominated[block].start),
        };
        require(definition.is_some_and(dominates), || {
            format!("no definition of %{} dominates its use", value.0)
        })
    }

    fn block(&self, number: usize, block: &Block) -> Result<(), String> {
        let function = self.function;
        let (insts, edges) =
            (span(&function.insts, &block.insts), span(&function.edges, &block.successors));
        let &last = insts.last().ok_or("the block is empty")?;
        let entries = insts.iter().filter(|inst| inst.opcode == InstId::ENTRY).count();
        require(
            entries == usize::from(number == 0)
                && (number != 0 || insts[0].opcode == InstId::ENTRY),
            || "ENTRY must open the function, and appear nowhere else".into(),
        )?;
        let targets = |inst: &Inst| {
            function.operands(*inst).iter().filter_map(|operand| match operand {
                Operand::Block(target) => Some(*target),
                _ => None,
            })
        };
        let body = insts
            .iter()
            .rev()
            .skip_while(|inst| targets(inst).next().is_some())
            .skip(usize::from(targets(&last).next().is_none()));
        require(
            body.clone().all(|inst| {
                targets(inst).next().is_none() && !self.info(*inst).flags.any(InstFlags::RETURN)
            }),
            || "a branch or a return is not at the end of the block".into(),
        )?;
        let named: Vec<_> = insts.iter().flat_map(targets).collect();
        if named.is_empty() {
            let leaves = self.info(last).flags.any(InstFlags::RETURN.with(InstFlags::BARRIER))
                || last.opcode == InstId::UNREACHABLE;
            let is_indirect =
                self.info(last).flags.any(InstFlags::INDIRECT_BRANCH.with(InstFlags::BRANCH));
            require(if edges.is_empty() { leaves || is_indirect } else { is_indirect }, || {
                "control falls out of the block".into()
            })?;
            require(
                edges.iter().all(|edge| self.predecessors[edge.to.index()].len() == 1),
                || "a successor of an indirect branch has another predecessor".into(),
            )?;
        } else {
            let mut distinct = named.clone();
            distinct.dedup();
            let is_invoke = function.invoke_of(crate::mir::BlockId(number as u32)).is_some();
            distinct.extend(edges.get(1).filter(|_| is_invoke).map(|edge| edge.to));
            require(
                edges.len() <= 2 && distinct.iter().eq(edges.iter().map(|edge| &edge.to)),
                || "the branches do not name the successors in order".into(),
            )?;
        }
        let arguments = span(&function.block_values, &block.arguments);
        for edge in edges {
            let parameters =
                span(&function.block_values, &function.blocks[edge.to.index()].parameters);
            require(
                parameters.len() == arguments.len() && (edges.len() == 1 || arguments.is_empty()),
                || format!("the arguments do not match the parameters of bb.{}", edge.to.0),
            )?;
            for (parameter, &argument) in parameters.iter().zip(arguments) {
                self.is_defined(argument, (number, u32::MAX))?;
                require(
                    function.vregs[parameter.index()].bank == function.vregs[argument.index()].bank,
                    || format!("%{} and %{} are in different banks", argument.0, parameter.0),
                )?;
            }
        }
        Ok(())
    }

    /// `flags` is the units that hold a value made in this block.
    fn inst(&self, point: Point, inst: Inst, flags: &mut Units) -> Result<(), String> {
        let (subtarget, info) = (self.subtarget, self.info(inst));
        let operands = self.function.operands(inst);
        require(subtarget.holds(info.condition), || "the subtarget lacks this instruction".into())?;
        let described = match (inst.opcode, operands) {
            (
                InstId::COPY,
                [Operand::Def(_) | Operand::Register(_), Operand::Use(_) | Operand::Register(_)],
            ) => 2,
            (InstId::IMPLICIT_DEF, [Operand::Def(_)]) => 1,
            (InstId::INLINE_ASM, [Operand::Immediate(_), ..]) => operands.len(),
            (InstId::COPY | InstId::IMPLICIT_DEF, _) => {
                return Err("the operands are malformed".into());
            }
            _ => info.operands.len(),
        };
        require(operands.len() >= described, || format!("{described} operands are needed"))?;
        for (index, (&operand, expected)) in operands.iter().zip(info.operands).enumerate() {
            self.operand(operand, expected.kind, index < info.outputs.into())
                .map_err(|error| format!("operand `{}` {error}", expected.name))?;
        }
        let mut fixed = Vec::new();
        for (index, operand) in operands.iter().enumerate() {
            if let Operand::Use(value) | Operand::FixedUse(value, _) = *operand {
                self.is_defined(value, point)?;
            }
            match *operand {
                Operand::FixedUse(value, register) | Operand::FixedDef(value, register) => {
                    let info = &subtarget.tables.registers[register.index()];
                    let key =
                        (info.unit, info.bit_offset, matches!(operand, Operand::FixedUse(..)));
                    require(!fixed.contains(&key), || format!("{} is fixed twice", info.name))?;
                    fixed.push(key);
                    let bank = subtarget.bank_of(register);
                    require(
                        bank.is_none_or(|bank| bank == self.function.vregs[value.index()].bank),
                        || format!("%{} is not in the bank of {}", value.0, info.name),
                    )?;
                }
                Operand::Call { .. } => {}
                _ => require(index < described, || "there are too many operands".into())?,
            }
        }
        let is_call = info.flags.any(InstFlags::CALL.with(InstFlags::RETURN));
        for &register in info.uses {
            let (unit, name) =
                (subtarget.unit(register), subtarget.tables.registers[register.index()].name);
            let is_fixed = fixed.iter().any(|&(other, _, is_use)| other == unit && is_use);
            require(is_call || is_fixed || subtarget.bank_of(register).is_none(), || {
                format!("nothing gives {name} a value")
            })?;
            require(is_call || (self.flags & !*flags) >> unit & 1 == 0, || {
                format!("{name} is not set in this block, or a call has changed it")
            })?;
        }
        if is_call || inst.opcode == InstId::INLINE_ASM {
            *flags = 0;
        }
        *flags =
            info.defs.iter().fold(*flags, |flags, &register| flags | 1 << subtarget.unit(register));
        Ok(())
    }

    fn operand(&self, operand: Operand, kind: OperandKind, is_output: bool) -> Result<(), String> {
        let subtarget = self.subtarget;
        match (kind, operand) {
            (OperandKind::Register { class, .. }, Operand::Def(value) | Operand::Use(value)) => {
                require(is_output == matches!(operand, Operand::Def(_)), || {
                    "goes the wrong way".into()
                })?;
                let bank = self.function.vregs.get(value.index()).map(|info| info.bank);
                require(bank.is_some() && subtarget.classes[class.index()].bank == bank, || {
                    format!(
                        "is not in the bank of {}",
                        subtarget.tables.classes[class.index()].name
                    )
                })
            }
            (OperandKind::Register { .. }, Operand::Register(register)) => {
                let is_frame_pointer = subtarget.architecture.frame_pointer == Some(register);
                require(subtarget.bank_of(register).is_none() || is_frame_pointer, || {
                    "is an allocatable register".into()
                })
            }
            (OperandKind::Register { .. }, Operand::NoRegister) if !is_output => Ok(()),
            (OperandKind::Register { frame_offset: Some(_), .. }, Operand::Frame(object)) => {
                require(object.index() < self.function.frame.objects.len(), || {
                    "is not in the frame".into()
                })
            }
            (OperandKind::Immediate { range: Some(range) }, Operand::Immediate(number)) => {
                let fits = |bits: i64| {
                    evaluate(subtarget.tables.exprs, range, &|fact| match fact {
                        Fact::Imm => number,
                        Fact::Bits => bits,
                        Fact::PointerBits => subtarget.pointer().bits().into(),
                        Fact::IsPic => subtarget.pic.into(),
                        Fact::Feature(feature) => subtarget.has(feature).into(),
                        _ => 0,
                    }) != 0
                };
                // The operand's type is not recorded, so any will do.
                require([64, 32, 16, 8].into_iter().any(fits), || "is out of range".into())
            }
            (OperandKind::Immediate { .. }, Operand::Immediate(_) | Operand::Symbol { .. })
            | (OperandKind::Block, Operand::Block(_)) => Ok(()),
            _ => Err("is of the wrong kind".into()),
        }
    }
}
