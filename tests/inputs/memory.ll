; TARGETS: x86_64 i686 armv7 aarch64 riscv64
; Atomics, thread-local variables, and memory intrinsics.
@own = thread_local global i32 5
@hidden = internal thread_local global [2 x i32] [i32 6, i32 7]
@foreign = external thread_local global i32
declare ptr @llvm.threadlocal.address.p0(ptr)
declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)
declare void @llvm.memmove.p0.p0.i32(ptr, ptr, i32, i1)
declare void @llvm.memset.p0.i32(ptr, i8, i32, i1)
declare <4 x i32> @llvm.masked.load.v4i32.p0(ptr, <4 x i1>, <4 x i32>)
declare void @llvm.masked.store.v4i32.p0(<4 x i32>, ptr, <4 x i1>)
declare i1 @llvm.is.fpclass.f64(double, i32)

define i32 @thread_sum(i32 %extra) {
  %own = call ptr @llvm.threadlocal.address.p0(ptr @own)
  %a = load i32, ptr %own
  %b = load i32, ptr getelementptr (i32, ptr @hidden, i32 1)
  %c = load i32, ptr @foreign
  %ab = add i32 %a, %b
  %abc = add i32 %ab, %c
  %sum = add i32 %abc, %extra
  store i32 %sum, ptr %own
  ret i32 %sum
}

define void @bump(ptr %byte, ptr %half, ptr %word, ptr %long, ptr %real) {
  atomicrmw add ptr %byte, i8 1 monotonic
  atomicrmw sub ptr %half, i16 1 acq_rel
  atomicrmw add ptr %word, i32 2 seq_cst
  atomicrmw add ptr %long, i64 4294967297 seq_cst
  atomicrmw fadd ptr %real, double 1.0 seq_cst
  fence seq_cst
  ret void
}

; Each step's old value is the one before's result.
define signext i8 @chain(ptr %p) {
  store atomic i8 12, ptr %p seq_cst, align 1
  atomicrmw nand ptr %p, i8 10 seq_cst
  atomicrmw max ptr %p, i8 -20 seq_cst
  atomicrmw umin ptr %p, i8 100 seq_cst
  atomicrmw xor ptr %p, i8 -1 seq_cst
  %old = atomicrmw or ptr %p, i8 4 seq_cst
  %missed = cmpxchg ptr %p, i8 %old, i8 0 seq_cst seq_cst
  %seen = extractvalue { i8, i1 } %missed, 0
  %hit = cmpxchg ptr %p, i8 %seen, i8 -7 seq_cst seq_cst
  %swapped = extractvalue { i8, i1 } %hit, 1
  %now = load atomic i8, ptr %p acquire, align 1
  %exchanged = atomicrmw xchg ptr %p, i8 %seen seq_cst
  %sum = add i8 %now, %exchanged
  %result = select i1 %swapped, i8 %sum, i8 0
  ret i8 %result
}

define void @shuffle_bytes(ptr %p, i8 zeroext %fill) {
  %second = getelementptr i8, ptr %p, i32 3
  %third = getelementptr i8, ptr %p, i32 41
  call void @llvm.memmove.p0.p0.i32(ptr %second, ptr %p, i32 23, i1 false)
  call void @llvm.memcpy.p0.p0.i32(ptr %third, ptr %p, i32 7, i1 false)
  call void @llvm.memset.p0.i32(ptr %p, i8 %fill, i32 11, i1 false)
  %fourth = getelementptr i8, ptr %p, i32 64
  call void @llvm.memset.p0.i32(ptr align 4 %fourth, i8 0, i32 29, i1 false)
  ret void
}

define void @copy_some(ptr %to, ptr %from, i8 zeroext %read, i8 zeroext %written) {
  %r = trunc i8 %read to i4
  %w = trunc i8 %written to i4
  %reads = bitcast i4 %r to <4 x i1>
  %writes = bitcast i4 %w to <4 x i1>
  %v = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr %from, <4 x i1> %reads, <4 x i32> splat (i32 9))
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %v, ptr %to, <4 x i1> %writes)
  ret void
}

define zeroext i1 @is_nan_or_positive_subnormal(double %x) {
  %is = call i1 @llvm.is.fpclass.f64(double %x, i32 131)
  ret i1 %is
}
