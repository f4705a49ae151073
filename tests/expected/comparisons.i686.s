	.text
	.globl	less
	.p2align	4
	.type	less,@function
less:
	movl	8(%esp), %eax
	cmpl	%eax, 4(%esp)
	setl	%al
	movzbl	%al, %eax
	ret
	.size	less, .-less

	.text
	.globl	wide_below
	.p2align	4
	.type	wide_below,@function
wide_below:
	pushl	%ebx
	movl	12(%esp), %eax
	movl	16(%esp), %ecx
	movl	20(%esp), %edx
	cmpl	%edx, %eax
	setb	%bl
	cmpl	%ecx, 8(%esp)
	setb	%cl
	cmpl	%edx, %eax
	cmovel	%ecx, %ebx
	movl	%ebx, %eax
	popl	%ebx
	ret
	.size	wide_below, .-wide_below

	.text
	.globl	choose
	.p2align	4
	.type	choose,@function
choose:
	movl	4(%esp), %eax
	movl	8(%esp), %ecx
	cmpl	$9, %eax
	cmoval	%eax, %ecx
	movl	%ecx, %eax
	ret
	.size	choose, .-choose

	.text
	.globl	has_bit
	.p2align	4
	.type	has_bit,@function
has_bit:
	testl	$8, 4(%esp)
	setne	%al
	ret
	.size	has_bit, .-has_bit

	.text
	.globl	least
	.p2align	4
	.type	least,@function
least:
	movl	4(%esp), %eax
	movl	8(%esp), %ecx
	cmpl	%ecx, %eax
	cmovll	%eax, %ecx
	movl	%ecx, %eax
	ret
	.size	least, .-least

	.section	.note.GNU-stack,"",@progbits
