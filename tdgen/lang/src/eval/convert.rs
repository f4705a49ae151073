//! Changing a value's type, and questions about how finished a value is.

use smallvec::SmallVec;

use super::Evaluator;
use crate::store::{DefId, Kind, Mask, Op, Piece, Sym, Ty, TyKind, Val, View};

fn fits(int: i64, width: u32) -> bool {
    width >= 64 || int >> width == 0 || width > 0 && int >> (width - 1) == -1
}

impl Evaluator<'_> {
    /// `val` as a `to`, if that can be settled now.
    pub(super) fn convert(&mut self, val: Val, to: Ty) -> Option<Val> {
        let store = &mut self.store;
        let Some(from) = store.type_of(val) else { return Some(val) };
        if from == to {
            return Some(val);
        }
        match (store.view(val), &store[to]) {
            (View::Bit(_) | View::Bits, TyKind::Int) => store.to_int(val).map(|int| store.int(int)),
            (View::Bits, TyKind::Bit) => (store.width(val) == 1).then(|| store.bit(val, 0)),
            (View::Int(int @ (0 | 1)), TyKind::Bit) => Some(Val::bit(int == 1)),
            (View::Int(int), &TyKind::Bits(width)) => {
                fits(int, width).then(|| store.expand_bits(val, width as usize))
            }
            (View::Node(Kind::List), &TyKind::List(element)) => {
                let node = *store.node(val);
                let converted = (0..node.len as usize)
                    .map(|index| self.convert(self.store.item(&node, index), element))
                    .collect::<Option<SmallVec<[Val; 8]>>>()?;
                let unchanged = converted[..] == *self.store.items(val);
                Some(if unchanged { val } else { self.store.list(element, &converted, node.extra) })
            }
            (_, TyKind::Bits(1)) if from == Ty::BIT => {
                let mut bits = crate::store::BitsBuilder::default();
                bits.push_bit(store, val);
                Some(bits.finish(store))
            }
            _ => store.is_a(from, to).then_some(val),
        }
    }

    /// `val` as a `to`, or else a `!cast` that may yet make it one.
    #[inline]
    pub(super) fn cast(&mut self, val: Val, to: Ty) -> Option<Val> {
        let Some(from) = self.store.type_of(val) else { return Some(val) };
        if self.store.is_a(from, to) {
            return Some(val);
        }
        self.convert(val, to).or_else(|| {
            let may_convert = self.store.converts(from, to);
            may_convert.then(|| self.store.make(Kind::Op(Op::Cast), to, &[val], 0))
        })
    }

    /// `val` as a field of type `ty` holds it: a `bits` field always holds `{ ... }`.
    #[inline]
    pub(super) fn cast_for_field(&mut self, val: Val, ty: Ty) -> Option<Val> {
        let val = self.cast(val, ty)?;
        Some(match self.store[ty] {
            TyKind::Bits(width) if !matches!(self.store.view(val), View::Bits) => {
                self.store.expand_bits(val, width as usize)
            }
            _ => val,
        })
    }

    /// The value of a def's field, even in the def's last pass.
    pub(super) fn field_of(&self, def: DefId, name: Sym) -> Option<Val> {
        let index = self.store[self.store[def].layout].position(name)?;
        if self.store[def].values.is_some() {
            return Some(self.store.def_value(def, index));
        }
        self.finishing.iter().rfind(|(id, _)| *id == def).map(|(_, values)| values[index])
    }

    /// The type of `record.name`.
    pub(super) fn field_type(&self, record: Val, name: Sym) -> Option<Ty> {
        let in_layout = |id| {
            let layout: &crate::store::Layout = &self.store[id];
            Some(layout.fields[layout.position(name)?].ty)
        };
        if let Some(def) = record.as_def() {
            return in_layout(self.store[def].layout);
        }
        let classes = self.store.classes_of(self.store.type_of(record)?)?;
        classes.iter().find_map(|&class| in_layout(self.class_body(class).layout))
    }

    /// Whether nothing in `val` is left to evaluate. `?` counts as finished.
    #[inline]
    pub(super) fn is_concrete(&self, val: Val) -> bool {
        !val.is_open() || self.is_concrete_though_open(val)
    }

    fn is_concrete_though_open(&self, val: Val) -> bool {
        match self.store.kind(val) {
            Some(Kind::Bits | Kind::List | Kind::Dag | Kind::Op(Op::Cond)) => {
                self.store.items(val).iter().all(|&item| self.is_concrete(item))
            }
            _ => false,
        }
    }

    /// Whether `val` will do as a template argument's default.
    pub(super) fn is_complete(&self, val: Val) -> bool {
        use Op::*;
        let store = &self.store;
        let all_complete = || store.items(val).iter().all(|&item| self.is_complete(item));
        match store.kind(val) {
            None => val != Val::UNSET,
            Some(Kind::Bits) => store.items(val).iter().all(|&item| match store.piece(item) {
                Piece::Unset { .. } => false,
                Piece::Single(bit) => self.is_complete(bit),
                _ => true,
            }),
            Some(Kind::List | Kind::Op(Cond | Subst | Foreach | Filter | If | Dag))
            | Some(Kind::Op(Range | Substr | Find | SetDagArg | SetDagName)) => all_complete(),
            Some(Kind::Op(Foldl | IsA | Exists | Instances)) => false,
            Some(_) => true,
        }
    }

    /// Whether `val` has a free variable, or an anonymous name that may yet change.
    #[inline]
    pub(super) fn has_free_variable(&self, val: Val) -> bool {
        val.is_open() && self.finds_free(val, None, !Val::STUCK, &mut Vec::new())
    }

    pub(super) fn mentions(&self, val: Val, name: Sym) -> bool {
        self.finds_free(val, Some(name), self.store[name].mask, &mut Vec::new())
    }

    fn finds_free(&self, val: Val, wanted: Option<Sym>, mask: Mask, bound: &mut Vec<Sym>) -> bool {
        if !val.may_mention(mask) {
            return false;
        }
        let (node, items) = (self.store.node(val), self.store.items(val));
        let binders = match node.kind {
            Kind::Var => {
                let name = Sym(node.extra);
                return wanted.is_none_or(|wanted| wanted == name) && !bound.contains(&name);
            }
            Kind::AnonymousName => return wanted.is_none(),
            kind => kind.binders(),
        };
        let outer = bound.len();
        let found = items.iter().enumerate().any(|(index, &item)| {
            if index + 1 == items.len() {
                bound.extend(items[binders.clone()].iter().filter_map(|&v| self.store.as_var(v)));
            }
            !binders.contains(&index) && self.finds_free(item, wanted, mask, bound)
        });
        bound.truncate(outer);
        found
    }
}
