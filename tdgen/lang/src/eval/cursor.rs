//! Stepping through the tokens of a statement, and wording syntax errors.

use super::{Evaluator, Result, error};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::store::Sym;
use crate::syntax::{CLOSE, Rule, Token, expectation, is_keyword};

impl<'a> Evaluator<'a> {
    #[inline]
    pub(super) fn token(&self) -> Token {
        self.tokens[self.at]
    }

    #[inline]
    pub(super) fn peek(&self) -> Rule {
        self.tokens[self.at].rule
    }

    #[inline]
    pub(super) fn bump(&mut self) -> Token {
        self.at += 1;
        self.tokens[self.at - 1]
    }

    #[inline]
    pub(super) fn eat(&mut self, rule: Rule) -> bool {
        let found = self.peek() == rule;
        self.at += usize::from(found);
        found
    }

    #[inline]
    pub(super) fn expect(&mut self, rule: Rule) -> Result<Token> {
        if self.peek() == rule { Ok(self.bump()) } else { Err(self.syntax_error()) }
    }

    /// Steps past the end of the current group, if that is next.
    #[inline]
    pub(super) fn closes(&mut self) -> Result<bool> {
        self.check_syntax().map(|()| self.eat(CLOSE))
    }

    /// Fails if the grammar found something missing here.
    #[inline]
    pub(super) fn check_syntax(&self) -> Result<()> {
        if expectation(self.peek()).is_some() { Err(self.syntax_error()) } else { Ok(()) }
    }

    #[inline]
    pub(super) fn spelling(&self, token: Token) -> &'a str {
        &self.text.chars[token.start as usize..token.end as usize]
    }

    /// A name that is being declared.
    pub(super) fn new_name(&mut self) -> Result<(Sym, Span)> {
        let token = self.expect(Rule::name)?;
        let name = self.spelling(token);
        if is_keyword(name) {
            return Err(self.expected("a name", token));
        }
        Ok((self.store.intern(name.as_bytes()), token.span))
    }

    /// From the start of `first` to the end of the last token read.
    #[inline]
    pub(super) fn since(&self, first: Span) -> Span {
        Span { start: first.start, end: self.tokens[self.at - 1].span.end.max(first.start) }
    }

    /// `span`, which ends at the last token read. llvm-tblgen reports some errors at the token
    /// after that, and when it is on another line, so does the command line.
    pub(super) fn or_next_line(&self, span: Span) -> Span {
        if !self.loader.compatible {
            return span;
        }
        let after = self.tokens[self.at - 1].end as usize;
        let rest = self.text.chars[after..].trim_ascii_start();
        let index = (self.text.chars.len() - rest.len()).min(self.text.chars.len() - 1);
        self.on_line_of(self.text.source_offset(index, &mut 0), span)
    }

    /// Likewise for errors that llvm-tblgen reports at the last character read.
    pub(super) fn or_last_line(&self, span: Span) -> Span {
        let last = self.tokens[self.at - 1].span.end.saturating_sub(1);
        if self.loader.compatible { self.on_line_of(last, span) } else { span }
    }

    /// `span` if it starts on the line of `offset`, or else that offset.
    pub(super) fn on_line_of(&self, offset: u32, span: Span) -> Span {
        let other = Span { start: offset, end: offset + 1 };
        let line = |span| (self.sources.file(span).base, self.sources.line(span));
        if line(other) == line(span) { span } else { other }
    }

    #[cold]
    pub(super) fn syntax_error(&self) -> Diagnostic {
        self.syntax_error_at(self.at)
    }

    pub(super) fn syntax_error_at(&self, index: usize) -> Diagnostic {
        let token = self.tokens[index];
        let error = self.expected(expectation(token.rule).unwrap_or("something else"), token);
        let rest = self.text.chars[token.start as usize..].trim_ascii_start();
        let before = self.text.chars[..token.start as usize].trim_ascii_end().len();
        match token.rule {
            _ if rest.is_empty() && self.text.error.is_some() => error,
            Rule::no_statement | Rule::no_statement_or_brace => {
                const STATEMENTS: &str = "assert class def defm defset deftype defvar dump foreach if include let multiclass";
                let word = rest.split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or("");
                match word {
                    "include" => error.with_help("put the file's name in double quotes"),
                    _ => error.with_suggestion(word, STATEMENTS.split(' ')),
                }
            }
            Rule::no_semicolon | Rule::no_body if before > 0 => {
                let last = self.text.source_offset(before - 1, &mut 0);
                let place = self.on_line_of(last, token.span);
                if place == token.span {
                    error
                } else {
                    error.with_secondary(place, "add `;` after this")
                }
            }
            _ => error,
        }
    }

    /// "expected `what`", blaming the first word or sign of `token`.
    pub(super) fn expected(&self, what: &str, token: Token) -> Diagnostic {
        let rest = self.text.chars[token.start as usize..].trim_ascii_start();
        if let Some(error) = self.text.error.as_ref().filter(|_| rest.is_empty()) {
            return error.clone();
        }
        let index = (self.text.chars.len() - rest.len()).min(self.text.chars.len() - 1);
        let start = self.text.source_offset(index, &mut 0);
        let is_word_part = |c: &char| c.is_ascii_alphanumeric() || *c == '_';
        let len = match rest.chars().next() {
            Some(first) if is_word_part(&first) || "!$#".contains(first) => {
                1 + rest[1..].chars().take_while(is_word_part).count()
            }
            Some('\x7f') => rest.chars().take_while(|&c| c == '\x7f').count(),
            first => first.map_or(0, |_| 1),
        };
        let span = Span { start, end: start + len as u32 };
        let found = match &rest[..len] {
            "" => "the end of the file".into(),
            "\"" => "a string".into(),
            word if is_keyword(word) => format!("the keyword `{word}`"),
            "'" => "`'`".into(),
            _ => format!("`{}`", self.sources.text(span).escape_debug()),
        };
        error("syntax-error", span, format!("expected {what}, found {found}"))
    }
}
