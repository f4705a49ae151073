// Nothing makes a post_store, so this pattern never matches.
// RUN: released; tdgen coverage -I targets/riscv "$CASE" >said 2>&1
// RUN: has 'warning\[unreachable-pattern' said; has 'unmade-node.td:[0-9]' said
include "RISCV.td"
def : Pattern<(i64 (post_store (i64 GPR:$x), GPR:$p, simm12:$k)), [(SD $x, $p, 0), (ADDI $p, $k)]>;
