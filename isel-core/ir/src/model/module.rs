//! A module: its symbols, with their data and signatures.

use super::*;
use crate::{Error, Location};
use std::borrow::Cow;
use std::ops::Index;

id! {
    /// Indexes [`Module::symbols`].
    SymbolId
}
id! {
    /// Indexes [`Module::comdats`].
    ComdatId
}
id! {
    /// Indexes [`Module::block_addresses`].
    BlockAddressId
}

/// Supplies a module's function bodies, to any number of threads at once.
pub trait Bodies: Sync {
    /// Builds the body of `symbol`, a function that has one, in `function`.
    fn read(
        &self,
        module: &Module<'_>,
        symbol: SymbolId,
        function: &mut Function,
    ) -> Result<(), Error>;

    /// About how many bytes the body would take as text.
    fn size(&self, symbol: SymbolId) -> usize;
}

/// Everything but the function bodies.
#[derive(Debug, Default)]
pub struct Module<'a> {
    pub source_filename: Option<Cow<'a, [u8]>>,
    pub triple: Option<Cow<'a, str>>,
    /// The lines of top-level assembly.
    pub assembly: Vec<(Location, Cow<'a, [u8]>)>,
    /// The module's own layout, or else the default one.
    pub layout: DataLayout,
    /// Where the module states its layout, if it does.
    pub layout_location: Option<Location>,
    /// Variables, functions and aliases, in the order of the input. The lists that LLVM keeps in
    /// variables, such as `llvm.used`, are not here.
    pub symbols: Vec<Symbol<'a>>,
    pub comdats: Vec<Comdat<'a>>,
    pub attribute_sets: Vec<FnAttrs<'a>>,
    /// Every block whose address is taken, in data or in any body.
    pub block_addresses: Vec<BlockAddress>,
    /// `llvm.global_ctors`, in the order of the input.
    pub constructors: Vec<Structor>,
    /// `llvm.global_dtors`, in the order of the input.
    pub destructors: Vec<Structor>,
    /// `!llvm.module.flags`
    pub flags: Vec<ModuleFlag<'a>>,
    /// From named metadata that ends in `.annotations`. Older clangs mark kernels so.
    pub annotations: Vec<Annotation<'a>>,
    pub debug: DebugInfo<'a>,
    /// Those outside function bodies.
    pub mentions: Vec<Mention>,
    pub(crate) type_table: TypeTable,
}

impl<'a> Module<'a> {
    /// For the types in symbols and signatures.
    pub fn types(&self) -> Types<'_> {
        Types { layout: &self.layout, module: &self.type_table, local: &self.type_table }
    }

    /// For the types in `function`, and those of [`Self::types`].
    pub fn types_in<'b>(&'b self, function: &'b Function) -> Types<'b> {
        Types { local: &function.type_table, ..self.types() }
    }

    pub fn symbol_ids(&self) -> impl ExactSizeIterator<Item = SymbolId> + use<> {
        (0..self.symbols.len() as u32).map(SymbolId)
    }

    /// The functions to compile, in the order of the input.
    pub fn defined_functions(&self) -> impl Iterator<Item = SymbolId> {
        self.symbol_ids().filter(|&id| self[id].is_definition() && self[id].function().is_some())
    }

    /// The integer value of a module flag, such as `PIC Level` or `PIE Level`.
    pub fn int_flag(&self, key: &str) -> Option<u64> {
        match self.flags.iter().find(|flag| flag.key == key)?.value {
            FlagValue::Int(value) => Some(value),
            _ => None,
        }
    }

    /// A call's string attributes: its own, then its callee's.
    pub fn call_attributes<'b>(
        &'b self,
        function: &'b Function,
        call: &Call,
    ) -> impl Iterator<Item = &'b StringAttr<'a>> {
        let (start, end) = call.own_attributes;
        let own: &[StringAttr<'a>] = &function.call_attributes[start as usize..end as usize];
        own.iter()
            .chain(&self[call.group].strings)
            .chain(&self[self.callee_attributes(call)].strings)
    }

    /// Empty unless the call is to a function by its name.
    pub fn callee_attributes(&self, call: &Call) -> AttrsId {
        match call.callee {
            Callee::Direct(symbol) => {
                self[symbol].function().map(|header| header.attrs).unwrap_or_default()
            }
            _ => AttrsId::default(),
        }
    }
}

impl<'a> Index<SymbolId> for Module<'a> {
    type Output = Symbol<'a>;
    #[inline]
    fn index(&self, id: SymbolId) -> &Symbol<'a> {
        &self.symbols[id.index()]
    }
}

impl<'a> Index<AttrsId> for Module<'a> {
    type Output = FnAttrs<'a>;
    #[inline]
    fn index(&self, id: AttrsId) -> &FnAttrs<'a> {
        &self.attribute_sets[id.index()]
    }
}

#[derive(Debug, Default)]
pub struct Symbol<'a> {
    /// Unescaped, without the `@`; not empty and free of NUL. A leading `\x01` is kept.
    pub name: Cow<'a, [u8]>,
    /// `@0`, not `@"0"`: the name is the digits, and another symbol may have the same.
    pub numbered: bool,
    pub location: Location,
    pub kind: SymbolKind,
    pub linkage: Linkage,
    pub visibility: Visibility,
    /// Written, or implied by the linkage or the visibility.
    pub dso_local: bool,
    pub unnamed_addr: UnnamedAddr,
    pub tls: Option<TlsModel>,
    pub address_space: u32,
    pub section: Option<Cow<'a, [u8]>>,
    pub comdat: Option<ComdatId>,
    /// As written, or else LLVM's default for a variable, and one byte for a function or an alias.
    pub align: Align,
    /// The allocated bytes of a variable's or an alias's value; 0 if it has no size.
    pub size: u64,
    /// `llvm.used` lists it, so the linker must keep it.
    pub is_retained: bool,
    /// Whether its own `code_model` is a large one, if it has one.
    pub is_large: Option<bool>,
}

impl Symbol<'_> {
    /// Whether to emit it. Not so for `available_externally`, or the section `llvm.metadata`.
    pub fn is_definition(&self) -> bool {
        let has_contents = match &self.kind {
            SymbolKind::Variable(variable) => variable.initializer.is_some(),
            SymbolKind::Function(header) => header.has_body,
            SymbolKind::Alias(_) => true,
        };
        has_contents
            && self.linkage != Linkage::AvailableExternally
            && self.section.as_deref() != Some(b"llvm.metadata")
    }

    #[inline]
    pub fn function(&self) -> Option<&FunctionHeader> {
        match &self.kind {
            SymbolKind::Function(header) => Some(header),
            _ => None,
        }
    }
}

#[derive(Debug)]
pub enum SymbolKind {
    Variable(Variable),
    Function(FunctionHeader),
    Alias(Alias),
}

impl Default for SymbolKind {
    fn default() -> Self {
        Self::Variable(Variable::default())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Linkage {
    #[default]
    External,
    ExternWeak,
    AvailableExternally,
    Internal,
    Private,
    LinkOnce,
    LinkOnceOdr,
    Weak,
    WeakOdr,
    Common,
}

impl Linkage {
    pub fn is_local(self) -> bool {
        matches!(self, Self::Internal | Self::Private)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Visibility {
    #[default]
    Default,
    Hidden,
    Protected,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum UnnamedAddr {
    #[default]
    No,
    Local,
    Global,
}

/// From the most general to the most specific.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TlsModel {
    GeneralDynamic,
    LocalDynamic,
    InitialExec,
    LocalExec,
}

#[derive(Debug, Default)]
pub struct Variable {
    pub ty: Type,
    pub constant: bool,
    pub attrs: AttrsId,
    /// `None` in a declaration.
    pub initializer: Option<Initializer>,
}

/// Another name for `target + addend`. The target is a definition, and not itself an alias.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alias {
    pub target: SymbolId,
    pub addend: i64,
    /// Its own type is a function's, whatever the target is.
    pub is_function: bool,
    /// An `ifunc`: the loader calls the target, and the result is this symbol's address.
    pub is_indirect: bool,
}

/// A variable's contents, in the target's byte order. Padding and `undef` are zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Initializer {
    /// In address order. None is empty, and together they are [`Symbol::size`] bytes long.
    pub pieces: Vec<Piece>,
}

impl Initializer {
    pub fn is_zero(&self) -> bool {
        self.pieces.iter().all(|piece| matches!(piece, Piece::Zeros(_)))
    }

    pub fn relocations(&self) -> impl Iterator<Item = &Relocation> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Relocation(relocation) => Some(relocation),
            _ => None,
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    /// Not all zero.
    Bytes(Vec<u8>),
    Zeros(u64),
    Relocation(Relocation),
}

/// `size` bytes that hold `target - minus + addend`, truncated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relocation {
    /// From the start of the variable.
    pub offset: u64,
    /// 1, 2, 4 or 8.
    pub size: u8,
    pub target: Address,
    pub minus: Option<Address>,
    pub addend: i64,
    /// The address space that an `addrspacecast` converts the target to.
    pub cast_to: Option<u32>,
    /// Any code that behaves as the target does will do for it.
    pub is_local_equivalent: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Address {
    Symbol(SymbolId),
    Block(BlockAddressId),
}

/// `blockaddress(@function, %label)`. [`Block::address`] tells which block it is.
#[derive(Clone, Copy, Debug)]
pub struct BlockAddress {
    /// A function that the module defines.
    pub function: SymbolId,
    /// Of the label, where it is first used.
    pub location: Location,
}

#[derive(Clone, Debug, Default)]
pub struct FunctionHeader {
    pub signature: Signature,
    pub attrs: AttrsId,
    /// For `llvm.memcpy.p0.p0.i64`, `memcpy`: no prefix, and nothing from the first type suffix on.
    /// An intrinsic that is not overloaded may have such a suffix too, so try the full name first.
    pub intrinsic: Option<String>,
    pub has_body: bool,
    /// The routine that reads its table of exception handlers.
    pub personality: Option<SymbolId>,
}

#[derive(Clone, Debug, Default)]
pub struct Signature {
    pub conv: CallConv,
    pub result: Type,
    pub result_attrs: ParamAttrs,
    pub params: Vec<Param>,
    pub variadic: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Param {
    pub ty: Type,
    pub attrs: ParamAttrs,
    /// Of the parameter's name, or of its type if it has none.
    pub location: Location,
}

#[derive(Debug)]
pub struct Comdat<'a> {
    pub name: Cow<'a, [u8]>,
    pub selection: ComdatSelection,
    pub location: Location,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ComdatSelection {
    Any,
    ExactMatch,
    Largest,
    NoDeduplicate,
    SameSize,
}

/// A constructor or a destructor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Structor {
    pub priority: u32,
    pub function: SymbolId,
    /// It runs only if the linker keeps this symbol.
    pub key: Option<SymbolId>,
}

#[derive(Debug)]
pub struct ModuleFlag<'a> {
    pub key: Cow<'a, str>,
    pub value: FlagValue<'a>,
    pub location: Location,
}

#[derive(Debug, PartialEq, Eq)]
pub enum FlagValue<'a> {
    Int(u64),
    String(Cow<'a, str>),
    Other,
}

/// `!{ptr @symbol, !"key", i32 value}`
#[derive(Debug, PartialEq, Eq)]
pub struct Annotation<'a> {
    pub symbol: SymbolId,
    pub key: Cow<'a, str>,
    /// 1 for a value that is no number.
    pub value: u64,
    pub location: Location,
}
