// Floats on a processor that has the x87 and no SSE2.
//
// The registers FP0 to FP6 are places in the frame, after the 16 bytes of scratch. Each result is
// rounded to its type as it is stored there, so it is the same as with SSE.

// The place of the register `name`, or of one of its bytes.
class Home<string name, int offset = 0> {
  defvar displacement = !dag(Computed<"16 * Imm + " # !add(16, offset)>, [?]<Register>, [name]);
  dag At = (ops $scratch, 1, zero_reg, displacement);
}

class InFrame<dag outputs, dag inputs, list<dag> steps, list<dag> pattern = []>
    : Pseudo<outputs, inputs, steps, pattern> {
  let ScratchBytes = 128;
}

// `read` and `write` move every pattern of bits unchanged, even a signalling NaN.
class X87Type<RegisterClass registers, Instruction read, Instruction write> {
  RegisterClass RC = registers;
  ValueType VT = !head(registers.RegTypes);
  int Size = VT.Size;
  Memory Mem = !cast<Memory>("f" # Size # "mem");
  Instruction Read = read;
  Instruction Write = write;
  Instruction Push = !cast<Instruction>("LD_F" # Size # "m");
  Instruction Pop = !cast<Instruction>("ST_FP" # Size # "m");
}

defvar x87_types = [X87Type<RFP32, ILD_F32m, IST_FP32m>, X87Type<RFP64, ILD_F64m, IST_FP64m>,
                    X87Type<RFP80, LD_F80m, ST_FP80m>];
defvar to = Home<"dst">.At;
defvar from = Home<"src">.At;

//===--- Moves and bits --------------------------------------------------------------------===//

foreach t = x87_types in {
  defvar rfp = "_RFP" # t.Size;
  def COPY#rfp : InFrame<(outs t.RC:$dst), (ins t.RC:$src), [(t.Read from), (t.Write to)]> {
    let Semantics = [(set t.RC:$dst, t.RC:$src)];
  }
  def LOAD#rfp : InFrame<(outs t.RC:$dst), (ins t.Mem:$src), [(t.Read $src), (t.Write to)],
                         [(set t.RC:$dst, (load addr:$src))]>;
  def STORE#rfp : InFrame<(outs), (ins t.Mem:$dst, t.RC:$src), [(t.Read from), (t.Write $dst)],
                          [(store t.RC:$src, addr:$dst)]>;

  def FPUSH#rfp : InFrame<(outs), (ins t.RC:$src), [(t.Push from)], [(return_value ST0, t.RC:$src)]>;
  def FPUSH#rfp#"_ST1" : InFrame<(outs), (ins t.RC:$src), [(t.Push from), (XCH_F ST1)],
                                 [(return_value ST1, t.RC:$src)]>;
  def FPOP#rfp : InFrame<(outs t.RC:$dst), (ins), [(t.Pop to)], [(set t.RC:$dst, (call_result ST0))]>;
  def : Pat<(t.VT (call_result ST1)), (!cast<Instruction>("FPOP" # rfp))>;

  let Constraints = "$lhs = $dst" in {
    defvar sign = Home<"dst", !sub(!div(t.Size, 8), 1)>.At;
    let Defs = [EFLAGS] in {
      def NEG#rfp : InFrame<(outs t.RC:$dst), (ins t.RC:$lhs), [(XOR8mi sign, -128)],
                            [(set t.RC:$dst, (fneg t.RC:$lhs))]>;
      def ABS#rfp : InFrame<(outs t.RC:$dst), (ins t.RC:$lhs), [(AND8mi sign, 127)],
                            [(set t.RC:$dst, (fabs t.RC:$lhs))]>;
      def SIGN#rfp : InFrame<(outs t.RC:$dst), (ins t.RC:$lhs, t.RC:$src), [
        (TEST8mi Home<"src", !sub(!div(t.Size, 8), 1)>.At, -128), (JE_1 $positive),
        (OR8mi sign, -128), (JMP_1 $done),
        (label $positive), (AND8mi sign, 127),
        (label $done)], [(set t.RC:$dst, (fcopysign t.RC:$lhs, t.RC:$src))]>;
    }

    let Uses = [EFLAGS] in
    def CMOVNE#rfp : InFrame<(outs t.RC:$dst), (ins t.RC:$lhs, t.RC:$src),
                             [(JE_1 $done), (t.Read from), (t.Write to), (label $done)],
                             [(set t.RC:$dst, (X86cmovne t.RC:$lhs, t.RC:$src, EFLAGS))]>;
  }

  let Defs = [EFLAGS] in
  def UCOM#rfp : InFrame<(outs), (ins t.RC:$a, t.RC:$b),
                         [(t.Push Home<"b">.At), (t.Push Home<"a">.At), (UCOM_FIPr ST1), (ST_FPrr ST0)],
                         [(set EFLAGS, (X86fcmp t.RC:$a, t.RC:$b))]>;
}

foreach n = [32, 64] in {
  defvar w = full_widths[!div(n, 64)];
  defvar float = !cast<RegisterClass>("RFP" # n);
  def BITS_TO_RFP#n : InFrame<(outs float:$dst), (ins w.RC:$src),
                              [(!cast<Instruction>("MOV" # n # "mr") to, $src)],
                              [(set float:$dst, (bitconvert w.RC:$src))]>;
  def BITS_OF_RFP#n : InFrame<(outs w.RC:$dst), (ins float:$src),
                              [(!cast<Instruction>("MOV" # n # "rm") $dst, from)],
                              [(set w.RC:$dst, (bitconvert float:$src))]>;
}

//===--- Arithmetic ------------------------------------------------------------------------===//

// Rounding to 64 bits and then to 53 is not rounding to 53, so the control word must ask for that.
// An f32 does not need it: 64 is more than twice 24.
class Rounded<X87Type t, list<dag> steps> {
  list<dag> Steps = !if(!eq(t.Size, 64), WithControl<AND16mi, !xor(0x100, -1), steps>.Steps, steps);
}

// Multiplies ST0 by a power of two, whose exponent field is `exponent`.
class Scale<int exponent> {
  list<dag> Steps = [(MOV32mi scratch, 0), (MOV32mi Scratch<4>.At, !shl(-1, 31)),
                     (MOV16mi Scratch<8>.At, exponent), (LD_F80m scratch), (MUL_FPrST0 ST1)];
}

// An f64 product or quotient that is subnormal must be rounded at the right bit too. It is, if it is
// worked out at the bottom of the x87's own range.
multiclass X87Arithmetic<Instruction operation, SDNode op, bit may_underflow = false> {
  foreach t = x87_types in {
    defvar is_scaled = !and(may_underflow, !eq(t.Size, 64));
    defvar steps = [(t.Push Home<"a">.At)] # !if(is_scaled, Scale<0x03ff>.Steps, []<dag>) #
                   [(t.Push Home<"b">.At), (operation ST1)] #
                   !if(is_scaled, Scale<0x7bff>.Steps, []<dag>) # [(t.Pop to)];
    let Defs = [EFLAGS] in
    def _RFP#t.Size : InFrame<(outs t.RC:$dst), (ins t.RC:$a, t.RC:$b), Rounded<t, steps>.Steps,
                              [(set t.RC:$dst, (op t.RC:$a, t.RC:$b))]>;
  }
}

defm ADD : X87Arithmetic<ADD_FPrST0, fadd>;
defm SUB : X87Arithmetic<SUB_FPrST0, fsub>;
defm MUL : X87Arithmetic<MUL_FPrST0, fmul, true>;
defm DIV : X87Arithmetic<DIV_FPrST0, fdiv, true>;

foreach t = x87_types in let Defs = [EFLAGS] in
  def SQRT_RFP#t.Size : InFrame<(outs t.RC:$dst), (ins t.RC:$src),
                                Rounded<t, [(t.Push from), (SQRT_F), (t.Pop to)]>.Steps,
                                [(set t.RC:$dst, (fsqrt t.RC:$src))]>;

//===--- Conversions -----------------------------------------------------------------------===//

foreach t = x87_types in {
  foreach other = x87_types in if !ne(other.Size, t.Size) then {
    defvar convert = !if(!lt(other.Size, t.Size), fpextend, fpround);
    def CVT_RFP#other.Size#"_RFP"#t.Size
        : InFrame<(outs t.RC:$dst), (ins other.RC:$src), [(other.Push from), (t.Pop to)],
                  [(set t.RC:$dst, (convert other.RC:$src))]>;
  }

  foreach w = full_widths in {
    def CVT_I#w.Size#"_RFP"#t.Size
        : InFrame<(outs t.RC:$dst), (ins w.RC:$src), PushInteger<w>.Steps # [(t.Pop to)],
                  [(set t.RC:$dst, (sint_to_fp w.RC:$src))]>;
    let Defs = [EFLAGS] in
    def CVT_RFP#t.Size#"_I"#w.Size
        : InFrame<(outs w.RC:$dst), (ins t.RC:$src), [(t.Push from)] # PopInteger<w>.Steps,
                  [(set w.RC:$dst, (fp_to_sint t.RC:$src))]>;
  }
}
