//! Links an image in this process's memory, against the libraries that the process has.
//!
//! One mapping holds the code, the read-only data and the writable data, so that each is within
//! reach of the others. What lies outside is reached through a table of addresses, or a stub.

use super::image::{Image, Place, SymbolType};
use super::relocation::{self, Slot};
use crate::Error;
use crate::driver::Unit;
use crate::output::sections::{EXECUTE, Kind, SectionId, WRITE};
use crate::output::symbols::Binding;
use isel_tables::ByteField;
use memmap2::MmapMut;
use rustc_hash::FxHashMap;
use std::ffi::{CStr, CString, c_char, c_int};
use std::{fmt, io, mem, ptr};

const POINTER: usize = size_of::<usize>();
/// Where C programs expect to find functions, beyond the libraries that Rust has loaded.
const LIBRARIES: [&CStr; 4] =
    [c"libm.so.6", c"libgcc_s.so.1", c"libatomic.so.1", c"libstdc++.so.6"];

/// What a linker takes from the C library's start-up files and from its static part. Each registers
/// its handlers under `__dso_handle`, so that they can be run and forgotten before the code goes.
const STATIC_RUNTIME: &str = "
@__dso_handle = global ptr @__dso_handle
declare i32 @__cxa_atexit(ptr, ptr, ptr)
declare i32 @__cxa_at_quick_exit(ptr, ptr)
declare i32 @__register_atfork(ptr, ptr, ptr, ptr)
define i32 @atexit(ptr %f) {
  %r = call i32 @__cxa_atexit(ptr %f, ptr null, ptr @__dso_handle)
  ret i32 %r
}
define i32 @at_quick_exit(ptr %f) {
  %r = call i32 @__cxa_at_quick_exit(ptr %f, ptr @__dso_handle)
  ret i32 %r
}
define i32 @pthread_atfork(ptr %before, ptr %parent, ptr %child) {
  %r = call i32 @__register_atfork(ptr %before, ptr %parent, ptr %child, ptr @__dso_handle)
  ret i32 %r
}
";
const STATIC_NAMES: [&[u8]; 4] = [b"__dso_handle", b"atexit", b"at_quick_exit", b"pthread_atfork"];

/// A module in memory, ready to be called. Dropping it frees the code and the data.
pub struct Executable {
    _memory: MmapMut,
    symbols: FxHashMap<Vec<u8>, usize>,
    constructors: Vec<usize>,
    destructors: Vec<usize>,
    static_runtime: Option<Box<Executable>>,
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

/// Where everything is, from the start of the mapping.
#[derive(Default)]
struct Plan {
    sections: Vec<usize>,
    commons: FxHashMap<usize, usize>,
    /// Each symbol has a stub, which ends in its address. That is its GOT entry too.
    stubs: usize,
    stub_bytes: usize,
    code_end: usize,
    read_only_end: usize,
    size: usize,
    align: usize,
}

impl Plan {
    fn new(image: &Image<'_>, page: usize) -> Self {
        let stub_bytes = (image.format.far_jump.len() + POINTER).next_multiple_of(POINTER);
        let mut plan = Self {
            sections: vec![0; image.contents.len()],
            stub_bytes,
            align: page,
            ..Self::default()
        };
        plan.add_sections(image, EXECUTE);
        plan.stubs = plan.add((image.symbols.len() * stub_bytes) as u64, POINTER as u64);
        plan.code_end = plan.add(0, page as u64);
        plan.add_sections(image, 0);
        plan.read_only_end = plan.add(0, page as u64);
        plan.add_sections(image, WRITE);
        for (index, symbol) in image.symbols.iter().enumerate() {
            if let Place::Common { align } = symbol.place {
                let offset = plan.add(symbol.size, align);
                plan.commons.insert(index, offset);
            }
        }
        plan
    }

    fn add(&mut self, size: u64, align: u64) -> usize {
        self.align = self.align.max(align as usize);
        let start = self.size.checked_next_multiple_of(align.max(1) as usize).unwrap_or(usize::MAX);
        self.size = start.saturating_add(size as usize);
        start
    }

    fn add_sections(&mut self, image: &Image<'_>, access: u32) {
        // As a linker would join them, sections of one name lie together.
        let mut order: Vec<_> = image.contents.iter().enumerate().collect();
        order.sort_by_key(|&(index, _)| &image.section(SectionId(index as u32)).name);
        for (index, contents) in order {
            let flags = image.section(SectionId(index as u32)).flags;
            if access == if flags & EXECUTE != 0 { EXECUTE } else { flags & WRITE } {
                self.sections[index] = self.add(contents.size, contents.align);
            }
        }
    }

    /// Where a symbol that the linker makes is: `__start_` or `__stop_`, and a section's name.
    fn bound(&self, image: &Image<'_>, name: &[u8]) -> Option<usize> {
        let (start, stop) = (name.strip_prefix(b"__start_"), name.strip_prefix(b"__stop_"));
        let is_named =
            |&index: &usize| Some(&*image.section(SectionId(index as u32)).name) == start.or(stop);
        let mut parts = (0..self.sections.len()).filter(is_named);
        match start {
            Some(_) => parts.map(|index| self.sections[index]).min(),
            None => parts
                .by_ref()
                .map(|index| self.sections[index] + image.contents[index].size as usize)
                .max(),
        }
    }

    /// The word that holds a symbol's address.
    fn entry(&self, symbol: usize) -> usize {
        self.stubs + (symbol + 1) * self.stub_bytes - POINTER
    }
}

pub(super) fn link(unit: &Unit<'_>, image: &Image<'_>) -> Result<Executable, Error> {
    let system = |error: io::Error| Error::new(format!("cannot get memory for the code: {error}"));
    // SAFETY: this only asks a question.
    let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
    let plan = Plan::new(image, page);
    let mut mapping = MmapMut::map_anon(plan.size.saturating_add(plan.align)).map_err(system)?;
    let slack = mapping.as_ptr().align_offset(plan.align);
    let memory = &mut mapping[slack..];
    let base = memory.as_mut_ptr().expose_provenance();

    let fault = |symbol: usize, problem: &str| {
        let message =
            format!("`{}` {problem}", String::from_utf8_lossy(&image.symbols[symbol].name));
        match unit.module.symbols.get(symbol) {
            Some(declared) => {
                Error::located(isel_ir::Error::new(declared.offset, message), unit.module.text)
            }
            None => Error::new(message),
        }
    };
    let is_missing = |name: &&[u8]| {
        image.symbols.iter().any(|symbol| {
            *symbol.name == **name && symbol.place == Place::Undefined && symbol.is_needed
        })
    };
    let static_runtime = STATIC_NAMES
        .iter()
        .any(is_missing)
        .then(|| crate::Compiler::new(&unit.compiler.target).load(STATIC_RUNTIME))
        .transpose()?;
    let outside = |name: &[u8]| {
        let from_runtime =
            static_runtime.as_ref().and_then(|runtime| runtime.symbols.get(name).copied());
        plan.bound(image, name)
            .map(|offset| base + offset)
            .or(from_runtime)
            .or_else(|| look_up(name))
    };
    let mut addresses = Vec::with_capacity(image.symbols.len());
    for (index, symbol) in image.symbols.iter().enumerate() {
        let address = match symbol.place {
            Place::At(section, offset) => {
                (base + plan.sections[section.index()]).wrapping_add(offset as usize)
            }
            Place::Common { .. } => base + plan.commons[&index],
            Place::Undefined if !symbol.is_needed => 0,
            Place::Undefined => outside(&symbol.name)
                .or((symbol.binding == Binding::Weak).then_some(0))
                .ok_or_else(|| fault(index, "is defined neither here nor in the C library"))?,
        };
        let stub = [image.format.far_jump, &address.to_le_bytes()].concat();
        memory[plan.entry(index) + POINTER - stub.len()..][..stub.len()].copy_from_slice(&stub);
        addresses.push(address);
    }

    for (contents, &start) in image.contents.iter().zip(&plan.sections) {
        for (offset, run) in contents.bytes.runs() {
            memory[start + offset as usize..][..run.len()].copy_from_slice(run);
        }
        for relocation in &contents.relocations {
            let (target, at, modifier) = (
                relocation.target as usize,
                start + relocation.offset as usize,
                relocation.kind.modifier,
            );
            let field = relocation
                .bytes
                .ok_or_else(|| fault(target, "is in a field that only a linker can fill"))?;
            let is_outside = image.symbols[target].place == Place::Undefined;
            let address = if modifier
                .is_some_and(|id| unit.tables.output.modifiers[id.index()].is_got_entry)
            {
                base + plan.entry(target)
            } else if field == ByteField::Branch32
                && is_outside
                && !image.format.far_jump.is_empty()
            {
                base + plan.entry(target) - image.format.far_jump.len()
            } else {
                addresses[target]
            };
            let origin =
                if unit.tables.output.fixups[field as usize].pc_relative { base + at } else { 0 };
            let value =
                address.wrapping_add(relocation.addend as usize).wrapping_sub(origin) as isize;
            relocation::modified(unit.tables, modifier, value as i64)
                .and_then(|value| Slot::Bytes(field).fill(unit.tables, &mut memory[at..], value))
                .map_err(|problem| {
                    fault(target, &format!("cannot be reached from memory: {problem}"))
                })?;
        }
    }

    let pointers = |kind| structors(image, &plan, memory, kind);
    let constructors = [pointers(Kind::EarlyConstructors), pointers(Kind::Constructors)].concat();
    let destructors = pointers(Kind::Destructors).into_iter().rev().collect();
    let (code, read_only) = memory[..plan.read_only_end].split_at_mut(plan.code_end);
    protect(code, libc::PROT_READ | libc::PROT_EXEC)
        .and(protect(read_only, libc::PROT_READ))
        .map_err(system)?;
    let symbols = image.symbols.iter().zip(addresses).filter(|(symbol, _)| {
        symbol.binding != Binding::Local
            && symbol.place != Place::Undefined
            && symbol.ty != SymbolType::None
    });
    let symbols = symbols.map(|(symbol, address)| (symbol.name.to_vec(), address)).collect();
    Ok(Executable {
        _memory: mapping,
        symbols,
        constructors,
        destructors,
        static_runtime: static_runtime.map(Box::new),
    })
}

/// The functions that the sections of this kind point to, in the order that a linker gives them.
fn structors(image: &Image<'_>, plan: &Plan, memory: &[u8], kind: Kind) -> Vec<usize> {
    let all = (0..image.contents.len() as u32).map(SectionId);
    let mut sections: Vec<_> = all.filter(|&id| image.section(id).kind == kind).collect();
    // Those with a priority in their names come first.
    sections.sort_by_key(|&id| {
        let name = &image.section(id).name;
        (!name.last().is_some_and(u8::is_ascii_digit), name)
    });
    let bytes = |id: SectionId| {
        &memory[plan.sections[id.index()]..][..image.contents[id.index()].size as usize]
    };
    sections
        .into_iter()
        .flat_map(|id| bytes(id).as_chunks().0)
        .map(|&word| usize::from_le_bytes(word))
        .collect()
}

fn protect(pages: &mut [u8], access: c_int) -> io::Result<()> {
    // SAFETY: these are whole pages of our own mapping, and nothing writes to them afterwards.
    match unsafe { libc::mprotect(pages.as_mut_ptr().cast(), pages.len(), access) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}
