//! One function's variables: what the machine passes are to follow, and what they have found.

use super::ModuleInfo;
use super::expressions::{self, Locator};
use super::scopes::{Scope, Scopes};
use crate::machine::{Notes, Place};
use crate::mir::{self, Source};
use gimli::write::Expression;
use isel_ir::{BindingKind, DebugId, DebugInfo, Function, Module};
use isel_mc::Subtarget;
use isel_mc::code::{Code, Label, Line};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::ops::Range;

/// A variable that is cut into more has no place.
const MAX_PIECES: usize = 32;

pub(super) enum Whereabouts {
    Unknown,
    Fixed(Expression),
    Changing(Vec<([Label; 2], Expression)>),
}

pub(super) struct Variable {
    pub id: DebugId,
    pub scope: u32,
    pub whereabouts: Whereabouts,
}

/// All that the debugger is told of one function.
pub(crate) struct FunctionInfo {
    pub(super) scopes: Vec<Scope>,
    pub(super) variables: Vec<Variable>,
}

/// One inlined copy of a variable.
struct Instance {
    id: DebugId,
    inlined_at: DebugId,
    pieces: Vec<u32>,
    /// Its bindings, as indices of those that selection left.
    bindings: Vec<usize>,
}

/// The bits of a variable that some bindings are for.
struct Piece {
    instance: usize,
    bits: Option<Range<u64>>,
}

pub(crate) struct Plan<'a> {
    info: &'a ModuleInfo,
    module: &'a Module<'a>,
    body: &'a Function,
    scopes: RefCell<Scopes>,
    instances: Vec<Instance>,
    pieces: Vec<Piece>,
}

impl<'a> Plan<'a> {
    /// Says of each of `selected`'s bindings which piece it is for, and sets aside those that hold
    /// throughout. `None` if the function has no debug information.
    pub fn new(
        info: &'a ModuleInfo,
        module: &'a Module<'a>,
        body: &'a Function,
        selected: &mut mir::Function,
    ) -> Option<Self> {
        let raw = std::mem::take(&mut selected.bindings);
        module
            .debug
            .entity(body.debug.subprogram)
            .filter(|entity| entity.tag == gimli::DW_TAG_subprogram.0)?;
        let scopes = Scopes::new(body.debug.subprogram).into();
        let mut plan =
            Self { info, module, body, scopes, instances: Vec::new(), pieces: Vec::new() };
        let (mut known, mut bindings) = (FxHashMap::default(), Vec::with_capacity(raw.len()));
        for (at, binding) in raw.iter().enumerate() {
            let written = &body.debug.bindings[binding.index as usize];
            let (id, inlined_at) = (written.variable, written.inlined_at);
            let instance = *known.entry((id, inlined_at)).or_insert(plan.instances.len());
            if instance == plan.instances.len() {
                plan.instances.push(Instance {
                    id,
                    inlined_at,
                    pieces: Vec::new(),
                    bindings: Vec::new(),
                });
            }
            plan.instances[instance].bindings.push(at);
            let bits = expressions::split(body.debug.expression(&written.expression)).1;
            bindings.push(mir::Binding { piece: plan.piece(instance, bits), ..*binding });
        }

        let mut linked = body.debug.assignments.clone();
        linked.sort_unstable();
        let homes = Vec::from_iter(
            plan.instances.iter().map(|each| plan.is_fixed(each, &bindings, &linked)),
        );
        let mut is_placed = vec![false; plan.pieces.len()];
        for binding in bindings {
            let Piece { instance, bits } = &plan.pieces[binding.piece as usize];
            let pieces = &plan.instances[*instance].pieces;
            let kind = body.debug.bindings[binding.index as usize].kind;
            let is_in_memory = matches!(kind, BindingKind::Assignment { .. }) && binding.is_address;
            if homes[*instance] {
                // Each assignment names the same memory, so the first one says it all.
                let first = if is_in_memory { pieces[0] } else { binding.piece };
                if !std::mem::replace(&mut is_placed[first as usize], true) {
                    selected.fixed_bindings.push(binding);
                }
            } else if pieces.len() <= MAX_PIECES {
                let overlaps = |other: &&u32| match (bits, &plan.pieces[**other as usize].bits) {
                    (Some(a), Some(b)) => {
                        **other != binding.piece && a.start < b.end && b.start < a.end
                    }
                    _ => **other != binding.piece,
                };
                let unknown = mir::Binding { source: Source::Unknown, ..binding };
                selected.bindings.extend(
                    pieces.iter().filter(overlaps).map(|&piece| mir::Binding { piece, ..unknown }),
                );
                // Some of its stores are gone, and a callee may write it, so neither place is sure.
                selected.bindings.push(if is_in_memory { unknown } else { binding });
            }
        }
        Some(plan)
    }

    fn piece(&mut self, instance: usize, bits: Option<Range<u64>>) -> u32 {
        let own = &mut self.instances[instance].pieces;
        let known = own
            .iter()
            .copied()
            .find(|&each| self.pieces[each as usize].bits == bits || own.len() > MAX_PIECES);
        known.unwrap_or_else(|| {
            own.push(self.pieces.len() as u32);
            self.pieces.push(Piece { instance, bits });
            self.pieces.len() as u32 - 1
        })
    }

    /// Whether the variable is in the frame for as long as it lives. `linked` has the assignments
    /// whose stores are still there.
    fn is_fixed(&self, instance: &Instance, all: &[mir::Binding], linked: &[DebugId]) -> bool {
        let first = all[instance.bindings[0]];
        let kind = |binding: &mir::Binding| self.body.debug.bindings[binding.index as usize].kind;
        let holds = |binding: &mir::Binding| match (
            kind(binding),
            kind(&first),
            binding.source,
            first.source,
        ) {
            (BindingKind::Address, BindingKind::Address, Source::Frame(..), _) => true,
            (
                BindingKind::Assignment { id, .. },
                BindingKind::Assignment { is_at_start: true, .. },
                Source::Frame(own, _),
                Source::Frame(whole, _),
            ) => {
                binding.is_address
                    && own == whole
                    && self.pieces[first.piece as usize].bits.is_none()
                    && linked.binary_search(&id).is_ok()
            }
            _ => false,
        };
        instance.pieces.len() <= MAX_PIECES && instance.bindings.iter().all(|&at| holds(&all[at]))
    }

    fn debug(&self) -> &'a DebugInfo<'a> {
        &self.module.debug
    }

    /// The function's own location stands for the line on which its body opens.
    pub fn line_at(&self, location: isel_mc::Location) -> Option<(Line, u32)> {
        let (debug, subprogram) = (self.debug(), self.body.debug.subprogram);
        let position = match self.body.debug.position_at(location) {
            None if location == self.module[self.body.symbol].location => {
                let own = debug.entity(subprogram)?;
                let line = if own.number == 0 { own.line } else { own.number };
                isel_ir::Position { line, scope: subprogram, ..Default::default() }
            }
            position => position?,
        };
        let file = self.info.file_number(debug.entity(position.scope)?.file);
        let line = Line {
            file,
            line: position.line,
            column: position.column.try_into().unwrap_or(0),
            ..Line::default()
        };
        Some((
            line,
            self.scopes.borrow_mut().index_of(debug, (position.scope, position.inlined_at)),
        ))
    }

    /// `fixed` are the function's `fixed_bindings`.
    pub fn finish(
        self,
        subtarget: &Subtarget,
        code: &Code,
        notes: &Notes,
        fixed: &[mir::Binding],
    ) -> FunctionInfo {
        let (debug, bounds) =
            (self.debug(), code.bounds.expect("a function with lines has bounds"));
        let locator = Locator::new(subtarget, self.module, self.body);
        let locate = |piece: u32, (place, index): (Place, u32), is_address: bool| {
            let Piece { instance, bits } = &self.pieces[piece as usize];
            let size = bits
                .as_ref()
                .map(|bits| bits.end - bits.start)
                .or_else(|| expressions::size_of(debug, self.instances[*instance].id));
            Some((
                bits.clone(),
                locator.locate(
                    place,
                    &self.body.debug.bindings[index as usize],
                    is_address,
                    size,
                )?,
            ))
        };
        // For each variable: the pieces that have places, and since when.
        let mut parts = vec![(Vec::new(), bounds[0]); self.instances.len()];
        let mut lists = vec![Vec::new(); self.instances.len()];
        for (binding, place) in fixed.iter().zip(&notes.fixed) {
            let part = place.and_then(|place| locate(binding.piece, (place, binding.index), true));
            parts[self.pieces[binding.piece as usize].instance].0.extend(part);
        }
        let fixed = Vec::from_iter(
            parts.iter_mut().map(|each| expressions::join(&mut each.0).inspect(|_| each.0.clear())),
        );
        let ends = (0..self.pieces.len() as u32).map(|piece| (bounds[1], piece, None));
        for (label, piece, place) in notes.changes.iter().copied().chain(ends) {
            let Piece { instance, bits } = &self.pieces[piece as usize];
            let (own, since) = &mut parts[*instance];
            if *since != label {
                lists[*instance]
                    .extend(expressions::join(own).map(|whole| ([*since, label], whole)));
                *since = label;
            }
            own.retain(|part| part.0 != *bits);
            let is_address =
                |index: u32| self.body.debug.bindings[index as usize].kind == BindingKind::Address;
            own.extend(place.and_then(|place| locate(piece, place, is_address(place.1))));
        }

        let mut scopes = self.scopes.into_inner();
        let mut variables = Vec::new();
        for ((instance, fixed), list) in self.instances.iter().zip(fixed).zip(lists) {
            let Some(entity) =
                debug.entity(instance.id).filter(|each| each.tag == gimli::DW_TAG_variable.0)
            else {
                continue;
            };
            let whereabouts = match fixed {
                Some(expression) => Whereabouts::Fixed(expression),
                None if list.is_empty() => Whereabouts::Unknown,
                None => Whereabouts::Changing(list),
            };
            variables.push(Variable {
                id: instance.id,
                scope: scopes.index_of(debug, (entity.scope, instance.inlined_at)),
                whereabouts,
            });
        }
        // Those that were optimized away are still declared.
        let bound = rustc_hash::FxHashSet::from_iter(
            self.instances.iter().map(|each| (each.id, each.inlined_at)),
        );
        for index in 0..scopes.all.len() {
            let (scope, inlined_at) = scopes.all[index].key;
            for &id in debug.entity(scope).map_or(&[][..], |entity| debug.list(entity.elements)) {
                let is_own = |entity: &&isel_ir::Entity<'_>| {
                    entity.tag == gimli::DW_TAG_variable.0 && (index == 0 || entity.number > 0)
                };
                if let Some(entity) =
                    debug.entity(id).filter(is_own).filter(|_| !bound.contains(&(id, inlined_at)))
                {
                    variables.push(Variable {
                        id,
                        scope: scopes.index_of(debug, (entity.scope, inlined_at)),
                        whereabouts: Whereabouts::Unknown,
                    });
                }
            }
        }
        // Parameters come first, in their order.
        variables.sort_by_key(|each| {
            debug.entity(each.id).map(|entity| (entity.number.wrapping_sub(1), entity.line))
        });
        scopes.cover(&notes.scopes, bounds);
        FunctionInfo { scopes: scopes.all, variables }
    }
}
