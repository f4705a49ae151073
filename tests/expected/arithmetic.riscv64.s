	.text
	.globl	add_immediate
	.p2align	2
	.type	add_immediate,@function
add_immediate:
	addiw	a0, a0, 100
	ret
	.size	add_immediate, .-add_immediate

	.text
	.globl	scaled_sum
	.p2align	2
	.type	scaled_sum,@function
scaled_sum:
	slli	a1, a1, 2
	add	a0, a0, a1
	ret
	.size	scaled_sum, .-scaled_sum

	.text
	.globl	multiply_add
	.p2align	2
	.type	multiply_add,@function
multiply_add:
	mul	a1, a0, a1
	add	a0, a1, a0
	ret
	.size	multiply_add, .-multiply_add

	.text
	.globl	times_nine
	.p2align	2
	.type	times_nine,@function
times_nine:
	addi	a1, zero, 9
	mul	a0, a0, a1
	ret
	.size	times_nine, .-times_nine

	.text
	.globl	negate
	.p2align	2
	.type	negate,@function
negate:
	addi	a1, zero, 0
	subw	a0, a1, a0
	ret
	.size	negate, .-negate

	.text
	.globl	large_constant
	.p2align	2
	.type	large_constant,@function
large_constant:
	lui	a0, 4660
	addiw	a0, a0, 1384
	slli	a0, a0, 32
	lui	a1, 563901
	addiw	a1, a1, -529
	add	a0, a0, a1
	ret
	.size	large_constant, .-large_constant

	.text
	.globl	nothing
	.p2align	2
	.type	nothing,@function
nothing:
	ret
	.size	nothing, .-nothing

	.text
	.globl	high_product
	.p2align	2
	.type	high_product,@function
high_product:
	slli	a0, a0, 32
	srli	a0, a0, 32
	slli	a1, a1, 32
	srli	a1, a1, 32
	mul	a0, a0, a1
	srli	a0, a0, 32
	ret
	.size	high_product, .-high_product

	.text
	.globl	carry
	.p2align	2
	.type	carry,@function
carry:
	add	a2, a0, a2
	add	a1, a1, a3
	sltu	a0, a2, a0
	add	a1, a1, a0
	addi	a0, a2, 0
	ret
	.size	carry, .-carry

	.text
	.globl	overflows
	.p2align	2
	.type	overflows,@function
overflows:
	add	a2, a0, a1
	xor	a0, a2, a0
	xor	a1, a2, a1
	and	a0, a0, a1
	sext.w	a0, a0
	slti	a0, a0, 0
	ret
	.size	overflows, .-overflows

	.section	.note.GNU-stack,"",@progbits
