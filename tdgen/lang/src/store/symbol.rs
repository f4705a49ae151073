//! Interned names, each with what it means at the top level.

use std::hash::Hasher;

use rustc_hash::FxHasher;

use super::{ClassId, DefId, Mask, Store, Val};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Sym(pub u32);

pub(crate) struct Symbol {
    /// Its spelling, as a string value.
    pub text: Val,
    pub def: Option<DefId>,
    pub class: Option<ClassId>,
    /// The mask bit of variables of this name; zero until there is one.
    pub mask: Mask,
    /// Whether it was ever a field, template argument or variable. Most names never are, and
    /// looking them up can skip every scope.
    pub is_variable: bool,
}

fn hash_name(name: &[u8]) -> u32 {
    let mut hasher = FxHasher::default();
    hasher.write(name);
    hasher.finish() as u32
}

/// The table wants 64 good bits, and entries keep only 32.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Store {
    #[inline]
    pub fn find(&self, name: &[u8]) -> Option<Sym> {
        self.find_hashed(name, hash_name(name))
    }

    #[inline]
    fn find_hashed(&self, name: &[u8], hash: u32) -> Option<Sym> {
        let matches = |&(other, sym): &(u32, Sym)| other == hash && self.spelling(sym) == name;
        self.symbol_table.find(spread(hash), matches).map(|&(_, sym)| sym)
    }

    pub fn intern(&mut self, name: &[u8]) -> Sym {
        let hash = hash_name(name);
        self.find_hashed(name, hash).unwrap_or_else(|| {
            let text = self.string(name);
            self.add_symbol(text, hash)
        })
    }

    /// Interns a string value without copying it.
    pub fn intern_string(&mut self, string: Val) -> Sym {
        let hash = hash_name(self.bytes(string));
        let found = self.find_hashed(self.bytes(string), hash);
        found.unwrap_or_else(|| self.add_symbol(string.with_code(false), hash))
    }

    fn add_symbol(&mut self, text: Val, hash: u32) -> Sym {
        let sym = Sym(self.symbols.len() as u32);
        self.symbols.push(Symbol { text, def: None, class: None, mask: 0, is_variable: false });
        self.symbol_table.insert_unique(spread(hash), (hash, sym), |&(hash, _)| spread(hash));
        sym
    }

    #[inline]
    pub fn spelling(&self, sym: Sym) -> &[u8] {
        self.bytes(self[sym].text)
    }

    /// The spelling as text. Only a def named by a string literal can fail to be UTF-8.
    pub fn name(&self, sym: Sym) -> &str {
        str::from_utf8(self.spelling(sym)).unwrap_or("\u{fffd}")
    }
}
