	.text
	.globl	signed
	.p2align	2
	.type	signed,@function
signed:
	sdiv	w0, w0, w1
	ret
	.size	signed, .-signed

	.text
	.globl	unsigned_remainder
	.p2align	2
	.type	unsigned_remainder,@function
unsigned_remainder:
	udiv	w2, w0, w1
	msub	w0, w2, w1, w0
	ret
	.size	unsigned_remainder, .-unsigned_remainder

	.text
	.globl	both
	.p2align	2
	.type	both,@function
both:
	sdiv	w2, w0, w1
	msub	w0, w2, w1, w0
	eor	w0, w2, w0
	ret
	.size	both, .-both

	.text
	.globl	wide
	.p2align	2
	.type	wide,@function
wide:
	udiv	x0, x0, x1
	ret
	.size	wide, .-wide

	.text
	.globl	by_seven
	.p2align	2
	.type	by_seven,@function
by_seven:
	mov	w1, w0
	movz	x2, #18725
	movk	x2, #9362, lsl #16
	mul	x1, x1, x2
	lsr	x1, x1, #32
	sub	w0, w0, w1
	add	w0, w1, w0, lsr #1
	lsr	w0, w0, #2
	ret
	.size	by_seven, .-by_seven

	.text
	.globl	by_eight
	.p2align	2
	.type	by_eight,@function
by_eight:
	asr	w1, w0, #31
	add	w0, w0, w1, lsr #29
	asr	w0, w0, #3
	ret
	.size	by_eight, .-by_eight

	.section	.note.GNU-stack,"",@progbits
