// Addresses, loads and stores.

//===--- Address spaces --------------------------------------------------------------------===//

// A generic address can reach any of the next four. Parameters are reached only by name.
defvar Generic = 0;
defvar Global = 1;
defvar Shared = 3;
defvar Constant = 4;
defvar Local = 5;
defvar Parameter = 101;

defvar WritableSpaces = [Generic, Global, Shared, Local, Parameter];
defvar SpaceNames = ["", ".global", "", ".shared", ".const", ".local", ".param"];

// An access's space is an operand, so that one instruction serves them all.
def space : Operand<i32> { let PrintNames = SpaceNames; }
def space_of : Computed<"if AddrSpace == " # !cast<string>(Parameter) # " { 6 } else { AddrSpace }">;

foreach number = [Global, Shared, Constant, Local] in {
  defvar name = SpaceNames[number];
  def TO_GENERIC_#number : Inst<(outs Int64:$d), (ins Int64:$a), "cvta" # name # ".u64 $d, $a",
                                [(set Int64:$d, (addrspacecast Int64:$a, number, Generic))]>;
  def FROM_GENERIC_#number : Inst<(outs Int64:$d), (ins Int64:$a), "cvta.to" # name # ".u64 $d, $a",
                                  [(set Int64:$d, (addrspacecast Int64:$a, Generic, number))]>;
}

//===--- Addresses -------------------------------------------------------------------------===//

// A name is an address in its own space. A variable that the IR calls generic is a global one.
def named : PatLeaf<(i64 globaladdr), [{ AddrSpace != 0 || IsFunction }]>;
def generic_variable : PatLeaf<(i64 globaladdr), [{ AddrSpace == 0 && !IsFunction }]>;

def MOV_NAME : Inst<(outs Int64:$d), (ins i64imm:$a), "mov.u64 $d, $a", [(set Int64:$d, named:$a)]>;
def GENERIC_NAME : Inst<(outs Int64:$d), (ins i64imm:$a), "cvta.global.u64 $d, $a",
                        [(set Int64:$d, generic_variable:$a)]>;

def offset32 : Operand<i64>, ImmLeaf<i64, [{ isInt<32>(Imm) }]>;
def variable : PatLeaf<(i64 globaladdr), [{ AddrSpace != 0 }]>;

// A register plus an offset, or a name.
def memory : Operand<i64> {
  let MIOperandInfo = (ops Int64:$base, offset32:$offset);
  let FrameAddress = "$base + $offset";
  let PrintFormat = "[$base${if base}${if offset}+$offset${end}${else}$offset${end}]";
}
def address : ComplexPattern<i64, 2, [
  AddressShape<(add Int64:$base, offset32:$offset), (ops $base, $offset)>,
  AddressShape<(i64 variable:$name), (ops zero_reg, $name)>,
  AddressShape<(i64 Int64:$base), (ops $base, 0)>,
]>;

//===--- The frame -------------------------------------------------------------------------===//

let FrameAddress = "$base + $offset", Semantics = [(set Int64:$d, (add Int64:$base, i64imm:$offset))] in
def FRAME_ADDRESS : Inst<(outs Int64:$d), (ins Int64:$base, i64imm:$offset), "add.s64 $d, $base, $offset">;
def : Pat<(i64 frameindex:$object), (FRAME_ADDRESS $object, 0)>;

// The function's text declares $frame.
let Defs = [SP], hasSideEffects = true in
def FIND_FRAME : Inst<(outs), (ins), "cvta.local.u64 %SP, $$frame">;

//===--- Loads and stores ------------------------------------------------------------------===//

// Only memory that other threads can change takes .volatile.
def volatility : Operand<i32> { let PrintNames = ["", ".volatile"]; }
def volatility_of : Computed<"IsVolatile && AddrSpace <= " # !cast<string>(Shared)>;

class LoadFrom<SDPatternOperator how> : PatFrag<(ops node:$p), (how node:$p)> {
  let AddressSpaces = WritableSpaces # [Constant];
}
class StoreTo<SDPatternOperator how> : PatFrag<(ops node:$x, node:$p), (how node:$x, node:$p)> {
  let AddressSpaces = WritableSpaces;
}

// A register may be wider than the type in memory: a load extends, and a store truncates.
multiclass Load<string type, SDPatternOperator how, Kind kind> {
  let mayLoad = true, Semantics = [(set kind.Reg:$d, (how address:$m))] in
  def "" : Inst<(outs kind.Reg:$d), (ins volatility:$volatile, space:$space, memory:$m),
                "ld$volatile$space" # type # " $d, $m">;
  def : Pat<(kind.Type (LoadFrom<how>:$access address:$m)),
            (!cast<Instruction>(NAME) (volatility_of $access), (space_of $access), $m)>;
}

multiclass Store<string type, SDPatternOperator how, Kind kind> {
  let mayStore = true, Semantics = [(how kind.Reg:$a, address:$m)] in
  def "" : Inst<(outs), (ins volatility:$volatile, space:$space, memory:$m, kind.Reg:$a),
                "st$volatile$space" # type # " $m, $a">;
  def : Pat<(StoreTo<how>:$access kind.Reg:$a, address:$m),
            (!cast<Instruction>(NAME) (volatility_of $access), (space_of $access), $m, $a)>;
}

foreach k = Kinds in {
  defm LD_#k : Load<".b" # k.Size, load, k>;
  defm ST_#k : Store<".b" # k.Size, store, k>;
}

foreach k = Integers in
  foreach narrow = [i8, i16, i32] in
    if !lt(narrow.Size, k.Size) then {
      defm LD_U#narrow.Size#_#k : Load<".u" # narrow.Size, LoadOf<zextload, narrow>, k>;
      defm LD_S#narrow.Size#_#k : Load<".s" # narrow.Size, LoadOf<sextload, narrow>, k>;
      defm ST_B#narrow.Size#_#k : Store<".b" # narrow.Size, StoreOf<store, narrow>, k>;
    }
