// Atomic operations. Aligned loads and stores are atomic and ordered already, except that a later
// load may overtake a store. An exchange or a locked instruction forbids that too.

let hasSideEffects = true in {
  def MFENCE : I<"Mfence", (outs), (ins), "mfence", [(atomic_fence)]>, Requires<[HasSSE2]>;

  let Defs = [EFLAGS], mayLoad = true, mayStore = true in
  def LOCK_OR32mi : I<"Lock Or_rm32_imm32", (outs), (ins i32mem:$dst, imm32:$src),
                      Asm<"lock or{l}", ["$dst", "$src"]>.Text>;
  foreach w = full_widths in let Defs = [EFLAGS], Predicates = w.PointerMode # [NoSSE2] in
    def LOCKED_FENCE#w.Size : Pseudo<(outs), (ins),
                                     [(LOCK_OR32mi !if(!eq(w, Quad), RSP, ESP), 1, zero_reg, 0, 0)],
                                     [(atomic_fence)]>;
}

// An instruction on $address and the register $src, whose old value is an input.
class Exchange<Width w, string form, string mnemonic, string node>
    : I<!subst("*", !cast<string>(w.Size), form), (outs w.RC:$dst), (ins w.RC:$src, w.Mem:$address),
        Asm<mnemonic # w.Suffix, ["$address", "$dst"]>.Text,
        [(set w.RC:$dst, (!cast<PatFrag>(node # "_i" # w.Size) addr:$address, w.RC:$src))]>,
      Requires<w.Mode> {
  let Constraints = "$src = $dst";
}

// Other operations become loops around a compare and exchange.
foreach w = all_widths in {
  defvar n = w.Size;

  def XCHG#n#"rm" : Exchange<w, "Xchg_rm*_r*", "xchg", "atomic_swap">;
  let Defs = [EFLAGS] in
  def LXADD#n : Exchange<w, "Lock Xadd_rm*_r*", "lock xadd", "atomic_load_add">;

  let Uses = [w.A], Defs = [w.A, EFLAGS], Predicates = w.Mode in
  def LCMPXCHG#n : I<"Lock Cmpxchg_rm" # n # "_r" # n, (outs), (ins w.Mem:$address, w.RC:$new),
                     Asm<"lock cmpxchg" # w.Suffix, ["$address", "$new"]>.Text,
                     [(set w.A, (!cast<PatFrag>("atomic_cmp_swap_i" # n) addr:$address, w.A, w.RC:$new))]>;

  let Predicates = w.Mode in {
    defvar atomic_read = !cast<PatFrag>("atomic_load_i" # n);
    defvar atomic_write = !cast<PatFrag>("atomic_store_i" # n);
    defvar release_write = PatFrag<(ops node:$x, node:$p), (atomic_write node:$x, node:$p),
                                   [{ Ordering != SeqCst }]>;
    defvar read = !cast<Instruction>(!if(!lt(n, 32), "MOVZX32rm" # n, "MOV" # n # "rm"));

    def : Pat<(w.VT (atomic_read addr:$p)), (COPY_TO_REGCLASS (read addr:$p), w.RC)>;
    def : Pat<(atomic_write w.RC:$x, addr:$p), (!cast<Instruction>("XCHG" # n # "rm") $x, addr:$p)>;
    def : Pat<(release_write w.RC:$x, addr:$p), (!cast<Instruction>("MOV" # n # "mr") addr:$p, $x)>;
  }
}

//===--- Values in two registers -----------------------------------------------------------===//

// A compare and exchange at $address. `Old` is what memory held.
class PairSwap<dag expected, dag new> {
  dag Old = (atomic_cmp_swap $address, expected, new);
  list<dag> Halves = [(trunc Old), (trunc (high_half Old))];
}

// (X86cas_pair address, expected low, expected high, new low, new high) gives the old halves.
def X86cas_pair : SDNode<"X86cas_pair", SDTTwoResults<5>, [SDNPMayLoad, SDNPMayStore, SDNPSideEffect]>,
  Means<(ops $address, $low, $high, $a, $b), PairSwap<(build_pair $low, $high), (build_pair $a, $b)>.Halves>;
def X86store_pair : SDNode<"X86store_pair", SDTypeProfile<0, 3, [
  SDTCisVT<0, i64>, SDTCisVT<1, i64>, SDTCisVT<2, i64>]>, [SDNPMayLoad, SDNPMayStore, SDNPSideEffect]>,
  Means<(ops $p, $low, $high), [(atomic_store (or (i128 (zext $low)), (shl (zext $high), 64)), $p)]>;
def X86store_halves : SDNode<"X86store_halves", SDTypeProfile<0, 3, [
  SDTCisVT<0, i32>, SDTCisVT<1, i32>, SDTCisVT<2, i32>]>, [SDNPMayLoad, SDNPMayStore, SDNPSideEffect]>,
  Means<(ops $p, $low, $high), [(atomic_store (or (i64 (zext $low)), (shl (zext $high), 32)), $p)]>;

// SSE and the x87 move eight aligned bytes at once.
def X86load_whole : SDNode<"X86load_whole", SDTLoad, [SDNPMayLoad, SDNPSideEffect]>,
                   Means<(ops $p), [(load $p)]>;
def X86store_whole : SDNode<"X86store_whole", SDTStore, [SDNPMayStore, SDNPSideEffect]>,
                    Means<(ops $x, $p), [(store $x, $p)]>;

multiclass PairExchange<Width w, ValueType both, string form, Register b, list<Predicate> needs> {
  defvar memory = !cast<Memory>("i" # both.Size # "mem");
  defvar halves = (X86cas_pair $p, (w.VT (trunc $old)), (w.VT (trunc (srl $old, w.Size))),
                                   (w.VT (trunc $new)), (w.VT (trunc (srl $new, w.Size))));
  defvar expected = (build_pair (w.VT w.A), (w.VT w.D));
  defvar swap = PairSwap<expected, (build_pair (w.VT b), (w.VT w.C))>;
  let Predicates = needs in {
    let Uses = [w.A, w.D, b, w.C], Defs = [w.A, w.D, EFLAGS] in
    def NAME : I<"Lock " # form # "_m" # both.Size, (outs), (ins memory:$address),
                 "lock " # !tolower(form) # "\t$address",
                 [(set w.A, w.D, (X86cas_pair addr:$address, w.A, w.D, b, w.C))]> {
      let Semantics = [(set w.A, swap.Halves[0]), (set w.D, swap.Halves[1]),
                       (set EFLAGS, Sets<[ZF], [(seteq swap.Old, expected)]>.Value)];
    }

    def : Expansion<(both (atomic_cmp_swap $p, $old, $new)),
                    (or (zext (result 0, halves)), (shl (zext (result 1, halves)), w.Size))>;
  }
}

defm LCMPXCHG8B : PairExchange<Long, i64, "Cmpxchg8b", EBX, [In32BitMode]>;
defm LCMPXCHG16B : PairExchange<Quad, i128, "Cmpxchg16b", RBX, [In64BitMode, HasCX16]>;

let Predicates = [In32BitMode, HasFloatRegisters] in {
  def : Expansion<(i64 (atomic_load $p)), (bitconvert (f64 (X86load_whole $p)))>;
  def : Expansion<(atomic_store (i64 $x), $p), (X86store_whole (f64 (bitconvert $x)), $p)>;
  def : Pat<(f64 (X86load_whole addr:$p)), (MOVSDrm addr:$p)>;
  def : Pat<(f64 (X86load_whole addr:$p)), (LOAD_RFP64 addr:$p)>;
  def : Pattern<(X86store_whole FR64:$x, addr:$p), [(MOVSDmr addr:$p, $x), (MFENCE)]>;
  def : Pattern<(X86store_whole RFP64:$x, addr:$p), [(STORE_RFP64 addr:$p, $x), (LOCKED_FENCE32)]>;
}

let Predicates = [In32BitMode, NoX87, NoSSE2] in {
  let Uses = [ESI, EBX, ECX], Defs = [EAX, EDX, EFLAGS] in
  def ATOMIC_STORE64 : Pseudo<(outs), (ins),
                              [(label $again), (LCMPXCHG8B ESI, 1, zero_reg, 0), (JNE_1 $again)],
                              [(X86store_halves ESI, EBX, ECX)]>;

  def : Expansion<(i64 (atomic_load $p)), (atomic_cmp_swap $p, 0, 0)>;
  def : Expansion<(atomic_store (i64 $x), $p), (X86store_halves $p, (trunc $x), (trunc (srl $x, 32)))>;
}

let Predicates = [In64BitMode, HasCX16] in {
  let Uses = [RSI, RBX, RCX], Defs = [RAX, RDX, EFLAGS] in
  def ATOMIC_STORE128 : Pseudo<(outs), (ins),
                               [(label $again), (LCMPXCHG16B RSI, 1, zero_reg, 0), (JNE_1 $again)],
                               [(X86store_pair RSI, RBX, RCX)]>;

  def : Expansion<(i128 (atomic_load $p)), (atomic_cmp_swap $p, 0, 0)>;
  def : Expansion<(atomic_store (i128 $x), $p), (X86store_pair $p, (trunc $x), (trunc (srl $x, 64)))>;
}
