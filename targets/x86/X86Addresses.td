// Addresses as values, and the sums that LEA can do.

def lea32mem : Memory<"", "", GR32, imm32>;
def lea64_32mem : Memory<"", "", GR64, imm32>;
def lea64mem : Memory<"", "", GR64, i64i32imm>;

class Lea<Width w, Memory address, Predicate mode>
    : Op<w, "Lea_r*_m", (outs w.RC:$dst), (ins address:$src), ["$dst", "$src"]> {
  let Predicates = [mode];
  let ZeroExtendsFrom = !if(!eq(w.Size, 32), 32, 0);
  let mayLoad = false;
  let Semantics = [(set w.RC:$dst, (trunc $src))];
}

def LEA32r : Lea<Long, lea32mem, In32BitMode>;
def LEA64_32r : Lea<Long, lea64_32mem, In64BitMode>;
def LEA64r : Lea<Quad, lea64mem, In64BitMode>;

//===--- Sums ------------------------------------------------------------------------------===//

// Sums of width `w`, by a LEA whose address registers are in `pointers`.
multiclass Sums<Instruction lea, Width w, RegisterClass pointers> {
  defvar base = (COPY_TO_REGCLASS $base, pointers);
  defvar index = (COPY_TO_REGCLASS $index, pointers);

  let Predicates = lea.Predicates in {
    def : Pat<(add (add w.RC:$base, w.RC:$index), w.Imm:$disp), (lea base, 1, index, $disp)>;
    foreach n = scale_shifts in {
      defvar scale = !shl(1, n);
      defvar scaled = (shl w.RC:$index, n);
      def : Pat<(add w.RC:$base, scaled), (lea base, scale, index, 0)>;
      def : Pat<(add (add w.RC:$base, scaled), w.Imm:$disp), (lea base, scale, index, $disp)>;
      def : Pat<(add scaled, w.Imm:$disp),
                !if(!eq(n, 1), (lea index, 1, index, $disp), (lea zero_reg, scale, index, $disp))>;
      def : Pat<(mul w.RC:$index, !add(scale, 1)), (lea index, scale, index, 0)>;
    }
  }

  // Where the allocator would need a copy first.
  defvar n = w.Size;
  def : ThreeAddressForm<(!cast<Instruction>("ADD" # n # "rr") $dst, $a, $b), (lea $dst, $a, 1, $b, 0)>;
  def : ThreeAddressForm<(!cast<Instruction>("ADD" # n # "ri") $dst, $a, $b),
                         (lea $dst, $a, 1, zero_reg, $b)>;
  def : ThreeAddressForm<(!cast<Instruction>("INC" # n # "r") $dst, $a), (lea $dst, $a, 1, zero_reg, 1)>;
  def : ThreeAddressForm<(!cast<Instruction>("DEC" # n # "r") $dst, $a), (lea $dst, $a, 1, zero_reg, -1)>;
}

defm : Sums<LEA32r, Long, GR32>;
defm : Sums<LEA64_32r, Long, GR64>;
defm : Sums<LEA64r, Quad, GR64>;

//===--- Frame objects and symbols ---------------------------------------------------------===//

multiclass FrameAddresses<Instruction lea, Width w> {
  let Predicates = lea.Predicates in {
    def : Pat<(w.VT frameindex:$base), (lea $base, 1, zero_reg, 0)>;
    let AddedComplexity = 2 in
    def : Pat<(add frameindex:$base, w.Imm:$disp), (lea $base, 1, zero_reg, $disp)>;
  }
}

defm : FrameAddresses<LEA32r, Long>;
defm : FrameAddresses<LEA64r, Quad>;

let Predicates = [In64BitMode] in {
  def : Pat<(i64 local_symbol:$sym), (LEA64r RIP, 1, zero_reg, $sym)>;
  def : Pat<(i64 preemptible_symbol:$sym), (MOV64rm RIP, 1, zero_reg, (gotpcrel $sym))>;
}

let Predicates = [In32BitMode, IsStatic] in {
  def : Pat<(i32 local_symbol:$sym), (MOV32ri $sym)>;
  def : Pat<(i32 preemptible_symbol:$sym), (MOV32ri $sym)>;
}

//===--- Symbols more than 2 GB away -------------------------------------------------------===//

def : Pat<(i64 far_symbol:$sym), (MOV64ri $sym)>, Requires<[In64BitMode, IsStatic]>;

let Predicates = [In64BitMode, IsPIC] in {
  // The address of the GOT.
  let isFunctionConstant = true, Defs = [R11, EFLAGS] in
  def MOVGOT64r : Pseudo<(outs GR64:$dst), (ins), [
    (label $here),
    (LEA64r $dst, RIP, 1, zero_reg, $here),
    (MOV64ri R11, (gotpc64 (sub "_GLOBAL_OFFSET_TABLE_", $here))),
    (ADD64rr $dst, R11)]>;

  defvar table = (MOVGOT64r);
  def : Pat<(i64 PatLeaf<(far_symbol), [{ IsLocal }]>:$sym),
            (LEA64r table, 1, (MOV64ri (gotoff $sym)), 0)>;
  def : Pat<(i64 PatLeaf<(far_symbol), [{ !IsLocal }]>:$sym),
            (MOV64rm table, 1, (MOV64ri (got $sym)), 0)>;
}
