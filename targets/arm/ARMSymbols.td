// The addresses of symbols. An instruction that reads PC gets its own address plus 8.

def lower16 : SymbolModifier<":lower16:($sym)"> { let Value = "Imm & 0xffff"; }
def upper16 : SymbolModifier<":upper16:($sym)"> { let Value = "(Imm >> 16) & 0xffff"; }
def lower16_relative : SymbolModifier<":lower16:($sym)"> { let Value = lower16.Value; }
def upper16_relative : SymbolModifier<":upper16:($sym)"> { let Value = upper16.Value; }

// The distance from the word that holds it to the symbol, or to its entries in the GOT.
let Value = "Imm", isPCRelative = true in {
  def from_here : SymbolModifier<"$sym-.">;
  def got_prel : SymbolModifier<"$sym(GOT_PREL)$offset"> { let isGotEntry = true; }
}
let isThreadLocal = true in {
  def gottpoff : SymbolModifier<"$sym(GOTTPOFF)$offset">;
  def tlsgd : SymbolModifier<"$sym(TLSGD)$offset">;
  def tlsldo : SymbolModifier<"$sym(TLSLDO)$offset">;
  def tpoff : SymbolModifier<"$sym(TPOFF)$offset">;  // The distance from the thread pointer.
}

// The 16-bit fields of MOVW and MOVT hold the addend, so it must be small.
def near_symbol : PatLeaf<(local_symbol), [{ Imm.abs() < 0x7000 }]>;

def MOVsymbol : Pseudo<(outs GPR:$rd), (ins i32imm:$symbol), [
  (MOVW $rd, (lower16 $symbol)),
  (MOVT $rd, (upper16 $symbol))]> {
  let Semantics = [(set GPR:$rd, i32imm:$symbol)];
}

def MOVsymbol_relative : Pseudo<(outs GPR:$rd), (ins i32imm:$symbol), [
  (MOVW $rd, (lower16_relative (sub (sub $symbol, $here), 8))),
  (MOVT $rd, (upper16_relative (sub (sub $symbol, $here), 8))),
  (label $here),
  (ADDrr $rd, PC, $rd)]>;

// Other relocations need a whole word. It lies in the code, so that it is always within reach.
def literal_field : Fixup { let Offset = 8; }
def literal : Operand<i32> { let Fixup = literal_field; let PrintFormat = "$value"; }

let isCodeGenOnly = true, hasSideEffects = false in
def LDRliteral : Described<(outs GPR:$rt), (ins literal:$word), "ldr\t$rt, [pc]\n\tb\t.+8\n\t.long\t$word", []> {
  bits<4> rt;
  bits<32> word;
  bits<96> Inst = { word, ALWAYS, 0b1010, 0b000000000000000000000000,
                          ALWAYS, 0b010110011111, rt, 0b000000000000 };
  let Size = 12;
}

// The instruction after the word reads PC as 12 bytes beyond it.
class Relative<SymbolModifier distance, dag finish>
    : Pseudo<(outs GPR:$rd), (ins i32imm:$symbol), [(LDRliteral $rd, (distance (sub $symbol, 12))), finish]>;

def ADRsymbol : Relative<from_here, (ADDrr $rd, PC, $rd)>;
def LDRgot : Relative<got_prel, (LDRr $rd, PC, $rd, 0)>;
def LDRtls_offset : Relative<gottpoff, (LDRr $rd, PC, $rd, 0)>;
def ADRtls_entries : Relative<tlsgd, (ADDrr $rd, PC, $rd)>;

def : Pat<(i32 near_symbol:$symbol), (MOVsymbol $symbol)>, Requires<[IsStatic]>;
def : Pat<(i32 near_symbol:$symbol), (MOVsymbol_relative $symbol)>, Requires<[IsPIC]>;
let AddedComplexity = -1 in
def : Pat<(i32 local_symbol:$symbol), (ADRsymbol $symbol)>;
def : Pat<(i32 preemptible_symbol:$symbol), (LDRgot $symbol)>;

//===--- Thread-local variables ------------------------------------------------------------===//

def READ_THREAD_POINTER : I<(outs GPR:$rt), (ins), "mrc\tp15, #0, $rt, c13, c0, #3"> {
  bits<4> rt;
  let Inst{27-0} = { 0b111000011101, rt, 0b111101110000 };
  let hasSideEffects = false;
  let Semantics = [(set GPR:$rt, (thread_pointer))];
}

// The library function may change any register that a call may.
let isCall = true, Defs = [R0, R1, R2, R3, R12, LR, D0, D1, D2, D3, D4, D5, D6, D7, CPSR, FPSCR] in
def TLS_ADDRESS : Pseudo<(outs), (ins i32imm:$symbol), [(ADRtls_entries R0, $symbol), (BL "__tls_get_addr")],
                         [(set R0, tls_general_dynamic:$symbol)]>;

def : Pat<(i32 (thread_pointer)), (READ_THREAD_POINTER)>;
def : StackGuard<"", 0>;

def : Pat<(i32 tls_initial_exec:$symbol), (ADDrr (READ_THREAD_POINTER), (LDRtls_offset $symbol))>;
def : Pat<(i32 tls_local_exec:$symbol), (ADDrr (READ_THREAD_POINTER), (LDRliteral (tpoff $symbol)))>;
