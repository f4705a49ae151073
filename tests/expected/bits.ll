; Shifts, masks, counts and extensions.
; OUTPUTS: x86_64 i686 armv7 aarch64 riscv64 dsp nvptx64 x86_64+popcnt+lzcnt+bmi+bmi2 riscv32+m+a+c

define i32 @masked_shift(i32 %a, i32 %b) nounwind {
  %n = and i32 %b, 31
  %r = shl i32 %a, %n
  ret i32 %r
}

define i32 @rotate(i32 %a) nounwind {
  %r = call i32 @llvm.fshl.i32(i32 %a, i32 %a, i32 5)
  ret i32 %r
}

define i32 @field(i32 %a) nounwind {
  %s = lshr i32 %a, 4
  %r = and i32 %s, 255
  ret i32 %r
}

define i32 @and_not(i32 %a, i32 %b) nounwind {
  %n = xor i32 %b, -1
  %r = and i32 %a, %n
  ret i32 %r
}

define i32 @leading_zeros(i32 %a) nounwind {
  %r = call i32 @llvm.ctlz.i32(i32 %a, i1 false)
  ret i32 %r
}

define i32 @ones(i32 %a) nounwind {
  %r = call i32 @llvm.ctpop.i32(i32 %a)
  ret i32 %r
}

define i32 @swap(i32 %a) nounwind {
  %r = call i32 @llvm.bswap.i32(i32 %a)
  ret i32 %r
}

define i32 @extend(i32 %a) nounwind {
  %t = trunc i32 %a to i8
  %r = sext i8 %t to i32
  ret i32 %r
}
