//! The places at which a description can be damaged, and the damage done at each.

use fastrand::Rng;
use regex_lite::Regex;
use std::ops::Range;
use tdgen::{Def, Records};

pub const KINDS: [&str; 5] =
    ["drop a list element", "swap operands", "replace a name", "change a number", "delete a def"];

pub struct Site {
    pub kind: &'static str,
    pub range: Range<usize>,
    /// One of these takes the place of the range.
    choices: Vec<String>,
}

impl Site {
    pub fn replacement(&self, rng: &mut Rng) -> &str {
        &self.choices[rng.usize(..self.choices.len())]
    }
}

struct Finder<'a> {
    text: &'a str,
    tokens: Vec<Range<usize>>,
    records: &'a Records,
    sites: Vec<Site>,
}

/// Strings and code are single tokens, so nothing inside them is damaged.
pub fn find(text: &str, records: &Records) -> Vec<Site> {
    let token = Regex::new(r#"(?s)//[^\n]*|"(?:\\.|[^"])*"|\[\{.*?\}\]|[$!]?\w+|\S"#).unwrap();
    let tokens = token.find_iter(text).filter(|found| !found.as_str().starts_with("//"));
    let tokens = tokens.map(|found| found.range()).collect();
    let mut finder = Finder { text, tokens, records, sites: Vec::new() };
    (0..finder.tokens.len()).for_each(|at| finder.visit(at));
    finder.sites
}

impl<'a> Finder<'a> {
    fn word(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |range| &self.text[range.clone()])
    }

    fn span(&self, tokens: &Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].start..self.tokens[tokens.end - 1].end
    }

    fn add(&mut self, kind: usize, tokens: Range<usize>, mut choices: Vec<String>) {
        let range = self.span(&tokens);
        choices.retain(|choice| *choice != self.text[range.clone()]);
        if !choices.is_empty() {
            self.sites.push(Site { kind: KINDS[kind], range, choices });
        }
    }

    /// The token after the one at `at`, or after its closing bracket.
    fn after(&self, at: usize) -> usize {
        let mut next = at + 1;
        if matches!(self.word(at), "(" | "[" | "{" | "<") {
            while !matches!(self.word(next), ")" | "]" | "}" | ">" | "") {
                next = self.after(next);
            }
            next += 1;
        }
        next
    }

    /// The comma-separated items from `start` to the closing bracket.
    fn items(&self, mut start: usize) -> Vec<Range<usize>> {
        let (mut items, mut at) = (Vec::new(), start);
        loop {
            let is_last = matches!(self.word(at), ")" | "]" | "");
            if is_last || self.word(at) == "," {
                items.extend((start < at).then_some(start..at));
                start = at + 1;
            }
            if is_last {
                return items;
            }
            at = self.after(at);
        }
    }

    fn visit(&mut self, at: usize) {
        let (word, before) = (self.word(at), self.word(at.wrapping_sub(1)));
        match word {
            "[" => self.drop_each(&self.items(at + 1)),
            "(" if !before.starts_with('!') && self.word(at - 1) != ">" => {
                // The operator may be `x.y`, `x#y`, `Class<...>` or `!cast<...>(...)`.
                let mut first = at + 2;
                let is_call = self.word(at + 1).starts_with('!');
                while matches!(self.word(first), "<" | "." | "#")
                    || matches!(self.word(first - 1), "." | "#")
                    || is_call && self.word(first) == "(" && self.word(first - 1) != ")"
                {
                    first = self.after(first);
                }
                let operands = self.items(first);
                self.drop_each(&operands);
                for pair in operands.windows(2) {
                    let [a, b] = [0, 1].map(|index| &self.text[self.span(&pair[index])]);
                    self.add(1, pair[0].start..pair[1].end, vec![format!("{b}, {a}")]);
                }
            }
            "def" | "defm" => {
                let mut end = at;
                while !matches!(self.word(end), ";" | "{" | "") {
                    end = self.after(end);
                }
                // Something must keep a `let` or a `foreach` from applying to the next statement.
                let rest = if before == "in" { "defvar deleted = 0;" } else { "" };
                self.add(4, at..self.after(end), vec![rest.into()]);
            }
            _ if word.starts_with('$') => self.add(2, at..at + 1, self.names_near(at)),
            _ if let Some(value) = number(word) => {
                let choices = [value.wrapping_add(1), value.abs_diff(1), value.wrapping_mul(2)];
                self.add(3, at..at + 1, choices.map(|choice| choice.to_string()).into());
            }
            _ if !matches!(before, "def" | "defm" | "." | "#") && self.word(at + 1) != "=" => {
                let choices = self.records.def(word).map(|def| self.siblings(def));
                self.add(2, at..at + 1, choices.unwrap_or_default());
            }
            _ => {}
        }
    }

    fn drop_each(&mut self, items: &[Range<usize>]) {
        for (index, item) in items.iter().enumerate() {
            let with_comma = match items.get(index + 1) {
                Some(next) => item.start..next.start,
                None if index > 0 => items[index - 1].end..item.end,
                None => item.clone(),
            };
            self.add(0, with_comma, vec![String::new()]);
        }
    }

    /// The `$names` of the statement around a token.
    fn names_near(&self, at: usize) -> Vec<String> {
        let is_inside = |&at: &usize| self.word(at) != ";";
        let around = (0..at).rev().take_while(is_inside);
        let around = around.chain((at..self.tokens.len()).take_while(is_inside));
        around.map(|at| self.word(at)).filter(|it| it.starts_with('$')).map(String::from).collect()
    }

    fn siblings(&self, def: Def<'_>) -> Vec<String> {
        let same = def.superclasses().next_back().map(|class| self.records.defs_of(class));
        let named = same.into_iter().flatten().filter(|other| !other.is_anonymous());
        named.map(|other| other.name().into()).collect()
    }
}

fn number(word: &str) -> Option<u64> {
    match word.split_at_checked(2) {
        Some(("0x", digits)) => u64::from_str_radix(digits, 16).ok(),
        _ => word.parse().ok(),
    }
}
