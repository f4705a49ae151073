//! The control-flow graph, against the definitions of its properties.

use crate::*;
use std::fmt::Write;

fn function_with_edges(edges: &[Vec<usize>]) -> Function {
    let mut text = String::from("define void @f() {\n");
    for (block, targets) in edges.iter().enumerate() {
        let targets: Vec<_> = targets.iter().map(|target| format!("label %{target}")).collect();
        writeln!(text, "{block}: indirectbr ptr null, [{}]", targets.join(",")).unwrap();
    }
    body(&parse(&(text + "}")), "f")
}

fn reachable_without(edges: &[Vec<usize>], removed: usize) -> Vec<bool> {
    let (mut reached, mut stack) = (vec![false; edges.len()], vec![0]);
    while let Some(block) = stack.pop() {
        if block != removed && !std::mem::replace(&mut reached[block], true) {
            stack.extend(&edges[block]);
        }
    }
    reached
}

#[test]
fn dominators_of_random_graphs() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let count = rng.usize(2..24);
        let edges: Vec<Vec<_>> = (0..count)
            .map(|_| (0..rng.usize(1..4)).map(|_| rng.usize(1..count)).collect())
            .collect();
        let (cfg, reachable) = (function_with_edges(&edges).cfg, reachable_without(&edges, count));
        let blocks = || (0..count as u32).map(BlockId);
        for a in blocks() {
            assert_eq!(cfg.is_reachable(a), reachable[a.index()]);
            let predecessors: Vec<_> =
                blocks().filter(|b| edges[b.index()].contains(&a.index())).collect();
            assert_eq!(cfg.predecessors(a), predecessors);
            let still_reachable = reachable_without(&edges, a.index());
            for b in blocks() {
                let dominates = reachable[b.index()] && !still_reachable[b.index()];
                assert_eq!(cfg.dominates(a, b), dominates, "{a:?} {b:?} in {edges:?}");
                assert!(!dominates || cfg.order_of(a) <= cfg.order_of(b));
            }
            let strict = blocks().filter(|&b| b != a && cfg.dominates(b, a));
            assert_eq!(cfg.idom(a), strict.max_by_key(|&b| cfg.order_of(b)));
        }
    }
}

#[test]
fn a_deep_graph_needs_no_deep_stack() {
    let count = 100_000;
    let edges: Vec<_> =
        (0..count).map(|block| vec![(block + 1).min(count - 1), block / 2 + 1]).collect();
    let cfg = function_with_edges(&edges).cfg;
    assert_eq!(cfg.reverse_post_order().len(), count);
    assert!(cfg.dominates(BlockId(500), BlockId(99_999)));
}
