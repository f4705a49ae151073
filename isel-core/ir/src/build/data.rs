//! Flattens a variable's initializer to bytes, zero runs and relocations.

use super::*;

/// A shorter run of zeros stays among the bytes around it.
const MIN_ZERO_RUN: u64 = 32;

/// Takes writes in address order. What is skipped is zero.
#[derive(Default)]
pub struct DataWriter {
    pieces: Vec<Piece>,
    end: u64,
}

impl DataWriter {
    pub(super) fn end(&self) -> u64 {
        self.end
    }

    pub(super) fn finish(mut self, size: u64) -> Initializer {
        self.pad_to(size);
        Initializer { pieces: self.pieces }
    }
    fn pad_to(&mut self, offset: u64) {
        let gap = offset - std::mem::replace(&mut self.end, offset);
        match self.pieces.last_mut() {
            Some(Piece::Bytes(bytes)) if gap < MIN_ZERO_RUN => {
                bytes.resize(bytes.len() + gap as usize, 0)
            }
            _ if gap > 0 => self.pieces.push(Piece::Zeros(gap)),
            _ => {}
        }
    }

    pub fn bytes(&mut self, offset: u64, new: &[u8]) {
        if new.iter().all(|&byte| byte == 0) {
            return;
        }
        self.pad_to(offset);
        self.end += new.len() as u64;
        match self.pieces.last_mut() {
            Some(Piece::Bytes(bytes)) => bytes.extend_from_slice(new),
            _ => self.pieces.push(Piece::Bytes(new.to_vec())),
        }
    }

    fn relocation(&mut self, relocation: Relocation) {
        self.pad_to(relocation.offset);
        self.end += u64::from(relocation.size);
        self.pieces.push(Piece::Relocation(relocation));
    }
}

/// `plus - minus + addend`: what a linker can compute.
#[derive(Clone, Copy, Default)]
pub(super) struct Sum {
    pub plus: Option<Address>,
    pub minus: Option<Address>,
    pub addend: u64,
    cast_to: Option<u32>,
}

impl Sum {
    fn number(addend: u64) -> Self {
        Self { addend, ..Self::default() }
    }

    fn as_number(self) -> Option<u64> {
        (self.plus.is_none() && self.minus.is_none()).then_some(self.addend)
    }

    fn negated(self) -> Self {
        Self { plus: self.minus, minus: self.plus, addend: self.addend.wrapping_neg(), ..self }
    }

    fn add(mut self, mut other: Self) -> Option<Self> {
        if self.cast_to == other.cast_to && self.plus == other.minus {
            (self.plus, other.minus) = (None, None);
        }
        if self.cast_to == other.cast_to && self.minus == other.plus {
            (self.minus, other.plus) = (None, None);
        }
        if self.plus.and(other.plus).or(self.minus.and(other.minus)).is_some() {
            return None;
        }
        Some(Self {
            plus: self.plus.or(other.plus),
            minus: self.minus.or(other.minus),
            addend: self.addend.wrapping_add(other.addend),
            cast_to: self.cast_to.or(other.cast_to),
        })
    }
}

impl Builder<'_, '_> {
    /// Writes a constant that is no array or struct, or has no members written, `at` bytes into a
    /// variable. All constants so far are then forgotten, so a large variable takes little memory.
    pub fn write_data(
        &mut self,
        value: Value,
        at: u64,
        writer: &mut DataWriter,
        location: Location,
    ) -> Result<()> {
        self.write(value, at, writer, location)?;
        self.function.values.clear();
        Ok(())
    }

    fn write(
        &self,
        value: Value,
        at: u64,
        writer: &mut DataWriter,
        location: Location,
    ) -> Result<()> {
        let ty = self.function.type_of(value);
        let (size, lane_bits) = (self.types().store_size(ty), self.module.layout.bits(ty.scalar()));
        match self.function.constant(value) {
            Some(Constant::Zero | Constant::Null | Constant::Undef | Constant::Poison) => {}
            Some(Constant::WideInt(words) | Constant::WideFloat(words)) => {
                let mut bytes: Vec<_> =
                    self.function[words].iter().flat_map(|w| w.to_le_bytes()).collect();
                self.write_number(&mut bytes[..size as usize], at, writer);
            }
            Some(Constant::Aggregate(lanes)) if lane_bits.is_multiple_of(8) => {
                for (index, &lane) in self.function[lanes].iter().enumerate() {
                    self.write(
                        lane,
                        at + index as u64 * u64::from(lane_bits / 8),
                        writer,
                        location,
                    )?;
                }
            }
            Some(Constant::Aggregate(lanes)) => {
                let mut bytes = vec![0; size as usize];
                self.pack_lanes(&self.function[lanes], lane_bits as usize, &mut bytes, location)?;
                self.write_number(&mut bytes, at, writer);
            }
            _ => match self.evaluate(value, location)? {
                Sum { plus: None, minus: None, addend, .. } => {
                    self.write_number(&mut addend.to_le_bytes()[..size as usize], at, writer);
                }
                Sum { plus: Some(target), minus, addend, cast_to }
                    if matches!(lane_bits, 8 | 16 | 32 | 64) =>
                {
                    let (size, addend) = (size as u8, sign_extend(addend, lane_bits));
                    writer.relocation(Relocation {
                        offset: at,
                        size,
                        is_local_equivalent: false,
                        target,
                        minus,
                        addend,
                        cast_to,
                    });
                }
                _ => return self.not_data(location),
            },
        }
        Ok(())
    }

    fn write_number(&self, low_first: &mut [u8], at: u64, writer: &mut DataWriter) {
        if self.module.layout.big_endian {
            low_first.reverse();
        }
        writer.bytes(at, low_first);
    }

    /// Lanes that are not whole bytes lie in memory as one long integer.
    fn pack_lanes(
        &self,
        lanes: &[Value],
        bits: usize,
        bytes: &mut [u8],
        location: Location,
    ) -> Result<()> {
        for (index, &lane) in lanes.iter().enumerate() {
            let words = match self.function.constant(lane) {
                Some(Constant::WideInt(words)) => &self.function[words],
                Some(Constant::Undef | Constant::Poison) => continue,
                _ => match self.evaluate(lane, location)?.as_number() {
                    Some(number) => &[number][..],
                    None => return self.not_data(location),
                },
            };
            let place = if self.module.layout.big_endian { lanes.len() - 1 - index } else { index };
            for (from, to) in (place * bits..(place + 1) * bits).enumerate() {
                bytes[to / 8] |= ((words[from / 64] >> (from % 64)) as u8 & 1) << (to % 8);
            }
        }
        Ok(())
    }

    fn not_data<T>(&self, location: Location) -> Result<T> {
        let what = self.spelling.name_at(location);
        fail(
            location,
            format!("this constant expression ({what}) is not supported in an initializer"),
        )
    }

    /// The value of a scalar constant of at most 64 bits.
    pub(super) fn evaluate(&self, value: Value, location: Location) -> Result<Sum> {
        let ty = self.function.type_of(value);
        let bits = self.module.layout.bits(ty);
        if bits > 64 || ty.is_vector() || ty.is_aggregate() {
            return self.not_data(location);
        }
        let sum = match self.function.constant(value) {
            Some(Constant::Int(bits) | Constant::Float(bits)) => Sum::number(bits),
            Some(Constant::Symbol { symbol, offset }) => {
                Sum { plus: Some(Address::Symbol(symbol)), ..Sum::number(offset as u64) }
            }
            Some(Constant::BlockAddress(block)) => {
                Sum { plus: Some(Address::Block(block)), ..Sum::default() }
            }
            Some(Constant::Expr(expr)) => {
                let expr = &self.function[expr];
                self.evaluate_expression(expr)?.map_or_else(|| self.not_data(expr.location), Ok)?
            }
            _ => Sum::default(),
        };
        Ok(Sum { addend: truncate(sum.addend, bits), ..sum })
    }

    fn evaluate_expression(&self, expr: &Inst) -> Result<Option<Sum>> {
        let operand = |value| self.evaluate(value, expr.location);
        let bits_of = |value| self.module.layout.bits(self.function.type_of(value));
        let bits = bits_of(expr.result);
        Ok(match expr.op {
            Op::Gep { base, offset, indices } => {
                let mut sum = operand(base)?.add(Sum::number(offset as u64));
                for &GepIndex { value, scale } in &self.function[indices] {
                    let index = operand(value)?;
                    let scaled = match index.as_number() {
                        Some(n) => {
                            Some(Sum::number(
                                scale.wrapping_mul(sign_extend(n, bits_of(value)) as u64),
                            ))
                        }
                        None => Some(index).filter(|_| scale == 1 && bits_of(value) >= bits),
                    };
                    sum = sum.zip(scaled).and_then(|(sum, scaled)| sum.add(scaled));
                }
                sum
            }
            Op::Cast { op, value } => {
                use CastOp::*;
                let sum = operand(value)?;
                match (op, sum.as_number()) {
                    (SExt, Some(n)) => Some(Sum::number(sign_extend(n, bits_of(value)) as u64)),
                    (AddrSpaceCast, None) => Some(Sum { cast_to: expr.ty.address_space(), ..sum }),
                    (ZExt | AddrSpaceCast, Some(_)) => Some(sum),
                    // A linker can truncate, but cannot extend what has wrapped.
                    (Trunc | PtrToInt | IntToPtr | Bitcast, number) => {
                        Some(sum).filter(|_| number.is_some() || bits <= bits_of(value))
                    }
                    _ => None,
                }
            }
            Op::Binary { op: BinaryOp::Add, lhs, rhs } => operand(lhs)?.add(operand(rhs)?),
            Op::Binary { op: BinaryOp::Sub, lhs, rhs } => {
                operand(lhs)?.add(operand(rhs)?.negated())
            }
            Op::Binary { op, lhs, rhs } => {
                let numbers = operand(lhs)?.as_number().zip(operand(rhs)?.as_number());
                numbers.and_then(|(a, b)| fold(op, a, b, bits)).map(Sum::number)
            }
            _ => None,
        })
    }
}

/// The arithmetic that `offsetof` and `sizeof` idioms use.
fn fold(op: BinaryOp, a: u64, b: u64, bits: u32) -> Option<u64> {
    match op {
        BinaryOp::Mul => Some(a.wrapping_mul(b)),
        BinaryOp::And => Some(a & b),
        BinaryOp::Or => Some(a | b),
        BinaryOp::Xor => Some(a ^ b),
        BinaryOp::Shl if b < bits.into() => Some(a << b),
        BinaryOp::LShr if b < bits.into() => Some(a >> b),
        _ => None,
    }
}
