	.syntax unified
	.arch armv7-a
	.fpu vfpv3-d16
	.arm
	.eabi_attribute 23, 3
	.eabi_attribute 24, 1
	.eabi_attribute 25, 1
	.eabi_attribute 28, 1
	.text
	.globl	less
	.p2align	2
	.type	less,%function
less:
	mov	r2, #0
	cmp	r0, r1
	movlt	r2, #1
	mov	r0, r2
	bx	lr
	.size	less, .-less

	.text
	.globl	wide_below
	.p2align	2
	.type	wide_below,%function
wide_below:
	push	{lr}
	mov	r12, #0
	cmp	r1, r3
	movlo	r12, #1
	mov	lr, #0
	cmp	r0, r2
	movlo	lr, #1
	cmp	r1, r3
	moveq	r12, lr
	mov	r0, r12
	pop	{lr}
	bx	lr
	.size	wide_below, .-wide_below

	.text
	.globl	choose
	.p2align	2
	.type	choose,%function
choose:
	cmp	r0, #9
	movhi	r1, r0
	mov	r0, r1
	bx	lr
	.size	choose, .-choose

	.text
	.globl	has_bit
	.p2align	2
	.type	has_bit,%function
has_bit:
	mov	r1, #0
	tst	r0, #8
	movne	r1, #1
	mov	r0, r1
	bx	lr
	.size	has_bit, .-has_bit

	.text
	.globl	least
	.p2align	2
	.type	least,%function
least:
	cmp	r0, r1
	movlt	r1, r0
	mov	r0, r1
	bx	lr
	.size	least, .-least

	.section	.note.GNU-stack,"",%progbits
