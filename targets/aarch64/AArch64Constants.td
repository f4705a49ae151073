// Integer constants, which are made 16 bits at a time.

class PiecePlace<Width w> : Immediate<w.Type, "Imm % 16 == 0 && Imm >= 0 && Imm < " # w.Size> {
  let EncodedValue = "Imm / 16";
  let PrintFormat = "${if value}, lsl #$value${end}";
}

class MoveWide<Width w, bits<2> opcode, dag inputs, string text> : I<(outs w.Reg:$rd), inputs, text> {
  bits<5> rd;
  bits<16> piece;
  bits<2> place;
  let Inst = { w.sf, opcode, 0b100101, place, piece, rd };
  let ZeroExtendsFrom = !if(w.sf, 0, 32);
}

class MovePiece<Width w, string name, bits<2> opcode, dag old, dag value>
    : MoveWide<w, opcode, !con(old, (ins Unsigned<w.Type, 16>:$piece, PiecePlace<w>:$place)),
               name # "\t$rd, $piece$place">,
      ByRulesOnly<(set w.Reg:$rd, value)>;

// A constant that is all in its lowest piece.
class MoveSmall<Width w, bits<2> opcode, Immediate number>
    : MoveWide<w, opcode, (ins number:$piece), "mov\t$rd, $piece"> {
  let place = 0;
  let Pattern = [(set w.Reg:$rd, number:$piece)];
  let isCodeGenOnly = true;
}
class SmallNegative<Width w> : Immediate<w.Type, [{ Imm < 0 && Imm > -0x10000 }]> { let EncodedValue = "!Imm"; }

foreach w = widths in {
  defvar placed = (shl Unsigned<w.Type, 16>:$piece, PiecePlace<w>:$place);
  def MOVZ#w.Letter : MovePiece<w, "movz", 0b10, (ins), placed>;
  def MOVN#w.Letter : MovePiece<w, "movn", 0b00, (ins), (not placed)>;
  let Constraints = "$old = $rd" in
  def MOVK#w.Letter : MovePiece<w, "movk", 0b11, (ins w.Reg:$old),
                                (or (and w.Reg:$old, (not (shl 0xffff, PiecePlace<w>:$place))), placed)>;
  let AddedComplexity = 2 in {
    def MOV#w.Letter#"i" : MoveSmall<w, 0b10, Unsigned<w.Type, 16>>;
    def MOV#w.Letter#"i_negative" : MoveSmall<w, 0b00, SmallNegative<w>>;
  }
}

//===--- Any constant ----------------------------------------------------------------------===//

// Where the lowest piece that is not zero is, and the number without it.
def first_place : Function<["number"], [{ number.trailing_zeros() & 48 }]>;
def but_first : Function<["number"], [{ number & !(0xffff << first_place(number)) }]>;

// `start` gives all other pieces the same bits, and `count` instructions set those that differ. If
// there are more, the first gets a number that it cannot take.
class InPieces<Width w, string start, int count> : Template<[]> {
  defvar differences = !if(!eq(start, "MOVN"), "(!Imm", "(Imm") # !if(w.sf, ")", " & 0xffffffff)");
  defvar left = !foreach(n, !range(!add(count, 1)), !foldl(differences, !range(n), x, _, "but_first(" # x # ")"));
  defvar places = !foreach(x, left, "first_place(" # x # ")");
  let Steps = [(!cast<Instruction>(start # w.Letter) $rd,
                (Computed<"if " # left[count] # " == 0 { " # differences # " >> " # places[0] # " & 0xffff } else { -1 }"> $k),
                (Computed<places[0]> $k))]
            # !foreach(n, !range(1, count),
                       (!cast<Instruction>("MOVK" # w.Letter) $rd, (Computed<"Imm >> " # places[n] # " & 0xffff"> $k),
                                                    (Computed<places[n]> $k)));
}

// One instruction with no inputs, so that it can be repeated rather than spilled.
class AnyConstant<Width w, Operand number> : Pseudo<(outs w.Reg:$rd), (ins number:$k), [], [(set w.Reg:$rd, imm:$k)]> {
  let Templates = [InPieces<w, "MOVZ", 1>, InPieces<w, "MOVN", 1>,
                   Template<[(!cast<Instruction>("ORR" # w.Letter # "ri") $rd, w.Zero, $k)]>, InPieces<w, "MOVZ", 2>]
                # !if(w.sf, [InPieces<w, "MOVN", 2>, InPieces<w, "MOVZ", 3>, InPieces<w, "MOVN", 3>,
                             InPieces<w, "MOVZ", 4>], []);
  let ZeroExtendsFrom = !if(w.sf, 0, 32);
}
def MOVi32 : AnyConstant<W, i32imm>;
def MOVi64 : AnyConstant<X, i64imm>;

def as_word : SDNodeXForm<imm, [{ Imm as i32 }]>;
def : Pat<(ImmLeaf<i64, [{ Imm >> 16 == 0xffff }]>:$k), AsX<(MOVi32 (as_word $k))>.It>;
