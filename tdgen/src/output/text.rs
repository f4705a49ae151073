//! Compiles assembly strings and print formats to pieces, and checks that they name every operand.

use super::template::{self, Token};
use super::{is_pseudo, needless_operands};
use crate::leak::{leak, leak_str};
use crate::model::{Instruction, Model, Result, field_span};
use isel_tables::output::{Directive, NO_TEMPLATE, Piece, Style, Template, Test, Text, Variant};
use isel_tables::{GENERIC_INSTRUCTIONS, OperandKind};
use rustc_hash::FxHashMap;
use tdgen_lang::{Def, Diagnostic};

/// Tests and checks keep a template's operands in a bit set.
const MAX_OPERANDS: usize = u32::BITS as usize;
const MAX_TEMPLATE_BYTES: usize = 4096;

/// The text and the pieces of all templates, each kept once.
pub(super) struct Pool {
    pub text: String,
    pub pieces: Vec<Piece>,
    texts: FxHashMap<String, Text>,
    templates: FxHashMap<Vec<Piece>, Template>,
}

impl Pool {
    pub fn new() -> Self {
        let (texts, templates) = Default::default();
        Self { text: String::new(), pieces: vec![Piece::End], texts, templates }
    }

    pub fn text(&mut self, text: &str) -> Text {
        if let Some(&known) = self.texts.get(text) {
            return known;
        }
        let range = Text(self.text.len() as u32, text.len() as u16);
        self.text.push_str(text);
        self.texts.insert(text.to_owned(), range);
        range
    }

    fn template(&mut self, pieces: Vec<Piece>) -> Template {
        *self.templates.entry(pieces).or_insert_with_key(|pieces| {
            let start = self.pieces.len() as Template;
            self.pieces.extend(pieces.iter().chain([&Piece::End]));
            start
        })
    }
}

/// What a name in a template stands for.
struct Binding {
    name: String,
    operand: usize,
    /// What it prints as when no style is given, with its first operand as operand 0.
    plain: Compiled,
    /// How many operands it spans.
    parts: usize,
}

#[derive(Clone, Default)]
struct Compiled {
    pieces: Vec<Piece>,
    /// The operands that affect the text.
    mentions: u32,
}

impl Compiled {
    fn bare() -> Self {
        Self { pieces: vec![Piece::Operand(0, Style::Bare)], mentions: 1 }
    }
}

struct Compiler<'a, 'r> {
    model: &'a Model<'r>,
    pool: &'a mut Pool,
    variants: &'a [Def<'r>],
    index: usize,
    /// By an operand's def, and whether it is a whole immediate operand.
    formats: FxHashMap<(Def<'r>, bool), Compiled>,
}

/// The tables of `variants[index]`.
pub(super) fn variant<'r>(
    model: &Model<'r>,
    pool: &mut Pool,
    variants: &[Def<'r>],
    index: usize,
    aliases: &[Instruction<'r>],
) -> Result<Variant> {
    let def = variants[index];
    let mut compiler = Compiler { model, pool, variants, index, formats: FxHashMap::default() };
    let mut instructions = vec![NO_TEMPLATE; GENERIC_INSTRUCTIONS.len()];
    for instruction in model.instructions.iter().chain(aliases) {
        let template = model.check(instruction.def, compiler.instruction(instruction));
        instructions.push(template.unwrap_or(NO_TEMPLATE));
    }
    let modifier = |&def: &Def<'r>| model.check(def, compiler.modifier(def)).unwrap_or(NO_TEMPLATE);
    let modifiers = leak(model.modifiers.iter().map(modifier));
    let directives = model.read_all("AsmDirective", |def| compiler.directive(def));

    let immediate = compiler.over_value(def, "ImmediateFormat")?;
    let mut words: Vec<&str> = def.list("ReservedWords")?;
    if def.bit("ReservesRegisterNames")? {
        words.extend(model.registers.iter().map(|(_, register)| register.asm_name));
    }
    let mut words: Vec<String> = words.into_iter().map(str::to_ascii_lowercase).collect();
    words.sort();
    words.dedup();
    Ok(Variant {
        name: leak_str(def.string("Name")?),
        register_prefix: leak_str(def.string("RegisterPrefix")?),
        reserved_words: leak(words.into_iter().map(leak_str)),
        directives: leak(directives.into_iter().filter(|each| !each.text.is_empty())),
        instructions: leak(instructions),
        modifiers,
        immediate,
        bare: pool.template(Compiled::bare().pieces),
        optional_sign: match def.string("OptionalSign")?.as_bytes() {
            [] => None,
            &[sign] if sign.is_ascii_punctuation() => Some(sign),
            _ => {
                let error = Diagnostic::error("bad-value", "this must be one sign, such as \"#\"");
                return Err(error.at(field_span(def, "OptionalSign")));
            }
        },
        switches: leak(def.list::<&str>("Switches")?.into_iter().map(leak_str)),
    })
}

/// For each variant, a template over `$value`; none if the field is unset.
pub(super) fn value_formats<'r>(
    model: &Model<'r>,
    pool: &mut Pool,
    variants: &[Def<'r>],
    def: Def<'r>,
    field: &str,
) -> Result<&'static [Template]> {
    let count = if def.get::<Option<&str>>(field)?.is_some() { variants.len() } else { 0 };
    let compile = |index| {
        Compiler { model, pool, variants, index, formats: FxHashMap::default() }
            .over_value(def, field)
    };
    Ok(leak((0..count).map(compile).collect::<Result<Vec<_>>>()?))
}

/// A template whose operands, `names`, are all text.
pub(super) fn form<'r>(
    model: &Model<'r>,
    pool: &mut Pool,
    def: Def<'r>,
    field: &str,
    names: &[&str],
) -> Result<Template> {
    let mut compiler =
        Compiler { model, pool, variants: &[], index: 0, formats: FxHashMap::default() };
    let binding = |(operand, name): (usize, &&str)| Binding {
        name: (*name).into(),
        operand,
        plain: Compiled::bare(),
        parts: 1,
    };
    let bindings: Vec<_> = names.iter().enumerate().map(binding).collect();
    let pieces = compiler.compile(def, field, &bindings)?.pieces;
    let needs_numbers = |piece: &Piece| match *piece {
        Piece::Operand(_, style) => style != Style::Bare,
        Piece::Unless(test, ..) => test != Test::Present,
        _ => false,
    };
    if pieces.iter().any(needs_numbers) {
        return Err(malformed(def, field, "operands are text, and have no styles".into()));
    }
    Ok(pool.template(pieces))
}

fn malformed(def: Def<'_>, field: &str, message: String) -> Diagnostic {
    Diagnostic::error("bad-template", format!("in the {field} of `{def}`, {message}"))
        .at(field_span(def, field))
}

fn unknown<'n>(
    def: Def<'_>,
    field: &str,
    name: &str,
    known: impl Iterator<Item = &'n str> + Clone,
) -> Diagnostic {
    let message = format!("the {field} of `{def}` names `${name}`, which is not an operand");
    let names: Vec<String> = known.clone().map(|name| format!("`${name}`")).collect();
    let note = match names.is_empty() {
        true => "it has no operands".to_owned(),
        false => format!("it may name {}", names.join(", ")),
    };
    Diagnostic::error("unknown-operand", message)
        .at(field_span(def, field))
        .with_note(note)
        .with_suggestion(name, known)
}

impl<'r> Compiler<'_, 'r> {
    fn tokens(&self, def: Def<'r>, field: &str) -> Result<Vec<Token<'r>>> {
        let text = def.string(field)?;
        if text.len() > MAX_TEMPLATE_BYTES {
            let message = format!("there are more than {MAX_TEMPLATE_BYTES} bytes");
            return Err(malformed(def, field, message));
        }
        template::parse(text, self.index, self.variants.len())
            .map_err(|message| malformed(def, field, message))
    }

    fn compile(&mut self, def: Def<'r>, field: &str, bindings: &[Binding]) -> Result<Compiled> {
        let find = |name: &str| {
            let names = bindings.iter().map(|binding| binding.name.as_str());
            let found = bindings.iter().find(|binding| binding.name == name);
            found.ok_or_else(|| unknown(def, field, name, names))
        };
        let single = |name: &str| match find(name)? {
            Binding { operand, parts: 1, .. } => Ok(*operand),
            _ => Err(malformed(def, field, format!("`${name}` has parts: name one of them"))),
        };
        let mut out = Compiled::default();
        // The pieces that skip to the next `else` or `end`.
        let mut open = Vec::new();
        for token in self.tokens(def, field)? {
            match token {
                Token::Text(text) => out.pieces.push(Piece::Text(self.pool.text(&text))),
                Token::Operand(name, Some(style)) => {
                    let operand = single(name)?;
                    out.pieces.push(Piece::Operand(operand as u8, style));
                    out.mentions |= 1 << operand;
                }
                Token::Operand(name, None) => self.append(&mut out, find(name)?),
                Token::If(test, names) => {
                    let mut operands = 0;
                    for name in names {
                        operands |= 1 << single(name)?;
                    }
                    out.mentions |= operands;
                    open.push(out.pieces.len());
                    out.pieces.push(Piece::Unless(test, operands, 0));
                }
                Token::Else | Token::End => {
                    let from = open.pop().expect("the parser pairs them");
                    if token == Token::Else {
                        open.push(out.pieces.len());
                        out.pieces.push(Piece::Skip(0));
                    }
                    let skipped = (out.pieces.len() - from - 1) as u16;
                    if let Piece::Unless(_, _, count) | Piece::Skip(count) = &mut out.pieces[from] {
                        *count = skipped;
                    }
                }
            }
        }
        Ok(out)
    }

    fn over_value(&mut self, def: Def<'r>, field: &str) -> Result<Template> {
        let value = Binding { name: "value".into(), operand: 0, plain: Compiled::bare(), parts: 1 };
        let pieces = self.compile(def, field, &[value])?.pieces;
        Ok(self.pool.template(pieces))
    }

    fn named_values(&mut self, def: Def<'r>) -> Result<Vec<Piece>> {
        let case = |arg: tdgen_lang::DagArg<'r>| {
            let value = arg.value.as_int().and_then(|value| value.try_into().ok());
            let (value, name) = value.zip(arg.name).ok_or_else(|| {
                Diagnostic::error(
                    "bad-value",
                    "expected a number up to 65535 and its name, as in `3:$three`",
                )
                .at(arg.span)
            })?;
            Ok(Piece::Case(value, self.pool.text(name)))
        };
        def.dag("ValueNames")?.args().map(case).collect()
    }

    fn append(&mut self, out: &mut Compiled, binding: &Binding) {
        let operand = binding.operand as u8;
        out.mentions |= binding.plain.mentions << operand;
        out.pieces.push(match binding.plain.pieces[..] {
            [Piece::Operand(part, style)] => Piece::Operand(operand + part, style),
            _ => Piece::Format(operand, self.pool.template(binding.plain.pieces.clone())),
        });
    }

    /// The format of an operand that has no parts.
    fn simple(&mut self, def: Def<'r>, is_whole_immediate: bool) -> Result<Compiled> {
        if !def.is_subclass_of("Operand") {
            return Ok(Compiled::bare());
        }
        if let Some(known) = self.formats.get(&(def, is_whole_immediate)) {
            return Ok(known.clone());
        }
        let names: Vec<&str> = def.list("PrintNames")?;
        let (mut plain, cases) = (Compiled::bare(), self.named_values(def)?);
        if !cases.is_empty() {
            plain.pieces = [vec![Piece::NameOrNumber(0, cases.len() as u16)], cases].concat();
        } else if !names.is_empty() {
            let piece = if def.bit("PrintsEachBit")? { Piece::BitNames } else { Piece::Name };
            plain.pieces = vec![piece(0, names.len() as u16)];
            plain.pieces.extend(names.iter().map(|name| Piece::Text(self.pool.text(name))));
        }
        let value = [Binding { name: "value".into(), operand: 0, plain, parts: 1 }];
        let format = if def.get::<Option<&str>>("PrintFormat")?.is_some() {
            self.compile(def, "PrintFormat", &value)?
        } else if is_whole_immediate && value[0].plain.pieces.len() == 1 {
            self.compile(self.variants[self.index], "ImmediateFormat", &value)?
        } else {
            value[0].plain.clone()
        };
        self.formats.insert((def, is_whole_immediate), format.clone());
        Ok(format)
    }

    fn compound(&mut self, def: Def<'r>, parts: &[Binding]) -> Result<Compiled> {
        if let Some(known) = self.formats.get(&(def, false)) {
            return Ok(known.clone());
        }
        let mut format = Compiled::default();
        if def.get::<Option<&str>>("PrintFormat")?.is_some() {
            format = self.compile(def, "PrintFormat", parts)?;
        } else {
            for part in parts {
                if part.operand > 0 {
                    format.pieces.push(Piece::Text(self.pool.text(", ")));
                }
                self.append(&mut format, part);
            }
        }
        self.formats.insert((def, false), format.clone());
        Ok(format)
    }

    fn bindings(&mut self, instruction: &Instruction<'r>) -> Result<Vec<Binding>> {
        let mut bindings = Vec::new();
        for written in &instruction.written {
            let (first, operands) =
                (written.parts.start, &instruction.operands[written.parts.clone()]);
            let mut parts = Vec::new();
            let plain = match operands {
                [only] if only.def == written.def => {
                    self.simple(only.def, matches!(only.kind, OperandKind::Immediate { .. }))?
                }
                _ => {
                    for (operand, part) in operands.iter().enumerate() {
                        let name = part.part.map_or_else(|| operand.to_string(), str::to_owned);
                        let plain = self.simple(part.def, false)?;
                        parts.push(Binding { name, operand, plain, parts: 1 });
                    }
                    self.compound(written.def, &parts)?
                }
            };
            let name = written.name.to_owned();
            bindings.push(Binding { name, operand: first, plain, parts: operands.len() });
            bindings.extend(parts.into_iter().map(|part| Binding {
                name: format!("{}.{}", written.name, part.name),
                operand: first + part.operand,
                ..part
            }));
        }
        Ok(bindings)
    }

    fn instruction(&mut self, instruction: &Instruction<'r>) -> Result<Template> {
        let def = instruction.def;
        let is_blank = def.string("AsmString")?.trim().is_empty();
        let has_results = !instruction.operands.is_empty() || !instruction.defs.is_empty();
        if is_pseudo(instruction) && is_blank && has_results {
            return Ok(NO_TEMPLATE);
        }
        if is_blank && !is_pseudo(instruction) {
            return Err(Diagnostic::error("missing-asm-string", format!("`{def}` has no text"))
                .at(field_span(def, "AsmString"))
                .with_help("give it an AsmString, or set isPseudo if it should print nothing"));
        }
        if instruction.operands.len() > MAX_OPERANDS {
            let message = format!("`{def}` has more than {MAX_OPERANDS} operands");
            return Err(Diagnostic::error("limit", message));
        }
        let bindings = self.bindings(instruction)?;
        let compiled = self.compile(def, "AsmString", &bindings)?;
        let accounted = match def.is_subclass_of("AsmSequence") {
            true => compiled.mentions.into(),
            false => needless_operands(self.model, instruction, compiled.mentions.into())?,
        };
        super::ambiguity::check_operands_apart(self.model, instruction, &compiled.pieces);
        let omitted = (0..instruction.operands.len()).find(|index| accounted >> index & 1 == 0);
        if let Some(index) = omitted.filter(|_| !is_pseudo(instruction)) {
            let operand = &instruction.operands[index];
            let mut message = format!("the AsmString of `{def}` leaves out `${}`", operand.name);
            if self.variants.len() > 1 {
                message += &format!(" in the variant `{}`", self.variants[self.index]);
            }
            return Err(Diagnostic::error("operand-not-printed", message)
                .at(field_span(def, "AsmString"))
                .with_secondary(operand.span, "the assembler is never told about this operand")
                .with_help(
                    "print it, tie it to an operand that is printed, or list it in HiddenOperands",
                ));
        }
        Ok(self.pool.template(compiled.pieces))
    }

    fn modifier(&mut self, def: Def<'r>) -> Result<Template> {
        let tokens = self.tokens(def, "Format")?;
        let lacks = |name| !tokens.contains(&Token::Operand(name, None));
        if lacks("sym") {
            return Err(malformed(def, "Format", "`$sym` is missing".into()));
        }
        let symbol = Piece::Symbol { with_offset: lacks("offset"), with_label: lacks("label") };
        let piece = |token: &Token<'_>| match *token {
            Token::Text(ref text) => Ok(Piece::Text(self.pool.text(text))),
            Token::Operand("sym", None) => Ok(symbol),
            Token::Operand("offset", None) => Ok(Piece::Offset),
            Token::Operand("label", None) => Ok(Piece::Label),
            Token::Operand(name, None) => {
                Err(unknown(def, "Format", name, ["sym", "offset", "label"].into_iter()))
            }
            _ => Err(malformed(def, "Format", "there can be no styles or conditions".into())),
        };
        let pieces = tokens.iter().map(piece).collect::<Result<_>>()?;
        Ok(self.pool.template(pieces))
    }

    fn directive(&self, def: Def<'r>) -> Result<Directive> {
        let text = match &self.tokens(def, "Text")?[..] {
            [] => "",
            [Token::Text(text)] => leak_str(text.as_str()),
            _ => return Err(malformed(def, "Text", "a dollar sign must be written `$$`".into())),
        };
        Ok(Directive { text, condition: self.model.predicates(def)? })
    }
}
