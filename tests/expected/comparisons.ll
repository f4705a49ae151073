; Comparisons as values and as conditions.
; OUTPUTS: x86_64 i686 armv7 aarch64 riscv64 dsp nvptx64 riscv32+m+a+c

define i32 @less(i32 %a, i32 %b) nounwind {
  %c = icmp slt i32 %a, %b
  %r = zext i1 %c to i32
  ret i32 %r
}

define i1 @wide_below(i64 %a, i64 %b) nounwind {
  %r = icmp ult i64 %a, %b
  ret i1 %r
}

define i32 @choose(i32 %a, i32 %b) nounwind {
  %c = icmp ugt i32 %a, 9
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i1 @has_bit(i32 %a) nounwind {
  %m = and i32 %a, 8
  %r = icmp ne i32 %m, 0
  ret i1 %r
}

define i32 @least(i32 %a, i32 %b) nounwind {
  %r = call i32 @llvm.smin.i32(i32 %a, i32 %b)
  ret i32 %r
}
