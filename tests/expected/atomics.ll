; Atomic accesses and fences.
; OUTPUTS: x86_64 i686 armv7 aarch64 riscv64 nvptx64

define i32 @acquire(ptr %p) nounwind {
  %r = load atomic i32, ptr %p acquire, align 4
  ret i32 %r
}

define void @publish(ptr %p) nounwind {
  store atomic i32 1, ptr %p seq_cst, align 4
  ret void
}

define i32 @add(ptr %p, i32 %a) nounwind {
  %r = atomicrmw add ptr %p, i32 %a acq_rel
  ret i32 %r
}

define i1 @swap_if(ptr %p, i32 %a, i32 %b) nounwind {
  %x = cmpxchg ptr %p, i32 %a, i32 %b seq_cst monotonic
  %r = extractvalue {i32, i1} %x, 1
  ret i1 %r
}

define void @fence() nounwind {
  fence seq_cst
  ret void
}
