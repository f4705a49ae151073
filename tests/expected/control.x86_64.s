	.text
	.globl	sum
	.p2align	4
	.type	sum,@function
sum:
	xorl	%eax, %eax
	.p2align	4
.LBB0_1:
	addl	(%rdi), %eax
	addq	$4, %rdi
	cmpq	%rsi, %rdi
	jne	.LBB0_1
	ret
	.size	sum, .-sum

	.text
	.globl	dispatch
	.p2align	4
	.type	dispatch,@function
dispatch:
	cmpl	$4, %edi
	ja	.LBB1_12
	movl	%edi, %eax
	leaq	.LJTI1_0(%rip), %rcx
	movslq	(%rcx,%rax,4), %rax
	addq	%rcx, %rax
	jmpq	*%rax
.LBB1_3:
	movl	$3, (%rsi)
.LBB1_12:
	ret
.LBB1_5:
	movl	$4, (%rsi)
	ret
.LBB1_7:
	movl	$7, (%rsi)
	ret
.LBB1_9:
	movl	$12, (%rsi)
	ret
.LBB1_11:
	movl	$19, (%rsi)
	ret
	.size	dispatch, .-dispatch
	.section	.rodata,"a",@progbits
	.p2align	2
.LJTI1_0:
	.long	.LBB1_3-.LJTI1_0
	.long	.LBB1_5-.LJTI1_0
	.long	.LBB1_7-.LJTI1_0
	.long	.LBB1_9-.LJTI1_0
	.long	.LBB1_11-.LJTI1_0

	.section	.note.GNU-stack,"",@progbits
