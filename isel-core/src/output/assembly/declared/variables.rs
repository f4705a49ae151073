//! Prints variables as arrays of bytes or, if they hold addresses, of words.

use super::forms::{Forms, Linkage, number, with_commas};
use super::linkage;
use crate::machine::mir::Constant;
use crate::output::assembly::{Dialect, Offset, put};
use isel_ir::{Address, Error, Initializer, Module, Piece, Relocation, SymbolId, SymbolKind};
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

pub(super) fn constant(forms: Forms, name: &[u8], constant: &Constant) -> Result<Vec<u8>, String> {
    let array = Array {
        name,
        space: space(forms, 0)?,
        attributes: Vec::new(),
        linkage: Linkage::Local,
        align: constant.align.into(),
        element_bytes: 1,
        count: constant.bytes.len() as u64,
        values: constant.bytes.iter().copied().map(number).collect(),
    };
    Ok(array.print(forms))
}

pub(super) fn all(dialect: &Dialect<'_>, forms: Forms, out: &mut Vec<u8>) -> Result<(), Error> {
    let module = &dialect.unit.module;
    for id in in_order(module)? {
        let fault = |message| Error::new(module[id].offset, message);
        out.extend(variable(dialect, forms, id).map_err(fault)?);
    }
    Ok(())
}

fn initializer<'m>(module: &'m Module<'_>, id: SymbolId) -> Option<&'m Initializer> {
    let SymbolKind::Variable(variable) = &module[id].kind else { return None };
    variable.initializer.as_ref().filter(|_| module[id].is_definition())
}

/// The variables, each after those whose addresses it holds.
fn in_order(module: &Module<'_>) -> Result<Vec<SymbolId>, Error> {
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        Waiting,
        Open,
        Done,
    }
    let named = |id| {
        let relocations = initializer(module, id).into_iter().flat_map(Initializer::relocations);
        relocations.filter_map(|relocation| match relocation.target {
            Address::Symbol(target) => Some(target),
            Address::Block(_) => None,
        })
    };
    let state =
        |id: SymbolId| if module[id].function().is_some() { State::Done } else { State::Waiting };
    let mut states: Vec<State> = module.symbol_ids().map(state).collect();
    let (mut order, mut path) = (Vec::new(), Vec::new());
    for root in module.symbol_ids() {
        let mut next = Some(root);
        loop {
            match next.map(|id| (id, states[id.index()])) {
                Some((id, State::Waiting)) => {
                    states[id.index()] = State::Open;
                    path.push((id, named(id)));
                }
                Some((id, State::Open)) => {
                    let message = "on this target, a variable's initializer cannot lead back to it";
                    return Err(Error::new(module[id].offset, message));
                }
                Some((_, State::Done)) => {}
                None => {
                    let (id, _) = path.pop().expect("its names have run out");
                    states[id.index()] = State::Done;
                    order.push(id);
                }
            }
            let Some((_, names)) = path.last_mut() else { break };
            next = names.next();
        }
    }
    Ok(order)
}

fn variable(dialect: &Dialect<'_>, forms: Forms, id: SymbolId) -> Result<Vec<u8>, String> {
    let (module, symbol) = (&dialect.unit.module, &dialect.unit.module[id]);
    let space = space(forms, symbol.address_space)?;
    let data = initializer(module, id).filter(|data| !data.is_zero());
    if data.is_some() && !space.has_initializers {
        return Err(format!("a variable in address space {} cannot be initialized", space.number));
    }
    let has_addresses = data.is_some_and(|data| data.relocations().next().is_some());
    let element_bytes = if has_addresses { dialect.unit.pointer_bytes() } else { 1 };
    let size = symbol.size.max(symbol.is_definition().into());
    let attributes = match &symbol.kind {
        SymbolKind::Variable(variable) => {
            forms.attributes(forms.syntax.variable_attributes, &dialect.unit.module[variable.attrs])
        }
        _ => Vec::new(),
    };
    let array = Array {
        attributes,
        name: dialect.names.own(id),
        space,
        linkage: linkage(symbol),
        align: symbol.align.bytes(),
        element_bytes: element_bytes.into(),
        count: size.div_ceil(element_bytes.into()),
        values: data.map_or(Ok(Vec::new()), |data| values(dialect, forms, data, element_bytes))?,
    };
    Ok(array.print(forms))
}

fn values(
    dialect: &Dialect<'_>,
    forms: Forms,
    data: &Initializer,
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
            Piece::Relocation(relocation) => {
                bytes.resize(bytes.len() + usize::from(relocation.size), 0)
            }
        }
    }
    bytes.resize(bytes.len().next_multiple_of(element_bytes.into()), 0);
    let append = |word: u64, &byte: &u8| word << 8 | u64::from(byte);
    let element = |bytes: &[u8]| match dialect.unit.module.layout.big_endian {
        true => number(bytes.iter().fold(0, append)),
        false => number(bytes.iter().rfold(0, append)),
    };
    let mut values: Vec<_> = bytes.chunks(element_bytes.into()).map(element).collect();
    for relocation in data.relocations() {
        let text = address(dialect, forms, relocation)
            .filter(|_| relocation.size == element_bytes)
            .filter(|_| relocation.offset.is_multiple_of(element_bytes.into()));
        values[(relocation.offset / u64::from(element_bytes)) as usize] =
            text.ok_or("on this target, an address in data must be a whole, aligned pointer")?;
    }
    Ok(values)
}

fn address(dialect: &Dialect<'_>, forms: Forms, relocation: &Relocation) -> Option<Vec<u8>> {
    let (Address::Symbol(id), None) = (relocation.target, relocation.minus) else { return None };
    let symbol = &dialect.unit.module[id];
    let space = relocation.cast_to.unwrap_or(symbol.address_space);
    let generic = number(u8::from(space == 0 && symbol.function().is_none()));
    let mut offset = Vec::new();
    put!(&mut offset, Offset(relocation.addend));
    (space == 0 || space == symbol.address_space)
        .then(|| forms.fill(Form::Address, &[dialect.names.own(id), &offset, &generic]))
}
