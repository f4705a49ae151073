//! What the assembler works out once from a description's templates.

use crate::relocation::{ModifierUse, modifier_uses};
use isel_tables::output::{Encoding, NO_TEMPLATE, Piece, Variant};
use isel_tables::{InstId, ModifierId, RegId, Tables};
use rustc_hash::FxHashMap;
use std::rc::Rc;

pub(super) struct Syntax {
    /// Its place among the description's variants.
    pub index: usize,
    pub variant: &'static Variant,
    /// The instructions by the word that their templates start with, and whether more may follow it.
    by_start: FxHashMap<Vec<u8>, Vec<(InstId, bool)>>,
    by_mnemonic: FxHashMap<Vec<u8>, Rc<[InstId]>>,
    registers: FxHashMap<Vec<u8>, Vec<RegId>>,
    pub modifiers: Vec<(ModifierId, ModifierUse)>,
    /// The first bytes of the modifiers that do not start with their symbol. `None` stands for any.
    modifier_starts: Vec<Option<u8>>,
    /// The first words of the instructions whose text has several lines.
    sequence_starts: Vec<Vec<u8>>,
}

pub(super) fn is_in_mnemonic(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_')
}

impl Syntax {
    pub fn new(tables: &'static Tables, index: usize) -> Self {
        let (output, variant) = (&tables.output, &tables.output.variants[index]);
        let mut by_start = FxHashMap::<_, Vec<_>>::default();
        let mut sequence_starts = Vec::new();
        for (id, &template) in (0..).map(InstId).zip(variant.instructions) {
            if template != NO_TEMPLATE && output.encodings.get(id.index()) != Some(&Encoding::None)
            {
                let text = match output.pieces[template as usize] {
                    Piece::Text(text) => output.text(text).trim_start().as_bytes(),
                    _ => b"",
                };
                let end = text.iter().position(|&byte| !is_in_mnemonic(byte));
                let goes_on = end.is_none() && output.pieces[template as usize + 1] != Piece::End;
                let start = text[..end.unwrap_or(text.len())].to_ascii_lowercase();
                let mut pieces = output.pieces[template as usize..]
                    .iter()
                    .take_while(|&&piece| piece != Piece::End);
                if pieces.any(
                    |piece| matches!(piece, &Piece::Text(text) if output.text(text).contains('\n')),
                ) {
                    sequence_starts.push(start.clone());
                }
                by_start.entry(start).or_default().push((id, goes_on));
            }
        }
        let mut registers = FxHashMap::<_, Vec<_>>::default();
        for (id, register) in (0..).map(RegId).zip(tables.registers) {
            for name in register.alt_names.iter().chain([&register.asm_name]) {
                registers.entry(name.to_ascii_lowercase().into()).or_default().push(id);
            }
        }
        let modifiers = (0..).map(ModifierId).zip(modifier_uses(tables)).skip(1);
        let modifiers: Vec<_> =
            modifiers.filter(|(id, _)| !output.modifiers[id.index()].is_code_gen_only).collect();
        let start = |(id, _): &(ModifierId, _)| match output.pieces
            [variant.modifiers[id.index()] as usize]
        {
            Piece::Symbol { .. } => None,
            Piece::Text(text) => Some(output.text(text).trim_start().bytes().next()),
            _ => Some(None),
        };
        let modifier_starts = modifiers.iter().filter_map(start).collect();
        Self {
            index,
            variant,
            by_start,
            by_mnemonic: FxHashMap::default(),
            registers,
            modifiers,
            modifier_starts,
            sequence_starts,
        }
    }

    /// The instructions that a statement which starts with this word may be.
    pub fn candidates(&mut self, mnemonic: &[u8]) -> Rc<[InstId]> {
        /// No template starts with a longer word.
        const LONGEST: usize = 64;
        if let Some(known) = self.by_mnemonic.get(mnemonic) {
            return known.clone();
        }
        let (lower, mut found) = (mnemonic.to_ascii_lowercase(), Vec::new());
        for len in 0..=lower.len().min(LONGEST) {
            let starting = self.by_start.get(&lower[..len]).into_iter().flatten();
            found.extend(starting.filter(|each| each.1 || len == lower.len()).map(|each| each.0));
        }
        self.by_mnemonic.entry(mnemonic.into()).or_insert(found.into()).clone()
    }

    pub fn starts_modifier(&self, byte: u8) -> bool {
        let matches = |start: u8| start.eq_ignore_ascii_case(&byte);
        self.modifier_starts.iter().any(|start| start.is_none_or(matches))
    }

    pub fn may_start_sequence(&self, line: &[u8]) -> bool {
        self.sequence_starts.iter().any(|start| {
            line.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start))
        })
    }

    pub fn registers_named(&self, name: &[u8]) -> &[RegId] {
        let found =
            self.registers.get(name).or_else(|| self.registers.get(&name.to_ascii_lowercase()));
        found.map_or(&[], |all| all)
    }

    /// Whether a word is never a symbol, unless it is in quotes.
    pub fn is_reserved(&self, name: &[u8]) -> bool {
        let lower = || name.iter().map(u8::to_ascii_lowercase);
        self.variant.reserved_words.binary_search_by(|word| word.bytes().cmp(lower())).is_ok()
    }
}
