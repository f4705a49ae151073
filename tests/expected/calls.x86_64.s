	.section	.rodata.cst8,"aM",@progbits,8
	.p2align	3
.LCPI0_0:
	.quad	4607182418800017408
	.text
	.globl	spills_over
	.p2align	4
	.type	spills_over,@function
spills_over:
	addq	$-40, %rsp
	movsd	.LCPI0_0(%rip), %xmm0
	movl	$6, (%rsp)
	movl	$7, 8(%rsp)
	movl	$8, 16(%rsp)
	movl	$1, %esi
	movl	$2, %edx
	movl	$3, %ecx
	movl	$4, %r8d
	movl	$5, %r9d
	call	many@PLT
	addq	$40, %rsp
	ret
	.size	spills_over, .-spills_over

	.text
	.globl	tail
	.p2align	4
	.type	tail,@function
tail:
	movl	%esi, %edi
	jmp	one@PLT
	.size	tail, .-tail

	.text
	.globl	indirect
	.p2align	4
	.type	indirect,@function
indirect:
	pushq	%rbx
	movl	%esi, %ebx
	movq	%rdi, %rax
	movl	%ebx, %edi
	callq	*%rax
	addl	%ebx, %eax
	popq	%rbx
	ret
	.size	indirect, .-indirect

	.text
	.globl	variadic
	.p2align	4
	.type	variadic,@function
variadic:
	addq	$-8, %rsp
	movl	$1, %eax
	call	printf@PLT
	addq	$8, %rsp
	ret
	.size	variadic, .-variadic

	.text
	.globl	reads_unnamed
	.p2align	4
	.type	reads_unnamed,@function
reads_unnamed:
	addq	$-88, %rsp
	movq	%rsi, -88(%rsp)
	movq	%rdx, -80(%rsp)
	movq	%rcx, -72(%rsp)
	movq	%r8, -64(%rsp)
	movq	%r9, -56(%rsp)
	movups	%xmm0, -48(%rsp)
	movups	%xmm1, -32(%rsp)
	movups	%xmm2, -16(%rsp)
	movups	%xmm3, (%rsp)
	movups	%xmm4, 16(%rsp)
	movups	%xmm5, 32(%rsp)
	movups	%xmm6, 48(%rsp)
	movups	%xmm7, 64(%rsp)
	movl	$8, -128(%rsp)
	movl	$48, -124(%rsp)
	leaq	96(%rsp), %rax
	movq	%rax, -120(%rsp)
	leaq	-96(%rsp), %rax
	movq	%rax, -112(%rsp)
	movq	-120(%rsp), %rax
	leaq	8(%rax), %rcx
	movl	-128(%rsp), %edx
	movq	%rdx, %rsi
	addq	-112(%rsp), %rsi
	leal	8(%rdx), %edi
	cmpl	$40, %edx
	cmovbel	%edi, %edx
	movl	%edx, -128(%rsp)
	movq	%rax, %rdx
	cmovbeq	%rsi, %rdx
	cmovbeq	%rax, %rcx
	movq	%rcx, -120(%rsp)
	movq	(%rdx), %rax
	addq	$88, %rsp
	ret
	.size	reads_unnamed, .-reads_unnamed

	.text
	.globl	half
	.p2align	4
	.type	half,@function
half:
	movaps	%xmm1, %xmm0
	ret
	.size	half, .-half

	.section	.note.GNU-stack,"",@progbits
