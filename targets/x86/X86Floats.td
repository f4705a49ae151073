// Scalar floats in SSE registers.

class Precision<ValueType type, string letter> {
  ValueType VT = type;
  string Letter = letter;  // As in addss and addsd.
  string Name = "S" # !toupper(letter);
  int Size = type.Size;
  RegisterClass RC = !cast<RegisterClass>("FR" # Size);
  Memory Mem = !cast<Memory>("f" # Size # "mem");
  string Source = "_xmm_xmmm" # Size;  // How a Code ends, if it takes a register or memory.
  int SignBit = !shl(1, !sub(Size, 1));
}

def Single : Precision<f32, "s">;
def Double : Precision<f64, "d">;
defvar precisions = [Single, Double];

// $dst is a function of $src.
class Sse<string form, DAGOperand to, DAGOperand from, list<dag> pattern = [], string suffix = "">
    : Named<form, (outs to:$dst), (ins from:$src), ["$dst", "$src"], pattern, suffix>;

// $dst is a function of its old value, $lhs, and of $src.
class SseInPlace<string form, RegisterClass to, DAGOperand from, list<dag> pattern = [],
                 string suffix = "">
    : Named<form, (outs to:$dst), (ins to:$lhs, from:$src), ["$dst", "$src"], pattern, suffix> {
  let Constraints = "$lhs = $dst";
}

class SseStore<string form, Memory to, RegisterClass from, list<dag> pattern = []>
    : Named<form, (outs), (ins to:$dst, from:$src), ["$dst", "$src"], pattern> {
  let mayStore = true;
}

//===--- Moves and bits --------------------------------------------------------------------===//

// For an instruction with no pattern: what it leaves in $dst.
class Gives<dag value> {
  list<dag> Semantics = [(set $dst, value)];
}

def MOVAPSrr : Sse<"Movaps_xmm_xmmm128", XMM, XMM>, Gives<(i128 $src)>;
let mayLoad = true in
def MOVUPSrm : Sse<"Movups_xmm_xmmm128", XMM, f128mem>, Gives<(i128 (load $src))>;
def MOVUPSmr : SseStore<"Movups_xmmm128_xmm", f128mem, XMM> {
  let Semantics = [(store (i128 $src), $dst)];
}

let isCommutable = true in {
  def ANDPSrr : SseInPlace<"Andps_xmm_xmmm128", XMM, XMM>, Gives<(i128 (and $lhs, $src))>;
  def ORPSrr : SseInPlace<"Orps_xmm_xmmm128", XMM, XMM>, Gives<(i128 (or $lhs, $src))>;
  def XORPSrr : SseInPlace<"Xorps_xmm_xmmm128", XMM, XMM>, Gives<(i128 (xor $lhs, $src))>;
}
def ANDNPSrr : SseInPlace<"Andnps_xmm_xmmm128", XMM, XMM>, Gives<(i128 (and (not $lhs), $src))>;
def V_SET0 : Pseudo<(outs XMM:$dst), (ins), [(XORPSrr $dst, $dst)]>, Gives<(i128 0)>;

def MOVDI2SSrr : Sse<"Movd_xmm_rm32", FR32, GR32, [(set FR32:$dst, (bitconvert GR32:$src))]>,
                 Gives<(i128 (zext $src))>;
let ZeroExtendsFrom = 32 in
def MOVSS2DIrr : Sse<"Movd_rm32_xmm", GR32, FR32, [(set GR32:$dst, (bitconvert FR32:$src))]>;
let Predicates = [In64BitMode] in {
  def MOV64toSDrr : Sse<"Movq_xmm_rm64", FR64, GR64, [(set FR64:$dst, (bitconvert GR64:$src))]>;
  def MOVSDto64rr : Sse<"Movq_rm64_xmm", GR64, FR64, [(set GR64:$dst, (bitconvert FR64:$src))]>;
}

def X86fand : SDNode<"X86fand", SDTFPBinOp, [SDNPCommutative]>, Means<(ops $a, $b), [(and $a, $b)]>;
def X86for : SDNode<"X86for", SDTFPBinOp, [SDNPCommutative]>, Means<(ops $a, $b), [(or $a, $b)]>;
def X86fxor : SDNode<"X86fxor", SDTFPBinOp, [SDNPCommutative]>, Means<(ops $a, $b), [(xor $a, $b)]>;
def positive_zero : PatLeaf<(fpimm), [{ Imm == 0 }]>;

foreach p = precisions in {
  defvar mov = "Movs" # p.Letter;
  def MOV#p.Name#"rm" : Sse<mov # p.Source, p.RC, p.Mem, [(set p.RC:$dst, (load addr:$src))]>;
  def MOV#p.Name#"mr" : SseStore<mov # "_xmmm" # p.Size # "_xmm", p.Mem, p.RC,
                                 [(store p.RC:$src, addr:$dst)]>;
  def : Pat<(p.VT positive_zero), (V_SET0)>;

  def : Pat<(X86fand p.RC:$a, p.RC:$b), (ANDPSrr $a, $b)>;
  def : Pat<(X86for p.RC:$a, p.RC:$b), (ORPSrr $a, $b)>;
  def : Pat<(X86fxor p.RC:$a, p.RC:$b), (XORPSrr $a, $b)>;
  def : Expansion<(p.VT (fneg $x)), (X86fxor $x, p.SignBit)>;
  def : Expansion<(p.VT (fabs $x)), (X86fand $x, !sub(p.SignBit, 1))>;
  def : Expansion<(p.VT (fcopysign $x, $sign)),
                  (X86for (X86fand $x, !sub(p.SignBit, 1)), (X86fand $sign, p.SignBit))>;
}

//===--- Arithmetic ------------------------------------------------------------------------===//

multiclass FloatArithmetic<string name, SDNode op, bit commutes = false> {
  foreach p = precisions in {
    defvar form = name # "s" # p.Letter # p.Source;
    let isCommutable = commutes in
    def p.Name#"rr" : SseInPlace<form, p.RC, p.RC, [(set p.RC:$dst, (op p.RC:$lhs, p.RC:$src))]>;
    def p.Name#"rm" : SseInPlace<form, p.RC, p.Mem,
                                 [(set p.RC:$dst, (op p.RC:$lhs, (load addr:$src)))]>;
    def : FoldsReload<NAME # p.Name # "rr", NAME # p.Name # "rm">;
  }
}

// The first operand if it is less, or greater; otherwise the second, even for NaN or two zeros.
def X86fmin : SDNode<"X86fmin", SDTFPBinOp>, Means<(ops $a, $b), [(select (setolt $a, $b), $a, $b)]>;
def X86fmax : SDNode<"X86fmax", SDTFPBinOp>, Means<(ops $a, $b), [(select (setogt $a, $b), $a, $b)]>;

defm ADD : FloatArithmetic<"Add", fadd, true>;
defm SUB : FloatArithmetic<"Sub", fsub>;
defm MUL : FloatArithmetic<"Mul", fmul, true>;
defm DIV : FloatArithmetic<"Div", fdiv>;
defm MIN : FloatArithmetic<"Min", X86fmin>;
defm MAX : FloatArithmetic<"Max", X86fmax>;

// The value at this position in the list, or else the last one.
class ByNumber<dag number, list<dag> values> {
  dag Value = !foldl(!head(values), !range(1, !size(values)), earlier, n,
                     (select (setuge number, n), values[n], earlier));
}

// `mode` is 0 for nearest, 1 down, 2 up, 3 towards zero or 4 as MXCSR says. 8 adds "never inexact".
class RoundedBy<dag x, dag mode>
    : ByNumber<(and mode, 7), [(froundeven x), (ffloor x), (fceil x), (ftrunc x), (frint x)]>;
class Rounds<dag x, dag mode> : Gives<RoundedBy<x, mode>.Value>;

multiclass Rounding<ValueType type, RegisterClass rc, Instruction round> {
  def : Pat<(type (frint rc:$x)), (round $x, 4)>;
  def : Pat<(type (froundeven rc:$x)), (round $x, 8)>;
  def : Pat<(type (ffloor rc:$x)), (round $x, 9)>;
  def : Pat<(type (fceil rc:$x)), (round $x, 10)>;
  def : Pat<(type (ftrunc rc:$x)), (round $x, 11)>;
  def : Pat<(type (fnearbyint rc:$x)), (round $x, 12)>;
}

foreach p = precisions in {
  def SQRT#p.Name#"r" : Sse<"Sqrts" # p.Letter # p.Source, p.RC, p.RC,
                            [(set p.RC:$dst, (fsqrt p.RC:$src))]>;
  def ROUND#p.Name#"ri" : Named<"Rounds" # p.Letter # p.Source # "_imm8", (outs p.RC:$dst),
                                (ins p.RC:$src, u8imm:$mode), ["$dst", "$src", "$mode"]>,
                          Rounds<(p.VT $src), (i32 $mode)>, Requires<[HasSSE41]>;
  defm : Rounding<p.VT, p.RC, !cast<Instruction>("ROUND" # p.Name # "ri")>;
}

//===--- Conversions -----------------------------------------------------------------------===//

def CVTSS2SDrr : Sse<"Cvtss2sd_xmm_xmmm32", FR64, FR32, [(set FR64:$dst, (fpextend FR32:$src))]>;
def CVTSD2SSrr : Sse<"Cvtsd2ss_xmm_xmmm64", FR32, FR64, [(set FR32:$dst, (fpround FR64:$src))]>;

foreach p = precisions in
  foreach w = full_widths in let Predicates = w.Mode in {
    defvar integer = !if(!eq(w, Quad), "SI64", "SI");
    def CVTT#p.Name#"2"#integer#"rr"
        : Sse<"Cvtts" # p.Letter # "2si_r" # w.Size # "_xmmm" # p.Size, w.RC, p.RC,
              [(set w.RC:$dst, (fp_to_sint p.RC:$src))]>;

    // It keeps the rest of $dst, so it would wait for the old value unless that is cleared first.
    defvar convert = "CVT" # integer # "2" # p.Name # "rr";
    def convert#"" : SseInPlace<"Cvtsi2s" # p.Letter # "_xmm_rm" # w.Size, p.RC, w.RC, [], w.Suffix>,
                     Gives<(p.VT (sint_to_fp $src))>;
    def : Pat<(p.VT (sint_to_fp w.RC:$x)), (!cast<Instruction>(convert) (V_SET0), $x)>;
  }

//===--- Comparisons -----------------------------------------------------------------------===//

foreach p = precisions in {
  defvar form = "Ucomis" # p.Letter # p.Source;
  let Defs = [EFLAGS] in {
    def UCOMI#p.Name#"rr" : Named<form, (outs), (ins p.RC:$lhs, p.RC:$rhs), ["$lhs", "$rhs"],
                                  [(set EFLAGS, (X86fcmp p.RC:$lhs, p.RC:$rhs))]>;
    def UCOMI#p.Name#"rm" : Named<form, (outs), (ins p.RC:$lhs, p.Mem:$rhs), ["$lhs", "$rhs"],
                                  [(set EFLAGS, (X86fcmp p.RC:$lhs, (load addr:$rhs)))]>;
  }
  def : FoldsReload<"UCOMI" # p.Name # "rr", "UCOMI" # p.Name # "rm">;

  def : Combine<(p.VT (X86cmova $b, $a, (X86fcmp $b, $a))), (X86fmin $a, $b)>;
  def : Combine<(p.VT (X86cmova $b, $a, (X86fcmp $a, $b))), (X86fmax $a, $b)>;
}

// The conditions that are left come from these, with the operands exchanged.
foreach type = [f32, f64, f80] in {
  defvar flags = (X86fcmp $a, $b);
  def : Expansion<(i8 (setogt (type $a), $b)), (X86seta flags)>;
  def : Expansion<(i8 (setoge (type $a), $b)), (X86setae flags)>;
  def : Expansion<(i8 (setult (type $a), $b)), (X86setb flags)>;
  def : Expansion<(i8 (setule (type $a), $b)), (X86setbe flags)>;
  def : Expansion<(i8 (setueq (type $a), $b)), (X86sete flags)>;
  def : Expansion<(i8 (setone (type $a), $b)), (X86setne flags)>;
  def : Expansion<(i8 (setuo (type $a), $b)), (X86setp flags)>;
  def : Expansion<(i8 (seto (type $a), $b)), (X86setnp flags)>;
  def : Expansion<(i8 (setoeq (type $a), $b)), (and (X86sete flags), (X86setnp flags))>;
  def : Expansion<(i8 (setune (type $a), $b)), (or (X86setne flags), (X86setp flags))>;
}

let Uses = [EFLAGS], isBranch = true, isTerminator = true in {
  def JE_AND_NP : Pseudo<(outs), (ins brtarget:$target),
                         [(JNE_1 $unequal), (JNP_1 $target), (label $unequal)],
                         [(X86je_and_np bb:$target, EFLAGS)]>;
  def JNE_OR_P : Pseudo<(outs), (ins brtarget:$target), [(JNE_1 $target), (JP_1 $target)],
                        [(X86jne_or_p bb:$target, EFLAGS)]>;
}
def : InverseBranches<(JE_AND_NP), (JNE_OR_P)>;
def : Combine<(brcond (and (X86sete $flags), (X86setnp $flags)), bb:$target),
              (X86je_and_np bb:$target, $flags)>;
def : Combine<(brcond (or (X86setne $flags), (X86setp $flags)), bb:$target),
              (X86jne_or_p bb:$target, $flags)>;

// No conditional move takes an XMM register, so a branch skips the move.
foreach c = conditions in {
  defvar skip = !cast<Instruction>("J" # c.Opposite # "_1");
  let Uses = [EFLAGS], Constraints = "$lhs = $dst" in
  def CMOV#c.Name#"_XMM" : Pseudo<(outs XMM:$dst), (ins XMM:$lhs, XMM:$src),
                                  [(skip $done), (MOVAPSrr $dst, $src), (label $done)]>,
                           Gives<(i128 (c.Move $lhs, $src, EFLAGS))>;

  foreach type = !if(!eq(c, COND_NE), XMM.RegTypes, [f32, f64]) in
    def : Pat<(type (c.Move XMM:$a, XMM:$b, EFLAGS)), (!cast<Instruction>("CMOV" # c.Name # "_XMM") $a, $b)>;
}

//===--- No way back to the library --------------------------------------------------------===//

// libgcc has no arithmetic on these types on x86, so a missing pattern must be a hole.
foreach type = [f32, f64, f80] in let Predicates = [!if(!eq(type, f80), HasX87, HasFloatRegisters)] in {
  foreach op = [fadd, fsub, fmul, fdiv] in
    def : OperationAction<op, type, Legal>;
  def : OperationAction<setcc, ?, Expand> { let Source = type; }
}
