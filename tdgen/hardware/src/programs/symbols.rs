//! Each way of reaching a symbol, in each relocation model, code model and format. The harness
//! knows where its own symbols are, so the linker's work on our code is compared with that on C's.

use super::{frames, place};
use crate::check::{Base, Check, Entry, Home, Need, Settings, Stage, from_bytes};
use crate::machine::{Format, Machine};
use crate::platform::Platform;
use isel_tables::Ty;
use isel_tables::options::SettingKind;

const CODE_MODELS: [(&str, u8); 2] = [("medium", 3), ("large", 4)];

pub fn checks<'r>(machine: &Machine<'r>, platform: &Platform) -> Vec<Check<'r>> {
    let mut cases = Cases { machine, all: Vec::new(), need: Need::Always, applies: |_| true };
    for linkage in ["dso_local", ""] {
        cases.variables(linkage);
        cases.functions(linkage);
    }
    cases.own_data();
    cases.need = Need::AsInAssembly;
    cases.within_functions();
    if platform.has_thread_locals {
        cases.thread_locals();
    }
    cases.need = Need::Optional;
    cases.distances();

    let settings =
        machine.tables.options.settings.iter().filter(|it| it.kind == SettingKind::CodeModel);
    let models = CODE_MODELS
        .into_iter()
        .filter(|model| settings.clone().any(|it| it.values.contains(&model.0)));
    let mut checks = Vec::new();
    for code_model in models.map(Some).chain([None]) {
        let homes = [Home::FixedProgram, Home::Program]
            .into_iter()
            .chain(platform.links_libraries.then_some(Home::SharedLibrary));
        for (home, format) in
            homes.flat_map(|home| machine.formats().map(move |format| (home, format)))
        {
            let stage = if format == Format::Object { Stage::Relocations } else { Stage::Symbols };
            let least = if home != Home::FixedProgram || code_model.is_some() {
                Need::AsInAssembly
            } else {
                Need::Always
            };
            let settings = Settings { home, format, code_model };
            let fit = cases.all.iter().filter(|it| it.1(settings)).map(|it| &it.0);
            // A library can reach the harness only through symbols that may be preempted.
            let is_outside = |line: &str| {
                line.contains("dso_local ")
                    && (line.contains("external") || line.starts_with("declare"))
            };
            let fit = fit.filter(|check| {
                home != Home::SharedLibrary
                    || !check.ir.lines().any(is_outside)
                        && !check.ir.contains("@tdgen_state")
                        && !check.ir.contains("localexec")
            });
            let has_threads = home == Home::FixedProgram || platform.has_dynamic_thread_locals;
            let fit = fit.filter(|check| has_threads || !check.ir.contains("thread_local"));
            checks.extend(fit.map(|check| Check {
                stage,
                settings,
                need: check.need.max(least),
                ..check.clone()
            }));
        }
    }
    checks
}

type Filter = fn(Settings) -> bool;

struct Cases<'a, 'r> {
    machine: &'a Machine<'r>,
    /// Each with the settings that it is tried in.
    all: Vec<(Check<'r>, Filter)>,
    need: Need,
    applies: Filter,
}

impl Cases<'_, '_> {
    fn add(&mut self, subject: &str, globals: &str, body: &str, given: &[Entry], wanted: Entry) {
        let check = Check::simple(self.machine, Stage::Symbols, subject, body, given, wanted);
        self.all.push((
            Check { ir: format!("{globals}\n{}", check.ir), need: self.need, ..check },
            self.applies,
        ));
    }

    fn address(&mut self, subject: &str, globals: &str, symbol: &str, base: Base, offset: usize) {
        let body = format!("store ptr getelementptr (i8, ptr {symbol}, i32 {offset}), ptr %out");
        self.add(
            subject,
            globals,
            &body,
            &[],
            Entry::address(1, self.machine.pointer(), base, offset),
        );
    }

    fn variables(&mut self, linkage: &str) {
        let (word, (kind, suffix)) = (self.machine.pointer(), kind(linkage));
        let declared =
            format!("@tdgen_array{suffix} = external {linkage} global [0 x i8], align 16");
        // The parts of an address are rounded, so one of these carries from its lower part.
        for offset in [0, 4, 0x800, 0x8000, 0x12344]
            .into_iter()
            .filter(|&offset| word.bits() > 16 || offset < 0x100)
        {
            self.address(
                &format!("the address of {kind} variable"),
                &declared,
                &format!("@tdgen_array{suffix}"),
                Base::Array,
                offset,
            );
        }
        let body = "%p = load volatile ptr, ptr @NAME_pointer\nstore ptr %p, ptr %out";
        let globals = format!(
            "{declared}\n@NAME_pointer = {linkage} global ptr getelementptr (i8, ptr @tdgen_array{suffix}, i32 24)"
        );
        self.add(
            &format!("data that points to {kind} variable"),
            &globals,
            body,
            &[],
            Entry::address(1, word, Base::Array, 24),
        );
    }

    fn functions(&mut self, linkage: &str) {
        let ((kind, suffix), marked) = (kind(linkage), Entry::new(1, Ty::I8, 1));
        let (name, declared) = (
            format!("@tdgen_mark{suffix}"),
            format!("declare {linkage} void @tdgen_mark{suffix}(ptr)"),
        );
        self.address(
            &format!("the address of {kind} function"),
            &declared,
            &name,
            Base::Function,
            0,
        );
        for (call, what) in [("notail call", "a call"), ("tail call", "a tail call")] {
            self.add(
                &format!("{what} to {kind} function"),
                &declared,
                &format!("{call} void {name}(ptr %in)"),
                &[],
                marked,
            );
            if linkage.is_empty() {
                let body = format!("%f = load ptr, ptr %in\n{call} void %f(ptr %in)");
                self.add(
                    &format!("{what} through a pointer"),
                    "",
                    &body,
                    &[Entry::address(0, self.machine.pointer(), Base::Function, 0)],
                    marked,
                );
                let eager = "declare void @tdgen_mark_eagerly(ptr) nonlazybind";
                self.add(
                    &format!("{what} that avoids the PLT"),
                    eager,
                    &format!("{call} void @tdgen_mark_eagerly(ptr %in)"),
                    &[],
                    marked,
                );
            }
        }
        if linkage.is_empty() {
            // Not a string function: those are chosen at run time, which some relocations forbid.
            let int = Ty::int(self.machine.pointer().bits().min(32));
            let body =
                format!("%number = call {int} @atoi(ptr %in)\nstore {int} %number, ptr %out");
            let text = [Entry::new(0, Ty::I32, from_bytes(self.machine, b"123\0"))];
            self.add(
                "a call to the C library",
                &format!("declare {int} @atoi(ptr)"),
                &body,
                &text,
                Entry::new(1, int, 123),
            );
        }
    }

    /// Loads and stores, into which rules may fold a symbol.
    fn own_data(&mut self) {
        let word = self.machine.pointer();
        for ty in [Ty::I8, Ty::I16, Ty::I32, Ty::I64] {
            let wanted = Entry::new(1, ty, 30);
            for kind in ["internal global", "private constant"] {
                let globals =
                    format!("@NAME_table = {kind} [4 x {ty}] [{ty} 10, {ty} 20, {ty} 30, {ty} 40]");
                let load = format!(
                    "%p = getelementptr {ty}, ptr @NAME_table, {word} %n\n%x = load volatile {ty}, ptr %p\nstore {ty} %x, ptr %out"
                );
                self.add(
                    "a load from an element of a variable",
                    &globals,
                    &format!("%n = load {word}, ptr %in\n{load}"),
                    &[Entry::new(0, word, 2)],
                    wanted,
                );
                self.add("a load from a variable", &globals, &load.replace("%n", "2"), &[], wanted);
            }
            self.add(
                "a store to a variable",
                "",
                &format!("store {ty} 30, ptr {}", place(1)),
                &[],
                wanted,
            );
        }
        let body = "store ptr @tdgen_absent, ptr %out";
        self.need = Need::AsInAssembly;
        self.add(
            "the address of an absent weak variable",
            "@tdgen_absent = extern_weak global i8",
            body,
            &[],
            Entry::new(1, word, 0),
        );
    }

    fn within_functions(&mut self) {
        let body = "%x = load float, ptr %in\n%y = fadd float %x, 0x3FB99999A0000000\nstore float %y, ptr %out";
        self.add(
            "a constant float",
            "",
            body,
            &[Entry::new(0, Ty::F32, 0)],
            Entry::new(1, Ty::F32, 0.1_f32.to_bits().into()),
        );
        let cases = String::from_iter((0..12).map(|n| format!("i32 {n}, label %case{n} ")));
        let blocks =
            String::from_iter((0..12).map(|n| {
                format!("case{n}:\nstore volatile i8 {}, ptr %out\nret void\n", 50 + 3 * n)
            }));
        for n in [0, 7, 11] {
            let body = format!(
                "%n = load i32, ptr %in\nswitch i32 %n, label %other [{cases}]\n{blocks}other:"
            );
            self.add(
                "a jump table",
                "",
                &body,
                &[Entry::new(0, Ty::I32, n)],
                Entry::new(1, Ty::I8, 50 + 3 * n),
            );
        }
        let body = format!(
            "%slot = alloca ptr\nstore volatile ptr blockaddress(@NAME, %case1), ptr %slot\n%to = load volatile ptr, ptr %slot\nindirectbr ptr %to, [label %case0, label %case1]\n{blocks}other:"
        );
        self.add("the address of a block", "", &body, &[], Entry::new(1, Ty::I8, 53));
    }

    fn thread_locals(&mut self) {
        for (index, (model, linkage)) in [
            ("(localexec)", "dso_local"),
            ("(initialexec)", ""),
            ("(localdynamic)", "dso_local"),
            ("", ""),
        ]
        .into_iter()
        .enumerate()
        {
            let subject = format!(
                "a thread-local variable in the {} model",
                if model.is_empty() { "general" } else { model.trim_matches(['(', ')']) }
            );
            let name = format!("@tdgen_thread_array{index}");
            let declared = format!(
                "{name} = external {linkage} thread_local{model} global [0 x i8], align 16"
            );
            for offset in [0, 40] {
                self.address(&subject, &declared, &name, Base::ThreadArray, offset);
            }
            // An offset this large needs the upper part of a pair of instructions.
            let padding = if self.machine.pointer().bits() > 16 { 0x900 } else { 8 };
            let globals = format!(
                "@NAME_variable = {linkage} thread_local{model} global {{ [{padding} x i8], i32 }} {{ [{padding} x i8] zeroinitializer, i32 77 }}"
            );
            let body = format!(
                "%x = load volatile i32, ptr getelementptr (i8, ptr @NAME_variable, i32 {padding})\nstore i32 %x, ptr %out"
            );
            self.add(&subject, &globals, &body, &[], Entry::new(1, Ty::I32, 77));
            let middle = format!("%ignored = load volatile i8, ptr {name}");
            let check = frames::keeps_values(
                self.machine,
                Stage::Symbols,
                &format!("keeping values around {subject}"),
                &declared,
                &middle,
            );
            self.all.push((Check { need: self.need, ..check }, self.applies));
        }
    }

    /// Data that not every machine has relocations for.
    fn distances(&mut self) {
        let word = self.machine.pointer();
        let declared = "@tdgen_array = external dso_local global [0 x i8], align 16\ndeclare void @tdgen_mark_elsewhere(ptr)";
        for ty in [Ty::I32, Ty::I64].into_iter().filter(|ty| ty.bits() <= word.bits()) {
            let sum = |to| {
                format!(
                    "sub ({word} ptrtoint (ptr {to} to {word}), {word} ptrtoint (ptr @NAME_data to {word}))"
                )
            };
            let narrowed = |to| {
                if ty == word { sum(to) } else { format!("trunc ({word} {} to {ty})", sum(to)) }
            };
            let found = format!(
                "%x = load volatile {ty}, ptr @NAME_data\n%p = getelementptr i8, ptr @NAME_data, {ty} %x\n"
            );
            let globals =
                |to| format!("{declared}\n@NAME_data = internal constant {ty} {}", narrowed(to));
            let wanted = Entry::address(1, word, Base::Array, 0);
            self.applies = |_| true;
            self.add(
                &format!("data that holds a distance in an {ty}"),
                &globals("@tdgen_array"),
                &format!("{found}store ptr %p, ptr %out"),
                &[],
                wanted,
            );
            // The GNU assembler has no way to say this.
            self.applies = |settings| settings.format == Format::Object;
            let (globals, body) = (
                globals("dso_local_equivalent @tdgen_mark_elsewhere"),
                format!("{found}call void %p(ptr %in)"),
            );
            self.add(
                &format!("data that holds the distance to a PLT entry in an {ty}"),
                &globals,
                &body,
                &[],
                Entry::new(1, Ty::I8, 1),
            );
        }
        if word.bits() > 32 {
            self.applies = |settings| settings.home == Home::FixedProgram;
            let globals = format!(
                "{declared}\n@NAME_data = internal global [2 x i32] [i32 ptrtoint (ptr @tdgen_array to i32), i32 5]"
            );
            let body = "%x = load volatile i32, ptr @NAME_data\n%y = load volatile i32, ptr getelementptr (i8, ptr @NAME_data, i32 4)\n\
                %z = sub i32 %x, %y\n%wide = zext i32 %z to i64\nstore i64 %wide, ptr %out";
            self.add(
                "data that holds an address in an i32",
                &globals,
                body,
                &[],
                Entry::address(1, word, Base::Array, 5_usize.wrapping_neg()),
            );
        }
    }
}

/// Words for a linkage, and the suffix of the harness's names that are declared with it.
fn kind(linkage: &str) -> (&'static str, &'static str) {
    if linkage.is_empty() { ("a preemptible", "_elsewhere") } else { ("a local", "") }
}
