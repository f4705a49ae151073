//! Conventions whose arguments and results are variables that the output declares.

use super::Calls;
use super::{Argument, Signature};
use crate::dag::{Access, Node, NodeId, Nodes, SymbolFacts};
use crate::mir::{self, FrameObject, Prototype, Variable};
use isel_ir::ParamFlags;
use isel_mc::code::VariableNames;
use isel_tables::{Abi, Op, Ty};

/// Such a variable has no address to loop over, so copying it is unrolled.
const MAX_VARIABLE_BYTES: u64 = 1 << 16;

/// The leaves of each argument of the IR.
fn wholes(leaves: &[Argument]) -> impl Iterator<Item = &[Argument]> {
    leaves.chunk_by(|_, next| !next.is_first)
}

fn is_byval(leaf: &Argument) -> bool {
    leaf.flags.contains(ParamFlags::BYVAL)
}

fn variable(abi: &Abi, leaves: &[Argument]) -> Variable {
    let Argument { ty, align, byval_size, in_aggregate, .. } = leaves[0];
    if is_byval(&leaves[0]) {
        return Variable::Bytes { size: byval_size.max(1).into(), align };
    }
    let is_number = ty.is_int() && ty.bits() <= 64 || matches!(ty, Ty::F32 | Ty::F64);
    if is_number && !in_aggregate {
        return Variable::Number { bits: ty.bits().next_power_of_two().max(abi.extends_to) };
    }
    let end = leaves.iter().map(|leaf| leaf.offset + u64::from(leaf.ty.bytes())).max();
    Variable::Bytes { size: end.unwrap_or(0).next_multiple_of(align.into()), align }
}

impl Signature {
    pub fn prototype(&self, abi: &Abi) -> Prototype {
        Prototype {
            parameters: wholes(&self.arguments).map(|leaves| variable(abi, leaves)).collect(),
            result: (!self.results.is_empty()).then(|| variable(abi, &self.results)),
        }
    }
}

impl Calls<'_, '_> {
    fn abi_of(&self, signature: &Signature) -> &'static Abi {
        &self.b.target.tables.abis[usize::from(signature.abi)]
    }

    /// Refuses what no declaration can say.
    pub(super) fn check_declared(&mut self, signature: &Signature) {
        let abi = self.abi_of(signature);
        let prototype = signature.prototype(abi);
        let is_huge = |variable: &Variable| variable.size() > MAX_VARIABLE_BYTES;
        let problem = if signature.is_variadic {
            "variadic functions".into()
        } else if prototype.result.is_some() && abi.declared.is_some_and(|abi| abi.is_entry) {
            "results".into()
        } else if prototype.parameters.iter().chain(&prototype.result).any(is_huge) {
            format!("an argument or a result of more than {MAX_VARIABLE_BYTES} bytes")
        } else {
            return;
        };
        self.b.refuse(Ty::VOID, format!("the convention {} does not support {problem}", abi.name));
    }

    /// Where a variable is, and what it holds.
    fn place_of(
        &mut self,
        abi: &Abi,
        name: &str,
        leaves: &[Argument],
    ) -> (NodeId, Access, Variable) {
        let variable = variable(abi, leaves);
        let address_space = abi.declared.map_or(0, |declared| declared.address_space);
        let access = Access { address_space, ..Access::aligned(variable.align()) };
        let prefix = self.b.target.tables.output.module.map_or("", |syntax| syntax.local_prefix);
        let external = self.b.external(&format!("{prefix}{name}"), false);
        let facts = SymbolFacts { address_space, ..SymbolFacts::local_data(access.align_log2) };
        let symbol = Node::symbol(self.b.pointer, self.b.dag[external].as_symbol(), facts, 0);
        (self.b.leaf(symbol), access, variable)
    }

    /// Appends a value for each leaf.
    fn read_variable(&mut self, abi: &Abi, name: &str, leaves: &[Argument], values: &mut Nodes) {
        let (address, access, variable) = self.place_of(abi, name, leaves);
        let first = leaves[0];
        match variable {
            Variable::Bytes { size, align } if is_byval(&first) => {
                let copy = self.b.frame_object(FrameObject::Local { size, align });
                let accesses = [Access::aligned(align.into()), access];
                self.b.copy_inline([copy, address], accesses, first.byval_size.into(), false);
                values.push(copy);
            }
            Variable::Number { bits } if first.ty.is_int() => {
                let whole = self.b.load(Ty::int(bits), address, access);
                values.push(self.b.resize(Op::TRUNC, first.ty, whole));
            }
            _ => values.extend(
                leaves.iter().map(|leaf| self.b.load_at(leaf.ty, address, leaf.offset, access)),
            ),
        }
    }

    fn write_variable(&mut self, abi: &Abi, name: &str, leaves: &[Argument], values: &[NodeId]) {
        let (address, access, variable) = self.place_of(abi, name, leaves);
        let first = leaves[0];
        match variable {
            Variable::Bytes { align, .. } if is_byval(&first) => {
                let accesses = [access, Access::aligned(align.into())];
                self.b.copy_inline([address, values[0]], accesses, first.byval_size.into(), false);
            }
            Variable::Number { bits } if first.ty.is_int() => {
                let whole = self.b.resize(first.extension, Ty::int(bits), values[0]);
                self.b.store(whole, address, access);
            }
            _ => {
                for (leaf, &value) in leaves.iter().zip(values) {
                    self.b.store_at(value, address, leaf.offset, access);
                }
            }
        }
    }

    pub(super) fn read_arguments(&mut self, signature: &Signature) -> Nodes {
        let (abi, mut values) = (self.abi_of(signature), Nodes::new());
        for (index, leaves) in wholes(&signature.arguments).enumerate() {
            let name = format!("{}{index}", VariableNames::OWN.argument);
            self.read_variable(abi, &name, leaves, &mut values);
        }
        values
    }

    pub(super) fn write_result(&mut self, signature: &Signature, values: &[NodeId]) {
        if !signature.results.is_empty() {
            let abi = self.abi_of(signature);
            self.write_variable(abi, VariableNames::OWN.result, &signature.results, values);
        }
    }

    pub(super) fn call_declared(
        &mut self,
        signature: &Signature,
        callee: NodeId,
        mut values: &[NodeId],
    ) -> Nodes {
        let (abi, names) = (self.abi_of(signature), VariableNames::OF_CALL);
        if abi.declared.is_some_and(|declared| declared.is_entry) {
            self.b.refuse(
                Ty::VOID,
                format!("a function of the convention {} cannot be called", abi.name),
            );
        }
        let symbol = (self.b.dag[callee].op == Op::SYMBOL).then(|| self.b.dag[callee].as_symbol());
        let site = self.b.constant(Ty::I32, self.b.out.call_sites.len() as i64);
        self.b
            .out
            .call_sites
            .push(mir::CallSite { callee: symbol, prototype: signature.prototype(abi) });

        self.step_of_call("open_call", signature, &[site]);
        for (index, leaves) in wholes(&signature.arguments).enumerate() {
            let own;
            (own, values) = values.split_at(leaves.len());
            self.write_variable(abi, &format!("{}{index}", names.argument), leaves, own);
        }
        let has_result = self.b.constant(Ty::I32, (!signature.results.is_empty()).into());
        self.step_of_call("declared_call", signature, &[callee, site, has_result]);
        let mut results = Nodes::new();
        if !signature.results.is_empty() {
            self.read_variable(abi, names.result, &signature.results, &mut results);
        }
        self.step_of_call("close_call", signature, &[]);
        results
    }

    fn step_of_call(&mut self, name: &str, signature: &Signature, operands: &[NodeId]) {
        let tables = self.b.target.tables;
        let Some(op) = tables.op_named(name) else {
            self.b.refuse(
                Ty::VOID,
                format!("the target {} has no pattern for `{name}`", tables.name),
            );
            return;
        };
        let node = self.b.node(op, Ty::VOID, operands);
        self.b.make(Node { imm: signature.abi.into(), ..node });
    }
}
