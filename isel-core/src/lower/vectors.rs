//! The IR's vector instructions and intrinsics.

use super::Lowering;
use super::intrinsics::Site;
use crate::dag::{Access, NodeId, Nodes};
use isel_ir::{Constant, Value};
use isel_tables::{Cond, Op, Ty};

impl Lowering<'_> {
    pub(super) fn vector_constant(&mut self, ty: Ty, elements: &[Value]) -> NodeId {
        let bits = |&element: &Value| match self.body.constant(element) {
            Some(Constant::Float(bits)) => {
                Some(self.b.constant(ty.element().as_int(), bits as i64))
            }
            _ => None,
        };
        // As integers, floats stay constants until the whole vector is known.
        if let Some(lanes) = elements.iter().map(bits).collect::<Option<Nodes>>() {
            let integers = self.b.build_vector(ty.as_int(), &lanes);
            return self.b.bitconvert(ty, integers);
        }
        let lanes: Nodes = elements.iter().map(|&element| self.value(element)).collect();
        self.b.build_vector(ty, &lanes)
    }

    /// The lane that a constant index names; the first if it is out of range, which gives poison.
    fn fixed_lane(&self, vector: NodeId, index: NodeId) -> Option<u32> {
        let index = self.b.dag.unsigned_constant(index)?;
        Some(if index < self.b.ty(vector).lanes().into() { index as u32 } else { 0 })
    }

    pub(super) fn extract_element(&mut self, operands: [Value; 2]) -> NodeId {
        let [vector, index] = operands.map(|value| self.value(value));
        match self.fixed_lane(vector, index) {
            Some(lane) => self.b.lane(vector, lane),
            None => self.b.extract_from_memory(vector, index),
        }
    }

    pub(super) fn insert_element(&mut self, operands: [Value; 3]) -> NodeId {
        let [vector, value, index] = operands.map(|value| self.value(value));
        match self.fixed_lane(vector, index) {
            Some(lane) => self.b.insert_lane(vector, value, lane),
            None => self.b.insert_in_memory(vector, value, index),
        }
    }

    pub(super) fn vector_intrinsic(&mut self, site: &Site<'_>) -> Option<Nodes> {
        if let Some(name) = site.name.strip_prefix("masked.") {
            return self.masked_access(name, site);
        }
        if let Some(value) = self.loop_control(site) {
            return Some(Nodes::from_slice(&[value]));
        }
        let (&vector, start) = site.values.split_last()?;
        let ty = Some(self.b.ty(vector)).filter(|ty| ty.is_vector())?;
        if site.name == "vector.reverse" && start.is_empty() {
            let mask: Vec<i32> = (0..ty.lanes() as i32).rev().collect();
            return Some(Nodes::from_slice(&[self.b.shuffle([vector; 2], &mask)]));
        }
        let name = site.name.strip_prefix("vector.reduce.")?;
        let op = match name {
            "add" => Op::ADD,
            "mul" => Op::MUL,
            "and" => Op::AND,
            "or" => Op::OR,
            "xor" => Op::XOR,
            "smin" => Op::SMIN,
            "smax" => Op::SMAX,
            "umin" => Op::UMIN,
            "umax" => Op::UMAX,
            "fadd" => Op::FADD,
            "fmul" => Op::FMUL,
            "fmin" => Op::FMINNUM,
            "fmax" => Op::FMAXNUM,
            "fminimum" => Op::FMINIMUM,
            "fmaximum" => Op::FMAXIMUM,
            _ => return None,
        };
        let is_well_typed = start.len() == usize::from(matches!(op, Op::FADD | Op::FMUL))
            && start.iter().all(|&start| self.b.ty(start) == ty.element())
            && ty.element().is_float() == name.starts_with('f');
        is_well_typed
            .then(|| Nodes::from_slice(&[self.b.reduce(op, start.first().copied(), vector)]))
    }

    /// What the loop vectorizer writes for a loop that ends within a vector.
    fn loop_control(&mut self, site: &Site<'_>) -> Option<NodeId> {
        let (b, ty) = (&mut self.b, site.ty);
        match (site.name, &site.values[..]) {
            ("experimental.cttz.elts", &[vector, _])
                if ty.is_int() && b.ty(vector).is_vector() && b.ty(vector).element().is_int() =>
            {
                let lanes = b.lanes(vector);
                let none = b.constant(ty, lanes.len() as i64);
                Some(lanes.iter().enumerate().rev().fold(none, |later, (index, &lane)| {
                    let (is_set, index) =
                        (b.compare_imm(Cond::NE, lane, 0), b.constant(ty, index as i64));
                    b.select(is_set, index, later)
                }))
            }
            ("get.active.lane.mask", &[base, end])
                if ty.is_vector()
                    && ty.element() == Ty::I1
                    && b.ty(base).is_int()
                    && b.ty(base) == b.ty(end) =>
            {
                let left = b.binary(Op::USUBSAT, end, base);
                let counter = Ty::int(b.ty(left).bits().max(16));
                let left = b.resize(Op::ZEXT, counter, left);
                let is_active = |lane: u32| b.compare_imm(Cond::UGT, left, lane.into());
                let lanes: Nodes = (0..ty.lanes()).map(is_active).collect();
                Some(b.build_vector(ty, &lanes))
            }
            _ => None,
        }
    }

    /// A lane that is masked off goes to a slot in the frame instead, so that nothing branches.
    fn masked_access(&mut self, name: &str, site: &Site<'_>) -> Option<Nodes> {
        // Older IR has the alignment as an argument, before the mask.
        let (data, address, mask) = match (name, &site.values[..]) {
            ("load" | "gather" | "expandload", &[address, .., mask, otherwise]) => {
                (otherwise, address, mask)
            }
            ("store" | "scatter" | "compressstore", &[value, address, .., mask]) => {
                (value, address, mask)
            }
            _ => return None,
        };
        let (ty, word) = (self.b.ty(data), self.b.pointer);
        let is_scattered = matches!(name, "gather" | "scatter");
        let address_type = if is_scattered { ty.with_element(word) } else { word };
        let is_well_typed =
            self.b.ty(address) == address_type && self.b.ty(mask) == ty.with_element(Ty::I1);
        if !is_well_typed || !ty.is_vector() || !ty.element_bits().is_multiple_of(8) {
            return None;
        }
        let (spare, _) = self.b.temporary(ty.element());
        let mut offsets = (0..).step_by(ty.element().bytes() as usize);
        // These two keep the chosen lanes next to one another in memory.
        let mut packed = matches!(name, "expandload" | "compressstore").then_some(address);
        let mut place = |b: &mut crate::dag::Builder<'_>, lanes: &[NodeId]| {
            if let Some(next) = &mut packed {
                let (own, following) =
                    (*next, b.offset_address(*next, ty.element().bytes().into()));
                *next = b.select(lanes[2], following, own);
                return b.select(lanes[2], own, spare);
            }
            let offset = offsets.next().filter(|_| !is_scattered).unwrap_or(0);
            let address = b.offset_address(lanes[1], offset);
            b.select(lanes[2], address, spare)
        };
        let (operands, access) = ([data, address, mask], Access::aligned(1));
        if matches!(name, "store" | "scatter" | "compressstore") {
            let operands = self.b.operand_lanes(&operands);
            for index in 0..ty.lanes() as usize {
                let lanes: Nodes =
                    operands.iter().map(|lanes| lanes[index % lanes.len()]).collect();
                let address = place(&mut self.b, &lanes);
                self.b.store(lanes[0], address, access);
            }
            return Some(Nodes::new());
        }
        let loaded = self.b.map_lanes(ty, &operands, |b, lanes| {
            let address = place(b, lanes);
            let loaded = b.load(ty.element(), address, access);
            b.select(lanes[2], loaded, lanes[0])
        });
        Some(Nodes::from_slice(&[loaded]))
    }
}
