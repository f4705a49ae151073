//! Prints instructions and their operands, by running the pieces of their templates.

use super::declared::Forms;
use super::{Assembly, Offset, put};
use crate::code::{CallSite, Code, Expression, Label, Operand, Symbol};
use crate::stream::Function;
use isel_tables::output::{NO_TEMPLATE, Piece, Style, Template, Test, Variant};
use isel_tables::{InstId, Tables};
use std::io::Write;

/// Knows what one function's operands refer to.
pub(super) struct InstructionPrinter<'a> {
    pub assembly: &'a Assembly<'a>,
    tables: &'static Tables,
    pub code: &'a Code,
    call_sites: &'a [CallSite],
    pub function: u32,
    /// What each of the function's labels starts with.
    label_prefix: Vec<u8>,
}

impl<'a> InstructionPrinter<'a> {
    pub fn new(assembly: &'a Assembly<'a>, function: &Function<'a>) -> Self {
        let number = function.number;
        let mut label_prefix = Vec::new();
        put!(&mut label_prefix, &*assembly.names.local_prefix, "BB", number, "_");
        Self {
            assembly,
            tables: assembly.outline.tables,
            code: function.code,
            call_sites: function.call_sites,
            function: number,
            label_prefix,
        }
    }

    pub fn instruction(
        &self,
        opcode: InstId,
        operands: &[Operand],
        out: &mut Vec<u8>,
    ) -> Result<(), String> {
        let address = |operand, out: &mut Vec<u8>| self.address(operand, out);
        let (tables, variant, call_sites) = (self.tables, self.assembly.variant, self.call_sites);
        TemplatePrinter { tables, variant, call_sites, address: &address }
            .instruction(opcode, operands, out)
    }
}

/// Runs templates.
pub(crate) struct TemplatePrinter<'a> {
    pub tables: &'static Tables,
    pub variant: &'static Variant,
    pub call_sites: &'a [CallSite],
    /// Prints an operand that is an address.
    pub address: &'a dyn Fn(Operand, &mut Vec<u8>),
}

impl TemplatePrinter<'_> {
    pub fn instruction(
        &self,
        opcode: InstId,
        operands: &[Operand],
        out: &mut Vec<u8>,
    ) -> Result<(), String> {
        let template = self.variant.instructions[opcode.index()];
        let name = || self.tables.form(opcode).name;
        if template == NO_TEMPLATE {
            return Err(format!(
                "the pseudo-instruction `{}` has no expansion and no text",
                name()
            ));
        }
        out.push(b'\t');
        self.run(template, operands, out).ok_or_else(|| {
            format!(
                "an operand of `{}` is beyond its PrintNames, or is not the number of a call",
                name()
            )
        })?;
        out.push(b'\n');
        Ok(())
    }

    pub fn run(&self, template: Template, operands: &[Operand], out: &mut Vec<u8>) -> Option<()> {
        let output = &self.tables.output;
        let mut at = template as usize;
        loop {
            let piece = output.pieces[at];
            at += 1;
            match piece {
                Piece::Text(text) => put!(out, output.text(text)),
                Piece::Operand(index, Style::Call(text)) => {
                    let Operand::Immediate(site) = operands[usize::from(index)] else {
                        return None;
                    };
                    let site = self.call_sites.get(usize::try_from(site).ok()?)?;
                    out.extend(
                        Forms { output, syntax: output.module.as_ref()? }
                            .call(&site.prototype, text),
                    );
                }
                Piece::Operand(index, style) => {
                    self.operand(operands[usize::from(index)], style, out)
                }
                Piece::Format(first, format) => self.run(format, &operands[first.into()..], out)?,
                Piece::Name(index, count) | Piece::BitNames(index, count) => {
                    let Operand::Immediate(value) = operands[usize::from(index)] else {
                        return None;
                    };
                    let names = &output.pieces[at..][..count.into()];
                    let name = |index: i64| match names.get(usize::try_from(index).ok()?)? {
                        &Piece::Text(name) => Some(output.text(name)),
                        _ => None,
                    };
                    if matches!(piece, Piece::Name(..)) {
                        put!(out, name(value)?);
                    } else {
                        for (position, bit) in
                            (0..64).filter(|bit| value >> bit & 1 != 0).enumerate()
                        {
                            put!(out, if position == 0 { "" } else { ", " }, name(bit)?);
                        }
                    }
                    at += names.len();
                }
                Piece::Unless(test, mut tested, count) => {
                    while tested != 0 && !passes(test, operands[tested.trailing_zeros() as usize]) {
                        tested &= tested - 1;
                    }
                    if tested == 0 {
                        at += usize::from(count);
                    }
                }
                Piece::NameOrNumber(index, count) => {
                    let operand = operands[usize::from(index)];
                    let name =
                        output.pieces[at..][..count.into()].iter().find_map(|case| match *case {
                            Piece::Case(value, name)
                                if operand == Operand::Immediate(value.into()) =>
                            {
                                Some(name)
                            }
                            _ => None,
                        });
                    match name {
                        Some(name) => put!(out, output.text(name)),
                        None => self.operand(operand, Style::Bare, out),
                    }
                    at += usize::from(count);
                }
                Piece::Skip(count) => at += usize::from(count),
                Piece::End
                | Piece::Case(..)
                | Piece::Symbol { .. }
                | Piece::Offset
                | Piece::Label => return Some(()),
            }
        }
    }

    fn operand(&self, operand: Operand, style: Style, out: &mut Vec<u8>) {
        let prefix = self.variant.register_prefix;
        if style == Style::Addend && !matches!(operand, Operand::Immediate(_) | Operand::NoRegister)
        {
            put!(out, " + ");
        }
        match operand {
            Operand::Register(register) => {
                put!(out, prefix, self.tables.registers[register.index()].asm_name)
            }
            Operand::Virtual { class, number } => {
                put!(out, prefix, self.tables.virtual_name(class), number)
            }
            Operand::NoRegister => {}
            Operand::Immediate(value) => number(value, style, out),
            Operand::Label(_) | Operand::Symbol { .. } | Operand::Expression(_) => {
                (self.address)(operand, out)
            }
        }
    }
}

impl InstructionPrinter<'_> {
    pub fn address(&self, operand: Operand, out: &mut Vec<u8>) {
        match operand {
            Operand::Label(label) => self.label(label, out),
            _ => self.expression(&self.code.expression(operand).unwrap_or_default(), out),
        }
    }

    pub fn label(&self, label: Label, out: &mut Vec<u8>) {
        put!(out, &*self.label_prefix, label.0);
    }

    pub fn symbol(&self, symbol: Symbol, out: &mut Vec<u8>) {
        let names = &self.assembly.names;
        match symbol {
            Symbol::External(index) => put!(out, self.code.externals[index as usize].as_str()),
            Symbol::Constant(index) => {
                put!(out, &*names.local_prefix, "CPI", self.function, "_", index)
            }
            Symbol::JumpTable(index) => {
                put!(out, &*names.local_prefix, "JTI", self.function, "_", index)
            }
            Symbol::Unwinding(index) => {
                put!(out, &*names.local_prefix, "exceptions", self.function, "_", index)
            }
            Symbol::Global(_) | Symbol::BlockAddress(_) | Symbol::Section(_) => {
                self.assembly.symbol(symbol, out)
            }
        }
    }

    fn expression(&self, expression: &Expression, out: &mut Vec<u8>) {
        let Some(modifier) = expression.modifier else { return self.sum(expression, out) };
        let output = &self.tables.output;
        let Expression { offset, minus, .. } = *expression;
        for piece in &output.pieces[self.assembly.variant.modifiers[modifier.index()] as usize..] {
            match *piece {
                Piece::Text(text) => put!(out, output.text(text)),
                Piece::Symbol { with_offset, with_label } => {
                    let (offset, minus) =
                        (if with_offset { offset } else { 0 }, minus.filter(|_| with_label));
                    self.sum(&Expression { offset, minus, ..*expression }, out);
                }
                Piece::Offset => put!(out, Offset(offset.into())),
                Piece::Label => match minus {
                    Some(label) => self.label(label, out),
                    None => put!(out, "."),
                },
                _ => break,
            }
        }
    }

    fn sum(&self, expression: &Expression, out: &mut Vec<u8>) {
        match (expression.symbol, expression.plus) {
            (Some(symbol), plus) => {
                self.symbol(symbol, out);
                if let Some(plus) = plus {
                    put!(out, "+(");
                    self.sum(&Expression { symbol: None, plus: Some(plus), ..*expression }, out);
                    return put!(out, ")");
                }
            }
            (None, Some(plus)) => self.label(plus, out),
            (None, None) => {}
        }
        if let Some(minus) = expression.minus {
            put!(out, "-");
            self.label(minus, out);
        }
        put!(out, Offset(expression.offset.into()));
    }
}

fn passes(test: Test, operand: Operand) -> bool {
    match test {
        Test::Present => !matches!(operand, Operand::NoRegister | Operand::Immediate(0)),
        Test::IsSymbol => {
            matches!(operand, Operand::Symbol { .. } | Operand::Label(_) | Operand::Expression(_))
        }
        Test::IsNegative => matches!(operand, Operand::Immediate(..0)),
    }
}

fn number(value: i64, style: Style, out: &mut Vec<u8>) {
    let low = |bits: u8| value as u64 & u64::MAX >> (64 - bits);
    match style {
        Style::Bare | Style::Call(_) => put!(out, value),
        Style::Addend if value == 0 => {}
        Style::Addend => put!(out, if value < 0 { " - " } else { " + " }, value.unsigned_abs()),
        Style::Magnitude => put!(out, value.unsigned_abs()),
        Style::Unsigned(bits) => put!(out, low(bits)),
        Style::Hex(bits) => {
            let digits = usize::from(bits / 4);
            write!(out, "{:0digits$X}", low(bits)).expect("a vector takes any bytes");
        }
    }
}
