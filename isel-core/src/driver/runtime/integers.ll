; These work a bit at a time, so that they need only the simplest instructions.
define dso_local $T @__isel_mul.$T($T %a, $T %b) nounwind {
entry:
  br label %step
step:
  %sum = phi $T [ 0, %entry ], [ %sum.next, %step ]
  %term = phi $T [ %a, %entry ], [ %term.next, %step ]
  %bits = phi $T [ %b, %entry ], [ %bits.next, %step ]
  %bit = and $T %bits, 1
  %mask = sub $T 0, %bit
  %part = and $T %term, %mask
  %sum.next = add $T %sum, %part
  %term.next = add $T %term, %term
  %bits.next = lshr $T %bits, 1
  %is.done = icmp eq $T %bits.next, 0
  br i1 %is.done, label %done, label %step
done:
  ret $T %sum.next
}

; Gives the quotient, and stores the remainder.
define dso_local $T @__isel_divide.$T($T %a, $T %b, ptr %remainder) nounwind {
entry:
  br label %step
step:
  %left = phi $INT [ $T_BITS, %entry ], [ %left.next, %step ]
  %rest = phi $T [ 0, %entry ], [ %rest.next, %step ]
  %bits = phi $T [ %a, %entry ], [ %bits.next, %step ]
  %overflows = icmp slt $T %rest, 0
  %top = icmp slt $T %bits, 0
  %top.bit = zext i1 %top to $T
  %doubled = add $T %rest, %rest
  %trial = or $T %doubled, %top.bit
  %is.enough = icmp uge $T %trial, %b
  %fits = or i1 %overflows, %is.enough
  %less = sub $T %trial, %b
  %rest.next = select i1 %fits, $T %less, $T %trial
  %digit = zext i1 %fits to $T
  %shifted = add $T %bits, %bits
  %bits.next = or $T %shifted, %digit
  %left.next = sub $INT %left, 1
  %is.done = icmp eq $INT %left.next, 0
  br i1 %is.done, label %done, label %step
done:
  store $T %rest.next, ptr %remainder
  ret $T %bits.next
}

define dso_local $T @__isel_udiv.$T($T %a, $T %b) nounwind {
  %place = alloca $T
  %quotient = call $T @__isel_divide.$T($T %a, $T %b, ptr %place)
  ret $T %quotient
}

define dso_local $T @__isel_urem.$T($T %a, $T %b) nounwind {
  %place = alloca $T
  call $T @__isel_divide.$T($T %a, $T %b, ptr %place)
  %remainder = load $T, ptr %place
  ret $T %remainder
}

; The value, negated if the other one is negative.
define dso_local $T @__isel_signed.$T($T %value, $T %sign) nounwind {
  %is.negative = icmp slt $T %sign, 0
  %negated = sub $T 0, %value
  %result = select i1 %is.negative, $T %negated, $T %value
  ret $T %result
}

define dso_local $T @__isel_sdiv.$T($T %a, $T %b) nounwind {
  %a.size = call $T @__isel_signed.$T($T %a, $T %a)
  %b.size = call $T @__isel_signed.$T($T %b, $T %b)
  %size = call $T @__isel_udiv.$T($T %a.size, $T %b.size)
  %sign = xor $T %a, %b
  %quotient = tail call $T @__isel_signed.$T($T %size, $T %sign)
  ret $T %quotient
}

define dso_local $T @__isel_srem.$T($T %a, $T %b) nounwind {
  %a.size = call $T @__isel_signed.$T($T %a, $T %a)
  %b.size = call $T @__isel_signed.$T($T %b, $T %b)
  %size = call $T @__isel_urem.$T($T %a.size, $T %b.size)
  %remainder = tail call $T @__isel_signed.$T($T %size, $T %a)
  ret $T %remainder
}

define dso_local $T @__isel_shl.$T($T %a, $T %amount) nounwind {
entry:
  %count = and $T %amount, $T_LAST
  br label %test
test:
  %value = phi $T [ %a, %entry ], [ %value.next, %step ]
  %left = phi $T [ %count, %entry ], [ %left.next, %step ]
  %is.done = icmp eq $T %left, 0
  br i1 %is.done, label %done, label %step
step:
  %value.next = add $T %value, %value
  %left.next = sub $T %left, 1
  br label %test
done:
  ret $T %value
}

; It takes the bits that stay from the top, so it needs no shift to the right.
define dso_local $T @__isel_srl.$T($T %a, $T %amount) nounwind {
entry:
  %count = and $T %amount, $T_LAST
  br label %step
step:
  %value = phi $T [ 0, %entry ], [ %value.next, %step ]
  %bits = phi $T [ %a, %entry ], [ %bits.next, %step ]
  %index = phi $T [ %count, %entry ], [ %index.next, %step ]
  %top = icmp slt $T %bits, 0
  %top.bit = zext i1 %top to $T
  %doubled = add $T %value, %value
  %value.next = or $T %doubled, %top.bit
  %bits.next = add $T %bits, %bits
  %index.next = add $T %index, 1
  %is.done = icmp eq $T %index, $T_LAST
  br i1 %is.done, label %done, label %step
done:
  ret $T %value.next
}

define dso_local $T @__isel_sra.$T($T %a, $T %amount) nounwind {
entry:
  %is.negative = icmp slt $T %a, 0
  br i1 %is.negative, label %negative, label %positive
negative:
  %inverse = xor $T %a, -1
  %shifted = call $T @__isel_srl.$T($T %inverse, $T %amount)
  %result = xor $T %shifted, -1
  ret $T %result
positive:
  %plain = tail call $T @__isel_srl.$T($T %a, $T %amount)
  ret $T %plain
}
