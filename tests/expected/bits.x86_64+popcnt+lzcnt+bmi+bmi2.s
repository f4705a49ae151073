	.text
	.globl	masked_shift
	.p2align	4
	.type	masked_shift,@function
masked_shift:
	shlxl	%esi, %edi, %eax
	ret
	.size	masked_shift, .-masked_shift

	.text
	.globl	rotate
	.p2align	4
	.type	rotate,@function
rotate:
	roll	$5, %edi
	movl	%edi, %eax
	ret
	.size	rotate, .-rotate

	.text
	.globl	field
	.p2align	4
	.type	field,@function
field:
	shrl	$4, %edi
	movzbl	%dil, %eax
	ret
	.size	field, .-field

	.text
	.globl	and_not
	.p2align	4
	.type	and_not,@function
and_not:
	andnl	%edi, %esi, %eax
	ret
	.size	and_not, .-and_not

	.text
	.globl	leading_zeros
	.p2align	4
	.type	leading_zeros,@function
leading_zeros:
	lzcntl	%edi, %eax
	ret
	.size	leading_zeros, .-leading_zeros

	.text
	.globl	ones
	.p2align	4
	.type	ones,@function
ones:
	popcntl	%edi, %eax
	ret
	.size	ones, .-ones

	.text
	.globl	swap
	.p2align	4
	.type	swap,@function
swap:
	bswapl	%edi
	movl	%edi, %eax
	ret
	.size	swap, .-swap

	.text
	.globl	extend
	.p2align	4
	.type	extend,@function
extend:
	movsbl	%dil, %eax
	ret
	.size	extend, .-extend

	.section	.note.GNU-stack,"",@progbits
