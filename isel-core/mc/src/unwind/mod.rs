//! Call frame information, by which debuggers and unwinders find a function's caller.

pub mod handlers;
pub mod index;

use crate::code::Cfi;
use crate::section::SectionId;
use crate::subtarget::Subtarget;
use gimli::write::{
    Address, CallFrameInstruction, CommonInformationEntry, EhFrame, EndianVec,
    FrameDescriptionEntry, FrameTable,
};
use gimli::{Encoding, Format, Register, RunTimeEndian};
use isel_tables::RegId;
use isel_tables::output::Elf;

/// Where a function's entry has the distance back to the common entry.
pub(crate) const COMMON_ENTRY_DISTANCE: u64 = 4;
/// Where a function's entry has the distance to the function.
pub(crate) const FUNCTION_ADDRESS: u64 = 8;
/// With a personality: where it has the distance to its table, and the common entry that to the routine.
pub(crate) const TABLE_ADDRESS: u64 = 17;
pub(crate) const PERSONALITY_ADDRESS: u64 = 20;

/// All that an image says of how to unwind one function.
#[derive(Default)]
pub(crate) struct Unwinding {
    pub frame_entry: Option<Vec<u8>>,
    pub table: Option<crate::stream::HandlerTable>,
    /// Its sections, and its instructions if it can be unwound.
    pub index: Option<([SectionId; 2], Option<Vec<u8>>)>,
}

/// The DWARF number of the register, or else of the first view of its unit that has one.
pub fn dwarf_number(subtarget: &Subtarget, register: RegId) -> Option<u16> {
    let (registers, flavour) =
        (subtarget.tables.registers, usize::from(subtarget.architecture.dwarf_flavour));
    let own = &registers[register.index()];
    let mut views = [own].into_iter().chain(registers.iter().filter(|view| view.unit == own.unit));
    views.find_map(|view| u16::try_from(*view.dwarf.get(flavour)?).ok())
}

/// The state on entry to a function, in DWARF's numbers.
pub(crate) struct Entry {
    pub return_address: u16,
    pub stack_pointer: u16,
    /// The bytes of the return address that the call has pushed.
    pub pushed: u32,
}

impl Entry {
    /// `None` unless the description numbers the registers that it needs.
    pub fn of(subtarget: &Subtarget, format: &Elf) -> Option<Self> {
        let lowerings = subtarget.tables.frame.lowerings;
        let frame = lowerings.iter().find(|lowering| subtarget.holds(lowering.condition))?;
        let link = || dwarf_number(subtarget, frame.link_register?);
        Some(Self {
            return_address: format.return_address_column.or_else(link)?,
            stack_pointer: dwarf_number(subtarget, subtarget.architecture.stack_pointer?)?,
            pushed: frame.return_address_bytes,
        })
    }
}

fn on_entry(
    subtarget: &Subtarget,
    format: &Elf,
    has_personality: bool,
) -> Option<CommonInformationEntry> {
    let state = Entry::of(subtarget, format)?;
    let [return_address, stack_pointer] = [state.return_address, state.stack_pointer].map(Register);
    let address_size = (subtarget.pointer().bits() / 8) as u8;
    let encoding = Encoding { address_size, format: Format::Dwarf32, version: 1 };
    let mut entry = CommonInformationEntry::new(encoding, 1, -1, return_address);
    entry.fde_address_encoding = gimli::DW_EH_PE_pcrel | gimli::DW_EH_PE_sdata4;
    if has_personality {
        entry.personality = Some((gimli::DwEhPe(handlers::THROUGH_POINTER), Address::Constant(0)));
        entry.lsda_encoding = Some(gimli::DwEhPe(handlers::NEARBY));
    }
    let pushed = state.pushed as i32;
    entry.add_instruction(CallFrameInstruction::Cfa(stack_pointer, pushed));
    if pushed > 0 {
        entry.add_instruction(CallFrameInstruction::Offset(return_address, -pushed));
    }
    Some(entry)
}

/// The bytes of the common entry, and those of the function's.
fn encode(
    subtarget: &Subtarget,
    common: CommonInformationEntry,
    mut function: FrameDescriptionEntry,
) -> Result<[Vec<u8>; 2], String> {
    function.lsda = common.lsda_encoding.map(|_| Address::Constant(0));
    let mut table = FrameTable::default();
    let id = table.add_cie(common);
    table.add_fde(id, function);
    let mut section = EhFrame(EndianVec::new(if subtarget.is_big_endian {
        RunTimeEndian::Big
    } else {
        RunTimeEndian::Little
    }));
    table
        .write_eh_frame(&mut section)
        .map_err(|error| format!("cannot write .eh_frame: {error}"))?;
    let mut bytes = section.0.into_vec();
    let length = bytes.get(..4).map_or(0, |length| subtarget.number(length) as usize + 4);
    let function = bytes.split_off(length);
    Ok([bytes, function])
}

/// The entry that functions share, but for the distance to their personality.
pub(crate) fn common_entry(
    subtarget: &Subtarget,
    format: &Elf,
    has_personality: bool,
) -> Result<Vec<u8>, String> {
    let common =
        on_entry(subtarget, format, has_personality).ok_or("only some functions can be unwound")?;
    let [bytes, _] =
        encode(subtarget, common, FrameDescriptionEntry::new(Address::Constant(0), 0))?;
    Ok(bytes)
}

/// A function's entry, but for its distances. Each step comes with its offset in the code.
pub(crate) fn function_entry(
    subtarget: &Subtarget,
    format: &Elf,
    (length, has_personality): (u32, bool),
    steps: impl Iterator<Item = (u32, Cfi)>,
) -> Result<Option<Vec<u8>>, String> {
    let Some(common) = on_entry(subtarget, format, has_personality) else { return Ok(None) };
    let mut entry = FrameDescriptionEntry::new(Address::Constant(0), length);
    let number = |register| dwarf_number(subtarget, register).map(Register);
    for (offset, step) in steps {
        let instruction = match step {
            Cfi::DefCfa(base, distance) => {
                number(base).map(|base| CallFrameInstruction::Cfa(base, distance))
            }
            Cfi::DefCfaOffset(distance) => Some(CallFrameInstruction::CfaOffset(distance)),
            Cfi::Offset(saved, distance) => {
                number(saved).map(|saved| CallFrameInstruction::Offset(saved, distance))
            }
            Cfi::Restore(saved) => number(saved).map(CallFrameInstruction::Restore),
            Cfi::NegateReturnState => Some(CallFrameInstruction::NegateRaState),
            Cfi::RememberState => Some(CallFrameInstruction::RememberState),
            Cfi::RestoreState => Some(CallFrameInstruction::RestoreState),
        };
        if let Some(instruction) = instruction {
            entry.add_instruction(offset, instruction);
        }
    }
    let [_, bytes] = encode(subtarget, common, entry)?;
    Ok(Some(bytes))
}
