; Division by a variable and by constants.
; OUTPUTS: x86_64 i686 armv7 aarch64 riscv64 dsp nvptx64 armv7+hwdiv-arm riscv32+m+a+c

define i32 @signed(i32 %a, i32 %b) nounwind {
  %r = sdiv i32 %a, %b
  ret i32 %r
}

define i32 @unsigned_remainder(i32 %a, i32 %b) nounwind {
  %r = urem i32 %a, %b
  ret i32 %r
}

define i32 @both(i32 %a, i32 %b) nounwind {
  %q = sdiv i32 %a, %b
  %m = srem i32 %a, %b
  %r = xor i32 %q, %m
  ret i32 %r
}

define i64 @wide(i64 %a, i64 %b) nounwind {
  %r = udiv i64 %a, %b
  ret i64 %r
}

define i32 @by_seven(i32 %a) nounwind {
  %r = udiv i32 %a, 7
  ret i32 %r
}

define i32 @by_eight(i32 %a) nounwind {
  %r = sdiv i32 %a, 8
  ret i32 %r
}
