// Predicates and integers. An i8 lives in 16 bits.

//===--- Predicates ------------------------------------------------------------------------===//

def AND_Pred : Binary<"and.pred", and, Pred, Pred>;
def OR_Pred : Binary<"or.pred", or, Pred, Pred>;
def XOR_Pred : Binary<"xor.pred", xor, Pred, Pred>;
def NOT_Pred : Inst<(outs Pred:$d), (ins Pred:$a), "not.pred $d, $a", [(set Pred:$d, (not Pred:$a))]>;
def MOV_Predi : Inst<(outs Pred:$d), (ins i1imm:$a), "mov.pred $d, $a", [(set Pred:$d, i1imm:$a)]>;

def : Expansion<(i1 (add $a, $b)), (xor $a, $b)>;
def : Expansion<(i1 (sub $a, $b)), (xor $a, $b)>;
def : Expansion<(i1 (mul $a, $b)), (and $a, $b)>;
def : Expansion<(setne (i1 $a), $b), (xor $a, $b)>;
def : Pat<(select Pred:$p, Pred:$a, Pred:$b),
          (OR_Pred (AND_Pred $p, $a), (AND_Pred (NOT_Pred $p), $b))>;

//===--- Arithmetic ------------------------------------------------------------------------===//

foreach k = Integers in {
  defvar b = ".b" # k.Size;
  defvar s = ".s" # k.Size;
  defvar u = ".u" # k.Size;

  defm ADD_#k : BinaryForms<"add" # s, add, k>;
  def SUB_#k : Binary<"sub" # s, sub, k.Reg, k.Reg>;
  defm MUL_#k : BinaryForms<"mul.lo" # s, mul, k>;
  defm MULHS_#k : BinaryForms<"mul.hi" # s, mulhs, k>;
  defm MULHU_#k : BinaryForms<"mul.hi" # u, mulhu, k>;
  def SDIV_#k : Binary<"div" # s, sdiv, k.Reg, k.Reg>;
  def UDIV_#k : Binary<"div" # u, udiv, k.Reg, k.Reg>;
  def SREM_#k : Binary<"rem" # s, srem, k.Reg, k.Reg>;
  def UREM_#k : Binary<"rem" # u, urem, k.Reg, k.Reg>;
  defm SMIN_#k : BinaryForms<"min" # s, smin, k>;
  defm SMAX_#k : BinaryForms<"max" # s, smax, k>;
  defm UMIN_#k : BinaryForms<"min" # u, umin, k>;
  defm UMAX_#k : BinaryForms<"max" # u, umax, k>;
  def NEG_#k : Unary<"neg" # s, ineg, k>;
  def ABS_#k : Unary<"abs" # s, abs, k>;
  def MAD_#k : Inst<(outs k.Reg:$d), (ins k.Reg:$a, k.Reg:$b, k.Reg:$c), "mad.lo" # s # " $d, $a, $b, $c",
                    [(set k.Reg:$d, (add (mul k.Reg:$a, k.Reg:$b), k.Reg:$c))]>;

  defm AND_#k : BinaryForms<"and" # b, and, k>;
  defm OR_#k : BinaryForms<"or" # b, or, k>;
  defm XOR_#k : BinaryForms<"xor" # b, xor, k>;
  def NOT_#k : Unary<"not" # b, not, k>;

  foreach order = ["eq", "ne", "lt", "le", "gt", "ge"] in
    defm SETP_#order#_#k : BinaryForms<"setp." # order # s, !cast<PatFrag>("set" # order), k, Pred>;
  foreach order = ["lt", "le", "gt", "ge"] in
    defm SETP_u#order#_#k : BinaryForms<"setp." # order # u, !cast<PatFrag>("setu" # order), k, Pred>;

  defvar choose = !cast<Instruction>("SELP_" # k # "ii");
  def : Pat<(k.Type (zext Pred:$p)), (choose 1, 0, $p)>;
  def : Pat<(k.Type (sext Pred:$p)), (choose -1, 0, $p)>;
  def : Expansion<(i1 (trunc (k.Type $a))), (setne (and $a, 1), 0)>;
}

class WideProduct<string sign, SDNode extend>
    : Inst<(outs Int64:$d), (ins Int32:$a, Int32:$b), "mul.wide." # sign # "32 $d, $a, $b",
           [(set Int64:$d, (mul (extend Int32:$a), (extend Int32:$b)))]>;
def MULWIDE_S : WideProduct<"s", sext>;
def MULWIDE_U : WideProduct<"u", zext>;

//===--- Changes of width ------------------------------------------------------------------===//

multiclass Resize<Kind narrow, Kind wide> {
  def ZEXT_#NAME : Unary<"cvt.u" # wide.Size # ".u" # narrow.Size, zext, wide, narrow>;
  def SEXT_#NAME : Unary<"cvt.s" # wide.Size # ".s" # narrow.Size, sext, wide, narrow>;
  def TRUNC_#NAME : Unary<"cvt.u" # narrow.Size # ".u" # wide.Size, trunc, narrow, wide>;
}
defm I16_I32 : Resize<I16, I32>;
defm I16_I64 : Resize<I16, I64>;
defm I32_I64 : Resize<I32, I64>;

// cvt reads only the low bits of a register that is wider than its source type.
foreach k = Integers in
  foreach low = [i8, i16, i32] in
    if !lt(low.Size, k.Size) then
      def SEXT_#low#_IN_#k : Inst<(outs k.Reg:$d), (ins k.Reg:$a),
                                  "cvt.s" # k.Size # ".s" # low.Size # " $d, $a",
                                  [(set k.Reg:$d, (sext_inreg k.Reg:$a, low))]>;

//===--- Shifts and bits -------------------------------------------------------------------===//

// The amount has 32 bits, whatever is shifted.
class Shift<string name, Kind kind, dag amount>
    : Inst<(outs kind.Reg:$d), !con((ins kind.Reg:$a), amount), name # kind.Size # " $d, $a, $n">;

multiclass Shifts<string name, SDNode node, SDNode extend> {
  defm _I32 : BinaryForms<name # 32, node, I32>;
  def _I16ri : Binary<name # 16, node, Int16, Int16, i16imm>;
  def _I64ri : Binary<name # 64, node, Int64, Int64, i64imm>;

  let Semantics = [(set Int16:$d, (trunc (node (i32 (extend Int16:$a)), Int32:$n)))] in
  def _I16rr : Shift<name, I16, (ins Int32:$n)>;
  def : Pat<(node Int16:$a, Int16:$n), (!cast<Instruction>(NAME # "_I16rr") $a, (ZEXT_I16_I32 $n))>;

  let Pattern = [(set Int64:$d, (node Int64:$a, (zext Int32:$n)))] in
  def _I64rr : Shift<name, I64, (ins Int32:$n)>;
  def : Pat<(node Int64:$a, Int64:$n), (!cast<Instruction>(NAME # "_I64rr") $a, (TRUNC_I32_I64 $n))>;
}
defm SHL : Shifts<"shl.b", shl, zext>;
defm SRL : Shifts<"shr.u", srl, zext>;
defm SRA : Shifts<"shr.s", sra, sext>;

class FunnelShift<string direction, SDNode node>
    : Inst<(outs Int32:$d), (ins Int32:$high, Int32:$low, Int32:$n),
           "shf." # direction # ".wrap.b32 $d, $low, $high, $n",
           [(set Int32:$d, (node Int32:$high, Int32:$low, Int32:$n))]>;
def SHF_L : FunnelShift<"l", fshl>;
def SHF_R : FunnelShift<"r", fshr>;
def : Pat<(rotl Int32:$a, Int32:$n), (SHF_L $a, $a, $n)>;
def : Pat<(rotr Int32:$a, Int32:$n), (SHF_R $a, $a, $n)>;

// A count has 32 bits, whatever is counted.
multiclass Count<string name, SDNode node> {
  def _I32 : Unary<name # ".b32", node, I32>;
  let Semantics = [(set Int32:$d, (trunc (node Int64:$a)))] in
  def _I64 : Inst<(outs Int32:$d), (ins Int64:$a), name # ".b64 $d, $a">;
  def : Pat<(node Int64:$a), (ZEXT_I32_I64 (!cast<Instruction>(NAME # "_I64") $a))>;
}
defm POPC : Count<"popc", ctpop>;
defm CLZ : Count<"clz", ctlz>;

def BREV_I32 : Unary<"brev.b32", bitreverse, I32>;
def BREV_I64 : Unary<"brev.b64", bitreverse, I64>;
def BSWAP_I32 : Inst<(outs Int32:$d), (ins Int32:$a), "prmt.b32 $d, $a, 0, 0x0123",
                     [(set Int32:$d, (bswap Int32:$a))]>;
