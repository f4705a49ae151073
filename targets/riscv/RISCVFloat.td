// The F and D extensions.

// The rounding mode field: the one in the control register, towards zero, or none needed.
defvar DYNAMIC = 0b111;
defvar TRUNCATE = 0b001;
defvar EXACT = 0b000;

def with_opposite_sign : PatFrag<(ops node:$a, node:$b), (fcopysign node:$a, (fneg node:$b))>;

// $rd = node($rs1, $rs2)
class FloatBinary<bits<5> operation, bits<2> format, bits<3> funct3, string name, RegisterClass to,
                  RegisterClass from, SDPatternOperator node>
    : RVInstR<{ operation, format }, funct3, OP_FP, (outs to:$rd), (ins from:$rs1, from:$rs2),
              name # "\t$rd, $rs1, $rs2", [(set to:$rd, (node from:$rs1, from:$rs2))]>;

// $rd = node($rs1)
class FloatUnary<bits<5> operation, bits<2> format, bits<5> variant, bits<3> rounding, string name,
                 RegisterClass to, RegisterClass from, SDPatternOperator node>
    : RVInstUnary<{ operation, format, variant }, rounding, OP_FP, (outs to:$rd), (ins from:$rs1),
                  name # "\t$rd, $rs1" # !if(!eq(rounding, TRUNCATE), ", rtz", ""),
                  [(set to:$rd, (node from:$rs1))]>;

multiclass FloatArithmetic<bits<2> format, string t, RegisterClass type> {
  def FADD_#NAME : FloatBinary<0b00000, format, DYNAMIC, "fadd." # t, type, type, fadd>;
  def FSUB_#NAME : FloatBinary<0b00001, format, DYNAMIC, "fsub." # t, type, type, fsub>;
  def FMUL_#NAME : FloatBinary<0b00010, format, DYNAMIC, "fmul." # t, type, type, fmul>;
  def FDIV_#NAME : FloatBinary<0b00011, format, DYNAMIC, "fdiv." # t, type, type, fdiv>;
  def FSGNJ_#NAME : FloatBinary<0b00100, format, 0b000, "fsgnj." # t, type, type, fcopysign>;
  def FSGNJN_#NAME : FloatBinary<0b00100, format, 0b001, "fsgnjn." # t, type, type, with_opposite_sign>;
  def FMIN_#NAME : FloatBinary<0b00101, format, 0b000, "fmin." # t, type, type, fminnum>;
  def FMAX_#NAME : FloatBinary<0b00101, format, 0b001, "fmax." # t, type, type, fmaxnum>;
  def FSQRT_#NAME : FloatUnary<0b01011, format, 0, DYNAMIC, "fsqrt." # t, type, type, fsqrt>;

  def FLE_#NAME : FloatBinary<0b10100, format, 0b000, "fle." # t, GPR, type, setole>;
  def FLT_#NAME : FloatBinary<0b10100, format, 0b001, "flt." # t, GPR, type, setolt>;
  def FEQ_#NAME : FloatBinary<0b10100, format, 0b010, "feq." # t, GPR, type, setoeq>;

  // To and from a whole register: FCVT_L_D and FCVT_D_LU, or on RV32 FCVT_W_D and FCVT_D_WU.
  foreach is_unsigned = [0, 1] in {
    defvar x = !if(is_rv64, "l", "w") # !if(is_unsigned, "u", "");
    defvar variant = !add(!mul(2, is_rv64), is_unsigned);
    def FCVT_#!toupper(x)#_#NAME : FloatUnary<0b11000, format, variant, TRUNCATE, "fcvt." # x # "." # t, GPR, type,
                                              !if(is_unsigned, fp_to_uint, fp_to_sint)>;
    def FCVT_#NAME#_#!toupper(x) : FloatUnary<0b11010, format, variant, !if(!or(is_rv64, !eq(t, "s")), DYNAMIC, EXACT),
                                              "fcvt." # t # "." # x, type, GPR, !if(is_unsigned, uint_to_fp, sint_to_fp)>;
  }

  def FABS_#NAME : RVInst<OP_FP, (outs type:$rd), (ins type:$rs1), "fabs." # t # "\t$rd, $rs1",
                          [(set type:$rd, (fabs type:$rs1))]> {
    bits<5> rd;
    bits<5> rs1;
    let Inst{31-7} = { 0b00100, format, rs1, rs1, 0b010, rd };
  }

  def FMADD_#NAME : RVInstRdRs1<DYNAMIC, 0b1000011, (outs type:$rd), (ins type:$rs1, type:$rs2, type:$rs3),
                                "fmadd." # t # "\t$rd, $rs1, $rs2, $rs3",
                                [(set type:$rd, (fma type:$rs1, type:$rs2, type:$rs3))]> {
    bits<5> rs2;
    bits<5> rs3;
    let Inst{31-20} = { rs3, format, rs2 };
  }

  def : Pat<(fneg type:$a), (!cast<Instruction>("FSGNJN_" # NAME) $a, $a)>;
}

defm S : FloatArithmetic<0b00, "s", FPR32>;
defm D : FloatArithmetic<0b01, "d", FPR64>;

def SELECT_S : Select<FPR32, (FSGNJ_S $rd, $chosen, $chosen)>;
def SELECT_D : Select<FPR64, (FSGNJ_D $rd, $chosen, $chosen)>;

def FCVT_S_D : FloatUnary<0b01000, 0b00, 1, DYNAMIC, "fcvt.s.d", FPR32, FPR64, fpround>;
def FCVT_D_S : FloatUnary<0b01000, 0b01, 0, EXACT, "fcvt.d.s", FPR64, FPR32, fpextend>;

def FLW : Load<0b010, LOAD_FP, "flw", FPR32, load>;
def FLD : Load<0b011, LOAD_FP, "fld", FPR64, load>;
def FSW : Store<0b010, STORE_FP, "fsw", FPR32, store>;
def FSD : Store<0b011, STORE_FP, "fsd", FPR64, store>;

#ifndef RV32
// No register holds an i32, so a float's bits move as the low word of an i64.
def float_bits : SDNode<"RISCVISD::FMV_X_W", SDTypeProfile<1, 1, [SDTCisVT<0, i64>, SDTCisVT<1, f32>]>>,
                 Means<(ops $x), [(sext (bits_of $x))]>;
def bits_float : SDNode<"RISCVISD::FMV_W_X", SDTypeProfile<1, 1, [SDTCisVT<0, f32>, SDTCisVT<1, i64>]>>,
                 Means<(ops $x), [(bitconvert (i32 (trunc $x)))]>;
def : Expansion<(i32 (bitconvert (f32 $x))), (trunc (float_bits $x))>;
def : Expansion<(f32 (bitconvert (i32 $x))), (bits_float (anyext $x))>;

def FMV_X_D : FloatUnary<0b11100, 0b01, 0, EXACT, "fmv.x.d", GPR, FPR64, bitconvert>;
def FMV_D_X : FloatUnary<0b11110, 0b01, 0, EXACT, "fmv.d.x", FPR64, GPR, bitconvert>;
#else
defvar float_bits = bitconvert;
defvar bits_float = bitconvert;
#endif
def FMV_X_W : FloatUnary<0b11100, 0b00, 0, EXACT, "fmv.x.w", GPR, FPR32, float_bits>;
def FMV_W_X : FloatUnary<0b11110, 0b00, 0, EXACT, "fmv.w.x", FPR32, GPR, bits_float>;

def : Pat<(FPImmLeaf<f32, [{ Imm == 0 }]>), (FMV_W_X X0)>;
def : Pat<(FPImmLeaf<f64, [{ Imm == 0 }]>), (!cast<Instruction>(!if(is_rv64, "FMV_D_X", "FCVT_D_W")) X0)>;
