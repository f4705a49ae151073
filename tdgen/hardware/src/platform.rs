//! Finds out what the C compiler has, and sees that it is for the machine under test.

use crate::check::Home;
use crate::machine::Machine;
use crate::tools::{End, Tools, excerpt};
use crate::{Tested, setup_error};
use isel_tables::Ty;
use std::path::PathBuf;
use tdgen_lang::Diagnostic;

/// Code in a library must not need to be patched as it is loaded.
pub const LIBRARY_FLAGS: &[&str] = &["-shared", "-nostdlib", "-Wl,-z,text"];

const VECTOR: Ty = Ty::I32.with_lanes(4);

/// Types that only some C compilers have.
const EXTENSIONS: [(Ty, &str); 5] = [
    (Ty::I128, "__int128"),
    (Ty::F16, "_Float16"),
    (Ty::BF16, "__bf16"),
    (Ty::F128, "_Float128"),
    (VECTOR, "__INT32_TYPE__ __attribute__((vector_size(16)))"),
];

pub struct Platform {
    pub tools: Tools,
    /// The scalars and vectors that both C and IR have, with their names in C.
    pub types: Vec<(Ty, &'static str)>,
    pub lacks: Vec<&'static str>,
    pub has_thread_locals: bool,
    /// Position-independent code can reach them, which may take a function of the C library.
    pub has_dynamic_thread_locals: bool,
    /// If not, a large struct is passed as its address, and IR has no `byval` for it.
    pub passes_structs_by_value: bool,
    /// A struct of two doubles is returned in registers.
    pub returns_pairs: bool,
    /// For linking a program at a fixed address, and any other.
    link_flags: [Vec<&'static str>; 2],
    pub links_libraries: bool,
    /// If not, as with `-static`, shared libraries are only linked.
    pub runs_libraries: bool,
    /// harness.c, compiled.
    pub harness: PathBuf,
}

impl Platform {
    pub fn new(machine: &Machine<'_>, tools: Tools) -> Tested<Self> {
        let failed = |said: String| {
            vec![
                Diagnostic::error("cannot-test", "the C compiler fails on plain C")
                    .with_note(excerpt(&said)),
            ]
        };
        let (source, program) =
            ([tools.write("facts.c", include_bytes!("facts.c"))?], tools.path("facts"));
        let mut link_flags = [vec!["-lm", "-no-pie"], vec!["-lm"]];
        while let Err(said) = tools.cc(&link_flags[0], &source, &program)? {
            link_flags[0].pop().ok_or_else(|| failed(said))?;
            link_flags[1].truncate(link_flags[0].len());
        }
        let (lines, end) = tools.run(&program, "tdgen ")?;
        let facts = lines.iter().find_map(|line| line.strip_prefix("tdgen facts "));
        let facts = Vec::from_iter(
            facts.unwrap_or("").split(' ').filter_map(|word| word.parse::<u32>().ok()),
        );
        let [pointer_bits, is_big_endian, double, long_double, by_address, has_pairs] = facts[..]
        else {
            let how = if let End::Exited(status) = end { status } else { "it did not end".into() };
            return Err(setup_error(format!("a plain C program printed nothing: {how}")));
        };
        let float = |digits| {
            [Ty::F32, Ty::F64, Ty::F80, Ty::F128]
                .into_iter()
                .find(|ty| ty.fraction_bits() + u32::from(*ty != Ty::F80) == digits)
        };
        agrees(machine, pointer_bits, is_big_endian != 0, float(long_double))?;

        let mut types = vec![
            (Ty::I8, "int8_t"),
            (Ty::I16, "int16_t"),
            (Ty::I32, "int32_t"),
            (Ty::I64, "int64_t"),
            (Ty::F32, "float"),
        ];
        for (digits, name) in [(double, "double"), (long_double, "long double")] {
            types.extend(
                float(digits).filter(|&ty| types.iter().all(|it| it.0 != ty)).map(|ty| (ty, name)),
            );
        }
        let mut lacks = Vec::new();
        for (ty, name) in EXTENSIONS {
            // Front ends each have their own way with a vector that no register holds.
            if types.iter().any(|it| it.0 == ty)
                || ty.is_vector() && machine.subtarget.legality.bank(ty).is_none()
            {
                continue;
            }
            let text = format!(
                "typedef {name} type;\ntype twice(type x) {{ return x + x; }}\nint main(void) {{ return 0; }}\n"
            );
            let flags = [&link_flags[0][..], &["-Werror=psabi"]].concat();
            match tools.cc(&flags, &[tools.write("type.c", text.as_bytes())?], &program)? {
                Ok(()) => types.push((ty, name)),
                Err(_) => lacks.push(if ty.is_vector() { "vectors in registers" } else { name }),
            }
        }

        let text = "#include <stdio.h>\n__thread volatile int one = 1;\nint main(void) { printf(\"tdgen %d\\n\", one); return fflush(stdout); }\n";
        let prints_one = |inputs: &[PathBuf]| -> Tested<bool> {
            let is_linked = tools.cc(&link_flags[0], inputs, &program)?.is_ok();
            Ok(is_linked && tools.run(&program, "tdgen ")?.0.iter().any(|line| line == "tdgen 1"))
        };
        let has_thread_locals = prints_one(&[tools.write("thread.c", text.as_bytes())?])?;
        let inputs = ["-fPIC".into(), tools.path("thread.c")];
        let has_dynamic_thread_locals = has_thread_locals && prints_one(&inputs)?;
        lacks.extend(match (has_thread_locals, has_dynamic_thread_locals) {
            (false, _) => Some("thread-local variables"),
            (true, false) => Some("thread-local variables in position-independent code"),
            (true, true) => None,
        });
        let (source, library) = (
            [tools.write("library.c", b"int one(void) { return 1; }\n")?],
            tools.path("library.so"),
        );
        let links_libraries =
            tools.cc(&[&["-fPIC"], LIBRARY_FLAGS].concat(), &source, &library)?.is_ok();
        let text = "#include <stdio.h>\nint one(void);\nint main(void) { printf(\"tdgen %d\\n\", one()); return fflush(stdout); }\n";
        let runs_libraries =
            links_libraries && prints_one(&[tools.write("user.c", text.as_bytes())?, library])?;
        lacks.extend(match (links_libraries, runs_libraries) {
            (false, _) => Some("shared libraries"),
            (true, false) => Some("loading shared libraries, so ours are only linked"),
            (true, true) => None,
        });

        let (source, harness) =
            ([tools.write("harness.c", include_bytes!("harness.c"))?], tools.path("harness.o"));
        let patience =
            format!("-DPATIENCE={}", tools.timeout.as_secs().saturating_add(5).min(30_000));
        let threads = format!("-DHAS_THREAD_LOCALS={}", u8::from(has_thread_locals));
        tools.cc(&["-c", "-O2", &patience, &threads], &source, &harness)?.map_err(failed)?;
        Ok(Self {
            tools,
            types,
            lacks,
            has_thread_locals,
            has_dynamic_thread_locals,
            passes_structs_by_value: by_address == 0,
            returns_pairs: has_pairs != 0,
            link_flags,
            links_libraries,
            runs_libraries,
            harness,
        })
    }

    /// For linking the program that has the harness.
    pub fn link_flags(&self, home: Home) -> &[&'static str] {
        &self.link_flags[usize::from(home != Home::FixedProgram)]
    }
}

fn agrees(
    machine: &Machine<'_>,
    pointer_bits: u32,
    is_big_endian: bool,
    long_double: Option<Ty>,
) -> Tested {
    let (ours, order) = (machine.subtarget.architecture, ["little-endian", "big-endian"]);
    let difference = if pointer_bits != ours.pointer.bits() {
        format!("pointers have {} bits, and in C they have {pointer_bits}", ours.pointer.bits())
    } else if is_big_endian != ours.is_big_endian() {
        format!(
            "it is {}, and C is {}",
            order[usize::from(!is_big_endian)],
            order[usize::from(is_big_endian)]
        )
    } else if let Some(theirs) = long_double.filter(|&theirs| theirs != ours.long_double) {
        format!("its `LongDouble` is {}, and C's is {theirs}", ours.long_double)
    } else {
        return Ok(());
    };
    let record = machine.architecture_record();
    let error = Diagnostic::error(
        "wrong-convention",
        format!("`{record}` does not fit the C compiler: {difference}"),
    );
    Err(vec![
        error.at(record.span()).with_help("see that -march and --cc are for the same machine"),
    ])
}
