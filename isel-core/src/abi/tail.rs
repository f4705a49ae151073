//! When a function may leave by jumping to another.

use super::Calls;
use super::assign::Place;
use super::{CallLayout, Entry, Signature};
use crate::dag::NodeId;
use isel_ir::ParamFlags;
use isel_tables::legality::Key;
use isel_tables::{Op, RegId, Ty};

impl Calls<'_, '_> {
    /// Whether a place is a register that the function gives back as it was.
    pub(super) fn is_restored(&self, layout: &CallLayout, place: Place) -> bool {
        let unit = |place| {
            if let Place::Register(register) = place {
                Some(self.b.target.unit(register))
            } else {
                None
            }
        };
        let mut results = layout.results.iter().flat_map(|all| all.pieces());
        layout.abi.callee_saved.iter().any(|&saved| unit(place) == Some(self.b.target.unit(saved)))
            && results.all(|result| unit(result.place) != unit(place))
    }

    pub(super) fn is_saved_whole(&self, layout: &CallLayout, register: RegId) -> bool {
        let target = self.b.target;
        let bits = |register| target.widest_in(register).map_or(0, |ty| ty.bits());
        let mut saved = layout.abi.callee_saved.iter();
        saved.any(|&it| target.unit(it) == target.unit(register) && bits(it) >= bits(register))
    }

    /// Whether the callee's address needs no register, or the arguments leave it one.
    fn can_reach(&self, layout: &CallLayout, callee: NodeId) -> bool {
        let (target, node) = (self.b.target, self.b.dag[callee]);
        if node.op == Op::SYMBOL && node.symbol_facts().is_local && !node.symbol_facts().is_far {
            return true;
        }
        let arguments = layout.assigned.pieces().filter_map(|piece| match piece.place {
            Place::Register(register) => Some(register),
            Place::Stack(_) => None,
        });
        let link =
            target.tables.frame.lowerings.iter().filter_map(|lowering| lowering.link_register);
        let taken = arguments.chain(layout.abi.callee_saved.iter().copied()).chain(link);
        let bank =
            target.legality.bank(self.b.pointer).map_or(0, |bank| target.banks[usize::from(bank)]);
        taken.fold(bank, |free, register| free & !(1 << target.unit(register))) != 0
    }

    /// With `is_required`, even where that takes more work than a call.
    pub fn can_tail_call(
        &mut self,
        entry: &Entry,
        signature: &Signature,
        callee: NodeId,
        values: &[NodeId],
        is_required: bool,
    ) -> bool {
        let Some(layout) = self.lay_out(signature) else { return false };
        let has_sret =
            layout.arguments.iter().any(|argument| argument.flags.contains(ParamFlags::SRET));
        // A result that is dropped may need popping from wherever it was returned.
        let same_results = signature.results == entry.signature.results
            || entry.signature.results.is_empty()
                && !layout.abi.returns_in_saved_registers
                && signature.results.iter().all(|result| result.ty.is_int());
        // The epilogue puts the caller's values back in saved registers, so they must be the arguments.
        let hidden = layout.arguments.len() - values.len();
        for (index, passing) in layout.assigned.arguments.iter().enumerate().skip(hidden) {
            let is_unchanged =
                is_required && entry.copies.get(index) == Some(&values[index - hidden]);
            if !is_unchanged
                && passing.pieces.iter().any(|piece| self.is_restored(&layout, piece.place))
            {
                return false;
            }
        }
        let is_plain = layout.results.is_some()
            && !signature.is_untracked
            && layout.assigned.arguments.iter().all(|passing| passing.mode.is_by_value());
        // Then each copy in memory can go where the caller's own is.
        let is_alike = is_required && layout.assigned.arguments == entry.layout.assigned.arguments;
        let [results, own_results] = [&layout, &entry.layout]
            .map(|layout| layout.results.as_ref().map(|all| &all.arguments));
        let is_compatible = signature.abi == entry.signature.abi
            || layout.abi.callee_saved == entry.layout.abi.callee_saved
                && layout.abi.returns_sret == entry.layout.abi.returns_sret
                && (results == own_results || entry.signature.results.is_empty());
        is_compatible
            && (is_required || self.can_reach(&layout, callee))
            && layout.abi.declared.is_none()
            && same_results
            && (is_plain || is_alike)
            && has_sret == entry.result_address.is_some()
            && layout.popped == entry.layout.popped
            && layout.assigned.stack_bytes <= entry.layout.assigned.stack_bytes
            && self.b.cost(Key::new(Op::TAILCALL, Ty::VOID, self.b.pointer)).is_some()
    }
}
