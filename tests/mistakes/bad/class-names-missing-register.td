include "toy.td"

// There are eight F registers.
def WIDE : RegisterClass<"Toy", [f32], 32, (sequence "F%u", 0, 8)>; // error: F8
