	.syntax unified
	.arch armv7-a
	.fpu vfpv3-d16
	.arm
	.eabi_attribute 23, 3
	.eabi_attribute 24, 1
	.eabi_attribute 25, 1
	.eabi_attribute 28, 1
	.text
	.globl	indexed
	.p2align	2
	.type	indexed,%function
indexed:
	add	r0, r0, r1, lsl #3
	ldr	r0, [r0, #4]
	bx	lr
	.size	indexed, .-indexed

	.text
	.globl	extending
	.p2align	2
	.type	extending,%function
extending:
	ldrh	r0, [r0]
	sxth	r0, r0
	bx	lr
	.size	extending, .-extending

	.text
	.globl	increment
	.p2align	2
	.type	increment,%function
increment:
	ldr	r1, [r0]
	add	r1, r1, #1
	str	r1, [r0]
	bx	lr
	.size	increment, .-increment

	.text
	.globl	volatile_stays
	.p2align	2
	.type	volatile_stays,%function
volatile_stays:
	ldr	r0, [r0]
	add	r0, r0, r1
	bx	lr
	.size	volatile_stays, .-volatile_stays

	.text
	.globl	unaligned
	.p2align	2
	.type	unaligned,%function
unaligned:
	ldr	r0, [r0]
	bx	lr
	.size	unaligned, .-unaligned

	.text
	.globl	copy
	.p2align	2
	.type	copy,%function
copy:
	ldr	r2, [r1]
	ldr	r3, [r1, #4]
	str	r2, [r0]
	str	r3, [r0, #4]
	ldr	r2, [r1, #8]
	ldr	r1, [r1, #12]
	str	r2, [r0, #8]
	str	r1, [r0, #12]
	bx	lr
	.size	copy, .-copy

	.section	.note.GNU-stack,"",%progbits
