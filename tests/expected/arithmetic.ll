; Integer operations, immediates and the folds between them.
; OUTPUTS: x86_64 i686 armv7 aarch64 riscv64 dsp nvptx64 riscv64+zba+zbb+zbs+zicond+c riscv32+m+a+c

define i32 @add_immediate(i32 %a) nounwind {
  %r = add i32 %a, 100
  ret i32 %r
}

define i64 @scaled_sum(i64 %a, i64 %b) nounwind {
  %s = shl i64 %b, 2
  %r = add i64 %a, %s
  ret i64 %r
}

define i32 @multiply_add(i32 %a, i32 %b) nounwind {
  %p = mul i32 %a, %b
  %r = add i32 %p, %a
  ret i32 %r
}

define i32 @times_nine(i32 %a) nounwind {
  %r = mul i32 %a, 9
  ret i32 %r
}

define i32 @negate(i32 %a) nounwind {
  %r = sub i32 0, %a
  ret i32 %r
}

define i64 @large_constant() nounwind {
  ret i64 81985529216486895
}

define i32 @nothing(i32 %a) nounwind {
  %x = add i32 %a, 0
  %y = mul i32 %x, 1
  %r = and i32 %y, -1
  ret i32 %r
}

define i32 @high_product(i32 %a, i32 %b) nounwind {
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %p = mul i64 %x, %y
  %h = lshr i64 %p, 32
  %r = trunc i64 %h to i32
  ret i32 %r
}

define i128 @carry(i128 %a, i128 %b) nounwind {
  %r = add i128 %a, %b
  ret i128 %r
}

define i1 @overflows(i32 %a, i32 %b) nounwind {
  %s = call {i32, i1} @llvm.sadd.with.overflow.i32(i32 %a, i32 %b)
  %r = extractvalue {i32, i1} %s, 1
  ret i1 %r
}
