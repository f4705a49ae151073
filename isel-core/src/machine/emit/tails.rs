//! Blocks that end alike, and go on to the same place, share that end.
//!
//! A shared end belongs to no line, and a debugger knows no variable in it.

use super::placement::{Exit, Graph, Node};
use crate::machine::Context;
use crate::machine::flow::indices;
use isel_mc::code::{Code, Expression, Item, Label, Operand};
use isel_tables::{InstFlags, InstId};
use rustc_hash::FxHashMap;
use std::hash::Hash;

/// Sharing may cost a jump. A block that runs in a loop pays that only if little else is left of it.
const LONGEST_FREQUENT: usize = 3;

/// A call that never returns is shared only if it has arguments enough to say where it came from.
const SHORTEST_DEAD_END: usize = 6;

/// Part of a block, with the block's own labels numbered from 0.
#[derive(PartialEq, Eq, Hash)]
enum Token {
    Label,
    Opcode(InstId),
    Operand(Operand),
    Address(Expression),
}

struct Merger<'a> {
    context: &'a Context<'a>,
    pieces: &'a [Item],
    code: &'a Code,
}

/// It adds at most one node for each block, and says whether it added any.
pub(super) fn merge(graph: &mut Graph, context: &Context, pieces: &[Item], code: &Code) -> bool {
    let (merger, known) = (Merger { context, pieces, code }, graph.nodes.len());
    let takes_part = |(index, node): (u32, &Node)| {
        let Exit::Jump(target) = node.exit else { return None };
        let is_worth_it = node.frequency <= 1.0 || node.items.len() <= LONGEST_FREQUENT;
        let is_free =
            index != 0 && node.tail.is_empty() && graph.roots.binary_search(&index).is_err();
        (is_worth_it && is_free && !node.items.is_empty()).then_some((target, index))
    };
    let mut jumps: Vec<_> = (0..).zip(&graph.nodes).filter_map(takes_part).collect();
    jumps.sort_unstable();
    let mut pending: Vec<Vec<u32>> = (jumps.chunk_by(|a, b| a.0 == b.0))
        .filter(|alike| alike.len() > 1)
        .map(|alike| alike.iter().map(|jump| jump.1).collect())
        .collect();
    while let Some(sources) = pending.pop() {
        for group in merger.by_last_instruction(graph, &sources) {
            if graph.nodes.len() - known < context.flow.nodes.len() {
                let length = merger.common_length(graph, &group);
                split_off(graph, &group, length);
                pending.push(group);
            }
        }
    }
    for group in merger.equal_dead_ends(graph) {
        if graph.nodes.len() - known < context.flow.nodes.len() {
            let length = graph.nodes[group[0] as usize].items.len();
            split_off(graph, &group, length as u32);
        }
    }
    graph.nodes.len() > known
}

/// Moves the last items of some nodes to a new one.
fn split_off(graph: &mut Graph, group: &[u32], length: u32) {
    let members = || group.iter().map(|&index| &graph.nodes[index as usize]);
    let hottest = members().max_by(|a, b| a.frequency.total_cmp(&b.frequency));
    let hottest = hottest.expect("a group has members");
    let frequency = members().map(|node| node.frequency).sum();
    let items = hottest.items.end - length..hottest.items.end;
    let shared = Node::new(items, hottest.exit.clone(), frequency, hottest.rank);
    let exit = Exit::Jump(graph.nodes.len() as u32);
    for &index in group {
        let node = &mut graph.nodes[index as usize];
        (node.items.end, node.exit) = (node.items.end - length, exit.clone());
    }
    graph.nodes.push(shared);
}

impl Merger<'_> {
    /// The instruction so far from a node's end, if a jump may come just before it.
    fn at_end(&self, graph: &Graph, node: u32, back: usize) -> Option<(InstId, &[Operand])> {
        let Context { subtarget, model, .. } = *self.context;
        let index = graph.nodes[node as usize].items.clone().nth_back(back)?;
        graph.later_steps.binary_search(&index).err()?;
        let item = self.pieces[index as usize];
        let Item::Inst { opcode, operand_count, first_operand, .. } = item else { return None };
        let info = &subtarget.tables.instructions[opcode.index()];
        let operands = self.code.operands(first_operand, operand_count);
        // A jump may change the flags and the scratch register, and a call needs its own line.
        let scratch = model.lowering.and_then(|lowering| lowering.scratch_register);
        let is_fragile = |operand: &Operand| match *operand {
            Operand::Register(it) => {
                scratch.map(|it| subtarget.unit(it)) == Some(subtarget.unit(it))
            }
            Operand::Label(_) | Operand::Expression(_) => true,
            _ => false,
        };
        let is_plain = info.uses.is_empty() && !info.flags.any(InstFlags::CALL);
        (is_plain && !operands.iter().any(is_fragile)).then_some((opcode, operands))
    }

    fn by_last_instruction(&self, graph: &Graph, nodes: &[u32]) -> Vec<Vec<u32>> {
        let last = |&node: &u32| Some((self.at_end(graph, node, 0)?, node));
        groups(nodes.iter().filter_map(last))
    }

    fn common_length(&self, graph: &Graph, group: &[u32]) -> u32 {
        let is_common = |&back: &usize| {
            let mut all = group.iter().map(|&node| self.at_end(graph, node, back));
            all.next().flatten().is_some_and(|first| all.all(|other| other == Some(first)))
        };
        (0..).take_while(is_common).count() as u32
    }

    /// Groups of whole blocks, such as the failures of one assertion that was inlined many times.
    fn equal_dead_ends(&self, graph: &Graph) -> Vec<Vec<u32>> {
        let is_dead_end = |&index: &u32| {
            let node = &graph.nodes[index as usize];
            matches!(node.exit, Exit::Nowhere) && node.items.len() >= SHORTEST_DEAD_END
        };
        // The table of call sites must tell each call's block.
        let has_table = !self.context.function.exceptions.invokes.is_empty();
        let nodes = (1..if has_table { 0 } else { graph.nodes.len() as u32 }).filter(is_dead_end);
        groups(nodes.filter_map(|node| Some((self.tokens(&graph.nodes[node as usize])?, node))))
    }

    fn tokens(&self, node: &Node) -> Option<Vec<Token>> {
        let (mut tokens, mut labels) = (Vec::new(), FxHashMap::default());
        for &item in &self.pieces[indices(&node.items)] {
            let Item::Inst { opcode, operand_count, first_operand, .. } = item else {
                let Item::Label(label) = item else { return None };
                labels.insert(label, Label(labels.len() as u32));
                tokens.push(Token::Label);
                continue;
            };
            tokens.push(Token::Opcode(opcode));
            for &operand in self.code.operands(first_operand, operand_count) {
                let Some(mut address) = self.code.expression(operand) else {
                    tokens.push(Token::Operand(operand));
                    continue;
                };
                for label in [&mut address.plus, &mut address.minus].into_iter().flatten() {
                    *label = *labels.get(label)?;
                }
                tokens.push(Token::Address(address));
            }
        }
        Some(tokens)
    }
}

/// The nodes that have a key in common with another, in the order that they come.
fn groups<Key: Eq + Hash>(keyed: impl Iterator<Item = (Key, u32)>) -> Vec<Vec<u32>> {
    let (mut groups, mut places) = (Vec::<Vec<u32>>::new(), FxHashMap::default());
    for (key, node) in keyed {
        let place = *places.entry(key).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(node);
    }
    groups.retain(|group| group.len() > 1);
    groups
}
