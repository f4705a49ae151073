	.text
	.globl	masked_shift
	.p2align	2
	.type	masked_shift,@function
masked_shift:
	lsl	w0, w0, w1
	ret
	.size	masked_shift, .-masked_shift

	.text
	.globl	rotate
	.p2align	2
	.type	rotate,@function
rotate:
	extr	w0, w0, w0, #27
	ret
	.size	rotate, .-rotate

	.text
	.globl	field
	.p2align	2
	.type	field,@function
field:
	ubfm	w0, w0, #4, #11
	ret
	.size	field, .-field

	.text
	.globl	and_not
	.p2align	2
	.type	and_not,@function
and_not:
	bic	w0, w0, w1
	ret
	.size	and_not, .-and_not

	.text
	.globl	leading_zeros
	.p2align	2
	.type	leading_zeros,@function
leading_zeros:
	clz	w0, w0
	ret
	.size	leading_zeros, .-leading_zeros

	.text
	.globl	ones
	.p2align	2
	.type	ones,@function
ones:
	orr	w1, wzr, #1431655765
	and	w1, w1, w0, lsr #1
	sub	w0, w0, w1
	and	w1, w0, #858993459
	orr	w2, wzr, #858993459
	and	w0, w2, w0, lsr #2
	add	w0, w1, w0
	add	w0, w0, w0, lsr #4
	and	w0, w0, #252645135
	orr	w1, wzr, #16843009
	mul	w0, w0, w1
	lsr	w0, w0, #24
	ret
	.size	ones, .-ones

	.text
	.globl	swap
	.p2align	2
	.type	swap,@function
swap:
	rev	w0, w0
	ret
	.size	swap, .-swap

	.text
	.globl	extend
	.p2align	2
	.type	extend,@function
extend:
	sxtb	w0, w0
	ret
	.size	extend, .-extend

	.section	.note.GNU-stack,"",@progbits
