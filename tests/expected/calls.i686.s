	.section	.rodata.cst8,"aM",@progbits,8
	.p2align	3
.LCPI0_0:
	.quad	4607182418800017408
	.text
	.globl	spills_over
	.p2align	4
	.type	spills_over,@function
spills_over:
	addl	$-60, %esp
	call	.LBB0_2
.LBB0_2:
	popl	%eax
	addl	$_GLOBAL_OFFSET_TABLE_+(.-.LBB0_2), %eax
	movl	64(%esp), %ecx
	leal	.LCPI0_0@GOTOFF(%eax), %edx
	movsd	(%edx), %xmm0
	movl	%ecx, (%esp)
	movl	$1, 4(%esp)
	movl	$2, 8(%esp)
	movl	$3, 12(%esp)
	movl	$4, 16(%esp)
	movl	$5, 20(%esp)
	movl	$6, 24(%esp)
	movl	$7, 28(%esp)
	movl	$8, 32(%esp)
	movsd	%xmm0, 36(%esp)
	calll	*many@GOT(%eax)
	addl	$60, %esp
	ret
	.size	spills_over, .-spills_over

	.text
	.globl	tail
	.p2align	4
	.type	tail,@function
tail:
	call	.LBB1_2
.LBB1_2:
	popl	%eax
	addl	$_GLOBAL_OFFSET_TABLE_+(.-.LBB1_2), %eax
	movl	8(%esp), %ecx
	movl	%ecx, 4(%esp)
	movl	one@GOT(%eax), %eax
	jmpl	*%eax
	.size	tail, .-tail

	.text
	.globl	indirect
	.p2align	4
	.type	indirect,@function
indirect:
	pushl	%esi
	addl	$-24, %esp
	movl	32(%esp), %eax
	movl	36(%esp), %esi
	movl	%esi, (%esp)
	calll	*%eax
	addl	%esi, %eax
	addl	$24, %esp
	popl	%esi
	ret
	.size	indirect, .-indirect

	.text
	.globl	variadic
	.p2align	4
	.type	variadic,@function
variadic:
	addl	$-28, %esp
	call	.LBB3_2
.LBB3_2:
	popl	%eax
	addl	$_GLOBAL_OFFSET_TABLE_+(.-.LBB3_2), %eax
	movl	32(%esp), %ecx
	movsd	36(%esp), %xmm0
	movl	%ecx, (%esp)
	movsd	%xmm0, 4(%esp)
	calll	*printf@GOT(%eax)
	addl	$28, %esp
	ret
	.size	variadic, .-variadic

	.text
	.globl	reads_unnamed
	.p2align	4
	.type	reads_unnamed,@function
reads_unnamed:
	addl	$-12, %esp
	leal	20(%esp), %eax
	movl	%eax, (%esp)
	movl	(%esp), %eax
	leal	8(%eax), %ecx
	movl	%ecx, (%esp)
	movl	(%eax), %ecx
	movl	4(%eax), %edx
	movl	%ecx, %eax
	addl	$12, %esp
	ret
	.size	reads_unnamed, .-reads_unnamed

	.text
	.globl	half
	.p2align	4
	.type	half,@function
half:
	movzwl	8(%esp), %eax
	movd	%eax, %xmm0
	ret
	.size	half, .-half

	.section	.note.GNU-stack,"",@progbits
