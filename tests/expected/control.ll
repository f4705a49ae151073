; Loops, branches and jump tables.
; OUTPUTS: x86_64 i686 armv7 aarch64 riscv64 dsp nvptx64 riscv32+m+a+c

define i32 @sum(ptr %p, ptr %end) nounwind {
entry:
  br label %loop
loop:
  %at = phi ptr [%p, %entry], [%next, %loop]
  %sum = phi i32 [0, %entry], [%more, %loop]
  %x = load i32, ptr %at
  %more = add i32 %sum, %x
  %next = getelementptr i32, ptr %at, i32 1
  %ended = icmp eq ptr %next, %end
  br i1 %ended, label %done, label %loop
done:
  ret i32 %more
}

define void @dispatch(i32 %a, ptr %p) nounwind {
  switch i32 %a, label %done [i32 0, label %c0 i32 1, label %c1 i32 2, label %c2 i32 3, label %c3 i32 4, label %c4]
c0:
  store volatile i32 3, ptr %p
  br label %done
c1:
  store volatile i32 4, ptr %p
  br label %done
c2:
  store volatile i32 7, ptr %p
  br label %done
c3:
  store volatile i32 12, ptr %p
  br label %done
c4:
  store volatile i32 19, ptr %p
  br label %done
done:
  ret void
}
