//! [`target!`] does what `tdgen::Build::run` and `isel_core::include_target!` do together.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use std::path::Path;
use syn::parse::Parser;
use syn::{Error, LitStr};
use tdgen::{Build, Diagnostic, Outcome};

/// Defines `pub static TARGET: isel_core::Target`. Each mistake in the description is an error.
///
/// | Argument | Meaning |
/// |---|---|
/// | `file = "Toy.td"` | The description |
/// | `text = r#"..."#` | The description itself, in place of `file` |
/// | `include_dir = "td"` | A folder in which to seek included files; there may be several |
/// | `allow_holes` | Accept a description that cannot yet compile every operation |
/// | `encoder = path` | The function that makes the description's external encoder |
///
/// Paths start at the folder of the Rust file, which is also searched for included files.
#[proc_macro]
pub fn target(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand(input.into()).unwrap_or_else(Error::into_compile_error).into()
}

fn expand(input: TokenStream) -> syn::Result<TokenStream> {
    let caller = proc_macro::Span::call_site().local_file().unwrap_or_default();
    let folder = caller.parent().unwrap_or(Path::new(""));
    let (mut root, mut dirs, mut allow_holes) = (None, Vec::new(), false);
    let mut encoder = quote!(None);
    let arguments = syn::meta::parser(|meta| {
        let string = || meta.value()?.parse::<LitStr>();
        match meta.path.require_ident()?.to_string().as_str() {
            "file" | "text" if root.is_some() => {
                return Err(meta.error("there is already a `file` or a `text`"));
            }
            "file" => root = string().map(|it| Some((Build::new(folder.join(it.value())), it)))?,
            "text" => root = string().map(|it| Some((inline(&caller, &it), it)))?,
            "include_dir" => dirs.push(folder.join(string()?.value())),
            "allow_holes" => allow_holes = true,
            "encoder" => encoder = meta.value()?.parse().map(|it: syn::Path| quote!(Some(#it)))?,
            _ => {
                let known = "`file`, `text`, `include_dir`, `allow_holes` or `encoder`";
                return Err(meta.error(format!("expected {known}")));
            }
        }
        Ok(())
    });
    arguments.parse2(input)?;
    let missing = || Error::new(Span::call_site(), "expected `file = \"...\"` or `text = \"...\"`");
    let (build, literal) = root.ok_or_else(missing)?;
    dirs.push(folder.into());
    let build = dirs.into_iter().fold(build, Build::include_dir).allow_holes(allow_holes);
    #[cfg(feature = "x86-audit")]
    let build = build.audit(isel_x86_support::audit);

    let outcome = build.compile();
    // A diagnostic shows its own place, so rustc need only point at the macro.
    let span = Span::from(literal.span().unwrap().start());
    let mut output: TokenStream =
        outcome.diagnostics().iter().map(|each| report(each, &outcome, span)).collect();
    if !outcome.has_errors() {
        let tables = build.rust(&outcome).map_err(|it| Error::new(span, it))?;
        let read = outcome.sources().files_read().into_iter();
        let paths = read.filter_map(|path| Some(path.canonicalize().ok()?.to_str()?.to_owned()));
        output.extend(quote! {
            ::isel_core::include_target!(@with #encoder, #(#tables)*);
            // So that cargo expands the macro again when one of them changes.
            #(const _: &[u8] = include_bytes!(#paths);)*
        });
    }
    Ok(output)
}

/// A description whose lines have the numbers that they have in the Rust file.
fn inline(caller: &Path, text: &LitStr) -> Build {
    let lines_before = "\n".repeat(text.span().unwrap().line().saturating_sub(1));
    Build::from_text(caller.to_string_lossy(), lines_before + &text.value())
}

fn report(diagnostic: &Diagnostic, outcome: &Outcome, span: Span) -> TokenStream {
    let rendered = diagnostic.render(outcome.sources());
    // rustc prints the level itself.
    let message = rendered.trim_start_matches(char::is_alphabetic).trim_end();
    if diagnostic.is_error() {
        return quote_spanned!(span=> compile_error!(#message););
    }
    // This is the only warning that a macro can cause.
    quote_spanned! {span=>
        const _: () = {
            #[deprecated(note = #message)]
            struct Description;
            _ = Description;
        };
    }
}
