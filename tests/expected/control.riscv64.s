	.text
	.globl	sum
	.p2align	2
	.type	sum,@function
sum:
	addi	a2, zero, 0
	j	.LBB0_1
.LBB0_2:
	sext.w	a2, a3
.LBB0_1:
	lw	a3, 0(a0)
	add	a3, a2, a3
	addi	a0, a0, 4
	bne	a0, a1, .LBB0_2
	addi	a0, a3, 0
	ret
	.size	sum, .-sum

	.text
	.globl	dispatch
	.p2align	2
	.type	dispatch,@function
dispatch:
	sext.w	a0, a0
	addi	a2, zero, 4
	bltu	a2, a0, .LBB1_12
	slli	a0, a0, 2
.LBB1_43:
	auipc	a2, %pcrel_hi(.LJTI1_0)
	addi	a2, a2, %pcrel_lo(.LBB1_43)
	add	a0, a2, a0
	lw	a0, 0(a0)
	add	a0, a0, a2
	jr	a0
.LBB1_3:
	addi	a0, zero, 3
.LBB1_13:
	sw	a0, 0(a1)
.LBB1_12:
	ret
.LBB1_5:
	addi	a0, zero, 4
	j	.LBB1_13
.LBB1_7:
	addi	a0, zero, 7
	j	.LBB1_13
.LBB1_9:
	addi	a0, zero, 12
	j	.LBB1_13
.LBB1_11:
	addi	a0, zero, 19
	j	.LBB1_13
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
