	.text
	.globl	local
	.p2align	2
	.type	local,@function
local:
	.cfi_startproc
	sub	sp, sp, #64
	.cfi_def_cfa_offset 64
	stp	x19, x30, [sp, #48]
	.cfi_offset 30, -8
	.cfi_offset 19, -16
	mov	w19, w0
	add	x0, sp, #0
	bl	use
	mov	w0, w19
	ldp	x19, x30, [sp, #48]
	.cfi_restore 19
	.cfi_restore 30
	add	sp, sp, #64
	.cfi_def_cfa_offset 0
	ret
	.size	local, .-local
	.cfi_endproc

	.text
	.globl	large
	.p2align	2
	.type	large,@function
large:
	sub	sp, sp, #16
	str	x30, [sp, #8]
	sub	sp, sp, #17, lsl #12
	sub	sp, sp, #368
	add	x0, sp, #0
	bl	use
	add	sp, sp, #17, lsl #12
	add	sp, sp, #368
	ldr	x30, [sp, #8]
	add	sp, sp, #16
	ret
	.size	large, .-large

	.text
	.globl	aligned
	.p2align	2
	.type	aligned,@function
aligned:
	sub	sp, sp, #32
	stp	x29, x30, [sp, #16]
	add	x29, sp, #16
	add	x16, sp, #0
	and	sp, x16, #18446744073709551552
	add	x0, sp, #0
	bl	use
	sub	sp, x29, #16
	ldp	x29, x30, [sp, #16]
	add	sp, sp, #32
	ret
	.size	aligned, .-aligned

	.text
	.globl	dynamic
	.p2align	2
	.type	dynamic,@function
dynamic:
	.cfi_startproc
	stp	x29, x30, [sp, #-16]!
	.cfi_def_cfa_offset 16
	.cfi_offset 30, -8
	.cfi_offset 29, -16
	add	x29, sp, #0
	.cfi_def_cfa 29, 16
	add	x1, sp, #0
	sub	x0, x1, w0, uxtw
	and	x0, x0, #18446744073709551600
	add	sp, x0, #0
	bl	use
	add	sp, x29, #0
	ldp	x29, x30, [sp], #16
	.cfi_def_cfa 31, 16
	.cfi_restore 29
	.cfi_restore 30
	.cfi_def_cfa_offset 0
	ret
	.size	dynamic, .-dynamic
	.cfi_endproc

	.text
	.globl	protected
	.p2align	2
	.type	protected,@function
protected:
	sub	sp, sp, #32
	str	x30, [sp, #24]
	adrp	x0, :got:__stack_chk_guard
	ldr	x0, [x0, #:got_lo12:__stack_chk_guard]
	ldr	x0, [x0]
	str	x0, [sp, #16]
	add	x0, sp, #0
	bl	use
	adrp	x0, :got:__stack_chk_guard
	ldr	x0, [x0, #:got_lo12:__stack_chk_guard]
	ldr	x0, [x0]
	ldr	x1, [sp, #16]
	cmp	x0, x1
	b.ne	.LBB4_2
	ldr	x30, [sp, #24]
	add	sp, sp, #32
	ret
.LBB4_2:
	bl	__stack_chk_fail
	.size	protected, .-protected

	.section	.note.GNU-stack,"",@progbits
