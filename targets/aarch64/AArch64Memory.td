// Loads and stores of one register.

//===--- Addresses -------------------------------------------------------------------------===//

// One form of address: its operand, and the patterns that it takes.
class Address<dag parts, string format, list<AddressShape> shapes> : Operand<i64> {
  let MIOperandInfo = parts;
  let PrintFormat = format;
  ComplexPattern Mode = ComplexPattern<i64, !size(parts), shapes>;
}

// An offset of twelve bits counts in units of the access's size.
class ScaledField<int bytes> : Fixup;
class ScaledOffset<int bytes> : Immediate<i64, "isShiftedUInt<12, " # !logtwo(bytes) # ">(Imm)"> {
  let EncodedValue = "Imm / " # bytes;
}
def simm9 : Immediate<i64, [{ isInt<9>(Imm) }]>;

class Displaced<Immediate offset>
    : Address<(ops GPR64sp:$base, offset:$offset), "[$base${if offset}, $offset${end}]",
              [AddressShape<(add GPR64:$base, offset:$offset), (ops $base, $offset)>]> {
  let FrameAddress = "$base + $offset";
}
def unscaled : Displaced<simm9>;
def any_register : ComplexPattern<i64, 2, [AddressShape<(i64 GPR64:$base), (ops $base, 0)>]>;

// An index may be multiplied by the access's size.
class IndexShift<int bytes> : Immediate<i64, "Imm == 0 || Imm == " # !logtwo(bytes)> {
  let EncodedValue = "(Imm != 0) as i64";
}
class Indexed<int bytes, RegisterClass indices, dag index, string text>
    : Address<(ops GPR64sp:$base, indices:$index, IndexShift<bytes>:$shift), "[$base, $index" # text # "]",
              [AddressShape<(add GPR64:$base, index), (ops $base, $index, 0)>]
              # !if(!eq(bytes, 1), [], [AddressShape<(add GPR64:$base, (shl index, !logtwo(bytes))),
                                                     (ops $base, $index, !logtwo(bytes))>])> {
  let Semantics = (add $base, (shl index, $shift));
}
class ByX<int bytes> : Indexed<bytes, GPR64, (i64 GPR64:$index), "${if shift}, lsl $shift${end}">;
class ByW<int bytes, string name, SDNode extend>
    : Indexed<bytes, GPR32, (i64 (extend GPR32:$index)), ", " # name # "${if shift} $shift${end}">;

// The forms by the ends of their instructions' names. Of two that match, a constant offset is better
// than an index, which could hold it too.
class AddressForm<string suffix, Address address, int preference, ComplexPattern mode = address.Mode> {
  string Suffix = suffix;
  Address Operand = address;
  ComplexPattern Mode = mode;
  int Preference = preference;
}
class AddressForms<int bytes> {
  AddressForm Offset = AddressForm<"ui", Displaced<ScaledOffset<bytes>>, 12>;
  AddressForm Unscaled = AddressForm<"si", unscaled, 11>;
  AddressForm Unsigned = AddressForm<"uxtw", ByW<bytes, "uxtw", zext>, 4>;
  AddressForm Signed = AddressForm<"sxtw", ByW<bytes, "sxtw", sext>, 4>;
  AddressForm Index = AddressForm<"x", ByX<bytes>, 2>;
  AddressForm Base = AddressForm<"ui", Offset.Operand, 0, any_register>;
  list<AddressForm> All = [Offset, Unscaled, Unsigned, Signed, Index, Base];
}

//===--- Formats ---------------------------------------------------------------------------===//

// What is moved, and how. `opcode` is the fields size, V and opc.
class Access<string name, bits<5> opcode, int bytes, RegisterClass registers, SDPatternOperator node,
             bit is_load> {
  string Name = name;
  bits<5> Opcode = opcode;
  int Bytes = bytes;
  RegisterClass Class = registers;
  ValueType Type = registers.RegTypes[0];
  SDPatternOperator Node = node;
  bit IsLoad = is_load;
  dag Outputs = !if(is_load, (outs registers:$rt), (outs));
  dag Inputs = !if(is_load, (ins), (ins registers:$rt));
}
class Load<string name, bits<5> opcode, int bytes, RegisterClass to, SDPatternOperator node>
    : Access<name, opcode, bytes, to, node, true>;
class Store<string name, bits<5> opcode, int bytes, RegisterClass from, SDPatternOperator node>
    : Access<name, opcode, bytes, from, node, false>;

// The access, at this address.
class At<Access a, dag address> {
  dag It = !if(a.IsLoad, (set a.Class:$rt, (a.Type !con((a.Node), !setdagop(address, a.Node)))),
                         !con((a.Node (a.Type a.Class:$rt)), !setdagop(address, a.Node)));
}

class Transfer<Access a, dag o, dag i, string text> : I<!con(a.Outputs, o), !con(a.Inputs, i), text> {
  bits<5> rt;
  bits<5> base;
  let Inst{31-25} = { a.Opcode{4-3}, 0b111, a.Opcode{2}, 0 };
  let Inst{23-22} = a.Opcode{1-0};
  let Inst{9-0} = { base, rt };
  // A narrow load clears the rest of its register, unless it extends the sign all the way.
  let ZeroExtendsFrom = !cond(!not(!and(a.IsLoad, !eq(a.Type, i32))) : 0, a.Opcode{1} : 32, true : !mul(8, a.Bytes));
  let SignExtendsFrom = !if(!and(a.IsLoad, !eq(a.Type, i64), a.Opcode{1}), !mul(8, a.Bytes), 0);
}

class AtAddress<Access a, AddressForm form, string name = a.Name>
    : Transfer<a, (outs), (ins form.Operand:$m), name # "\t$rt, $m"> {
  let Pattern = [At<a, (ops form.Mode:$m)>.It];
  let AddedComplexity = form.Preference;
}

class AtIndex<Access a, AddressForm form, bits<3> extension> : AtAddress<a, form> {
  bits<5> index;
  bit shift;
  let Inst{24} = 0;
  let Inst{21-10} = { 1, index, extension, shift, 0b10 };
}

// The base moves by $offset, before or after the access.
defvar moved_base = (add GPR64sp:$base, simm9:$offset);
class WritingBack<Access a, bit is_before>
    : Transfer<a, (outs GPR64sp:$moved), (ins GPR64sp:$base, simm9:$offset),
               a.Name # !if(is_before, "\t$rt, [$base, $offset]!", "\t$rt, [$base], $offset")> {
  bits<9> offset;
  let Inst{24} = 0;
  let Inst{21-10} = { 0, offset, is_before, 1 };
  let Constraints = "$base = $moved, @earlyclobber $moved";
  let Semantics = [At<a, (ops !if(is_before, moved_base, (i64 GPR64sp:$base)))>.It, (set GPR64sp:$moved, moved_base)];
}

multiclass Transfers<Access a> {
  defvar forms = AddressForms<a.Bytes>;
  def ui : AtAddress<a, forms.Offset> {
    bits<12> offset;
    let Inst{24} = 1;
    let Inst{21-10} = offset;
    let Fixup = ScaledField<a.Bytes>;
  }
  // LDUR, STUR and their like.
  def si : AtAddress<a, forms.Unscaled, !substr(a.Name, 0, 2) # "u" # !substr(a.Name, 2)> {
    bits<9> offset;
    let Inst{24} = 0;
    let Inst{21-10} = { 0, offset, 0b00 };
  }
  def x : AtIndex<a, forms.Index, 0b011>;
  def uxtw : AtIndex<a, forms.Unsigned, 0b010>;
  def sxtw : AtIndex<a, forms.Signed, 0b110>;
  def pre : WritingBack<a, true>;
  def post : WritingBack<a, false>;

  defvar plain = !cast<Instruction>(NAME # "ui");
  defvar before = !cast<Instruction>(NAME # "pre");
  defvar after = !cast<Instruction>(NAME # "post");
  def : Pat<!if(a.IsLoad, (a.Type (a.Node any_register:$m)), (a.Node (a.Type a.Class:$x), any_register:$m)),
            !if(a.IsLoad, (plain $m), (plain $x, $m))>;

  def : Peephole<[(plain $r, $p, 0), (ADDXri $p, $p, $k)],
                 !if(a.IsLoad, (after $r, $p, $k), (after $p, $r, $k))>;
  def : Peephole<[(SUBXri $p, $p, $k), (plain $r, $p, 0)],
                 !if(a.IsLoad, (before $r, $p, (negated $k)), (before $p, $r, (negated $k)))>;

  def : InstAlias<a.Name # "\t$rt, [$base, $offset]",
                  (!cast<Instruction>(NAME # "si") a.Class:$rt, GPR64sp:$base, simm9:$offset), false>;
}

//===--- Instructions ----------------------------------------------------------------------===//

defm STRB : Transfers<Store<"strb", 0b00000, 1, GPR32, truncstorei8>>;
defm STRH : Transfers<Store<"strh", 0b01000, 2, GPR32, truncstorei16>>;
defm STRW : Transfers<Store<"str", 0b10000, 4, GPR32, store>>;
defm STRX : Transfers<Store<"str", 0b11000, 8, GPR64, store>>;

defm LDRB : Transfers<Load<"ldrb", 0b00001, 1, GPR32, zextloadi8>>;
defm LDRH : Transfers<Load<"ldrh", 0b01001, 2, GPR32, zextloadi16>>;
defm LDRW : Transfers<Load<"ldr", 0b10001, 4, GPR32, load>>;
defm LDRX : Transfers<Load<"ldr", 0b11001, 8, GPR64, load>>;

defm LDRSBW : Transfers<Load<"ldrsb", 0b00011, 1, GPR32, sextloadi8>>;
defm LDRSHW : Transfers<Load<"ldrsh", 0b01011, 2, GPR32, sextloadi16>>;
defm LDRSBX : Transfers<Load<"ldrsb", 0b00010, 1, GPR64, sextloadi8>>;
defm LDRSHX : Transfers<Load<"ldrsh", 0b01010, 2, GPR64, sextloadi16>>;
defm LDRSW : Transfers<Load<"ldrsw", 0b10010, 4, GPR64, sextloadi32>>;

defm STRFH : Transfers<Store<"str", 0b01100, 2, FPR16, store>>;
defm STRS : Transfers<Store<"str", 0b10100, 4, FPR32, store>>;
defm STRD : Transfers<Store<"str", 0b11100, 8, FPR64, store>>;
defm STRQ : Transfers<Store<"str", 0b00110, 16, FPR128, store>>;

defm LDRFH : Transfers<Load<"ldr", 0b01101, 2, FPR16, load>>;
defm LDRS : Transfers<Load<"ldr", 0b10101, 4, FPR32, load>>;
defm LDRD : Transfers<Load<"ldr", 0b11101, 8, FPR64, load>>;
defm LDRQ : Transfers<Load<"ldr", 0b00111, 16, FPR128, load>>;

//===--- Other types -----------------------------------------------------------------------===//

// The instructions whose names start with `name` also load `node` into `to`.
multiclass AlsoLoads<string name, int bytes, ValueType type, RegisterClass to, SDPatternOperator node> {
  foreach form = AddressForms<bytes>.All in
    let AddedComplexity = form.Preference in
    def : Pat<(type (node form.Mode:$m)), (COPY_TO_REGCLASS (!cast<Instruction>(name # form.Suffix) form.Mode:$m), to)>;
}
// They also store `value`, which they get as `operand`.
multiclass AlsoStores<string name, int bytes, SDPatternOperator node, dag value, dag operand> {
  foreach form = AddressForms<bytes>.All in
    let AddedComplexity = form.Preference in
    def : Pat<(node value, form.Mode:$m),
              !con(!setdagop(operand, !cast<Instruction>(name # form.Suffix)), (!cast<Instruction>(name # form.Suffix) form.Mode:$m))>;
}

defm : AlsoLoads<"LDRB", 1, i64, GPR64, zextloadi8>;
defm : AlsoLoads<"LDRH", 2, i64, GPR64, zextloadi16>;
defm : AlsoLoads<"LDRW", 4, i64, GPR64, zextloadi32>;
defm : AlsoLoads<"LDRFH", 2, bf16, FPR16, load>;

defm : AlsoStores<"STRB", 1, truncstorei8, (i64 GPR64:$x), (ops low_word)>;
defm : AlsoStores<"STRH", 2, truncstorei16, (i64 GPR64:$x), (ops low_word)>;
defm : AlsoStores<"STRW", 4, truncstorei32, (i64 GPR64:$x), (ops low_word)>;
defm : AlsoStores<"STRFH", 2, store, (bf16 FPR16:$x), (ops $x)>;

defm : AlsoStores<"STRB", 1, truncstorei8, (i32 0), (ops WZR)>;
defm : AlsoStores<"STRH", 2, truncstorei16, (i32 0), (ops WZR)>;
defm : AlsoStores<"STRW", 4, store, (i32 0), (ops WZR)>;
defm : AlsoStores<"STRX", 8, store, (i64 0), (ops XZR)>;

def PRFM : I<(outs), (ins GPR64sp:$rn), "prfm\tpldl1keep, [$rn]", [(prefetch GPR64sp:$rn)]> {
  bits<5> rn;
  let Inst = { 0b1111100110000000000000, rn, 0b00000 };
}
