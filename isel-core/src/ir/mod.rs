//! Builds IR in memory, so that a front end need not print text.
//!
//! No method here fails. A [`Compiler`](crate::Compiler) checks the module as it checks text, and
//! its error names the line of Rust that made the mistake.

mod body;
mod replay;

pub use body::{Block, Body};
pub use isel_ir::{BinaryOp, CastOp, FloatPredicate, IntPredicate};

use std::sync::atomic::{AtomicU64, Ordering};

/// The type of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Type {
    /// The result of a function that has none.
    Void,
    /// The result of a comparison, and C's `bool`.
    I1,
    I8,
    I16,
    I32,
    I64,
    I128,
    F32,
    F64,
    Ptr,
}

/// A function or a variable of one [`Module`]. As a [`Value`], it is its address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symbol(Handle);

/// A constant, which serves anywhere, or what one [`Body`] has computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value(ValueKind);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum ValueKind {
    Number(Type, i128),
    Address(Symbol),
    Argument(Handle),
    Result(Handle),
}

/// An index, and the module or the body that it belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Handle {
    owner: u64,
    index: usize,
}

fn new_owner() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Value {
    /// An integer, cut to the width of its type. A [`Type::Ptr`] can only be 0.
    pub fn int(ty: Type, number: i128) -> Self {
        Self(ValueKind::Number(ty, number))
    }

    pub fn f32(number: f32) -> Self {
        Self(ValueKind::Number(Type::F32, number.to_bits().into()))
    }

    pub fn f64(number: f64) -> Self {
        Self(ValueKind::Number(Type::F64, number.to_bits().into()))
    }
}

impl From<Symbol> for Value {
    fn from(symbol: Symbol) -> Self {
        Self(ValueKind::Address(symbol))
    }
}

#[derive(Debug)]
enum Contents {
    Function { parameters: Vec<Type>, result: Type, is_variadic: bool },
    Data { bytes: Vec<u8>, is_constant: bool },
}

#[derive(Debug)]
struct Declaration {
    name: String,
    contents: Contents,
    site: isel_ir::Location,
    body: Option<body::Steps>,
}

/// Functions and variables. Give a reference to it to a [`Compiler`](crate::Compiler).
#[derive(Debug)]
pub struct Module {
    owner: u64,
    declarations: Vec<Declaration>,
    /// Where each method was called. A location in this IR is an index here.
    sites: Vec<&'static std::panic::Location<'static>>,
    /// Bodies that were given for what cannot have one, and why not.
    strays: Vec<(isel_ir::Error, Option<body::Steps>)>,
}

impl Default for Module {
    fn default() -> Self {
        Self::new()
    }
}

impl Module {
    pub fn new() -> Self {
        Self { owner: new_owner(), declarations: Vec::new(), sites: Vec::new(), strays: Vec::new() }
    }

    /// A function with C's calling convention. Unless you [`define`](Self::define) it, it is another
    /// object's, or one of LLVM's intrinsics. An `I8` or an `I16` is passed unextended, so pass C an `I32`.
    #[track_caller]
    pub fn function(&mut self, name: &str, parameters: &[Type], result: Type) -> Symbol {
        self.declare(
            name,
            Contents::Function { parameters: parameters.into(), result, is_variadic: false },
        )
    }

    /// A function that takes any further arguments, as `printf` does.
    #[track_caller]
    pub fn variadic_function(&mut self, name: &str, parameters: &[Type], result: Type) -> Symbol {
        self.declare(
            name,
            Contents::Function { parameters: parameters.into(), result, is_variadic: true },
        )
    }

    /// A variable that starts with these bytes. It is aligned for any type.
    #[track_caller]
    pub fn variable(&mut self, name: &str, bytes: &[u8]) -> Symbol {
        self.declare(name, Contents::Data { bytes: bytes.into(), is_constant: false })
    }

    /// The same in memory that cannot be written.
    #[track_caller]
    pub fn constant(&mut self, name: &str, bytes: &[u8]) -> Symbol {
        self.declare(name, Contents::Data { bytes: bytes.into(), is_constant: true })
    }

    /// Starts a function's body, in its first block.
    #[track_caller]
    pub fn define(&mut self, function: Symbol) -> Body<'_> {
        let site = note_site(&mut self.sites);
        let declaration =
            self.declarations.get_mut(function.0.index).filter(|_| function.0.owner == self.owner);
        let mistake = match declaration {
            Some(Declaration {
                contents: Contents::Function { .. }, body: body @ None, ..
            }) => {
                return Body::new(body, &mut self.sites, site);
            }
            Some(Declaration { body: Some(_), .. }) => "this function has a body already",
            Some(_) => "a variable cannot have a body",
            None => "this symbol is another module's",
        };
        let stray = self.strays.push_mut((isel_ir::Error::new(site, mistake), None));
        Body::new(&mut stray.1, &mut self.sites, site)
    }

    #[track_caller]
    fn declare(&mut self, name: &str, contents: Contents) -> Symbol {
        let site = note_site(&mut self.sites);
        self.declarations.push(Declaration { name: name.into(), contents, site, body: None });
        Symbol(Handle { owner: self.owner, index: self.declarations.len() - 1 })
    }

    /// The call that a location in this IR stands for.
    pub(crate) fn site(&self, location: usize) -> Option<&'static std::panic::Location<'static>> {
        self.sites.get(location).copied()
    }
}

#[track_caller]
fn note_site(sites: &mut Vec<&'static std::panic::Location<'static>>) -> isel_ir::Location {
    sites.push(std::panic::Location::caller());
    sites.len() as u32 - 1
}

/// IR in any of its forms: a reference to a [`Module`], or the bytes of text or of bitcode.
pub trait Input {
    #[doc(hidden)]
    fn source(&self) -> Source<'_>;
}

#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Source<'a> {
    /// Empty for a module that was built.
    pub(crate) bytes: &'a [u8],
    pub(crate) built: Option<&'a Module>,
}

impl<'a> Source<'a> {
    pub fn of(bytes: &'a [u8]) -> Self {
        Self { bytes, built: None }
    }

    pub(crate) fn read(
        self,
        layout: &isel_ir::DataLayout,
    ) -> Result<(isel_ir::Module<'a>, Box<dyn isel_ir::Bodies + 'a>), isel_ir::Error> {
        match self.built {
            Some(module) => {
                Ok((replay::outline(module, layout)?, Box::new(replay::Bodies(module))))
            }
            None => isel_ir::read(self.bytes, layout),
        }
    }
}

impl<T: AsRef<[u8]>> Input for T {
    fn source(&self) -> Source<'_> {
        Source::of(self.as_ref())
    }
}

impl Input for &Module {
    fn source(&self) -> Source<'_> {
        Source { bytes: &[], built: Some(self) }
    }
}
