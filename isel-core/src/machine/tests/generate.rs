//! Random functions for the cramped machine: any graph of blocks, and every kind of constraint.

use super::{opcode, register};
use crate::mir::Operand::{Def, FixedDef, FixedUse, Immediate, Register, Use};
use crate::mir::*;
use fastrand::Rng;
use isel_tables::Ty;

/// The values that dominate a point.
#[derive(Clone, Default)]
struct Pool {
    /// For each bank.
    values: [Vec<VReg>; 2],
    /// Addresses of the small local, and of the large one.
    pointers: Vec<VReg>,
}

pub(super) struct Generator {
    rng: Rng,
    function: Function,
    pool: Pool,
    /// Use no instruction that needs a particular register or a real stack.
    is_virtual: bool,
    call_odds: u32,
}

impl Generator {
    pub fn new(seed: u64, is_virtual: bool) -> Self {
        let mut rng = Rng::with_seed(seed);
        let call_odds = rng.u32(0..3);
        Self { rng, function: Function::default(), pool: Pool::default(), is_virtual, call_odds }
    }

    pub fn function(mut self, blocks: usize, block_size: usize) -> Function {
        let successors = self.graph(blocks);
        let dominators = immediate_dominators(&successors);
        let mut takes_arguments = vec![true; blocks];
        for list in successors.iter().filter(|list| list.len() > 1) {
            list.iter().for_each(|&to| takes_arguments[to] = false);
        }
        for (block, takes_arguments) in takes_arguments.into_iter().enumerate() {
            let start = self.function.block_values.len() as u32;
            for _ in 0..if takes_arguments && block > 0 { self.rng.usize(0..9) } else { 0 } {
                let bank = u8::from(self.rng.u8(..4) == 0);
                let parameter = self.fresh(bank);
                self.function.block_values.push(parameter);
            }
            let parameters = start..self.function.block_values.len() as u32;
            self.function.blocks.push(Block { parameters, ..Block::default() });
        }
        let mut pools: Vec<Pool> = Vec::new();
        for (block, successors) in successors.iter().enumerate() {
            let start = self.function.insts.len() as u32;
            if block == 0 {
                self.entry();
            } else {
                self.pool = pools[dominators[block]].clone();
            }
            for index in self.function.blocks[block].parameters.clone() {
                self.offer(self.function.block_values[index as usize]);
            }
            for _ in 0..if self.rng.u8(..4) == 0 { 0 } else { self.rng.usize(0..=block_size) } {
                self.instruction();
            }
            self.terminator(block, successors);
            self.function.blocks[block].insts = start..self.function.insts.len() as u32;
            pools.push(self.pool.clone());
        }
        self.function
    }

    /// Each block is reached from an earlier one. A switch's successors have no other predecessor.
    fn graph(&mut self, count: usize) -> Vec<Vec<usize>> {
        let mut successors = vec![Vec::new(); count];
        for block in 1..count {
            successors[block - self.rng.usize(1..=block.min(3))].push(block);
        }
        let cases: std::collections::BTreeSet<_> =
            successors.iter().filter(|list| list.len() > 2).flatten().copied().collect();
        for (block, list) in successors.iter_mut().enumerate().filter(|_| count > 1) {
            for _ in
                0..if list.is_empty() { 1 + self.rng.usize(..4) / 3 } else { self.rng.usize(..2) }
            {
                let to = (block + self.rng.usize(..12)).saturating_sub(6).clamp(1, count - 1);
                if list.len() < 2
                    && !list.contains(&to)
                    && !cases.contains(&to)
                    && self.rng.u8(..10) > 0
                {
                    list.push(to);
                }
            }
            self.rng.shuffle(list);
        }
        successors
    }

    fn fresh(&mut self, bank: u8) -> VReg {
        self.function.vregs.push(VRegInfo { bank, ty: [Ty::I32, Ty::F32][usize::from(bank)] });
        VReg(self.function.vregs.len() as u32 - 1)
    }

    fn offer(&mut self, value: VReg) {
        let values = &mut self.pool.values[usize::from(self.function.vregs[value.index()].bank)];
        if values.len() == 24 {
            values.remove(self.rng.usize(..24));
        }
        values.push(value);
    }

    /// Mostly a recent value.
    fn pick(&mut self, bank: u8) -> VReg {
        let values = &self.pool.values[usize::from(bank)];
        let reach = if self.rng.bool() { values.len().min(3) } else { values.len() };
        values[values.len() - 1 - self.rng.usize(..reach)]
    }

    fn push(&mut self, name: &str, operands: &[Operand]) {
        let first_operand = self.function.operands.len() as u32;
        self.function.operands.extend(operands);
        self.function.insts.push(Inst {
            location: 0,
            opcode: opcode(name),
            operand_count: operands.len() as u16,
            first_operand,
        });
    }

    /// Adds an instruction whose results later ones may use.
    fn compute(&mut self, name: &str, operands: &[Operand]) {
        self.push(name, operands);
        for operand in operands {
            if let Def(value) | FixedDef(value, _) = *operand {
                self.offer(value);
            }
        }
    }

    fn entry(&mut self) {
        let [a, b, c, f] = [0, 0, 0, 1].map(|bank| self.fresh(bank));
        self.compute(
            "ENTRY",
            &[(a, "R0"), (b, "R1"), (c, "R2"), (f, "F0")]
                .map(|(value, name)| FixedDef(value, register(name))),
        );
        let frame = &mut self.function.frame;
        let large = if self.rng.u8(..4) == 0 && !self.is_virtual { 1000 } else { 8 };
        let align = if self.rng.u8(..5) == 0 { 64 } else { 4 };
        frame.objects = vec![
            FrameObject::Local { size: 8, align },
            FrameObject::Local { size: large, align: 4 },
            FrameObject::Incoming,
        ];
        frame.needs_frame_pointer = self.rng.u8(..6) == 0;
        frame.is_dynamic = !self.is_virtual && self.rng.u8(..6) == 0;
        if frame.is_dynamic {
            self.push(
                "ADDI",
                &[Register(register("SP")), Register(register("SP")), Immediate(-24)],
            );
        }
        for (object, offset) in [(0, 4), (1, large as i64 - 4)] {
            let (base, pointer) = (self.fresh(0), self.fresh(0));
            self.push("LI", &[Def(base), Immediate(offset)]);
            let start = self.fresh(0);
            self.push("ADDI", &[Def(start), Operand::Frame(FrameId(object)), Immediate(0)]);
            self.push(
                "ALIGNED",
                &[Use(start), Immediate(if object == 0 { align.into() } else { 4 })],
            );
            self.push("SUM", &[Def(pointer), Use(start), Use(base)]);
            self.push("ST", &[Use(a), Use(start), Immediate(0)]);
            self.push("ST", &[Use(b), Use(pointer), Immediate(0)]);
            self.pool.pointers.extend([start, pointer]);
        }
    }

    fn instruction(&mut self) {
        let ([d, e], f) = ([self.fresh(0), self.fresh(0)], self.fresh(1));
        let ([a, b, c], [x, y]) =
            ([0; 3].map(|bank| self.pick(bank)), [1; 2].map(|bank| self.pick(bank)));
        let pointer = self.pool.pointers[self.rng.usize(..self.pool.pointers.len())];
        let (local, number) =
            (Operand::Frame(FrameId(self.rng.u32(..2))), Immediate(self.rng.i64(-99..99)));
        match self.rng.u32(..23 + self.call_odds) {
            0 => self.compute("LI", &[Def(d), number]),
            1 => self.compute("ZERO", &[Def(d)]),
            2..=9 => {
                let names = ["SUM", "LOWSUM", "EARLYSUM", "ONESUB", "ADD", "ADD", "SUB", "XOR"];
                let name = names[self.rng.usize(..names.len())];
                self.compute(name, &[Def(d), Use(a), Use(b)]);
            }
            10 => self.compute("FSUM", &[Def(f), Use(x), Use(y)]),
            11 => self.compute("MIX", &[Def(d), Def(e), Use(a), Use(b), Use(c)]),
            12 => {
                self.push("CMP", &[Use(a), Use(b)]);
                self.compute("SELECT", &[Def(d), Use(c), Use(a)]);
            }
            13 => {
                self.push("LONGSUM", &[Def(d), Def(e), Use(a), Use(b)]);
                self.offer(d);
            }
            14 => {
                let [to, from] = [[d, a], [f, a], [d, x], [f, x]][self.rng.usize(..4)];
                self.compute("COPY", &[Def(to), Use(from)]);
            }
            15 if self.rng.bool() => self.compute("LD", &[Def(d), local, Immediate(0)]),
            15 => self.compute("FLD", &[Def(f), Use(pointer), Immediate(0)]),
            16 if self.rng.bool() => self.push("ST", &[Use(a), local, Immediate(0)]),
            16 => self.push("ST", &[Use(a), Use(pointer), Immediate(0)]),
            17..=20 => self.push("OUT", &[Use(a)]),
            _ if self.is_virtual => {}
            21 => self.compute("LD", &[Def(d), Operand::Frame(FrameId(2)), Immediate(4)]),
            22 => self.compute(
                "DIV",
                &[
                    Use(a),
                    FixedUse(b, register("R0")),
                    FixedDef(d, register("R0")),
                    FixedDef(e, register("R1")),
                ],
            ),
            _ => {
                let mut operands = self.call_operands();
                let call = Operand::Call {
                    abi: 0,
                    returns_twice: self.rng.u8(..50) == 0,
                    is_untracked: false,
                };
                operands.extend([FixedDef(d, register("R0")), FixedDef(f, register("F0")), call]);
                self.compute("CALL", &operands);
            }
        }
    }

    fn call_operands(&mut self) -> Vec<Operand> {
        let mut operands = vec![Use(self.pick(0))];
        for (name, bank) in [("R0", 0), ("R1", 0), ("F0", 1)] {
            operands.push(FixedUse(self.pick(bank), register(name)));
        }
        operands
    }

    fn terminator(&mut self, block: usize, successors: &[usize]) {
        let target = |index: usize| Operand::Block(BlockId(successors[index] as u32));
        let (a, b) = (self.pick(0), self.pick(0));
        match successors.len() {
            0 if !self.is_virtual && self.rng.u8(..4) == 0 => {
                let operands = self.call_operands();
                self.push("TAIL", &operands);
            }
            0 => self.push("RET", &[FixedUse(a, register("R0"))]),
            1 => {
                let start = self.function.block_values.len() as u32;
                for index in self.function.blocks[successors[0]].parameters.clone() {
                    let parameter = self.function.block_values[index as usize];
                    let argument = self.pick(self.function.vregs[parameter.index()].bank);
                    self.function.block_values.push(argument);
                }
                self.function.blocks[block].arguments =
                    start..self.function.block_values.len() as u32;
                self.push("JMP", &[target(0)]);
            }
            2 => {
                self.push("CMP", &[Use(a), Use(b)]);
                self.push("BT", &[target(0)]);
                self.push("JMP", &[target(1)]);
            }
            _ => {
                let symbol = Symbol::JumpTable(self.function.jump_tables.len() as u32);
                self.function
                    .jump_tables
                    .push(successors.iter().map(|&to| BlockId(to as u32)).collect());
                self.push(
                    "SWITCH",
                    &[Use(a), Operand::Symbol { symbol, offset: 0, modifier: None }],
                );
            }
        }
        let start = self.function.edges.len() as u32;
        for &to in successors {
            self.function
                .edges
                .push(Edge { to: BlockId(to as u32), probability: self.rng.f32().powi(3) });
        }
        self.function.blocks[block].successors = start..self.function.edges.len() as u32;
    }
}

fn immediate_dominators(successors: &[Vec<usize>]) -> Vec<usize> {
    let mut parents = vec![usize::MAX; successors.len()];
    parents[0] = 0;
    loop {
        let before = parents.clone();
        for (block, list) in successors.iter().enumerate() {
            for &to in list {
                let (mut a, mut b) =
                    (block, if parents[to] == usize::MAX { block } else { parents[to] });
                while a != b {
                    (a, b) = (a.min(b), parents[a.max(b)]);
                }
                parents[to] = a;
            }
        }
        if parents == before {
            return parents;
        }
    }
}
