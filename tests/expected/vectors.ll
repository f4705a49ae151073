; Vectors in registers.
; OUTPUTS: x86_64 x86_64+sse4.1 x86_64+avx2+fma aarch64 armv7+neon

define <4 x i32> @multiply(<4 x i32> %a, <4 x i32> %b) nounwind {
  %r = mul <4 x i32> %a, %b
  ret <4 x i32> %r
}

define <4 x i32> @reverse(<4 x i32> %a) nounwind {
  %r = shufflevector <4 x i32> %a, <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  ret <4 x i32> %r
}

define <4 x float> @choose(<4 x float> %a, <4 x float> %b) nounwind {
  %c = fcmp oeq <4 x float> %a, %b
  %r = select <4 x i1> %c, <4 x float> %a, <4 x float> zeroinitializer
  ret <4 x float> %r
}

define i32 @lane(<4 x i32> %a) nounwind {
  %r = extractelement <4 x i32> %a, i32 2
  ret i32 %r
}

define i32 @sum(<4 x i32> %a) nounwind {
  %r = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %a)
  ret i32 %r
}

define <8 x float> @multiply_add(<8 x float> %a, <8 x float> %b, <8 x float> %c) nounwind {
  %r = call <8 x float> @llvm.fmuladd.v8f32(<8 x float> %a, <8 x float> %b, <8 x float> %c)
  ret <8 x float> %r
}

; The constant is made before the loop.
define void @scale(ptr %first, ptr %end) nounwind {
  br label %loop
loop:
  %p = phi ptr [ %first, %0 ], [ %next, %loop ]
  %x = load <16 x i16>, ptr %p, align 2
  %y = mul <16 x i16> %x, splat (i16 77)
  store <16 x i16> %y, ptr %p, align 2
  %next = getelementptr i8, ptr %p, i32 32
  %done = icmp eq ptr %next, %end
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
