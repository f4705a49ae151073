//! For a target with virtual registers: each value is its own, and block arguments are copied.

use crate::machine::allocation::{Allocation, Edit, Location};
use crate::machine::flow::indices;
use crate::mir::{Function, Operand, VReg};

pub(in crate::machine) fn assign(function: &mut Function, out: &mut Allocation) {
    out.reset(function);
    out.note_definitions(function);
    for (location, operand) in out.locations.iter_mut().zip(&function.operands) {
        if let Operand::Use(value) | Operand::Def(value) = operand {
            *location = Location(value.0);
        }
    }
    let copy = |to: VReg, from: VReg, value| Edit {
        before: 0,
        to: Location(to.0),
        from: Location(from.0),
        value: Some(value),
    };
    let mut parameter_of = vec![None; function.vregs.len()];
    for (index, block) in function.blocks.iter().enumerate() {
        for parameter in &function.block_values[indices(&block.parameters)] {
            parameter_of[parameter.index()] = Some(index);
        }
    }
    let mut later = Vec::new();
    for block in function.blocks.iter().filter(|block| !block.arguments.is_empty()) {
        let edge = block.successors.start as usize;
        let target = function.edges[edge].to.index();
        let parameters = &function.block_values[indices(&function.blocks[target].parameters)];
        let arguments = &function.block_values[indices(&block.arguments)];
        let start = out.edits.len() as u32;
        for (&parameter, &argument) in parameters.iter().zip(arguments).filter(|(p, a)| p != a) {
            let mut source = argument;
            // Another of these copies may overwrite it, so it is set aside first.
            if parameter_of[argument.index()] == Some(target) {
                source = VReg(function.vregs.len() as u32);
                function.vregs.push(function.vregs[argument.index()]);
                out.edits.push(copy(source, argument, argument));
            }
            later.push(copy(parameter, source, argument));
        }
        out.edits.append(&mut later);
        out.edge_edits[edge] = start..out.edits.len() as u32;
    }
}
