//! Runs the pest grammar, and lays its pairs out flat for the evaluator to walk.

use pest::Parser;

use super::Text;
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::source::Span;

pub(crate) use grammar::Rule;

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "syntax/grammar.pest"]
    pub(super) struct Grammar;
}

/// The rule of the token that ends a group. The grammar's own `WHITESPACE` makes no pairs.
pub(crate) const CLOSE: Rule = Rule::WHITESPACE;

/// A word, a sign, the start of a group, or a [`CLOSE`].
#[derive(Clone, Copy)]
pub(crate) struct Token {
    pub rule: Rule,
    /// For a group and for its close, the whole group.
    pub span: Span,
    /// Where it starts and ends in the preprocessed text.
    pub start: u32,
    pub end: u32,
    /// The index of the token after it, or for a group, after its close.
    pub after: u32,
}

fn is_group(rule: Rule) -> bool {
    use Rule::*;
    matches!(rule, statement | block | parameters | parents | arguments | fields | type_argument)
        || matches!(rule, bit_range | angle_bits | slice | bits | list | dag | operator)
}

/// Parses the statement at `offset` into `tokens`, and gives where it ends.
pub(crate) fn parse_statement(
    text: &Text,
    offset: usize,
    hint: &mut usize,
    tokens: &mut Vec<Token>,
) -> Result<usize, Diagnostic> {
    let too_deep = |start: u32| {
        let message = format!("this is nested deeper than the limit of {}", limits::NESTING);
        Diagnostic::error("limit-exceeded", message).at(Span { start, end: start })
    };
    let rest = &text.chars[offset..];
    // The grammar accepts any text, so only pest's own stack guard can stop it.
    let pairs = grammar::Grammar::parse(Rule::next_statement, rest).map_err(|_| {
        too_deep(text.source_offset(text.chars.len() - rest.trim_start().len(), hint))
    })?;
    let last_char = text.chars.len().saturating_sub(1);
    let mut open = smallvec::SmallVec::<[usize; 32]>::new();
    let mut end = offset;
    tokens.clear();
    for event in pairs.tokens() {
        match event {
            pest::Token::Start { rule, pos } => {
                let start = offset + pos.pos();
                let source = text.source_offset(start.min(last_char), hint);
                if open.len() > limits::NESTING {
                    return Err(too_deep(source));
                }
                open.push(tokens.len());
                let span = Span { start: source, end: source };
                tokens.push(Token { rule, span, start: start as u32, end: 0, after: 0 });
            }
            pest::Token::End { rule, pos } => {
                let Some(index) = open.pop() else { continue };
                let after = tokens.len() + 1;
                let token = &mut tokens[index];
                // A group that ends in something optional has swallowed the blanks after it.
                let chars = text.chars.as_bytes()[token.start as usize..offset + pos.pos()].iter();
                let blanks = chars.rev().take_while(|&&byte| byte == b' ').count();
                end = offset + pos.pos();
                token.end = (end - blanks) as u32;
                if token.end > token.start {
                    let last = text.source_offset(token.end as usize - 1, hint);
                    token.span.end = token.span.start.max(last + 1);
                }
                token.after = after as u32 - u32::from(!is_group(rule));
                if is_group(rule) {
                    let close = Token { rule: CLOSE, ..*token };
                    tokens.push(close);
                }
            }
        }
    }
    Ok(end)
}

/// If `rule` stands in for something missing, what that is.
pub(crate) fn expectation(rule: Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::no_angle => "`>`",
        Rule::no_body => "`{` or `;`",
        Rule::no_brace => "`{`",
        Rule::no_class => "the name of a class or multiclass",
        Rule::no_colon => "`:`",
        Rule::no_comma => "`,`",
        Rule::no_comma_or_angle => "`,` or `>`",
        Rule::no_comma_or_brace => "`,` or `}`",
        Rule::no_comma_or_bracket => "`,` or `]`",
        Rule::no_comma_or_in => "`,` or `in`",
        Rule::no_comma_or_paren => "`,` or `)`",
        Rule::no_equals => "`=`",
        Rule::no_field => "a field's name after `.`",
        Rule::no_in => "`in`",
        Rule::no_item => "a field, `let`, `defvar`, `assert`, `dump` or `}`",
        Rule::no_name => "a name",
        Rule::no_paren => "`(`",
        Rule::no_record_name => "a name or `:`",
        Rule::no_semicolon => "`;`",
        Rule::no_statement => "a statement such as `def`, `class` or `let`",
        Rule::no_statement_or_brace => "a statement or `}`",
        Rule::no_then => "`then`",
        Rule::no_type => "a type",
        Rule::no_value => "a value",
        Rule::no_variable => "a name such as `$x` after `:`",
        _ => return None,
    })
}

/// The grammar takes any word for a name, which is faster. The evaluator turns these away.
pub(crate) fn is_keyword(word: &str) -> bool {
    matches!(word, "assert" | "bit" | "bits" | "class" | "code" | "dag" | "def" | "defm")
        || matches!(word, "defset" | "deftype" | "defvar" | "dump" | "else" | "false" | "field")
        || matches!(word, "foreach" | "if" | "in" | "include" | "int" | "let" | "list")
        || matches!(word, "multiclass" | "string" | "then" | "true")
}
