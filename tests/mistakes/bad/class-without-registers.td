include "toy.td"

def NONE : RegisterClass<"Toy", [i32], 32, (sub CCR, FLAGS)>; // error: NONE
