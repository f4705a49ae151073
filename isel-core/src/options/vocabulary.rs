//! The names that LLVM 22 knows and that are no one machine's, and what becomes of each.
//!
//! This is an allow-list: a name that is neither here nor in the description gets a warning.
//! docs/supported-ir.md has the same lists, and a test keeps the two alike.

/// What becomes of a group of names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Treatment {
    Honoured,
    /// The code is right without it, for this reason.
    Harmless(&'static str),
    /// Unless it has one of these values, which ask for nothing.
    Refused(&'static [&'static str]),
}

use Treatment::{Harmless, Honoured, Refused};

/// Names have commas between them. One that ends in `*` stands for all that start so.
pub type Vocabulary = [(Treatment, &'static str)];

const OFF: &[&str] = &["0", "false", "none", "skip", "xray-never"];
const FOR_THE_OPTIMIZER: Treatment = Harmless("Only the optimizer or the front end reads it");
const A_HINT: Treatment = Harmless("It is a hint, or allows what we do not do");
const ANOTHER_SYSTEM: Treatment = Harmless("It has no effect on ELF systems");
const ONLY_DETAIL: Treatment = Harmless("It only qualifies something that is refused");
const FOR_TOOLS: Treatment = Harmless("It only informs tools");

/// The string attributes of functions, calls, variables and parameters.
pub const ATTRIBUTES: &Vocabulary = &[
    (
        Honoured,
        "target-cpu,target-features,frame-pointer,no-jump-tables,disable-tail-calls,probe-stack,\
         stack-probe-size,stack-protector-buffer-size,stackrealign,trap-func-name,dontcall-error,\
         dontcall-warn,warn-stack-size,bss-section,data-section,rodata-section,relro-section,\
         implicit-section-name,instrument-function-entry-inlined",
    ),
    (
        A_HINT,
        "tune-cpu,min-legal-vector-width,prefer-vector-width,no-trapping-math,no-infs-fp-math,\
         no-nans-fp-math,no-signed-zeros-fp-math,unsafe-fp-math,approx-func-fp-math,\
         less-precise-fpmad,reciprocal-estimates,denormal-fp-math,denormal-fp-math-f32,\
         correctly-rounded-divide-sqrt-fp-math,no-realign-stack,nooutline,thunk,\
         indirect-tls-seg-refs",
    ),
    (
        FOR_THE_OPTIMIZER,
        "no-builtins,no-builtin-*,alloc-family,alloc-variant-zeroed,modular-format,\
         null-pointer-is-valid,uniform-work-group-size,vector-function-abi-variant,_ZGV*,\
         llvm.assume,memprof,function-inline-*,call-inline-cost,call-threshold-bonus,\
         gc-leaf-function,profile-sample-accurate,use-sample-profile,profile-checksum-mismatch,\
         sample-profile-suffix-elision-policy,cfi-canonical-jump-table,fmv-features,omp_*,\
         sanitize_thread_no_checking_at_run_time",
    ),
    (
        ANOTHER_SYSTEM,
        "no-stack-arg-probe,guard_nocf,safeseh,loader-replaceable,toc-data,no-inline-line-tables,\
         marked_for_windows_hot_patching,allow_direct_access_in_hot_patch_function",
    ),
    (
        ONLY_DETAIL,
        "sign-return-address-key,patchable-function-entry-section,xray-ignore-loops,\
         xray-log-args,xray-skip-entry,xray-skip-exit,save-fp,statepoint-*",
    ),
    (
        Refused(OFF),
        "branch-target-enforcement,sign-return-address,guarded-control-stack,hw-shadow-stack,\
         branch-protection-pauth-lr,ptrauth-*,zero-call-used-regs,split-stack,use-soft-float,\
         interrupt,no_caller_saved_registers,no_callee_saved_registers,cmse_nonsecure_call,\
         cmse_nonsecure_entry,patchable-function,patchable-function-entry,\
         patchable-function-prefix,fentry-call,mnop-mcount,mrecord-mcount,counting-function,\
         instrument-function-*,function-instrument,no-frame-pointer-elim",
    ),
    (Refused(&[]), "xray-instruction-threshold,no-frame-pointer-elim-non-leaf"),
];

/// Those of the refused attributes that change what a caller must do.
pub const ATTRIBUTES_FOR_CALLERS: [&str; 2] = ["no_callee_saved_registers", "cmse_nonsecure_call"];

pub const MODULE_FLAGS: &Vocabulary = &[
    (
        Honoured,
        "PIC Level,PIE Level,Code Model,Large Data Threshold,override-stack-alignment,\
         NumRegisterParameters,RtLibUseGOT,stack-protector-guard,stack-protector-guard-reg,\
         stack-protector-guard-offset,stack-protector-guard-symbol,Dwarf Version",
    ),
    (
        Harmless("The front end has applied it to each function and symbol"),
        "uwtable,frame-pointer,direct-access-external-data,SemanticInterposition,probe-stack,\
         stack-probe-size",
    ),
    (A_HINT, "SkipRaxSetup,SmallDataLimit,MaxTLSAlign,CG Profile"),
    (
        FOR_TOOLS,
        "wchar_size,min_enum_size,DWARF64,Debug Info Version,\
         debug-info-assignment-tracking",
    ),
    (
        FOR_THE_OPTIMIZER,
        "ProfileSummary,CSProfileSummary,EnableSplitLTOUnit,ThinLTO,UnifiedLTO,LTOPostLink,\
         Virtual Function Elim,StrictVTablePointers*,CFI Canonical Jump Tables,Cross-DSO CFI,\
         cfi-normalize-integers,Unique Source File Identifier,EnableDataAccessProf,\
         MemProfProfileFilename,openmp,openmp-device,nosanitize_*,alloc-token-*",
    ),
    (
        ANOTHER_SYSTEM,
        "CodeView,CodeViewGHash,cfguard,ehcontguard,eh-asynch,ms-kernel,ms-hotpatch,SDK Version,\
         import-call-optimization,winx64-eh-unwindv2,darwin.target_variant.*",
    ),
    (
        ONLY_DETAIL,
        "sign-return-address-all,sign-return-address-with-bkey,indirect_branch_cs_prefix,\
         kcfi-*,cf-branch-label-scheme,RegCallv4",
    ),
    (
        Refused(OFF),
        "cf-protection-branch,cf-protection-return,branch-target-enforcement,sign-return-address,\
         branch-protection-pauth-lr,guarded-control-stack,ptrauth-*,kcfi,\
         function_return_thunk_extern,Objective-C *,Swift *",
    ),
];

/// The kinds of metadata on instructions, functions and variables.
pub const ATTACHMENTS: &Vocabulary = &[
    (Honoured, "prof,dbg,DIAssignID"),
    (FOR_TOOLS, "heapallocsite,srcloc"),
    (
        A_HINT,
        "fpmath,nontemporal,unpredictable,make.implicit,section_prefix,mmra,invariant.load,range,\
         nonnull,noundef,align,dereferenceable,dereferenceable_or_null",
    ),
    (
        FOR_THE_OPTIMIZER,
        "tbaa,tbaa.struct,alias.scope,noalias,noalias.addrspace,invariant.group,llvm.loop,\
         llvm.mem.parallel_loop_access,llvm.access.group,irr_loop,type,vcall_visibility,callees,\
         callee_type,callback,annotation,nosanitize,memprof,callsite,coro.outside.frame,nofree,\
         captures,alloc_token,llvm.preserve.access.index,PGOFuncName,PGOName,guid,\
         inline_history,thinlto_src_*,no_signed_zeros",
    ),
    (ANOTHER_SYSTEM, "implicit.ref"),
    (
        Refused(&[]),
        "absolute_symbol,associated,exclude,func_sanitize,kcfi_type,pcsections,callalign",
    ),
];

pub const NAMED_METADATA: &Vocabulary = &[
    (FOR_TOOLS, "llvm.ident,llvm.commandline,llvm.stats,llvm.debugify,llvm.mir.debugify,llvm.gcov"),
    (
        FOR_THE_OPTIMIZER,
        "llvm.errno.tbaa,llvm.asan.globals,cfi.functions,aliases,symvers,omp_offload.info,\
         nvvmir.version,opencl.*",
    ),
    (
        Refused(&[]),
        "llvm.linker.options,llvm.dependent-libraries,llvm.pseudo_probe_desc,llvm.embedded.objects",
    ),
];

/// A triple's system. A version may follow each name.
pub const SYSTEMS: &Vocabulary = &[
    (Honoured, "linux*,freebsd*,kfreebsd*,netbsd*,dragonfly*,hurd*,rtems*,cuda*,none,unknown"),
    (
        Refused(&[]),
        "darwin*,macos*,ios*,tvos*,watchos*,xros*,visionos*,bridgeos*,driverkit*,firmware*,\
         windows*,win32*,mingw*,cygwin*,uefi*,openbsd*,fuchsia*,solaris*,haiku*,aix*,zos*,ps4*,\
         ps5*,lv2*,nacl*,emscripten*,wasi*,hermit*,liteos*,serenity*,managarm*,elfiamcu*,nvcl*,\
         amdhsa*,amdpal*,mesa3d*,vulkan*,shadermodel*,cheriotrtos*,qurt*",
    ),
];

/// A triple's environment, or its format of object files.
pub const ENVIRONMENTS: &Vocabulary = &[
    (
        Honoured,
        "gnu,gnut64,musl,uclibc,mlibc,llvm,elf,eabi,eabihf,gnueabi,gnueabihf,gnueabit64,\
         gnueabihft64,musleabi,musleabihf",
    ),
    (
        Refused(&[]),
        "gnux32,muslx32,gnuabi*,muslabi*,gnu_ilp32,gnuf32,gnuf64,gnusf,muslf32,muslsf,muslwali,\
         android*,ohos*,msvc*,itanium,cygnus,coreclr,simulator,macabi,code16,pauthtest,macho,coff,\
         xcoff,goff,wasm,spirv,dxcontainer",
    ),
];

pub fn treatment(vocabulary: &Vocabulary, name: &str) -> Option<Treatment> {
    let matches =
        |known: &str| known.strip_suffix('*').map_or(known == name, |stem| name.starts_with(stem));
    vocabulary.iter().find(|(_, names)| names.split(',').any(matches)).map(|group| group.0)
}
