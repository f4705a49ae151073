//! What the reader accepts. Beyond these it refuses at once, with a located error.

/// Bytes of IR text: offsets are 32 bits.
pub const MAX_TEXT_BYTES: usize = 1 << 31;
/// Depth to which types and constants nest, counting named types.
pub const MAX_NESTING: u32 = 128;
/// Bits in an integer type.
pub const MAX_INT_BITS: u32 = 4096;
/// Lanes in a vector type.
pub const MAX_VECTOR_LANES: u32 = 1024;
/// The highest address space.
pub const MAX_ADDRESS_SPACE: u32 = 65535;
/// Scalars and vector lanes in an array or struct that is used as a value, not only in memory.
pub const MAX_AGGREGATE_SCALARS: u64 = 4096;
/// Bytes in a type.
pub const MAX_TYPE_BYTES: u64 = 1 << 60;
/// Bytes in a global variable that the module defines.
pub const MAX_DATA_BYTES: u64 = (1 << 31) - 1;
/// An alignment, in bytes.
pub const MAX_ALIGN: u64 = 1 << 30;
