//! The keyword of each attribute that LLVM has, and what it means for the code.

use crate::{FnFlags, ParamFlags};
use rustc_hash::FxHashMap;

pub(crate) enum ParamAttr {
    Flag(ParamFlags),
    Align,
    StackAlign,
    /// A promise to the optimizer, with no bearing on the code.
    Ignored,
}

#[inline]
pub(crate) fn param_attr(word: &[u8]) -> Option<ParamAttr> {
    use ParamAttr::*;
    Some(match word {
        b"zeroext" => Flag(ParamFlags::ZEROEXT),
        b"signext" => Flag(ParamFlags::SIGNEXT),
        b"inreg" => Flag(ParamFlags::INREG),
        b"byval" => Flag(ParamFlags::BYVAL),
        b"sret" => Flag(ParamFlags::SRET),
        b"nest" => Flag(ParamFlags::NEST),
        b"returned" => Flag(ParamFlags::RETURNED),
        b"inalloca" => Flag(ParamFlags::INALLOCA),
        b"preallocated" => Flag(ParamFlags::PREALLOCATED),
        b"swiftself" => Flag(ParamFlags::SWIFTSELF),
        b"swiftasync" => Flag(ParamFlags::SWIFTASYNC),
        b"swifterror" => Flag(ParamFlags::SWIFTERROR),
        b"byref" => Flag(ParamFlags::BYREF),
        b"align" => Align,
        b"alignstack" => StackAlign,
        b"noundef" | b"nonnull" | b"noalias" | b"nocapture" | b"captures" | b"nofree"
        | b"noext" | b"range" | b"readnone" | b"readonly" | b"writeonly" | b"writable"
        | b"immarg" => Ignored,
        b"allocalign" | b"allocptr" | b"elementtype" | b"initializes" | b"nofpclass" => Ignored,
        b"dereferenceable" | b"dereferenceable_or_null" => Ignored,
        b"dead_on_unwind" | b"dead_on_return" => Ignored,
        _ => return None,
    })
}

const IGNORED_FUNCTION_ATTRIBUTES: &str = "allockind allocsize alwaysinline argmemonly builtin \
    coro_elide_safe coro_only_destroy_when_complete disable_sanitizer_instrumentation \
    hybrid_patchable inaccessiblemem_or_argmemonly inaccessiblememonly inlinehint jumptable memory \
    mustprogress nocallback nocreateundeforpoison nodivergencesource nofree noinline nooutline \
    noprofile norecurse nosanitize_bounds nosanitize_coverage nosync optdebug optforfuzzing \
    presplitcoroutine readonly sanitize_address sanitize_alloc_token sanitize_hwaddress \
    sanitize_memory sanitize_memtag sanitize_numerical_stability sanitize_realtime \
    sanitize_realtime_blocking sanitize_thread sanitize_type skipprofile speculatable vscale_range \
    writeonly";

/// The flags that a function attribute sets, perhaps none; `None` if `word` is no such attribute.
pub(crate) fn function_attr(word: &[u8]) -> Option<FnFlags> {
    static KEYWORDS: std::sync::LazyLock<FxHashMap<Vec<u8>, FnFlags>> =
        std::sync::LazyLock::new(|| {
            let flags =
                FnFlags::all().iter_names().map(|(name, flag)| (name.to_lowercase().into(), flag));
            let ignored =
                IGNORED_FUNCTION_ATTRIBUTES.split(' ').map(|name| (name.into(), FnFlags::empty()));
            flags.chain(ignored).collect()
        });
    KEYWORDS.get(word).copied()
}
