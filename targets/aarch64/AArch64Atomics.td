// Atomic operations. Every read-modify-write acquires and releases, which serves any ordering.

// The width of an access: its field, the end of its mnemonics, and its type.
class Size<bits<2> number, string suffix, ValueType type, Width w, string plain> {
  bits<2> Field = number;
  string Suffix = suffix;
  ValueType Type = type;
  RegisterClass Reg = w.Reg;
  Width Registers = w;
  string Plain = plain;
  // The fragment of this width, for a node such as "atomic_load".
  string Fragment = "_" # !cast<string>(type);
}
defvar sizes = [Size<0b00, "b", i8, W, "B">, Size<0b01, "h", i16, W, "H">,
                Size<0b10, "", i32, W, "W">, Size<0b11, "", i64, X, "X">];

class Sized<string node, Size s> { PatFrag It = !cast<PatFrag>(node # s.Fragment); }

// Leaves bits 29 to 10.
class Atomic<Size s, string name, dag o, dag i, string operands, list<dag> pattern = []>
    : I<o, !con(i, (ins GPR64sp:$rn)), name # s.Suffix # "\t" # operands # ", [$rn]", pattern> {
  bits<5> rt;
  bits<5> rn;
  let Inst{31-30} = s.Field;
  let Inst{9-0} = { rn, rt };
}

// `opcode` is the fields o2, L, o1 and o0.
class Ordered<Size s, string name, bits<4> opcode, dag o, dag i, string operands, list<dag> pattern = []>
    : Atomic<s, name, o, i, operands, pattern> {
  bits<5> rs;
  let Inst{29-10} = { 0b001000, opcode{3-1}, rs, opcode{0}, 0b11111 };
}

let mayLoad = true, mayStore = true, hasSideEffects = true in {
  class LoadExclusive<Size s, string name, bit acquires>
      : Ordered<s, name, { 0b010, acquires }, (outs s.Reg:$rt), (ins), "$rt"> {
    let rs = 31;
    let Semantics = [(set s.Reg:$rt, (zext (s.Type (load_linked GPR64sp:$rn))))];
  }
  // $rs is 0 if nothing came between it and the load.
  class StoreExclusive<Size s, string name, bit releases>
      : Ordered<s, name, { 0b000, releases }, (outs GPR32:$rs), (ins s.Reg:$rt), "$rs, $rt"> {
    let Constraints = "@earlyclobber $rs";
    let Semantics = [(set GPR32:$rs, (store_conditional (s.Type (trunc s.Reg:$rt)), GPR64sp:$rn))];
  }
}

class Relaxed<PatFrag access> : PatFrag<(ops node:$p), (access node:$p), [{ Ordering == Monotonic }]>;
class RelaxedStore<PatFrag access>
    : PatFrag<(ops node:$x, node:$p), (access node:$x, node:$p), [{ Ordering == Monotonic }]>;

foreach s = sizes in {
  defvar loads = Sized<"atomic_load", s>.It;
  defvar stores = Sized<"atomic_store", s>.It;
  let rs = 31 in {
    def LDAR#s.Plain : Ordered<s, "ldar", 0b1101, (outs s.Reg:$rt), (ins), "$rt", [(set s.Reg:$rt, (loads GPR64sp:$rn))]>;
    def STLR#s.Plain : Ordered<s, "stlr", 0b1001, (outs), (ins s.Reg:$rt), "$rt", [(stores s.Reg:$rt, GPR64sp:$rn)]>;
  }
  def : Pat<(s.Registers.Type (Relaxed<loads> GPR64:$p)), (!cast<Instruction>("LDR" # s.Plain # "ui") $p, 0)>;
  def : Pat<(RelaxedStore<stores> s.Reg:$x, GPR64:$p), (!cast<Instruction>("STR" # s.Plain # "ui") $x, $p, 0)>;

  def LDAXR#s.Plain : LoadExclusive<s, "ldaxr", true>;
  def STLXR#s.Plain : StoreExclusive<s, "stlxr", true>;
  let isFallback = true in {
    def LDXR#s.Plain : LoadExclusive<s, "ldxr", false>;
    def STXR#s.Plain : StoreExclusive<s, "stxr", false>;
  }
}

//===--- With LSE --------------------------------------------------------------------------===//

// $rt is the old value.
class InMemory<Size s, string name, bits<4> opcode, list<dag> pattern>
    : Atomic<s, name, (outs s.Reg:$rt), (ins s.Reg:$rs), "$rs, $rt", pattern> {
  bits<5> rs;
  let Inst{29-10} = { 0b111000111, rs, opcode, 0b00 };
}
class Update<Size s, string name, bits<4> opcode, string node>
    : InMemory<s, name, opcode, [(set s.Reg:$rt, (Sized<node, s>.It GPR64sp:$rn, s.Reg:$rs))]>;

foreach s = sizes in let Predicates = [HasLSE] in {
  def LDADDAL#s.Plain : Update<s, "ldaddal", 0b0000, "atomic_load_add">;
  def LDEORAL#s.Plain : Update<s, "ldeoral", 0b0010, "atomic_load_xor">;
  def LDSETAL#s.Plain : Update<s, "ldsetal", 0b0011, "atomic_load_or">;
  def LDSMAXAL#s.Plain : Update<s, "ldsmaxal", 0b0100, "atomic_load_max">;
  def LDSMINAL#s.Plain : Update<s, "ldsminal", 0b0101, "atomic_load_min">;
  def LDUMAXAL#s.Plain : Update<s, "ldumaxal", 0b0110, "atomic_load_umax">;
  def LDUMINAL#s.Plain : Update<s, "lduminal", 0b0111, "atomic_load_umin">;
  def SWPAL#s.Plain : Update<s, "swpal", 0b1000, "atomic_swap">;

  defvar clears = Sized<"atomic_load_and", s>.It;
  def LDCLRAL#s.Plain : InMemory<s, "ldclral", 0b0001, [(set s.Reg:$rt, (clears GPR64sp:$rn, (not s.Reg:$rs)))]>;
  def : Pat<(clears GPR64:$p, s.Reg:$x),
            (!cast<Instruction>("LDCLRAL" # s.Plain) (!cast<Instruction>("MVN" # s.Registers.Letter) $x), $p)>;

  let Constraints = "$expected = $rs" in
  def CASAL#s.Plain : Ordered<s, "casal", 0b1111, (outs s.Reg:$rs), (ins s.Reg:$expected, s.Reg:$rt), "$rs, $rt",
      [(set s.Reg:$rs, (Sized<"atomic_cmp_swap", s>.It GPR64sp:$rn, s.Reg:$expected, s.Reg:$rt))]>;
}

//===--- Loops -----------------------------------------------------------------------------===//

// Runs `steps` again until they leave 0 in $failed. They may leave early, for $done.
class Retried<dag o, dag i, list<dag> steps, dag pattern, list<dag> after = []>
    : Pseudo<!con(o, (outs GPR32:$failed)), i, [(label $again)] # steps # [(CBNZWr $failed, $again)] # after, [pattern]> {
  let Constraints = !interleave(!foreach(n, !range(!size(o)), "@earlyclobber $" # !getdagname(o, n))
                                # ["@earlyclobber $failed"], ", ");
}

foreach s = sizes in let Predicates = [NoLSE] in {
  defvar read = (!cast<Instruction>("LDAXR" # s.Plain) $old, $p);
  defvar write_new = (!cast<Instruction>("STLXR" # s.Plain) $failed, $new, $p);
  defvar compare = !cast<Instruction>("CMP" # s.Registers.Letter # "rr" # !if(!empty(s.Suffix), "", "_uxt" # s.Suffix));

  def ATOMIC_SWAP_#s.Plain : Retried<(outs s.Reg:$old), (ins GPR64:$p, s.Reg:$new), [read, write_new],
                                     (set s.Reg:$old, (Sized<"atomic_swap", s>.It GPR64:$p, s.Reg:$new))>;

  let Defs = [NZCV] in
  def ATOMIC_CMP_SWAP_#s.Plain : Retried<(outs s.Reg:$old), (ins GPR64:$p, s.Reg:$expected, s.Reg:$new),
      [read, (compare $old, $expected), (Bcc COND_ne.Field, $done), write_new],
      (set s.Reg:$old, (Sized<"atomic_cmp_swap", s>.It GPR64:$p, s.Reg:$expected, s.Reg:$new)), [(label $done)]>;

  // The core makes the others from a compare and swap.
  foreach names = [["add", "ADD"], ["sub", "SUB"], ["and", "AND"], ["or", "ORR"], ["xor", "EOR"]] in
    def ATOMIC_#names[1]#_#s.Plain : Retried<(outs s.Reg:$old, s.Reg:$new), (ins GPR64:$p, s.Reg:$x),
        [read, (!cast<Instruction>(names[1] # s.Registers.Letter # "rr") $new, $old, $x), write_new],
        (set s.Reg:$old, (Sized<"atomic_load_" # names[0], s>.It GPR64:$p, s.Reg:$x))>;
}

//===--- Pairs -----------------------------------------------------------------------------===//

class Halves<dag both> { list<dag> List = [(i64 (trunc both)), (i64 (trunc (srl both, 64)))]; }
def joined : PatFrag<(ops node:$low, node:$high), (i128 (or (zext (i64 node:$low)), (shl (zext (i64 node:$high)), 64)))>;

let mayLoad = true, mayStore = true, hasSideEffects = true in
class ExclusivePair<bit is_load, dag o, dag i, string text, list<dag> meaning>
    : I<o, !con(i, (ins GPR64sp:$rn)), text # "$rt, $rt2, [$rn]"> {
  bits<5> rs;
  bits<5> rt;
  bits<5> rt2;
  bits<5> rn;
  let Inst = { 0b110010000, is_load, 1, rs, 1, rt2, rn, rt };
  let Semantics = meaning;
}
defvar linked_halves = Halves<(i128 (load_linked GPR64sp:$rn))>.List;
let rs = 31 in
def LDAXP : ExclusivePair<true, (outs GPR64:$rt, GPR64:$rt2), (ins), "ldaxp\t",
                          [(set GPR64:$rt, linked_halves[0]), (set GPR64:$rt2, linked_halves[1])]>;
let Constraints = "@earlyclobber $rs" in
def STLXP : ExclusivePair<false, (outs GPR32:$rs), (ins GPR64:$rt, GPR64:$rt2), "stlxp\t$rs, ",
                          [(set GPR32:$rs, (store_conditional (joined GPR64:$rt, GPR64:$rt2), GPR64sp:$rn))]>;

// A node of an address and some halves, which gives the halves that were there.
class OnPair<int operands, dag names, dag access>
    : SDNode<NAME, SDTypeProfile<2, operands, !foreach(n, !range(!add(2, operands)), SDTCisVT<n, i64>)>,
             [SDNPMayLoad, SDNPMayStore, SDNPSideEffect]>,
      Means<names, Halves<(i128 access)>.List>;
def A64swap_pair : OnPair<3, (ops $p, $a, $b), (atomic_swap $p, (joined $a, $b))>;
def A64cmp_swap_pair : OnPair<5, (ops $p, $low, $high, $a, $b), (atomic_cmp_swap $p, (joined $low, $high), (joined $a, $b))>;

def ATOMIC_SWAP_PAIR : Retried<(outs GPR64:$low, GPR64:$high), (ins GPR64:$p, GPR64:$a, GPR64:$b),
    [(LDAXP $low, $high, $p), (STLXP $failed, $a, $b, $p)],
    (set GPR64:$low, GPR64:$high, (A64swap_pair GPR64:$p, GPR64:$a, GPR64:$b))>;

// The load is one access only if the store succeeds, so a pair that differs is stored back.
let Defs = [NZCV] in
def ATOMIC_CMP_SWAP_PAIR : Retried<(outs GPR64:$low, GPR64:$high, GPR64:$new_low, GPR64:$new_high),
                                   (ins GPR64:$p, GPR64:$old_low, GPR64:$old_high, GPR64:$a, GPR64:$b), [
    (LDAXP $low, $high, $p),
    (EORXrr $new_low, $low, $old_low), (EORXrr $new_high, $high, $old_high), (ORRXrr $new_low, $new_low, $new_high),
    (CMPXri $new_low, 0),
    (CSELX $new_low, $a, $low, COND_eq.Field), (CSELX $new_high, $b, $high, COND_eq.Field),
    (STLXP $failed, $new_low, $new_high, $p)],
    (set GPR64:$low, GPR64:$high, (A64cmp_swap_pair GPR64:$p, GPR64:$old_low, GPR64:$old_high, GPR64:$a, GPR64:$b))>;

class PairExpansion<dag source, dag halves> : Expansion<(i128 source), (joined (result 0, halves), (result 1, halves))>;
defvar new_halves = !dag(ops, Halves<(i128 $new)>.List, ?);

def : PairExpansion<(atomic_swap $p, $new), !con((A64swap_pair $p), !setdagop(new_halves, A64swap_pair))>;
def : PairExpansion<(atomic_cmp_swap $p, $old, $new),
                    !con((A64cmp_swap_pair $p), !dag(A64cmp_swap_pair, Halves<(i128 $old)>.List, ?),
                         !setdagop(new_halves, A64cmp_swap_pair))>;
def : Expansion<(i128 (atomic_load $p)), (atomic_cmp_swap $p, 0, 0)>;

def A64store_pair : SDNode<"A64store_pair", SDTypeProfile<0, 3, !foreach(n, !range(3), SDTCisVT<n, i64>)>,
                           [SDNPMayLoad, SDNPMayStore, SDNPSideEffect]>,
                    Means<(ops $p, $a, $b), [(atomic_store (joined $a, $b), $p)]>;
def : Expansion<(atomic_store (i128 $new), $p), !con((A64store_pair $p), !setdagop(new_halves, A64store_pair))>;
def : Pat<(A64store_pair GPR64:$p, GPR64:$a, GPR64:$b), (ATOMIC_SWAP_PAIR $p, $a, $b)>;
