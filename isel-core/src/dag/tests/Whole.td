// A machine with an instruction for each integer operation, so that the DAG only simplifies.

include "llvm/Target/Target.td"

foreach n = 0...3 in def R#n : Register<"r" # n>;
defvar types = [i1, i8, i16, i32, i64];
def GPR : RegisterClass<"Whole", types, 64, (sequence "R%u", 0, 3)>;

class Does<dag inputs, dag value> : Instruction {
  let OutOperandList = (outs GPR:$d);
  let InOperandList = inputs;
  let Pattern = [(set GPR:$d, value)];
  let isPseudo = true;
}

defvar one = (ins GPR:$a);
defvar two = (ins GPR:$a, GPR:$b);
defvar three = (ins GPR:$a, GPR:$b, GPR:$c);

foreach type = types in {
  foreach op = [add, sub, mul, mulhs, mulhu, sdiv, udiv, srem, urem, and, or, xor, shl, srl, sra, rotl, rotr,
                smin, smax, umin, umax] in
    def : Does<two, (type (op GPR:$a, GPR:$b))>;
  foreach op = [seteq, setne, setlt, setle, setgt, setge, setult, setule, setugt, setuge, sadd_overflows,
                uadd_overflows, ssub_overflows, usub_overflows] in
    def : Does<two, (i1 (op (type GPR:$a), GPR:$b))>;
  foreach op = [ctpop, ctlz, cttz, bswap, bitreverse] in
    def : Does<one, (type (op GPR:$a))>;
  foreach op = [fshl, fshr] in
    def : Does<three, (type (op GPR:$a, GPR:$b, GPR:$c))>;
  def : Does<three, (type (select (i1 GPR:$a), GPR:$b, GPR:$c))>;

  foreach narrow = !filter(other, types, !lt(other.Size, type.Size)) in {
    foreach op = [zext, sext, anyext] in
      def : Does<one, (type (op (narrow GPR:$a)))>;
    def : Does<one, (narrow (trunc (type GPR:$a)))>;
    def : Does<one, (type (sext_inreg GPR:$a, narrow))>;
  }
}

def Whole : Target { let SetCCType = i1; }
