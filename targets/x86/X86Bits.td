// Shifts, rotations, and counting and picking bits.

//===--- Shifts ----------------------------------------------------------------------------===//

// The machine reads only the low five bits of a count, or six for a 64-bit value.
multiclass Shift<string name, SDNode op> {
  foreach w = all_widths in {
    let Defs = [EFLAGS] in {
      def w.Size#"ri" : InPlace<w, name # "_rm*_imm8", (ins w.Count:$count), ["$dst", "$count"],
                                (op w.RC:$lhs, w.Count:$count)>;
      def w.Size#"mi" : ToMem<w, name # "_rm*_imm8", (ins w.Count:$count), ["$dst", "$count"],
                              (op (load addr:$dst), w.Count:$count)>;
      let Uses = [w.C] in
      def w.Size#"rCL" : InPlace<w, name # "_rm*_CL", (ins), ["$dst", "{%}cl"], (op w.RC:$lhs, w.C)> {
        let Semantics = [(set w.RC:$dst, (op w.RC:$lhs, (and w.C, !if(!eq(w, Quad), 63, 31))))];
      }
    }
  }
  foreach w = full_widths in
    def : Pat<(op w.RC:$x, (and w.C, !sub(w.Size, 1))), (!cast<Instruction>(NAME # w.Size # "rCL") $x)>,
          Requires<w.Mode>;
}

defm SHL : Shift<"Shl", shl>;
defm SHR : Shift<"Shr", srl>;
defm SAR : Shift<"Sar", sra>;
defm ROL : Shift<"Rol", rotl>;
defm ROR : Shift<"Ror", rotr>;

foreach w = all_widths in
  def : Pat<(shl w.RC:$x, 1), (!cast<Instruction>("ADD" # w.Size # "rr") $x, $x)>,
        Requires<w.ArithmeticMode>;

// Shifts $lhs, and fills the gap from $src.
foreach w = full_widths in let Defs = [EFLAGS] in {
  def SHLD#w.Size#"rri8" : InPlace<w, "Shld_rm*_r*_imm8", (ins w.RC:$src, w.Count:$count),
                                   ["$dst", "$src", "$count"],
                                   (fshl w.RC:$lhs, w.RC:$src, w.Count:$count)>;
  def SHRD#w.Size#"rri8" : InPlace<w, "Shrd_rm*_r*_imm8", (ins w.RC:$src, w.Count:$count),
                                   ["$dst", "$src", "$count"],
                                   (fshr w.RC:$src, w.RC:$lhs, w.Count:$count)>;
  let Uses = [w.C] in {
    def SHLD#w.Size#"rrCL" : InPlace<w, "Shld_rm*_r*_CL", (ins w.RC:$src), ["$dst", "$src", "{%}cl"],
                                     (fshl w.RC:$lhs, w.RC:$src, w.C)>;
    def SHRD#w.Size#"rrCL" : InPlace<w, "Shrd_rm*_r*_CL", (ins w.RC:$src), ["$dst", "$src", "{%}cl"],
                                     (fshr w.RC:$src, w.RC:$lhs, w.C)>;
  }
}

//===--- Counting --------------------------------------------------------------------------===//

// The position of the highest one.
def X86bsr : SDNode<"X86bsr", SDTIntUnaryOp>,
             Means<(ops $x), [(sub (Computed<"Bits - 1"> $x), (ctlz_zero_undef $x))]>;

multiclass Count<string name, SDNode op, list<Predicate> features = []> {
  foreach w = full_widths in let Defs = [EFLAGS], Features = features in
    def w.Size#"rr" : ToReg<w, name # "_r*_rm*", (ins w.RC:$src), ["$dst", "$src"], (op w.RC:$src)>;
}

defm POPCNT : Count<"Popcnt", ctpop, [HasPOPCNT]>;
defm LZCNT : Count<"Lzcnt", ctlz, [HasLZCNT]>;
defm TZCNT : Count<"Tzcnt", cttz, [HasBMI]>;
// For 0, these write nothing.
let ZeroExtendsFrom = 0 in {
  defm BSF : Count<"Bsf", cttz_zero_undef>;
  defm BSR : Count<"Bsr", X86bsr>;
}

foreach w = full_widths in {
  def BSWAP#w.Size#"r" : InPlace<w, "Bswap_r*", (ins), ["$dst"], (bswap w.RC:$lhs)>;

  def : Expansion<(w.VT (ctlz_zero_undef $x)), (xor (X86bsr $x), !sub(w.Size, 1))>, Requires<w.Mode>;
  let AddedComplexity = 1 in
  def : Pat<(cttz_zero_undef w.RC:$x), (!cast<Instruction>("TZCNT" # w.Size # "rr") $x)>,
        Requires<!listconcat(w.Mode, [HasBMI])>;
}

//===--- BMI1 and BMI2 ---------------------------------------------------------------------===//

// These have a VEX prefix, and an output apart from their inputs.
class Vex<Width w, string form, dag inputs, list<string> operands, dag value, Predicate feature>
    : ToReg<w, form, inputs, operands, value> {
  let EncoderForm = "VEX_" # !subst("*", !cast<string>(w.Size), form);
  let Features = [feature];
  let AddedComplexity = 3;
}

multiclass ShiftByAny<string name, SDNode op> {
  foreach w = full_widths in {
    def w.Size#"rr" : Vex<w, name # "_r*_rm*_r*", (ins w.RC:$src, w.RC:$count),
                          ["$dst", "$src", "$count"], (op w.RC:$src, w.RC:$count), HasBMI2> {
      let AddedComplexity = 1;
      let Semantics = [(set w.RC:$dst, (op w.RC:$src, (modulo_width w.RC:$count)))];
    }
    let AddedComplexity = 1 in
    def : Pat<(op w.RC:$x, (and w.RC:$count, !sub(w.Size, 1))),
              (!cast<Instruction>(NAME # w.Size # "rr") $x, $count)>,
          Requires<!listconcat(w.Mode, [HasBMI2])>;
  }
}

defm SHLX : ShiftByAny<"Shlx", shl>;
defm SHRX : ShiftByAny<"Shrx", srl>;
defm SARX : ShiftByAny<"Sarx", sra>;

foreach w = full_widths in {
  def RORX#w.Size#"ri" : Vex<w, "Rorx_r*_rm*_imm8", (ins w.RC:$src, w.Count:$count),
                             ["$dst", "$src", "$count"], (rotr w.RC:$src, w.Count:$count), HasBMI2>;
  let Defs = [EFLAGS] in {
    def BZHI#w.Size#"rr" : Vex<w, "Bzhi_r*_rm*_r*", (ins w.RC:$src, w.RC:$count),
                               ["$dst", "$src", "$count"],
                               (and w.RC:$src, (decrement (shl 1, w.RC:$count))), HasBMI2>;
    def ANDN#w.Size#"rr" : Vex<w, "Andn_r*_r*_rm*", (ins w.RC:$mask, w.RC:$src),
                               ["$dst", "$mask", "$src"], (and (not w.RC:$mask), w.RC:$src), HasBMI>;
    def BLSI#w.Size#"rr" : Vex<w, "Blsi_r*_rm*", (ins w.RC:$src), ["$dst", "$src"],
                               (and w.RC:$src, (ineg w.RC:$src)), HasBMI>;
    def BLSR#w.Size#"rr" : Vex<w, "Blsr_r*_rm*", (ins w.RC:$src), ["$dst", "$src"],
                               (and w.RC:$src, (decrement w.RC:$src)), HasBMI>;
    def BLSMSK#w.Size#"rr" : Vex<w, "Blsmsk_r*_rm*", (ins w.RC:$src), ["$dst", "$src"],
                                 (xor w.RC:$src, (decrement w.RC:$src)), HasBMI>;
  }
}
