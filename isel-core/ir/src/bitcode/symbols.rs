//! Variables, aliases and function headers. They are numbered as the module's text would have them.

use super::module_code::*;
use super::*;
use crate::build::DataWriter;
use std::borrow::Cow;

const APPENDING: u64 = 2;
const MEMORY_TAGGED: u64 = 4;
/// One more than LLVM's number for the medium code model. The large one follows it.
const MEDIUM_CODE_MODEL: u64 = 4;

/// A record whose symbol is still to get its contents. One of LLVM's own lists has no symbol.
pub(super) type Declared<'o, 'a> = (&'o Record<'a>, &'a [u8], Option<SymbolId>);

/// The places in a record of what several kinds of symbol have. One that a kind lacks is past the end.
struct Fields {
    visibility: usize,
    dso_local: usize,
    unnamed_addr: usize,
    tls: usize,
    dll_storage: usize,
    partition_size: usize,
    section: usize,
    comdat: usize,
}

impl Fields {
    const LINKAGE: usize = 5;

    fn of(code: u32) -> Self {
        const NONE: usize = usize::MAX;
        let [
            visibility,
            dso_local,
            unnamed_addr,
            tls,
            dll_storage,
            partition_size,
            section,
            comdat,
        ] = match code {
            VARIABLE => [8, 15, 10, 9, 12, 17, 7, 13],
            FUNCTION => [9, 17, 11, NONE, 13, 20, 8, 14],
            ALIAS => [6, 10, 9, 8, 7, 12, NONE, NONE],
            _ => [6, 7, NONE, NONE, NONE, 9, NONE, NONE],
        };
        Self {
            visibility,
            dso_local,
            unnamed_addr,
            tls,
            dll_storage,
            partition_size,
            section,
            comdat,
        }
    }
}

fn name<'a>(record: &Record<'_>, strings: &'a [u8]) -> Result<&'a [u8]> {
    let name =
        strings.get(record.get(0) as usize..).and_then(|rest| rest.get(..record.get(1) as usize));
    name.filter(|name| !name.contains(&0))
        .map_or_else(|| damaged(record.location, "a name is malformed"), Ok)
}

fn linkage(number: u64, location: Location) -> Result<Linkage> {
    Ok(match number {
        0 => Linkage::External,
        3 => Linkage::Internal,
        7 => Linkage::ExternWeak,
        8 => Linkage::Common,
        9 => Linkage::Private,
        12 => Linkage::AvailableExternally,
        16 => Linkage::Weak,
        17 => Linkage::WeakOdr,
        18 => Linkage::LinkOnce,
        19 => Linkage::LinkOnceOdr,
        _ => return unsupported(location, "this linkage"),
    })
}

impl<'a> Source<'a> {
    pub(super) fn declare_symbols<'o>(
        &mut self,
        outline: &'o Outline<'a>,
        builder: &mut ModuleBuilder<'a>,
    ) -> Result<Vec<Declared<'o, 'a>>> {
        use ComdatSelection::*;
        for record in outline.records(COMDAT) {
            let (name, location) = (name(record, outline.strings)?.into(), record.location);
            let kinds = [Any, ExactMatch, Largest, NoDeduplicate, SameSize];
            let selection = *numbered(&kinds, record.get(2).wrapping_sub(1), location)?;
            builder.module.comdats.push(Comdat { name, selection, location });
        }
        let sections =
            Vec::from_iter(outline.records(SECTION_NAME).map(|each| bytes_of(&each.fields)));
        let order = [VARIABLE, ALIAS, IFUNC, FUNCTION];
        let records = outline.records.iter().filter(|record| order.contains(&record.code));
        let mut records = Vec::from_iter(records.enumerate());
        records.sort_by_key(|each| order.iter().position(|&code| code == each.1.code));
        self.symbols.resize(records.len(), None);

        let (mut declared, mut unnamed, mut names) =
            (Vec::new(), 0.., rustc_hash::FxHashSet::default());
        let mut bodies = outline.blocks(block::FUNCTION);
        for (number, record) in records {
            let (name, id) =
                (name(record, outline.strings)?, SymbolId(builder.module.symbols.len() as u32));
            if !name.is_empty() && !names.insert(name) {
                return damaged(record.location, "two symbols have one name");
            }
            if record.code == VARIABLE && record.get(Fields::LINKAGE) == APPENDING {
                declared.push((record, name, None));
                continue;
            }
            let mut symbol = common_parts(record, &sections, builder.module.comdats.len())?;
            (symbol.numbered, symbol.name) = match name {
                [] => (true, Cow::from(unnamed.next().unwrap_or(0u32).to_string().into_bytes())),
                _ => (false, name.into()),
            };
            let named = |error: Error| {
                Error::new(
                    error.location,
                    format!("in `@{}`: {}", String::from_utf8_lossy(name), error.message),
                )
            };
            self.declare(record, &mut symbol, &builder.builder(&Nameless)).map_err(named)?;
            let start = match symbol.function().is_some_and(|header| header.has_body) {
                true => bodies
                    .next()
                    .map_or_else(|| damaged(record.location, "a body is missing"), Ok)?,
                false => BlockStart::default(),
            };
            self.bodies.push(body::BodyBits { start, metadata_shift: 0 });
            self.symbols[number] = Some(id);
            builder.module.symbols.push(symbol);
            declared.push((record, name, Some(id)));
        }
        Ok(declared)
    }

    fn declare(
        &self,
        record: &Record<'_>,
        symbol: &mut Symbol<'a>,
        b: &Builder<'_, '_>,
    ) -> Result<()> {
        let at = record.location;
        match record.code {
            VARIABLE => {
                let (ty, flags) = (self.ty(record.get(2), at)?, record.get(3));
                symbol.address_space = address_space(flags >> 2, at)?;
                b.variable(symbol, (ty, at), flags & 1 != 0, record.get(4) != 0)?;
                symbol.align = alignment(record.get(6), at)?.unwrap_or(symbol.align);
                symbol.is_large = Some(record.get(19))
                    .filter(|&model| model != 0)
                    .map(|model| model >= MEDIUM_CODE_MODEL);
                if let SymbolKind::Variable(variable) = &mut symbol.kind {
                    variable.attrs = numbered(&self.attribute_lists, record.get(14), at)?.function;
                }
                if record.get(18) & MEMORY_TAGGED != 0 {
                    unsupported(at, "`sanitize_memtag`")
                } else {
                    Ok(())
                }
            }
            FUNCTION if record.get(10) != 0 => unsupported(at, "garbage collection"),
            FUNCTION if record.get(12) != 0 || record.get(15) != 0 => {
                unsupported(at, "data before a function")
            }
            FUNCTION => {
                let (ty, has_body) = (self.function_type(record.get(2), at)?, record.get(4) == 0);
                let attributes = numbered(&self.attribute_lists, record.get(6), at)?;
                let parameter =
                    |(index, &ty)| b.parameter((ty, at), attributes.parameter(index), at, has_body);
                let signature = Signature {
                    conv: attributes::convention(record.get(3)),
                    result: ty.result,
                    result_attrs: attributes.result,
                    params: ty
                        .parameters
                        .iter()
                        .enumerate()
                        .map(parameter)
                        .collect::<Result<_>>()?,
                    variadic: ty.is_variadic,
                };
                symbol.align = alignment(record.get(7), at)?.unwrap_or_default();
                symbol.address_space = address_space(record.get(18), at)?;
                b.function(symbol, (signature, attributes.function), has_body, [at; 2])
            }
            code => {
                let is_function = self.function_type(record.get(2), at).is_ok();
                if !is_function {
                    symbol.size = b.types().alloc_size(self.ty(record.get(2), at)?);
                }
                symbol.address_space = address_space(record.get(3), at)?;
                let (target, is_indirect) = (SymbolId(0), code == IFUNC);
                symbol.kind =
                    SymbolKind::Alias(Alias { target, addend: 0, is_function, is_indirect });
                Ok(())
            }
        }
    }

    /// Gives them what needs constants.
    pub(super) fn define_symbols(
        &self,
        declared: &[Declared<'_, 'a>],
        builder: &mut ModuleBuilder<'a>,
    ) -> Result<()> {
        for &(record, name, id) in declared {
            let named = |error: Error| {
                Error::new(
                    error.location,
                    format!("in `@{}`: {}", String::from_utf8_lossy(name), error.message),
                )
            };
            let Some(id) = id else {
                self.read_list(record, name, builder).map_err(named)?;
                continue;
            };
            // While it is read, its address may be taken, which needs all but its contents.
            let stored = &mut builder.module.symbols[id.index()];
            let (kind, section) = (std::mem::take(&mut stored.kind), stored.section.take());
            let mut symbol = Symbol { name: stored.name.clone(), kind, section, ..*stored };
            self.define(record, &mut symbol, &mut builder.builder(&Nameless)).map_err(named)?;
            builder.module.symbols[id.index()] = symbol;
        }
        Ok(())
    }

    fn define(
        &self,
        record: &Record<'_>,
        symbol: &mut Symbol<'a>,
        b: &mut Builder<'_, '_>,
    ) -> Result<()> {
        let (scope, location) = (self.scope(), record.location);
        match symbol.kind {
            SymbolKind::Variable(Variable { ty, initializer: Some(_), .. }) => {
                let mut data = DataWriter::default();
                scope.data(record.get(4) - 1, (ty, 0), location, (b, &mut data))?;
                b.initialize(symbol, data, location)
            }
            SymbolKind::Alias(kind) => {
                let address = scope.value(record.get(4), location, b)?;
                b.alias(symbol, address, kind, location)
            }
            SymbolKind::Function(_) if record.get(16) != 0 => {
                let value = scope.value(record.get(16) - 1, location, b)?;
                b.personality(symbol, Operand { value, location, type_location: location })
            }
            _ => Ok(()),
        }
    }

    fn read_list(
        &self,
        record: &Record<'_>,
        name: &[u8],
        builder: &mut ModuleBuilder<'a>,
    ) -> Result<()> {
        let (mut b, at) = (builder.builder(&Nameless), record.location);
        // These speak only to the optimizer.
        if matches!(name, b"llvm.compiler.used" | b"llvm.global.annotations") {
            return Ok(());
        }
        let list = self.scope().value(record.get(4).wrapping_sub(1), at, &mut b)?;
        match name {
            b"llvm.global_ctors" => builder.module.constructors = b.structors(list, at)?,
            b"llvm.global_dtors" => builder.module.destructors = b.structors(list, at)?,
            b"llvm.used" => {
                b.listed_symbols(list, at)?.into_iter().for_each(|each| builder.retain(each))
            }
            _ => return unsupported(at, "the linkage `appending`"),
        }
        Ok(())
    }
}

fn common_parts<'a>(
    record: &Record<'_>,
    sections: &[Vec<u8>],
    comdats: usize,
) -> Result<Symbol<'a>> {
    use TlsModel::*;
    let (fields, location) = (Fields::of(record.code), record.location);
    if record.get(fields.dll_storage) != 0 || record.get(fields.partition_size) != 0 {
        return unsupported(location, "DLL storage, or a partition,");
    }
    let section = record
        .get(fields.section)
        .checked_sub(1)
        .map(|number| numbered(sections, number, location));
    let section = section.transpose()?.filter(|name| !name.is_empty());
    let comdat = record.get(fields.comdat);
    if comdat > comdats as u64 || section.is_some_and(|name| name.contains(&0)) {
        return damaged(location, "a symbol's section or comdat is malformed");
    }
    let linkage = linkage(record.get(Fields::LINKAGE), location)?;
    let visibilities = [Visibility::Default, Visibility::Hidden, Visibility::Protected];
    let visibility = *numbered(&visibilities, record.get(fields.visibility), location)?;
    let kinds = [UnnamedAddr::No, UnnamedAddr::Global, UnnamedAddr::Local];
    let models =
        [None, Some(GeneralDynamic), Some(LocalDynamic), Some(InitialExec), Some(LocalExec)];
    Ok(Symbol {
        location,
        linkage,
        visibility,
        dso_local: record.get(fields.dso_local) != 0
            || linkage.is_local()
            || visibility != Visibility::Default && linkage != Linkage::ExternWeak,
        unnamed_addr: *numbered(&kinds, record.get(fields.unnamed_addr), location)?,
        tls: *numbered(&models, record.get(fields.tls), location)?,
        section: section.map(|name| name.clone().into()),
        comdat: comdat.checked_sub(1).map(|index| ComdatId(index as u32)),
        ..Symbol::default()
    })
}
