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

def int_x86_sse2_pause : Intrinsic<[], [], [IntrHasSideEffects]>;
def PAUSE : I<"Pause", (outs), (ins), "pause", [(int_x86_sse2_pause)]>;
