//! Splits the text of a template into tokens, for one variant.

use isel_tables::module_syntax::CallText;
use isel_tables::output::{Style, Test};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token<'t> {
    Text(String),
    Operand(&'t str, Option<Style>),
    If(Test, Vec<&'t str>),
    Else,
    End,
}

const STYLES: [(&str, Style); 15] = [
    ("bare", Style::Bare),
    ("addend", Style::Addend),
    ("magnitude", Style::Magnitude),
    ("u8", Style::Unsigned(8)),
    ("u16", Style::Unsigned(16)),
    ("u32", Style::Unsigned(32)),
    ("u64", Style::Unsigned(64)),
    ("x8", Style::Hex(8)),
    ("x16", Style::Hex(16)),
    ("x32", Style::Hex(32)),
    ("x64", Style::Hex(64)),
    ("variables", Style::Call(CallText::Variables)),
    ("arguments", Style::Call(CallText::Arguments)),
    ("parameters", Style::Call(CallText::Parameters)),
    ("result", Style::Call(CallText::Result)),
];

/// The tokens of variant number `variant`, out of `variants`. Each `If` has its `End`.
pub(super) fn parse(text: &str, variant: usize, variants: usize) -> Result<Vec<Token<'_>>, String> {
    let mut tokens = Vec::new();
    // Which alternative of each open `{a|b}` the text is in.
    let mut alternatives: Vec<usize> = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        rest = &rest[first.len_utf8()..];
        let token = match (first, alternatives.last_mut()) {
            ('\\', _) if rest.starts_with(['{', '|', '}', '$']) => escaped(&mut rest),
            ('$', _) if rest.starts_with('$') => escaped(&mut rest),
            ('$', _) => reference(&mut rest)?,
            ('{', _) if variants > 1 => {
                alternatives.push(0);
                continue;
            }
            ('|', Some(index)) if *index + 1 == variants => {
                return Err(format!("there are more alternatives than the {variants} variants"));
            }
            ('|', Some(index)) => {
                *index += 1;
                continue;
            }
            ('}', Some(_)) => {
                alternatives.pop();
                continue;
            }
            ('}', None) if variants > 1 => {
                return Err("this `}` closes nothing; write `\\\\}` for a brace".into());
            }
            _ => Token::Text(first.into()),
        };
        match (tokens.last_mut(), token) {
            _ if alternatives.iter().any(|&index| index != variant) => {}
            (Some(Token::Text(before)), Token::Text(more)) => before.push_str(&more),
            (_, token) => tokens.push(token),
        }
    }
    if !alternatives.is_empty() {
        return Err("a `{` is never closed".into());
    }
    check_nesting(&tokens)?;
    Ok(tokens)
}

fn escaped(rest: &mut &str) -> Token<'static> {
    let (character, after) = rest.split_at(1);
    *rest = after;
    Token::Text(character.into())
}

/// Reads what follows a `$`.
fn reference<'t>(rest: &mut &'t str) -> Result<Token<'t>, String> {
    let Some(braced) = rest.strip_prefix('{') else {
        let length = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let name;
        (name, *rest) = rest.split_at(length.unwrap_or(rest.len()));
        return match name {
            "" => Err("a name must follow `$`; write `$$` for a dollar sign".into()),
            _ => Ok(Token::Operand(name, None)),
        };
    };
    let inside;
    (inside, *rest) = braced.split_once('}').ok_or("a `${` is never closed")?;
    if let Some(condition) = inside.strip_prefix("if ") {
        let (names, test) = match condition.split_once(':') {
            None => (condition, Test::Present),
            Some((names, "symbol")) => (names, Test::IsSymbol),
            Some((names, "negative")) => (names, Test::IsNegative),
            Some((_, test)) => return Err(format!("`{test}` is neither `symbol` nor `negative`")),
        };
        return Ok(Token::If(test, names.split_whitespace().collect()));
    }
    Ok(match inside.split_once(':') {
        None if inside == "else" => Token::Else,
        None if inside == "end" => Token::End,
        None => Token::Operand(inside, None),
        Some((name, style)) => {
            let known = STYLES.iter().find(|known| known.0 == style).ok_or_else(|| {
                let styles = STYLES.map(|known| known.0).join(", ");
                format!("`{style}` is not a style; the styles are {styles}")
            })?;
            Token::Operand(name, Some(known.1))
        }
    })
}

fn check_nesting(tokens: &[Token<'_>]) -> Result<(), String> {
    let mut seen_else = Vec::new();
    for token in tokens {
        match (token, seen_else.last_mut()) {
            (Token::If(..), _) => seen_else.push(false),
            (Token::Else, Some(seen @ false)) => *seen = true,
            (Token::Else, _) => return Err("this `${else}` has no `${if}`".into()),
            (Token::End, Some(_)) => drop(seen_else.pop()),
            (Token::End, None) => return Err("this `${end}` has no `${if}`".into()),
            _ => {}
        }
    }
    if seen_else.is_empty() { Ok(()) } else { Err("a `${if}` has no `${end}`".into()) }
}
