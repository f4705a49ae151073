; An i1 in memory is a byte.
; OUTPUTS: x86_64 i686 armv7 aarch64 riscv64 dsp nvptx64 riscv32+m+a+c

define i32 @load(ptr %p) nounwind {
  %b = load i1, ptr %p
  %r = zext i1 %b to i32
  ret i32 %r
}

define i32 @load_signed(ptr %p) nounwind {
  %b = load i1, ptr %p
  %r = sext i1 %b to i32
  ret i32 %r
}

define void @store(ptr %p, i32 %a) nounwind {
  %b = icmp eq i32 %a, 0
  store i1 %b, ptr %p
  ret void
}
