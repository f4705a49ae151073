; Until its first instructions have run, there is no stack.
define dso_local void @_start() naked nounwind {
  call void @llvm.stackrestore(ptr @__stack_top)
  call void @__isel_start()
  unreachable
}

define dso_local void @__isel_start() nounwind {
entry:
  %arguments = alloca ptr
  %data.start = ptrtoint ptr @__data_start to $SIZE
  %data.end = ptrtoint ptr @__data_end to $SIZE
  %data.size = sub $SIZE %data.end, %data.start
  call ptr @__isel_copy(ptr @__data_start, ptr @__data_load, $SIZE %data.size)
  %bss.start = ptrtoint ptr @__bss_start to $SIZE
  %bss.end = ptrtoint ptr @__bss_end to $SIZE
  %bss.size = sub $SIZE %bss.end, %bss.start
  call ptr @__isel_fill(ptr @__bss_start, i8 0, $SIZE %bss.size)
  br label %test
test:
  %place = phi ptr [ @__init_array_start, %entry ], [ %next, %construct ]
  %is.done = icmp eq ptr %place, @__init_array_end
  br i1 %is.done, label %run, label %construct
construct:
  %constructor = load ptr, ptr %place
  call void %constructor()
  %next = getelementptr ptr, ptr %place, $SIZE 1
  br label %test
run:
  store ptr null, ptr %arguments
  %status = call $INT @main($INT signext 0, ptr %arguments)
  call void @exit($INT signext %status)
  unreachable
}

define dso_local void @exit($INT signext %status) nounwind {
entry:
  br label %test
test:
  %end = phi ptr [ @__fini_array_end, %entry ], [ %place, %destroy ]
  %is.done = icmp eq ptr %end, @__fini_array_start
  br i1 %is.done, label %leave, label %destroy
destroy:
  %place = getelementptr ptr, ptr %end, $SIZE -1
  %destructor = load ptr, ptr %place
  call void %destructor()
  br label %test
leave:
  call void @_exit($INT signext %status)
  unreachable
}

; The simulator stops at the store. A machine goes round the loop.
define dso_local void @_exit($INT signext %status) nounwind {
  %byte = trunc $INT %status to i8
  store volatile i8 %byte, ptr @$EXIT_STATUS
  br label %halt
halt:
  br label %halt
}

define dso_local void @abort() nounwind {
  call void @_exit($INT signext 134)
  unreachable
}

@__exit_status = dso_local global i8 0, section ".noinit"

@__console = dso_local global i8 0, section ".noinit"
