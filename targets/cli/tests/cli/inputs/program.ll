; Uses the C library's functions and data, as if it were linked with them.

@early_text = private unnamed_addr constant [6 x i8] c"early\00"
@late_text = private unnamed_addr constant [5 x i8] c"late\00"
@exit_text = private unnamed_addr constant [8 x i8] c"at exit\00"
@end_text = private unnamed_addr constant [4 x i8] c"end\00"
@error_text = private unnamed_addr constant [11 x i8] c"to stderr\0A\00"
@format = private unnamed_addr constant [12 x i8] c"%s %.1f %d\0A\00"
@stderr = external dso_local global ptr
@print = global ptr @puts
@count = common global i32 0

@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 65535, ptr @late, ptr null },
  { i32, ptr, ptr } { i32 101, ptr @early, ptr null }]
@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 65535, ptr @end, ptr null }]

declare dso_local i32 @puts(ptr)
declare i32 @fputs(ptr, ptr)
declare i32 @printf(ptr, ...)
declare i32 @atexit(ptr)
declare double @cbrt(double)
declare extern_weak void @nowhere()

define internal void @early() {
  call i32 @puts(ptr @early_text)
  ret void
}

define internal void @late() {
  %print = load ptr, ptr @print
  call i32 %print(ptr @late_text)
  ret void
}

define internal void @leaving() {
  call i32 @puts(ptr @exit_text)
  ret void
}

define internal void @end() {
  tail call i32 @puts(ptr @end_text)
  ret void
}

define i32 @main(i32 %argc, ptr %argv) {
  store volatile i32 %argc, ptr @count
  call i32 @atexit(ptr @leaving)
  %stream = load ptr, ptr @stderr
  call i32 @fputs(ptr @error_text, ptr %stream)
  %place = getelementptr ptr, ptr %argv, i32 2
  %word = load ptr, ptr %place
  %root = call double @cbrt(double 27.0)
  %exists = icmp ne ptr @nowhere, null
  %flag = zext i1 %exists to i32
  call i32 (ptr, ...) @printf(ptr @format, ptr %word, double %root, i32 %flag)
  %status = load volatile i32, ptr @count
  ret i32 %status
}
