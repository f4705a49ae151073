//! The table of types. One that is not supported is an error only where it is used.

use super::*;

#[derive(Debug)]
pub(super) enum Entry {
    Value(Type),
    Function(FunctionType),
    Refused(Error),
}

#[derive(Debug)]
pub(super) struct FunctionType {
    pub result: Type,
    pub parameters: Vec<Type>,
    pub is_variadic: bool,
}

const ENTRY_COUNT: u32 = 1;
const VOID: u32 = 2;
const FLOAT: u32 = 3;
const DOUBLE: u32 = 4;
const LABEL: u32 = 5;
const OPAQUE: u32 = 6;
const INTEGER: u32 = 7;
const TYPED_POINTER: u32 = 8;
const HALF: u32 = 10;
const ARRAY: u32 = 11;
const VECTOR: u32 = 12;
const F80: u32 = 13;
const FP128: u32 = 14;
const METADATA: u32 = 16;
const STRUCT: u32 = 18;
const STRUCT_NAME: u32 = 19;
const NAMED_STRUCT: u32 = 20;
const FUNCTION: u32 = 21;
const TOKEN: u32 = 22;
const BFLOAT: u32 = 23;
const POINTER: u32 = 25;

impl<'a> Source<'a> {
    pub(super) fn read_types(
        &mut self,
        start: BlockStart<'a>,
        b: &mut Builder<'_, '_>,
    ) -> Result<()> {
        let (mut block, mut record, mut name) =
            (start.open(&self.info), Record::default(), String::new());
        while block.next_record(&mut record)? {
            let entry = match record.code {
                ENTRY_COUNT => continue,
                STRUCT_NAME => {
                    name = text_of(&record.fields);
                    continue;
                }
                FUNCTION => self.read_function_type(&record).map(Entry::Function),
                _ => self.read_type(&record, &mut name, b).map(Entry::Value),
            };
            self.types.push(entry.unwrap_or_else(Entry::Refused));
        }
        Ok(())
    }

    fn read_function_type(&self, record: &Record<'_>) -> Result<FunctionType> {
        let parameters = record.fields.iter().skip(2).map(|&each| self.ty(each, record.location));
        Ok(FunctionType {
            is_variadic: record.get(0) != 0,
            result: self.ty(record.get(1), record.location)?,
            parameters: parameters.collect::<Result<_>>()?,
        })
    }

    fn read_type(
        &self,
        record: &Record<'_>,
        name: &mut String,
        b: &mut Builder<'_, '_>,
    ) -> Result<Type> {
        let at = record.location;
        let member = |number: u64| Ok((self.ty(number, at)?, at));
        let mut own_name = || format!("%{}", std::mem::take(name));
        Ok(match record.code {
            VOID => Type::VOID,
            HALF => Type::HALF,
            BFLOAT => Type::BFLOAT,
            FLOAT => Type::FLOAT,
            DOUBLE => Type::DOUBLE,
            F80 => Type::F80,
            FP128 => Type::FP128,
            LABEL => Type::LABEL,
            METADATA => Type::METADATA,
            TOKEN => Type::TOKEN,
            INTEGER => b.int_type(record.get(0), at)?,
            POINTER => Type::ptr(address_space(record.get(0), at)?),
            TYPED_POINTER => Type::ptr(address_space(record.get(1), at)?),
            ARRAY => b.array_type(record.get(0), member(record.get(1))?, at)?,
            VECTOR if record.get(2) != 0 => return unsupported(at, "a scalable vector"),
            VECTOR => {
                let lanes = record.get(0).try_into().unwrap_or(u32::MAX);
                b.vector_type((lanes, at), member(record.get(1))?)?
            }
            OPAQUE => b.opaque_type(own_name(), at)?,
            STRUCT | NAMED_STRUCT => {
                let name = (record.code == NAMED_STRUCT).then(own_name);
                let members = record.fields.iter().skip(1).map(|&each| member(each));
                b.struct_type(&members.collect::<Result<Vec<_>>>()?, record.get(0) != 0, name, at)?
            }
            _ => return unsupported(at, "a type that only one machine has"),
        })
    }

    #[inline]
    pub(super) fn ty(&self, number: u64, location: Location) -> Result<Type> {
        match numbered(&self.types, number, location)? {
            Entry::Value(ty) => Ok(*ty),
            Entry::Function(_) => damaged(location, "a function's type is used for a value"),
            Entry::Refused(error) => fail(location, &error.message),
        }
    }

    #[inline]
    pub(super) fn function_type(&self, number: u64, location: Location) -> Result<&FunctionType> {
        match numbered(&self.types, number, location)? {
            Entry::Function(ty) => Ok(ty),
            Entry::Value(_) => damaged(location, "a value's type is used for a function"),
            Entry::Refused(error) => fail(location, &error.message),
        }
    }
}
