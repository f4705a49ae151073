//! Thread-local variables of code in memory. Such code has the address of a variable's first value,
//! and asks [`thread_address`] for its own copy.

use super::look_up;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::ffi::{CStr, c_char};
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{PoisonError, RwLock};

/// What the code calls that function.
pub const THREAD_ADDRESS: &str = "__isel_thread_address";
/// This comes before the name of a variable that a library defines. Its address is that of its name.
pub const FOREIGN_VARIABLE: &[u8] = b"__isel_thread_variable.";

/// A section of first values.
struct Template {
    id: u64,
    addresses: Range<usize>,
    align: usize,
}

static TEMPLATES: RwLock<Vec<Template>> = RwLock::new(Vec::new());

thread_local! {
    /// By their templates. Each has room to be aligned.
    static COPIES: RefCell<FxHashMap<u64, Vec<u8>>> = RefCell::default();
}

/// Keeps a template known.
pub(super) struct Registration(u64);

impl Registration {
    pub fn new(addresses: Range<usize>, align: usize) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let id = NEXT.fetch_add(1, Ordering::Relaxed);
        TEMPLATES.write().unwrap_or_else(PoisonError::into_inner).push(Template {
            id,
            addresses,
            align,
        });
        Self(id)
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        TEMPLATES.write().unwrap_or_else(PoisonError::into_inner).retain(|each| each.id != self.0);
        _ = COPIES.try_with(|copies| copies.borrow_mut().remove(&self.0));
    }
}

/// # Safety
/// `first` is in a template that is registered, or is a name that ends in a zero byte.
pub(super) unsafe extern "C" fn thread_address(first: *const u8) -> *mut u8 {
    let templates = TEMPLATES.read().unwrap_or_else(PoisonError::into_inner);
    let Some(template) = templates.iter().find(|each| each.addresses.contains(&first.addr()))
    else {
        // SAFETY: as the caller promises.
        let name = unsafe { CStr::from_ptr(first.cast::<c_char>()) };
        return std::ptr::with_exposed_provenance_mut(look_up(name.to_bytes()).unwrap_or(0));
    };
    let (offset, size) = (first.addr() - template.addresses.start, template.addresses.len());
    let padding = |copy: &[u8]| copy.as_ptr().align_offset(template.align);
    let new = || {
        let mut copy = vec![0; size + template.align];
        let start = padding(&copy);
        // SAFETY: the template's memory lives while it is registered.
        copy[start..][..size]
            .copy_from_slice(unsafe { std::slice::from_raw_parts(first.sub(offset), size) });
        copy
    };
    let within = |copy: &mut Vec<u8>| copy.as_mut_ptr().wrapping_add(padding(copy) + offset);
    // A thread that is ending may have dropped its copies.
    let own = COPIES
        .try_with(|copies| within(copies.borrow_mut().entry(template.id).or_insert_with(new)));
    own.unwrap_or_else(|_| within(Box::leak(Box::new(new()))))
}
