; TARGETS: riscv64

define signext i32 @increment(ptr %p, i32 signext %a) {
  %old = call i32 asm sideeffect "amoadd.w $0, ${2:z}, $1", "=r,=*A,rJ,*A"(ptr elementtype(i32) %p, i32 %a, ptr elementtype(i32) %p)
  %r = call i32 asm "add${2:i}w $0, $1, $2", "=r,r,rI"(i32 %old, i32 100)
  ret i32 %r
}

define i64 @classify(double %x) {
  %r = call i64 asm "fclass.d $0, $1", "=r,f"(double %x)
  ret i64 %r
}

define i64 @calls(i64 %a) {
  %r = call i64 asm sideeffect "call $2", "={x10},0,s,~{ra}"(i64 %a, ptr @negate)
  ret i64 %r
}

define internal i64 @negate(i64 %a) naked {
  call void asm sideeffect "neg a0, a0\0Aret", ""()
  unreachable
}

define i64 @scaled(i64 %a) {
  callbr void asm ".option push\0A.option rvc\0Ac.nop\0A.option pop\0Abeqz $0, ${1:l}", "r,!i"(i64 %a) to label %some [label %none]
some:
  %r = call i64 asm ".insn i OP_IMM, 1, $0, $1, 3", "=r,r"(i64 %a)
  ret i64 %r
none:
  ret i64 -1
}
