; Locals, saved registers and their unwind rules.
; OUTPUTS: x86_64 i686 armv7 aarch64 riscv64 dsp riscv32+m+a+c

declare void @use(ptr)

define i32 @local(i32 %a) uwtable {
  %x = alloca [10 x i32]
  call void @use(ptr %x)
  ret i32 %a
}

define void @large() nounwind {
  %x = alloca [70000 x i8]
  call void @use(ptr %x)
  ret void
}

define void @aligned() nounwind {
  %x = alloca i32, align 64
  call void @use(ptr %x)
  ret void
}

define void @dynamic(i32 %n) uwtable {
  %x = alloca i8, i32 %n
  call void @use(ptr %x)
  ret void
}

define void @protected() nounwind sspstrong {
  %x = alloca [16 x i8]
  call void @use(ptr %x)
  ret void
}
