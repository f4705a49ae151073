//! Loads and stores of any size and alignment, in pieces that the target has.

use crate::dag::{Access, Builder, Node, NodeId};
use isel_tables::legality::{Key, whole_access};
use isel_tables::{Op, Ordering, Ty};

fn extension_of(load: Op) -> Op {
    match load {
        Op::ZEXTLOAD => Op::ZEXT,
        Op::SEXTLOAD => Op::SEXT,
        _ => Op::ANYEXT,
    }
}

impl Builder<'_> {
    pub fn load(&mut self, ty: Ty, address: NodeId, access: Access) -> NodeId {
        let op = if access.ordering == Ordering::NotAtomic { Op::LOAD } else { Op::ATOMIC_LOAD };
        self.make(Node::new(op, ty, [address]).with_access(ty, access))
    }

    pub fn store(&mut self, value: NodeId, address: NodeId, access: Access) -> NodeId {
        let op = if access.ordering == Ordering::NotAtomic { Op::STORE } else { Op::ATOMIC_STORE };
        self.make(Node::new(op, Ty::VOID, [value, address]).with_access(self.ty(value), access))
    }

    /// `address + offset`, with one constant, on the outside, where address modes look for it.
    pub fn offset_address(&mut self, address: NodeId, offset: i64) -> NodeId {
        if offset == 0 {
            return address;
        }
        let (base, inner) = self.without_offset(address);
        self.binary_imm(Op::ADD, base, inner.wrapping_add(offset))
    }

    pub fn without_offset(&self, address: NodeId) -> (NodeId, i64) {
        let Node { op, operands: [base, offset, _], .. } = self.dag[address];
        let offset = if op == Op::ADD { self.dag.constant(offset) } else { None };
        offset.map_or((address, 0), |offset| (base, offset))
    }

    pub fn load_at(&mut self, ty: Ty, base: NodeId, offset: u64, access: Access) -> NodeId {
        let address = self.offset_address(base, offset as i64);
        self.load(ty, address, access.at(offset))
    }

    pub fn store_at(&mut self, value: NodeId, base: NodeId, offset: u64, access: Access) -> NodeId {
        let address = self.offset_address(base, offset as i64);
        self.store(value, address, access.at(offset))
    }

    pub fn allows_unaligned(&self) -> bool {
        self.target.holds(self.target.tables.unaligned_access)
    }

    /// Puts an access in canonical form, and cuts up one that is odd in size or alignment.
    pub fn fold_access(&mut self, node: &mut Node) -> Option<NodeId> {
        let Key { op, detail, .. } = whole_access(self.key(node));
        (node.op, node.detail) = (op, detail);
        let (memory, access) = (node.memory(), node.access());
        let is_aligned = access.align() >= memory.bytes().into();
        if access.ordering != Ordering::NotAtomic {
            let message = "an atomic access must be aligned to its size";
            return (!is_aligned).then(|| self.refuse(node.ty, message));
        }
        let is_odd = memory.is_int()
            && memory != Ty::I1
            && !matches!(memory.bits(), 8.. if memory.bits().is_power_of_two());
        // A separate address space may have only integer accesses.
        let as_integer = !memory.is_int()
            && self.target.is_separate(access.address_space)
            && self.cost(self.key(node)) != Some(1);
        if as_integer && node.op == Op::STORE {
            let value = self.bitconvert(Ty::int(memory.bits()), node.operands[0]);
            return Some(self.store(value, node.operands[1], access));
        } else if as_integer {
            let value = self.load(Ty::int(memory.bits()), node.operands[0], access);
            return Some(self.bitconvert(node.ty, value));
        }
        if !is_odd && (is_aligned || self.allows_unaligned())
            || memory.is_vector() && !self.is_legal(memory)
        {
            return None;
        }
        let [first, second, _] = node.operands;
        Some(if node.op == Op::STORE {
            let value = self.resize(
                if memory.is_int() { Op::TRUNC } else { Op::BITCONVERT },
                Ty::int(memory.bits()),
                first,
            );
            self.store_in_pieces(value, second, access)
        } else {
            let value = self.load_in_pieces(Ty::int(memory.bits()), first, access);
            let conversion = if memory.is_int() { extension_of(node.op) } else { Op::BITCONVERT };
            self.resize(conversion, node.ty, value)
        })
    }

    /// The two pieces of an integer in memory, the low one first: their types and offsets.
    fn pieces(&self, ty: Ty) -> [(Ty, u64); 2] {
        let low = ty.bytes().next_power_of_two() / 2;
        let high = ty.bytes() - low;
        let [low_at, high_at] = if self.big_endian { [high, 0] } else { [0, low] };
        [(Ty::int(low * 8), low_at.into()), (Ty::int(high * 8), high_at.into())]
    }

    fn load_in_pieces(&mut self, ty: Ty, address: NodeId, access: Access) -> NodeId {
        if !ty.bits().is_multiple_of(8) {
            let bytes = self.load(Ty::int(ty.bytes() * 8), address, access);
            return self.resize(Op::TRUNC, ty, bytes);
        }
        let pieces = self.pieces(ty);
        let [low, high] = pieces.map(|(piece, offset)| {
            let value = self.load_at(piece, address, offset, access);
            self.unary(Op::ZEXT, ty, value)
        });
        let high = self.binary_imm(Op::SHL, high, pieces[0].0.bits().into());
        self.binary(Op::OR, high, low)
    }

    fn store_in_pieces(&mut self, value: NodeId, address: NodeId, access: Access) -> NodeId {
        let ty = self.ty(value);
        if !ty.bits().is_multiple_of(8) {
            let bytes = self.unary(Op::ZEXT, Ty::int(ty.bytes() * 8), value);
            return self.store(bytes, address, access);
        }
        let [(low_ty, low_at), (high_ty, high_at)] = self.pieces(ty);
        let low = self.unary(Op::TRUNC, low_ty, value);
        self.store_at(low, address, low_at, access);
        let whole = self.resize(Op::ANYEXT, Ty::int(low_ty.bits() * 2), value);
        let high = self.binary_imm(Op::SRL, whole, low_ty.bits().into());
        let high = self.unary(Op::TRUNC, high_ty, high);
        self.store_at(high, address, high_at, access)
    }

    pub(super) fn split_access(&mut self, node: Node) -> NodeId {
        let [first, second, _] = node.operands;
        let (memory, access) = (node.memory(), node.access());
        match node.op {
            Op::STORE if memory == self.ty(first) => self.store_in_pieces(first, second, access),
            Op::STORE => {
                let value = self.unary(Op::TRUNC, memory, first);
                self.store(value, second, access)
            }
            Op::LOAD => {
                let halves =
                    self.pieces(memory).map(|(ty, at)| self.load_at(ty, first, at, access));
                self.join(halves)
            }
            _ => {
                let value = self.load(memory, first, access);
                self.unary(extension_of(node.op), node.ty, value)
            }
        }
    }

    pub(super) fn promote_access(&mut self, mut node: Node, from: Ty, to: Ty) -> NodeId {
        let is_bit = node.memory() == Ty::I1;
        for index in 0..usize::from(node.count) {
            if self.ty(node.operands[index]) == from {
                let extension = if is_bit { Op::ZEXT } else { Op::ANYEXT };
                node.operands[index] = self.widen(extension, to, node.operands[index]);
            }
        }
        if node.op == Op::LOAD {
            node.op = if is_bit { Op::ZEXTLOAD } else { Op::EXTLOAD };
        }
        self.make(Node { ty: if node.ty == from { to } else { node.ty }, ..node })
    }

    /// Accesses a whole byte for an `i1`, which memory holds as 0 or 1.
    pub(super) fn widen_memory(&mut self, node: Node, byte: Ty) -> NodeId {
        let [first, second, _] = node.operands;
        if node.op == Op::STORE {
            let wide =
                if self.ty(first) == Ty::I1 { self.unary(Op::ZEXT, byte, first) } else { first };
            let bit = self.extend_in_place(Op::ZEXT, wide, Ty::I1);
            return self.make(
                Node::new(Op::STORE, Ty::VOID, [bit, second]).with_access(byte, node.access()),
            );
        }
        if node.ty == Ty::I1 {
            let value = self.load(byte, first, node.access());
            return self.unary(Op::TRUNC, Ty::I1, value);
        }
        let value = self.make(Node { op: Op::ZEXTLOAD, ..node }.with_detail(byte.0));
        if node.op == Op::SEXTLOAD { self.extend_in_place(Op::SEXT, value, Ty::I1) } else { value }
    }

    pub(super) fn convert_in_memory(&mut self, ty: Ty, value: NodeId) -> NodeId {
        let (address, access) = self.scratch_slot(ty);
        self.store(value, address, access);
        self.load(ty, address, access)
    }
}
