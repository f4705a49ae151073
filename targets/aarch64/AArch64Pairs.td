// Loads and stores of two registers. They are never selected, but take the place of two in a row.

class PairOffset<int bytes> : Immediate<i64, "isShiftedInt<7, " # !logtwo(bytes) # ">(Imm)"> {
  let EncodedValue = "Imm / " # bytes;
}

// It clears the upper half of its X register.
def load_word : PatFrag<(ops node:$p), (i64 (zext (i32 (load node:$p))))>;

// `opcode` is the fields opc and V. `mode` is 1 to move the base afterwards, 3 to move it first,
// and 2 to leave it.
class Pair<bit is_load, bits<3> opcode, RegisterClass type, bits<2> mode, string address,
           int bytes = !div(type.RegTypes[0].Size, 8)>
    : I<!con(!if(is_load, (outs type:$rt, type:$rt2), (outs)), !if(mode{0}, (outs GPR64sp:$moved), (outs))),
        !con(!if(is_load, (ins), (ins type:$rt, type:$rt2)), (ins GPR64sp:$base, PairOffset<bytes>:$offset)),
        !if(is_load, "ldp", "stp") # "\t$rt, $rt2, " # address> {
  bits<5> rt;
  bits<5> rt2;
  bits<5> base;
  bits<7> offset;
  let Inst = { opcode{2-1}, 0b101, opcode{0}, 0, mode, is_load, offset, rt2, base, rt };
  let Constraints = !if(mode{0}, "$base = $moved, @earlyclobber $moved", "");

  defvar sum = (add GPR64sp:$base, PairOffset<bytes>:$offset);
  defvar first = !if(mode{1}, sum, (i64 GPR64sp:$base));
  defvar loads = !if(!eq(type, GPR32), load_word, load);
  let Semantics = !if(is_load, [(set type:$rt, (loads first)), (set type:$rt2, (loads (add first, bytes)))],
                               [(store type:$rt, first), (store type:$rt2, (add first, bytes))])
                # !if(mode{0}, [(set GPR64sp:$moved, sum)], []);
}

multiclass Pairs<bit is_load, bits<3> opcode, RegisterClass type, Instruction single> {
  def i : Pair<is_load, opcode, type, 2, "[$base${if offset}, $offset${end}]">;
  def pre : Pair<is_load, opcode, type, 3, "[$base, $offset]!">;
  def post : Pair<is_load, opcode, type, 1, "[$base], $offset">;

  defvar pair = !cast<Instruction>(NAME # "i");
  defvar next = (add $k, !div(type.RegTypes[0].Size, 8));
  def : Peephole<[(single $a, $p, $k), (single $b, $p, next)], (pair $a, $b, $p, $k)>;
  def : Peephole<[(single $b, $p, next), (single $a, $p, $k)], (pair $a, $b, $p, $k)>;
  if is_load then
    def : Peephole<[(pair $a, $b, $p, 0), (ADDXri $p, $p, $k)], (!cast<Instruction>(NAME # "post") $a, $b, $p, $k)>;
  else
    def : Peephole<[(SUBXri $p, $p, $k), (pair $a, $b, $p, 0)], (!cast<Instruction>(NAME # "pre") $p, $a, $b, (negated $k))>;
}

defm STPW : Pairs<false, 0b000, GPR32, STRWui>;
defm STPX : Pairs<false, 0b100, GPR64, STRXui>;
defm STPS : Pairs<false, 0b001, FPR32, STRSui>;
defm STPD : Pairs<false, 0b011, FPR64, STRDui>;
defm STPQ : Pairs<false, 0b101, FPR128, STRQui>;

defm LDPW : Pairs<true, 0b000, GPR32, LDRWui>;
defm LDPX : Pairs<true, 0b100, GPR64, LDRXui>;
defm LDPS : Pairs<true, 0b001, FPR32, LDRSui>;
defm LDPD : Pairs<true, 0b011, FPR64, LDRDui>;
defm LDPQ : Pairs<true, 0b101, FPR128, LDRQui>;
