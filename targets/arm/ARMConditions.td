// Comparisons, and the branches, selections and values that depend on them.

multiclass IntegerCondition<CondCode condition, SDNode holds> {
  def : Expansion<(i32 (setcc (i32 $a), $b, condition)), (holds (ARMcmp $a, $b))>;
}
defm : IntegerCondition<SETEQ, ARMseteq>;
defm : IntegerCondition<SETNE, ARMsetne>;
defm : IntegerCondition<SETLT, ARMsetlt>;
defm : IntegerCondition<SETLE, ARMsetle>;
defm : IntegerCondition<SETGT, ARMsetgt>;
defm : IntegerCondition<SETGE, ARMsetge>;
defm : IntegerCondition<SETULT, ARMsetlo>;
defm : IntegerCondition<SETULE, ARMsetls>;
defm : IntegerCondition<SETUGT, ARMsethi>;
defm : IntegerCondition<SETUGE, ARMseths>;

// SETONE and SETUEQ take two tests, which the prelude provides.
multiclass FloatCondition<CondCode condition, SDNode holds> {
  foreach type = [f32, f64] in
    def : Expansion<(i32 (setcc (type $a), $b, condition)), (holds (ARMfcmp $a, $b))>;
}
defm : FloatCondition<SETOEQ, ARMseteq>;
defm : FloatCondition<SETOLT, ARMsetmi>;
defm : FloatCondition<SETOLE, ARMsetls>;
defm : FloatCondition<SETOGT, ARMsetgt>;
defm : FloatCondition<SETOGE, ARMsetge>;
defm : FloatCondition<SETO, ARMsetvc>;
defm : FloatCondition<SETUNE, ARMsetne>;
defm : FloatCondition<SETULT, ARMsetlt>;
defm : FloatCondition<SETULE, ARMsetle>;
defm : FloatCondition<SETUGT, ARMsethi>;
defm : FloatCondition<SETUGE, ARMsetpl>;
defm : FloatCondition<SETUO, ARMsetvs>;

def : Expansion<(i32 (uadd_overflows (i32 $a), $b)), (ARMseths (ARMcmn $a, $b))>;
def : Expansion<(i32 (sadd_overflows (i32 $a), $b)), (ARMsetvs (ARMcmn $a, $b))>;
def : Expansion<(i32 (ssub_overflows (i32 $a), $b)), (ARMsetvs (ARMcmp $a, $b))>;

// Adding the opposite gives the same flags, except for the two numbers that are their own.
def opposite_imm : ImmLeaf<i32, IsModified<"if Imm << 33 == 0 { 0x101 } else { -Imm }">.Test>;
def : Pat<(ARMcmp GPR:$a, opposite_imm:$k), (CMNri $a, (negated $k))>;
def : Pat<(ARMcmn GPR:$a, opposite_imm:$k), (CMPri $a, (negated $k))>;

foreach test = [ARMseteq, ARMsetne] in
  def : Combine<(test (ARMcmp (and $a, $b), 0)), (test (ARMtst $a, $b))>;

//===--- What reads the flags --------------------------------------------------------------===//

def jump_field : PCRelativeFixup { let PCBias = 8; let Shift = 2; }
def block : Operand<OtherVT> { let Fixup = jump_field; }

class Branch<bit links, string name, Operand target, list<dag> pattern>
    : I<(outs), (ins target:$to), name # "\t$to", pattern> {
  bits<24> to;
  let Inst{27-0} = { 0b101, links, to };
}

// Beyond 32 MiB, the distance is a word in the code, which is loaded and added to PC.
def distance_field : PCRelativeFixup { let Offset = 12; }
def far_block : Operand<OtherVT> { let Fixup = distance_field; }

class FarBranch<bits<4> condition, string suffix>
    : Described<(outs), (ins far_block:$to),
                "ldr\tr12, [pc, #4]\n\tadd" # suffix # "\tpc, pc, r12\n\tb\t.+8\n\t.long\t$to-.", []> {
  bits<32> to;
  bits<32> Skip = 0xea000000;
  bits<28> Add = 0x08ff00c;
  bits<32> Load = 0xe59fc004;
  bits<128> Inst = { to, Skip, condition, Add, Load };
  let Size = 16;
  let Defs = [R12];
  let isCodeGenOnly = true;
}

// $rd is $otherwise unless the condition holds.
class MoveIf<Condition c, Operand2 second>
    : DataProcessing<0b1101, false, (outs GPR:$rd), !con((ins GPR:$otherwise), second.Inputs),
                     "mov" # c.Suffix # "\t$rd, " # second.Text,
                     [(set GPR:$rd, (c.Move GPR:$otherwise, second.Value, CPSR))]> {
  let rn = 0;
}

class FloatMoveIf<Condition c, Precision p>
    : VFP<0b111, 1, p, (outs p.Class:$rd), (ins p.Class:$otherwise, p.Class:$rm),
          "vmov" # c.Suffix # p.Suffix # "\t$rd, $rm",
          [(set p.Class:$rd, (c.Move p.Class:$otherwise, p.Class:$rm, CPSR))]>,
      HasD<p>, HasM<p> {
  let N = 0;
}

foreach c = conditions in
  let isBranch = true, isTerminator = true, Uses = [CPSR], Semantics = [(c.Jump bb:$to, CPSR)] in
  def B#c.Name#_FAR : FarBranch<c.Field, c.Suffix>;

foreach c = conditions in
  let Condition = c.Field, Uses = [CPSR] in {
    let isBranch = true, isTerminator = true in
    def B#c.Name : Branch<false, "b" # c.Suffix, block, [(c.Jump bb:$to, CPSR)]> {
      let RelaxTo = !cast<Instruction>("B" # c.Name # "_FAR");
    }

    let Constraints = "$otherwise = $rd" in {
      def MOV#c.Name#i : MoveIf<c, Constant>, ConstantBits;
      def MOV#c.Name#r : MoveIf<c, Plain>, PlainBits;
      foreach p = precisions in
        def VMOV#c.Name#p.Letter : FloatMoveIf<c, p>;
    }
  }

foreach c = conditions in {
  defvar opposite = conditions[!xor(c.Field, 1)];
  defvar move_constant = !cast<Instruction>("MOV" # c.Name # "i");

  def : Pat<(c.Set CPSR), (move_constant (MOVi 0), 1)>;
  let AddedComplexity = -1 in
  def : Pat<(opposite.Move mod_imm:$k, GPR:$x, CPSR), (move_constant $x, $k)>;

  // A condition that comes from the flags need never be a value.
  def : Combine<(brcond (c.Set $flags), bb:$to), (c.Jump bb:$to, $flags)>;
  def : Combine<(select (c.Set $flags), $a, $b), (c.Move $b, $a, $flags)>;
  def : Combine<(xor (c.Set $flags), 1), (opposite.Set $flags)>;

  if !not(c.Field{0}) then
    def : InverseBranches<(!cast<Instruction>("B" # c.Name)), (!cast<Instruction>("B" # opposite.Name))>;
}

// Any other condition is a word that is 0 or 1.
def : Expansion<(brcond (i32 $c), bb:$to), (ARMbne bb:$to, (ARMcmp $c, 0))>;
foreach type = [i32, f32, f64] in
  def : Expansion<(type (select (i32 $c), $a, $b)), (ARMmovne $b, $a, (ARMcmp $c, 0))>;
