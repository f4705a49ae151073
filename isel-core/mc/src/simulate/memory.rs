//! The simulated address space: nothing, code, constants, variables, the heap, and the stack.

use std::ops::Range;

/// The most that a program can have, with its heap and its stack.
const MOST_BYTES: u64 = 1 << 30;
const HEAP_BYTES: u64 = 256 << 20;
const STACK_BYTES: u64 = 8 << 20;
const BLOCK_ALIGN: u64 = 16;

pub(super) struct Memory {
    bytes: Vec<u8>,
    is_big_endian: bool,
    readable_from: u64,
    pub writable_from: u64,
    free_heap: Range<u64>,
}

impl Memory {
    /// Zeroed memory for data that lies in this range, if the address space has room.
    pub fn new(data: Range<u64>, pointer_bits: u32, is_big_endian: bool) -> Option<Self> {
        let space = (1 << pointer_bits.min(63)) - BLOCK_ALIGN;
        let heap = data.end.checked_next_multiple_of(BLOCK_ALIGN)?;
        let spare = MOST_BYTES.min(space).checked_sub(heap)?.min(HEAP_BYTES + STACK_BYTES);
        Some(Self {
            bytes: vec![0; (heap + spare) as usize],
            is_big_endian,
            readable_from: data.start,
            writable_from: data.start,
            free_heap: heap..heap + spare - STACK_BYTES.min(spare / 2),
        })
    }

    /// For the linker, which may write anywhere.
    pub fn whole(&mut self) -> &mut [u8] {
        &mut self.bytes
    }

    pub fn stack(&self) -> Range<u64> {
        self.free_heap.end..self.bytes.len() as u64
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
        self.bytes.get(usize::try_from(address).ok()?..).filter(|_| address >= self.readable_from)
    }

    pub fn slice(&self, address: u64, size: u64) -> Option<&[u8]> {
        if size == 0 { Some(&[]) } else { self.rest(address)?.get(..usize::try_from(size).ok()?) }
    }

    pub fn slice_mut(&mut self, address: u64, size: u64) -> Option<&mut [u8]> {
        if size == 0 {
            return Some(&mut []);
        }
        let rest = self.bytes.get_mut(usize::try_from(address).ok()?..)?;
        rest.get_mut(..usize::try_from(size).ok()?).filter(|_| address >= self.writable_from)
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
