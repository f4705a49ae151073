; Fixed inputs and outputs, and a result in two registers.
; OUTPUTS: x86_64 i686

declare i64 @llvm.x86.rdmsr(i32)

define i64 @sum(i32 %a, i32 %b) {
  %x = call i64 @llvm.x86.rdmsr(i32 %a)
  %y = call i64 @llvm.x86.rdmsr(i32 %b)
  %sum = add i64 %x, %y
  ret i64 %sum
}
