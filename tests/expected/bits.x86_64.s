	.text
	.globl	masked_shift
	.p2align	4
	.type	masked_shift,@function
masked_shift:
	movl	%esi, %ecx
	shll	%cl, %edi
	movl	%edi, %eax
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
	notl	%esi
	andl	%esi, %edi
	movl	%edi, %eax
	ret
	.size	and_not, .-and_not

	.text
	.globl	leading_zeros
	.p2align	4
	.type	leading_zeros,@function
leading_zeros:
	bsrl	%edi, %eax
	xorl	$31, %eax
	movl	$32, %ecx
	testl	%edi, %edi
	cmovel	%ecx, %eax
	ret
	.size	leading_zeros, .-leading_zeros

	.text
	.globl	ones
	.p2align	4
	.type	ones,@function
ones:
	movl	%edi, %eax
	shrl	$1, %eax
	andl	$1431655765, %eax
	subl	%eax, %edi
	movl	%edi, %eax
	andl	$858993459, %eax
	shrl	$2, %edi
	andl	$858993459, %edi
	addl	%edi, %eax
	movl	%eax, %ecx
	shrl	$4, %ecx
	addl	%ecx, %eax
	andl	$252645135, %eax
	imull	$16843009, %eax, %eax
	shrl	$24, %eax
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
