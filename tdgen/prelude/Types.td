// Value types. A type is legal if an allocatable register class holds it.

class ValueType<int size> {
  int Size = size;  // In bits.
  bit isFP = false;  // It is a float, or a vector of them.
  int nElem = 0;    // 0 for a scalar.
  ValueType ElementType = ?;  // That of a lane.
}

class VTInt<int size> : ValueType<size>;
class VTFP<int size> : ValueType<size> { let isFP = true; }
class VTVec<int lanes, ValueType element> : ValueType<!mul(lanes, element.Size)> {
  let isFP = element.isFP;
  let nElem = lanes;
  let ElementType = element;
}

def OtherVT : ValueType<0>;  // The type of a block.
def iPTR : ValueType<0>;     // The integer that is as wide as a pointer.

foreach size = [1, 8, 16, 32, 64, 128] in
  def i#size : VTInt<size>;
foreach size = [16, 32, 64, 80, 128] in
  def f#size : VTFP<size>;
def bf16 : VTFP<16>;

foreach lanes = [2, 4, 8, 16, 32] in
  foreach element = [i1, i8, i16, i32, i64, f16, f32, f64] in
    def "v"#lanes#!cast<string>(element) : VTVec<lanes, element>;
