; IEEE 754, rounded to nearest. A finite number is taken apart into a significand, whose top bit stands
; for 1, and a biased exponent. A bit that is shifted out sets the lowest one, which then rounds rightly.
define dso_local $T @__isel_jam.$T($T %bits, i32 %count) nounwind {
entry:
  %is.all = icmp uge i32 %count, $T_BITS
  br i1 %is.all, label %all, label %some
all:
  %is.any = icmp ne $T %bits, 0
  %any = zext i1 %is.any to $T
  ret $T %any
some:
  %amount = $FROM_COUNT i32 %count to $T
  %kept = lshr $T %bits, %amount
  %back = shl $T %kept, %amount
  %is.lost = icmp ne $T %back, %bits
  %lost = zext i1 %is.lost to $T
  %result = or $T %kept, %lost
  ret $T %result
}

; Shifts a number up until its top bit is set, and takes as much from the exponent.
define dso_local $T @__isel_normalize.$T($T %bits, ptr %exponent) nounwind {
  %nonzero = or $T %bits, 1
  %zeros = call $T @llvm.ctlz.$T($T %nonzero, i1 true)
  %count = $TO_COUNT $T %zeros to i32
  %before = load i32, ptr %exponent
  %after = sub i32 %before, %count
  store i32 %after, ptr %exponent
  %result = shl $T %bits, %zeros
  ret $T %result
}

; Gives the significand of a magnitude, and stores its exponent.
define dso_local $T_INT @__isel_unpack.$T($T_INT %size, ptr %exponent) nounwind {
entry:
  %field = lshr $T_INT %size, $T_FRACTION
  %fraction = shl $T_INT %size, $T_GUARD
  %is.subnormal = icmp eq $T_INT %field, 0
  br i1 %is.subnormal, label %subnormal, label %normal
normal:
  %number = $TO_COUNT $T_INT %field to i32
  store i32 %number, ptr %exponent
  %significand = or $T_INT %fraction, $T_SIGN
  ret $T_INT %significand
subnormal:
  store i32 1, ptr %exponent
  %shifted = call $T_INT @__isel_normalize.$T_INT($T_INT %fraction, ptr %exponent)
  ret $T_INT %shifted
}

; The float nearest to any significand and exponent, with the top bit of the first argument.
define dso_local $T @__isel_pack.$T($T_INT %signed, i32 %given, $T_INT %bits) nounwind {
entry:
  %place = alloca i32
  store i32 %given, ptr %place
  %significand = call $T_INT @__isel_normalize.$T_INT($T_INT %bits, ptr %place)
  %exponent = load i32, ptr %place
  %is.zero = icmp eq $T_INT %bits, 0
  br i1 %is.zero, label %done, label %range
range:
  %is.huge = icmp sge i32 %exponent, $T_REST
  br i1 %is.huge, label %done, label %round
round:
  %is.tiny = icmp slt i32 %exponent, 1
  %least = select i1 %is.tiny, i32 1, i32 %exponent
  %shortfall = sub i32 %least, %exponent
  %aligned = call $T_INT @__isel_jam.$T_INT($T_INT %significand, i32 %shortfall)
  %kept = lshr $T_INT %aligned, $T_GUARD
  %rest = and $T_INT %aligned, $T_REST
  %odd = and $T_INT %kept, 1
  %weight = add $T_INT %rest, %odd
  %is.up = icmp ugt $T_INT %weight, $T_HALF
  %up = zext i1 %is.up to $T_INT
  %below = sub i32 %least, 1
  %field = $FROM_COUNT i32 %below to $T_INT
  %high = shl $T_INT %field, $T_FRACTION
  %truncated = add $T_INT %high, %kept
  %rounded = add $T_INT %truncated, %up
  br label %done
done:
  %size = phi $T_INT [ 0, %entry ], [ $T_INFINITY, %range ], [ %rounded, %round ]
  %sign = and $T_INT %signed, $T_SIGN
  %whole = or $T_INT %sign, %size
  %result = bitcast $T_INT %whole to $T
  ret $T %result
}

define dso_local $T @__isel_fadd.$T($T %x, $T %y) nounwind {
entry:
  %a.place = alloca i32
  %b.place = alloca i32
  %x.bits = bitcast $T %x to $T_INT
  %y.bits = bitcast $T %y to $T_INT
  %x.size = and $T_INT %x.bits, $T_MAGNITUDE
  %y.size = and $T_INT %y.bits, $T_MAGNITUDE
  %is.swapped = icmp ult $T_INT %x.size, %y.size
  %a = select i1 %is.swapped, $T_INT %y.bits, $T_INT %x.bits
  %b = select i1 %is.swapped, $T_INT %x.bits, $T_INT %y.bits
  %a.size = and $T_INT %a, $T_MAGNITUDE
  %b.size = and $T_INT %b, $T_MAGNITUDE
  %difference = xor $T_INT %a, %b
  %cancels = icmp eq $T_INT %difference, $T_SIGN
  %is.special = icmp uge $T_INT %a.size, $T_INFINITY
  br i1 %is.special, label %special, label %finite
special:
  %is.nan = icmp ugt $T_INT %a.size, $T_INFINITY
  %is.invalid = or i1 %is.nan, %cancels
  %quiet = or $T_INT %a, $T_QUIET
  %edge = select i1 %is.invalid, $T_INT %quiet, $T_INT %a
  %edge.float = bitcast $T_INT %edge to $T
  ret $T %edge.float
finite:
  %a.whole = call $T_INT @__isel_unpack.$T($T_INT %a.size, ptr %a.place)
  %b.whole = call $T_INT @__isel_unpack.$T($T_INT %b.size, ptr %b.place)
  %a.exponent = load i32, ptr %a.place
  %b.exponent = load i32, ptr %b.place
  %exponent = add i32 %a.exponent, 1
  %gap = sub i32 %exponent, %b.exponent
  %a.part = lshr $T_INT %a.whole, 1
  %b.part = call $T_INT @__isel_jam.$T_INT($T_INT %b.whole, i32 %gap)
  %b.signed = call $T_INT @__isel_signed.$T_INT($T_INT %b.part, $T_INT %difference)
  %sum = add $T_INT %a.part, %b.signed
  %sign = select i1 %cancels, $T_INT 0, $T_INT %a
  %result = call $T @__isel_pack.$T($T_INT %sign, i32 %exponent, $T_INT %sum)
  ret $T %result
}

define dso_local $T @__isel_fsub.$T($T %x, $T %y) nounwind {
  %bits = bitcast $T %y to $T_INT
  %flipped = xor $T_INT %bits, $T_SIGN
  %negated = bitcast $T_INT %flipped to $T
  %result = tail call $T @__isel_fadd.$T($T %x, $T %negated)
  ret $T %result
}

define dso_local $T @__isel_fmul.$T($T %x, $T %y) nounwind {
entry:
  %a.place = alloca i32
  %b.place = alloca i32
  %a = bitcast $T %x to $T_INT
  %b = bitcast $T %y to $T_INT
  %signed = xor $T_INT %a, %b
  %a.size = and $T_INT %a, $T_MAGNITUDE
  %b.size = and $T_INT %b, $T_MAGNITUDE
  %larger = call $T_INT @llvm.umax.$T_INT($T_INT %a.size, $T_INT %b.size)
  %is.special = icmp uge $T_INT %larger, $T_INFINITY
  br i1 %is.special, label %special, label %finite
special:
  %smaller = call $T_INT @llvm.umin.$T_INT($T_INT %a.size, $T_INT %b.size)
  %is.nan = icmp ugt $T_INT %larger, $T_INFINITY
  %has.zero = icmp eq $T_INT %smaller, 0
  %is.invalid = or i1 %is.nan, %has.zero
  %quiet = or $T_INT %larger, $T_QUIET
  %size = select i1 %is.invalid, $T_INT %quiet, $T_INT %larger
  %sign = and $T_INT %signed, $T_SIGN
  %edge = or $T_INT %sign, %size
  %edge.float = bitcast $T_INT %edge to $T
  ret $T %edge.float
finite:
  %a.whole = call $T_INT @__isel_unpack.$T($T_INT %a.size, ptr %a.place)
  %b.whole = call $T_INT @__isel_unpack.$T($T_INT %b.size, ptr %b.place)
  %term = lshr $T_INT %a.whole, 1
  %digits = lshr $T_INT %b.whole, $T_GUARD
  br label %step
step:
  %sum = phi $T_INT [ 0, %finite ], [ %sum.next, %step ]
  %bits = phi $T_INT [ %digits, %finite ], [ %bits.next, %step ]
  %halved = lshr $T_INT %sum, 1
  %lost = and $T_INT %sum, 1
  %jammed = or $T_INT %halved, %lost
  %bit = and $T_INT %bits, 1
  %mask = sub $T_INT 0, %bit
  %part = and $T_INT %term, %mask
  %sum.next = add $T_INT %jammed, %part
  %bits.next = lshr $T_INT %bits, 1
  %is.done = icmp eq $T_INT %bits.next, 0
  br i1 %is.done, label %done, label %step
done:
  %a.exponent = load i32, ptr %a.place
  %b.exponent = load i32, ptr %b.place
  %both = add i32 %a.exponent, %b.exponent
  %unbiased = sub i32 %both, $T_BIAS
  %exponent = add i32 %unbiased, 1
  %result = call $T @__isel_pack.$T($T_INT %signed, i32 %exponent, $T_INT %sum.next)
  ret $T %result
}

define dso_local $T @__isel_fdiv.$T($T %x, $T %y) nounwind {
entry:
  %a.place = alloca i32
  %b.place = alloca i32
  %a = bitcast $T %x to $T_INT
  %b = bitcast $T %y to $T_INT
  %signed = xor $T_INT %a, %b
  %a.size = and $T_INT %a, $T_MAGNITUDE
  %b.size = and $T_INT %b, $T_MAGNITUDE
  %larger = call $T_INT @llvm.umax.$T_INT($T_INT %a.size, $T_INT %b.size)
  %is.large = icmp uge $T_INT %larger, $T_INFINITY
  %is.by.zero = icmp eq $T_INT %b.size, 0
  %is.special = or i1 %is.large, %is.by.zero
  br i1 %is.special, label %special, label %finite
special:
  %is.nan = icmp ugt $T_INT %larger, $T_INFINITY
  %is.same = icmp eq $T_INT %a.size, %b.size
  %is.invalid = or i1 %is.nan, %is.same
  %quiet = or $T_INT %larger, $T_NAN
  %is.small = icmp ult $T_INT %a.size, %b.size
  %limit = select i1 %is.small, $T_INT 0, $T_INT $T_INFINITY
  %size = select i1 %is.invalid, $T_INT %quiet, $T_INT %limit
  %sign = and $T_INT %signed, $T_SIGN
  %edge = or $T_INT %sign, %size
  %edge.float = bitcast $T_INT %edge to $T
  ret $T %edge.float
finite:
  %a.whole = call $T_INT @__isel_unpack.$T($T_INT %a.size, ptr %a.place)
  %b.whole = call $T_INT @__isel_unpack.$T($T_INT %b.size, ptr %b.place)
  %dividend = lshr $T_INT %a.whole, 1
  %divisor = lshr $T_INT %b.whole, 1
  br label %step
step:
  %left = phi $INT [ $T_BITS, %finite ], [ %left.next, %step ]
  %rest = phi $T_INT [ %dividend, %finite ], [ %rest.next, %step ]
  %digits = phi $T_INT [ 0, %finite ], [ %digits.next, %step ]
  %fits = icmp uge $T_INT %rest, %divisor
  %less = sub $T_INT %rest, %divisor
  %kept = select i1 %fits, $T_INT %less, $T_INT %rest
  %rest.next = add $T_INT %kept, %kept
  %digit = zext i1 %fits to $T_INT
  %shifted = add $T_INT %digits, %digits
  %digits.next = or $T_INT %shifted, %digit
  %left.next = sub $INT %left, 1
  %is.done = icmp eq $INT %left.next, 0
  br i1 %is.done, label %done, label %step
done:
  %is.inexact = icmp ne $T_INT %kept, 0
  %inexact = zext i1 %is.inexact to $T_INT
  %quotient = or $T_INT %digits.next, %inexact
  %a.exponent = load i32, ptr %a.place
  %b.exponent = load i32, ptr %b.place
  %unbiased = sub i32 %a.exponent, %b.exponent
  %exponent = add i32 %unbiased, $T_BIAS
  %result = call $T @__isel_pack.$T($T_INT %signed, i32 %exponent, $T_INT %quotient)
  ret $T %result
}

; 1 if they are equal, 2 if the first is greater, 4 if it is less, and 8 if either is a NaN.
define dso_local i32 @__isel_order.$T($T %x, $T %y) nounwind {
  %a = bitcast $T %x to $T_INT
  %b = bitcast $T %y to $T_INT
  %a.size = and $T_INT %a, $T_MAGNITUDE
  %b.size = and $T_INT %b, $T_MAGNITUDE
  %larger = call $T_INT @llvm.umax.$T_INT($T_INT %a.size, $T_INT %b.size)
  %is.nan = icmp ugt $T_INT %larger, $T_INFINITY
  %a.key = call $T_INT @__isel_signed.$T_INT($T_INT %a.size, $T_INT %a)
  %b.key = call $T_INT @__isel_signed.$T_INT($T_INT %b.size, $T_INT %b)
  %is.equal = icmp eq $T_INT %a.key, %b.key
  %is.less = icmp slt $T_INT %a.key, %b.key
  %unequal = select i1 %is.less, i32 4, i32 2
  %ordered = select i1 %is.equal, i32 1, i32 %unequal
  %order = select i1 %is.nan, i32 8, i32 %ordered
  ret i32 %order
}

; Moves the top bits of one integer to the top of another.
define dso_local $U @__isel_align.$T.$U($T %bits) nounwind {
  %wide = $WIDEN $T %bits to $WIDE
  %high = shl $WIDE %wide, $T_SPARE
  %low = call $WIDE @__isel_jam.$WIDE($WIDE %high, i32 $U_SPARE)
  %result = $NARROW $WIDE %low to $U
  ret $U %result
}

define dso_local $U @__isel_convert.$T.$U($T %x) nounwind {
entry:
  %place = alloca i32
  %a = bitcast $T %x to $T_INT
  %size = and $T_INT %a, $T_MAGNITUDE
  %is.negative = icmp slt $T_INT %a, 0
  %sign = select i1 %is.negative, $U_INT $U_SIGN, $U_INT 0
  %whole = call $T_INT @__isel_unpack.$T($T_INT %size, ptr %place)
  %significand = call $U_INT @__isel_align.$T_INT.$U_INT($T_INT %whole)
  %is.special = icmp uge $T_INT %size, $T_INFINITY
  br i1 %is.special, label %special, label %finite
special:
  %payload = lshr $U_INT %significand, $U_GUARD
  %nan = or $U_INT %payload, $U_NAN
  %is.nan = icmp ugt $T_INT %size, $T_INFINITY
  %edge.size = select i1 %is.nan, $U_INT %nan, $U_INT $U_INFINITY
  %edge = or $U_INT %sign, %edge.size
  %edge.float = bitcast $U_INT %edge to $U
  ret $U %edge.float
finite:
  %own = load i32, ptr %place
  %unbiased = sub i32 %own, $T_BIAS
  %exponent = add i32 %unbiased, $U_BIAS
  %result = call $U @__isel_pack.$U($U_INT %sign, i32 %exponent, $U_INT %significand)
  ret $U %result
}

define dso_local $U @__isel_uint_to_fp.$T.$U($T %number) nounwind {
  %place = alloca i32
  %exponent.top = add i32 $U_BIAS, $T_LAST
  store i32 %exponent.top, ptr %place
  %whole = call $T @__isel_normalize.$T($T %number, ptr %place)
  %significand = call $U_INT @__isel_align.$T.$U_INT($T %whole)
  %exponent = load i32, ptr %place
  %result = call $U @__isel_pack.$U($U_INT 0, i32 %exponent, $U_INT %significand)
  ret $U %result
}

define dso_local $U @__isel_sint_to_fp.$T.$U($T %number) nounwind {
  %size = call $T @__isel_signed.$T($T %number, $T %number)
  %positive = call $U @__isel_uint_to_fp.$T.$U($T %size)
  %bits = bitcast $U %positive to $U_INT
  %is.negative = icmp slt $T %number, 0
  %sign = select i1 %is.negative, $U_INT $U_SIGN, $U_INT 0
  %whole = or $U_INT %sign, %bits
  %result = bitcast $U_INT %whole to $U
  ret $U %result
}

; It ignores the sign. What is out of range gives any number, as in the IR.
define dso_local $U @__isel_fp_to_uint.$T.$U($T %x) nounwind {
entry:
  %place = alloca i32
  %a = bitcast $T %x to $T_INT
  %size = and $T_INT %a, $T_MAGNITUDE
  %whole = call $T_INT @__isel_unpack.$T($T_INT %size, ptr %place)
  %exponent = load i32, ptr %place
  %power = sub i32 %exponent, $T_BIAS
  %is.outside = icmp ugt i32 %power, $U_LAST
  br i1 %is.outside, label %zero, label %shift
zero:
  ret $U 0
shift:
  %wide = $WIDEN $T_INT %whole to $WIDE
  %high = shl $WIDE %wide, $T_SPARE
  %count = sub i32 $WIDE_LAST, %power
  %amount = $WIDE_FROM_COUNT i32 %count to $WIDE
  %low = lshr $WIDE %high, %amount
  %result = $NARROW $WIDE %low to $U
  ret $U %result
}

define dso_local $U @__isel_fp_to_sint.$T.$U($T %x) nounwind {
  %size = call $U @__isel_fp_to_uint.$T.$U($T %x)
  %a = bitcast $T %x to $T_INT
  %is.negative = icmp slt $T_INT %a, 0
  %negated = sub $U 0, %size
  %result = select i1 %is.negative, $U %negated, $U %size
  ret $U %result
}
