//! Reads instructions. An operand is a distance back from the next value, and has its type after
//! it if it is not defined yet and nothing else gives that.

use super::body::BodyReader;
use super::*;
use crate::build::{Atomicity, CallParts, CallTarget, TypeAt, WrittenAccess};
use smallvec::SmallVec;

const BINARY: u32 = 2;
const CAST: u32 = 3;
const EXTRACT_ELEMENT: u32 = 6;
const INSERT_ELEMENT: u32 = 7;
const SHUFFLE: u32 = 8;
const RET: u32 = 10;
const BR: u32 = 11;
const SWITCH: u32 = 12;
const INVOKE: u32 = 13;
const UNREACHABLE: u32 = 15;
const PHI: u32 = 16;
const ALLOCA: u32 = 19;
const LOAD: u32 = 20;
const VA_ARG: u32 = 23;
const EXTRACT_VALUE: u32 = 26;
const INSERT_VALUE: u32 = 27;
const COMPARE: u32 = 28;
const SELECT: u32 = 29;
const INDIRECT_BR: u32 = 31;
const CALL: u32 = 34;
const FENCE: u32 = 36;
const RESUME: u32 = 39;
const ATOMIC_LOAD: u32 = 41;
const GEP: u32 = 43;
const STORE: u32 = 44;
const ATOMIC_STORE: u32 = 45;
const COMPARE_EXCHANGE: u32 = 46;
const LANDING_PAD: u32 = 47;
const FUNCLETS: std::ops::RangeInclusive<u32> = 48..=52;
const NEGATE: u32 = 56;
const CALL_BR: u32 = 57;
const FREEZE: u32 = 58;
const READ_MODIFY_WRITE: u32 = 59;

/// Those of `all` whose bits are set in `field`, from the lowest up.
#[inline]
fn flags_of(field: u64, all: &[Flags]) -> Flags {
    all.iter().enumerate().filter(|each| field >> each.0 & 1 != 0).map(|each| *each.1).collect()
}

#[inline]
fn fast_math(field: u64) -> Flags {
    use Flags as F;
    flags_of(field, &[F::FAST, F::NNAN, F::NINF, F::NSZ, F::ARCP, F::CONTRACT, F::AFN, F::REASSOC])
}

#[inline]
pub(super) fn binary(
    b: &mut Builder<'_, '_>,
    (op, field): (u64, u64),
    operands: [Operand; 2],
    flags: &mut Flags,
) -> Result<Operation> {
    use BinaryOp::*;
    let all: &[_] = match b.type_of(operands[0].value).scalar().is_float() {
        true => &[FAdd, FSub, FMul, UDiv, FDiv, URem, FRem],
        false => &[Add, Sub, Mul, UDiv, SDiv, URem, SRem, Shl, LShr, AShr, And, Or, Xor],
    };
    let op = *numbered(all, op, operands[0].location)?;
    *flags = match op {
        _ if field == 0 => Flags::empty(),
        Add | Sub | Mul | Shl => flags_of(field, &[Flags::NUW, Flags::NSW]),
        UDiv | SDiv | LShr | AShr => flags_of(field, &[Flags::EXACT]),
        Or => flags_of(field, &[Flags::DISJOINT]),
        URem | SRem | And | Xor => Flags::empty(),
        FAdd | FSub | FMul | FDiv | FRem => fast_math(field),
    };
    b.binary(op, operands)
}

#[inline]
pub(super) fn cast_op(number: u64, location: Location) -> Result<CastOp> {
    use CastOp::*;
    // The last is `ptrtoaddr`.
    let all = [
        Trunc,
        ZExt,
        SExt,
        FpToUi,
        FpToSi,
        UiToFp,
        SiToFp,
        FpTrunc,
        FpExt,
        PtrToInt,
        IntToPtr,
        Bitcast,
        AddrSpaceCast,
        PtrToInt,
    ];
    numbered(&all, number, location).copied()
}

#[inline]
pub(super) fn compare(
    b: &mut Builder<'_, '_>,
    predicate: u64,
    operands: [Operand; 2],
) -> Result<Operation> {
    const FIRST_FOR_INTEGERS: u64 = 32;
    let at = operands[0].location;
    if let Some(number) = predicate.checked_sub(FIRST_FOR_INTEGERS) {
        use IntPredicate::*;
        return b.compare_ints(
            *numbered(&[Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle], number, at)?,
            operands,
        );
    }
    use FloatPredicate::*;
    let all = [False, Oeq, Ogt, Oge, Olt, Ole, One, Ord, Uno, Ueq, Ugt, Uge, Ult, Ule, Une, True];
    b.compare_floats(*numbered(&all, predicate, at)?, operands)
}

/// What is left of a record.
struct Fields<'f> {
    rest: &'f [u64],
    location: Location,
}

impl Fields<'_> {
    #[inline(always)]
    fn next(&mut self) -> Result<u64> {
        let next = self.rest.split_off_first().copied();
        next.map_or_else(|| damaged(self.location, "an instruction lacks an operand"), Ok)
    }

    #[inline(always)]
    fn optional(&mut self) -> u64 {
        self.rest.split_off_first().copied().unwrap_or(0)
    }

    #[inline(always)]
    fn access(&mut self) -> Result<WrittenAccess> {
        Ok(WrittenAccess {
            align: alignment(self.next()?, self.location)?,
            volatile: self.next()? != 0,
        })
    }

    fn ordering(&mut self) -> Result<Ordering> {
        use Ordering::*;
        let all = [Unordered, Monotonic, Acquire, Release, AcqRel, SeqCst];
        numbered(&all, self.next()?.wrapping_sub(1), self.location).copied()
    }

    fn atomicity(&mut self) -> Result<Atomicity> {
        Ok(Atomicity {
            ordering: self.ordering()?,
            single_thread: self.next()? == 0,
            location: self.location,
        })
    }

    fn path(&self) -> SmallVec<[(u64, Location); 2]> {
        self.rest.iter().map(|&index| (index, self.location)).collect()
    }
}

impl BodyReader<'_> {
    #[inline(always)]
    fn ty(&self, fields: &mut Fields<'_>) -> Result<TypeAt> {
        Ok((self.source.ty(fields.next()?, self.location)?, self.location))
    }

    #[inline(always)]
    fn operand(&mut self, fields: &mut Fields<'_>) -> Result<Operand> {
        let (source, number) = (self.source, self.back(fields.next()?));
        self.value(number, || source.ty(fields.next()?, fields.location))
    }

    #[inline(always)]
    fn operand_of(&mut self, ty: Type, fields: &mut Fields<'_>) -> Result<Operand> {
        self.value(self.back(fields.next()?), || Ok(ty))
    }

    /// Two of one type.
    #[inline(always)]
    fn pair(&mut self, fields: &mut Fields<'_>) -> Result<[Operand; 2]> {
        let first = self.operand(fields)?;
        Ok([first, self.operand_of(self.b.type_of(first.value), fields)?])
    }

    #[inline(always)]
    pub(super) fn instruction(&mut self, record: &Record<'_>) -> Result<()> {
        let (fields, mut flags) =
            (&mut Fields { rest: &record.fields, location: self.location }, Flags::empty());
        let operation = match record.code {
            LOAD | ATOMIC_LOAD => {
                let (address, ty, access) =
                    (self.operand(fields)?, self.ty(fields)?, fields.access()?);
                let atomicity =
                    (record.code == ATOMIC_LOAD).then(|| fields.atomicity()).transpose()?;
                self.b.load(ty, address, access, atomicity)
            }
            STORE | ATOMIC_STORE => {
                let (address, value, access) =
                    (self.operand(fields)?, self.operand(fields)?, fields.access()?);
                let atomicity =
                    (record.code == ATOMIC_STORE).then(|| fields.atomicity()).transpose()?;
                self.b.store([value, address], access, atomicity)
            }
            GEP => {
                flags = flags_of(fields.next()?, &[Flags::INBOUNDS, Flags::NUSW, Flags::NUW]);
                let (ty, base, mut indices) =
                    (self.ty(fields)?, self.operand(fields)?, SmallVec::<[_; 4]>::new());
                while !fields.rest.is_empty() {
                    indices.push(self.operand(fields)?);
                }
                self.b.element_address(ty, base, &indices)
            }
            BINARY => {
                let operands = self.pair(fields)?;
                binary(&mut self.b, (fields.next()?, fields.optional()), operands, &mut flags)
            }
            CAST => {
                let (value, (ty, at)) = (self.operand(fields)?, self.ty(fields)?);
                let (op, field) = (cast_op(fields.next()?, at)?, fields.optional());
                flags = match op {
                    CastOp::Trunc => flags_of(field, &[Flags::NUW, Flags::NSW]),
                    CastOp::ZExt | CastOp::UiToFp => flags_of(field, &[Flags::NNEG]),
                    _ => fast_math(field),
                };
                self.b.cast(op, value, ty)
            }
            COMPARE => {
                let (operands, predicate, field) =
                    (self.pair(fields)?, fields.next()?, fields.optional());
                let is_float = self.b.type_of(operands[0].value).scalar().is_float();
                flags =
                    if is_float { fast_math(field) } else { flags_of(field, &[Flags::SAMESIGN]) };
                compare(&mut self.b, predicate, operands)
            }
            BR if fields.rest.len() == 1 => self.b.jump(self.target(fields.next()?)?),
            BR => {
                let (if_true, if_false) =
                    (self.target(fields.next()?)?, self.target(fields.next()?)?);
                let condition = self.operand_of(Type::I1, fields)?;
                self.b.branch(condition, if_true, if_false)
            }
            PHI => {
                let (ty, mut inputs) = (self.ty(fields)?, SmallVec::<[_; 8]>::new());
                let (pairs, rest) = fields.rest.as_chunks();
                for &[distance, block] in pairs {
                    inputs.push((
                        self.value(self.back(signed(distance) as u64), || Ok(ty.0))?,
                        self.target(block)?,
                    ));
                }
                flags = rest.first().map_or(flags, |&field| fast_math(field));
                self.b.phi(ty, &inputs)
            }
            CALL | INVOKE | CALL_BR => return self.call(record.code, fields),
            code => self.uncommon(code, fields, &mut flags),
        };
        self.append(operation?, flags)
    }

    #[inline(never)]
    fn uncommon(
        &mut self,
        code: u32,
        fields: &mut Fields<'_>,
        flags: &mut Flags,
    ) -> Result<Operation> {
        let at = self.location;
        match code {
            RET => {
                let value = if fields.rest.is_empty() { None } else { Some(self.operand(fields)?) };
                self.b.ret(value, at)
            }
            UNREACHABLE => Ok(self.b.unreachable()),
            SELECT => {
                let ([if_true, if_false], condition) = (self.pair(fields)?, self.operand(fields)?);
                *flags = fast_math(fields.optional());
                self.b.select([condition, if_true, if_false])
            }
            SWITCH => {
                let (ty, mut cases) = (self.ty(fields)?.0, Vec::new());
                let (value, default) = (self.operand_of(ty, fields)?, self.target(fields.next()?)?);
                while !fields.rest.is_empty() {
                    cases.push((
                        self.value(fields.next()?, || Ok(ty))?,
                        self.target(fields.next()?)?,
                    ));
                }
                self.b.switch(value, default, &cases)
            }
            INDIRECT_BR => {
                let address = self.operand_of(self.ty(fields)?.0, fields)?;
                let targets = fields
                    .rest
                    .iter()
                    .map(|&each| self.target(each))
                    .collect::<Result<Vec<_>>>()?;
                self.b.indirect_branch(address, &targets)
            }
            ALLOCA => {
                let (ty, count_type) = (self.ty(fields)?, self.ty(fields)?.0);
                let (count, packed) =
                    (self.value(fields.next()?, || Ok(count_type))?, fields.next()?);
                // The alignment's bits lie around `inalloca`, one for the type, and `swifterror`.
                if packed & 0xe0 != 0x40 {
                    return unsupported(at, "this kind of `alloca`");
                }
                let align = alignment(packed & 0x1f | packed >> 8 << 5, at)?;
                self.b.alloca(ty, Some(count), align, address_space(fields.optional(), at)?)
            }
            EXTRACT_VALUE => self
                .operand(fields)
                .and_then(|aggregate| self.b.extract_value(aggregate, &fields.path())),
            INSERT_VALUE => {
                let operands = [self.operand(fields)?, self.operand(fields)?];
                self.b.insert_value(operands, &fields.path())
            }
            EXTRACT_ELEMENT => {
                let operands = [self.operand(fields)?, self.operand(fields)?];
                self.b.extract_element(operands)
            }
            INSERT_ELEMENT => {
                let vector = self.operand(fields)?;
                let value = self.operand_of(self.b.type_of(vector.value).scalar(), fields)?;
                self.operand(fields).and_then(|index| self.b.insert_element([vector, value, index]))
            }
            SHUFFLE => {
                let ([lhs, rhs], mask) = (self.pair(fields)?, self.operand(fields)?);
                self.b.shuffle([lhs, rhs, mask])
            }
            NEGATE => {
                let (value, _) = (self.operand(fields)?, fields.next()?);
                *flags = fast_math(fields.optional());
                self.b.negate(value)
            }
            FREEZE => self.operand(fields).and_then(|value| self.b.freeze(value)),
            VA_ARG => {
                let (list, ty) = (self.operand_of(self.ty(fields)?.0, fields)?, self.ty(fields)?);
                self.b.va_arg(list, ty)
            }
            FENCE => self.b.fence(fields.atomicity()?),
            COMPARE_EXCHANGE => {
                let (address, [expected, new]) = (self.operand(fields)?, self.pair(fields)?);
                let (volatile, success) = (fields.next()? != 0, fields.atomicity()?);
                let (failure, is_weak) =
                    (Atomicity { ordering: fields.ordering()?, ..success }, fields.next()? != 0);
                let access = WrittenAccess { align: alignment(fields.optional(), at)?, volatile };
                self.b.compare_exchange(
                    [address, expected, new],
                    access,
                    [success, failure],
                    is_weak,
                )
            }
            READ_MODIFY_WRITE => {
                use RmwOp::*;
                let all = [
                    Xchg, Add, Sub, And, Nand, Or, Xor, Max, Min, UMax, UMin, FAdd, FSub, FMax,
                    FMin, UIncWrap, UDecWrap, USubCond, USubSat, FMaximum, FMinimum,
                ];
                let (operands, op) = (
                    [self.operand(fields)?, self.operand(fields)?],
                    *numbered(&all, fields.next()?, at)?,
                );
                let (volatile, atomicity) = (fields.next()? != 0, fields.atomicity()?);
                let access = WrittenAccess { align: alignment(fields.optional(), at)?, volatile };
                self.b.read_modify_write(op, operands, access, atomicity)
            }
            LANDING_PAD => {
                let (ty, is_cleanup, mut clauses) =
                    (self.ty(fields)?, fields.next()? != 0, Vec::new());
                for _ in 0..fields.next()? {
                    let is_filter = fields.next()? != 0;
                    clauses.push((self.operand(fields)?, is_filter));
                }
                self.b.landing_pad(ty, is_cleanup, &clauses)
            }
            RESUME => self.operand(fields).and_then(|exception| self.b.resume(exception)),
            _ if FUNCLETS.contains(&code) => unsupported(at, "exception handling with funclets"),
            _ => unsupported(at, &format!("the instruction numbered {code}")),
        }
    }

    /// A `call`, an `invoke` or a `callbr`.
    #[inline(never)]
    fn call(&mut self, code: u32, fields: &mut Fields<'_>) -> Result<()> {
        let (source, location) = (self.source, self.location);
        let (list, packed) =
            (numbered(&source.attribute_lists, fields.next()?, location)?, fields.next()?);
        let has = |bit: u32| code == CALL && packed >> bit & 1 != 0;
        let marks = [(14, Tail::MustTail), (16, Tail::NoTail), (0, Tail::Tail)];
        let tail = marks.into_iter().find(|mark| has(mark.0)).map_or(Tail::None, |mark| mark.1);
        let flags = if has(17) { fast_math(fields.next()?) } else { Flags::empty() };
        let conv = attributes::convention(packed >> u8::from(code != INVOKE) & 0x3ff);
        let mut exits = SmallVec::<[Target; 2]>::new();
        if code != CALL {
            exits.push(self.target(fields.next()?)?);
            for _ in 0..if code == INVOKE { 1 } else { fields.next()? } {
                exits.push(self.target(fields.next()?)?);
            }
        }
        let (ty, target) = (source.function_type(fields.next()?, location)?, self.callee(fields)?);
        if let CallTarget::Symbol(symbol) = target
            && let Some(header) = self.b.module()[symbol].function().filter(|_| code == CALL)
            && let Some(kind) =
                header.intrinsic.as_deref().and_then(|name| name.strip_prefix("dbg."))
        {
            self.debug_call(kind, fields.rest);
            return Ok(());
        }
        for tag in std::mem::take(&mut self.bundles) {
            self.b.check_bundle(
                &target,
                numbered(&source.bundle_tags, tag, location)?,
                location,
            )?;
        }

        let mut arguments = SmallVec::<[_; 8]>::new();
        while !fields.rest.is_empty() {
            let operand = match ty.parameters.get(arguments.len()) {
                None => self.operand(fields)?,
                Some(&Type::METADATA) => {
                    let text = self.nodes().text(self.nodes().id(self.back(fields.next()?) + 1));
                    let value = match text {
                        Some(text) => self.b.metadata_text(text),
                        None => self.b.metadata(None),
                    };
                    Operand { value, location, type_location: location }
                }
                Some(&ty) => self.operand_of(ty, fields)?,
            };
            arguments.push((operand, list.parameter(arguments.len())));
        }
        let call = self.b.call(CallParts {
            target,
            result: (ty.result, location),
            result_attrs: list.result,
            parameters: Some((&ty.parameters, ty.is_variadic)),
            arguments: &arguments,
            location,
            conv,
            tail,
            group: list.function,
            attributes: FnAttrs {
                flags: self.b.module()[list.function].flags,
                ..FnAttrs::default()
            },
        })?;
        self.append(call, flags)?;
        self.is_in_block = code == CALL;
        match code {
            INVOKE => self.b.leave_call([exits[0], exits[1]], location),
            CALL_BR => self.b.leave_asm(&exits, location),
            _ => Ok(()),
        }
    }

    fn callee(&mut self, fields: &mut Fields<'_>) -> Result<CallTarget> {
        let number = self.back(fields.rest.first().copied().unwrap_or(0));
        let asm =
            || self.scope().inline_asm(number, self.location).map(|asm| asm.map(CallTarget::Asm));
        match self.source.symbol(number).map(|symbol| Ok(CallTarget::Symbol(symbol))).or_else(asm) {
            Some(target) => fields.next().and(target),
            None => self.operand(fields).map(CallTarget::Pointer),
        }
    }
}
