; Blocks that end alike share that end, and so do equal failures of an assertion.
; OUTPUTS: x86_64 riscv64+c

declare void @fail(ptr, i64, i64, i64, i64) noreturn
@text = private constant [2 x i8] c"x\00"

define void @ends(i32 signext %kind, ptr %p, ptr %q) nounwind {
  switch i32 %kind, label %done [ i32 1, label %one
                                  i32 9, label %nine ]
one:
  store volatile i64 1, ptr %p
  store volatile i64 0, ptr %q
  store volatile ptr %p, ptr %q
  br label %done
nine:
  store volatile i64 9, ptr %p
  store volatile i64 0, ptr %q
  store volatile ptr %p, ptr %q
  br label %done
done:
  store volatile ptr %q, ptr %p
  ret void
}

define void @assertions(i1 zeroext %a, i1 zeroext %b) nounwind {
  br i1 %a, label %next, label %first
first:
  call void @fail(ptr @text, i64 1, i64 2, i64 3, i64 4)
  unreachable
next:
  br i1 %b, label %done, label %second
second:
  call void @fail(ptr @text, i64 1, i64 2, i64 3, i64 4)
  unreachable
done:
  ret void
}
