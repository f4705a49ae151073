// Atomic operations. Any ordering but the relaxed one gets barriers on both sides.

def DMB : Word<0xf57ff05b, "dmb\tish", [(atomic_fence)]>;

let mayLoad = true, mayStore = true, hasSideEffects = true in {
  class LoadExclusive<bits<2> size, dag o, string text> : I<o, (ins GPR:$rn), text # ", [$rn]"> {
    bits<4> rt;
    bits<4> rn;
    let Inst{27-0} = { 0b00011, size, 1, rn, rt, 0b111110011111 };
  }

  // $rd is 0 if nothing came between it and the load.
  class StoreExclusive<bits<2> size, dag i, string text> : I<(outs GPR:$rd), i, text # ", [$rn]"> {
    bits<4> rd;
    bits<4> rt;
    bits<4> rn;
    let Inst{27-0} = { 0b00011, size, 0, rn, rd, 0b11111001, rt };
    let Constraints = "@earlyclobber $rd";
  }
}

foreach suffix = ["", "b", "h"] in {
  defvar size = !cond(!eq(suffix, "b"): 0b10, !eq(suffix, "h"): 0b11, true: 0b00);
  defvar type = !cond(!eq(suffix, "b"): i8, !eq(suffix, "h"): i16, true: i32);
  let Semantics = [(set GPR:$rt, (zext (type (load_linked GPR:$rn))))] in
  def LDREX#!toupper(suffix) : LoadExclusive<size, (outs GPR:$rt), "ldrex" # suffix # "\t$rt">;
  let Semantics = [(set GPR:$rd, (store_conditional (type (trunc GPR:$rt)), GPR:$rn))] in
  def STREX#!toupper(suffix) : StoreExclusive<size, (ins GPR:$rt, GPR:$rn), "strex" # suffix # "\t$rd, $rt">;
}

// Runs `steps` again until `test` finds that `store` succeeded. They leave early by `give_up`.
defvar give_up = (BNE $done);
class Retry<list<dag> steps, dag store, dag test> {
  defvar exits = !filter(step, steps, !eq(!getdagop<Instruction>(step), BNE));
  list<dag> Steps = [(DMB), (label $again)] # steps # [store, test, (BNE $again)]
                    # !if(!empty(exits), [], [(label $done)]) # [(DMB)];
}

class Retried<dag o, dag i, list<dag> steps, dag store, list<dag> pattern>
    : Pseudo<!con(o, (outs GPR:$failed)), i, Retry<steps, store, (CMPri $failed, 0)>.Steps, pattern> {
  let Constraints = !interleave(!foreach(n, !range(!size(o)), "@earlyclobber $" # !getdagname(o, n))
                                # ["@earlyclobber $failed"], ", ");
  let Defs = [CPSR];
}

class Relaxed<PatFrag access> : PatFrag<(ops node:$p), (access node:$p), [{ Ordering == Monotonic }]>;
class RelaxedStore<PatFrag access>
    : PatFrag<(ops node:$x, node:$p), (access node:$x, node:$p), [{ Ordering == Monotonic }]>;

class Update<string node, Instruction operation> {
  string Node = node;
  Instruction Operation = operation;
}
// The core makes the others from a compare and swap.
defvar updates = [Update<"add", ADDrr>, Update<"sub", SUBrr>, Update<"and", ANDrr>,
                  Update<"or", ORRrr>, Update<"xor", EORrr>];

// `extend` clears the bits above the type.
multiclass Atomics<string type, Instruction load_exclusive, Instruction store_exclusive,
                   Instruction plain_load, Instruction plain_store, Instruction extend> {
  defvar read = (load_exclusive $old, $p);
  defvar write_new = (store_exclusive $failed, $new, $p);

  defvar loads = !cast<PatFrag>("atomic_load_" # type);
  defvar stores = !cast<PatFrag>("atomic_store_" # type);
  def ATOMIC_LOAD_#NAME : Pseudo<(outs GPR:$rt), (ins GPR:$p), [(plain_load $rt, $p, 0), (DMB)],
                                 [(set GPR:$rt, (loads GPR:$p))]>;
  def ATOMIC_STORE_#NAME : Pseudo<(outs), (ins GPR:$x, GPR:$p), [(DMB), (plain_store $x, $p, 0), (DMB)],
                                  [(stores GPR:$x, GPR:$p)]>;
  def : Pat<(i32 (Relaxed<loads> GPR:$p)), (plain_load $p, 0)>;
  def : Pat<(RelaxedStore<stores> GPR:$x, GPR:$p), (plain_store $x, $p, 0)>;

  def ATOMIC_SWAP_#NAME : Retried<(outs GPR:$old), (ins GPR:$p, GPR:$new), [read], write_new,
      [(set GPR:$old, (!cast<PatFrag>("atomic_swap_" # type) GPR:$p, GPR:$new))]>;

  def ATOMIC_CMP_SWAP_#NAME : Retried<(outs GPR:$old), (ins GPR:$p, GPR:$expected, GPR:$new),
      [(extend $failed, $expected), read, (CMPrr $old, $failed), give_up], write_new,
      [(set GPR:$old, (!cast<PatFrag>("atomic_cmp_swap_" # type) GPR:$p, GPR:$expected, GPR:$new))]>;

  foreach u = updates in
    def ATOMIC_#!toupper(u.Node)#_#NAME : Retried<(outs GPR:$old, GPR:$new), (ins GPR:$p, GPR:$x),
        [read, (u.Operation $new, $old, $x)], write_new,
        [(set GPR:$old, (!cast<PatFrag>("atomic_load_" # u.Node # "_" # type) GPR:$p, GPR:$x))]>;
}

defm B : Atomics<"i8", LDREXB, STREXB, LDRBi, STRBi, UXTB>;
defm H : Atomics<"i16", LDREXH, STREXH, LDRHi, STRHi, UXTH>;
defm W : Atomics<"i32", LDREX, STREX, LDRi, STRi, MOVr>;

//===--- Pairs -----------------------------------------------------------------------------===//

// These take an even register and the next, so they are given fixed ones.
class Halves<dag both> { list<dag> List = [(trunc both), (trunc (srl both, 32))]; }
class Joined<dag low, dag high> { dag Value = (or (i64 (zext low)), (shl (zext high), 32)); }
defvar linked_halves = Halves<(i64 (load_linked GPR:$rn))>.List;
let Defs = [R0, R1], rt = 0, Semantics = [(set R0, linked_halves[0]), (set R1, linked_halves[1])] in
def LDREXD : LoadExclusive<0b01, (outs), "ldrexd\tr0, r1">;
let Uses = [R2, R3], rt = 2,
    Semantics = [(set GPR:$rd, (store_conditional Joined<(i32 R2), (i32 R3)>.Value, GPR:$rn))] in
def STREXD : StoreExclusive<0b01, (ins GPR:$rn), "strexd\t$rd, r2, r3">;

defvar atomic = [SDNPMayLoad, SDNPMayStore, SDNPSideEffect];
// (ARMcmp_swap_pair address, expected low, expected high, new low, new high) gives the old halves.
def ARMcmp_swap_pair : SDNode<"ARMcmp_swap_pair", SDTWords<2, 5>, atomic>,
    Means<(ops $p, $low, $high, $a, $b), Halves<(i64 (atomic_cmp_swap $p, Joined<(i32 $low), (i32 $high)>.Value,
                                                                         Joined<(i32 $a), (i32 $b)>.Value))>.List>;
def ARMload_pair : SDNode<"ARMload_pair", SDTWords<2, 1>, [SDNPMayLoad, SDNPSideEffect]>,
    Means<(ops $p), Halves<(i64 (atomic_load $p))>.List>;
def ARMstore_pair : SDNode<"ARMstore_pair", SDTWords<0, 3>, atomic>,
    Means<(ops $p, $low, $high), [(atomic_store Joined<(i32 $low), (i32 $high)>.Value, $p)]>;

let Defs = [R0, R1] in
def ATOMIC_LOAD_PAIR : Pseudo<(outs), (ins GPR:$p), [(LDREXD $p), (DMB)], [(set R0, R1, (ARMload_pair GPR:$p))]>;

// R0 and R1 are written while the inputs are still needed, so those have fixed registers too.
class RetriedPair<list<Register> expected, list<dag> steps, dag pattern>
    : Pseudo<(outs), (ins), Retry<[(LDREXD R4)] # steps, (STREXD R12, R4), (CMPri R12, 0)>.Steps, [pattern]> {
  let Uses = [R4, R2, R3] # expected;
  let Defs = [R0, R1, R12, CPSR];
}

def ATOMIC_STORE_PAIR : RetriedPair<[], [], (ARMstore_pair R4, R2, R3)>;
def ATOMIC_CMP_SWAP_PAIR : RetriedPair<[R5, R6], [(CMPrr R0, R5), give_up, (CMPrr R1, R6), give_up],
                                       (set R0, R1, (ARMcmp_swap_pair R4, R5, R6, R2, R3))>;

class PairExpansion<dag source, dag halves> : Expansion<source, (both_words (result 0, halves), (result 1, halves))>;

def : PairExpansion<(i64 (atomic_load $p)), (ARMload_pair $p)>;
def : PairExpansion<(i64 (atomic_cmp_swap $p, $old, $new)),
                    (ARMcmp_swap_pair $p, (low_word $old), (high_word $old), (low_word $new), (high_word $new))>;
def : Expansion<(atomic_store (i64 $x), $p), (ARMstore_pair $p, (low_word $x), (high_word $x))>;
