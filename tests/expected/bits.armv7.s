	.syntax unified
	.arch armv7-a
	.fpu vfpv3-d16
	.arm
	.eabi_attribute 23, 3
	.eabi_attribute 24, 1
	.eabi_attribute 25, 1
	.eabi_attribute 28, 1
	.text
	.globl	masked_shift
	.p2align	2
	.type	masked_shift,%function
masked_shift:
	and	r1, r1, #31
	lsl	r0, r0, r1
	bx	lr
	.size	masked_shift, .-masked_shift

	.text
	.globl	rotate
	.p2align	2
	.type	rotate,%function
rotate:
	ror	r0, r0, #27
	bx	lr
	.size	rotate, .-rotate

	.text
	.globl	field
	.p2align	2
	.type	field,%function
field:
	ubfx	r0, r0, #4, #8
	bx	lr
	.size	field, .-field

	.text
	.globl	and_not
	.p2align	2
	.type	and_not,%function
and_not:
	bic	r0, r0, r1
	bx	lr
	.size	and_not, .-and_not

	.text
	.globl	leading_zeros
	.p2align	2
	.type	leading_zeros,%function
leading_zeros:
	clz	r0, r0
	bx	lr
	.size	leading_zeros, .-leading_zeros

	.text
	.globl	ones
	.p2align	2
	.type	ones,%function
ones:
	movw	r1, #21845
	movt	r1, #21845
	and	r1, r1, r0, lsr #1
	sub	r0, r0, r1
	movw	r1, #13107
	movt	r1, #13107
	and	r2, r0, r1
	and	r0, r1, r0, lsr #2
	add	r0, r2, r0
	add	r0, r0, r0, lsr #4
	movw	r1, #3855
	movt	r1, #3855
	and	r0, r0, r1
	movw	r1, #257
	movt	r1, #257
	mul	r0, r0, r1
	lsr	r0, r0, #24
	bx	lr
	.size	ones, .-ones

	.text
	.globl	swap
	.p2align	2
	.type	swap,%function
swap:
	rev	r0, r0
	bx	lr
	.size	swap, .-swap

	.text
	.globl	extend
	.p2align	2
	.type	extend,%function
extend:
	sxtb	r0, r0
	bx	lr
	.size	extend, .-extend

	.section	.note.GNU-stack,"",%progbits
