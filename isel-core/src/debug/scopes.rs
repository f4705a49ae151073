//! The tree of a function's scopes: its blocks, and each inlined copy of another function's.

use isel_ir::{DebugId, DebugInfo, Entity};
use isel_mc::code::Label;
use rustc_hash::FxHashMap;

/// A scope, and the position of the call that it was inlined at.
pub(super) type Key = (DebugId, DebugId);

/// A deeper chain, or one that leads back to itself, is cut off.
const MAX_DEPTH: usize = 1000;

#[derive(Debug)]
pub(super) struct Scope {
    pub key: Key,
    /// It comes earlier. The first scope is the function, and its own parent.
    pub parent: u32,
    depth: u32,
    pub ranges: Vec<[Label; 2]>,
}

pub(super) struct Scopes {
    pub all: Vec<Scope>,
    known: FxHashMap<Key, u32>,
}

impl Scopes {
    pub fn new(subprogram: DebugId) -> Self {
        let key = (subprogram, DebugId::NONE);
        Self {
            all: vec![Scope { key, parent: 0, depth: 0, ranges: Vec::new() }],
            known: FxHashMap::default(),
        }
    }

    pub fn index_of(&mut self, debug: &DebugInfo<'_>, mut key: Key) -> u32 {
        let (mut missing, mut index) = (Vec::new(), 0);
        while let Some(entity) = debug.entity(key.0).filter(|_| missing.len() < MAX_DEPTH) {
            if let Some(&known) = self.known.get(&key) {
                index = known;
                break;
            }
            let outer = match (gimli::DwTag(entity.tag), debug.position(key.1)) {
                (gimli::DW_TAG_subprogram, Some(call)) => (call.scope, call.inlined_at),
                (gimli::DW_TAG_lexical_block | gimli::DwTag(Entity::SCOPE_IN_FILE), _) => {
                    (entity.scope, key.1)
                }
                _ => break,
            };
            missing.push((std::mem::replace(&mut key, outer), entity.tag));
        }
        for (key, tag) in missing.into_iter().rev() {
            let depth = self.all[index as usize].depth + 1;
            if tag != Entity::SCOPE_IN_FILE && depth as usize <= MAX_DEPTH {
                self.all.push(Scope { key, parent: index, depth, ranges: Vec::new() });
                index = self.all.len() as u32 - 1;
            }
            self.known.insert(key, index);
        }
        index
    }

    /// Gives each scope the code that lies in it or in those within it.
    pub fn cover(&mut self, changes: &[(Label, u32)], [start, end]: [Label; 2]) {
        let mut current = 0;
        for &(label, next) in changes.iter().chain(&[(end, 0)]) {
            let (mut left, mut entered) =
                (std::mem::replace(&mut current, next as usize), next as usize);
            while left != entered {
                if self.all[left].depth >= self.all[entered].depth {
                    self.all[left].ranges.last_mut().expect("it was entered")[1] = label;
                    left = self.all[left].parent as usize;
                } else {
                    self.all[entered].ranges.push([label; 2]);
                    entered = self.all[entered].parent as usize;
                }
            }
        }
        self.all[0].ranges = vec![[start, end]];
    }
}
