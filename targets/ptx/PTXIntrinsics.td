// The llvm.nvvm intrinsics.

//===--- Special registers -----------------------------------------------------------------===//

multiclass SpecialRegister<string name, string spelling = "%" # name, Kind kind = I32,
                           list<IntrinsicProperty> properties = [IntrNoMem]> {
  def _intrinsic : Intrinsic<[LLVMType<kind.Type>], [], properties, "llvm.nvvm.read.ptx.sreg." # name>;
  def "" : Inst<(outs kind.Reg:$d), (ins), "mov.u" # kind.Size # " $d, " # spelling,
                [(set kind.Reg:$d, (!cast<Intrinsic>(NAME # "_intrinsic")))]>;
}

foreach name = ["tid", "ntid", "ctaid", "nctaid"] in
  foreach axis = ["x", "y", "z"] in
    defm READ_#name#_#axis : SpecialRegister<name # "." # axis>;
foreach order = ["eq", "lt", "le", "gt", "ge"] in
  defm READ_lanemask_#order : SpecialRegister<"lanemask." # order, "%lanemask_" # order>;
foreach name = ["laneid", "nwarpid", "nsmid"] in
  defm READ_#name : SpecialRegister<name>;
defm READ_warpsize : SpecialRegister<"warpsize", "WARP_SZ">;

// These change while a thread runs.
foreach name = ["warpid", "smid", "clock"] in
  defm READ_#name : SpecialRegister<name, properties = [IntrNoMem, IntrHasSideEffects]>;
foreach name = ["clock64", "globaltimer"] in
  defm READ_#name : SpecialRegister<name, kind = I64, properties = [IntrNoMem, IntrHasSideEffects]>;

//===--- Barriers --------------------------------------------------------------------------===//

def int_nvvm_barrier_cta_sync_aligned_all : Intrinsic<[], [llvm_i32_ty]>;
def int_nvvm_barrier_cta_sync_all : Intrinsic<[], [llvm_i32_ty]>;
def int_nvvm_bar_warp_sync : Intrinsic<[], [llvm_i32_ty]>;

multiclass Barrier<string name, Intrinsic node> {
  def r : Inst<(outs), (ins Int32:$a), name # " $a", [(node Int32:$a)]>;
  def i : Inst<(outs), (ins i32imm:$a), name # " $a", [(node imm:$a)]>;
}
defm BAR_SYNC : Barrier<"bar.sync", int_nvvm_barrier_cta_sync_aligned_all>;
defm BARRIER_SYNC : Barrier<"barrier.sync", int_nvvm_barrier_cta_sync_all>;
defm BAR_WARP_SYNC : Barrier<"bar.warp.sync", int_nvvm_bar_warp_sync>;

// What __syncthreads() is before LLVM 21.
def int_nvvm_barrier0 : Intrinsic<[]>;
def : Pat<(int_nvvm_barrier0), (BAR_SYNCi 0)>;

foreach scope = ["cta", "gl", "sys"] in {
  def int_nvvm_membar_#scope : Intrinsic<[]>;
  def MEMBAR_#scope : Inst<(outs), (ins), "membar." # scope, [(!cast<Intrinsic>("int_nvvm_membar_" # scope))]>;
}

//===--- Warps -----------------------------------------------------------------------------===//

defvar across_lanes = [IntrNoMem, IntrConvergent];

foreach mode = ["up", "down", "bfly", "idx"] in
  foreach k = [I32, F32] in {
    defvar name = "int_nvvm_shfl_sync_" # mode # "_" # k.Type;
    def !cast<string>(name)
        : Intrinsic<[LLVMType<k.Type>], [llvm_i32_ty, LLVMType<k.Type>, llvm_i32_ty, llvm_i32_ty], across_lanes>;
    def SHFL_#mode#_#k
        : Inst<(outs k.Reg:$d), (ins Int32:$members, k.Reg:$a, Int32:$lane, Int32:$clamp),
               "shfl.sync." # mode # ".b32 $d, $a, $lane, $clamp, $members",
               [(set k.Reg:$d, (!cast<Intrinsic>(name) Int32:$members, k.Reg:$a, Int32:$lane, Int32:$clamp))]>;
  }

multiclass Vote<string mode, string type, LLVMType result, RegisterClass to> {
  def _intrinsic : Intrinsic<[result], [llvm_i32_ty, llvm_i1_ty], across_lanes,
                             "llvm.nvvm.vote." # mode # ".sync">;
  def "" : Inst<(outs to:$d), (ins Int32:$members, Pred:$p), "vote.sync." # mode # type # " $d, $p, $members",
                [(set to:$d, (!cast<Intrinsic>(NAME # "_intrinsic") Int32:$members, Pred:$p))]>;
}
foreach mode = ["all", "any", "uni"] in
  defm VOTE_#mode : Vote<mode, ".pred", llvm_i1_ty, Pred>;
defm VOTE_ballot : Vote<"ballot", ".b32", llvm_i32_ty, Int32>;

//===--- Approximations --------------------------------------------------------------------===//

multiclass Approximation<string name, string suffix = "f"> {
  def _intrinsic : Intrinsic<[llvm_float_ty], [llvm_float_ty], [IntrNoMem],
                             "llvm.nvvm." # name # ".approx." # suffix>;
  def "" : Unary<name # ".approx.f32", !cast<Intrinsic>(NAME # "_intrinsic"), F32>;
}
foreach name = ["sin", "cos", "lg2", "sqrt", "rsqrt"] in
  defm APPROX_#name : Approximation<name>;
defm APPROX_ex2 : Approximation<"ex2", "f32">;
