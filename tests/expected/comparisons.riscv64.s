	.text
	.globl	less
	.p2align	2
	.type	less,@function
less:
	sext.w	a0, a0
	sext.w	a1, a1
	slt	a0, a0, a1
	ret
	.size	less, .-less

	.text
	.globl	wide_below
	.p2align	2
	.type	wide_below,@function
wide_below:
	sltu	a0, a0, a1
	ret
	.size	wide_below, .-wide_below

	.text
	.globl	choose
	.p2align	2
	.type	choose,@function
choose:
	sext.w	a2, a0
	addi	a3, zero, 9
	sltu	a2, a3, a2
	beq	a2, zero, .LBB2_2
	addi	a1, a0, 0
.LBB2_2:
	addi	a0, a1, 0
	ret
	.size	choose, .-choose

	.text
	.globl	has_bit
	.p2align	2
	.type	has_bit,@function
has_bit:
	andi	a0, a0, 8
	sltu	a0, zero, a0
	ret
	.size	has_bit, .-has_bit

	.text
	.globl	least
	.p2align	2
	.type	least,@function
least:
	sext.w	a0, a0
	sext.w	a1, a1
	slt	a2, a0, a1
	beq	a2, zero, .LBB4_2
	addi	a1, a0, 0
.LBB4_2:
	addi	a0, a1, 0
	ret
	.size	least, .-least

	.section	.note.GNU-stack,"",@progbits
