	.syntax unified
	.arch armv7-a
	.fpu vfpv3-d16
	.arm
	.eabi_attribute 23, 3
	.eabi_attribute 24, 1
	.eabi_attribute 25, 1
	.eabi_attribute 28, 1
	.text
	.globl	spills_over
	.p2align	2
	.type	spills_over,%function
spills_over:
	push	{lr}
	sub	sp, sp, #28
	mov	r1, #4
	str	r1, [sp]
	mov	r1, #5
	str	r1, [sp, #4]
	mov	r1, #6
	str	r1, [sp, #8]
	mov	r1, #7
	str	r1, [sp, #12]
	mov	r1, #8
	str	r1, [sp, #16]
	mov	r1, #1
	mov	r2, #2
	mov	r3, #3
	mov	r12, #0
	movw	lr, #0
	movt	lr, #16368
	vmov	d0, r12, lr
	bl	many
	add	sp, sp, #28
	pop	{lr}
	bx	lr
	.size	spills_over, .-spills_over

	.text
	.globl	tail
	.p2align	2
	.type	tail,%function
tail:
	mov	r0, r1
	b	one
	.size	tail, .-tail

	.text
	.globl	indirect
	.p2align	2
	.type	indirect,%function
indirect:
	push	{r4, lr}
	mov	r4, r1
	mov	r1, r0
	mov	r0, r4
	blx	r1
	add	r0, r0, r4
	pop	{r4, lr}
	bx	lr
	.size	indirect, .-indirect

	.text
	.globl	variadic
	.p2align	2
	.type	variadic,%function
variadic:
	push	{lr}
	sub	sp, sp, #12
	vstr	d0, [sp]
	ldr	r2, [sp]
	ldr	r3, [sp, #4]
	bl	printf
	add	sp, sp, #12
	pop	{lr}
	bx	lr
	.size	variadic, .-variadic

	.text
	.globl	reads_unnamed
	.p2align	2
	.type	reads_unnamed,%function
reads_unnamed:
	sub	sp, sp, #24
	add	r0, sp, #24
	sub	r0, r0, #12
	str	r1, [sp, #12]
	str	r2, [sp, #16]
	str	r3, [sp, #20]
	str	r0, [sp]
	ldr	r0, [sp]
	add	r0, r0, #7
	bic	r0, r0, #7
	add	r1, r0, #8
	str	r1, [sp]
	ldr	r2, [r0]
	ldr	r1, [r0, #4]
	mov	r0, r2
	add	sp, sp, #24
	bx	lr
	.size	reads_unnamed, .-reads_unnamed

	.text
	.globl	half
	.p2align	2
	.type	half,%function
half:
	vmov.f32	s0, s1
	vmov	r0, s0
	movw	r1, #0
	movt	r1, #65535
	orr	r0, r0, r1
	vmov	s0, r0
	bx	lr
	.size	half, .-half

	.section	.note.GNU-stack,"",%progbits
