// Atomic operations. Aligned loads and stores are atomic and ordered already, except that a later
// load may overtake a store. An exchange or a locked instruction forbids that too.

let hasSideEffects = true in
def MFENCE : I<"Mfence", (outs), (ins), "mfence", [(atomic_fence)]>;

// An instruction on $address and the register $src, whose old value is an input.
class Exchange<Width w, string form, string mnemonic, string node>
    : I<!subst("*", !cast<string>(w.Size), form), (outs w.RC:$dst), (ins w.RC:$src, w.Mem:$address),
        Asm<mnemonic # w.Suffix, ["$address", "$dst"]>.Text,
        [(set w.RC:$dst, (!cast<PatFrag>(node # "_i" # w.Size) addr:$address, w.RC:$src))]>,
      Requires<w.Mode> {
  let Constraints = "$src = $dst";
}

// An operation that the machine cannot lock, or not with its old value as the result. `steps` turn
// $new, a copy of $old, into the value to store. They work on whole registers.
class Retried<Width w, string operation, list<dag> steps>
    : Pseudo<(outs !cast<RegisterClass>("GR" # w.Size # "_A"):$old, w.RC:$new),
             (ins ptr_rc:$address, w.RC:$value),
             !listconcat(
               [(!cast<Instruction>(!if(!lt(w.Size, 32), "MOVZX32rm" # w.Size, "MOV" # w.Size # "rm"))
                    $old, $address, 1, zero_reg, 0),
                (label $again),
                (!cast<Instruction>(!if(!eq(w, Quad), "MOV64rr", "MOV32rr")) $new, $old)],
               steps,
               [(!cast<Instruction>("LCMPXCHG" # w.Size) $address, 1, zero_reg, 0, $new),
                (JNE_1 $again)]),
             [(set !cast<RegisterClass>("GR" # w.Size # "_A"):$old,
                   (!cast<PatFrag>("atomic_load_" # operation # "_i" # w.Size)
                       ptr_rc:$address, w.RC:$value))]>,
      Requires<w.Mode> {
  let Constraints = "@earlyclobber $old, @earlyclobber $new";
  let Defs = [EFLAGS];
}

foreach w = all_widths in {
  defvar n = w.Size;
  defvar whole = !if(!eq(w, Quad), 64, 32);

  def XCHG#n#"rm" : Exchange<w, "Xchg_rm*_r*", "xchg", "atomic_swap">;
  let Defs = [EFLAGS] in
  def LXADD#n : Exchange<w, "Lock Xadd_rm*_r*", "lock xadd", "atomic_load_add">;

  let Uses = [w.A], Defs = [w.A, EFLAGS], Predicates = w.Mode in
  def LCMPXCHG#n : I<"Lock Cmpxchg_rm" # n # "_r" # n, (outs), (ins w.Mem:$address, w.RC:$new),
                     Asm<"lock cmpxchg" # w.Suffix, ["$address", "$new"]>.Text,
                     [(set w.A, (!cast<PatFrag>("atomic_cmp_swap_i" # n) addr:$address, w.A, w.RC:$new))]>;

  foreach name = ["AND", "OR", "XOR"] in
    def ATOMIC_#name#n : Retried<w, !tolower(name),
                                 [(!cast<Instruction>(name # whole # "rr") $new, $value)]>;
  def ATOMIC_NAND#n : Retried<w, "nand", [(!cast<Instruction>("AND" # whole # "rr") $new, $value),
                                          (!cast<Instruction>("NOT" # whole # "r") $new)]>;
  foreach names = [["MIN", "G"], ["MAX", "L"], ["UMIN", "A"], ["UMAX", "B"]] in
    def ATOMIC_#names[0]#n
        : Retried<w, !tolower(names[0]),
                  [(!cast<Instruction>("CMP" # n # "rr") $old, $value),
                   (!cast<Instruction>("CMOV" # names[1] # whole # "rr") $new, $value)]>;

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
