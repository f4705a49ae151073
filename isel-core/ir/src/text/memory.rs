//! Reads the operations on memory and addresses.

use super::*;
use crate::build::{Atomicity, WrittenAccess};
use smallvec::SmallVec;

impl Parser<'_, '_> {
    pub(super) fn gep(&mut self, flags: &mut Flags) -> Result<Operation> {
        // The usual flags, without a look-up.
        flags.set(Flags::INBOUNDS, self.cursor.eat_word("inbounds"));
        flags.set(Flags::NUW, self.cursor.eat_word("nuw"));
        *flags |= self.flags(Flags::INBOUNDS | Flags::NUSW | Flags::NUW);
        if self.in_constant && self.cursor.eat_word("inrange") {
            self.cursor.skip_item()?;
        }
        self.open()?;
        let source = self.located_type()?;
        self.cursor.expect(b',')?;
        let (base, mut indices) = (self.typed_operand()?, SmallVec::<[_; 4]>::new());
        while self.cursor.eat_operand_comma() {
            if self.in_constant {
                self.cursor.eat_word("inrange");
            }
            indices.push(self.typed_operand()?);
        }
        self.b.element_address(source, base, &indices)
    }

    pub(super) fn alloca(&mut self) -> Result<Operation> {
        if self.cursor.at_word("inalloca") || self.cursor.at_word("swifterror") {
            return self.cursor.unsupported("this kind of `alloca`");
        }
        let ty = self.located_type()?;
        let (mut count, mut align, mut space) = (None, None, None);
        while self.cursor.eat_operand_comma() {
            if align.is_none() && self.cursor.eat_word("align") {
                align = Some(self.cursor.alignment()?);
            } else if space.is_none() && self.cursor.at_word("addrspace") {
                space = self.cursor.address_space()?;
            } else if count.is_none() && (align, space) == (None, None) {
                count = Some(self.typed_operand()?);
            } else {
                return self.cursor.expected("metadata");
            }
        }
        self.b.alloca(ty, count, align, space.unwrap_or(0))
    }

    /// `[syncscope("...")] ordering`
    pub(super) fn atomicity(&mut self) -> Result<Atomicity> {
        let mut single_thread = false;
        if self.cursor.eat_word("syncscope") {
            self.cursor.expect(b'(')?;
            single_thread = *self.cursor.string()? == *b"singlethread";
            self.cursor.expect(b')')?;
        }
        self.ordering(single_thread)
    }

    fn ordering(&mut self, single_thread: bool) -> Result<Atomicity> {
        let location = self.cursor.offset();
        match self.cursor.keyword(Ordering::from_keyword) {
            Some(ordering) => Ok(Atomicity { ordering, location, single_thread }),
            None => self.cursor.expected("an atomic ordering"),
        }
    }

    /// `, align N`, if it is here.
    #[inline(always)]
    fn access(&mut self, volatile: bool) -> Result<WrittenAccess> {
        let align = match self.cursor.rest().strip_prefix(b", align ") {
            Some([digit @ (b'1' | b'2' | b'4' | b'8'), b',' | b'\n', ..]) => {
                self.cursor.advance(", align 1".len());
                Some(Align { log2: (digit - b'0').trailing_zeros() as u8 })
            }
            _ if self.cursor.eat_operand_comma() => {
                self.cursor.expect_word("align")?;
                Some(self.cursor.alignment()?)
            }
            _ => None,
        };
        Ok(WrittenAccess { align, volatile })
    }

    pub(super) fn load(&mut self) -> Result<Operation> {
        let (is_atomic, volatile) =
            (self.cursor.eat_word("atomic"), self.cursor.eat_word("volatile"));
        let ty = self.located_type()?;
        self.cursor.expect(b',')?;
        let address = self.typed_operand()?;
        let atomicity = if is_atomic { Some(self.atomicity()?) } else { None };
        let access = self.access(volatile)?;
        self.b.load(ty, address, access, atomicity)
    }

    pub(super) fn store(&mut self) -> Result<Operation> {
        let (is_atomic, volatile) =
            (self.cursor.eat_word("atomic"), self.cursor.eat_word("volatile"));
        let operands = self.typed_operands()?;
        let atomicity = if is_atomic { Some(self.atomicity()?) } else { None };
        let access = self.access(volatile)?;
        self.b.store(operands, access, atomicity)
    }

    pub(super) fn compare_exchange(&mut self) -> Result<Operation> {
        let (weak, volatile) = (self.cursor.eat_word("weak"), self.cursor.eat_word("volatile"));
        let (operands, success) = (self.typed_operands()?, self.atomicity()?);
        let (failure, access) = (self.ordering(success.single_thread)?, self.access(volatile)?);
        self.b.compare_exchange(operands, access, [success, failure], weak)
    }

    pub(super) fn read_modify_write(&mut self) -> Result<Operation> {
        let volatile = self.cursor.eat_word("volatile");
        let Some(op) = self.cursor.keyword(RmwOp::from_keyword) else {
            return self.cursor.expected("an `atomicrmw` operation");
        };
        let (operands, atomicity, access) =
            (self.typed_operands()?, self.atomicity()?, self.access(volatile)?);
        self.b.read_modify_write(op, operands, access, atomicity)
    }

    pub(super) fn va_arg(&mut self) -> Result<Operation> {
        let list = self.typed_operand()?;
        self.cursor.expect(b',')?;
        let ty = self.located_type()?;
        self.b.va_arg(list, ty)
    }
}
