; Every kind of symbol and of data. symbols.c checks them.

$shared = comdat any

@number = global i32 7
@zeros = global [1000 x i64] zeroinitializer, align 64
@tentative = common global i32 0, align 4
@overridden = weak global i32 1
@concealed = hidden global i16 -2
@absent = extern_weak global i32
@per_thread = thread_local global i32 5
@per_thread_zero = thread_local global i32 0
@placed = global i32 9, section "odd_ones"
@BB0_1 = private unnamed_addr constant [9 x i8] c"a\22b\5C\0A\FF1\09\00"
@0 = private unnamed_addr constant [4 x i32] [i32 1, i32 -1, i32 0, i32 4]
@pointers = constant { ptr, i8, ptr } { ptr @BB0_1, i8 3, ptr getelementptr (i32, ptr @0, i32 3) }
@distances = hidden constant [2 x i32] [
  i32 0,
  i32 trunc (i64 sub (i64 ptrtoint (ptr @BB0_1 to i64), i64 ptrtoint (ptr @distances to i64)) to i32)]
@labels = internal constant [2 x ptr] [ptr blockaddress(@jump, %one), ptr blockaddress(@jump, %two)]
@second_zero = alias i64, getelementptr (i64, ptr @zeros, i32 1)
@also_shared = alias i32 (i32), ptr @shared
@order = global i32 0

@llvm.global_ctors = appending global [3 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 65535, ptr @third, ptr null },
  { i32, ptr, ptr } { i32 1000, ptr @second, ptr null },
  { i32, ptr, ptr } { i32 200, ptr @first, ptr null }]

define private void @note(i32 %digit) {
  %old = load i32, ptr @order
  %shifted = mul i32 %old, 10
  %new = add i32 %shifted, %digit
  store i32 %new, ptr @order
  ret void
}

define internal void @first() {
  call void @note(i32 1)
  ret void
}

define internal void @second() {
  call void @note(i32 2)
  ret void
}

define internal void @third() {
  call void @note(i32 3)
  ret void
}

define i32 @jump(i32 %which) {
  %place = getelementptr ptr, ptr @labels, i32 %which
  %label = load ptr, ptr %place
  indirectbr ptr %label, [label %one, label %two]
one:
  %number = load i32, ptr @overridden
  ret i32 %number
two:
  %narrow = load i16, ptr @concealed
  %wide = sext i16 %narrow to i32
  ret i32 %wide
}

define i32 @thread_sum() {
  %a = load i32, ptr @per_thread
  %b = load i32, ptr @per_thread_zero
  %exists = icmp ne ptr @absent, null
  %c = zext i1 %exists to i32
  %ab = add i32 %a, %b
  %sum = add i32 %ab, %c
  ret i32 %sum
}

define dso_local double @scale(double %x) {
  %y = fmul double %x, 2.5
  ret double %y
}

define ptr @address_of_scale() {
  ret ptr @scale
}

define ptr @relative_text() {
  %place = getelementptr i32, ptr @distances, i32 1
  %distance = load volatile i32, ptr %place
  %text = getelementptr i8, ptr @distances, i32 %distance
  ret ptr %text
}

define linkonce_odr i32 @shared(i32 %x) comdat {
  switch i32 %x, label %other [
    i32 0, label %a
    i32 1, label %b
    i32 2, label %c
    i32 3, label %d
    i32 4, label %e
  ]
a:
  ret i32 10
b:
  ret i32 21
c:
  ret i32 32
d:
  ret i32 43
e:
  ret i32 54
other:
  ret i32 -1
}

; Calls back from under frames of two shapes, for an unwinder to walk.
define i32 @outer(ptr %callback, i32 %size) uwtable {
  %room = alloca i8, i32 %size
  store volatile i8 1, ptr %room
  %depth = call i32 @inner(ptr %callback, i32 %size)
  %result = sub i32 %depth, %size
  ret i32 %result
}

define i32 @inner(ptr %callback, i32 %kept) uwtable {
  %room = alloca [300 x i8]
  store volatile i8 1, ptr %room
  %depth = call i32 %callback()
  %result = add i32 %depth, %kept
  ret i32 %result
}
