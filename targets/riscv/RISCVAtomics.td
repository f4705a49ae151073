// The A extension. Every read-modify-write is sequentially consistent, which serves any ordering.

def FENCE : RVInstWord<0x0330000f, "fence\trw, rw", [(atomic_fence)]>;

// An ordered access is a plain one between fences.
class Relaxed<PatFrag access> : PatFrag<(ops node:$p), (access node:$p), [{ Ordering == Monotonic }]>;
class RelaxedStore<PatFrag access>
    : PatFrag<(ops node:$x, node:$p), (access node:$x, node:$p), [{ Ordering == Monotonic }]>;

multiclass AtomicAccess<string type, Instruction plain_load, Instruction plain_store> {
  defvar loads = !cast<PatFrag>("atomic_load_" # type);
  defvar stores = !cast<PatFrag>("atomic_store_" # type);
  def _LOAD : Pseudo<(outs GPR:$rd), (ins GPR:$p), [(set GPR:$rd, (loads GPR:$p))]>,
              ExpandsTo<[(FENCE), (plain_load $rd, $p, 0), (FENCE)]>;
  def _STORE : Pseudo<(outs), (ins GPR:$x, GPR:$p), [(stores GPR:$x, GPR:$p)]>,
               ExpandsTo<[(FENCE), (plain_store $x, $p, 0), (FENCE)]>;

  def _LOAD_RELAXED : Pseudo<(outs GPR:$rd), (ins GPR:$p), [(set GPR:$rd, (Relaxed<loads> GPR:$p))]>,
                      ExpandsTo<[(plain_load $rd, $p, 0)]>;
  def _STORE_RELAXED : Pseudo<(outs), (ins GPR:$x, GPR:$p), [(RelaxedStore<stores> GPR:$x, GPR:$p)]>,
                       ExpandsTo<[(plain_store $x, $p, 0)]>;
}
// Without A, the library guards every access with a lock.
let Predicates = [Predicate<"HasA || HasForcedAtomics">] in {
  defm ATOMIC_B : AtomicAccess<"i8", LB, SB>;
  defm ATOMIC_H : AtomicAccess<"i16", LH, SH>;
  defm ATOMIC_W : AtomicAccess<"i32", LW, SW>;
#ifndef RV32
  defm ATOMIC_D : AtomicAccess<"i64", LD, SD>;
#endif
}

class Atomic<bits<5> operation, bits<3> width, string name, list<dag> pattern>
    : RVInstR<{ operation, 0b11 }, width, AMO, (outs GPR:$rd), (ins GPR:$rs1, GPR:$rs2),
              name # ".aqrl\t$rd, $rs2, ($rs1)", pattern>;

class ReadModifyWrite<bits<5> operation, bits<3> width, string name, string node>
    : Atomic<operation, width, name, [(set GPR:$rd, (!cast<PatFrag>(node) GPR:$rs1, GPR:$rs2))]>;

multiclass Atomics<bits<3> width, string w, string type> {
  def AMOADD_#NAME : ReadModifyWrite<0b00000, width, "amoadd." # w, "atomic_load_add_" # type>;
  def AMOSWAP_#NAME : ReadModifyWrite<0b00001, width, "amoswap." # w, "atomic_swap_" # type>;
  def AMOXOR_#NAME : ReadModifyWrite<0b00100, width, "amoxor." # w, "atomic_load_xor_" # type>;
  def AMOOR_#NAME : ReadModifyWrite<0b01000, width, "amoor." # w, "atomic_load_or_" # type>;
  def AMOAND_#NAME : ReadModifyWrite<0b01100, width, "amoand." # w, "atomic_load_and_" # type>;
  def AMOMIN_#NAME : ReadModifyWrite<0b10000, width, "amomin." # w, "atomic_load_min_" # type>;
  def AMOMAX_#NAME : ReadModifyWrite<0b10100, width, "amomax." # w, "atomic_load_max_" # type>;
  def AMOMINU_#NAME : ReadModifyWrite<0b11000, width, "amominu." # w, "atomic_load_umin_" # type>;
  def AMOMAXU_#NAME : ReadModifyWrite<0b11100, width, "amomaxu." # w, "atomic_load_umax_" # type>;

  let mayLoad = true, mayStore = true, hasSideEffects = true in {
    defvar memory_type = !cast<ValueType>(type);
    let Semantics = [(set GPR:$rd, (sext (memory_type (load_linked GPR:$rs1))))] in
    def LR_#NAME : RVInstUnary<{ 0b00010, 0b11, 0b00000 }, width, AMO, (outs GPR:$rd), (ins GPR:$rs1),
                               "lr." # w # ".aqrl\t$rd, ($rs1)", []>;
    let Semantics = [(set GPR:$rd, (store_conditional (memory_type (trunc GPR:$rs2)), GPR:$rs1))] in
    def SC_#NAME : Atomic<0b00011, width, "sc." # w, []>;
  }
}
let Predicates = [HasA] in {
  defm W : Atomics<0b010, "w", "i32">;
#ifndef RV32
  defm D : Atomics<0b011, "d", "i64">;
#endif
}

// Replaces the bits under $mask with those of $new, if they equal $expected, and yields the word.
let mayLoad = true, mayStore = true, hasSideEffects = true, Predicates = [HasA],
    Constraints = "@earlyclobber $old, @earlyclobber $temp" in
class CompareAndSwap<Instruction load_reserved, Instruction store_conditional>
    : Pseudo<(outs GPR:$old, GPR:$temp), (ins GPR:$p, GPR:$expected, GPR:$new, GPR:$mask), []>,
      ExpandsTo<[(label $again),
                 (load_reserved $old, $p),
                 (XOR $temp, $old, $expected), (AND $temp, $temp, $mask), (BNE $temp, X0, $done),
                 (XOR $temp, $old, $new), (AND $temp, $temp, $mask), (XOR $temp, $temp, $old),
                 (store_conditional $temp, $p, $temp),
                 (BNE $temp, X0, $again),
                 (label $done)]>;
def CMPXCHG_W : CompareAndSwap<LR_W, SC_W>;
#ifndef RV32
def CMPXCHG_D : CompareAndSwap<LR_D, SC_D>;
def : Pat<(i64 (atomic_cmp_swap_i64 GPR:$p, GPR:$expected, GPR:$new)),
          (CMPXCHG_D $p, $expected, $new, (ADDI X0, -1))>;
#endif

class LowBits<int count> { dag Mask = !if(!eq(count, XLen), (ADDI X0, -1), (SRLI (ADDI X0, -1), !sub(XLen, count))); }
def : Pat<(XLenVT (atomic_cmp_swap_i32 GPR:$p, GPR:$expected, GPR:$new)),
          (CMPXCHG_W $p, $expected, $new, LowBits<32>.Mask)>;

// A byte or a half is shifted to its place in the aligned word.
defvar word_left = !cast<Instruction>(!if(is_rv64, "SLLW", "SLL"));
defvar word_right = !cast<Instruction>(!if(is_rv64, "SRLW", "SRL"));
class NarrowCompareAndSwap<PatFrag node, int width, dag place = (SLLI $p, 3)>
    : Pat<(XLenVT (node GPR:$p, GPR:$expected, GPR:$new)),
          (word_right (CMPXCHG_W (ANDI $p, -4), (word_left $expected, place), (word_left $new, place),
                                 (word_left LowBits<width>.Mask, place)),
                      place)>;
def : NarrowCompareAndSwap<atomic_cmp_swap_i8, 8>;
def : NarrowCompareAndSwap<atomic_cmp_swap_i16, 16>;
