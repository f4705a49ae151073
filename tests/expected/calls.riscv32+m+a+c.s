	.option rvc
	.text
	.globl	spills_over
	.p2align	2
	.type	spills_over,@function
spills_over:
	c.addi16sp	sp, -32
	c.swsp	ra, 28(sp)
	c.li	a1, 8
	c.swsp	a1, 0(sp)
	c.swsp	zero, 8(sp)
	lui	a1, 261888
	c.swsp	a1, 12(sp)
	c.li	a1, 1
	c.li	a2, 2
	c.li	a3, 3
	c.li	a4, 4
	c.li	a5, 5
	c.li	a6, 6
	c.li	a7, 7
	call	many
	c.lwsp	ra, 28(sp)
	c.addi16sp	sp, 32
	c.jr	ra
	.size	spills_over, .-spills_over

	.text
	.globl	tail
	.p2align	2
	.type	tail,@function
tail:
	c.mv	a0, a1
	tail	one
	.size	tail, .-tail

	.text
	.globl	indirect
	.p2align	2
	.type	indirect,@function
indirect:
	c.addi16sp	sp, -16
	c.swsp	ra, 12(sp)
	c.swsp	s1, 8(sp)
	c.mv	s1, a1
	c.mv	a1, a0
	c.mv	a0, s1
	c.jalr	a1
	c.add	a0, s1
	c.lwsp	s1, 8(sp)
	c.lwsp	ra, 12(sp)
	c.addi16sp	sp, 16
	c.jr	ra
	.size	indirect, .-indirect

	.text
	.globl	variadic
	.p2align	2
	.type	variadic,@function
variadic:
	c.addi16sp	sp, -16
	c.swsp	ra, 12(sp)
	c.mv	a3, a2
	c.mv	a2, a1
	call	printf
	c.lwsp	ra, 12(sp)
	c.addi16sp	sp, 16
	c.jr	ra
	.size	variadic, .-variadic

	.text
	.globl	reads_unnamed
	.p2align	2
	.type	reads_unnamed,@function
reads_unnamed:
	addi	sp, sp, -40
	c.addi4spn	a0, sp, 12
	c.swsp	a1, 12(sp)
	c.swsp	a2, 16(sp)
	c.swsp	a3, 20(sp)
	c.swsp	a4, 24(sp)
	c.swsp	a5, 28(sp)
	c.swsp	a6, 32(sp)
	c.swsp	a7, 36(sp)
	c.swsp	a0, 0(sp)
	c.lwsp	a0, 0(sp)
	c.addi	a0, 7
	c.andi	a0, -8
	addi	a1, a0, 8
	c.swsp	a1, 0(sp)
	c.lw	a2, 0(a0)
	c.lw	a1, 4(a0)
	c.mv	a0, a2
	addi	sp, sp, 40
	c.jr	ra
	.size	reads_unnamed, .-reads_unnamed

	.text
	.globl	half
	.p2align	2
	.type	half,@function
half:
	c.mv	a0, a1
	c.jr	ra
	.size	half, .-half

	.section	.note.GNU-stack,"",@progbits
