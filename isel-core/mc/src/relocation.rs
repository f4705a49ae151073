//! Fields that hold addresses: filling them in, and finding the relocation that has a linker do so.

use crate::Subtarget;
use isel_tables::output::{Field, Fixup};
use isel_tables::{ByteField, Fact, ModifierId, Tables, evaluate};

/// Where in an instruction or in data a value goes.
#[derive(Clone, Copy, Debug)]
pub(super) enum Slot {
    Bytes(ByteField),
    /// A field of an instruction of so many bytes.
    Bits(&'static Field, u8),
}

/// A slot that waits for `modifier(target + addend)`, less its own address if it is PC-relative.
#[derive(Clone, Copy, Debug)]
pub(super) struct Relocation<Target> {
    pub offset: u32,
    pub target: Target,
    /// A symbol to subtract. ELF has no such thing, so only the simulator's images do.
    pub minus: Option<u32>,
    pub addend: i64,
    pub modifier: Option<ModifierId>,
    pub elf_type: u32,
    /// `None` for a field of `bits<N> Inst`.
    pub field: Option<ByteField>,
}

impl Slot {
    pub fn fixup_id(self) -> Option<u16> {
        match self {
            Self::Bytes(field) => Some(field as u16),
            Self::Bits(field, _) => field.fixup,
        }
    }

    pub fn bytes(self) -> Option<ByteField> {
        if let Self::Bytes(field) = self { Some(field) } else { None }
    }

    /// Puts an address, a distance or an addend in the slot, which starts `place`.
    pub fn fill(self, tables: &Tables, place: &mut [u8], value: i64) -> Result<(), String> {
        let fixup = self.fixup_id().map(|id| &tables.output.fixups[usize::from(id)]);
        let &Fixup { signed, shift, .. } = fixup.unwrap_or(&tables.output.fixups[0]);
        match self {
            Self::Bytes(field) => {
                let excess = value >> (field.bytes() * 8 - 1);
                if !matches!(excess, 0 | -1) && (signed || excess != 1) {
                    return Err(format!("{value} does not fit in {} bytes", field.bytes()));
                }
                place[..field.bytes()].copy_from_slice(&value.to_le_bytes()[..field.bytes()]);
            }
            Self::Bits(field, bytes) => {
                let shifted = value >> shift;
                let fits = field.holds(shifted, true) || !signed && field.holds(shifted, false);
                if !fits || shifted << shift != value {
                    return Err(format!("{value} is beyond the reach of its field"));
                }
                let bits = field.scatter(encoded(tables, field, shifted)).to_le_bytes();
                place[..bytes.into()].iter_mut().zip(bits).for_each(|(byte, bits)| *byte |= bits);
            }
        }
        Ok(())
    }
}

/// What a field holds for this value of its operand.
pub(super) fn encoded(tables: &Tables, field: &Field, value: i64) -> i64 {
    field.value.map_or(value, |expr| {
        evaluate(tables.exprs, expr, &|fact| value * i64::from(fact == Fact::Imm))
    })
}

/// The value of a modifier's operand for this address, if its description says.
pub(crate) fn modified(
    tables: &Tables,
    modifier: Option<ModifierId>,
    address: i64,
) -> Result<i64, String> {
    let Some(modifier) = modifier.map(|id| &tables.output.modifiers[id.index()]) else {
        return Ok(address);
    };
    let expr = modifier
        .value
        .ok_or_else(|| format!("only a linker can work out the modifier `{}`", modifier.name))?;
    Ok(evaluate(tables.exprs, expr, &|fact| address * i64::from(fact == Fact::Imm)))
}

/// The relocation for the first of `fixups` that has one.
pub(super) fn elf_type(
    subtarget: &Subtarget,
    fixups: [Option<u16>; 2],
    modifier: Option<ModifierId>,
) -> Result<u32, String> {
    let output = &subtarget.tables.output;
    let find = |fixup| {
        let mut kinds = output.relocations.iter();
        kinds.find(|kind| {
            kind.fixup == fixup && kind.modifier == modifier && subtarget.holds(kind.condition)
        })
    };
    fixups.into_iter().flatten().find_map(find).map(|kind| kind.elf_type).ok_or_else(|| {
        let modifier = modifier.map_or("NoModifier", |id| output.modifiers[id.index()].name);
        match fixups.into_iter().flatten().next() {
            Some(fixup) => format!(
                "the description has no Relocation<{}, {modifier}, ...>",
                output.fixups[usize::from(fixup)].name
            ),
            None => "an operand that is a symbol needs a Fixup".into(),
        }
    })
}

/// The field of data that holds an address or a distance in so many bytes.
pub(super) fn data_field(bytes: usize, is_distance: bool) -> ByteField {
    use ByteField::*;
    let fields = if is_distance {
        [PcRel8, PcRel16, PcRel32, PcRel64]
    } else {
        [Data8, Data16, Data32, Data64]
    };
    fields[bytes.trailing_zeros() as usize]
}
