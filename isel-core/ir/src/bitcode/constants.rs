//! Constants. Their records are kept as they are, and each mention makes a value of one.

use super::*;
use crate::build::DataWriter;
use smallvec::SmallVec;
use std::ops::Range;

const SET_TYPE: u32 = 1;
const NULL: u32 = 2;
const UNDEF: u32 = 3;
const INTEGER: u32 = 4;
const WIDE_INTEGER: u32 = 5;
const FLOAT: u32 = 6;
const AGGREGATE: u32 = 7;
const STRING: u32 = 8;
const C_STRING: u32 = 9;
const BINARY: u32 = 10;
const CAST: u32 = 11;
const OLD_GEP: u32 = 12;
const SELECT: u32 = 13;
const EXTRACT_ELEMENT: u32 = 14;
const INSERT_ELEMENT: u32 = 15;
const SHUFFLE: u32 = 16;
const COMPARE: u32 = 17;
const TYPED_SHUFFLE: u32 = 19;
const OLD_INBOUNDS_GEP: u32 = 20;
const BLOCK_ADDRESS: u32 = 21;
const DATA: u32 = 22;
const OLD_GEP_IN_RANGE: u32 = 24;
const NEGATE: u32 = 25;
const POISON: u32 = 26;
const LOCAL_EQUIVALENT: u32 = 27;
const NO_CFI: u32 = 29;
const INLINE_ASM: u32 = 30;
const GEP_IN_RANGE: u32 = 31;
const GEP: u32 = 32;

/// Constants share their parts, so one can be far larger than its records.
const MAX_PARTS: usize = 1 << 16;

#[derive(Debug)]
struct Written {
    code: u32,
    ty: u64,
    location: Location,
    fields: Range<u32>,
}

#[derive(Debug, Default)]
pub(super) struct Constants {
    all: Vec<Written>,
    fields: Vec<u64>,
}

impl Constants {
    pub fn read(&mut self, mut block: stream::Block<'_, '_>) -> Result<()> {
        let (mut record, mut ty) = (Record::default(), None);
        while block.next_record(&mut record)? {
            let Record { code, location, .. } = record;
            match (code, ty) {
                (SET_TYPE, _) => ty = Some(record.get(0)),
                // Until it is set, the type is `i32`.
                _ => {
                    let start = self.fields.len() as u32;
                    self.fields.extend_from_slice(&record.fields);
                    let (ty, fields) = (ty.unwrap_or(I32), start..self.fields.len() as u32);
                    self.all.push(Written { code, ty, location, fields });
                }
            }
        }
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn clear(&mut self) {
        self.all.clear();
        self.fields.clear();
    }

    #[inline]
    fn get(&self, index: usize) -> Option<(&Written, &[u64])> {
        let written = self.all.get(index)?;
        Some((written, &self.fields[written.fields.start as usize..written.fields.end as usize]))
    }

    /// Of each: the number of the function's value, that of the block, and where it is.
    pub fn block_addresses(&self) -> impl Iterator<Item = (u64, u64, Location)> {
        (0..self.len()).filter_map(|index| match self.get(index)? {
            (&Written { code: BLOCK_ADDRESS, location, .. }, &[_, function, block]) => {
                Some((function, block, location))
            }
            _ => None,
        })
    }
}

/// Stands for `i32`, in place of a type's number.
const I32: u64 = u64::MAX;

/// The values that can be constant: the module's, and perhaps those of a body, from `first_own` on.
#[derive(Clone, Copy)]
pub(super) struct Scope<'s> {
    pub source: &'s Source<'s>,
    pub own: &'s Constants,
    pub first_own: u64,
}

impl<'a> Source<'a> {
    pub(super) fn scope(&self) -> Scope<'_> {
        Scope { source: self, own: &self.constants, first_own: self.symbols.len() as u64 }
    }

    pub(super) fn value_count(&self) -> u64 {
        (self.symbols.len() + self.constants.len()) as u64
    }

    #[inline]
    pub(super) fn symbol(&self, number: u64) -> Option<SymbolId> {
        *self.symbols.get(usize::try_from(number).ok()?)?
    }

    /// The value of one of the module's integer constants, sign-extended.
    pub(super) fn integer(&self, number: u64) -> Option<i128> {
        let (written, fields) = self.scope().written(number)?;
        match (written.code, fields) {
            (NULL, _) => self.scope().type_of(written).ok().filter(|ty| ty.is_int()).map(|_| 0),
            (INTEGER, &[value]) => Some(signed(value).into()),
            (WIDE_INTEGER, _) => Some(wide_integer(fields)),
            _ => None,
        }
    }
}

/// The low 128 bits.
pub(super) fn wide_integer(words: &[u64]) -> i128 {
    words.iter().take(2).rev().fold(0, |value, &word| value << 64 | i128::from(signed(word) as u64))
}

impl<'s> Scope<'s> {
    #[inline]
    fn written(&self, number: u64) -> Option<(&'s Written, &'s [u64])> {
        match number.checked_sub(self.first_own) {
            Some(index) => self.own.get(index.try_into().ok()?),
            None => {
                self.source.constants.get((number as usize).checked_sub(self.source.symbols.len())?)
            }
        }
    }

    #[inline]
    fn type_of(&self, written: &Written) -> Result<Type> {
        if written.ty == I32 { Ok(Type::I32) } else { self.source.ty(written.ty, written.location) }
    }

    /// Errors are at `location`, the place of the mention.
    #[inline]
    pub fn value(self, number: u64, location: Location, b: &mut Builder<'_, '_>) -> Result<Value> {
        Maker { scope: self, location, b, depth: 0, parts: 0 }.value(number)
    }

    pub fn inline_asm(&self, number: u64, location: Location) -> Option<Result<InlineAsm>> {
        let (_, fields) = self.written(number).filter(|each| each.0.code == INLINE_ASM)?;
        let counted =
            |fields: &'s [u64]| fields.get(1..)?.split_at_checked(*fields.first()? as usize);
        let strings = fields
            .get(2..)
            .and_then(counted)
            .and_then(|(text, rest)| Some((text, counted(rest)?.0)));
        Some(match strings {
            None => damaged(location, "inline assembly is malformed"),
            Some(_) if fields[1] & 8 != 0 => unsupported(location, "inline assembly that unwinds"),
            Some((text, constraints)) => Ok(InlineAsm {
                text: bytes_of(text),
                constraints: text_of(constraints),
                side_effects: fields[1] & 1 != 0,
                align_stack: fields[1] & 2 != 0,
                is_intel: fields[1] & 4 != 0,
            }),
        })
    }

    /// The contents of a variable, or of its member of type `ty` that is `at` bytes into it.
    pub fn data(
        self,
        number: u64,
        (ty, at): (Type, u64),
        location: Location,
        (b, writer): (&mut Builder<'_, '_>, &mut DataWriter),
    ) -> Result<()> {
        let Some((written, fields)) = self.written(number).filter(|_| ty.is_aggregate()) else {
            let value = self.value(number, location, b)?;
            return match b.type_of(value) {
                found if found == ty => b.write_data(value, at, writer, location),
                found => b.mismatch(location, ty, found),
            };
        };
        let count = fields.len() as u64 + u64::from(written.code == C_STRING);
        match (written.code, b.types().array(ty), self.type_of(written)?) {
            (.., found) if found != ty => return b.mismatch(location, ty, found),
            (NULL | UNDEF | POISON, ..) => {}
            _ if b.member_count(ty) != Some(count) => {
                return damaged(location, "a constant has too few or too many members");
            }
            (STRING | C_STRING | DATA, Some((Type::I8, _)), _) => {
                writer.bytes(at, &bytes_of(fields))
            }
            (DATA, Some((element, _)), _) => {
                let stride = b.types().alloc_size(element);
                for (index, &bits) in (0..).zip(fields) {
                    let value = b.number((element, location), &[bits])?;
                    b.write_data(value, at + index * stride, writer, location)?;
                }
            }
            (AGGREGATE, ..) => {
                for (index, &number) in (0..).zip(fields) {
                    let member = b.types().member(ty, index);
                    if let Some(member) = member.filter(|each| b.types().store_size(each.ty) > 0) {
                        self.data(number, (member.ty, at + member.offset), location, (b, writer))?;
                    }
                }
            }
            _ => return unsupported(location, "this constant in an initializer"),
        }
        Ok(())
    }
}

struct Maker<'m, 'b, 'a> {
    scope: Scope<'m>,
    location: Location,
    b: &'m mut Builder<'b, 'a>,
    depth: u32,
    parts: usize,
}

impl Maker<'_, '_, '_> {
    #[inline]
    fn value(&mut self, number: u64) -> Result<Value> {
        if let Some(symbol) = self.scope.source.symbol(number) {
            return self.b.address_of(symbol, self.location);
        }
        let Some((written, fields)) = self.scope.written(number) else {
            return damaged(self.location, "a value is not the constant that it must be");
        };
        let at = (self.scope.type_of(written)?, self.location);
        match (written.code, fields) {
            (NULL, _) => self.b.zero(at),
            (INTEGER, &[value]) if !at.0.is_vector() => self.b.number(at, &[signed(value) as u64]),
            _ => self.uncommon(written.code, at.0, fields),
        }
    }

    #[inline(never)]
    fn uncommon(&mut self, code: u32, ty: Type, fields: &[u64]) -> Result<Value> {
        let (at, location) = ((ty, self.location), self.location);
        let lane = (self.b.types().array(ty).map_or(ty.scalar(), |array| array.0), location);
        let words: SmallVec<[u64; 2]> = match (code, fields) {
            (UNDEF, _) => return self.b.undef(at),
            (POISON, _) => return self.b.poison(at),
            (INTEGER | WIDE_INTEGER, _) => fields.iter().map(|&word| signed(word) as u64).collect(),
            // The sign and the exponent come first.
            (FLOAT, &[high, low]) if ty.scalar() == Type::F80 => {
                [high << 16 | low & 0xffff, high >> 48].into()
            }
            (FLOAT, _) => fields.into(),
            (STRING | C_STRING | DATA, _) => {
                let all = fields.iter().chain((code == C_STRING).then_some(&0));
                let members =
                    all.map(|&bits| self.b.number(lane, &[bits])).collect::<Result<Vec<_>>>()?;
                return self.b.aggregate(at, &members);
            }
            _ => return self.compound(code, ty, fields),
        };
        let number = self.b.number((ty.scalar(), location), &words)?;
        ty.lanes().map_or(Ok(number), |lanes| self.b.aggregate(at, &vec![number; lanes as usize]))
    }

    fn operand(&mut self, number: u64) -> Result<Operand> {
        (self.depth, self.parts) = (self.depth + 1, self.parts + 1);
        if self.depth > limits::MAX_NESTING || self.parts > MAX_PARTS {
            let limit = limits::MAX_NESTING;
            return fail(
                self.location,
                format!("a constant is over the limit of {limit} levels, or of {MAX_PARTS} parts"),
            );
        }
        let value = self.value(number)?;
        self.depth -= 1;
        Ok(Operand { value, location: self.location, type_location: self.location })
    }

    fn operands<const N: usize>(&mut self, numbers: [u64; N]) -> Result<[Operand; N]> {
        let mut operands = [self.operand(numbers[0])?; N];
        for (operand, &number) in operands.iter_mut().zip(&numbers).skip(1) {
            *operand = self.operand(number)?;
        }
        Ok(operands)
    }

    fn compound(&mut self, code: u32, ty: Type, fields: &[u64]) -> Result<Value> {
        let (source, location, mut flags) = (self.scope.source, self.location, Flags::empty());
        let symbol = |number| {
            source.symbol(number).map_or_else(|| damaged(location, "a value is no symbol"), Ok)
        };
        let operation = match (code, fields) {
            (AGGREGATE, _) => {
                let members = fields.iter().map(|&each| Ok(self.operand(each)?.value));
                let members = members.collect::<Result<Vec<_>>>()?;
                return self.b.aggregate((ty, location), &members);
            }
            (NO_CFI, &[_, function]) => return self.b.address_of(symbol(function)?, location),
            (LOCAL_EQUIVALENT, &[_, function]) => {
                return self.b.local_equivalent(symbol(function)?, location);
            }
            (BLOCK_ADDRESS, &[_, function, block]) => {
                return match source
                    .block_addresses
                    .get(&symbol(function)?)
                    .and_then(|all| all.get(&block))
                {
                    Some(&address) => self.b.block_address((ty, location), address),
                    None => damaged(location, "a block's address is out of place"),
                };
            }
            (BINARY, &[op, lhs, rhs, ref more @ ..]) => {
                let operands = self.operands([lhs, rhs])?;
                instructions::binary(
                    self.b,
                    (op, more.first().copied().unwrap_or(0)),
                    operands,
                    &mut flags,
                )
            }
            (CAST, &[op, _, value]) => {
                let (op, value) = (instructions::cast_op(op, location)?, self.operand(value)?);
                self.b.cast(op, value, ty)
            }
            (OLD_GEP | OLD_INBOUNDS_GEP, [element, rest @ ..]) => {
                self.element_address(*element, rest)
            }
            (GEP | OLD_GEP_IN_RANGE, [element, _, rest @ ..]) => {
                self.element_address(*element, rest)
            }
            (GEP_IN_RANGE, [element, _, rest @ ..]) => {
                let used = attributes::range_fields(rest, 1);
                self.element_address(
                    *element,
                    used.and_then(|used| rest.get(used..)).unwrap_or_default(),
                )
            }
            (SELECT, &[a, b, c]) => self.operands([a, b, c]).and_then(|all| self.b.select(all)),
            (EXTRACT_ELEMENT, &[_, a, _, b]) => {
                self.operands([a, b]).and_then(|all| self.b.extract_element(all))
            }
            (INSERT_ELEMENT, &[a, b, _, c]) => {
                self.operands([a, b, c]).and_then(|all| self.b.insert_element(all))
            }
            (SHUFFLE, &[a, b, c]) | (TYPED_SHUFFLE, &[_, a, b, c]) => {
                self.operands([a, b, c]).and_then(|all| self.b.shuffle(all))
            }
            (COMPARE, &[_, a, b, predicate]) => {
                self.operands([a, b]).and_then(|all| instructions::compare(self.b, predicate, all))
            }
            (NEGATE, &[_, value]) => self.operand(value).and_then(|value| self.b.negate(value)),
            _ => unsupported(location, &format!("this kind of constant ({code})")),
        };
        self.b.expression(operation?, flags, location)
    }

    /// `pairs` has a type and a value for each operand.
    fn element_address(&mut self, element: u64, pairs: &[u64]) -> Result<Operation> {
        let operands = pairs.iter().skip(1).step_by(2).map(|&each| self.operand(each));
        match &operands.collect::<Result<SmallVec<[_; 4]>>>()?[..] {
            [base, indices @ ..] => {
                let element = (self.scope.source.ty(element, self.location)?, self.location);
                self.b.element_address(element, *base, indices)
            }
            [] => damaged(self.location, "a `getelementptr` has no operands"),
        }
    }
}
