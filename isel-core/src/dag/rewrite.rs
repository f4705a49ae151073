//! Applying the description's rewrites: combines and expansions.

use super::{Builder, NodeId, Nodes};
use crate::dag::matcher::{Everything, Matching, Slots, node_fact};
use isel_tables::legality::{Action, Key, resized, whole_access};
use isel_tables::{Cond, DetailRef, NO_MATCH, Op, OpFlags, Rewrite, Term, Ty, TypeRef, evaluate};
use smallvec::SmallVec;

/// Combines that undo one another stop here, and leave right code.
const MAX_COMBINE_DEPTH: u32 = 8;

impl Builder<'_> {
    #[inline]
    pub(super) fn has_combines(&self, op: Op) -> bool {
        self.target.tables.combining.roots.get(op.index()).is_some_and(|&step| step != NO_MATCH)
    }

    /// Applies the best combine that matches the node and does not make it harder to select.
    #[inline]
    pub(super) fn combine(&mut self, id: NodeId, action: Action) -> Option<NodeId> {
        let may_combine =
            self.has_combines(self.dag[id].op) && self.combine_depth < MAX_COMBINE_DEPTH;
        if may_combine { self.search_combines(id, action) } else { None }
    }

    fn search_combines(&mut self, id: NodeId, action: Action) -> Option<NodeId> {
        let tables = self.target.tables;
        let mut slots = Slots::new();
        let mut step = slots.start(&tables.combining, self.dag, id);
        loop {
            let mut matching =
                Matching { dag: self.dag, target: self.target, policy: Everything(self.target) };
            let (index, otherwise) = matching.run(&tables.combining, step, &mut slots)?;
            let rewrite = &tables.combines[index as usize];
            if self.is_selectable(rewrite, &slots.nodes, action == Action::Legal) {
                self.combine_depth += 1;
                let result = self.apply(rewrite, &slots.nodes);
                self.combine_depth -= 1;
                return Some(result);
            }
            step = otherwise;
        }
    }

    fn is_selectable(&mut self, rewrite: &Rewrite, slots: &[NodeId], must_be_legal: bool) -> bool {
        (0..rewrite.terms.len() as u8).all(|index| {
            let Term::Node { op, detail, operands, .. } = rewrite.terms[usize::from(index)] else {
                return true;
            };
            let type_of = |term| self.term_type(rewrite, term, slots);
            let source = operands.first().map_or(Ty::VOID, |&first| type_of(first));
            let mut key =
                Key::new(op, type_of(index), source).with_detail(self.detail(detail, slots));
            if self.flags(op).any(OpFlags::ACCESS) {
                key.address_space = self.key(&self.dag[slots[0]]).address_space;
                key = whole_access(key);
            }
            resized(key).is_none_or(|key| match self.action(key) {
                Action::Legal => true,
                Action::Hole => false,
                // The core cannot take a description's own node apart.
                Action::Retype if !op.is_generic() => false,
                _ => !must_be_legal,
            })
        })
    }

    fn term_type(&self, rewrite: &Rewrite, term: u8, slots: &[NodeId]) -> Ty {
        let result = |term: u8, index: u8| match rewrite.terms[usize::from(term)] {
            Term::Node { results: results @ [_, ..], .. } => {
                self.resolve(results[usize::from(index)], slots)
            }
            _ => Ty::VOID,
        };
        match rewrite.terms[usize::from(term)] {
            Term::Slot(slot) => self.ty(slots[usize::from(slot)]),
            Term::Constant { ty, .. } | Term::Computed { ty, .. } => self.resolve(ty, slots),
            Term::Node { .. } => result(term, 0),
            Term::Result { of, index } => result(of, index),
        }
    }

    fn resolve(&self, ty: TypeRef, slots: &[NodeId]) -> Ty {
        match ty {
            TypeRef::Fixed(Ty::POINTER) => self.pointer,
            TypeRef::Fixed(ty) => ty,
            TypeRef::OfSlot(slot) => self.ty(slots[usize::from(slot)]),
            TypeRef::IntegerLike(slot) => self.ty(slots[usize::from(slot)]).as_int(),
            TypeRef::Boolean => self.boolean,
        }
    }

    fn detail(&self, detail: DetailRef, slots: &[NodeId]) -> u32 {
        let node = |slot: u8| self.dag[slots[usize::from(slot)]];
        match detail {
            DetailRef::Fixed(detail) => detail,
            DetailRef::OfSlot(slot) => node(slot).detail,
            DetailRef::Swapped(slot) => Cond(node(slot).detail).swapped().0,
            DetailRef::Inverted(slot) => {
                Cond(node(slot).detail).inverted(self.ty(node(slot).operands[0])).0
            }
        }
    }

    /// Makes the result of a rewrite whose source has filled `slots`.
    pub fn apply(&mut self, rewrite: &Rewrite, slots: &[NodeId]) -> NodeId {
        if let Some(trace) = &mut self.trace {
            trace.rewrites.push((slots[0], rewrite.name, rewrite.place));
        }
        let mut made = SmallVec::<[NodeId; 16]>::new();
        for term in rewrite.terms {
            let id = match *term {
                Term::Slot(slot) => slots[usize::from(slot)],
                Term::Constant { value, ty } => self.constant(self.resolve(ty, slots), value),
                Term::Computed { slot, expr, ty } => {
                    let facts =
                        |fact| node_fact(self.dag, self.target, slots[usize::from(slot)], fact);
                    let value = evaluate(self.target.tables.exprs, expr, &facts);
                    self.constant(self.resolve(ty, slots), value)
                }
                Term::Result { of, index } => made[usize::from(of)].result(index.into()),
                Term::Node { op, results, detail, operands } => {
                    let operands: Nodes =
                        operands.iter().map(|&term| made[usize::from(term)]).collect();
                    let mut types = results.iter().map(|&ty| self.resolve(ty, slots));
                    let ty = types.next().unwrap_or(Ty::VOID);
                    let further: SmallVec<[Ty; 2]> = types.collect();
                    let mut node =
                        self.node(op, ty, &operands).with_detail(self.detail(detail, slots));
                    // An access or a call keeps what the root says of itself beyond its operands.
                    if self.flags(op).any(OpFlags::ACCESS.with(OpFlags::EFFECTS)) {
                        node.imm = self.dag[slots[0]].imm;
                    }
                    self.make_with_results(node, &further)
                }
            };
            made.push(id);
        }
        *made.last().expect("a rewrite has a result")
    }
}
