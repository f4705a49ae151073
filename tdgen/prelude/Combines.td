// Combines that every target shares. Simpler ones, such as x + 0, are part of constant folding.

// Negated conditions.
def : Combine<(xor (setcc $a, $b, cond:$cc), (i1 -1)), (setcc $a, $b, (inverted $cc))>;
def : Combine<(select (xor $c, (i1 -1)), $a, $b), (select $c, $b, $a)>;

// Negated operands.
def : Combine<(add $a, (ineg $b)), (sub $a, $b)>;
def : Combine<(sub $a, (ineg $b)), (add $a, $b)>;
