// Branches, selects, calls and returns.

def far_jump_field : PCRelativeFixup { let Shift = 1; let Offset = 4; }
def far_target : Operand<OtherVT> { let Fixup = far_jump_field; }

class FarthestField<int offset> : PCRelativeFixup { let Offset = offset; }
// The distance for an AUIPC and a JALR. The lower part is signed, so the upper one is rounded.
class FarthestTarget<int offset> : Operand<OtherVT> {
  let Fixup = FarthestField<offset>;
  let EncodedValue = "Imm + ((Imm & 0x800) << 1)";
}
// Its bits, with T1 for the temporary.
class FarthestJump {
  bits<32> to;
  bits<64> Jump = { to{11-0}, 0b00110, 0b000, 0b00000, 0b1100111, to{31-12}, 0b00110, 0b0010111 };
}

let isBranch = true, isTerminator = true in
multiclass Branch<bits<3> funct3, string name, string opposite, PatFrag holds> {
  defvar taken = (brcond (XLenVT (holds GPR:$rs1, GPR:$rs2)), bb:$to);

  // The opposite branch, over a jump that reaches 2 GiB or one that reaches 1 MiB.
  def _FARTHEST : Described<(outs), (ins GPR:$rs1, GPR:$rs2, FarthestTarget<4>:$to),
                            opposite # "\t$rs1, $rs2, 1f\n\tjump\t$to, t1\n1:", []>, FarthestJump {
    bits<5> rs1;
    bits<5> rs2;
    bits<96> Inst = { Jump, 0b0000000, rs2, rs1, funct3{2-1}, !not(funct3{0}), 0b01100, 0b1100011 };
    let Size = 12;
    let Defs = [X6];
    let isCodeGenOnly = true;
    let Semantics = [taken];
  }
  def _FAR : Described<(outs), (ins GPR:$rs1, GPR:$rs2, far_target:$to),
                       opposite # "\t$rs1, $rs2, 1f\n\tj\t$to\n1:", []> {
    bits<5> rs1;
    bits<5> rs2;
    bits<20> to;
    bits<64> Inst = { to{19}, to{9-0}, to{10}, to{18-11}, 0b00000, 0b1101111,
                      0b0000000, rs2, rs1, funct3{2-1}, !not(funct3{0}), 0b01000, 0b1100011 };
    let Size = 8;
    let isCodeGenOnly = true;
    let Semantics = [taken];
    let RelaxTo = !cast<Instruction>(NAME # "_FARTHEST");
  }

  def NAME : RVInst<BRANCH, (outs), (ins GPR:$rs1, GPR:$rs2, branch_target:$to), name # "\t$rs1, $rs2, $to", [taken]> {
    bits<5> rs1;
    bits<5> rs2;
    bits<12> to;
    let Inst{31-7} = { to{11}, to{9-4}, rs2, rs1, funct3, to{3-0}, to{10} };
    let RelaxTo = !cast<Instruction>(NAME # "_FAR");
  }
}

defm BEQ : Branch<0b000, "beq", "bne", seteq>;
defm BNE : Branch<0b001, "bne", "beq", setne>;
defm BLT : Branch<0b100, "blt", "bge", setlt>;
defm BGE : Branch<0b101, "bge", "blt", setge>;
defm BLTU : Branch<0b110, "bltu", "bgeu", setult>;
defm BGEU : Branch<0b111, "bgeu", "bltu", setuge>;

def : InverseBranches<(BEQ), (BNE)>;
def : InverseBranches<(BLT), (BGE)>;
def : InverseBranches<(BLTU), (BGEU)>;

def : Pat<(brcond GPR:$holds, bb:$to), (BNE $holds, X0, $to)>;
def : Pat<(brcond (XLenVT (seteq GPR:$a, 0)), bb:$to), (BEQ $a, X0, $to)>;
def : Pat<(brcond (XLenVT (setne GPR:$a, 0)), bb:$to), (BNE $a, X0, $to)>;
def : Pat<(brcond (XLenVT (setlt GPR:$a, 0)), bb:$to), (BLT $a, X0, $to)>;
def : Pat<(brcond (XLenVT (setlt 0, GPR:$a)), bb:$to), (BLT X0, $a, $to)>;
def : Pat<(brcond (XLenVT (setlt -1, GPR:$a)), bb:$to), (BGE $a, X0, $to)>;

// A jump to a register, which leaves the return address in the register numbered `link`.
class JumpRegister<bits<5> link, string name, SDNode node>
    : RVInst<0b1100111, (outs), (ins GPR:$rs1), name # "\t$rs1", [(node GPR:$rs1)]> {
  bits<5> rs1;
  let Inst{31-7} = { 0b000000000000, rs1, 0b000, link };
}

// AUIPC to the register numbered `temporary`, then JALR. The linker fills in both.
def call_field : PCRelativeFixup;
def callee : Operand<XLenVT> {
  let Fixup = call_field;
  let EncodedValue = FarthestTarget<0>.EncodedValue;
}
class JumpSymbol<bits<5> temporary, bits<5> link, string name, SDNode node>
    : Described<(outs), (ins callee:$to), name # "\t$to", [(node globaladdr:$to)]> {
  bits<32> to;
  bits<64> Inst = { to{11-0}, temporary, 0b000, link, 0b1100111, to{31-12}, temporary, 0b0010111 };
  let Size = 8;
}

let isCall = true, Defs = [X1] in {
  def CALL : JumpSymbol<1, 1, "call", call>;
  def JALR : JumpRegister<1, "jalr", call>;
}

let isTerminator = true, isBarrier = true in {
  let isBranch = true, isCodeGenOnly = true, Defs = [X6], Semantics = [(br bb:$to)] in
  def J_FARTHEST : Described<(outs), (ins FarthestTarget<0>:$to), "jump\t$to, t1", []>, FarthestJump {
    bits<64> Inst = Jump;
    let Size = 8;
  }
  let isBranch = true, RelaxTo = J_FARTHEST in
  def J : RVInst<0b1101111, (outs), (ins jump_target:$to), "j\t$to", [(br bb:$to)]> {
    bits<20> to;
    let Inst{31-7} = { to{19}, to{9-0}, to{10}, to{18-11}, 0b00000 };
  }
  let isBranch = true, isIndirectBranch = true in
  def JR : JumpRegister<0, "jr", brind>;

  let isReturn = true, isCodeGenOnly = true in {
    let Uses = [X1] in
    def RET : RVInstWord<0x00008067, "ret", [(ret 0)]>;
    let isCall = true, Defs = [X6] in
    def TAIL : JumpSymbol<6, 0, "tail", tailcall>;
    let isCall = true in
    def TAIL_INDIRECT : JumpRegister<0, "jr", tailcall>;
  }
}

def UNIMP : RVInstWord<0xc0001073, "unimp", [(trap)]>;
def EBREAK : RVInstWord<0x00100073, "ebreak", [(debugtrap)]>;

// A select branches over `copy`.
class Select<RegisterClass type, dag copy>
    : Pseudo<(outs type:$rd), (ins type:$otherwise, GPR:$holds, type:$chosen),
             [(set type:$rd, (select GPR:$holds, type:$chosen, type:$otherwise))]>,
      ExpandsTo<[(BEQ $holds, X0, $done), copy, (label $done)]> {
  let Constraints = "$otherwise = $rd";
}
def SELECT_GPR : Select<GPR, (ADDI $rd, $chosen, 0)>;
