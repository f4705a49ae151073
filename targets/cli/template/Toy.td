// A small 32-bit machine, to change into yours. These files are the whole back end.
//
// It has sixteen registers and no flags, and every instruction is one word. What has no pattern
// follows from the prelude: `tdgen coverage Toy.td` shows how each operation is done.

include "llvm/Target/Target.td"

include "ToyRegisters.td"
include "ToyInstructions.td"
include "ToyCalls.td"

// The first word of the triple, and the data layout: little-endian, with 32-bit pointers.
def ToyMode : Architecture<["toy"], "e-p:32:32-i64:32-f64:32-n32-S64"> {
  let StackPointer = SP;
  let FramePointer = FP;
  let Reserved = [AT];
  let Elf = ElfFormat<0>;  // e_machine
}

// What the linker is asked to fill in: a kind of field, a modifier, and the ELF number.
def : Relocation<data32, NoModifier, 1>;
def : Relocation<pcrel32, NoModifier, 2>;
def : Relocation<jump_field, NoModifier, 3>;
def : Relocation<half_field, hi, 4>;
def : Relocation<half_field, lo, 5>;

def Toy : Target {
  let Architectures = [ToyMode];
}
