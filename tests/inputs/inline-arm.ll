; TARGETS: armv7

define i32 @is_below(i32 %a, i32 %b) {
  %r = call i32 asm "cmp $1, $2", "={@cccc},r,r"(i32 %a, i32 %b)
  ret i32 %r
}

define i32 @add_to(ptr %p, i32 %a) {
  %r = call i32 asm "ldr $0, $1\0Aadd $0, $0, $2\0Aadd $0, $0, $3", "=&r,*m,r,I"(ptr elementtype(i32) %p, i32 %a, i32 256)
  ret i32 %r
}

define double @twice(double %x) {
  %y = call double asm "vadd.f64 ${0:P}, ${1:P}, ${1:P}\0Avsub.f64 d8, d8, d8", "=w,w,~{q4},~{lr}"(double %x)
  ret double %y
}

define i32 @is_zero(i32 %a) {
  callbr void asm "cmp $0, #0\0Abeq ${1:l}", "r,!i,~{cc}"(i32 %a) to label %no [label %yes]
no:
  ret i32 0
yes:
  ret i32 1
}
