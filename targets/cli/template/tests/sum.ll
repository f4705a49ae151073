@numbers = global [4 x i32] [i32 3, i32 9, i32 10, i32 20]

define i32 @sum(ptr %values, i32 %count) {
entry:
  br label %loop
loop:
  %index = phi i32 [ 0, %entry ], [ %next, %loop ]
  %before = phi i32 [ 0, %entry ], [ %total, %loop ]
  %address = getelementptr i32, ptr %values, i32 %index
  %value = load i32, ptr %address
  %total = add i32 %before, %value
  %next = add i32 %index, 1
  %more = icmp ult i32 %next, %count
  br i1 %more, label %loop, label %done
done:
  ret i32 %total
}

define i32 @main() {
  %total = call i32 @sum(ptr @numbers, i32 4)
  ret i32 %total
}
