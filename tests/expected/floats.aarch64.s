	.text
	.globl	arithmetic
	.p2align	2
	.type	arithmetic,@function
arithmetic:
	fnmul	d0, d0, d1
	fmov	d1, #2.5
	fdiv	d0, d0, d1
	ret
	.size	arithmetic, .-arithmetic

	.text
	.globl	root
	.p2align	2
	.type	root,@function
root:
	fsqrt	s0, s0
	ret
	.size	root, .-root

	.text
	.globl	unordered_less
	.p2align	2
	.type	unordered_less,@function
unordered_less:
	fcmp	d0, d1
	cset	w0, lt
	ret
	.size	unordered_less, .-unordered_less

	.text
	.globl	to_int
	.p2align	2
	.type	to_int,@function
to_int:
	fcvtzs	w0, s0
	ret
	.size	to_int, .-to_int

	.text
	.globl	from_unsigned
	.p2align	2
	.type	from_unsigned,@function
from_unsigned:
	ucvtf	d0, w0
	ret
	.size	from_unsigned, .-from_unsigned

	.text
	.globl	narrow
	.p2align	2
	.type	narrow,@function
narrow:
	fcvt	s0, d0
	ret
	.size	narrow, .-narrow

	.section	.note.GNU-stack,"",@progbits
