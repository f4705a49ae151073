//! Frames of each kind keep the stack aligned, their own contents, and what C leaves in registers.

use crate::check::{Base, CELL, Check, Entry, Need, Stage, Trial};
use crate::machine::Machine;
use isel_tables::Ty;
use std::fmt::Write;

const HELPERS: &str =
    "declare dso_local void @tdgen_misalignment()\ndeclare dso_local void @tdgen_use_registers()";
/// Of each of two types; more than most machines have registers.
const LIVE_VALUES: usize = 32;

pub fn checks<'r>(machine: &Machine<'r>) -> Vec<Check<'r>> {
    let (word, mut checks) = (machine.pointer(), Vec::new());
    let call = format!(
        "%at = getelementptr i8, ptr %state, i32 {}\n%callee = load ptr, ptr %at\ncall void %callee()",
        4 * LIVE_VALUES * CELL
    );
    let mut kept =
        keeps_values(machine, Stage::CallerSaved, "keeping values across a call to C", "", &call);
    let callee = kept.cell("the callee");
    kept.trials[0].given.push(Entry::address(callee, word, Base::UsesRegisters, 0));
    kept.record = Some(machine.abi_record("ccc", "CalleeSaved"));
    kept.note = "C may change a register that the description takes for callee-saved".into();
    checks.push(kept);

    // Where the guard is a variable, a bare machine's library may lack it.
    let has_guard = machine.subtarget.holds(machine.tables.options.uses_stack_guard);
    for size in [1, 20, 3000, 0x10104].into_iter().filter(|&size| word.bits() > 16 || size < 100) {
        for (kind, attributes, count, align) in [
            ("", "", size.to_string(), 1),
            (" with a frame pointer", "\"frame-pointer\"=\"all\"", size.to_string(), 1),
            (" that is probed", "\"probe-stack\"=\"inline-asm\"", size.to_string(), 1),
            (" that is protected", "sspreq", size.to_string(), 1),
            (" that is realigned", "", size.to_string(), 64),
            (
                " that is realigned to a page",
                "",
                size.to_string(),
                if word.bits() > 16 { 4096 } else { 128 },
            ),
            (" whose size is computed", "", "%size".into(), 1),
            (" whose size is computed, and that is realigned", "", "%size".into(), 64),
        ] {
            if attributes == "sspreq" && !has_guard {
                continue;
            }
            let start = format!(
                "%size = load {word}, ptr %in\n%room = alloca i8, {word} {count}, align {align}\n%last = getelementptr i8, ptr %room, {word} {}\n\
                store volatile i8 3, ptr %last\nstore volatile i8 3, ptr %room\n",
                size - 1
            );
            let (subject, given) =
                (format!("a frame of {size} bytes{kind}"), [Entry::new(0, word, size)]);
            let aligned = Check::simple(
                machine,
                Stage::Frames,
                format!("aligning the stack in {subject}"),
                &format!("{start}call void @tdgen_misalignment()"),
                &given,
                Entry::new(1, Ty::I8, 0),
            );

            let body = format!(
                "{start}call void @tdgen_use_registers()\n%a = load volatile i8, ptr %last\n%b = load volatile i8, ptr %room\n\
                %slot = alloca ptr\nstore volatile ptr %room, ptr %slot\n%address = load volatile {word}, ptr %slot\n%low = and {word} %address, {}\n\
                %is_off = icmp ne {word} %low, 0\n%sum = add i8 %a, %b\n%x = select i1 %is_off, i8 0, i8 %sum\n\
                %to = getelementptr i8, ptr %out, i32 {CELL}\nstore i8 %x, ptr %to",
                align - 1
            );
            let mut whole = Check::simple(
                machine,
                Stage::Frames,
                subject,
                &body,
                &given,
                Entry::new(1, Ty::I8, 0),
            );
            whole.cells[1].0 = "the count of C's lost values".into();
            let sum = whole.cell("the sum of its first and last bytes");
            whole.trials[0].wanted.push(Entry::new(sum, Ty::I8, 6));
            whole.ir = whole.ir.replace("NAME", "NAME_callee");
            whole.c = "function NAME_callee;\nvoid NAME(unsigned char *state) { tdgen_count_losses(NAME_callee); }\n".into();

            let (architecture, frame) = (machine.architecture_record(), machine.frame_record());
            for (mut check, record) in [(aligned, architecture), (whole, frame)] {
                check.ir = format!(
                    "{HELPERS}\n{}",
                    check.ir.replacen(") {", &format!(") {attributes} {{"), 1)
                );
                check.record = Some(record);
                check.related = vec![
                    (frame, "frames are made with this"),
                    (architecture, "the stack's registers and alignment are here"),
                ];
                check.need = if kind.is_empty() { Need::Always } else { Need::Optional };
                checks.push(check);
            }
        }
    }
    checks
}

/// Holds many values in registers while `middle` runs.
pub fn keeps_values<'r>(
    machine: &Machine<'r>,
    stage: Stage,
    subject: &str,
    globals: &str,
    middle: &str,
) -> Check<'r> {
    let mut check = Check::new(machine, stage, subject, String::new());
    let (mut loads, mut stores, mut trial) = (String::new(), String::new(), Trial::default());
    for index in 0..2 * LIVE_VALUES {
        let (ty, bits) = match index % 2 {
            0 => (machine.pointer(), 0x1111_1111_1111_1111 + index as u128),
            _ => (Ty::F64, (index as f64 + 0.1).to_bits().into()),
        };
        let (name, [from, to]) =
            (super::spell(ty), [(); 2].map(|()| check.cell(format!("value {index}"))));
        _ = writeln!(
            loads,
            "%from{index} = getelementptr i8, ptr %state, i32 {}\n%x{index} = load volatile {name}, ptr %from{index}",
            from * CELL
        );
        _ = writeln!(
            stores,
            "%to{index} = getelementptr i8, ptr %state, i32 {}\nstore volatile {name} %x{index}, ptr %to{index}",
            to * CELL
        );
        trial.given.push(Entry::new(from, ty, bits));
        trial.wanted.push(Entry::new(to, ty, bits));
    }
    check.ir = format!(
        "{globals}\ndefine void @NAME(ptr %state) {{\n{loads}{middle}\n{stores}ret void\n}}\n"
    );
    check.trials.push(trial);
    check
}
