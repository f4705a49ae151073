// The x87, for f80 and for floats that are returned in ST0.
//
// Its stack is empty between instructions: each operation pushes its inputs from XMM registers,
// through a scratch slot in the frame, and pops its result the same way.

// Only the meanings show what becomes of the stack, so these are only for expansions.
class X87<string form, dag inputs, string asm, list<dag> meaning> : I<form, (outs), inputs, asm> {
  let hasSideEffects = true;
  let Predicates = [HasX87];
  let Semantics = meaning;
}

defvar st0 = (f80 ST0);
defvar pop_st0 = (f80 (stack_pop));

// One of four values, by the two bits of the control word at `position`.
class ByControl<int position, list<dag> values> {
  defvar mode = (and (srl (i16 FPCW), position), 3);
  dag Value = !foldl(values[3], [2, 1, 0], others, n, (select (i1 (seteq mode, n)), values[n], others));
}

// A float that is rounded is described only for the mode that rounds to nearest.
class Nearest<ValueType type, dag value>
    : ByControl<10, [(type value), (type (undef)), (type (undef)), (type (undef))]>;
class AtPrecision<dag value>
    : Nearest<f80, ByControl<8, [(with_precision value, 24), (f80 (undef)),
                                 (with_precision value, 53), value]>.Value>;
class RoundedToInteger<ValueType type>
    : ByControl<10, !foreach(value, [(froundeven st0), (ffloor st0), (fceil st0), st0],
                             (type (fp_to_sint value)))>;

class X87Load<string form, Memory from, string mnemonic, dag meaning>
    : X87<form, (ins from:$src), mnemonic # "\t$src", [meaning]> { let mayLoad = true; }
class X87Push<string form, Memory from, string mnemonic, dag value>
    : X87Load<form, from, mnemonic, (stack_push (f80 value))>;
class X87Store<string form, Memory to, string mnemonic, dag value, list<dag> rest = [pop_st0]>
    : X87<form, (ins to:$dst), mnemonic # "\t$dst", [(store value, $dst)] # rest> { let mayStore = true; }

def LD_F32m : X87Push<"Fld_m32fp", f32mem, "fld{s}", (fpextend (f32 (load $src)))>;
def LD_F64m : X87Push<"Fld_m64fp", f64mem, "fld{l}", (fpextend (f64 (load $src)))>;
def LD_F80m : X87Push<"Fld_m80fp", f80mem, "fld{t}", (load $src)>;
def ILD_F32m : X87Push<"Fild_m32int", i32mem, "fild{l}", (sint_to_fp (i32 (load $src)))>;
def ILD_F64m : X87Push<"Fild_m64int", i64mem, "fild{ll}", (sint_to_fp (i64 (load $src)))>;
def ST_FP32m : X87Store<"Fstp_m32fp", f32mem, "fstp{s}", Nearest<f32, (fpround st0)>.Value>;
def ST_FP64m : X87Store<"Fstp_m64fp", f64mem, "fstp{l}", Nearest<f64, (fpround st0)>.Value>;
def ST_FP80m : X87Store<"Fstp_m80fp", f80mem, "fstp{t}", st0>;
def IST_FP32m : X87Store<"Fistp_m32int", i32mem, "fistp{l}", RoundedToInteger<i32>.Value>;
def IST_FP64m : X87Store<"Fistp_m64int", i64mem, "fistp{ll}", RoundedToInteger<i64>.Value>;
def FLDCW16m : X87Load<"Fldcw_m2byte", i16mem, "fldcw", (overwrite (i16 FPCW), (load $src))>;
def FNSTCW16m : X87Store<"Fnstcw_m2byte", i16mem, "fnstcw", (i16 FPCW), []>;

// AT&T syntax has the names of the reversed forms for two of them.
class X87Binary<string name, string att, SDNode op>
    : X87<name # "_sti_st0", (ins RST:$other),
          Asm<"{" # att # "|" # !tolower(name) # "}", ["$other", "{%}st"]>.Text,
          [(overwrite (f80 $other), AtPrecision<(op (f80 $other), st0)>.Value), pop_st0]>;

def ADD_FPrST0 : X87Binary<"Faddp", "faddp", fadd>;
def SUB_FPrST0 : X87Binary<"Fsubp", "fsubrp", fsub>;
def MUL_FPrST0 : X87Binary<"Fmulp", "fmulp", fmul>;
def DIV_FPrST0 : X87Binary<"Fdivp", "fdivrp", fdiv>;
def SQRT_F : X87<"Fsqrt", (ins), "fsqrt", [(overwrite st0, AtPrecision<(fsqrt st0)>.Value)]>;
def XCH_F : X87<"Fxch_st0_sti", (ins RST:$other), "fxch\t$other",
                [(overwrite st0, (f80 $other)), (overwrite (f80 $other), st0)]>;
def ST_FPrr : X87<"Fstp_sti", (ins RST:$dst), "fstp\t$dst", [(overwrite (f80 $dst), st0), pop_st0]>;
let Defs = [EFLAGS] in
def UCOM_FIPr : X87<"Fucomip_st0_sti", (ins RST:$other), Asm<"fucomip", ["{%}st", "$other"]>.Text,
                    [(set EFLAGS, (X86fcmp st0, (f80 $other))), pop_st0]>;

//===--- Pushing and popping ---------------------------------------------------------------===//

class X87Pseudo<dag outputs, dag inputs, list<dag> steps, dag pattern>
    : Pseudo<outputs, inputs, steps, [pattern]> {
  let ScratchBytes = 16;
  let Predicates = [HasX87];
}

class Scratch<int offset> { dag At = (ops $scratch, 1, zero_reg, offset); }
defvar scratch = Scratch<0>.At;
defvar scratch_high = Scratch<8>.At;

// `steps`, with the control word changed by an operation with `mask`.
class WithControl<Instruction operation, int mask, list<dag> steps> {
  defvar saved = Scratch<12>.At;
  defvar changed = Scratch<14>.At;
  list<dag> Steps = [(FNSTCW16m saved), (FNSTCW16m changed), (operation changed, mask),
                     (FLDCW16m changed)] # steps # [(FLDCW16m saved)];
}

class PushInteger<Width w> {
  list<dag> Steps = [(!cast<Instruction>("MOV" # w.Size # "mr") scratch, $src),
                     (!cast<Instruction>("ILD_F" # w.Size # "m") scratch)];
}
// It rounds towards zero.
class PopInteger<Width w> {
  list<dag> Steps =
      WithControl<OR16mi, 0xc00, [(!cast<Instruction>("IST_FP" # w.Size # "m") scratch)]>.Steps #
      [(!cast<Instruction>("MOV" # w.Size # "rm") $dst, scratch)];
}

// Pushing a value is how a function returns it, and popping is how its caller gets it.
multiclass X87Transfer<RegisterClass registers, list<dag> push, list<dag> pop> {
  def FPUSH#NAME : X87Pseudo<(outs), (ins registers:$src), push, (return_value ST0, registers:$src)>;
  def FPOP#NAME : X87Pseudo<(outs registers:$dst), (ins), pop,
                            (set registers:$dst, (call_result ST0))>;

  // The second of two results goes under the first.
  def FPUSH#NAME#"_ST1" : X87Pseudo<(outs), (ins registers:$src), !listconcat(push, [(XCH_F ST1)]),
                                    (return_value ST1, registers:$src)>;
  defvar type = !head(registers.RegTypes);
  def : Pat<(type (call_result ST1)), (!cast<Instruction>("FPOP" # NAME))>;
}

defm "32" : X87Transfer<FR32, [(MOVSSmr scratch, $src), (LD_F32m scratch)],
                              [(ST_FP32m scratch), (MOVSSrm $dst, scratch)]>;
defm "64" : X87Transfer<FR64, [(MOVSDmr scratch, $src), (LD_F64m scratch)],
                              [(ST_FP64m scratch), (MOVSDrm $dst, scratch)]>;
defm "80" : X87Transfer<FR80, [(MOVUPSmr scratch, $src), (LD_F80m scratch)],
                              [(ST_FP80m scratch), (MOVSDrm $dst, scratch),
                               (PINSRWrmi $dst, scratch_high, 4)]>;

//===--- f80 -------------------------------------------------------------------------------===//

def LOAD_F80 : X87Pseudo<(outs FR80:$dst), (ins f80mem:$src), [(LD_F80m $src), (FPOP80 $dst)],
                         (set FR80:$dst, (load addr:$src))>;
def STORE_F80 : X87Pseudo<(outs), (ins f80mem:$dst, FR80:$src), [(FPUSH80 $src), (ST_FP80m $dst)],
                          (store FR80:$src, addr:$dst)>;

class F80Binary<Instruction operation, SDNode op>
    : X87Pseudo<(outs FR80:$dst), (ins FR80:$a, FR80:$b),
                [(FPUSH80 $a), (FPUSH80 $b), (operation ST1), (FPOP80 $dst)],
                (set FR80:$dst, (op FR80:$a, FR80:$b))>;

def ADD_F80 : F80Binary<ADD_FPrST0, fadd>;
def SUB_F80 : F80Binary<SUB_FPrST0, fsub>;
def MUL_F80 : F80Binary<MUL_FPrST0, fmul>;
def DIV_F80 : F80Binary<DIV_FPrST0, fdiv>;

class F80Unary<RegisterClass to, RegisterClass from, SDNode op, list<dag> steps>
    : X87Pseudo<(outs to:$dst), (ins from:$src), steps, (set to:$dst, (op from:$src))>;

def SQRT_F80 : F80Unary<FR80, FR80, fsqrt, [(FPUSH80 $src), (SQRT_F), (FPOP80 $dst)]>;
def CVT_F32_F80 : F80Unary<FR80, FR32, fpextend, [(FPUSH32 $src), (FPOP80 $dst)]>;
def CVT_F64_F80 : F80Unary<FR80, FR64, fpextend, [(FPUSH64 $src), (FPOP80 $dst)]>;
def CVT_F80_F32 : F80Unary<FR32, FR80, fpround, [(FPUSH80 $src), (FPOP32 $dst)]>;
def CVT_F80_F64 : F80Unary<FR64, FR80, fpround, [(FPUSH80 $src), (FPOP64 $dst)]>;

let Defs = [EFLAGS] in
def UCOM_F80 : X87Pseudo<(outs), (ins FR80:$a, FR80:$b),
                         [(FPUSH80 $b), (FPUSH80 $a), (UCOM_FIPr ST1), (ST_FPrr ST0)],
                         (set EFLAGS, (X86fcmp FR80:$a, FR80:$b))>;

foreach w = full_widths in let Predicates = w.Mode # [HasX87] in {
  defvar n = w.Size;
  def CVT_I#n#"_F80" : F80Unary<FR80, w.RC, sint_to_fp, PushInteger<w>.Steps # [(FPOP80 $dst)]>;
  let Defs = [EFLAGS] in
  def CVT_F80_I#n : F80Unary<w.RC, FR80, fp_to_sint, [(FPUSH80 $src)] # PopInteger<w>.Steps>;

  // An f80 holds every such integer exactly, so the top bit can be moved aside.
  defvar top = !shl(-1, !sub(n, 1));
  defvar top_as_float = (f80 (fpextend (f32 !shl(!add(126, n), 23))));
  def : Expansion<(f80 (uint_to_fp (w.VT $x))), (fadd (sint_to_fp (xor $x, top)), top_as_float)>;
  def : Expansion<(w.VT (fp_to_uint (f80 $x))),
                  (select (setolt $x, top_as_float), (fp_to_sint $x),
                          (xor (fp_to_sint (fsub $x, top_as_float)), top))>;
}
