	.option rvc
	.text
	.globl	ends
	.p2align	2
	.type	ends,@function
ends:
	c.li	a3, 1
	beq	a0, a3, .LBB0_3
	c.li	a3, 9
	bne	a0, a3, .LBB0_4
	c.li	a0, 9
.LBB0_5:
	c.sd	a0, 0(a1)
	sd	zero, 0(a2)
	c.sd	a1, 0(a2)
.LBB0_4:
	c.sd	a2, 0(a1)
	c.jr	ra
.LBB0_3:
	c.li	a0, 1
	c.j	.LBB0_5
	.size	ends, .-ends

	.text
	.globl	assertions
	.p2align	2
	.type	assertions,@function
assertions:
	c.addi16sp	sp, -16
	c.sdsp	ra, 8(sp)
	c.beqz	a0, .LBB1_5
	c.beqz	a1, .LBB1_5
	c.ldsp	ra, 8(sp)
	c.addi16sp	sp, 16
	c.jr	ra
.LBB1_5:
.LBB1_15:
	auipc	a0, %pcrel_hi(.Ltext)
	addi	a0, a0, %pcrel_lo(.LBB1_15)
	c.li	a1, 1
	c.li	a2, 2
	c.li	a3, 3
	c.li	a4, 4
	call	fail
	.size	assertions, .-assertions

	.section	.rodata,"a",@progbits
	.type	.Ltext,@object
.Ltext:
	.asciz	"x"
	.size	.Ltext, 2
	.section	.note.GNU-stack,"",@progbits
