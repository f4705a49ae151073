; Arguments in registers and in memory, tail calls and unnamed arguments.
; OUTPUTS: x86_64 i686 armv7 aarch64 riscv64 dsp riscv32+m+a+c

declare i32 @many(i32, i32, i32, i32, i32, i32, i32, i32, i32, double)
declare i32 @one(i32)
declare void @record(ptr byval([5 x i32]))
declare i32 @printf(ptr, ...)

define i32 @spills_over(i32 %a) nounwind {
  %r = call i32 @many(i32 %a, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, double 1.0)
  ret i32 %r
}

define i32 @tail(i32 %a, i32 %b) nounwind {
  %r = tail call i32 @one(i32 %b)
  ret i32 %r
}

define i32 @indirect(ptr %f, i32 %a) nounwind {
  %x = call i32 %f(i32 %a)
  %r = add i32 %x, %a
  ret i32 %r
}

define i32 @variadic(ptr %p, double %a) nounwind {
  %r = call i32 (ptr, ...) @printf(ptr %p, double %a)
  ret i32 %r
}

define i64 @reads_unnamed(i32 %a, ...) nounwind {
  %list = alloca [3 x ptr], align 8
  call void @llvm.va_start.p0(ptr %list)
  %r = va_arg ptr %list, i64
  ret i64 %r
}

define half @half(half %a, half %b) nounwind {
  ret half %b
}
