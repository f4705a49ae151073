//! Finds the calls and returns that wide registers may have been used before.

use crate::machine::Context;
use crate::machine::flow::indices;
use crate::mir::{Inst, Operand};
use isel_tables::InstFlags;

/// The instructions that the steps of a `ClearUpperBits` must come before, in order.
pub(super) fn exits_to_clear(context: &Context) -> Vec<u32> {
    let Context { subtarget, model, function, .. } = *context;
    let Some(record) = model.clears_upper_bits else { return Vec::new() };
    let class = &subtarget.classes[record.class.index()];
    let is_wide = |value: &crate::mir::VRegInfo| {
        Some(value.bank) == class.bank && value.ty.bits() >= model.class_bits[record.class.index()]
    };
    let keeps_them =
        |abi: u8| model.abis[usize::from(abi)].preserved & model.mask_of(class.allocatable) != 0;
    if !function.vregs.iter().any(is_wide) || keeps_them(function.abi) || function.frame.is_naked {
        return Vec::new();
    }
    // Whether the instruction reads a wide value, whether it writes one, and whether it leaves.
    let facts = |inst: Inst| {
        let (mut reads, mut writes) = (false, false);
        let mut leaves = model.inst(inst.opcode).flags.any(InstFlags::RETURN);
        for operand in function.operands(inst) {
            match *operand {
                Operand::Use(value) | Operand::FixedUse(value, _) => {
                    reads |= is_wide(&function.vregs[value.index()])
                }
                Operand::Def(value) | Operand::FixedDef(value, _) => {
                    writes |= is_wide(&function.vregs[value.index()])
                }
                Operand::Call { abi, .. } => leaves = !keeps_them(abi),
                _ => {}
            }
        }
        (reads, writes, leaves)
    };
    let (mut found, mut starts_used) = (Vec::new(), vec![false; function.blocks.len()]);
    let mut pending: Vec<usize> = (0..function.blocks.len()).collect();
    while let Some(index) = pending.pop() {
        let (block, mut is_used) = (&function.blocks[index], starts_used[index]);
        for at in block.insts.clone() {
            let (reads, writes, leaves) = facts(function.insts[at as usize]);
            found.extend((leaves && is_used && !reads).then_some(at));
            is_used = reads || writes || is_used && !leaves;
        }
        for edge in indices(&block.successors).filter(|_| is_used) {
            let next = function.edges[edge].to.index();
            pending.extend((!std::mem::replace(&mut starts_used[next], true)).then_some(next));
        }
    }
    found.sort_unstable();
    found
}
