	.text
	.globl	add_immediate
	.p2align	2
	.type	add_immediate,@function
add_immediate:
	add	w0, w0, #100
	ret
	.size	add_immediate, .-add_immediate

	.text
	.globl	scaled_sum
	.p2align	2
	.type	scaled_sum,@function
scaled_sum:
	add	x0, x0, x1, lsl #2
	ret
	.size	scaled_sum, .-scaled_sum

	.text
	.globl	multiply_add
	.p2align	2
	.type	multiply_add,@function
multiply_add:
	madd	w0, w0, w1, w0
	ret
	.size	multiply_add, .-multiply_add

	.text
	.globl	times_nine
	.p2align	2
	.type	times_nine,@function
times_nine:
	add	w0, w0, w0, lsl #3
	ret
	.size	times_nine, .-times_nine

	.text
	.globl	negate
	.p2align	2
	.type	negate,@function
negate:
	neg	w0, w0
	ret
	.size	negate, .-negate

	.text
	.globl	large_constant
	.p2align	2
	.type	large_constant,@function
large_constant:
	movz	x0, #52719
	movk	x0, #35243, lsl #16
	movk	x0, #17767, lsl #32
	movk	x0, #291, lsl #48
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
	umull	x0, w0, w1
	lsr	x0, x0, #32
	ret
	.size	high_product, .-high_product

	.text
	.globl	carry
	.p2align	2
	.type	carry,@function
carry:
	add	x4, x0, x2
	cmn	x0, x2
	adc	x1, x1, x3
	mov	x0, x4
	ret
	.size	carry, .-carry

	.text
	.globl	overflows
	.p2align	2
	.type	overflows,@function
overflows:
	cmn	w0, w1
	cset	w0, vs
	ret
	.size	overflows, .-overflows

	.section	.note.GNU-stack,"",@progbits
