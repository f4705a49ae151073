//! Exceptions. A call that may throw ends its block, with an edge to its landing pad. The code
//! at the end of that edge stores the unwinder's two registers in the frame, where the pad loads them.

use super::Lowering;
use crate::dag::{Access, Label, Node, NodeId};
use crate::mir::{self, FrameId, FrameObject};
use isel_ir::{BlockId, Clause, Constant, Inst, Op as IrOp, SymbolId, Value};
use isel_mc::unwind::handlers::{self, Pad};
use isel_tables::{Op, Ty};

/// With an `UnwindIndex`, this routine has begun each cleanup in a way that only its library can end.
const CXX_PERSONALITY: &[u8] = b"__gxx_personality_v0";

/// The edge of an `invoke` that an exception takes.
#[derive(Clone, Copy)]
pub(super) struct Unwinding {
    pub label: Label,
    /// Among the function's [`Pad`]s.
    pub pad: u32,
}

impl Lowering<'_> {
    /// Prepares for the call before this `invoke`, or for the `invoke` itself if that made no call.
    pub(super) fn begin_invoke(&mut self, unwind: BlockId) -> Unwinding {
        const UNWIND: usize = 1;
        let first = self.body.block_insts(unwind)[self.body[unwind].phi_count as usize];
        let IrOp::LandingPad { clauses, is_cleanup } = first.op else {
            unreachable!("the builder has checked that");
        };
        self.exception_slot();
        let known = self.scratch.pads.get(&unwind).copied();
        let pad = known.unwrap_or_else(|| {
            let clauses = self.body[clauses].iter().map(|clause| self.clause(clause)).collect();
            let pads = &mut self.b.out.exceptions.handlers.pads;
            pads.push(Pad { clauses, is_cleanup });
            *self.scratch.pads.entry(unwind).or_insert(pads.len() as u32 - 1)
        });
        // The call may have moved the stack pointer, to make room for its arguments.
        self.scratch.stack_at_invoke =
            self.b.has_dynamic_allocas.then(|| self.b.read_stack_pointer());
        let label =
            if self.b.has_dynamic_allocas { self.own_exit(UNWIND) } else { self.exit(UNWIND) };
        Unwinding { label, pad }
    }

    pub(super) fn end_invoke(&mut self, unwind: BlockId) {
        if !std::mem::take(&mut self.scratch.has_invoked) {
            let Unwinding { label, pad } = self.begin_invoke(unwind);
            self.b.continue_or_unwind(label, pad);
        }
        self.jump_to(0);
    }

    fn clause(&mut self, clause: &Clause) -> handlers::Clause {
        let numbers =
            Vec::from_iter(self.body[clause.types].iter().map(|&ty| self.type_number(ty)));
        if clause.is_filter {
            handlers::Clause::Filter(numbers)
        } else {
            handlers::Clause::Catch(numbers[0])
        }
    }

    /// The selector that a landing pad gets for an exception of this type.
    fn type_number(&mut self, ty: Option<SymbolId>) -> u32 {
        let types = &mut self.b.out.exceptions.handlers.types;
        *self.scratch.type_numbers.entry(ty).or_insert_with(|| {
            types.push(ty.map(|symbol| symbol.0));
            types.len() as u32
        })
    }

    /// `llvm.eh.typeid.for`
    pub(super) fn selector_for(&mut self, ty: Ty, info: Value) -> Option<NodeId> {
        let number = match self.body.constant(info)? {
            Constant::Symbol { symbol, offset: 0 } => self.type_number(Some(symbol)),
            Constant::Null => self.type_number(None),
            _ => return None,
        };
        ty.is_int().then(|| self.b.constant(ty, number.into()))
    }

    fn exception_slot(&mut self) -> NodeId {
        let (word, target) = (self.b.pointer, self.b.target);
        if target.output().elf.is_none_or(|elf| elf.exception_registers.is_empty()) {
            let name = target.tables.name;
            return self.b.refuse(
                word,
                format!("{name} has no exceptions: it needs an ElfFormat with ExceptionRegisters"),
            );
        }
        let mir::Function { exceptions, frame, .. } = &mut *self.b.out;
        let slot = *exceptions.slot.get_or_insert_with(|| {
            frame.objects.push(FrameObject::Local {
                size: 2 * u64::from(word.bytes()),
                align: word.bytes().min(target.stack_align),
            });
            FrameId(frame.objects.len() as u32 - 1)
        });
        self.b.leaf(Node::leaf(Op::FRAME_INDEX, word, slot.0.into()))
    }

    pub(super) fn landing_pad(&mut self, inst: &Inst) -> NodeId {
        let (slot, word) = (self.exception_slot(), self.b.pointer);
        let access = Access::aligned(word.bytes().min(self.b.target.stack_align).into());
        let [exception, selector] =
            [0, word.bytes()].map(|offset| self.b.load_at(word, slot, offset.into(), access));
        let selector = self.b.resize(Op::SEXT, self.ty(self.types.fields(inst.ty)[1].ty), selector);
        self.b.parts(Ty::VOID, &[exception, selector])
    }

    pub(super) fn resume(&mut self, exception: Value) {
        let (module, exception) = (self.job.module, self.value(exception));
        let personality =
            module[self.job.function].function().and_then(|header| header.personality);
        if self.b.target.unwind_index().is_some()
            && personality.is_some_and(|id| *module[id].name == *CXX_PERSONALITY)
        {
            self.b.call_library("__cxa_end_cleanup", "", &[], &[], true);
        } else {
            let address = self.b.dag.operands(exception)[0];
            self.b.call_library("_Unwind_Resume", "", &[], &[address], true);
        }
        self.b.end_block(&[], false);
    }
}
