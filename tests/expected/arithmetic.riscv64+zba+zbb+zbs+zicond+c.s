	.option arch, +zba
	.option arch, +zbb
	.option arch, +zbs
	.option arch, +zicond
	.option rvc
	.text
	.globl	add_immediate
	.p2align	2
	.type	add_immediate,@function
add_immediate:
	addiw	a0, a0, 100
	c.jr	ra
	.size	add_immediate, .-add_immediate

	.text
	.globl	scaled_sum
	.p2align	2
	.type	scaled_sum,@function
scaled_sum:
	sh2add	a0, a1, a0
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
	sh3add	a0, a0, a0
	c.jr	ra
	.size	times_nine, .-times_nine

	.text
	.globl	negate
	.p2align	2
	.type	negate,@function
negate:
	c.li	a1, 0
	subw	a0, a1, a0
	c.jr	ra
	.size	negate, .-negate

	.text
	.globl	large_constant
	.p2align	2
	.type	large_constant,@function
large_constant:
	lui	a0, 4660
	addiw	a0, a0, 1384
	c.slli	a0, 32
	lui	a1, 563901
	addiw	a1, a1, -529
	c.add	a0, a1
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
	add.uw	a0, a0, zero
	add.uw	a1, a1, zero
	mul	a0, a0, a1
	c.srli	a0, 32
	c.jr	ra
	.size	high_product, .-high_product

	.text
	.globl	carry
	.p2align	2
	.type	carry,@function
carry:
	c.add	a2, a0
	c.add	a1, a3
	sltu	a0, a2, a0
	c.add	a1, a0
	c.mv	a0, a2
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
	c.addiw	a0, 0
	slti	a0, a0, 0
	c.jr	ra
	.size	overflows, .-overflows

	.section	.note.GNU-stack,"",@progbits
