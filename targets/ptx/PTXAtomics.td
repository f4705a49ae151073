// Atomics. All have the scope of the whole system, which is right for any narrower one too.

// Both are indexed by the Ordering. Sequential consistency is a fence, then an acquire or a release.
def leading_fence : Operand<i32> { let PrintNames = ["", "", "", "", "", "fence.sc.sys;\n\t"]; }
class Order<string consistent> : Operand<i32> {
  let PrintNames = ["", ".relaxed", ".acquire", ".release", ".acq_rel", consistent];
}
def ordering_of : Computed<"Ordering">;

class Atomically<dag operands, dag access> : PatFrag<operands, access> {
  let AddressSpaces = [Generic, Global, Shared];
}

// `node` takes the address and `values`, in the order of `operands`. `text` may name $order.
multiclass Atomic<dag results, dag values, Operand order, string text, dag meaning, dag source> {
  let hasSideEffects = true, Semantics = [meaning] in
  def "" : Inst<results, !con((ins leading_fence:$fence, order:$order, space:$space, memory:$m), values),
                "${fence}" # text>;
  defvar self = !cast<Instruction>(NAME);
  def : Pat<source, !con((self (ordering_of $access), (ordering_of $access), (space_of $access), $m),
                         !setdagop(values, self))>;
}

multiclass AtomicLoadStore<Kind kind, ValueType type> {
  defvar suffix = "$order.sys$space.b" # type.Size;
  defvar read = Atomically<(ops node:$p), (LoadOf<atomic_load, type> node:$p)>;
  defvar write = Atomically<(ops node:$x, node:$p), (StoreOf<atomic_store, type> node:$x, node:$p)>;
  defm _LD : Atomic<(outs kind.Reg:$d), (ins), Order<".acquire">, "ld" # suffix # " $d, $m",
                    (set kind.Reg:$d, (read address:$m)), (kind.Type (read:$access address:$m))>;
  defm _ST : Atomic<(outs), (ins kind.Reg:$a), Order<".release">, "st" # suffix # " $m, $a",
                    (write kind.Reg:$a, address:$m), (write:$access kind.Reg:$a, address:$m)>;
}
defm ATOMIC_I8 : AtomicLoadStore<I16, i8>;
foreach k = Kinds in
  defm ATOMIC_#k : AtomicLoadStore<k, k.Type>;

multiclass Update<string operation, string name, Kind kind> {
  defvar update = Atomically<(ops node:$p, node:$x),
                             (!cast<PatFrag>("atomic_" # operation # "_" # kind.Type) node:$p, node:$x)>;
  defm "" : Atomic<(outs kind.Reg:$d), (ins kind.Reg:$a), Order<".acq_rel">,
                   "atom$order.sys$space." # name # kind.Size # " $d, $m, $a",
                   (set kind.Reg:$d, (update address:$m, kind.Reg:$a)),
                   (update:$access address:$m, kind.Reg:$a)>;
}

// Any other update is a loop of compare-and-swaps.
foreach k = [I32, I64] in {
  defm ATOM_EXCH_#k : Update<"swap", "exch.b", k>;
  defm ATOM_ADD_#k : Update<"load_add", "add.u", k>;
  defm ATOM_AND_#k : Update<"load_and", "and.b", k>;
  defm ATOM_OR_#k : Update<"load_or", "or.b", k>;
  defm ATOM_XOR_#k : Update<"load_xor", "xor.b", k>;
  defm ATOM_SMIN_#k : Update<"load_min", "min.s", k>;
  defm ATOM_SMAX_#k : Update<"load_max", "max.s", k>;
  defm ATOM_UMIN_#k : Update<"load_umin", "min.u", k>;
  defm ATOM_UMAX_#k : Update<"load_umax", "max.u", k>;
}

class CompareAndSwap<ValueType type>
    : Atomically<(ops node:$p, node:$x, node:$y),
                 (!cast<PatFrag>("atomic_cmp_swap_" # type) node:$p, node:$x, node:$y)>;

foreach k = Integers in
  defm ATOM_CAS_#k : Atomic<(outs k.Reg:$d), (ins k.Reg:$old, k.Reg:$new), Order<".acq_rel">,
                            "atom$order.sys$space.cas.b" # k.Size # " $d, $m, $old, $new",
                            (set k.Reg:$d, (CompareAndSwap<k.Type> address:$m, k.Reg:$old, k.Reg:$new)),
                            (CompareAndSwap<k.Type>:$access address:$m, k.Reg:$old, k.Reg:$new)>;

// A byte is swapped within its word, again and again while only its neighbours differ.
def ATOM_CAS_I8 : Inst<(outs Int16:$d), (ins leading_fence:$fence, Order<".acq_rel">:$order, space:$space,
                                         Int64:$p, Int16:$old, Int16:$new), ""> {
  let hasSideEffects = true;
  let Semantics = [(set Int16:$d, (CompareAndSwap<i8> Int64:$p, Int16:$old, Int16:$new))];
  let AsmString = !interleave([
    "$fence{",
    ".reg .b64 %word;",
    ".reg .b32 %at, %old, %new, %seen, %guess, %wanted;",
    ".reg .pred %again;",
    "and.b64 %word, $p, -4;",
    "cvt.u32.u64 %at, $p;",
    "and.b32 %at, %at, 3;",
    "shl.b32 %at, %at, 3;",
    "cvt.u32.u16 %old, $old;",
    "cvt.u32.u16 %new, $new;",
    "ld.relaxed.sys$space.b32 %seen, [%word];",
    "$$retry:",
    "bfi.b32 %guess, %old, %seen, %at, 8;",
    "bfi.b32 %wanted, %new, %seen, %at, 8;",
    "atom$order.sys$space.cas.b32 %seen, [%word], %guess, %wanted;",
    "bfi.b32 %wanted, %old, %seen, %at, 8;",
    "setp.eq.b32 %again, %wanted, %seen;",
    "setp.ne.and.b32 %again, %guess, %seen, %again;",
    "@%again bra $$retry;",
    "shr.u32 %seen, %seen, %at;",
    "cvt.u16.u32 $d, %seen;",
    "}"], "\n\t");
}
def : Pat<(CompareAndSwap<i8>:$access Int64:$p, Int16:$old, Int16:$new),
          (ATOM_CAS_I8 (ordering_of $access), (ordering_of $access), (space_of $access), $p, $old, $new)>;

def FENCE : Inst<(outs), (ins), "fence.acq_rel.sys", [(atomic_fence)]>;
def FENCE_SC : Inst<(outs), (ins), "fence.sc.sys", [(PatLeaf<(atomic_fence), [{ Ordering == SeqCst }]>)]>;
