//! `llvm.experimental.constrained.*`: operations on floats that heed the rounding mode, and whose
//! exceptions a program may look at.
//!
//! Each is the plain operation between volatile accesses, so it is never folded, shared, dropped or
//! moved past a change of mode.

use super::Lowering;
use super::intrinsics::{Intrinsic, Site};
use crate::dag::{Access, NodeId, Nodes};
use isel_ir::{Constant, FloatPredicate, Type};
use isel_tables::{Cond, Op, Ty};

impl Lowering<'_> {
    fn pinned(&mut self, value: NodeId) -> NodeId {
        let ty = self.b.ty(value);
        let (slot, access) = self.b.scratch_slot(ty);
        let access = Access { is_volatile: true, ..access };
        self.b.store(value, slot, access);
        self.b.load(ty, slot, access)
    }

    pub(super) fn constrained_intrinsic(&mut self, site: &Site<'_>) -> Option<Nodes> {
        let (name, ty) = (site.name.strip_prefix("experimental.constrained.")?, site.ty);
        let count =
            site.args.iter().position(|arg| self.body.type_of(arg.value) == Type::METADATA)?;
        let values: Nodes = site.values[..count].iter().map(|&value| self.pinned(value)).collect();
        let from = self.b.ty(*values.first()?);
        let (is_from_float, is_to_float) = (from.element().is_float(), ty.element().is_float());
        let plain = Site { name, values, args: &site.args[..count], ..*site };
        let op = match (name, is_from_float, is_to_float) {
            _ if from.lanes() != ty.lanes() => return None,
            ("fadd", ..) => Intrinsic::Float(Op::FADD, 2),
            ("fsub", ..) => Intrinsic::Float(Op::FSUB, 2),
            ("fmul", ..) => Intrinsic::Float(Op::FMUL, 2),
            ("fdiv", ..) => Intrinsic::Float(Op::FDIV, 2),
            ("frem", ..) => Intrinsic::Float(Op::FREM, 2),
            ("fpext", true, true) if from.bits() < ty.bits() => {
                return self.strict_conversion(Op::FPEXTEND, &plain);
            }
            ("fptrunc", true, true) if from.bits() > ty.bits() => {
                return self.strict_conversion(Op::FPROUND, &plain);
            }
            ("fptosi", true, false) => return self.strict_conversion(Op::FP_TO_SINT, &plain),
            ("fptoui", true, false) => return self.strict_conversion(Op::FP_TO_UINT, &plain),
            ("sitofp", false, true) => return self.strict_conversion(Op::SINT_TO_FP, &plain),
            ("uitofp", false, true) => return self.strict_conversion(Op::UINT_TO_FP, &plain),
            ("fcmp" | "fcmps", true, false) => {
                return self.strict_comparison(&plain, site.args[count].value);
            }
            _ => Intrinsic::named(b"", name, self.b.target.tables),
        };
        let results = self.known_intrinsic(op, &plain).filter(|_| is_from_float)?;
        Some(results.into_iter().map(|result| self.pinned(result)).collect())
    }

    fn strict_conversion(&mut self, op: Op, site: &Site<'_>) -> Option<Nodes> {
        let &[value] = &site.values[..] else { return None };
        let mut result = self.b.unary(op, site.ty, value);
        if site.ty.element().is_float() && self.b.ty(value).element().is_int() {
            // An expansion that subtracts gives -0 for 0, when the mode rounds down.
            let [zero, positive] = [self.b.ty(value), site.ty].map(|ty| self.b.constant(ty, 0));
            let is_zero = self.b.compare(Cond::EQ, value, zero);
            result = self.b.select(is_zero, positive, result);
        }
        Some(Nodes::from_slice(&[self.pinned(result)]))
    }

    fn strict_comparison(&mut self, site: &Site<'_>, predicate: isel_ir::Value) -> Option<Nodes> {
        let (&[a, b], Constant::Metadata(Some(text))) =
            (&site.values[..], self.body.constant(predicate)?)
        else {
            return None;
        };
        let predicate = FloatPredicate::from_keyword(self.body.texts[text as usize].as_bytes())?;
        let float = Some(self.b.ty(a)).filter(|&ty| ty == self.b.ty(b))?;
        if site.name == "fcmps" {
            // Any NaN is invalid here, as it is in a conversion to an integer.
            let zero = self.b.constant(float, 0);
            for value in [a, b] {
                let is_nan = self.b.compare(Cond::UNO, value, value);
                let nan_or_zero = self.b.select(is_nan, value, zero);
                let converted =
                    self.b.unary(Op::FP_TO_SINT, float.with_element(Ty::I32), nan_or_zero);
                self.pinned(converted);
            }
        }
        let holds = self.compare_floats(predicate, a, b);
        let byte = self.b.resize(Op::ZEXT, float.with_element(Ty::I8), holds);
        self.pinned(byte);
        Some(Nodes::from_slice(&[holds]))
    }
}
