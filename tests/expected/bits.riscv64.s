	.text
	.globl	masked_shift
	.p2align	2
	.type	masked_shift,@function
masked_shift:
	andi	a1, a1, 31
	sll	a0, a0, a1
	ret
	.size	masked_shift, .-masked_shift

	.text
	.globl	rotate
	.p2align	2
	.type	rotate,@function
rotate:
	slli	a1, a0, 5
	srliw	a0, a0, 27
	or	a0, a1, a0
	ret
	.size	rotate, .-rotate

	.text
	.globl	field
	.p2align	2
	.type	field,@function
field:
	srliw	a0, a0, 4
	andi	a0, a0, 255
	ret
	.size	field, .-field

	.text
	.globl	and_not
	.p2align	2
	.type	and_not,@function
and_not:
	xori	a1, a1, -1
	and	a0, a0, a1
	ret
	.size	and_not, .-and_not

	.text
	.globl	leading_zeros
	.p2align	2
	.type	leading_zeros,@function
leading_zeros:
	slli	a0, a0, 32
	srli	a0, a0, 32
	srli	a1, a0, 1
	or	a0, a0, a1
	srli	a1, a0, 2
	or	a0, a0, a1
	srli	a1, a0, 4
	or	a0, a0, a1
	srli	a1, a0, 8
	or	a0, a0, a1
	srli	a1, a0, 16
	or	a0, a0, a1
	srli	a1, a0, 32
	or	a0, a0, a1
	xori	a0, a0, -1
	srli	a1, a0, 1
	lui	a2, 349525
	addiw	a2, a2, 1365
	slli	a3, a2, 32
	add	a2, a3, a2
	and	a1, a1, a2
	sub	a0, a0, a1
	lui	a1, 209715
	addiw	a1, a1, 819
	slli	a2, a1, 32
	add	a1, a2, a1
	and	a2, a0, a1
	srli	a0, a0, 2
	and	a0, a0, a1
	add	a0, a2, a0
	srli	a1, a0, 4
	add	a0, a0, a1
	lui	a1, 61681
	addiw	a1, a1, -241
	slli	a2, a1, 32
	add	a1, a2, a1
	and	a0, a0, a1
	lui	a1, 4112
	addiw	a1, a1, 257
	slli	a2, a1, 32
	add	a1, a2, a1
	mul	a0, a0, a1
	srli	a0, a0, 56
	addi	a0, a0, -32
	ret
	.size	leading_zeros, .-leading_zeros

	.text
	.globl	ones
	.p2align	2
	.type	ones,@function
ones:
	slli	a0, a0, 32
	srli	a0, a0, 32
	srli	a1, a0, 1
	lui	a2, 349525
	addiw	a2, a2, 1365
	slli	a3, a2, 32
	add	a2, a3, a2
	and	a1, a1, a2
	sub	a0, a0, a1
	lui	a1, 209715
	addiw	a1, a1, 819
	slli	a2, a1, 32
	add	a1, a2, a1
	and	a2, a0, a1
	srli	a0, a0, 2
	and	a0, a0, a1
	add	a0, a2, a0
	srli	a1, a0, 4
	add	a0, a0, a1
	lui	a1, 61681
	addiw	a1, a1, -241
	slli	a2, a1, 32
	add	a1, a2, a1
	and	a0, a0, a1
	lui	a1, 4112
	addiw	a1, a1, 257
	slli	a2, a1, 32
	add	a1, a2, a1
	mul	a0, a0, a1
	srli	a0, a0, 56
	ret
	.size	ones, .-ones

	.text
	.globl	swap
	.p2align	2
	.type	swap,@function
swap:
	lui	a1, 4080
	addiw	a1, a1, 255
	slli	a2, a1, 32
	add	a1, a2, a1
	and	a2, a0, a1
	slli	a2, a2, 8
	srli	a0, a0, 8
	and	a0, a0, a1
	or	a0, a2, a0
	lui	a1, 16
	addiw	a1, a1, -1
	slli	a2, a1, 32
	add	a1, a2, a1
	and	a2, a0, a1
	slli	a2, a2, 16
	srli	a0, a0, 16
	and	a0, a0, a1
	or	a0, a2, a0
	slli	a1, a0, 32
	srli	a0, a0, 32
	or	a0, a1, a0
	srli	a0, a0, 32
	ret
	.size	swap, .-swap

	.text
	.globl	extend
	.p2align	2
	.type	extend,@function
extend:
	slli	a0, a0, 56
	srai	a0, a0, 56
	ret
	.size	extend, .-extend

	.section	.note.GNU-stack,"",@progbits
