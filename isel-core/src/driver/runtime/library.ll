define dso_local ptr @__isel_copy(ptr %to, ptr %from, $SIZE %size) nounwind {
entry:
  br label %test
test:
  %index = phi $SIZE [ 0, %entry ], [ %next, %copy ]
  %is.done = icmp eq $SIZE %index, %size
  br i1 %is.done, label %done, label %copy
copy:
  %source = getelementptr i8, ptr %from, $SIZE %index
  %place = getelementptr i8, ptr %to, $SIZE %index
  %byte = load i8, ptr %source
  store i8 %byte, ptr %place
  %next = add $SIZE %index, 1
  br label %test
done:
  ret ptr %to
}

define dso_local ptr @__isel_fill(ptr %to, i8 %byte, $SIZE %size) nounwind {
entry:
  br label %test
test:
  %index = phi $SIZE [ 0, %entry ], [ %next, %fill ]
  %is.done = icmp eq $SIZE %index, %size
  br i1 %is.done, label %done, label %fill
fill:
  %place = getelementptr i8, ptr %to, $SIZE %index
  store i8 %byte, ptr %place
  %next = add $SIZE %index, 1
  br label %test
done:
  ret ptr %to
}

define dso_local ptr @memcpy(ptr %to, ptr %from, $SIZE %size) nounwind {
  %same = tail call ptr @__isel_copy(ptr %to, ptr %from, $SIZE %size)
  ret ptr %same
}

define dso_local ptr @memset(ptr %to, $INT signext %value, $SIZE %size) nounwind {
  %byte = trunc $INT %value to i8
  %same = tail call ptr @__isel_fill(ptr %to, i8 %byte, $SIZE %size)
  ret ptr %same
}

define dso_local ptr @memmove(ptr %to, ptr %from, $SIZE %size) nounwind {
entry:
  %is.down = icmp ule ptr %to, %from
  br i1 %is.down, label %forwards, label %test
forwards:
  %same = tail call ptr @__isel_copy(ptr %to, ptr %from, $SIZE %size)
  ret ptr %same
test:
  %left = phi $SIZE [ %size, %entry ], [ %index, %copy ]
  %is.done = icmp eq $SIZE %left, 0
  br i1 %is.done, label %done, label %copy
copy:
  %index = sub $SIZE %left, 1
  %source = getelementptr i8, ptr %from, $SIZE %index
  %place = getelementptr i8, ptr %to, $SIZE %index
  %byte = load i8, ptr %source
  store i8 %byte, ptr %place
  br label %test
done:
  ret ptr %to
}

define dso_local signext $INT @memcmp(ptr %a, ptr %b, $SIZE %size) nounwind {
entry:
  br label %test
test:
  %index = phi $SIZE [ 0, %entry ], [ %next, %compare ]
  %is.done = icmp eq $SIZE %index, %size
  br i1 %is.done, label %equal, label %compare
compare:
  %a.place = getelementptr i8, ptr %a, $SIZE %index
  %b.place = getelementptr i8, ptr %b, $SIZE %index
  %a.byte = load i8, ptr %a.place
  %b.byte = load i8, ptr %b.place
  %next = add $SIZE %index, 1
  %is.same = icmp eq i8 %a.byte, %b.byte
  br i1 %is.same, label %test, label %differ
differ:
  %a.value = zext i8 %a.byte to $INT
  %b.value = zext i8 %b.byte to $INT
  %difference = sub $INT %a.value, %b.value
  ret $INT %difference
equal:
  ret $INT 0
}

define dso_local signext $INT @bcmp(ptr %a, ptr %b, $SIZE %size) nounwind {
  %difference = tail call signext $INT @memcmp(ptr %a, ptr %b, $SIZE %size)
  ret $INT %difference
}

define dso_local $SIZE @strlen(ptr %text) nounwind {
entry:
  br label %test
test:
  %index = phi $SIZE [ 0, %entry ], [ %next, %test ]
  %place = getelementptr i8, ptr %text, $SIZE %index
  %byte = load i8, ptr %place
  %next = add $SIZE %index, 1
  %is.end = icmp eq i8 %byte, 0
  br i1 %is.end, label %done, label %test
done:
  ret $SIZE %index
}

; The simulator prints the byte. A program for a machine defines its own.
define dso_local signext $INT @putchar($INT signext %letter) nounwind {
  %byte = trunc $INT %letter to i8
  store volatile i8 %byte, ptr @$CONSOLE
  %written = zext i8 %byte to $INT
  ret $INT %written
}

define dso_local signext $INT @puts(ptr %text) nounwind {
entry:
  br label %test
test:
  %place = phi ptr [ %text, %entry ], [ %next, %print ]
  %byte = load i8, ptr %place
  %is.end = icmp eq i8 %byte, 0
  br i1 %is.end, label %done, label %print
print:
  %letter = zext i8 %byte to $INT
  call $INT @putchar($INT signext %letter)
  %next = getelementptr i8, ptr %place, $SIZE 1
  br label %test
done:
  call $INT @putchar($INT signext 10)
  ret $INT 0
}

define dso_local $T @__isel_va_arg.$T(ptr %list) nounwind {
  %value = va_arg ptr %list, $T
  ret $T %value
}
