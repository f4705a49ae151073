	.option rvc
	.text
	.globl	add_immediate
	.p2align	2
	.type	add_immediate,@function
add_immediate:
	addi	a0, a0, 100
	c.jr	ra
	.size	add_immediate, .-add_immediate

	.text
	.globl	scaled_sum
	.p2align	2
	.type	scaled_sum,@function
scaled_sum:
	c.slli	a3, 2
	srli	a4, a2, 30
	c.or	a3, a4
	c.slli	a2, 2
	c.add	a2, a0
	c.add	a1, a3
	sltu	a0, a2, a0
	c.add	a1, a0
	c.mv	a0, a2
	c.jr	ra
	.size	scaled_sum, .-scaled_sum

	.text
	.globl	multiply_add
	.p2align	2
	.type	multiply_add,@function
multiply_add:
	mul	a1, a0, a1
	c.add	a0, a1
	c.jr	ra
	.size	multiply_add, .-multiply_add

	.text
	.globl	times_nine
	.p2align	2
	.type	times_nine,@function
times_nine:
	c.li	a1, 9
	mul	a0, a0, a1
	c.jr	ra
	.size	times_nine, .-times_nine

	.text
	.globl	negate
	.p2align	2
	.type	negate,@function
negate:
	sub	a0, zero, a0
	c.jr	ra
	.size	negate, .-negate

	.text
	.globl	large_constant
	.p2align	2
	.type	large_constant,@function
large_constant:
	lui	a0, 563901
	addi	a0, a0, -529
	lui	a1, 4660
	addi	a1, a1, 1383
	c.jr	ra
	.size	large_constant, .-large_constant

	.text
	.globl	nothing
	.p2align	2
	.type	nothing,@function
nothing:
	c.jr	ra
	.size	nothing, .-nothing

	.text
	.globl	high_product
	.p2align	2
	.type	high_product,@function
high_product:
	mulhu	a0, a0, a1
	c.jr	ra
	.size	high_product, .-high_product

	.text
	.globl	carry
	.p2align	2
	.type	carry,@function
carry:
	c.lw	a3, 0(a1)
	c.lw	a4, 4(a1)
	c.lw	a5, 8(a1)
	c.lw	a1, 12(a1)
	lw	a6, 0(a2)
	lw	a7, 4(a2)
	lw	t0, 8(a2)
	c.lw	a2, 12(a2)
	c.add	a6, a3
	c.add	a7, a4
	sltu	a3, a6, a3
	c.add	a7, a3
	c.add	t0, a5
	c.add	a1, a2
	sltu	a2, t0, a5
	c.add	a1, a2
	sltu	a2, a7, a4
	xor	a4, a7, a4
	sltiu	a4, a4, 1
	c.beqz	a4, .LBB8_2
	c.mv	a2, a3
.LBB8_2:
	c.add	a2, t0
	sltu	a3, a2, t0
	c.add	a1, a3
	sw	a6, 0(a0)
	sw	a7, 4(a0)
	c.sw	a2, 8(a0)
	c.sw	a1, 12(a0)
	c.jr	ra
	.size	carry, .-carry

	.text
	.globl	overflows
	.p2align	2
	.type	overflows,@function
overflows:
	add	a2, a0, a1
	c.xor	a0, a2
	c.xor	a1, a2
	c.and	a0, a1
	slti	a0, a0, 0
	c.jr	ra
	.size	overflows, .-overflows

	.section	.note.GNU-stack,"",@progbits
