	.text
	.globl	sum
	.p2align	4
	.type	sum,@function
sum:
	.cfi_startproc
	movl	%edi, %ecx
	rdmsr
	movl	%eax, %edi
	movl	%edx, %r8d
	shlq	$32, %r8
	orq	%rdi, %r8
	movl	%esi, %ecx
	rdmsr
	movl	%eax, %eax
	movl	%edx, %ecx
	shlq	$32, %rcx
	orq	%rcx, %rax
	addq	%r8, %rax
	ret
	.size	sum, .-sum
	.cfi_endproc

	.section	.note.GNU-stack,"",@progbits
