//! A back end, as its crate hands it to users.

use isel_mc::encoder::NewEncoder;
use isel_tables::Tables;

/// A machine that code can be compiled for. A target's crate has one, named `TARGET`.
#[derive(Clone, Copy)]
pub struct Target {
    #[doc(hidden)]
    pub tables: &'static Tables,
    /// The names and texts of the description's files.
    #[doc(hidden)]
    pub sources: &'static [(&'static str, &'static str)],
    #[doc(hidden)]
    pub encoder: Option<NewEncoder>,
}

/// Defines `pub static TARGET: Target` from what the crate's build script made with `tdgen`.
///
/// A description that names an external encoder is included with
/// `include_target!(encoder = path::to::function)`, and what `Build::run_as("name")` made with
/// `include_target!("name")`.
#[macro_export]
macro_rules! include_target {
    () => {
        $crate::include_target!(@with None);
    };
    ($name:literal) => {
        $crate::include_target!(@with None, include!(concat!(env!("OUT_DIR"), "/", $name, ".rs")););
    };
    (encoder = $encoder:path) => {
        $crate::include_target!(@with Some($encoder));
    };
    (@with $encoder:expr) => {
        $crate::include_target!(@with $encoder, include!(concat!(env!("OUT_DIR"), "/tables.rs")););
    };
    (@with $encoder:expr, $($tables:tt)*) => {
        /// The back end that this crate describes.
        pub static TARGET: $crate::Target = {
            mod generated {
                use $crate::tables::*;
                $($tables)*
            }
            $crate::Target {
                tables: &generated::TABLES,
                sources: generated::SOURCES,
                encoder: $encoder,
            }
        };
    };
}

impl std::fmt::Debug for Target {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Target").field(&self.tables.name).finish()
    }
}
