// Integer copies, loads, stores, constants and extensions.

foreach w = all_widths in {
  defvar mov = "MOV" # w.Size;
  def mov#"rr" : Op<w, "Mov_rm*_r*", (outs w.RC:$dst), (ins w.RC:$src), ["$dst", "$src"]> {
    let ZeroExtendsFrom = !if(!eq(w.Size, 32), 32, 0);
    let isExtendingMove = !eq(w.Size, 32);
    let Semantics = [(set w.RC:$dst, w.RC:$src)];
  }
  def mov#"mr" : ToMem<w, "Mov_rm*_r*", (ins w.RC:$src), ["$dst", "$src"], (w.VT w.RC:$src)>;
  def mov#"mi" : ToMem<w, "Mov_rm*_imm*", (ins w.Imm:$src), ["$dst", "$src"], (w.VT w.Imm:$src)>;
}

foreach w = full_widths in {
  def MOV#w.Size#"rm" : ToReg<w, "Mov_r*_rm*", (ins w.Mem:$src), ["$dst", "$src"], (load addr:$src)>;

  let Predicates = w.PointerMode in {
    defvar top = (w.VT !if(!eq(w, Quad), RSP, ESP));
    defvar below = (sub top, !div(w.Size, 8));
    defvar above = (add top, !div(w.Size, 8));
    let mayStore = true, Semantics = [(store w.RC:$src, below), (overwrite top, below)] in
    def PUSH#w.Size#"r" : Op<w, "Push_r*", (outs), (ins w.RC:$src), ["$src"]>;
    let mayLoad = true, Semantics = [(set w.RC:$dst, (load top)), (overwrite top, above)] in
    def POP#w.Size#"r" : Op<w, "Pop_r*", (outs w.RC:$dst), (ins), ["$dst"]>;
  }
}

//===--- Constants -------------------------------------------------------------------------===//

def MOV32ri : ToReg<Long, "Mov_r*_imm*", (ins imm32:$src), ["$dst", "$src"], (i32 imm32:$src)>;
def MOV64ri32 : ToReg<Quad, "Mov_rm*_imm*", (ins i64i32imm:$src), ["$dst", "$src"],
                      (i64 i64i32imm:$src)>;
def MOV64ri : I<"Mov_r64_imm64", (outs GR64:$dst), (ins i64imm:$src),
                Asm<"movabs{q}", ["$dst", "$src"]>.Text, [(set GR64:$dst, imm:$src)]>,
              Requires<[In64BitMode]>;

// The shorter ways to fill a 64-bit register.
def unsigned32 : Immediate<i64, [{ isUInt<32>(Imm) }]>;
def low32 : SDNodeXForm<imm, [{ Imm << 32 >> 32 }]>;
let AddedComplexity = 1, Predicates = [In64BitMode] in
def : Pat<(i64 unsigned32:$value), (COPY_TO_REGCLASS (MOV32ri (low32 $value)), GR64)>;

// Narrow constants fill the whole register, so that they do not wait for its old value.
def : Pat<(i8 imm:$value), (COPY_TO_REGCLASS (MOV32ri (low32 $value)), GR8)>;
def : Pat<(i16 imm:$value), (COPY_TO_REGCLASS (MOV32ri (low32 $value)), GR16)>;

//===--- Extensions ------------------------------------------------------------------------===//

// `form` is the Code up to its source, which is `from` wide; `att` and `intel` are the mnemonics.
multiclass Extension<Width to, Width from, string form, string att, string intel,
                     SDNode extend, string load_kind> {
  defvar asm = Asm<"{" # att # "|" # intel # "}", ["$dst", "$src"]>.Text;
  defvar extending_load = !cast<PatFrags>(load_kind # "i" # from.Size);
  defvar zeros = !cond(!eq(extend, zext) : from.Size, !eq(to.Size, 32) : 32, true : 0);

  let ZeroExtendsFrom = zeros, Predicates = to.Mode in {
    let isExtendingMove = !eq(extend, zext) in
    def rr#from.Size : I<form # from.Size, (outs to.RC:$dst), (ins from.RC:$src), asm,
                         [(set to.RC:$dst, (extend from.RC:$src))]>;
    def rm#from.Size : I<form # from.Size, (outs to.RC:$dst), (ins from.Mem:$src), asm,
                         [(set to.RC:$dst, (extending_load addr:$src))]>;
  }
  def : FoldsReload<NAME # "rr" # from.Size, NAME # "rm" # from.Size>;
}

defm MOVZX32 : Extension<Long, Byte, "Movzx_r32_rm", "movzbl", "movzx", zext, "zextload">;
defm MOVZX32 : Extension<Long, Word, "Movzx_r32_rm", "movzwl", "movzx", zext, "zextload">;
defm MOVSX32 : Extension<Long, Byte, "Movsx_r32_rm", "movsbl", "movsx", sext, "sextload">;
defm MOVSX32 : Extension<Long, Word, "Movsx_r32_rm", "movswl", "movsx", sext, "sextload">;
defm MOVSX64 : Extension<Quad, Byte, "Movsx_r64_rm", "movsbq", "movsx", sext, "sextload">;
defm MOVSX64 : Extension<Quad, Word, "Movsx_r64_rm", "movswq", "movsx", sext, "sextload">;
defm MOVSX64 : Extension<Quad, Long, "Movsxd_r64_rm", "movslq", "movsxd", sext, "sextload">;

foreach narrow = [Byte, Word, Long] in {
  defvar n = narrow.Size;
  defvar zero_extend = !cast<Instruction>(!if(!eq(n, 32), "MOV32rr", "MOVZX32rr" # n));
  defvar zero_load = !cast<Instruction>(!if(!eq(n, 32), "MOV32rm", "MOVZX32rm" # n));

  // A narrow load fills the whole register too.
  if !lt(n, 32) then
    def : Pat<(narrow.VT (load addr:$src)), (COPY_TO_REGCLASS (zero_load addr:$src), narrow.RC)>;

  foreach wide = !filter(w, all_widths, !gt(w.Size, n)) in let Predicates = wide.Mode in {
    defvar low_part = (COPY_TO_REGCLASS $x, narrow.RC);
    defvar sign_extend = !cast<Instruction>("MOVSX" # !if(!eq(wide.Size, 64), 64, 32) # "rr" # n);

    def : Pat<(narrow.VT (trunc wide.RC:$x)), low_part>;
    def : Pat<(wide.VT (anyext narrow.RC:$x)), (COPY_TO_REGCLASS $x, wide.RC)>;
    def : Pat<(wide.VT (!cast<PatFrags>("extloadi" # n) addr:$src)),
              (COPY_TO_REGCLASS (zero_load addr:$src), wide.RC)>;
    def : Pat<(sext_inreg wide.RC:$x, narrow.VT), (COPY_TO_REGCLASS (sign_extend low_part), wide.RC)>;
    def : Pat<(and wide.RC:$x, !sub(!shl(1, n), 1)),
              (COPY_TO_REGCLASS (zero_extend low_part), wide.RC)>;
    if !ne(wide, Long) then {
      def : Pat<(wide.VT (zext narrow.RC:$x)), (COPY_TO_REGCLASS (zero_extend $x), wide.RC)>;
      def : Pat<(wide.VT (!cast<PatFrags>("zextloadi" # n) addr:$src)),
                (COPY_TO_REGCLASS (zero_load addr:$src), wide.RC)>;
    }
  }
}

def : Pat<(i16 (sext GR8:$x)), (COPY_TO_REGCLASS (MOVSX32rr8 $x), GR16)>;
def : Pat<(i16 (sextloadi8 addr:$src)), (COPY_TO_REGCLASS (MOVSX32rm8 addr:$src), GR16)>;
