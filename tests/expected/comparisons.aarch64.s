	.text
	.globl	less
	.p2align	2
	.type	less,@function
less:
	cmp	w0, w1
	cset	w0, lt
	ret
	.size	less, .-less

	.text
	.globl	wide_below
	.p2align	2
	.type	wide_below,@function
wide_below:
	cmp	x0, x1
	cset	w0, lo
	ret
	.size	wide_below, .-wide_below

	.text
	.globl	choose
	.p2align	2
	.type	choose,@function
choose:
	cmp	w0, #9
	csel	w0, w0, w1, hi
	ret
	.size	choose, .-choose

	.text
	.globl	has_bit
	.p2align	2
	.type	has_bit,@function
has_bit:
	tst	w0, #8
	cset	w0, ne
	ret
	.size	has_bit, .-has_bit

	.text
	.globl	least
	.p2align	2
	.type	least,@function
least:
	cmp	w0, w1
	csel	w0, w0, w1, lt
	ret
	.size	least, .-least

	.section	.note.GNU-stack,"",@progbits
