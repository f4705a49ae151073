//! The simulated address space: nothing, code, constants, variables, the heap, and the stack.

use std::ops::Range;

/// The most that a program can have, with its heap and its stack.
pub(super) const MOST_BYTES: u64 = 1 << 30;
const HEAP_BYTES: u64 = 256 << 20;
const STACK_BYTES: u64 = 8 << 20;
const BLOCK_ALIGN: u64 = 16;

pub(super) struct Region {
    pub start: u64,
    pub bytes: Vec<u8>,
    /// Below these addresses, it cannot be read and cannot be written.
    pub readable_from: u64,
    pub writable_from: u64,
}

pub(super) struct Memory {
    regions: Vec<Region>,
    is_big_endian: bool,
    free_heap: Range<u64>,
    stack: Range<u64>,
}

impl Memory {
    /// Zeroed memory for data that lies in this range, if the address space has room.
    pub fn new(
        data: Range<u64>,
        writable_from: u64,
        pointer_bits: u32,
        is_big_endian: bool,
    ) -> Option<Self> {
        let space = (1 << pointer_bits.min(63)) - BLOCK_ALIGN;
        let heap = data.end.checked_next_multiple_of(BLOCK_ALIGN)?;
        let spare = MOST_BYTES.min(space).checked_sub(heap)?.min(HEAP_BYTES + STACK_BYTES);
        let whole = Region {
            start: 0,
            bytes: vec![0; (heap + spare) as usize],
            readable_from: data.start,
            writable_from,
        };
        let stack = heap + spare - STACK_BYTES.min(spare / 2)..heap + spare;
        Some(Self { regions: vec![whole], is_big_endian, free_heap: heap..stack.start, stack })
    }

    /// That of a linked program, which has no heap and may put its stack anywhere.
    pub fn of(regions: Vec<Region>, stack_top: u64, is_big_endian: bool) -> Self {
        Self { regions, is_big_endian, free_heap: 0..0, stack: 0..stack_top }
    }

    /// For the linker, which may write anywhere.
    pub fn whole(&mut self) -> &mut [u8] {
        &mut self.regions[0].bytes
    }

    pub fn stack(&self) -> Range<u64> {
        self.stack.clone()
    }

    /// A new block, which is never reused; or 0 if the heap is full.
    pub fn allocate(&mut self, size: u64) -> u64 {
        let start = self.free_heap.start;
        let size = size.max(1).checked_next_multiple_of(BLOCK_ALIGN);
        match size.filter(|&size| size <= self.free_heap.end - start) {
            Some(size) => std::mem::replace(&mut self.free_heap.start, start + size),
            None => 0,
        }
    }

    /// All that can be read from this address on.
    pub fn rest(&self, address: u64) -> Option<&[u8]> {
        let region = self
            .regions
            .iter()
            .find(|region| region.has(address) && address >= region.readable_from)?;
        Some(&region.bytes[(address - region.start) as usize..])
    }

    pub fn slice(&self, address: u64, size: u64) -> Option<&[u8]> {
        if size == 0 { Some(&[]) } else { self.rest(address)?.get(..usize::try_from(size).ok()?) }
    }

    pub fn slice_mut(&mut self, address: u64, size: u64) -> Option<&mut [u8]> {
        if size == 0 {
            return Some(&mut []);
        }
        let region = self
            .regions
            .iter_mut()
            .find(|region| region.has(address) && address >= region.writable_from)?;
        region.bytes[(address - region.start) as usize..].get_mut(..usize::try_from(size).ok()?)
    }

    pub fn read(&self, address: u64, size: u32) -> Option<u128> {
        let bytes = self.slice(address, size.into())?.iter();
        let append = |number: u128, &byte: &u8| number << 8 | u128::from(byte);
        Some(if self.is_big_endian { bytes.fold(0, append) } else { bytes.rev().fold(0, append) })
    }

    pub fn write(&mut self, address: u64, size: u32, value: u128) -> Option<()> {
        let is_big_endian = self.is_big_endian;
        let place = self.slice_mut(address, size.into())?;
        place.copy_from_slice(&value.to_le_bytes()[..size as usize]);
        if is_big_endian {
            place.reverse();
        }
        Some(())
    }
}

impl Region {
    fn has(&self, address: u64) -> bool {
        address.wrapping_sub(self.start) < self.bytes.len() as u64
    }
}
