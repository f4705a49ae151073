//! Classes and defs.
//!
//! Records of one shape share their field declarations ([`Layout`]) and superclasses
//! ([`Ancestry`]). A finished def stores only the values in which it differs from the first def of
//! its layout.

use rustc_hash::FxHashMap;

use super::{History, Sites, Store, Sym, Ty, Val};
use crate::source::Layer;
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ClassId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct DefId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct LayoutId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct AncestryId(pub u32);

impl AncestryId {
    pub const NONE: AncestryId = AncestryId(0);
}

#[derive(Clone, Copy)]
pub(crate) struct FieldDecl {
    pub name: Sym,
    pub ty: Ty,
    /// Declared with the `field` keyword, so it may stay unresolved.
    pub is_loose: bool,
    pub span: Span,
}

#[derive(Clone, Default)]
pub(crate) struct Layout {
    pub fields: Vec<FieldDecl>,
    positions: FxHashMap<Sym, u32>,
    /// Once a second record may see it, adding a field makes a copy.
    pub shared: bool,
    /// Where the values of its first def are.
    baseline: Option<u32>,
}

impl Layout {
    #[inline]
    pub fn position(&self, name: Sym) -> Option<usize> {
        self.positions.get(&name).map(|&index| index as usize)
    }

    fn add(&mut self, field: FieldDecl) {
        self.positions.insert(field.name, self.fields.len() as u32);
        self.fields.push(field);
    }
}

pub(crate) struct Ancestry {
    pub direct: Vec<ClassId>,
    /// Each class after its own superclasses.
    pub all: Vec<ClassId>,
    /// The type of a def with these superclasses.
    pub ty: Ty,
}

impl Ancestry {
    #[inline]
    pub fn contains(&self, class: ClassId) -> bool {
        self.all.contains(&class)
    }
}

/// An `assert`, or without a condition, a `dump`.
#[derive(Clone, Copy)]
pub(crate) struct Check {
    pub span: Span,
    pub condition: Option<Val>,
    pub message: Val,
}

/// A class, or a def that is not finished.
#[derive(Clone)]
pub(crate) struct Body {
    pub name: Val,
    pub span: Span,
    pub anonymous: bool,
    pub layout: LayoutId,
    pub ancestry: AncestryId,
    pub values: Vec<Val>,
    pub checks: Vec<Check>,
    pub history: History,
    pub sites: Sites,
}

impl Body {
    pub fn new(name: Val, span: Span) -> Body {
        Body {
            name,
            span,
            anonymous: false,
            layout: LayoutId(0),
            ancestry: AncestryId::NONE,
            values: Vec::new(),
            checks: Vec::new(),
            history: History::default(),
            sites: Sites::default(),
        }
    }
}

/// A template argument of a class or multiclass.
#[derive(Clone, Copy)]
pub(crate) struct Param {
    pub name: Sym,
    /// `Class:name` or `Multiclass::name`, the name of its variable.
    pub qualified: Sym,
    pub ty: Ty,
    pub default: Val,
    pub is_used: bool,
    pub span: Span,
}

pub(crate) struct ClassData {
    pub name: Sym,
    pub ty: Ty,
    pub params: Vec<Param>,
    /// `Class:NAME`
    pub name_var: Sym,
    pub body: Body,
    pub layer: Layer,
}

pub(crate) struct DefData {
    pub name: Sym,
    pub span: Span,
    pub layout: LayoutId,
    pub ancestry: AncestryId,
    pub history: History,
    pub sites: Sites,
    /// Its position in `finished`.
    pub order: u32,
    /// Where its values are: a bitmap of those that differ from the baseline, then those values.
    pub values: Option<u32>,
    pub anonymous: bool,
    pub layer: Layer,
}

impl Store {
    pub(super) fn add_empty_shapes(&mut self) {
        self.layouts.push(Layout { shared: true, ..Layout::default() });
        self.ancestries.push(Ancestry { direct: Vec::new(), all: Vec::new(), ty: Ty::ANY_RECORD });
    }

    fn copy_layout(&mut self, id: LayoutId) -> LayoutId {
        self.layouts.push(Layout { shared: false, baseline: None, ..self[id].clone() });
        LayoutId(self.layouts.len() as u32 - 1)
    }

    pub fn add_field(&mut self, mut layout: LayoutId, field: FieldDecl) -> LayoutId {
        if self[layout].shared {
            layout = self.copy_layout(layout);
        }
        self[layout].add(field);
        layout
    }

    /// The fields of `first`, then those that only `second` has; and where each of `second`'s went.
    pub fn merge_layouts(&mut self, first: LayoutId, second: LayoutId) -> (LayoutId, &[u32]) {
        if !self.merged_layouts.contains_key(&[first, second]) {
            let mut merged = first;
            self[first].shared = true;
            let positions = (0..self[second].fields.len()).map(|index| {
                let field = self[second].fields[index];
                self[merged].position(field.name).unwrap_or_else(|| {
                    merged = self.add_field(merged, field);
                    self[merged].fields.len() - 1
                }) as u32
            });
            let positions = positions.collect();
            self[merged].shared = true;
            self.merged_layouts.insert([first, second], (merged, positions));
        }
        let (merged, positions) = &self.merged_layouts[&[first, second]];
        (*merged, positions)
    }

    /// `ancestry` with one more direct superclass.
    pub fn extend_ancestry(&mut self, ancestry: AncestryId, class: ClassId) -> AncestryId {
        if let Some(&known) = self.extended_ancestries.get(&(ancestry, class)) {
            return known;
        }
        let direct = [&self[ancestry].direct[..], &[class]].concat();
        let (all, ty) = (self.all_superclasses(&direct), self.record_type(&direct));
        self.ancestries.push(Ancestry { direct, all, ty });
        let extended = AncestryId(self.ancestries.len() as u32 - 1);
        self.extended_ancestries.insert((ancestry, class), extended);
        extended
    }

    fn all_superclasses(&self, direct: &[ClassId]) -> Vec<ClassId> {
        let line = |&class: &ClassId| {
            self[self[class].body.ancestry].all.iter().copied().chain(std::iter::once(class))
        };
        direct.iter().flat_map(line).collect()
    }

    /// Brings records up to date after a class that they derive from, which was only declared,
    /// has gained superclasses.
    pub fn refresh_ancestries(&mut self, class: ClassId) {
        let mut stale: Vec<_> = (0..self.ancestries.len() as u32).map(AncestryId).collect();
        stale.retain(|&id| self[id].contains(class));
        // A class has more ancestors than each of its ancestors, so this order is bottom-up.
        stale.sort_by_key(|&id| self[id].all.len());
        for id in stale {
            self[id].all = self.all_superclasses(&self[id].direct);
        }
    }

    pub fn store_values(&mut self, id: DefId, values: &[Val]) {
        let layout = self[id].layout;
        let baseline = self[layout].baseline.unwrap_or_else(|| {
            self.def_values.extend_from_slice(values);
            (self.def_values.len() - values.len()) as u32
        });
        self[layout].baseline = Some(baseline);
        let bitmap = self.def_values.len();
        self.def_values.resize(bitmap + values.len().div_ceil(64), Val(0));
        for (word, chunk) in values.chunks(64).enumerate() {
            let usual = &self.def_values[baseline as usize + word * 64..];
            let differing = chunk.iter().zip(usual).rev();
            let mut bits = differing.fold(0, |bits, (a, b)| bits << 1 | u64::from(a != b));
            self.def_values[bitmap + word] = Val(bits);
            while bits != 0 {
                self.def_values.push(chunk[bits.trailing_zeros() as usize]);
                bits &= bits - 1;
            }
        }
        if size_of_val(&self.def_values[..]) > crate::limits::ARENA_BYTES {
            self.exceeded.get_or_insert("defs take more than the limit of 384 MiB");
        }
        self[id].values = Some(bitmap as u32);
    }

    /// The value of the field at `index`, or `?` if the def is not finished.
    #[inline]
    pub fn def_value(&self, id: DefId, index: usize) -> Val {
        let layout = &self[self[id].layout];
        let (Some(start), Some(baseline)) = (self[id].values, layout.baseline) else {
            return Val::UNSET;
        };
        let stored = &self.def_values[start as usize..];
        let (word, bit) = (stored[index / 64].0, 1 << (index % 64));
        if word & bit == 0 {
            return self.def_values[baseline as usize + index];
        }
        let earlier: u32 = stored[..index / 64].iter().map(|word| word.0.count_ones()).sum();
        let rank = earlier + (word & (bit - 1)).count_ones();
        stored[layout.fields.len().div_ceil(64) + rank as usize]
    }
}
