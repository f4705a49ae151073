; STORE32rr: with the feature, a result goes back by a store and not in a register.
; OUTPUTS: dsp dsp+store-result

define i32 @sum(i32 %a, i32 %b) {
  %s = add i32 %a, %b
  ret i32 %s
}
