//! Prints variables as arrays of bytes or, if they hold addresses, of words.

use super::forms::{Forms, Linkage, number, with_commas};
use super::linkage;
use crate::Error;
use crate::code::Symbol;
use crate::print::{Assembly, Offset, put};
use crate::stream::{Address, Data, DataFixup, Outline, Piece, Statement, SymbolKind};
use isel_tables::module_syntax::{Form, VariableSpace};

/// Every element up to the last one that is not zero is spelled out.
const MAX_SPELLED_BYTES: u64 = 1 << 28;

struct Array<'a> {
    name: &'a [u8],
    space: &'a VariableSpace,
    /// Printed after the space.
    attributes: Vec<u8>,
    linkage: Linkage,
    align: u64,
    element_bytes: u64,
    count: u64,
    values: Vec<Vec<u8>>,
}

impl Array<'_> {
    fn print(self, forms: Forms) -> Vec<u8> {
        let align = self.align.max(self.element_bytes);
        let [align, bits, count] = [align, 8 * self.element_bytes, self.count].map(number);
        let (space, values) =
            (&[self.space.name.as_bytes(), &self.attributes].concat(), with_commas(self.values));
        let [external, weak, public] = self.linkage.flags();
        forms.fill(
            Form::Variable,
            &[self.name, space, &align, &bits, &count, &values, &external, &weak, &public],
        )
    }
}

fn space(forms: Forms, number: u32) -> Result<&'static VariableSpace, String> {
    let found = forms.syntax.spaces.iter().find(|space| space.number == number);
    found.ok_or_else(|| format!("the target has no variables in address space {number}"))
}

pub(super) fn constant(
    assembly: &Assembly<'_>,
    forms: Forms,
    name: &[u8],
    constant: &Data<'_>,
) -> Result<Vec<u8>, String> {
    let array = Array {
        name,
        space: space(forms, 0)?,
        attributes: Vec::new(),
        linkage: Linkage::Local,
        align: constant.align,
        element_bytes: 1,
        count: constant.size(),
        values: values(assembly, forms, constant, 1)?,
    };
    Ok(array.print(forms))
}

/// What the statements say of one symbol.
#[derive(Clone, Copy, Default)]
struct Contents<'s, 'a> {
    data: Option<&'s Data<'a>>,
    is_common: bool,
}

pub(super) fn all(
    assembly: &Assembly<'_>,
    forms: Forms,
    statements: &[Statement<'_>],
    out: &mut Vec<u8>,
) -> Result<(), Error> {
    let outline = assembly.outline;
    let mut contents = vec![Contents::default(); outline.symbols.len()];
    for statement in statements {
        match statement {
            Statement::Data(data @ Data { label: Some(Symbol::Global(id)), .. }) => {
                contents[*id as usize].data = Some(data)
            }
            Statement::Common(id) => contents[*id as usize].is_common = true,
            _ => {}
        }
    }
    for id in in_order(outline, &contents)? {
        let fault = |message| Error::at(outline.symbol(id).location, message);
        out.extend(variable(assembly, forms, id, contents[id as usize]).map_err(fault)?);
    }
    Ok(())
}

/// The variables, each after those whose addresses it holds.
fn in_order(outline: &Outline<'_>, contents: &[Contents<'_, '_>]) -> Result<Vec<u32>, Error> {
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        Waiting,
        Open,
        Done,
    }
    let named = |id: u32| {
        let fixups = contents[id as usize].data.into_iter().flat_map(Data::fixups);
        fixups.filter_map(|(_, fixup)| match fixup.target {
            Address::Symbol(Symbol::Global(target)) => Some(target),
            _ => None,
        })
    };
    let state = |kind| if kind == SymbolKind::Function { State::Done } else { State::Waiting };
    let mut states: Vec<State> = outline.symbols.iter().map(|symbol| state(symbol.kind)).collect();
    let (mut order, mut path) = (Vec::new(), Vec::new());
    for root in 0..states.len() as u32 {
        let mut next = Some(root);
        loop {
            match next.map(|id| (id, states[id as usize])) {
                Some((id, State::Waiting)) => {
                    states[id as usize] = State::Open;
                    path.push((id, named(id)));
                }
                Some((id, State::Open)) => {
                    let message = "on this target, a variable's initializer cannot lead back to it";
                    return Err(Error::at(outline.symbol(id).location, message));
                }
                Some((_, State::Done)) => {}
                None => {
                    let (id, _) = path.pop().expect("its names have run out");
                    states[id as usize] = State::Done;
                    order.push(id);
                }
            }
            let Some((_, names)) = path.last_mut() else { break };
            next = names.next();
        }
    }
    Ok(order)
}

fn variable(
    assembly: &Assembly<'_>,
    forms: Forms,
    id: u32,
    contents: Contents<'_, '_>,
) -> Result<Vec<u8>, String> {
    let symbol = assembly.outline.symbol(id);
    let space = space(forms, symbol.address_space)?;
    let data = contents
        .data
        .filter(|data| !data.pieces.iter().all(|piece| matches!(piece, Piece::Zeros(_))));
    if data.is_some() && !space.has_initializers {
        return Err(format!("a variable in address space {} cannot be initialized", space.number));
    }
    let has_addresses = data.is_some_and(|data| data.fixups().next().is_some());
    let element_bytes = if has_addresses { assembly.outline.pointer_bytes() } else { 1 };
    let size = symbol.size.max(symbol.is_definition.into());
    let array = Array {
        attributes: forms.attributes(forms.syntax.variable_attributes, symbol),
        name: assembly.names.own(id),
        space,
        linkage: if contents.is_common { Linkage::Weak } else { linkage(symbol) },
        align: symbol.align,
        element_bytes: element_bytes.into(),
        count: size.div_ceil(element_bytes.into()),
        values: data.map_or(Ok(Vec::new()), |data| values(assembly, forms, data, element_bytes))?,
    };
    Ok(array.print(forms))
}

fn values(
    assembly: &Assembly<'_>,
    forms: Forms,
    data: &Data<'_>,
    element_bytes: u8,
) -> Result<Vec<Vec<u8>>, String> {
    let spelled = data.pieces.iter().rposition(|piece| !matches!(piece, Piece::Zeros(_)));
    let mut bytes = Vec::new();
    for piece in &data.pieces[..spelled.map_or(0, |last| last + 1)] {
        match *piece {
            Piece::Bytes(ref some) => bytes.extend_from_slice(some),
            Piece::Zeros(count) if count + bytes.len() as u64 > MAX_SPELLED_BYTES => {
                return Err(format!("the initializer is longer than {MAX_SPELLED_BYTES} bytes"));
            }
            Piece::Zeros(count) => bytes.resize(bytes.len() + count as usize, 0),
            Piece::Fixup(fixup) => bytes.resize(bytes.len() + usize::from(fixup.bytes), 0),
        }
    }
    bytes.resize(bytes.len().next_multiple_of(element_bytes.into()), 0);
    let element = |bytes: &[u8]| number(assembly.number(bytes));
    let mut values: Vec<_> = bytes.chunks(element_bytes.into()).map(element).collect();
    for (offset, fixup) in data.fixups() {
        let is_whole = fixup.bytes == element_bytes && offset.is_multiple_of(element_bytes.into());
        values[(offset / u64::from(element_bytes)) as usize] = address(assembly, forms, fixup)
            .filter(|_| is_whole)
            .ok_or("on this target, an address in data must be a whole, aligned pointer")?;
    }
    Ok(values)
}

fn address(assembly: &Assembly<'_>, forms: Forms, fixup: &DataFixup) -> Option<Vec<u8>> {
    let (Address::Symbol(Symbol::Global(id)), None) = (fixup.target, fixup.minus) else {
        return None;
    };
    let symbol = assembly.outline.symbol(id);
    let space = fixup.address_space.unwrap_or(symbol.address_space);
    let generic = number(u8::from(space == 0 && symbol.kind != SymbolKind::Function));
    let mut offset = Vec::new();
    put!(&mut offset, Offset(fixup.addend));
    (space == 0 || space == symbol.address_space)
        .then(|| forms.fill(Form::Address, &[assembly.names.own(id), &offset, &generic]))
}
