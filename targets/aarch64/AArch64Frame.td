// Copies, spills and frames.

def : Copy<GPR32, GPR32, [(MOVW $dst, $src)]>;
def : Copy<GPR64, GPR64, [(MOVX $dst, $src)]>;
def : Copy<GPR64sp, GPR64sp, [(ADDXri $dst, $src, 0)]>;
def : Copy<FPR32, FPR32, [(FMOVS $dst, $src)]>;
def : Copy<FPR64, FPR64, [(FMOVD $dst, $src)]>;
def : Copy<V128, V128, [(ORR_16B $dst, $src, $src)]>;
def : Copy<FPR32, GPR32, [(FMOVSW $dst, $src)]>;
def : Copy<GPR32, FPR32, [(FMOVWS $dst, $src)]>;
def : Copy<FPR64, GPR64, [(FMOVDX $dst, $src)]>;
def : Copy<GPR64, FPR64, [(FMOVXD $dst, $src)]>;

class SpillBy<RegisterClass registers, string letter>
    : Spill<registers, [(!cast<Instruction>("STR" # letter # "ui") $src, $slot, 0)], [(!cast<Instruction>("LDR" # letter # "ui") $dst, $slot, 0)]>;
def : SpillBy<GPR32, "W">;
def : SpillBy<GPR64, "X">;
def : SpillBy<FPR32, "S">;
def : SpillBy<FPR64, "D">;
def : SpillBy<FPR128, "Q">;

// Adds or takes away `distance`, if that is not negative and has the bits that each template asks for.
class Moves<Instruction low, Instruction high, string distance> {
  defvar upper = (Computed<distance # " >> 12"> $imm);
  list<Template> Templates = [
    Template<[(low $dst, $src, (Computed<distance> $imm))]>,
    Template<[(high $dst, $src, (Computed<"if " # distance # " & 0xfff == 0 { " # distance # " >> 12 } else { -1 }"> $imm))]>,
    Template<[(high $dst, $src, upper), (low $dst, $dst, (Computed<distance # " & 0xfff"> $imm))]>];
}

def AArch64Frame : FrameLowering {
  let Jump = [(B $target)];
  let JumpUnlessEqual = [(CMPXrr_uxtx $a, $b), (Bcc COND_ne.Field, $target)];
  let AddImmediate = Moves<ADDXri, ADDXri_high, "Imm">.Templates # Moves<SUBXri, SUBXri_high, "-Imm">.Templates
                   # [Template<[(MOVi64 X16, $imm), (ADDXrr_uxtx $dst, $src, X16)]>];
  let AlignStack = [Template<[(ADDXri X16, SP, 0), (ANDXri SP, X16, (negated $align))]>];
  let ScratchRegister = X16;
  let LinkRegister = X30;
}

def : LandingPad<[(BTI_JC)]>, Requires<[Predicate<"MarksBranchTargets">]>;

class Signing<string when> : ReturnAddressSigning<[(PACIASP)], [(AUTIASP)]>, Requires<[Predicate<when>]>;
def : Signing<"SignsReturns">;
def : Signing<"SignsAllReturns"> { let SignsLeaves = true; }
