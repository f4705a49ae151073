	.option rvc
	.text
	.globl	masked_shift
	.p2align	2
	.type	masked_shift,@function
masked_shift:
	sll	a0, a0, a1
	c.jr	ra
	.size	masked_shift, .-masked_shift

	.text
	.globl	rotate
	.p2align	2
	.type	rotate,@function
rotate:
	slli	a1, a0, 5
	c.srli	a0, 27
	c.or	a0, a1
	c.jr	ra
	.size	rotate, .-rotate

	.text
	.globl	field
	.p2align	2
	.type	field,@function
field:
	c.srli	a0, 4
	andi	a0, a0, 255
	c.jr	ra
	.size	field, .-field

	.text
	.globl	and_not
	.p2align	2
	.type	and_not,@function
and_not:
	xori	a1, a1, -1
	c.and	a0, a1
	c.jr	ra
	.size	and_not, .-and_not

	.text
	.globl	leading_zeros
	.p2align	2
	.type	leading_zeros,@function
leading_zeros:
	srli	a1, a0, 1
	c.or	a0, a1
	srli	a1, a0, 2
	c.or	a0, a1
	srli	a1, a0, 4
	c.or	a0, a1
	srli	a1, a0, 8
	c.or	a0, a1
	srli	a1, a0, 16
	c.or	a0, a1
	xori	a0, a0, -1
	srli	a1, a0, 1
	lui	a2, 349525
	addi	a2, a2, 1365
	c.and	a1, a2
	c.sub	a0, a1
	lui	a1, 209715
	addi	a1, a1, 819
	and	a2, a0, a1
	c.srli	a0, 2
	c.and	a0, a1
	c.add	a0, a2
	srli	a1, a0, 4
	c.add	a0, a1
	lui	a1, 61681
	addi	a1, a1, -241
	c.and	a0, a1
	lui	a1, 4112
	addi	a1, a1, 257
	mul	a0, a0, a1
	c.srli	a0, 24
	c.jr	ra
	.size	leading_zeros, .-leading_zeros

	.text
	.globl	ones
	.p2align	2
	.type	ones,@function
ones:
	srli	a1, a0, 1
	lui	a2, 349525
	addi	a2, a2, 1365
	c.and	a1, a2
	c.sub	a0, a1
	lui	a1, 209715
	addi	a1, a1, 819
	and	a2, a0, a1
	c.srli	a0, 2
	c.and	a0, a1
	c.add	a0, a2
	srli	a1, a0, 4
	c.add	a0, a1
	lui	a1, 61681
	addi	a1, a1, -241
	c.and	a0, a1
	lui	a1, 4112
	addi	a1, a1, 257
	mul	a0, a0, a1
	c.srli	a0, 24
	c.jr	ra
	.size	ones, .-ones

	.text
	.globl	swap
	.p2align	2
	.type	swap,@function
swap:
	lui	a1, 4080
	addi	a1, a1, 255
	and	a2, a0, a1
	c.slli	a2, 8
	c.srli	a0, 8
	c.and	a0, a1
	c.or	a0, a2
	slli	a1, a0, 16
	c.srli	a0, 16
	c.or	a0, a1
	c.jr	ra
	.size	swap, .-swap

	.text
	.globl	extend
	.p2align	2
	.type	extend,@function
extend:
	c.slli	a0, 24
	c.srai	a0, 24
	c.jr	ra
	.size	extend, .-extend

	.section	.note.GNU-stack,"",@progbits
