//! Links an image in this process's memory, against the libraries that the process has.
//!
//! One mapping holds the code, the read-only data and the writable data, so that each is within
//! reach of the others. What lies outside is reached through a table of addresses, or a stub.

mod threads;

pub use threads::{FOREIGN_VARIABLE, THREAD_ADDRESS};

use crate::Error;
use crate::image::{Image, Place};
use crate::link::{Access, Allotment, Placement};
use crate::relocation::{Relocation, Slot};
use crate::section::{Kind, SectionId, TLS};
use crate::stream::Binding;
use isel_tables::{ByteField, Tables};
use memmap2::MmapMut;
use rustc_hash::FxHashMap;
use std::ffi::{CStr, CString, c_char, c_int};
use std::{fmt, io, mem, ptr};

const POINTER: usize = size_of::<usize>();
/// Where C programs expect to find functions, beyond the libraries that Rust has loaded.
const LIBRARIES: [&CStr; 4] =
    [c"libm.so.6", c"libgcc_s.so.1", c"libatomic.so.1", c"libstdc++.so.6"];

/// What a linker takes from the C library's start-up files and from its static part.
const STATIC_NAMES: [&[u8]; 4] = [b"__dso_handle", b"atexit", b"at_quick_exit", b"pthread_atfork"];

/// A module in memory, ready to be called. Dropping it frees the code and the data.
pub struct Executable {
    /// These three are dropped before the memory is.
    _frames: Option<Frames>,
    _templates: Vec<threads::Registration>,
    _foreign_names: Vec<CString>,
    _memory: MmapMut,
    symbols: FxHashMap<Vec<u8>, usize>,
    constructors: Vec<usize>,
    destructors: Vec<usize>,
    static_runtime: Option<Box<Executable>>,
}

/// The address of an `.eh_frame` that the unwinder has been told of.
struct Frames(usize);

impl Frames {
    fn register(address: usize) -> Self {
        tell_unwinder(b"__register_frame", address);
        Self(address)
    }
}

impl Drop for Frames {
    fn drop(&mut self) {
        tell_unwinder(b"__deregister_frame", self.0);
    }
}

fn tell_unwinder(function: &[u8], frames: usize) {
    if let Some(function) = look_up(function).map(ptr::with_exposed_provenance::<()>) {
        // SAFETY: both of libgcc's functions take the address of whole entries, which end in a zero.
        unsafe { mem::transmute::<*const (), extern "C" fn(usize)>(function)(frames) }
    }
}

impl Drop for Executable {
    fn drop(&mut self) {
        unsafe extern "C" {
            fn __cxa_finalize(handle: *const ());
        }
        if let Some(handle) =
            self.static_runtime.as_ref().and_then(|runtime| runtime.address("__dso_handle"))
        {
            // SAFETY: this runs only handlers that the module's code registered when it was called.
            unsafe { __cxa_finalize(handle) }
        }
    }
}

unsafe extern "C" {
    static mut environ: *mut *mut c_char;
}

/// What `main` gets, and so does each constructor.
type Main = unsafe extern "C" fn(c_int, *mut *mut c_char, *mut *mut c_char) -> c_int;

impl Executable {
    /// The address of a function or a variable that the module defines, and that is not internal
    /// or private. It is valid for as long as `self` lives.
    pub fn address(&self, name: &str) -> Option<*const ()> {
        self.symbols.get(name.as_bytes()).map(|&address| ptr::with_exposed_provenance(address))
    }

    /// Runs the module's constructors.
    ///
    /// # Safety
    /// This runs the module's code, which can do anything that C can.
    pub unsafe fn run_constructors(&self) {
        // SAFETY: as the caller promises.
        unsafe { self.construct(Box::leak(Box::new([ptr::null_mut()]))) }
    }

    /// `arguments` ends in a null pointer.
    unsafe fn construct(&self, arguments: &mut [*mut c_char]) {
        for &address in &self.constructors {
            // SAFETY: the caller vouches for the code. The C library passes these arguments too.
            unsafe {
                let constructor =
                    mem::transmute::<*const (), Main>(ptr::with_exposed_provenance(address));
                constructor(arguments.len() as c_int - 1, arguments.as_mut_ptr(), environ);
            }
        }
    }

    /// Runs the module's destructors.
    ///
    /// # Safety
    /// As for [`run_constructors`](Self::run_constructors).
    pub unsafe fn run_destructors(&self) {
        // SAFETY: as the caller promises.
        unsafe { call_each(&self.destructors) }
    }

    /// Runs the module as a C program, and exits. It returns only if there is no `main`.
    ///
    /// # Safety
    /// As for [`run_constructors`](Self::run_constructors).
    #[doc(hidden)]
    pub unsafe fn run_program(self, arguments: Vec<CString>) {
        static DESTRUCTORS: std::sync::OnceLock<Vec<usize>> = std::sync::OnceLock::new();
        extern "C" fn destroy() {
            // SAFETY: the program never returns to a place that frees its code.
            unsafe { call_each(DESTRUCTORS.get().map_or(&[], |list| list)) }
        }
        let Some(main) = self.address("main") else { return };
        let count = arguments.len() as c_int;
        let mut arguments: Vec<_> =
            arguments.into_iter().map(CString::into_raw).chain([ptr::null_mut()]).collect();
        DESTRUCTORS.get_or_init(|| self.destructors.clone());
        // SAFETY: as the caller promises. Rust ignores SIGPIPE, which C programs do not expect.
        unsafe {
            libc::signal(libc::SIGPIPE, libc::SIG_DFL);
            libc::atexit(destroy);
            self.construct(&mut arguments);
            libc::exit(mem::transmute::<*const (), Main>(main)(
                count,
                arguments.as_mut_ptr(),
                environ,
            ))
        }
    }
}

impl fmt::Debug for Executable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Executable").finish_non_exhaustive()
    }
}

unsafe fn call_each(functions: &[usize]) {
    for &address in functions {
        // SAFETY: the caller vouches for the code.
        unsafe {
            mem::transmute::<*const (), extern "C" fn()>(ptr::with_exposed_provenance(address))()
        }
    }
}

/// The address of one of the process's symbols.
fn look_up(name: &[u8]) -> Option<usize> {
    let name = CString::new(name).ok()?;
    // SAFETY: the names end in a zero byte, and loading these system libraries is harmless.
    let find = |handle| ptr::NonNull::new(unsafe { libc::dlsym(handle, name.as_ptr()) });
    let load = |library: &CStr| {
        ptr::NonNull::new(unsafe { libc::dlopen(library.as_ptr(), libc::RTLD_NOW) })
    };
    let found = find(libc::RTLD_DEFAULT)
        .or_else(|| LIBRARIES.into_iter().find_map(|each| find(load(each)?.as_ptr())));
    found.map(|address| address.as_ptr().expose_provenance())
}

/// Whether [`link`] needs a module that defines what the C library has only for static linking.
pub fn needs_static_runtime(image: &Image<'_>) -> bool {
    let mut missing =
        image.symbols.iter().filter(|each| each.place == Place::Undefined && each.is_needed);
    missing.any(|symbol| STATIC_NAMES.contains(&&*symbol.name))
}

pub fn link(image: &Image<'_>, static_runtime: Option<Executable>) -> Result<Executable, Error> {
    let system = |error: io::Error| format!("cannot get memory for the code: {error}");
    // SAFETY: this only asks a question.
    let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64;
    let far_jump = image.format.map_or(&[][..], |format| format.far_jump);

    // Each symbol has a stub, which ends in its address. That is its GOT entry too.
    let stub_bytes = (far_jump.len() + POINTER).next_multiple_of(POINTER);
    let (mut placement, mut allotment) = (Placement::new(image), Allotment { end: 0, align: page });
    placement.place(Access::Execute, &mut allotment);
    let stubs = allotment.take((image.symbols.len() * stub_bytes) as u64, POINTER as u64) as usize;
    let entry = |symbol: usize| stubs + (symbol + 1) * stub_bytes - POINTER;
    let code_end = allotment.take(0, page) as usize;
    placement.place(Access::Read, &mut allotment);
    let read_only_end = allotment.take(0, page) as usize;
    placement.place(Access::Write, &mut allotment);

    let size = allotment.end.saturating_add(allotment.align).try_into().unwrap_or(usize::MAX);
    let mut mapping = MmapMut::map_anon(size).map_err(system)?;
    let slack = mapping.as_ptr().align_offset(allotment.align as usize);
    let memory = &mut mapping[slack..];
    let base = memory.as_mut_ptr().expose_provenance();

    let mut foreign_names = Vec::new();
    let mut outside = |name: &[u8]| {
        if name == THREAD_ADDRESS.as_bytes() {
            return Some((threads::thread_address as *const ()).expose_provenance());
        }
        if let Some(variable) = name.strip_prefix(FOREIGN_VARIABLE) {
            foreign_names.push(look_up(variable).and(CString::new(variable).ok())?);
            return foreign_names.last().map(|name| name.as_ptr().expose_provenance());
        }
        let from_runtime = static_runtime.as_ref().and_then(|runtime| runtime.symbols.get(name));
        from_runtime.copied().or_else(|| look_up(name))
    };
    let mut addresses = Vec::with_capacity(image.symbols.len());
    for (index, symbol) in image.symbols.iter().enumerate() {
        let address = match placement.offset_of(index) {
            Some(offset) => base.wrapping_add(offset as usize),
            None if let Place::Absolute(address) = symbol.place => address as usize,
            None if !symbol.is_needed => 0,
            None => outside(&symbol.name)
                .or((symbol.binding == Binding::Weak).then_some(0))
                .ok_or_else(|| {
                    image.fault(index, "is defined neither here nor in the C library")
                })?,
        };
        let stub = [far_jump, &address.to_le_bytes()].concat();
        memory[entry(index) + POINTER - stub.len()..][..stub.len()].copy_from_slice(&stub);
        addresses.push(address);
    }
    placement.load(memory, base as u64, |target, relocation: &Relocation<u32>| {
        let modifiers = image.outline.tables.output.modifiers;
        let is_outside = image.symbols[target].place == Place::Undefined;
        let address = if relocation.modifier.is_some_and(|id| modifiers[id.index()].is_got_entry) {
            base + entry(target)
        } else if relocation.slot.is_some_and(|slot| is_branch(slot, image.outline.tables))
            && is_outside
            && !far_jump.is_empty()
        {
            base + entry(target) - far_jump.len()
        } else {
            addresses[target]
        };
        Ok(address as u64)
    })?;

    let pointers = |kind| structors(&placement, memory, kind);
    let constructors = [pointers(Kind::EarlyConstructors), pointers(Kind::Constructors)].concat();
    let destructors = pointers(Kind::Destructors).into_iter().rev().collect();
    let (code, read_only) = memory[..read_only_end].split_at_mut(code_end);
    protect(code, libc::PROT_READ | libc::PROT_EXEC)
        .and(protect(read_only, libc::PROT_READ))
        .map_err(system)?;
    refresh_instruction_cache(code);
    let symbols = image
        .symbols
        .iter()
        .zip(addresses)
        .filter(|(symbol, _)| !symbol.binding.is_local() && symbol.place != Place::Undefined);
    let symbols = symbols.map(|(symbol, address)| (symbol.name.to_vec(), address)).collect();
    let span = |id: SectionId| {
        let start = base + placement.sections[id.index()] as usize;
        start..start + image.contents[id.index()].size as usize
    };
    let template = |id: SectionId| {
        threads::Registration::new(span(id), image.contents[id.index()].align.max(1) as usize)
    };
    Ok(Executable {
        _frames: Some(span(SectionId::UNWIND))
            .filter(|span| !span.is_empty())
            .map(|span| Frames::register(span.start)),
        _templates: placement
            .section_ids()
            .filter(|&id| image.section(id).flags & TLS != 0)
            .map(template)
            .collect(),
        _foreign_names: foreign_names,
        _memory: mapping,
        symbols,
        constructors,
        destructors,
        static_runtime: static_runtime.map(Box::new),
    })
}

/// The functions that the sections of this kind point to, in the order that a linker gives them.
fn structors(placement: &Placement<'_>, memory: &[u8], kind: Kind) -> Vec<usize> {
    let image = placement.image;
    let mut sections: Vec<_> =
        placement.section_ids().filter(|&id| image.section(id).kind == kind).collect();
    // Those with a priority in their names come first.
    sections.sort_by_key(|&id| {
        let name = &image.section(id).name;
        (!name.last().is_some_and(u8::is_ascii_digit), name)
    });
    let bytes = |id: SectionId| {
        &memory[placement.sections[id.index()] as usize..]
            [..image.contents[id.index()].size as usize]
    };
    sections
        .into_iter()
        .flat_map(|id| bytes(id).as_chunks().0)
        .map(|&word| usize::from_le_bytes(word))
        .collect()
}

/// Whether it holds the distance that a call or a jump covers.
fn is_branch(slot: Slot, tables: &Tables) -> bool {
    match slot {
        Slot::Bytes(field) => field == ByteField::Branch32,
        Slot::Bits(field, _) => {
            let fixup = field.fixup.map(|id| &tables.output.fixups[usize::from(id)]);
            fixup.is_some_and(|fixup| fixup.pc_relative && fixup.shift > 0 && !fixup.is_paged)
        }
    }
}

fn refresh_instruction_cache(code: &[u8]) {
    type Clear = extern "C" fn(*const u8, *const u8);
    if let Some(clear) = look_up(b"__clear_cache").map(ptr::with_exposed_provenance::<()>) {
        let std::ops::Range { start, end } = code.as_ptr_range();
        // SAFETY: libgcc's function takes the two ends of some memory, and changes none of it.
        unsafe { mem::transmute::<*const (), Clear>(clear)(start, end) }
    }
}

fn protect(pages: &mut [u8], access: c_int) -> io::Result<()> {
    // SAFETY: these are whole pages of our own mapping, and nothing writes to them afterwards.
    match unsafe { libc::mprotect(pages.as_mut_ptr().cast(), pages.len(), access) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}
