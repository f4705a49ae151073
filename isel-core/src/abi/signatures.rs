//! From the IR's types and attributes to the values that a convention places.

use super::{Argument, Signature};
use isel_ir::{ParamAttrs, ParamFlags, Type, TypeKind, Types};
use isel_tables::{Op, Ty};
use smallvec::{Array, SmallVec};

/// The DAG's type for a scalar or a vector; `VOID` for anything else.
#[inline]
pub(crate) fn value_type(types: Types<'_>, ty: Type) -> Ty {
    match ty.kind() {
        TypeKind::Int(bits) => Ty::int(bits),
        TypeKind::Ptr(address_space) => Ty::int(types.layout.pointer_bits(address_space)),
        TypeKind::BFloat => Ty::BF16,
        TypeKind::Vector { element, lanes } => value_type(types, element).with_lanes(lanes),
        _ if ty.is_float() => Ty::float(ty.scalar_bits()),
        _ => Ty::VOID,
    }
}

/// Appends the scalars and vectors of an argument or a result.
pub(crate) fn append_leaves<A: Array<Item = Argument>>(
    types: Types<'_>,
    (ty, attrs): (Type, ParamAttrs),
    is_unnamed: bool,
    leaves: &mut SmallVec<A>,
) {
    let extension = match attrs.flags {
        flags if flags.contains(ParamFlags::SIGNEXT) => Op::SEXT,
        flags if flags.contains(ParamFlags::ZEROEXT) => Op::ZEXT,
        _ => Op::ANYEXT,
    };
    let pointee_align = attrs.align.filter(|_| attrs.flags.contains(ParamFlags::BYVAL));
    let start = leaves.len();
    let stated_align = attrs.stack_align.or(pointee_align);
    if ty == Type::VOID {
        return;
    }
    let align_of = |ty| stated_align.unwrap_or_else(|| types.abi_align(ty)).bytes() as u32;
    let (align, array) = (align_of(ty), types.array(ty));
    types.for_each_leaf(ty, 0, &mut |leaf, offset| {
        leaves.push(Argument {
            ty: value_type(types, leaf),
            is_first: leaves.len() == start,
            offset,
            align,
            own_align: if leaf == ty { align } else { align_of(leaf) },
            extension,
            flags: attrs.flags,
            byval_size: attrs.byval_size,
            is_unnamed,
            in_array: array.is_some(),
            in_integer_array: array.is_some_and(|(element, _)| element.is_int()),
            in_aggregate: ty.is_aggregate(),
        });
    });
}

/// The signature of any function of the module, whether or not it can be compiled.
pub(crate) fn declared_signature(
    types: Types<'_>,
    header: &isel_ir::Signature,
    abi: u8,
) -> Signature {
    let mut signature = Signature { is_variadic: header.variadic, ..Signature::new(abi) };
    for parameter in &header.params {
        append_leaves(types, (parameter.ty, parameter.attrs), false, &mut signature.arguments);
    }
    append_leaves(types, (header.result, header.result_attrs), false, &mut signature.results);
    signature
}
