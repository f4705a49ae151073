// The addresses of symbols: the page of 4 KiB that one is in, and its place there.

def page_field : PCRelativeFixup { let Shift = 12; let isPaged = true; }
def near_field : PCRelativeFixup;

let hasSideEffects = false in
class FormAddress<bit of_page, string name, Fixup fixup>
    : I<(outs GPR64:$rd), (ins Callee<fixup>:$symbol), name # "\t$rd, $symbol"> {
  bits<5> rd;
  bits<21> symbol;
  let Inst = { of_page, symbol{1-0}, 0b10000, symbol{20-2}, rd };
}
def ADRP : FormAddress<true, "adrp", page_field> { let Semantics = [(set GPR64:$rd, (and (i64 $symbol), -4096))]; }
def ADR : FormAddress<false, "adr", near_field> { let isFallback = true; }

class Prefixed<string name> : SymbolModifier<":" # name # ":$sym">;

def lo12 : Prefixed<"lo12"> { let Value = "Imm & 0xfff"; }
let isGotEntry = true in {
  def got : Prefixed<"got"> { let Value = "Imm"; }
  def got_lo12 : Prefixed<"got_lo12"> { let Value = lo12.Value; }
}
let isThreadLocal = true in
foreach name = ["gottprel", "gottprel_lo12", "tprel_hi12", "tprel_lo12", "tprel_lo12_nc", "tlsdesc", "tlsdesc_lo12"] in
  def !cast<string>(name) : Prefixed<name>;

// Each is one instruction with no inputs, so that it can be repeated rather than spilled.
class OfSymbol<dag page, dag rest, PatLeaf kind>
    : Pseudo<(outs GPR64:$rd), (ins i64imm:$symbol), [page, rest], [(set GPR64:$rd, kind:$symbol)]>;

def ADDRESS : OfSymbol<(ADRP $rd, $symbol), (ADDXri $rd, $rd, (lo12 $symbol)), local_symbol>;
def GOT_ENTRY : OfSymbol<(ADRP $rd, (got $symbol)), (LDRXui $rd, $rd, (got_lo12 $symbol)), preemptible_symbol>;

// A load adds the place in the page itself, if its field can hold that. The alignment that the load
// states is no guide: it may be false where the load never runs.
class AlignedSymbol<int bytes> : PatLeaf<(local_symbol), "Align >= " # bytes # " && Imm % " # bytes # " == 0">;
class LoadOfSymbol<ValueType type, RegisterClass to, Instruction reads>
    : Pat<(type (load AlignedSymbol<!div(type.Size, 8)>:$symbol)),
          (COPY_TO_REGCLASS (reads (ADRP $symbol), (lo12 $symbol)), to)> {
  let AddedComplexity = 20;
}
def : LoadOfSymbol<i32, GPR32, LDRWui>;
def : LoadOfSymbol<i64, GPR64, LDRXui>;
def : LoadOfSymbol<f32, FPR32, LDRSui>;
def : LoadOfSymbol<f64, FPR64, LDRDui>;
foreach a = arrangements in
  def : LoadOfSymbol<a.Type, a.Reg, !if(a.Q, LDRQui, LDRDui)>;

//===--- Thread-local variables ------------------------------------------------------------===//

def THREAD_OFFSET : Pseudo<(outs GPR64:$rd), (ins i64imm:$symbol), [
  (ADRP $rd, (gottprel $symbol)),
  (LDRXui $rd, $rd, (gottprel_lo12 $symbol))]> {
  let mayLoad = false;
}

def : Pat<(i64 tls_initial_exec:$symbol), (ADDXrr (THREAD_POINTER), (THREAD_OFFSET $symbol))>;
def : Pat<(i64 tls_local_exec:$symbol),
          (ADDXri (ADDXri_high (THREAD_POINTER), (tprel_hi12 $symbol)), (tprel_lo12_nc $symbol))>;

// The call has a relocation that lets the linker rewrite the sequence. Its field stays zero.
def descriptor_call_field : Fixup { let Offset = 4; }
def descriptor : Callee<descriptor_call_field> { let EncodedValue = "0"; }
let isCall = true, isCodeGenOnly = true, Uses = [X0, X1], Defs = [X0, X30, NZCV] in
def CALL_DESCRIPTOR : Described<(outs), (ins Imm12<X, low12_field>:$low, descriptor:$symbol),
                                "add\tx0, x0, $low\n\t.tlsdesccall\t$symbol\n\tblr\tx1", []> {
  bits<12> low;
  bits<5> symbol;
  bits<64> Inst = { 0b110101100011111100000000001, symbol, 0b1001000100, low, 0b0000000000 };
  let Size = 8;
}

// The function in the descriptor gives the variable's offset, and keeps all other registers.
let isCall = true, Defs = [X0, X1, X30, NZCV] in
def TLS_ADDRESS : Pseudo<(outs), (ins i64imm:$symbol), [
  (ADRP X0, (tlsdesc $symbol)),
  (LDRXui X1, X0, (tlsdesc_lo12 $symbol)),
  (CALL_DESCRIPTOR (tlsdesc_lo12 $symbol), $symbol),
  (THREAD_POINTER X1),
  (ADDXrr X0, X1, X0)], [(set X0, tls_general_dynamic:$symbol)]>;
