// Immediates, memory operands, and the shapes of address that fill them.

// An operand that takes the constants for which `range` holds.
class Immediate<ValueType type, code range> : Operand<type>, ImmLeaf<type, range>;

def imm8 : Immediate<i8, [{ isInt<8>(Imm) }]>;
def imm16 : Immediate<i16, [{ isInt<16>(Imm) }]>;
def imm32 : Immediate<i32, [{ isInt<32>(Imm) }]>;
def i64i32imm : Immediate<i64, [{ isInt<32>(Imm) }]>;
def u8imm : Immediate<i32, [{ isUInt<8>(Imm) }]>;
def displacement : Immediate<iPTR, [{ isInt<32>(Imm) }]>;

// How far to shift, or which bit to test.
foreach type = [i8, i16, i32, i64] in
  def count#type.Size : Immediate<type, "isUInt<" # !logtwo(type.Size) # ">(Imm)">;

def brtarget : Operand<OtherVT>;
def calltarget : Operand<iPTR> { let PrintFormat = "$value"; }

//===--- Memory ----------------------------------------------------------------------------===//

// The address base + scale * index + disp. `size` is what Intel syntax calls the data there.
class Memory<string size, string segment = "", DAGOperand registers = ptr_rc,
             Operand offset = displacement> : Operand<iPTR> {
  defvar att = "${if base}${if disp}$disp${end}($base${if index},$index,$scale${end})"
               "${else}$disp${if index}(,$index,$scale)${end}${end}";
  defvar intel = "[${if base}$base${if index} + $scale*$index${end}${disp:addend}"
                 "${else}${if index}$scale*$index${disp:addend}${else}$disp${end}${end}]";
  defvar keyword = !if(!empty(size), "", size # " ptr ");

  string SizeName = size;
  let MIOperandInfo = (ops registers:$base, i8imm:$scale, registers:$index, offset:$disp);
  let FrameAddress = "$base + $disp";
  let Semantics = !if(!empty(segment), (add (add $base, (mul $index, $scale)), $disp), ?);
  let PrintFormat = "{" # !if(!empty(segment), "", "%" # segment) # att # "|" #
                    keyword # segment # intel # "}";
}

def i8mem : Memory<"byte">;
def i16mem : Memory<"word">;
def i32mem : Memory<"dword">;
def i64mem : Memory<"qword">;
def i128mem : Memory<"xmmword">;
def f32mem : Memory<"dword">;
def f64mem : Memory<"qword">;
def f80mem : Memory<"tbyte">;
def f128mem : Memory<"xmmword">;
def f256mem : Memory<"ymmword">;

//===--- Addresses -------------------------------------------------------------------------===//

defvar scale_shifts = [1, 2, 3];

// Sums of registers and a constant. A frame object can only be the base.
defvar register_shapes = !listconcat(
  [AddressShape<(iPTR ptr_rc:$base), (ops $base, 1, zero_reg, 0)>,
   AddressShape<(add ptr_rc:$base, displacement:$disp), (ops $base, 1, zero_reg, $disp)>,
   AddressShape<(iPTR displacement:$disp), (ops zero_reg, 1, zero_reg, $disp)>,
   AddressShape<(add ptr_rc:$base, ptr_rc:$index), (ops $base, 1, $index, 0)>,
   AddressShape<(add frameindex:$base, ptr_rc:$index), (ops $base, 1, $index, 0)>,
   AddressShape<(add (add ptr_rc:$base, ptr_rc:$index), displacement:$disp),
                (ops $base, 1, $index, $disp)>,
   AddressShape<(add (add frameindex:$base, ptr_rc:$index), displacement:$disp),
                (ops $base, 1, $index, $disp)>],
  !foreach(n, scale_shifts, AddressShape<(add ptr_rc:$base, (shl ptr_rc:$index, n)),
                                         (ops $base, !shl(1, n), $index, 0)>),
  !foreach(n, scale_shifts, AddressShape<(add (add ptr_rc:$base, (shl ptr_rc:$index, n)),
                                              displacement:$disp),
                                         (ops $base, !shl(1, n), $index, $disp)>));

class ShapeIf<list<Predicate> predicates, dag source, dag parts> : AddressShape<source, parts> {
  let Predicates = predicates;
}

// Static code is linked in the lowest 2 GB, so a symbol's address fits a displacement.
defvar symbol_shapes = !listconcat(
  [ShapeIf<[In64BitMode], (i64 local_symbol:$sym), (ops RIP, 1, zero_reg, $sym)>,
   ShapeIf<[In32BitMode, IsStatic], (i32 local_symbol:$sym), (ops zero_reg, 1, zero_reg, $sym)>,
   ShapeIf<[IsStatic], (add ptr_rc:$base, local_symbol:$sym), (ops $base, 1, zero_reg, $sym)>],
  !foreach(n, scale_shifts, ShapeIf<[IsStatic], (add (shl ptr_rc:$index, n), local_symbol:$sym),
                                    (ops zero_reg, !shl(1, n), $index, $sym)>));

def addr : ComplexPattern<iPTR, 4, !listconcat(register_shapes, symbol_shapes)>;
