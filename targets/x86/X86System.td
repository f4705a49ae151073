// Traps, hints and system instructions.

def TRAP : I<"Ud2", (outs), (ins), "ud2", [(trap)]>;
def INT3 : I<"Int3", (outs), (ins), "int3", [(debugtrap)]>;
def PREFETCHT0 : Named<"Prefetcht0_m8", (outs), (ins i8mem:$src), ["$src"], [(prefetch addr:$src)]>,
                 Requires<[HasSSE1]>;

def int_x86_rdmsr : Intrinsic<[llvm_i64_ty], [llvm_i32_ty], [IntrHasSideEffects]>;

let Uses = [ECX], Defs = [EAX, EDX] in
def RDMSR : I<"Rdmsr", (outs), (ins), "rdmsr", [(set (pair EAX, EDX), (int_x86_rdmsr ECX))]>;

def int_x86_rdtsc : Intrinsic<[llvm_i64_ty], [], [IntrHasSideEffects]>;

let Defs = [EAX, EDX] in
def RDTSC : I<"Rdtsc", (outs), (ins), "rdtsc", [(set (pair EAX, EDX), (int_x86_rdtsc))]>;

def int_readcyclecounter : Intrinsic<[llvm_i64_ty], [], [IntrHasSideEffects]>;

let Defs = [EAX, EDX], isCodeGenOnly = true in
def READ_CYCLES : I<"Rdtsc", (outs), (ins), "rdtsc", [(set (pair EAX, EDX), (int_readcyclecounter))]>;

def int_x86_xgetbv : Intrinsic<[llvm_i64_ty], [llvm_i32_ty], [IntrHasSideEffects]>;

let Uses = [ECX], Defs = [EAX, EDX] in
def XGETBV : I<"Xgetbv", (outs), (ins), "xgetbv", [(set (pair EAX, EDX), (int_x86_xgetbv ECX))]>;

def int_x86_sse_sfence : Intrinsic<[]>;
def int_x86_sse2_lfence : Intrinsic<[]>;
def int_x86_sse2_mfence : Intrinsic<[]>;
def int_x86_sse2_clflush : Intrinsic<[], [llvm_ptr_ty]>;
def int_x86_sse_ldmxcsr : Intrinsic<[], [llvm_ptr_ty]>;
def int_x86_sse_stmxcsr : Intrinsic<[], [llvm_ptr_ty]>;

let Predicates = [HasSSE2] in {
  def SFENCE : I<"Sfence", (outs), (ins), "sfence", [(int_x86_sse_sfence)]>;
  def LFENCE : I<"Lfence", (outs), (ins), "lfence", [(int_x86_sse2_lfence)]>;
  let isCodeGenOnly = true in
  def MFENCE_Int : I<"Mfence", (outs), (ins), "mfence", [(int_x86_sse2_mfence)]>;
  let mayLoad = true in {
    def CLFLUSH : Named<"Clflush_m8", (outs), (ins i8mem:$src), ["$src"], [(int_x86_sse2_clflush addr:$src)]>;
    def LDMXCSR : Named<"Ldmxcsr_m32", (outs), (ins i32mem:$src), ["$src"], [(int_x86_sse_ldmxcsr addr:$src)]>;
  }
  let mayStore = true in
  def STMXCSR : Named<"Stmxcsr_m32", (outs), (ins i32mem:$dst), ["$dst"], [(int_x86_sse_stmxcsr addr:$dst)]>;
}

def int_x86_mmx_emms : Intrinsic<[]>;
def EMMS : I<"Emms", (outs), (ins), "emms", [(int_x86_mmx_emms)]>;

def int_x86_sse2_pause : Intrinsic<[], [], [IntrHasSideEffects]>;
def PAUSE : I<"Pause", (outs), (ins), "pause", [(int_x86_sse2_pause)]>;
