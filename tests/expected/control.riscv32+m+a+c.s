	.option rvc
	.text
	.globl	sum
	.p2align	2
	.type	sum,@function
sum:
	c.li	a2, 0
.LBB0_1:
	c.lw	a3, 0(a0)
	c.add	a2, a3
	c.addi	a0, 4
	bne	a0, a1, .LBB0_1
	c.mv	a0, a2
	c.jr	ra
	.size	sum, .-sum

	.text
	.globl	dispatch
	.p2align	2
	.type	dispatch,@function
dispatch:
	c.li	a2, 4
	bltu	a2, a0, .LBB1_12
	c.slli	a0, 2
	lui	a2, %hi(.LJTI1_0)
	addi	a2, a2, %lo(.LJTI1_0)
	c.add	a0, a2
	c.lw	a0, 0(a0)
	c.add	a0, a2
	c.jr	a0
.LBB1_3:
	c.li	a0, 3
.LBB1_13:
	c.sw	a0, 0(a1)
.LBB1_12:
	c.jr	ra
.LBB1_5:
	c.li	a0, 4
	c.j	.LBB1_13
.LBB1_7:
	c.li	a0, 7
	c.j	.LBB1_13
.LBB1_9:
	c.li	a0, 12
	c.j	.LBB1_13
.LBB1_11:
	c.li	a0, 19
	c.j	.LBB1_13
	.size	dispatch, .-dispatch
	.section	.rodata,"a",@progbits
	.p2align	2
.LJTI1_0:
	.long	.LBB1_3-.LJTI1_0
	.long	.LBB1_5-.LJTI1_0
	.long	.LBB1_7-.LJTI1_0
	.long	.LBB1_9-.LJTI1_0
	.long	.LBB1_11-.LJTI1_0

	.section	.note.GNU-stack,"",@progbits
