	.syntax unified
	.arch armv7-a
	.fpu vfpv3-d16
	.arm
	.eabi_attribute 23, 3
	.eabi_attribute 24, 1
	.eabi_attribute 25, 1
	.eabi_attribute 28, 1
	.text
	.globl	load
	.p2align	2
	.type	load,%function
load:
	ldrb	r0, [r0]
	bx	lr
	.size	load, .-load

	.text
	.globl	load_signed
	.p2align	2
	.type	load_signed,%function
load_signed:
	ldrb	r0, [r0]
	rsb	r0, r0, #0
	bx	lr
	.size	load_signed, .-load_signed

	.text
	.globl	store
	.p2align	2
	.type	store,%function
store:
	mov	r2, #0
	cmp	r1, #0
	moveq	r2, #1
	strb	r2, [r0]
	bx	lr
	.size	store, .-store

	.section	.note.GNU-stack,"",%progbits
