//! The control-flow graph and its dominator tree, in near-linear time and without recursion.

use crate::{BlockId, Function};

const NONE: u32 = u32::MAX;

/// The edges between a function's blocks. Several edges between two blocks count as one.
#[derive(Debug, Default)]
pub struct Cfg {
    /// Block `b` owns `successors[successor_starts[b]..successor_starts[b + 1]]`.
    successor_starts: Vec<u32>,
    successors: Vec<BlockId>,
    /// Parallel to `successors`.
    phi_slots: Vec<u32>,
    predecessor_starts: Vec<u32>,
    predecessors: Vec<BlockId>,
    order: Vec<BlockId>,
    nodes: Vec<Node>,
    /// Working space: the reachable blocks in depth-first pre-order, and a stack.
    vertices: Vec<Vertex>,
    stack: Vec<(u32, u32)>,
}

/// What is known of a block. All is `NONE` for an unreachable one.
#[derive(Clone, Copy, Debug)]
struct Node {
    vertex: u32,
    order: u32,
    idom: u32,
    /// The blocks that this one dominates are those whose `enter` is in `enter..exit`.
    enter: u32,
    exit: u32,
}

/// The state of Lengauer and Tarjan's algorithm. All but `block` are indices of vertices.
#[derive(Clone, Copy, Debug)]
struct Vertex {
    block: BlockId,
    parent: u32,
    ancestor: u32,
    semi: u32,
    best: u32,
    idom: u32,
    bucket: u32,
    next_in_bucket: u32,
}

fn row<'a, T>(items: &'a [T], starts: &[u32], block: BlockId) -> &'a [T] {
    &items[starts[block.index()] as usize..starts[block.index() + 1] as usize]
}

impl Cfg {
    /// Distinct, in the order in which the terminator names them.
    #[inline]
    pub fn successors(&self, block: BlockId) -> &[BlockId] {
        row(&self.successors, &self.successor_starts, block)
    }

    /// For each successor, the place of `block` among its predecessors, and so in its phis.
    #[inline]
    pub fn phi_slots(&self, block: BlockId) -> &[u32] {
        row(&self.phi_slots, &self.successor_starts, block)
    }

    /// Distinct and ascending, unreachable ones included. The entry has none.
    #[inline]
    pub fn predecessors(&self, block: BlockId) -> &[BlockId] {
        row(&self.predecessors, &self.predecessor_starts, block)
    }

    /// The reachable blocks, the entry first. Where there is a choice, a first successor leads.
    #[inline]
    pub fn reverse_post_order(&self) -> &[BlockId] {
        &self.order
    }

    /// The place of `block` in [`Self::reverse_post_order`].
    #[inline]
    pub fn order_of(&self, block: BlockId) -> Option<u32> {
        Some(self.nodes[block.index()].order).filter(|&order| order != NONE)
    }

    #[inline]
    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.order_of(block).is_some()
    }

    /// `None` for the entry and for unreachable blocks.
    #[inline]
    pub fn idom(&self, block: BlockId) -> Option<BlockId> {
        Some(BlockId(self.nodes[block.index()].idom)).filter(|idom| idom.0 != NONE)
    }

    /// A block dominates itself. False if either is unreachable.
    #[inline]
    pub fn dominates(&self, a: BlockId, b: BlockId) -> bool {
        let (a, b) = (&self.nodes[a.index()], &self.nodes[b.index()]);
        a.enter <= b.enter && b.enter < a.exit
    }

    pub(crate) fn compute(&mut self, function: &Function) {
        self.find_edges(function);
        self.search();
        self.find_dominators();
        self.number_dominator_tree();
    }

    fn find_edges(&mut self, function: &Function) {
        let count = function.blocks.len();
        self.successor_starts.clear();
        self.successors.clear();
        self.phi_slots.clear();
        // For each block, its latest predecessor and how many it has.
        let seen = &mut self.stack;
        seen.clear();
        seen.resize(count, (NONE, 0));
        for block in 0..count as u32 {
            self.successor_starts.push(self.successors.len() as u32);
            function.for_each_target(&function.terminator(BlockId(block)).op, |target| {
                let (latest, predecessors) = &mut seen[target.index()];
                if *latest != block {
                    self.successors.push(target);
                    self.phi_slots.push(*predecessors);
                    (*latest, *predecessors) = (block, *predecessors + 1);
                }
            });
        }
        self.successor_starts.push(self.successors.len() as u32);

        self.predecessor_starts.clear();
        self.predecessor_starts.push(0);
        self.predecessor_starts.extend(seen.iter().scan(0, |total, &(_, predecessors)| {
            *total += predecessors;
            Some(*total)
        }));
        self.predecessors.resize(self.successors.len(), BlockId::ENTRY);
        for (block, edges) in self.successor_starts.windows(2).enumerate() {
            for edge in edges[0] as usize..edges[1] as usize {
                let start = self.predecessor_starts[self.successors[edge].index()];
                self.predecessors[(start + self.phi_slots[edge]) as usize] = BlockId(block as u32);
            }
        }
        let unreached = Node { vertex: NONE, order: NONE, idom: NONE, enter: NONE, exit: NONE };
        self.nodes.clear();
        self.nodes.resize(count, unreached);
    }

    /// Fills `vertices` and `order` by a depth-first search.
    fn search(&mut self) {
        self.vertices.clear();
        self.order.clear();
        self.stack.clear();
        self.discover(BlockId::ENTRY, 0);
        while let Some((block, edge)) = self.stack.last_mut() {
            let block = BlockId(*block);
            if *edge == self.successor_starts[block.index()] {
                self.order.push(block);
                self.stack.pop();
                continue;
            }
            *edge -= 1;
            let successor = self.successors[*edge as usize];
            if self.nodes[successor.index()].vertex == NONE {
                self.discover(successor, self.nodes[block.index()].vertex);
            }
        }
        self.order.reverse();
        for (order, block) in self.order.iter().enumerate() {
            self.nodes[block.index()].order = order as u32;
        }
    }

    fn discover(&mut self, block: BlockId, parent: u32) {
        let vertex = self.vertices.len() as u32;
        self.nodes[block.index()].vertex = vertex;
        self.vertices.push(Vertex {
            block,
            parent,
            ancestor: NONE,
            semi: vertex,
            best: vertex,
            idom: 0,
            bucket: NONE,
            next_in_bucket: NONE,
        });
        self.stack.push((block.0, self.successor_starts[block.index() + 1]));
    }

    fn find_dominators(&mut self) {
        let vertices = &mut self.vertices[..];
        for current in (1..vertices.len()).rev() {
            let Vertex { block, parent, .. } = vertices[current];
            let mut semi = parent;
            for predecessor in row(&self.predecessors, &self.predecessor_starts, block) {
                let from = self.nodes[predecessor.index()].vertex;
                if from != NONE {
                    let best = lowest_semi(vertices, &mut self.stack, from);
                    semi = semi.min(vertices[best as usize].semi);
                }
            }
            vertices[current].semi = semi;
            vertices[current].ancestor = parent;
            vertices[current].next_in_bucket =
                std::mem::replace(&mut vertices[semi as usize].bucket, current as u32);

            let mut waiting = std::mem::replace(&mut vertices[parent as usize].bucket, NONE);
            while waiting != NONE {
                let best = lowest_semi(vertices, &mut self.stack, waiting);
                let is_lower = vertices[best as usize].semi < parent;
                vertices[waiting as usize].idom = if is_lower { best } else { parent };
                waiting = vertices[waiting as usize].next_in_bucket;
            }
        }
        for current in 1..vertices.len() {
            let Vertex { block, idom, semi, .. } = vertices[current];
            let idom = if idom == semi { idom } else { vertices[idom as usize].idom };
            vertices[current].idom = idom;
            self.nodes[block.index()].idom = vertices[idom as usize].block.0;
        }
    }

    fn number_dominator_tree(&mut self) {
        // `exit` holds the size of a block's subtree, then its next free number, which ends as its end.
        for block in &self.order {
            self.nodes[block.index()].exit = 1;
        }
        for block in self.order[1..].iter().rev() {
            let Node { idom, exit: size, .. } = self.nodes[block.index()];
            self.nodes[idom as usize].exit += size;
        }
        (self.nodes[0].enter, self.nodes[0].exit) = (0, 1);
        for block in &self.order[1..] {
            let Node { idom, exit: size, .. } = self.nodes[block.index()];
            let enter = self.nodes[idom as usize].exit;
            self.nodes[idom as usize].exit += size;
            let node = &mut self.nodes[block.index()];
            (node.enter, node.exit) = (enter, enter + 1);
        }
    }
}

/// The vertex with the lowest semidominator on the linked path above `start`, which it compresses.
fn lowest_semi(vertices: &mut [Vertex], path: &mut Vec<(u32, u32)>, start: u32) -> u32 {
    let mut current = start;
    loop {
        let ancestor = vertices[current as usize].ancestor;
        if ancestor == NONE || vertices[ancestor as usize].ancestor == NONE {
            break;
        }
        path.push((current, ancestor));
        current = ancestor;
    }
    while let Some((below, above)) = path.pop() {
        let (below, above) = (below as usize, vertices[above as usize]);
        if vertices[above.best as usize].semi < vertices[vertices[below].best as usize].semi {
            vertices[below].best = above.best;
        }
        vertices[below].ancestor = above.ancestor;
    }
    vertices[start as usize].best
}
