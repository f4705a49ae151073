	.option rvc
	.text
	.globl	count
	.p2align	2
	.type	count,@function
count:
	c.addi	sp, -8
	c.swsp	ra, 4(sp)
	c.swsp	a0, 0(sp)
	lui	ra, %hi(ticks)
	addi	ra, ra, %lo(ticks)
	lw	a0, 0(ra)
	c.addi	a0, 1
	sw	a0, 0(ra)
	c.lwsp	a0, 0(sp)
	c.lwsp	ra, 4(sp)
	c.addi	sp, 8
	mret
	.size	count, .-count

	.text
	.globl	delegate
	.p2align	2
	.type	delegate,@function
delegate:
	c.addi16sp	sp, -64
	c.swsp	ra, 60(sp)
	c.swsp	t6, 56(sp)
	c.swsp	t5, 52(sp)
	c.swsp	t4, 48(sp)
	c.swsp	t3, 44(sp)
	c.swsp	a7, 40(sp)
	c.swsp	a6, 36(sp)
	c.swsp	a5, 32(sp)
	c.swsp	a4, 28(sp)
	c.swsp	a3, 24(sp)
	c.swsp	a2, 20(sp)
	c.swsp	a1, 16(sp)
	c.swsp	a0, 12(sp)
	c.swsp	t2, 8(sp)
	c.swsp	t1, 4(sp)
	c.swsp	t0, 0(sp)
	call	work
	c.lwsp	t0, 0(sp)
	c.lwsp	t1, 4(sp)
	c.lwsp	t2, 8(sp)
	c.lwsp	a0, 12(sp)
	c.lwsp	a1, 16(sp)
	c.lwsp	a2, 20(sp)
	c.lwsp	a3, 24(sp)
	c.lwsp	a4, 28(sp)
	c.lwsp	a5, 32(sp)
	c.lwsp	a6, 36(sp)
	c.lwsp	a7, 40(sp)
	c.lwsp	t3, 44(sp)
	c.lwsp	t4, 48(sp)
	c.lwsp	t5, 52(sp)
	c.lwsp	t6, 56(sp)
	c.lwsp	ra, 60(sp)
	c.addi16sp	sp, 64
	sret
	.size	delegate, .-delegate

	.section	.bss,"aw",@nobits
	.globl	ticks
	.p2align	2
	.type	ticks,@object
ticks:
	.zero	4
	.size	ticks, 4
	.section	.note.GNU-stack,"",@progbits
