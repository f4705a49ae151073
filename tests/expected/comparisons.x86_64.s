	.text
	.globl	less
	.p2align	4
	.type	less,@function
less:
	cmpl	%esi, %edi
	setl	%al
	movzbl	%al, %eax
	ret
	.size	less, .-less

	.text
	.globl	wide_below
	.p2align	4
	.type	wide_below,@function
wide_below:
	cmpq	%rsi, %rdi
	setb	%al
	ret
	.size	wide_below, .-wide_below

	.text
	.globl	choose
	.p2align	4
	.type	choose,@function
choose:
	cmpl	$9, %edi
	cmoval	%edi, %esi
	movl	%esi, %eax
	ret
	.size	choose, .-choose

	.text
	.globl	has_bit
	.p2align	4
	.type	has_bit,@function
has_bit:
	testb	$8, %dil
	setne	%al
	ret
	.size	has_bit, .-has_bit

	.text
	.globl	least
	.p2align	4
	.type	least,@function
least:
	cmpl	%esi, %edi
	cmovll	%edi, %esi
	movl	%esi, %eax
	ret
	.size	least, .-least

	.section	.note.GNU-stack,"",@progbits
