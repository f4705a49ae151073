; Vectors in registers.
; OUTPUTS: x86_64 x86_64+sse4.1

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
