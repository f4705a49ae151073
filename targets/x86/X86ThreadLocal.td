// Thread-local variables. Linkers know these sequences byte for byte, and rewrite them.

// The first word of the thread's block is that block's address.
defvar thread64 = (MOV64rm_FS zero_reg, 1, zero_reg, 0);
defvar thread32 = (MOV32rm_GS zero_reg, 1, zero_reg, 0);

def : Pat<(i64 (thread_pointer)), thread64>, Requires<[In64BitMode]>;
def : Pat<(i32 (thread_pointer)), thread32>, Requires<[In32BitMode]>;

def DATA16_PREFIX : Padding<0x66, "0x66">;
def REX64_PREFIX : Padding<0x48, "0x48">;

defvar xmm_registers = !foreach(n, !range(16), !cast<Register>("XMM" # n));

let Predicates = [In64BitMode] in {
  let isCall = true,
      Defs = !listconcat([RAX, RCX, RDX, RSI, RDI, R8, R9, R10, R11, EFLAGS], xmm_registers) in
  def TLS_addr64 : Pseudo<(outs), (ins calltarget:$entry), [
    (DATA16_PREFIX), (LEA64r RDI, RIP, 1, zero_reg, $entry),
    (DATA16_PREFIX), (DATA16_PREFIX), (REX64_PREFIX), (CALLpcrel32 (plt "__tls_get_addr"))]>;

  def : Pat<(i64 tls_local_exec:$sym), (LEA64r thread64, 1, zero_reg, (tpoff $sym))>;
  def : Pat<(i64 tls_initial_exec:$sym), (ADD64rm thread64, RIP, 1, zero_reg, (gottpoff $sym))>;
  def : Pat<(i64 tls_general_dynamic:$sym), (result 0, (TLS_addr64 (tlsgd $sym)))>;
}

def : Pat<(i32 tls_local_exec:$sym), (LEA32r thread32, 1, zero_reg, (ntpoff $sym))>,
      Requires<[In32BitMode]>;

let Predicates = [In32BitMode, IsStatic] in
  foreach model = [tls_initial_exec, tls_general_dynamic] in
    def : Pat<(i32 model:$sym), (ADD32rm thread32, zero_reg, 1, zero_reg, (indntpoff $sym))>;

let Predicates = [In32BitMode, IsPIC] in {
  let isCall = true, Defs = !listconcat([EAX, ECX, EDX, EFLAGS], xmm_registers[0...7]) in
  def TLS_addr32 : Pseudo<(outs), (ins GR32_B:$got, calltarget:$entry), [
    (LEA32r EAX, zero_reg, 1, $got, $entry),
    (CALLpcrel32 (plt "___tls_get_addr"))]>;

  def : Pat<(i32 tls_initial_exec:$sym), (ADD32rm thread32, (MOVGOT32r), 1, zero_reg, (gotntpoff $sym))>;
  def : Pat<(i32 tls_general_dynamic:$sym), (result 0, (TLS_addr32 (MOVGOT32r), (tlsgd $sym)))>;
}
