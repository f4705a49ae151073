// FMA and F16C: products that are added before they are rounded, and conversions of halves.

class Fused<dag value> : SDNode<NAME, SDTFPTernaryOp>, Means<(ops $a, $b, $c), [value]>;
def X86fmsub : Fused<(fma $a, $b, (fneg $c))>;
def X86fnmadd : Fused<(fma (fneg $a), $b, $c)>;
def X86fnmsub : Fused<(fma (fneg $a), $b, (fneg $c))>;

// The digits in a mnemonic say which operands are multiplied, and then which is added.
class Fma<string form, RegisterClass registers, DAGOperand last, dag value>
    : Avx<form, (outs registers:$dst), (ins registers:$lhs, registers:$mid, last:$src), ["$dst", "$mid", "$src"],
          [(set registers:$dst, value)]> {
  let Constraints = "$lhs = $dst";
  let Predicates = [HasFMA];
}

multiclass FusedForms<string letters, ValueType type, RegisterClass rc, Memory memory> {
  defvar register = !if(!eq(rc, VR256), "_ymm", "_xmm");
  defvar rest = letters # register # register # register # "m" # type.Size;
  def VFMADD231#NAME#r : Fma<"Vfmadd231" # rest, rc, rc, (type (fma rc:$mid, rc:$src, rc:$lhs))>;
  def VFMADD231#NAME#m : Fma<"Vfmadd231" # rest, rc, memory, (type (fma rc:$mid, (load addr:$src), rc:$lhs))>;
  def VFMADD213#NAME#m : Fma<"Vfmadd213" # rest, rc, memory, (type (fma rc:$mid, rc:$lhs, (load addr:$src)))>;
  def VFMSUB231#NAME#r : Fma<"Vfmsub231" # rest, rc, rc, (type (X86fmsub rc:$mid, rc:$src, rc:$lhs))>;
  def VFNMADD231#NAME#r : Fma<"Vfnmadd231" # rest, rc, rc, (type (X86fnmadd rc:$mid, rc:$src, rc:$lhs))>;
  def VFNMSUB231#NAME#r : Fma<"Vfnmsub231" # rest, rc, rc, (type (X86fnmsub rc:$mid, rc:$src, rc:$lhs))>;

  let Predicates = [HasFMA] in {
    def : Combine<(type (fma $a, $b, (fneg $c))), (X86fmsub $a, $b, $c)>;
    def : Combine<(type (fma (fneg $a), $b, $c)), (X86fnmadd $a, $b, $c)>;
    def : Combine<(type (fma (fneg $a), $b, (fneg $c))), (X86fnmsub $a, $b, $c)>;
  }

  // Subtracts in the even lanes.
  if type.nElem then {
    defvar alternate = X86Intrinsic<"fma.vfmaddsub." # letters # !if(!eq(rc, VR256), ".256", ""), type, [type, type, type]>;
    def VFMADDSUB231#NAME#r : Fma<"Vfmaddsub231" # rest, rc, rc, (alternate rc:$mid, rc:$src, rc:$lhs)>;
  }
}

defm SS : FusedForms<"ss", f32, FR32, f32mem>;
defm SD : FusedForms<"sd", f64, FR64, f64mem>;
defm PS : FusedForms<"ps", v4f32, XMM, f128mem>;
defm PD : FusedForms<"pd", v2f64, XMM, f128mem>;
defm PSY : FusedForms<"ps", v8f32, VR256, f256mem>;
defm PDY : FusedForms<"pd", v4f64, VR256, f256mem>;

class ToHalves<string form, string name, ValueType type> : AvxUnaryWithImmediate<form, XMM, Held<type>.RC> {
  let Pattern = [(set XMM:$dst, (X86Intrinsic<name, v8i16, [type, i32]> Held<type>.RC:$src, u8imm:$imm))];
}

// It rounds as MXCSR says.
def current_rounding : Immediate<i32, [{ Imm == 4 }]>;

let Predicates = [HasF16C] in {
  def VCVTPH2PSrr : AvxUnary<"Vcvtph2ps_xmm_xmmm64", FR32, FR16, [(set FR32:$dst, (fpextend (f16 FR16:$src)))]>;
  def VCVTPS2PHrri : ToHalves<"Vcvtps2ph_xmmm64_xmm_imm8", "vcvtps2ph.128", v4f32>;
  def VCVTPS2PHYrri : ToHalves<"Vcvtps2ph_xmmm128_ymm_imm8", "vcvtps2ph.256", v8f32>;
  let isCodeGenOnly = true in
  def VCVTSS2SHrri : AvxUnaryWithImmediate<"Vcvtps2ph_xmmm64_xmm_imm8", FR16, FR32, current_rounding>,
                     Gives<(f16 (fpround (f32 $src)))>;
  def : Pat<(f16 (fpround FR32:$x)), (VCVTSS2SHrri $x, 4)>;
}
