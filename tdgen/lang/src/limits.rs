//! The sizes past which input is refused, so that a mistake ends in a located error rather than
//! in a hang or a crash. docs/tablegen.md lists them for users.

/// Files open at once through `include`.
pub(crate) const INCLUDE_DEPTH: usize = 200;
/// Bytes of source, counting a file each time that it is included.
pub(crate) const SOURCE_BYTES: usize = 1 << 30;
/// Levels of nesting in the text, and in a computed value.
pub(crate) const NESTING: usize = 4_000;
/// Levels of evaluation in progress: operators, field references and class values.
pub(crate) const EVALUATION_DEPTH: u32 = 50_000;
/// The `N` of `bits<N>`.
pub(crate) const BITS_WIDTH: usize = 65_535;
/// Elements of one list, range or dag.
pub(crate) const LIST_LENGTH: usize = 1 << 22;
/// Bytes in one string.
pub(crate) const STRING_BYTES: usize = 1 << 26;
/// Defs in all.
pub(crate) const DEFS: usize = 2_000_000;
/// Steps in all: turns of loops, class values, and the reading of long strings and lists.
pub(crate) const ITERATIONS: u64 = 1 << 25;
/// Bytes in each of the arenas that hold computed values.
pub(crate) const ARENA_BYTES: usize = 384 << 20;
/// The evaluator's stack: enough for the depths above in an unoptimized build.
pub(crate) const STACK_BYTES: usize = 1 << 29;
/// Parts of one value, counting a shared part each time that it occurs.
pub(crate) const VALUE_PARTS: u32 = 1 << 28;
/// What a smaller file counts as, which bounds the number of includes.
pub(crate) const SMALLEST_FILE_BYTES: usize = 4096;
/// Errors reported before a load gives up.
pub(crate) const ERRORS: usize = 100;
