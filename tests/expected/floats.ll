; Float arithmetic, comparisons and conversions.
; OUTPUTS: x86_64 i686 armv7 aarch64 riscv64 dsp nvptx64 riscv32+m+a+c

define double @arithmetic(double %a, double %b) nounwind {
  %p = fmul double %a, %b
  %n = fneg double %p
  %r = fdiv double %n, 2.5
  ret double %r
}

define float @root(float %a) nounwind {
  %r = call float @llvm.sqrt.f32(float %a)
  ret float %r
}

define i1 @unordered_less(double %a, double %b) nounwind {
  %r = fcmp ult double %a, %b
  ret i1 %r
}

define i32 @to_int(float %a) nounwind {
  %r = fptosi float %a to i32
  ret i32 %r
}

define double @from_unsigned(i32 %a) nounwind {
  %r = uitofp i32 %a to double
  ret double %r
}

define float @narrow(double %a) nounwind {
  %r = fptrunc double %a to float
  ret float %r
}
