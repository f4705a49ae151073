	.option rvc
	.text
	.globl	signed
	.p2align	2
	.type	signed,@function
signed:
	div	a0, a0, a1
	c.jr	ra
	.size	signed, .-signed

	.text
	.globl	unsigned_remainder
	.p2align	2
	.type	unsigned_remainder,@function
unsigned_remainder:
	remu	a0, a0, a1
	c.jr	ra
	.size	unsigned_remainder, .-unsigned_remainder

	.text
	.globl	both
	.p2align	2
	.type	both,@function
both:
	div	a2, a0, a1
	rem	a0, a0, a1
	c.xor	a0, a2
	c.jr	ra
	.size	both, .-both

	.text
	.globl	wide
	.p2align	2
	.type	wide,@function
wide:
	c.addi16sp	sp, -16
	c.swsp	ra, 12(sp)
	call	__udivdi3
	c.lwsp	ra, 12(sp)
	c.addi16sp	sp, 16
	c.jr	ra
	.size	wide, .-wide

	.text
	.globl	by_seven
	.p2align	2
	.type	by_seven,@function
by_seven:
	lui	a1, 149797
	addi	a1, a1, -1755
	mulhu	a1, a0, a1
	c.sub	a0, a1
	c.srli	a0, 1
	c.add	a0, a1
	c.srli	a0, 2
	c.jr	ra
	.size	by_seven, .-by_seven

	.text
	.globl	by_eight
	.p2align	2
	.type	by_eight,@function
by_eight:
	srai	a1, a0, 31
	c.srli	a1, 29
	c.add	a0, a1
	c.srai	a0, 3
	c.jr	ra
	.size	by_eight, .-by_eight

	.section	.note.GNU-stack,"",@progbits
