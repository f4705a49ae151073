	.option rvc
	.text
	.globl	less
	.p2align	2
	.type	less,@function
less:
	slt	a0, a0, a1
	c.jr	ra
	.size	less, .-less

	.text
	.globl	wide_below
	.p2align	2
	.type	wide_below,@function
wide_below:
	sltu	a4, a1, a3
	sltu	a0, a0, a2
	c.xor	a1, a3
	sltiu	a1, a1, 1
	c.beqz	a1, .LBB1_2
	c.mv	a4, a0
.LBB1_2:
	c.mv	a0, a4
	c.jr	ra
	.size	wide_below, .-wide_below

	.text
	.globl	choose
	.p2align	2
	.type	choose,@function
choose:
	c.li	a2, 9
	sltu	a2, a2, a0
	c.beqz	a2, .LBB2_2
	c.mv	a1, a0
.LBB2_2:
	c.mv	a0, a1
	c.jr	ra
	.size	choose, .-choose

	.text
	.globl	has_bit
	.p2align	2
	.type	has_bit,@function
has_bit:
	c.andi	a0, 8
	sltu	a0, zero, a0
	c.jr	ra
	.size	has_bit, .-has_bit

	.text
	.globl	least
	.p2align	2
	.type	least,@function
least:
	slt	a2, a0, a1
	c.beqz	a2, .LBB4_2
	c.mv	a1, a0
.LBB4_2:
	c.mv	a0, a1
	c.jr	ra
	.size	least, .-least

	.section	.note.GNU-stack,"",@progbits
