//! Prints tables as Rust items, for a module that imports everything from `isel_tables`.
//!
//! The time that rustc takes follows the number of expressions, so a value that recurs is printed
//! once, as a constant. A description's names only ever appear inside string literals.

mod tables;

use isel_tables::Tables;
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};
use rustc_hash::FxHashMap;
use std::any::TypeId;

/// A value gets a name if that spares this many expressions, which cost rustc as much as an item.
const WORTH_A_NAME: usize = 30;
/// So does a value with this many: rustc is slow on a large item, and reuses those that are unchanged.
const LONG: usize = 250;

pub(crate) fn items(tables: &Tables, files: &[(String, String)]) -> Vec<TokenStream> {
    let mut printer = Printer::default();
    tables.print(&mut printer);
    let mut items = printer.finish();
    let files = files.iter().map(|(name, text)| quote!((#name, #text)));
    items.push(quote!(pub static SOURCES: &[(&str, &str)] = &[#(#files),*];));
    items
}

/// A type's path, and what follows it for a variant.
type Path = [&'static str; 2];

/// A value, less its parts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Form {
    Signed(i64),
    Unsigned(u128),
    Text(&'static str),
    Path(Path),
    Tuple(Path),
    Struct(Path, &'static [&'static str]),
    Array,
    Slice,
    Reference,
}

struct Value {
    ty: fn() -> String,
    form: Form,
    parts: Vec<usize>,
    /// How often it is a part of another.
    uses: usize,
}

#[derive(Default)]
struct Printer {
    /// Each distinct value, after its parts.
    values: Vec<Value>,
    numbers: FxHashMap<(TypeId, Form, Vec<usize>), usize>,
}

impl Printer {
    /// The number of a value, which equal ones share.
    fn value<T: Print>(&mut self, form: Form, parts: &[usize]) -> usize {
        self.number(TypeId::of::<T>(), T::ty, form, parts)
    }

    fn number(&mut self, id: TypeId, ty: fn() -> String, form: Form, parts: &[usize]) -> usize {
        *self.numbers.entry((id, form, parts.into())).or_insert_with(|| {
            parts.iter().for_each(|&part| self.values[part].uses += 1);
            self.values.push(Value { ty, form, parts: parts.into(), uses: 0 });
            self.values.len() - 1
        })
    }

    /// The constants, and the last value as `TABLES`.
    fn finish(self) -> Vec<TokenStream> {
        let (mut items, mut spelled) = (Vec::new(), Vec::<(TokenStream, usize)>::new());
        let mut paths = FxHashMap::default();
        let mut path = |path: Path| {
            let tokens = || path.concat().parse::<TokenStream>().expect("it is a path");
            paths.entry(path).or_insert_with(tokens).clone()
        };
        for value in &self.values {
            let parts = value.parts.iter().map(|&part| &spelled[part].0);
            let tokens = match value.form {
                Form::Signed(number) => Literal::i64_unsuffixed(number).into_token_stream(),
                Form::Unsigned(number) => Literal::u128_unsuffixed(number).into_token_stream(),
                Form::Text(text) => text.into_token_stream(),
                Form::Path(name) => path(name),
                Form::Tuple(name) => {
                    let name = path(name);
                    quote!(#name(#(#parts),*))
                }
                Form::Struct(name, fields) => {
                    let (name, fields) =
                        (path(name), fields.iter().map(|&field| path([field, ""])));
                    quote!(#name { #(#fields: #parts),* })
                }
                Form::Array => quote!([#(#parts),*]),
                Form::Slice => quote!(&[#(#parts),*]),
                Form::Reference => quote!(& #(#parts)*),
            };
            let size = 1 + value.parts.iter().map(|&part| spelled[part].1).sum::<usize>();
            if value.uses > 0 && (value.uses - 1) * (size - 1) <= WORTH_A_NAME && size <= LONG {
                spelled.push((tokens, size));
                continue;
            }
            let ty: syn::Type = syn::parse_str(&(value.ty)()).expect("it is a type");
            let name = format_ident!("V{}", items.len() + 1);
            items.push(match value.uses {
                0 => quote!(pub static TABLES: #ty = #tokens;),
                _ => quote!(const #name: #ty = #tokens;),
            });
            spelled.push((name.into_token_stream(), 1));
        }
        items
    }
}

trait Print: 'static {
    fn ty() -> String;
    fn print(&self, out: &mut Printer) -> usize;
}

macro_rules! print_literals {
    ($($ty:ty),* => $form:expr) => {$(
        impl Print for $ty {
            fn ty() -> String {
                stringify!($ty).replace("'static ", "")
            }

            fn print(&self, out: &mut Printer) -> usize {
                out.value::<Self>($form((*self).into()), &[])
            }
        }
    )*};
}
print_literals!(u8, u16, u32, u64, u128 => Form::Unsigned);
print_literals!(i8, i16, i32, i64 => Form::Signed);
print_literals!(&'static str => Form::Text);
print_literals!(bool => |truth| Form::Path([if truth { "true" } else { "false" }, ""]));

impl<T: Print> Print for &'static [T] {
    fn ty() -> String {
        format!("&[{}]", T::ty())
    }

    fn print(&self, out: &mut Printer) -> usize {
        let parts: Vec<_> = self.iter().map(|item| item.print(out)).collect();
        out.value::<Self>(Form::Slice, &parts)
    }
}

impl<T: Print, const N: usize> Print for [T; N] {
    fn ty() -> String {
        format!("[{}; {N}]", T::ty())
    }

    fn print(&self, out: &mut Printer) -> usize {
        let parts = self.each_ref().map(|item| item.print(out));
        out.value::<Self>(Form::Array, &parts)
    }
}

impl<T: Print> Print for &'static T {
    fn ty() -> String {
        format!("&{}", T::ty())
    }

    fn print(&self, out: &mut Printer) -> usize {
        let target = T::print(self, out);
        out.value::<Self>(Form::Reference, &[target])
    }
}

impl<T: Print> Print for Option<T> {
    fn ty() -> String {
        format!("Option<{}>", T::ty())
    }

    fn print(&self, out: &mut Printer) -> usize {
        match self.as_ref().map(|value| value.print(out)) {
            Some(part) => out.value::<Self>(Form::Tuple(["Some", ""]), &[part]),
            None => out.value::<Self>(Form::Path(["None", ""]), &[]),
        }
    }
}

impl<A: Print, B: Print> Print for (A, B) {
    fn ty() -> String {
        format!("({}, {})", A::ty(), B::ty())
    }

    fn print(&self, out: &mut Printer) -> usize {
        let parts = [self.0.print(out), self.1.print(out)];
        out.value::<Self>(Form::Tuple(["", ""]), &parts)
    }
}
