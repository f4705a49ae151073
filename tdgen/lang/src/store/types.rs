//! Interned types, and the relations between them.

use smallvec::SmallVec;

use super::{ClassId, Store};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Ty(pub u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TyKind {
    Bit,
    Int,
    String,
    Dag,
    Bits(u32),
    List(Ty),
    /// A def that derives from all of these classes, which are sorted by name.
    Record(SmallVec<[ClassId; 4]>),
}

const SHORT_BITS: usize = 64;

impl Ty {
    pub const BIT: Ty = Ty(0);
    pub const INT: Ty = Ty(1);
    pub const STRING: Ty = Ty(2);
    pub const DAG: Ty = Ty(3);
    pub const ANY_RECORD: Ty = Ty(4);

    #[inline]
    pub(super) fn short_bits(width: usize) -> Ty {
        Ty(5 + width as u32)
    }
}

impl Store {
    pub(super) fn add_basic_types(&mut self) {
        let any_record = TyKind::Record(SmallVec::new());
        let named = [TyKind::Bit, TyKind::Int, TyKind::String, TyKind::Dag, any_record];
        for kind in named.into_iter().chain((0..=SHORT_BITS as u32).map(TyKind::Bits)) {
            self.intern_type(kind);
        }
    }

    fn intern_type(&mut self, kind: TyKind) -> Ty {
        *self.type_table.entry(kind).or_insert_with_key(|kind| {
            self.types.push(kind.clone());
            self.list_types.push(None);
            Ty(self.types.len() as u32 - 1)
        })
    }

    #[inline]
    pub fn bits_type(&mut self, width: usize) -> Ty {
        if width <= SHORT_BITS {
            return Ty::short_bits(width);
        }
        self.intern_type(TyKind::Bits(width as u32))
    }

    #[inline]
    pub fn list_of(&mut self, element: Ty) -> Ty {
        self.list_types[element.0 as usize].unwrap_or_else(|| {
            let list = self.intern_type(TyKind::List(element));
            self.list_types[element.0 as usize] = Some(list);
            list
        })
    }

    pub fn record_type(&mut self, classes: &[ClassId]) -> Ty {
        let mut classes = SmallVec::<[ClassId; 4]>::from_slice(classes);
        classes.sort_by_key(|&class| self.spelling(self[class].name));
        self.intern_type(TyKind::Record(classes))
    }

    #[inline]
    pub fn element_type(&self, list: Ty) -> Option<Ty> {
        if let TyKind::List(element) = self[list] { Some(element) } else { None }
    }

    #[inline]
    pub fn classes_of(&self, record: Ty) -> Option<&[ClassId]> {
        if let TyKind::Record(classes) = &self[record] { Some(classes) } else { None }
    }

    #[inline]
    fn any_derives_from(&self, classes: &[ClassId], base: ClassId) -> bool {
        classes.iter().any(|&class| class == base || self[self[class].body.ancestry].contains(base))
    }

    /// Whether some value of type `from` can become a `to`.
    pub fn converts(&self, from: Ty, to: Ty) -> bool {
        use TyKind::{Bit, Bits, Int, List, Record};
        from == to
            || match (&self[from], &self[to]) {
                (Bit | Bits(_), Int) | (Int, Bit | Bits(_)) | (Bit, Bits(1)) | (Bits(1), Bit) => {
                    true
                }
                (List(from), List(to)) => self.converts(*from, *to),
                (Record(_), Record(_)) => self.is_a(from, to),
                _ => false,
            }
    }

    /// Whether every value of type `from` is already a `to`.
    #[inline]
    pub fn is_a(&self, mut from: Ty, mut to: Ty) -> bool {
        while from != to {
            match (&self[from], &self[to]) {
                (TyKind::List(a), TyKind::List(b)) => (from, to) = (*a, *b),
                (TyKind::Record(have), TyKind::Record(need)) => {
                    return need.iter().all(|&base| self.any_derives_from(have, base));
                }
                _ => return false,
            }
        }
        true
    }

    /// The nearest type that both `a` and `b` convert to.
    pub fn common_type(&mut self, a: Ty, b: Ty) -> Option<Ty> {
        if a == b {
            return Some(a);
        }
        if let (Some(first), Some(second)) = (self.classes_of(a), self.classes_of(b)) {
            let mut shared = SmallVec::<[ClassId; 4]>::new();
            let mut pending = SmallVec::<[ClassId; 8]>::from_slice(first);
            while let Some(class) = pending.pop() {
                if self.any_derives_from(second, class) {
                    shared.push(class);
                } else {
                    pending.extend_from_slice(&self[self[class].body.ancestry].direct);
                }
            }
            return Some(if shared[..] == *first { a } else { self.record_type(&shared) });
        }
        if self.converts(a, b) {
            return Some(b);
        }
        if self.converts(b, a) {
            return Some(a);
        }
        let element = self.common_type(self.element_type(a)?, self.element_type(b)?)?;
        Some(self.list_of(element))
    }

    pub fn type_name(&self, ty: Ty) -> String {
        let mut out = Vec::new();
        self.write_type(&mut out, ty);
        String::from_utf8_lossy(&out).into_owned()
    }

    pub fn write_type(&self, out: &mut Vec<u8>, ty: Ty) {
        match &self[ty] {
            TyKind::Bit => out.extend_from_slice(b"bit"),
            TyKind::Int => out.extend_from_slice(b"int"),
            TyKind::String => out.extend_from_slice(b"string"),
            TyKind::Dag => out.extend_from_slice(b"dag"),
            TyKind::Bits(width) => {
                out.extend_from_slice(b"bits<");
                out.extend_from_slice(itoa::Buffer::new().format(*width).as_bytes());
                out.push(b'>');
            }
            TyKind::List(element) => {
                out.extend_from_slice(b"list<");
                self.write_type(out, *element);
                out.push(b'>');
            }
            TyKind::Record(classes) if classes.len() == 1 => {
                out.extend_from_slice(self.spelling(self[classes[0]].name));
            }
            TyKind::Record(classes) => {
                let names: Vec<_> = classes.iter().map(|&id| self.name(self[id].name)).collect();
                out.extend_from_slice(format!("{{{}}}", names.join(", ")).as_bytes());
            }
        }
    }
}
