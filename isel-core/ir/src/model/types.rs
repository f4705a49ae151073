//! Types. Scalars and vectors are encoded in the id; arrays and structs are interned in a table.
//!
//! Equal types have equal ids. A body adds its types to a table of its own, so the id of an array
//! or a struct means something only through the [`Types`] of the function it came from.

use crate::limits::*;
use crate::{Align, DataLayout};
use rustc_hash::FxHashMap;

/// A type. Typed pointers are all `ptr`.
// Bits 0..4 are a tag. In an aggregate the rest is a table index; otherwise bits 4..21 are a width
// or an address space, and bits 21..32 are the number of lanes, or 0.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Type(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeKind {
    Void,
    /// The width in bits.
    Int(u32),
    Half,
    BFloat,
    Float,
    Double,
    /// The 80-bit extended format.
    F80,
    Fp128,
    /// The address space.
    Ptr(u32),
    /// The element is an integer, a float or a pointer, and there is at least one lane.
    Vector {
        element: Type,
        lanes: u32,
    },
    /// See [`Types::array`].
    Array,
    /// See [`Types::fields`].
    Struct,
    Label,
    Metadata,
    Token,
}

const INT: u32 = 1;
const PTR: u32 = 8;
const ARRAY: u32 = 14;
const STRUCT: u32 = 15;
const LANES_SHIFT: u32 = 21;
/// Set in the id of an aggregate that is in a function's table.
const LOCAL: u32 = 1 << 31;

impl Type {
    pub const VOID: Self = Self(0);
    pub const I1: Self = Self::int(1);
    pub const I8: Self = Self::int(8);
    pub const I16: Self = Self::int(16);
    pub const I32: Self = Self::int(32);
    pub const I64: Self = Self::int(64);
    pub const HALF: Self = Self(2);
    pub const BFLOAT: Self = Self(3);
    pub const FLOAT: Self = Self(4);
    pub const DOUBLE: Self = Self(5);
    pub const F80: Self = Self(6);
    pub const FP128: Self = Self(7);
    pub const PTR: Self = Self::ptr(0);
    pub const LABEL: Self = Self(9);
    pub const METADATA: Self = Self(10);
    pub const TOKEN: Self = Self(11);

    /// `bits` is in `1..=MAX_INT_BITS`.
    #[inline]
    pub const fn int(bits: u32) -> Self {
        Self(INT | bits << 4)
    }

    #[inline]
    pub const fn ptr(address_space: u32) -> Self {
        Self(PTR | address_space << 4)
    }

    /// `element` is a scalar, and `lanes` is in `1..=MAX_VECTOR_LANES`.
    #[inline]
    pub const fn vector(element: Self, lanes: u32) -> Self {
        Self(element.0 | lanes << LANES_SHIFT)
    }

    #[inline]
    pub fn kind(self) -> TypeKind {
        if let Some(lanes) = self.lanes() {
            return TypeKind::Vector { element: self.scalar(), lanes };
        }
        match self.tag() {
            0 => TypeKind::Void,
            INT => TypeKind::Int(self.0 >> 4),
            2 => TypeKind::Half,
            3 => TypeKind::BFloat,
            4 => TypeKind::Float,
            5 => TypeKind::Double,
            6 => TypeKind::F80,
            7 => TypeKind::Fp128,
            PTR => TypeKind::Ptr(self.0 >> 4),
            9 => TypeKind::Label,
            10 => TypeKind::Metadata,
            ARRAY => TypeKind::Array,
            STRUCT => TypeKind::Struct,
            _ => TypeKind::Token,
        }
    }

    #[inline]
    fn tag(self) -> u32 {
        self.0 & 15
    }

    /// The number of lanes, if this is a vector.
    #[inline]
    pub fn lanes(self) -> Option<u32> {
        Some(self.0 >> LANES_SHIFT).filter(|&lanes| lanes != 0 && !self.is_aggregate())
    }

    /// A vector's element; any other type itself.
    #[inline]
    pub fn scalar(self) -> Self {
        if self.is_aggregate() { self } else { Self(self.0 & ((1 << LANES_SHIFT) - 1)) }
    }

    /// `scalar`, with as many lanes as this type has.
    #[inline]
    pub fn with_scalar(self, scalar: Self) -> Self {
        Self::vector(scalar, self.lanes().unwrap_or(0))
    }

    /// The width of an integer or a float, or of one lane of them; otherwise 0.
    #[inline]
    pub fn scalar_bits(self) -> u32 {
        match self.tag() {
            INT => self.scalar().0 >> 4,
            2 | 3 => 16,
            4 => 32,
            5 => 64,
            6 => 80,
            7 => 128,
            _ => 0,
        }
    }

    /// The address space of a pointer or of a vector of pointers.
    #[inline]
    pub fn address_space(self) -> Option<u32> {
        (self.tag() == PTR).then(|| self.scalar().0 >> 4)
    }

    /// A scalar integer.
    #[inline]
    pub fn is_int(self) -> bool {
        self.tag() == INT && !self.is_vector()
    }

    /// A scalar float of any format.
    #[inline]
    pub fn is_float(self) -> bool {
        (2..=7).contains(&self.tag()) && !self.is_vector()
    }

    /// A scalar pointer.
    #[inline]
    pub fn is_ptr(self) -> bool {
        self.tag() == PTR && !self.is_vector()
    }

    #[inline]
    pub fn is_vector(self) -> bool {
        self.lanes().is_some()
    }

    /// An array or a struct.
    #[inline]
    pub fn is_aggregate(self) -> bool {
        self.tag() >= ARRAY
    }

    /// An integer, a float, a pointer or a vector.
    #[inline]
    pub fn is_primitive(self) -> bool {
        (INT..=PTR).contains(&self.tag())
    }
}

/// LLVM's spelling, except for aggregates, which need [`Types::name`].
impl std::fmt::Debug for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self.kind() {
            TypeKind::Int(bits) => return write!(f, "i{bits}"),
            TypeKind::Ptr(0) => "ptr",
            TypeKind::Ptr(address_space) => return write!(f, "ptr addrspace({address_space})"),
            TypeKind::Vector { element, lanes } => return write!(f, "<{lanes} x {element:?}>"),
            TypeKind::Void => "void",
            TypeKind::Half => "half",
            TypeKind::BFloat => "bfloat",
            TypeKind::Float => "float",
            TypeKind::Double => "double",
            TypeKind::F80 => F80_KEYWORD,
            TypeKind::Fp128 => "fp128",
            TypeKind::Array => "array",
            TypeKind::Struct => "struct",
            TypeKind::Label => "label",
            TypeKind::Metadata => "metadata",
            TypeKind::Token => "token",
        })
    }
}

/// How the IR spells the 80-bit float type, on every target.
pub(crate) const F80_KEYWORD: &str = "x86_fp80";

/// A member of an aggregate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    pub ty: Type,
    /// In bytes.
    pub offset: u64,
    /// The number of leaves before it (see [`Types::for_each_leaf`]).
    pub first_leaf: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Array { element: Type, len: u64 },
    Struct { members: Box<[Type]>, packed: bool },
    Opaque,
}

#[derive(Debug)]
pub(crate) struct Aggregate {
    pub shape: Shape,
    name: Option<String>,
    fields: Vec<Field>,
    sized: bool,
    size: u64,
    align: Align,
    leaves: u32,
    /// Like `leaves`, but counting each lane, and an empty member as one.
    pub scalars: u64,
    depth: u32,
    pub arrays: crate::LongestArrays,
}

#[derive(Debug, Default)]
pub(crate) struct TypeTable {
    aggregates: Vec<Aggregate>,
    literals: FxHashMap<Shape, Type>,
}

impl TypeTable {
    pub fn clear(&mut self) {
        self.aggregates.clear();
        self.literals.clear();
    }

    pub fn find(&self, shape: &Shape) -> Option<Type> {
        self.literals.get(shape).copied()
    }

    pub fn add(&mut self, aggregate: Aggregate, local: bool) -> Type {
        let tag = if matches!(aggregate.shape, Shape::Array { .. }) { ARRAY } else { STRUCT };
        let ty = Type(tag | (self.aggregates.len() as u32) << 4 | if local { LOCAL } else { 0 });
        if aggregate.name.is_none() {
            self.literals.insert(aggregate.shape.clone(), ty);
        }
        self.aggregates.push(aggregate);
        ty
    }
}

/// Answers questions about types. From [`Module::types`](crate::Module::types) or
/// [`Module::types_in`](crate::Module::types_in).
#[derive(Clone, Copy)]
pub struct Types<'a> {
    pub layout: &'a DataLayout,
    pub(crate) module: &'a TypeTable,
    pub(crate) local: &'a TypeTable,
}

impl<'a> Types<'a> {
    #[inline]
    pub(crate) fn aggregate(self, ty: Type) -> &'a Aggregate {
        debug_assert!(ty.is_aggregate());
        let table = if ty.0 & LOCAL == 0 { self.module } else { self.local };
        &table.aggregates[((ty.0 & !LOCAL) >> 4) as usize]
    }

    /// The element and the length, if `ty` is an array.
    #[inline]
    pub fn array(self, ty: Type) -> Option<(Type, u64)> {
        match ty.is_aggregate().then(|| &self.aggregate(ty).shape)? {
            &Shape::Array { element, len } => Some((element, len)),
            _ => None,
        }
    }

    /// A struct's fields; empty for any other type.
    #[inline]
    pub fn fields(self, ty: Type) -> &'a [Field] {
        if ty.is_aggregate() { &self.aggregate(ty).fields } else { &[] }
    }

    /// Member `index` of an array or a struct, if there is one.
    pub fn member(self, ty: Type, index: u64) -> Option<Field> {
        match self.array(ty) {
            Some((element, len)) => (index < len).then(|| Field {
                ty: element,
                offset: index * self.alloc_size(element),
                first_leaf: (index as u32).saturating_mul(self.leaf_count(element)),
            }),
            None => self.fields(ty).get(usize::try_from(index).ok()?).copied(),
        }
    }

    #[inline]
    pub fn is_sized(self, ty: Type) -> bool {
        ty.is_primitive() || ty.is_aggregate() && self.aggregate(ty).sized
    }

    /// The bytes that a store writes; 0 for a type without a size.
    #[inline]
    pub fn store_size(self, ty: Type) -> u64 {
        if ty.is_aggregate() {
            self.aggregate(ty).size
        } else {
            u64::from(self.layout.bits(ty).div_ceil(8))
        }
    }

    /// The distance between elements of an array of `ty`.
    #[inline]
    pub fn alloc_size(self, ty: Type) -> u64 {
        self.abi_align(ty).round_up(self.store_size(ty))
    }

    #[inline]
    pub fn abi_align(self, ty: Type) -> Align {
        if ty.is_aggregate() { self.aggregate(ty).align } else { self.layout.aligns(ty).0 }
    }

    /// The alignment of a variable that states none.
    pub fn preferred_align(self, ty: Type) -> Align {
        match self.array(ty) {
            Some((element, _)) => self.preferred_align(element),
            None if ty.is_aggregate() => self.abi_align(ty).max(self.layout.preferred_struct_align),
            None => self.layout.aligns(ty).1,
        }
    }

    /// How many times [`Self::for_each_leaf`] calls back. Exact for the type of any value.
    #[inline]
    pub fn leaf_count(self, ty: Type) -> u32 {
        if ty.is_aggregate() { self.aggregate(ty).leaves } else { u32::from(ty.is_primitive()) }
    }

    /// Visits the scalars and vectors in `ty` in order, each with its byte offset plus `base`.
    pub fn for_each_leaf(self, ty: Type, base: u64, visit: &mut impl FnMut(Type, u64)) {
        if ty.is_primitive() {
            visit(ty, base);
        } else if self.leaf_count(ty) != 0 {
            for member in (0..).map_while(|index| self.member(ty, index)) {
                self.for_each_leaf(member.ty, base + member.offset, visit);
            }
        }
    }

    /// LLVM's spelling, for messages.
    pub fn name(self, ty: Type) -> String {
        if !ty.is_aggregate() {
            return format!("{ty:?}");
        }
        match self.aggregate(ty) {
            Aggregate { name: Some(name), .. } => name.clone(),
            Aggregate { shape: Shape::Opaque, .. } => "opaque".into(),
            // Aliases can make the spelling exponentially longer than the text.
            Aggregate { depth: 5.., .. }
            | Aggregate { scalars: 65.., shape: Shape::Struct { .. }, .. } => {
                format!("{ty:?}")
            }
            Aggregate { shape: Shape::Array { element, len }, .. } => {
                format!("[{len} x {}]", self.name(*element))
            }
            Aggregate { shape: Shape::Struct { members, packed }, .. } => {
                let members: Vec<_> = members.iter().map(|&member| self.name(member)).collect();
                let (open, close) = if *packed { ("<{", "}>") } else { ("{", "}") };
                format!("{open} {} {close}", members.join(", "))
            }
        }
    }

    /// Lays out a new aggregate, or says which limit it is beyond.
    pub(crate) fn lay_out(self, shape: Shape, name: Option<String>) -> Result<Aggregate, String> {
        let (members, repeat, packed) = match &shape {
            Shape::Array { element, len } => (std::slice::from_ref(element), *len, false),
            Shape::Struct { members, packed } => (&members[..], 1, *packed),
            Shape::Opaque => (&[][..], 1, false),
        };
        let too_large = || format!("the type is larger than the limit of {MAX_TYPE_BYTES} bytes");
        let is_struct = matches!(shape, Shape::Struct { .. });
        let (mut fields, mut align) = (Vec::new(), Align::default());
        let (mut size, mut leaves, mut scalars, mut depth) = (0u64, 0u32, 0u64, 0);
        for &ty in members {
            let member_align = if packed { Align::default() } else { self.abi_align(ty) };
            let offset = member_align.round_up(size);
            if is_struct {
                fields.push(Field { ty, offset, first_leaf: leaves });
            }
            align = align.max(member_align);
            size = offset + self.alloc_size(ty);
            if size > MAX_TYPE_BYTES {
                return Err(too_large());
            }
            leaves = leaves.saturating_add(self.leaf_count(ty));
            scalars = scalars.saturating_add(if ty.is_aggregate() {
                depth = depth.max(self.aggregate(ty).depth);
                self.aggregate(ty).scalars.max(1)
            } else {
                u64::from(ty.lanes().unwrap_or(1))
            });
        }
        if depth >= MAX_NESTING {
            return Err(format!("the type nests deeper than the limit of {MAX_NESTING}"));
        }
        let size = align.round_up(size).checked_mul(repeat).filter(|&size| size <= MAX_TYPE_BYTES);
        if is_struct && !packed {
            align = align.max(self.layout.struct_align);
        }
        let inner = || members.iter().filter(|ty| ty.is_aggregate()).map(|&ty| self.aggregate(ty));
        let own = if is_struct { 0 } else { size.unwrap_or(0).clamp(1, u32::MAX.into()) as u32 };
        let is_chars = matches!(shape, Shape::Array { element: Type::I8, .. });
        let arrays = crate::LongestArrays {
            any: inner().map(|member| member.arrays.any).fold(own, u32::max),
            chars: inner()
                .map(|member| member.arrays.chars)
                .fold(own * u32::from(is_chars), u32::max),
        };
        Ok(Aggregate {
            arrays,
            sized: shape != Shape::Opaque && members.iter().all(|&ty| self.is_sized(ty)),
            size: size.ok_or_else(too_large)?,
            leaves: leaves.saturating_mul(repeat.try_into().unwrap_or(u32::MAX)),
            scalars: scalars.saturating_mul(repeat),
            depth: depth + 1,
            shape,
            name,
            fields,
            align,
        })
    }
}
