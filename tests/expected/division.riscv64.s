	.text
	.globl	signed
	.p2align	2
	.type	signed,@function
signed:
	sext.w	a0, a0
	sext.w	a1, a1
	div	a0, a0, a1
	ret
	.size	signed, .-signed

	.text
	.globl	unsigned_remainder
	.p2align	2
	.type	unsigned_remainder,@function
unsigned_remainder:
	slli	a0, a0, 32
	srli	a0, a0, 32
	slli	a1, a1, 32
	srli	a1, a1, 32
	remu	a0, a0, a1
	ret
	.size	unsigned_remainder, .-unsigned_remainder

	.text
	.globl	both
	.p2align	2
	.type	both,@function
both:
	sext.w	a0, a0
	sext.w	a1, a1
	div	a2, a0, a1
	rem	a0, a0, a1
	xor	a0, a2, a0
	ret
	.size	both, .-both

	.text
	.globl	wide
	.p2align	2
	.type	wide,@function
wide:
	divu	a0, a0, a1
	ret
	.size	wide, .-wide

	.text
	.globl	by_seven
	.p2align	2
	.type	by_seven,@function
by_seven:
	slli	a1, a0, 32
	srli	a1, a1, 32
	lui	a2, 149797
	addiw	a2, a2, -1755
	mul	a1, a1, a2
	srli	a1, a1, 32
	subw	a0, a0, a1
	srliw	a0, a0, 1
	add	a0, a0, a1
	srli	a0, a0, 2
	ret
	.size	by_seven, .-by_seven

	.text
	.globl	by_eight
	.p2align	2
	.type	by_eight,@function
by_eight:
	sraiw	a1, a0, 31
	srliw	a1, a1, 29
	add	a0, a0, a1
	sraiw	a0, a0, 3
	ret
	.size	by_eight, .-by_eight

	.section	.note.GNU-stack,"",@progbits
