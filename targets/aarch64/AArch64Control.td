// Jumps, branches, calls and returns.

class WordDistance<int offset = 0> : PCRelativeFixup {
  let Shift = 2;
  let Offset = offset;
}
def jump_field : WordDistance;
def call_field : WordDistance;
def branch_field : WordDistance;
def test_field : WordDistance;
def second_jump_field : WordDistance<4>;

class Block<Fixup fixup> : Operand<OtherVT> { let Fixup = fixup; }
class Callee<Fixup fixup> : Operand<i64> { let Fixup = fixup; }

class Jump<bit links, string name, Operand target, dag pattern> : I<(outs), (ins target:$to), name # "\t$to", [pattern]> {
  bits<26> to;
  let Inst = { links, 0b00101, to };
}

class JumpRegister<bits<2> opcode, string name, list<dag> pattern> : I<(outs), (ins GPR64:$rn), name # "\t$rn", pattern> {
  bits<5> rn;
  let Inst = { 0b110101100, opcode, 0b11111000000, rn, 0b00000 };
}

// The linker adds whatever reaches far code or a shared library, and may use X16 and X17 for that.
let isCall = true, Defs = [X30] in {
  def BL : Jump<true, "bl", Callee<call_field>, (call globaladdr:$to)>;
  def BLR : JumpRegister<0b01, "blr", [(call GPR64:$rn)]>;
}

let isTerminator = true, isBarrier = true in {
  let isBranch = true in
  def B : Jump<false, "b", Block<jump_field>, (br bb:$to)>;
  let isBranch = true, isIndirectBranch = true in
  def BR : JumpRegister<0b00, "br", [(brind GPR64:$rn)]>;

  let isReturn = true, isCodeGenOnly = true in {
    let Uses = [X30] in
    def RET : Word<0xd65f03c0, "ret", [(ret 0)]>;
    let isCall = true in
    def TAIL : Jump<false, "b", Callee<jump_field>, (tailcall globaladdr:$to)>;
    // A function whose start is marked for calls can be jumped to only through X16 or X17.
    let isCall = true, Uses = [X17] in
    def TAIL_INDIRECT : Word<0xd61f0220, "br\tx17", [(tailcall X17)]>;
  }
  let isReturn = true, isFallback = true, hasSideEffects = true in
  def RETr : JumpRegister<0b10, "ret", []>;
}

//===--- Conditional branches --------------------------------------------------------------===//

// Each has a long form: the opposite branch, over a jump.
class FarBranch<dag inputs, string opposite, dag meaning>
    : Described<(outs), !con(inputs, (ins Block<second_jump_field>:$to)), opposite # ".+8\n\tb\t$to", []> {
  bits<32> Skip;
  bits<26> to;
  bits<64> Inst = { 0b000101, to, Skip };
  let Size = 8;
  let isCodeGenOnly = true;
  let Semantics = [meaning];
}

def opposite_condition : Immediate<i32, condition.PredicateCode> {
  let PrintFormat = "$value";
  let PrintNames = !foreach(n, !range(condition_names), condition_names[!xor(n, 1)]);
  let EncodedValue = "Imm ^ 1";
}

let isBranch = true, isTerminator = true, Uses = [NZCV] in {
  def Bcc_FAR : FarBranch<(ins opposite_condition:$cc), "b.$cc\t", (brcond (holds opposite_condition:$cc, NZCV), bb:$to)> {
    bits<4> cc;
    let Skip = { 0b0101010000000000000000000100, cc };
  }
  def Bcc : I<(outs), (ins condition:$cc, Block<branch_field>:$to), "b.$cc\t$to">,
            ByRulesOnly<(brcond (holds condition:$cc, NZCV), bb:$to)> {
    bits<4> cc;
    bits<19> to;
    let Inst = { 0b01010100, to, 0, cc };
    let RelaxTo = Bcc_FAR;
  }
}

multiclass CompareAndBranch<bit if_set, string name, string opposite, PatFrag test> {
  foreach w = widths in let isBranch = true, isTerminator = true in {
    defvar meaning = (brcond (i1 (test w.Reg:$rt, 0)), bb:$to);
    def NAME#w.Letter#"_FAR" : FarBranch<(ins w.Reg:$rt), opposite # "\t$rt, ", meaning> {
      bits<5> rt;
      let Skip = { w.sf, 0b011010, !not(if_set), 0b0000000000000000010, rt };
    }
    def NAME#w.Letter#"r" : I<(outs), (ins w.Reg:$rt, Block<branch_field>:$to), name # "\t$rt, $to">, ByRulesOnly<meaning> {
      bits<5> rt;
      bits<19> to;
      let Inst = { w.sf, 0b011010, if_set, to, rt };
      let RelaxTo = !cast<Instruction>(NAME # w.Letter # "_FAR");
    }
  }
}
defm CBZ : CompareAndBranch<false, "cbz", "cbnz", seteq>;
defm CBNZ : CompareAndBranch<true, "cbnz", "cbz", setne>;

// The X form is for the upper half of the register.
def upper_bit_number : Immediate<i64, [{ Imm >= 32 && Imm < 64 }]> { let EncodedValue = "Imm - 32"; }

multiclass TestAndBranch<bit if_set, string name, string opposite, PatFrag test> {
  foreach w = widths in let isBranch = true, isTerminator = true in {
    defvar number = !if(w.sf, upper_bit_number, W.BitNumber);
    defvar meaning = (brcond (i1 (test (and (srl w.Reg:$rt, number:$n), 1), 0)), bb:$to);
    def NAME#w.Letter#"_FAR" : FarBranch<(ins w.Reg:$rt, number:$n), opposite # "\t$rt, $n, ", meaning> {
      bits<5> rt;
      bits<5> n;
      let Skip = { w.sf, 0b011011, !not(if_set), n, 0b00000000000010, rt };
    }
    def NAME#w.Letter#"r" : I<(outs), (ins w.Reg:$rt, number:$n, Block<test_field>:$to), name # "\t$rt, $n, $to">,
                       ByRulesOnly<meaning> {
      bits<5> rt;
      bits<5> n;
      bits<14> to;
      let Inst = { w.sf, 0b011011, if_set, n, to, rt };
      let RelaxTo = !cast<Instruction>(NAME # w.Letter # "_FAR");
    }
  }
  def : InstAlias<name # "\t$rt, $n, $to",
                  (!cast<Instruction>(NAME # "Wr") GPR64:$rt, W.BitNumber:$n, Block<test_field>:$to), false>;
}
defm TBZ : TestAndBranch<false, "tbz", "tbnz", seteq>;
defm TBNZ : TestAndBranch<true, "tbnz", "tbz", setne>;

foreach n = !range(0, 14, 2) in
  def : InverseBranches<(Bcc n), (Bcc !add(n, 1))>;
def : InverseBranches<(CBZWr), (CBNZWr)>;
def : InverseBranches<(CBZXr), (CBNZXr)>;
def : InverseBranches<(TBZWr), (TBNZWr)>;
def : InverseBranches<(TBZXr), (TBNZXr)>;
