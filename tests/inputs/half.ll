; TARGETS: armv7 riscv64
; A half travels in the low bits of a float register, under ones. The C side calls it a float.
define half @second(i32 %skipped, half %a, half %b) {
  %negated = fneg half %b
  ret half %negated
}

; RISC-V has no float register left for the last.
define i32 @ninth(half %a, half %b, half %c, half %d, half %e, half %f, half %g, half %h, half %i) {
  %bits = bitcast half %i to i16
  %wide = zext i16 %bits to i32
  ret i32 %wide
}

; Nor for the last lanes of this.
define float @last_lane(<16 x float> %lanes) {
  %last = extractelement <16 x float> %lanes, i32 15
  ret float %last
}
