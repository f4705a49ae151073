; A handler keeps every register that it changes, and all that a callee may.
; OUTPUTS: riscv32+m+a+c

@ticks = dso_local global i32 0
declare void @work()

define void @count() nounwind "interrupt"="machine" {
  %old = load volatile i32, ptr @ticks
  %new = add i32 %old, 1
  store volatile i32 %new, ptr @ticks
  ret void
}

define void @delegate() nounwind "interrupt"="supervisor" {
  call void @work()
  ret void
}
