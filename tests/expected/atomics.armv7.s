	.syntax unified
	.arch armv7-a
	.fpu vfpv3-d16
	.arm
	.eabi_attribute 23, 3
	.eabi_attribute 24, 1
	.eabi_attribute 25, 1
	.eabi_attribute 28, 1
	.text
	.globl	acquire
	.p2align	2
	.type	acquire,%function
acquire:
	ldr	r0, [r0]
	dmb	ish
	bx	lr
	.size	acquire, .-acquire

	.text
	.globl	publish
	.p2align	2
	.type	publish,%function
publish:
	mov	r1, #1
	dmb	ish
	str	r1, [r0]
	dmb	ish
	bx	lr
	.size	publish, .-publish

	.text
	.globl	add
	.p2align	2
	.type	add,%function
add:
	dmb	ish
.LBB2_2:
	ldrex	r2, [r0]
	add	r3, r2, r1
	strex	r12, r3, [r0]
	cmp	r12, #0
	bne	.LBB2_2
	dmb	ish
	mov	r0, r2
	bx	lr
	.size	add, .-add

	.text
	.globl	swap_if
	.p2align	2
	.type	swap_if,%function
swap_if:
	dmb	ish
.LBB3_2:
	mov	r12, r1
	ldrex	r3, [r0]
	cmp	r3, r12
	bne	.LBB3_3
	strex	r12, r2, [r0]
	cmp	r12, #0
	bne	.LBB3_2
.LBB3_3:
	dmb	ish
	mov	r0, #0
	cmp	r3, r1
	moveq	r0, #1
	bx	lr
	.size	swap_if, .-swap_if

	.text
	.globl	fence
	.p2align	2
	.type	fence,%function
fence:
	dmb	ish
	bx	lr
	.size	fence, .-fence

	.section	.note.GNU-stack,"",%progbits
