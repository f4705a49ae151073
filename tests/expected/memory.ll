; Addressing modes, extending loads and folded accesses.
; OUTPUTS: x86_64 i686 armv7 aarch64 riscv64 dsp nvptx64 riscv32+m+a+c

define i32 @indexed(ptr %p, i32 %i) nounwind {
  %at = getelementptr {i32, i32}, ptr %p, i32 %i, i32 1
  %r = load i32, ptr %at
  ret i32 %r
}

define i32 @extending(ptr %p) nounwind {
  %x = load i16, ptr %p
  %r = sext i16 %x to i32
  ret i32 %r
}

define void @increment(ptr %p) nounwind {
  %x = load i32, ptr %p
  %y = add i32 %x, 1
  store i32 %y, ptr %p
  ret void
}

define i32 @volatile_stays(ptr %p, i32 %a) nounwind {
  %x = load volatile i32, ptr %p
  %r = add i32 %x, %a
  ret i32 %r
}

define i32 @unaligned(ptr %p) nounwind {
  %r = load i32, ptr %p, align 1
  ret i32 %r
}

define void @copy(ptr %to, ptr %from) nounwind {
  call void @llvm.memcpy.p0.p0.i32(ptr align 8 %to, ptr align 8 %from, i32 16, i1 false)
  ret void
}
