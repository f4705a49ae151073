//! What a body says to a debugger. None of it is checked, and none of it changes the code.

use super::*;

/// The parts of a `#dbg_value` and its kin.
pub struct BindingParts<'e> {
    pub kind: BindingKind,
    pub variable: DebugId,
    pub value: Option<Value>,
    pub expression: &'e [u64],
}

impl Builder<'_, '_> {
    #[inline]
    pub fn has_debug_info(&self) -> bool {
        !self.module.debug.units.is_empty()
    }

    pub fn set_subprogram(&mut self, subprogram: DebugId) {
        self.function.debug.subprogram = subprogram;
    }

    /// Locations must come in order.
    #[inline]
    pub fn set_position(&mut self, instruction: Location, position: Position) {
        self.function.debug.positions.push((instruction, position));
    }

    pub fn note_assignment(&mut self, id: DebugId) {
        self.function.debug.assignments.push(id);
    }

    #[inline]
    pub fn next_instruction(&self) -> InstId {
        InstId(self.function.insts.len() as u32)
    }

    /// Bindings must come in order.
    pub fn bind(&mut self, before: InstId, parts: BindingParts<'_>) {
        let BindingParts { kind, variable, value, expression } = parts;
        let debug = &mut self.function.debug;
        let start = debug.operations.len() as u32;
        debug.operations.extend_from_slice(expression);
        let (expression, inlined_at) = (start..debug.operations.len() as u32, DebugId::NONE);
        debug.bindings.push(Binding { before, kind, variable, inlined_at, value, expression });
    }

    /// Gives the last binding its position, which the input has after it.
    pub fn place_binding(&mut self, position: Position) {
        if let Some(last) = self.function.debug.bindings.last_mut() {
            last.inlined_at = position.inlined_at;
        }
    }
}
