; TARGETS: x86_64 i686
; Inline assembly: each kind of constraint, modifiers, both dialects, and labels.

module asm ".pushsection .data"
module asm ".globl from_module"
module asm "from_module: .long 77"
module asm ".popsection"

define i32 @subtract(i32 %a, i32 %b) {
  %r = call i32 asm "$(subl $2, $0$|sub $0, $2$)", "=r,0,imr,~{dirflag},~{fpsr},~{flags}"(i32 %a, i32 %b)
  %s = call i32 asm inteldialect "$(subl $2, $0$|sub $0, $2$)", "=r,0,imr,~{flags}"(i32 %r, i32 1)
  ret i32 %s
}

; The output is written before the second input is read.
define i32 @early(i32 %a, i32 %b) {
  %r = call i32 asm "movl $1, $0; shll $$4, $0; addl $2, $0", "=&r,r,r"(i32 %a, i32 %b)
  ret i32 %r
}

define i32 @highest_leaf() {
  %all = call { i32, i32, i32, i32 } asm "cpuid", "={ax},={bx},={cx},={dx},0"(i32 0)
  %r = extractvalue { i32, i32, i32, i32 } %all, 0
  ret i32 %r
}

; Values stay alive although every register that a call would keep is overwritten.
define i32 @survive(i32 %a, i32 %b) {
  %sum = add i32 %a, %b
  call void asm sideeffect "xorl %eax, %eax; xorl %ebx, %ebx; xorl %ecx, %ecx; xorl %edx, %edx; xorl %esi, %esi; xorl %edi, %edi",
                           "~{ax},~{ebx},~{cl},~{dh},~{rsi},~{di},~{memory}"()
  %r = mul i32 %sum, %a
  ret i32 %r
}

define i32 @in_memory(ptr %p, i32 %a) {
  store i32 5, ptr %p
  call void asm "addl $1, $0", "=*m,r,*m"(ptr elementtype(i32) %p, i32 %a, ptr elementtype(i32) %p)
  %old = load i32, ptr %p
  call void asm "negl $0", "=*rm,0"(ptr elementtype(i32) %p, i32 %old)
  %r = call i32 asm "movl $1, $0", "=r,m"(i32 %old)
  ret i32 %r
}

define zeroext i8 @is_below(i32 %a, i32 %b) {
  %r = call i8 asm "cmpl $2, $1", "={@ccb},r,r"(i32 %a, i32 %b)
  ret i8 %r
}

define i32 @swap_bytes(i32 %a) {
  %r = call i32 asm "xchgb ${0:h}, ${0:b}; addw $$${2:n}, ${0:w}", "=Q,0,i"(i32 %a, i32 1)
  ret i32 %r
}

define double @root(double %x) "target-features"="+sse2" {
  %r = call double asm "sqrtsd $1, $0", "=x,x,~{ymm3}"(double %x)
  ret double %r
}

; The comparison before it must be made again.
define i32 @keeps_no_flags(i32 %a, i32 %b) {
  %less = icmp slt i32 %a, %b
  %low = select i1 %less, i32 %a, i32 %b
  %x = call i32 asm sideeffect "cmpl $0, $0", "=r,0"(i32 %low)
  %high = select i1 %less, i32 %b, i32 %a
  %r = sub i32 %high, %x
  ret i32 %r
}

define i32 @sign(i32 %a) {
entry:
  %doubled = callbr i32 asm "addl $0, $0; js ${2:l}; jz ${3:l}; jmp .Lend${:uid}; ud2; .Lend${:uid}:", "=r,0,!i,!i"(i32 %a)
      to label %done [label %negative, label %done.zero]
negative:
  %less = sub i32 %doubled, 1
  br label %done
done.zero:
  br label %done
done:
  %r = phi i32 [ 1, %entry ], [ %less, %negative ], [ 0, %done.zero ]
  ret i32 %r
}

define i32 @bare() naked {
  call void asm sideeffect "movl $$9, %eax; ret", ""()
  unreachable
}
