//! Call frame information, by which debuggers and unwinders find a function's caller.

use crate::subtarget::Subtarget;
use isel_tables::RegId;

/// The DWARF number of the register, or else of the first view of its unit that has one.
pub(crate) fn dwarf_number(subtarget: &Subtarget, register: RegId) -> Option<u16> {
    let (registers, flavour) =
        (subtarget.tables.registers, usize::from(subtarget.architecture.dwarf_flavour));
    let own = &registers[register.index()];
    let mut views = [own].into_iter().chain(registers.iter().filter(|view| view.unit == own.unit));
    views.find_map(|view| u16::try_from(*view.dwarf.get(flavour)?).ok())
}
