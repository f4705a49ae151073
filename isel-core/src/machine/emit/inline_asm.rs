//! Writes inline assembly, and the code that tells which of its labels it has taken.

use super::writer::{Value, Writer};
use crate::machine::Context;
use crate::mir::{AsmOperand, Inst, Operand};
use isel_mc::code::{self, Item, Label};

impl Writer<'_> {
    pub(super) fn inline_asm(&mut self, inst: Inst) -> Result<(), String> {
        let Context { model, function, .. } = self.context;
        let operands = function.operands(inst);
        let Operand::Immediate(index) = operands[0] else {
            return Err("INLINE_ASM needs a number".into());
        };
        let (asm, locations) = (
            &function.asms[index as usize],
            &self.allocation.locations[inst.first_operand as usize..],
        );
        for &(output, input) in &asm.ties {
            let places = [output, input].map(|place| self.register(locations[place]));
            self.generic_copy(&[operands[output], operands[input]], &places)?;
        }

        // A block that makes a label is never duplicated, which the text's own labels rely on.
        let end = self.code.label_count;
        self.code.label_count += 1 + asm.exits.map_or(0, |(count, _)| count);
        let first_operand = self.code.operands.len() as u32;
        for &operand in &asm.operands {
            self.code.operands.push(match operand {
                AsmOperand::Known(operand) => operand,
                AsmOperand::Exit(exit) => code::Operand::Label(Label(end + 1 + exit)),
                AsmOperand::Virtual(place) => {
                    let number = locations[place].0;
                    let bank = &model.banks[usize::from(function.vregs[number as usize].bank)];
                    code::Operand::Virtual {
                        class: bank.first_class.ok_or("a bank has no class")?,
                        number,
                    }
                }
            });
        }
        if !asm.text.pieces.is_empty() {
            self.code.items.push(Item::Asm {
                index: self.code.asms.len() as u32,
                first_operand,
                location: inst.location,
            });
            self.code.asms.push(asm.text.clone());
        }

        let Some((count, counter)) = asm.exits else { return Ok(()) };
        // Each label adds one to the counter, and falls through to the one before it.
        let mut applies = self.template(&self.lowering()?.jump, &[Value::label(end)]);
        for exit in (1..=count).rev() {
            self.code.items.push(Item::Label(Label(end + exit)));
            applies &= self.add_immediate(counter, counter, 1, false);
        }
        self.code.items.push(Item::Label(Label(end)));
        applies
            .then_some(())
            .ok_or_else(|| "`callbr` needs an AddImmediate that takes any register".into())
    }
}
