//! Substituting variables in a value, and folding what that makes foldable.
//!
//! A pass skips every part whose mask shows none of its variables, and evaluates a part that is
//! shared only once.

use smallvec::SmallVec;

use super::{Evaluator, Result, Subject};
use crate::store::{BitsBuilder, Kind, LayoutId, Mask, Node, Op, Piece, Sym, Val};

pub(super) type Operands = SmallVec<[Val; 8]>;

/// A variable and its value. Of two with one name, the later counts.
pub(super) type Binding = (Sym, Val);

const MEMO_SLOTS: usize = 1024;

/// Recent results, each good only under the stamp that it was made with.
pub(super) struct Memo {
    slots: Box<[(u64, Val, Val); MEMO_SLOTS]>,
    stamps: u64,
}

impl Default for Memo {
    fn default() -> Self {
        Memo { slots: Box::new([(0, Val::UNSET, Val::UNSET); MEMO_SLOTS]), stamps: 0 }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Untouched,
    /// Its value is being resolved, and so it stands for itself.
    Busy,
    Done(Val),
}

/// What differs between the parts of one value during a pass.
#[derive(Clone, Copy)]
struct Mode {
    /// Whether casts and lookups must now succeed or fail for good.
    is_final: bool,
    /// Whether a bit that would become `?` stays a reference, as encodings need.
    keeps_references: bool,
    /// Whether this is a branch of an `!if` whose test is still open.
    is_undecided: bool,
    /// Where the names that an enclosing `!foreach` hides start in [`Pass::hidden`].
    first_hidden: usize,
    stamp: u64,
}

enum Source<'b> {
    Bindings(&'b [Binding]),
    /// The fields of the def at this index of `finishing`.
    Fields {
        slot: usize,
        layout: LayoutId,
    },
}

/// One substitution.
pub(super) struct Pass<'b> {
    source: Source<'b>,
    pub mask: Mask,
    mode: Mode,
    outermost: Mode,
    hidden: SmallVec<[Sym; 4]>,
    /// One for each binding or field, as far as the last that has needed it.
    states: Vec<State>,
    /// After a variable has met itself, results depend on the route and cannot be reused.
    met_cycle: bool,
    /// An anonymous def's number, and the name that it gets because that number is taken.
    pub renamed: Option<(u32, Val)>,
}

impl<'b> Pass<'b> {
    fn new(source: Source<'b>, mask: Mask, mode: Mode) -> Self {
        let (hidden, states) = (SmallVec::new(), Vec::new());
        Pass {
            source,
            mask,
            mode,
            outermost: mode,
            hidden,
            states,
            met_cycle: false,
            renamed: None,
        }
    }

    fn hides(&self, name: Sym) -> bool {
        self.hidden[self.mode.first_hidden..].contains(&name)
    }
}

impl Evaluator<'_> {
    fn fresh_mode(&mut self, is_final: bool, keeps_references: bool) -> Mode {
        self.memo.stamps += 1;
        let stamp = self.memo.stamps;
        Mode { is_final, keeps_references, is_undecided: false, first_hidden: 0, stamp }
    }

    #[inline]
    pub(super) fn pass<'b>(&mut self, bindings: &'b [Binding]) -> Pass<'b> {
        let mask =
            bindings.iter().fold(Val::EAGER, |mask, &(name, _)| mask | self.store[name].mask);
        Pass::new(Source::Bindings(bindings), mask, self.fresh_mode(false, false))
    }

    pub(super) fn final_pass<'b>(&mut self, bindings: &'b [Binding]) -> Pass<'b> {
        Pass::new(Source::Bindings(bindings), Val::EVERY_MASK, self.fresh_mode(true, false))
    }

    /// The last pass of a def, in which its fields stand for their values.
    pub(super) fn field_pass(&mut self, slot: usize, layout: LayoutId) -> Pass<'static> {
        Pass::new(Source::Fields { slot, layout }, Val::EVERY_MASK, self.fresh_mode(true, true))
    }

    pub(super) fn substitute(&mut self, val: Val, bindings: &[Binding]) -> Result<Val> {
        let mut pass = self.pass(bindings);
        self.resolve(val, &mut pass)
    }

    /// [`Self::resolve`], for a value that belongs to no record.
    pub(super) fn resolve_alone(&mut self, val: Val, pass: &mut Pass<'_>) -> Result<Val> {
        let val = self.on_behalf_of(Subject::None, |this| this.resolve(val, pass))?;
        self.check_limits().map(|()| val)
    }

    #[inline]
    pub(super) fn resolve(&mut self, val: Val, pass: &mut Pass<'_>) -> Result<Val> {
        if val.may_mention(pass.mask) { self.resolve_open(val, pass) } else { Ok(val) }
    }

    /// Most of what is resolved is a variable, so that way is kept short.
    fn resolve_open(&mut self, val: Val, pass: &mut Pass<'_>) -> Result<Val> {
        let node = self.store.node(val);
        if val.is_bit_of() {
            self.resolve_bit_of(val, pass)
        } else if node.kind == Kind::Var {
            self.look_up(val, Sym(node.extra), pass)
        } else {
            self.resolve_once(val, pass)
        }
    }

    #[inline(never)]
    fn resolve_bit_of(&mut self, val: Val, pass: &mut Pass<'_>) -> Result<Val> {
        let Some((whole, index)) = self.store.as_bit_of(val) else { return Ok(val) };
        let resolved = self.resolve(whole, pass)?;
        Ok(if resolved == whole { val } else { self.store.bit(resolved, index) })
    }

    #[inline(never)]
    fn resolve_once(&mut self, val: Val, pass: &mut Pass<'_>) -> Result<Val> {
        let slot = val.index() % MEMO_SLOTS;
        let (stamp, key, known) = self.memo.slots[slot];
        if stamp == pass.mode.stamp && key == val && !pass.met_cycle {
            return Ok(known);
        }
        let resolved = self.deeper(|this| this.resolve_node(val, pass))?;
        self.memo.slots[slot] = (pass.mode.stamp, val, resolved);
        Ok(resolved)
    }

    /// What `var`, whose name is `name`, stands for: itself, if this pass does not know it.
    #[inline]
    fn look_up(&mut self, var: Val, name: Sym, pass: &mut Pass<'_>) -> Result<Val> {
        if pass.hidden.len() > pass.mode.first_hidden && pass.hides(name) {
            return Ok(var);
        }
        let (index, val) = match pass.source {
            Source::Bindings(bindings) => {
                let Some(index) = bindings.iter().rposition(|binding| binding.0 == name) else {
                    return Ok(var);
                };
                let val = bindings[index].1;
                // Values may refer to the other variables, as default arguments do.
                if !val.may_mention(pass.mask) || bindings.iter().all(|other| other.0 == name) {
                    return Ok(val);
                }
                (index, val)
            }
            Source::Fields { slot, layout } => {
                let Some(index) = self.store[layout].position(name) else { return Ok(var) };
                let val = self.finishing[slot].1[index];
                if !val.is_open() && pass.states.is_empty() {
                    return Ok(if val == Val::UNSET { var } else { val });
                }
                (index, val)
            }
        };
        self.look_up_open(var, pass, index, val)
    }

    #[inline(never)]
    fn look_up_open(
        &mut self,
        var: Val,
        pass: &mut Pass<'_>,
        index: usize,
        val: Val,
    ) -> Result<Val> {
        if pass.states.len() <= index {
            pass.states.resize(index + 1, State::Untouched);
        }
        match pass.states[index] {
            State::Done(known) => return Ok(known),
            State::Busy => {
                pass.met_cycle = true;
                return Ok(var);
            }
            State::Untouched if val == Val::UNSET => return Ok(var),
            State::Untouched => pass.states[index] = State::Busy,
        }
        let mode = pass.mode;
        pass.mode = Mode { first_hidden: pass.hidden.len(), ..pass.outermost };
        let resolved = self.deeper(|this| this.resolve(val, pass))?;
        pass.mode = mode;
        pass.states[index] = State::Done(resolved);
        Ok(resolved)
    }

    /// Resolves `items` in place, and says whether any changed.
    #[inline]
    fn resolve_each(&mut self, items: &mut [Val], pass: &mut Pass<'_>) -> Result<bool> {
        let mut changed = false;
        for item in items {
            if item.may_mention(pass.mask) {
                let resolved = self.resolve_open(*item, pass)?;
                changed |= resolved != *item;
                *item = resolved;
            }
        }
        Ok(changed)
    }

    /// [`Self::resolve_each`] inside an operator that binds `hidden`, or inside `Class<...>`.
    fn resolve_enclosed(
        &mut self,
        items: &mut [Val],
        hidden: &[Val],
        is_final: bool,
        pass: &mut Pass<'_>,
    ) -> Result<bool> {
        let (mode, count) = (pass.mode, pass.hidden.len());
        pass.hidden.extend(hidden.iter().filter_map(|&var| self.store.as_var(var)));
        let Mode { first_hidden, is_undecided, .. } = mode;
        pass.mode = Mode { first_hidden, is_undecided, ..self.fresh_mode(is_final, false) };
        let changed = self.resolve_each(items, pass);
        pass.hidden.truncate(count);
        pass.mode = mode;
        changed
    }

    #[inline]
    fn resolve_node(&mut self, val: Val, pass: &mut Pass<'_>) -> Result<Val> {
        let node = self.store.node(val);
        match (node.kind, self.store.items(val)) {
            (Kind::Field, &[record]) => {
                let (name, ty) = (Sym(node.extra), node.ty);
                let resolved = self.resolve(record, pass)?;
                if resolved == record { Ok(val) } else { self.fold_field(resolved, name, ty) }
            }
            // Arrays spare the commonest operators a call to copy their operands.
            (Kind::Op(op), &[a]) => self.resolve_operator(op, val, &mut [a], pass),
            (Kind::Op(op), &[a, b]) => self.resolve_operator(op, val, &mut [a, b], pass),
            (Kind::Op(op), &[a, b, c]) => self.resolve_operator(op, val, &mut [a, b, c], pass),
            (Kind::Bits, _) => self.resolve_bits(val, pass),
            _ => self.resolve_aggregate(val, pass),
        }
    }

    #[inline(never)]
    fn resolve_aggregate(&mut self, val: Val, pass: &mut Pass<'_>) -> Result<Val> {
        let Node { kind, ty, extra, .. } = *self.store.node(val);
        let mut items = Operands::from_slice(self.store.items(val));
        let items = &mut items[..];
        let changed = match kind {
            Kind::Op(op) => return self.resolve_operator(op, val, items, pass),
            Kind::AnonymousName => {
                return Ok(match pass.renamed {
                    Some((number, name)) if number == extra => name,
                    _ if pass.mode.is_final => self.anonymous_text(extra),
                    _ => val,
                });
            }
            Kind::Dag => {
                let (operator, arguments) = items.split_at_mut(2);
                self.resolve_each(arguments, pass)? | self.resolve_each(operator, pass)?
            }
            Kind::Instance => self.resolve_enclosed(items, &[], false, pass)?,
            _ => self.resolve_each(items, pass)?,
        };
        match kind {
            // The test may end a recursion once it can read the fields, so this waits for it.
            Kind::Instance if pass.mode.is_undecided && self.instantiating.last() == Some(&ty) => {
                Ok(self.store.make(kind, ty, items, extra))
            }
            Kind::Instance if changed || pass.mode.is_final => self.instance(ty, items, extra),
            _ if !changed => Ok(val),
            kind => Ok(self.store.make(kind, ty, items, extra)),
        }
    }

    fn resolve_operator(
        &mut self,
        op: Op,
        val: Val,
        items: &mut [Val],
        pass: &mut Pass<'_>,
    ) -> Result<Val> {
        let is_final = pass.mode.is_final;
        let changed = match op {
            Op::If | Op::And | Op::Or => {
                let changed = self.resolve_each(&mut items[..1], pass)?;
                match (op, self.store.to_int(items[0])) {
                    (Op::If, Some(0)) => return self.resolve(items[2], pass),
                    (Op::If, Some(_)) => return self.resolve(items[1], pass),
                    (Op::And, Some(int @ 0)) | (Op::Or, Some(int @ -1)) => {
                        return Ok(Val::small(int));
                    }
                    (Op::If, None) if !self.instantiating.is_empty() => {
                        let mode = pass.mode;
                        let stamp = self.fresh_mode(false, false).stamp;
                        pass.mode = Mode { is_undecided: true, stamp, ..mode };
                        let branches = self.resolve_each(&mut items[1..], pass);
                        pass.mode = mode;
                        changed | branches?
                    }
                    _ => changed | self.resolve_each(&mut items[1..], pass)?,
                }
            }
            Op::Foreach | Op::Filter | Op::Foldl => {
                let binders = Kind::Op(op).binders();
                let (head, expression) = items.split_at_mut(items.len() - 1);
                let inputs = if op == Op::Foldl { 0..2 } else { 1..2 };
                self.resolve_each(&mut head[inputs], pass)?
                    | self.resolve_enclosed(expression, &head[binders], is_final, pass)?
            }
            _ => self.resolve_each(items, pass)?,
        };
        if changed || is_final && matches!(op, Op::Cast | Op::Exists | Op::Instances) {
            let Node { ty, extra, .. } = *self.store.node(val);
            return self.fold(op, ty, items, extra, is_final);
        }
        Ok(val)
    }

    #[inline(never)]
    fn resolve_bits(&mut self, val: Val, pass: &mut Pass<'_>) -> Result<Val> {
        let (node, mut bits) = (*self.store.node(val), BitsBuilder::default());
        for index in 0..node.len as usize {
            let old = self.store.piece(self.store.item(&node, index));
            let (whole, start) = match old {
                Piece::Slice { whole, start, .. } => (whole, start),
                Piece::Single(bit) => (bit, 0),
                Piece::Known { .. } | Piece::Unset { .. } => {
                    bits.push(&self.store, old);
                    continue;
                }
            };
            let resolved = self.resolve(whole, pass)?;
            let (store, mut done) = (&self.store, 0);
            store.each_piece(resolved, start, old.len(), |new| {
                let keep = pass.mode.keeps_references && matches!(new, Piece::Unset { .. });
                bits.push(store, if keep { old.part(done, new.len()) } else { new });
                done += new.len();
            });
        }
        Ok(if bits.is_same_as(&self.store, val) { val } else { bits.finish(&mut self.store) })
    }
}
