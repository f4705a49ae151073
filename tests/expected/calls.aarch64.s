	.text
	.globl	spills_over
	.p2align	2
	.type	spills_over,@function
spills_over:
	sub	sp, sp, #32
	str	x30, [sp, #24]
	mov	w1, #8
	str	w1, [sp]
	mov	w1, #1
	mov	w2, #2
	mov	w3, #3
	mov	w4, #4
	mov	w5, #5
	mov	w6, #6
	mov	w7, #7
	fmov	d0, #1.0
	bl	many
	ldr	x30, [sp, #24]
	add	sp, sp, #32
	ret
	.size	spills_over, .-spills_over

	.text
	.globl	tail
	.p2align	2
	.type	tail,@function
tail:
	mov	w0, w1
	b	one
	.size	tail, .-tail

	.text
	.globl	indirect
	.p2align	2
	.type	indirect,@function
indirect:
	stp	x19, x30, [sp, #-16]!
	mov	w19, w1
	mov	x1, x0
	mov	w0, w19
	blr	x1
	add	w0, w0, w19
	ldp	x19, x30, [sp], #16
	ret
	.size	indirect, .-indirect

	.text
	.globl	variadic
	.p2align	2
	.type	variadic,@function
variadic:
	sub	sp, sp, #16
	str	x30, [sp, #8]
	bl	printf
	ldr	x30, [sp, #8]
	add	sp, sp, #16
	ret
	.size	variadic, .-variadic

	.text
	.globl	reads_unnamed
	.p2align	2
	.type	reads_unnamed,@function
reads_unnamed:
	sub	sp, sp, #224
	stp	x1, x2, [sp, #40]
	stp	x3, x4, [sp, #56]
	stp	x5, x6, [sp, #72]
	str	x7, [sp, #88]
	add	x0, sp, #96
	stp	q0, q1, [sp, #96]
	stp	q2, q3, [sp, #128]
	stp	q4, q5, [sp, #160]
	stp	q6, q7, [sp, #192]
	add	x1, sp, #224
	stp	x1, x0, [sp]
	add	x0, sp, #224
	str	x0, [sp, #16]
	mov	w0, #-56
	str	w0, [sp, #24]
	mov	w0, #-128
	str	w0, [sp, #28]
	ldr	x0, [sp]
	add	x1, x0, #8
	ldr	w2, [sp, #24]
	ldr	x3, [sp, #8]
	add	x3, x3, w2, sxtw
	add	w4, w2, #8
	cmn	w2, #8
	csel	w2, w4, w2, le
	str	w2, [sp, #24]
	csel	x2, x3, x0, le
	csel	x0, x0, x1, le
	str	x0, [sp]
	ldr	x0, [x2]
	add	sp, sp, #224
	ret
	.size	reads_unnamed, .-reads_unnamed

	.text
	.globl	half
	.p2align	2
	.type	half,@function
half:
	fmov	s0, s1
	ret
	.size	half, .-half

	.section	.note.GNU-stack,"",@progbits
