//! Registers that are not plain places for values: a stack, controls, and names for the frame.

use crate::model::{Model, Result, field_span};
use isel_tables::{RegId, Ty};
use tdgen_lang::{Def, Diagnostic};

/// A `RegisterStack`.
#[derive(Clone)]
pub(crate) struct Stack {
    /// The units that name its entries, from the top.
    units: Vec<u8>,
    pub ty: Ty,
    pub capacity: usize,
}

#[derive(Clone, Default)]
pub(crate) struct State {
    pub stack: Option<Stack>,
    /// The registers that are `RestsAt`, with their values.
    pub resting: Vec<(RegId, i64)>,
    /// The registers that are `InScratch`, with their offsets.
    pub homes: Vec<(RegId, i64)>,
}

impl State {
    pub fn read(model: &Model<'_>) -> Self {
        let numbered = |class, field| {
            let mut found = Vec::new();
            model.read_all(class, |def| {
                let id = model.register_id(def).ok_or_else(|| {
                    let message = format!("only a register can be `{class}`");
                    Diagnostic::error("bad-register-set", message).at(def.span())
                })?;
                found.push((id, def.int(field)?));
                Ok(())
            });
            found
        };
        let mut stack = None;
        model.read_all("RegisterStack", |def| match stack.replace(read_stack(model, def)?) {
            None => Ok(()),
            Some(_) => {
                Err(Diagnostic::error("duplicate-name", "there can be only one `RegisterStack`")
                    .at(def.span()))
            }
        });
        Self {
            stack,
            resting: numbered("RestsAt", "RestingValue"),
            homes: numbered("InScratch", "ScratchOffset"),
        }
    }

    /// How many entries of the stack are above the one that this unit names.
    pub fn depth_of(&self, unit: u8) -> Option<usize> {
        self.stack.as_ref()?.units.iter().position(|&own| own == unit)
    }

    pub fn home_of(&self, id: RegId) -> Option<i64> {
        self.homes.iter().find(|(own, _)| *own == id).map(|&(_, offset)| offset)
    }
}

fn read_stack<'r>(model: &Model<'r>, def: Def<'r>) -> Result<Stack> {
    let members = model.register_set(def.dag("MemberList")?)?;
    if let Some(&id) = members.iter().find(|&&id| model.is_allocatable(id)) {
        let message =
            format!("`{}` is in a stack, so it cannot be allocated", model.register(id).name);
        return Err(
            Diagnostic::error("bad-register-set", message).at(field_span(def, "MemberList"))
        );
    }
    Ok(Stack {
        units: members.iter().map(|&id| model.register(id).unit).collect(),
        ty: model.value_type(def.def("Type")?)?,
        capacity: def.get::<u8>("Capacity")?.into(),
    })
}
