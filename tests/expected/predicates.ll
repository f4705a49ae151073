; Conditions live in predicate registers.
; OUTPUTS: nvptx64

define i32 @both(i32 %a, i32 %b) nounwind {
  %x = icmp slt i32 %a, %b
  %y = icmp ne i32 %a, 0
  %c = and i1 %x, %y
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define ptx_kernel void @scale(ptr addrspace(1) %p, i32 %n) {
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %inside = icmp slt i32 %i, %n
  br i1 %inside, label %work, label %done
work:
  %at = getelementptr float, ptr addrspace(1) %p, i32 %i
  %x = load float, ptr addrspace(1) %at
  %y = fmul float %x, 2.0
  store float %y, ptr addrspace(1) %at
  br label %done
done:
  ret void
}
