; Data, sections and the ways to reach a symbol.
; OUTPUTS: x86_64 i686 armv7 aarch64 riscv64

$shared = comdat any
@outside = external global i32
@inside = internal global i32 7
@zeros = dso_local global [100 x i16] zeroinitializer
@tentative = common global i64 0
@text = private unnamed_addr constant [3 x i8] c"hi\00"
@table = constant [2 x ptr] [ptr @text, ptr getelementptr (i8, ptr @zeros, i32 4)]
@shared = linkonce_odr hidden global i32 1, comdat
@other_name = alias i32, ptr @inside
@own = thread_local global i32 0
@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 101, ptr @clear, ptr null}]

define i32 @both() nounwind {
  %x = load i32, ptr @outside
  %y = load i32, ptr @inside
  %r = add i32 %x, %y
  ret i32 %r
}

define void @clear() nounwind {
  store i16 0, ptr @zeros
  ret void
}

define i32 @per_thread() nounwind {
  %p = call ptr @llvm.threadlocal.address.p0(ptr @own)
  %r = load i32, ptr %p
  ret i32 %r
}

; Only the first is at a multiple of its size, whatever the loads say.
@packed = internal global [24 x i8] zeroinitializer, align 8
define i64 @odd_places() nounwind {
  %a = load i64, ptr getelementptr (i8, ptr @packed, i32 8), align 8
  %b = load i64, ptr getelementptr (i8, ptr @packed, i32 3), align 8
  %sum = add i64 %a, %b
  ret i64 %sum
}
