// Loads and stores.

//===--- Addresses -------------------------------------------------------------------------===//

// An offset is encoded as a magnitude, in units of `scale`, under a bit that says to add it.
class Offset<int width, int scale = 1>
    : Immediate<"Imm % " # scale # " == 0 && Imm.abs() < " # !shl(scale, width)> {
  let EncodedValue = "Imm.abs() / " # scale # " | ((Imm >= 0) as i64) << " # width;
}

class Displaced<Offset offset> : Operand<i32> {
  let MIOperandInfo = (ops GPR:$base, offset:$offset);
  let FrameAddress = "$base + $offset";
  let PrintFormat = "[$base${if offset}, #$offset${end}]";
  ComplexPattern Mode = ComplexPattern<i32, 2, [
    AddressShape<(add GPR:$base, offset:$offset), (ops $base, $offset)>]>;
}

def displaced12 : Displaced<Offset<12>>;
def displaced8 : Displaced<Offset<8>>;
def displaced_words : Displaced<Offset<8, 4>>;

def indexed : Operand<i32> {
  let MIOperandInfo = (ops GPR:$base, GPR:$index);
  let Semantics = (add $base, $index);
  let PrintFormat = "[$base, $index]";
  ComplexPattern Mode = ComplexPattern<i32, 2, [
    AddressShape<(add GPR:$base, GPR:$index), (ops $base, $index)>]>;
}

def scaled : Operand<i32> {
  let MIOperandInfo = (ops GPR:$base, GPR:$index, field_start:$shift);
  let Semantics = (add $base, (shl $index, $shift));
  let PrintFormat = "[$base, $index${if shift}, lsl #$shift${end}]";
  ComplexPattern Mode = ComplexPattern<i32, 3, [
    AddressShape<(add GPR:$base, (shl GPR:$index, imm1_31:$shift)), (ops $base, $index, $shift)>,
    AddressShape<(add GPR:$base, GPR:$index), (ops $base, $index, 0)>]>;
}

//===--- Formats ---------------------------------------------------------------------------===//

// A load or a store, of a register in `type`.
class Access<string name, bit is_load, SDPatternOperator node, RegisterClass type = GPR> {
  string Name = name;
  bit IsLoad = is_load;
  SDPatternOperator Node = node;
  RegisterClass Type = type;
}
class Load<string name, SDPatternOperator node, RegisterClass type = GPR> : Access<name, true, node, type>;
class Store<string name, SDPatternOperator node, RegisterClass type = GPR> : Access<name, false, node, type>;

// A constant offset is preferred to an index, which could hold it too.
class Transfer<Access a, Operand memory, ComplexPattern mode>
    : I<!if(a.IsLoad, (outs a.Type:$rt), (outs)),
        !con(!if(a.IsLoad, (ins), (ins a.Type:$rt)), (ins memory:$m)), a.Name # "\t$rt, $m",
        [!if(a.IsLoad, (set a.Type:$rt, (a.Node mode:$m)), (a.Node a.Type:$rt, mode:$m))]> {
  let AddedComplexity = !if(!isa<Displaced>(memory), 8, 0);
  bits<4> base;
  let Inst{19-16} = base;
  let Inst{20} = a.IsLoad;
  let Inst{21} = 0;  // The base is not written back,
  let Inst{24} = 1;  // and the offset applies before the access.
}

class CoreTransfer<Access a, Operand memory, ComplexPattern mode> : Transfer<a, memory, mode> {
  bits<4> rt;
  let Inst{15-12} = rt;
}

// Any other address is a register, with no offset.
class AtRegister<Access a, Instruction displaced>
    : Pat<!if(a.IsLoad, (a.Type.RegTypes[0] (a.Node GPR:$p)), (a.Node a.Type:$x, GPR:$p)),
          !if(a.IsLoad, (displaced $p, 0), (displaced $x, $p, 0))>;

multiclass WordOrByte<bit is_byte, Access a> {
  def i : CoreTransfer<a, displaced12, displaced12.Mode> {
    bits<13> offset;
    let Inst{27-25} = 0b010;
    let Inst{23-22} = { offset{12}, is_byte };
    let Inst{11-0} = offset{11-0};
  }
  def r : CoreTransfer<a, scaled, scaled.Mode> {
    bits<4> index;
    bits<5> shift;
    let Inst{27-25} = 0b011;
    let Inst{23-22} = { 1, is_byte };
    let Inst{11-0} = { shift, 0b000, index };
  }
  def : AtRegister<a, !cast<Instruction>(NAME # "i")>;
}

multiclass HalfOrSigned<bits<4> variant, Access a> {
  def i : CoreTransfer<a, displaced8, displaced8.Mode> {
    bits<9> offset;
    let Inst{27-25} = 0b000;
    let Inst{23-22} = { offset{8}, 1 };
    let Inst{11-0} = { offset{7-4}, variant, offset{3-0} };
  }
  def r : CoreTransfer<a, indexed, indexed.Mode> {
    bits<4> index;
    let Inst{27-25} = 0b000;
    let Inst{23-22} = 0b10;
    let Inst{11-0} = { 0b0000, variant, index };
  }
  def : AtRegister<a, !cast<Instruction>(NAME # "i")>;
}

class ZeroAbove<int width> { int ZeroExtendsFrom = width; }
class SignAbove<int width> { int SignExtendsFrom = width; }

//===--- Instructions ----------------------------------------------------------------------===//

defm LDR : WordOrByte<false, Load<"ldr", load>>;
defm LDRB : WordOrByte<true, Load<"ldrb", zextloadi8>>, ZeroAbove<8>;
defm LDRH : HalfOrSigned<0b1011, Load<"ldrh", zextloadi16>>, ZeroAbove<16>;
defm LDRSB : HalfOrSigned<0b1101, Load<"ldrsb", sextloadi8>>, SignAbove<8>;
defm LDRSH : HalfOrSigned<0b1111, Load<"ldrsh", sextloadi16>>, SignAbove<16>;

defm STR : WordOrByte<false, Store<"str", store>>;
defm STRB : WordOrByte<true, Store<"strb", truncstorei8>>;
defm STRH : HalfOrSigned<0b1011, Store<"strh", truncstorei16>>;
