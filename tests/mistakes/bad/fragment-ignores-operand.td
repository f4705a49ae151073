include "toy.td"

// The body was meant to use $y.
def nand : PatFrag<(ops node:$x, node:$y), (not (and node:$x, node:$x))>; // error: y
