; The x87 stack.
; OUTPUTS: x86_64 i686

define x86_fp80 @polynomial(x86_fp80 %a, x86_fp80 %b) nounwind {
  %p = fmul x86_fp80 %a, %b
  %r = fadd x86_fp80 %p, %a
  ret x86_fp80 %r
}

define i32 @to_int(x86_fp80 %a) nounwind {
  %r = fptosi x86_fp80 %a to i32
  ret i32 %r
}

define x86_fp80 @from_double(double %a) nounwind {
  %r = fpext double %a to x86_fp80
  ret x86_fp80 %r
}

define i1 @less(x86_fp80 %a, x86_fp80 %b) nounwind {
  %r = fcmp olt x86_fp80 %a, %b
  ret i1 %r
}
