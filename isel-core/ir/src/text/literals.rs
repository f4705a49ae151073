//! Integer and float literals.

use super::*;
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert};

impl Parser<'_, '_> {
    /// As in LLVM, a literal that is too wide for its type is truncated.
    #[inline]
    pub(super) fn int_literal(&mut self, ty: TypeAt) -> Result<Value> {
        let bits = ty.0.scalar_bits();
        let sign = usize::from(self.cursor.peek() == b'-');
        let (value, end) = self.cursor.peek_digits(sign);
        if bits > 64 || end == sign || !self.cursor.word_ends_at(end) {
            return self.long_int_literal(bits).and_then(|words| self.b.number(ty, &words));
        }
        self.cursor.advance(end);
        self.b.number(ty, &[if sign == 0 { value } else { value.wrapping_neg() }])
    }

    fn long_int_literal(&mut self, bits: u32) -> Result<Vec<u64>> {
        let word = self.cursor.peek_word();
        let (digits, radix) = match word {
            [b'u' | b's', b'0', b'x', digits @ ..] => (digits, 16),
            [b'-', digits @ ..] | digits => (digits, 10),
        };
        let values = digits.iter().map(|&digit| char::from(digit).to_digit(radix));
        if digits.is_empty() || values.clone().any(|value| value.is_none()) {
            return self.cursor.expected("an integer");
        }
        let mut words = vec![0u64; bits.div_ceil(64) as usize];
        for digit in values.clone().flatten() {
            multiply_add(&mut words, radix, digit);
        }
        if word[0] == b'-' {
            words.iter_mut().for_each(|word| *word = !*word);
            multiply_add(&mut words, 1, 1);
        } else if word[0] == b's' {
            // The highest set bit of the literal is its sign.
            let mut significant = values.flatten().skip_while(|&digit| digit == 0);
            let top =
                significant.next().map(|first| first.ilog2() as usize + 4 * significant.count());
            for bit in top.unwrap_or(usize::MAX)..bits as usize {
                words[bit / 64] |= 1 << (bit % 64);
            }
        }
        self.cursor.advance(word.len());
        Ok(words)
    }

    pub(super) fn float_literal(&mut self, (ty, location): TypeAt) -> Result<Value> {
        let rest = self.cursor.rest();
        let in_literal = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
        let len = rest.iter().take_while(in_literal).count();
        let Some(bits) = str::from_utf8(&rest[..len]).ok().and_then(|text| float_bits(text, ty))
        else {
            return self.cursor.expected(&format!("a number that `{ty:?}` holds exactly"));
        };
        self.cursor.advance(len);
        self.b.number((ty, location), &[bits as u64, (bits >> 64) as u64])
    }
}

fn multiply_add(words: &mut [u64], factor: u32, addend: u32) {
    let mut carry = u64::from(addend);
    for word in words {
        (*word, carry) = word.carrying_mul(u64::from(factor), carry);
    }
}

fn float_bits(text: &str, ty: Type) -> Option<u128> {
    let Some(hex) = text.strip_prefix("0x") else {
        return from_double(text.parse::<f64>().ok().filter(|_| text.contains('.'))?.to_bits(), ty);
    };
    let (format, digits) = match hex.as_bytes().first()? {
        b'H' => (Type::HALF, &hex[1..]),
        b'R' => (Type::BFLOAT, &hex[1..]),
        b'K' if hex.len() == 21 => (Type::F80, &hex[1..]),
        b'L' if hex.len() == 33 => (Type::FP128, &hex[1..]),
        _ => return from_double(u64::from_str_radix(hex, 16).ok()?, ty),
    };
    let bits = u128::from_str_radix(digits, 16).ok()?;
    let fits = ty == format && 128 - bits.leading_zeros() <= ty.scalar_bits();
    // An `fp128` is written with its low word first.
    fits.then_some(if ty == Type::FP128 { bits.rotate_left(64) } else { bits })
}

/// The same number in another format, if that holds it exactly.
fn from_double(bits: u64, ty: Type) -> Option<u128> {
    fn convert<To: Float>(bits: u64) -> Option<u128>
    where
        Double: FloatConvert<To>,
    {
        let (double, mut loses_info) = (Double::from_bits(bits.into()), false);
        // Conversion makes a NaN quiet, but a literal must keep its bits.
        let quiet_bit = u128::from(double.is_signaling()) << (To::PRECISION - 2);
        let converted: To = double.convert(&mut loses_info).value;
        (!loses_info).then(|| converted.to_bits() & !quiet_bit)
    }
    match ty.kind() {
        TypeKind::Half => convert::<Half>(bits),
        TypeKind::BFloat => convert::<BFloat>(bits),
        TypeKind::Float => convert::<Single>(bits),
        TypeKind::F80 => convert::<X87DoubleExtended>(bits),
        TypeKind::Fp128 => convert::<Quad>(bits),
        _ => Some(bits.into()),
    }
}
