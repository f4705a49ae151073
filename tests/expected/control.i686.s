	.text
	.globl	sum
	.p2align	4
	.type	sum,@function
sum:
	movl	4(%esp), %eax
	movl	8(%esp), %ecx
	xorl	%edx, %edx
	.p2align	4
.LBB0_1:
	addl	(%eax), %edx
	addl	$4, %eax
	cmpl	%ecx, %eax
	jne	.LBB0_1
	movl	%edx, %eax
	ret
	.size	sum, .-sum

	.text
	.globl	dispatch
	.p2align	4
	.type	dispatch,@function
dispatch:
	call	.LBB1_43
.LBB1_43:
	popl	%eax
	addl	$_GLOBAL_OFFSET_TABLE_+(.-.LBB1_43), %eax
	movl	4(%esp), %ecx
	movl	8(%esp), %edx
	cmpl	$4, %ecx
	ja	.LBB1_12
	leal	.LJTI1_0@GOTOFF(%eax), %eax
	addl	(%eax,%ecx,4), %eax
	jmpl	*%eax
.LBB1_3:
	movl	$3, (%edx)
.LBB1_12:
	ret
.LBB1_5:
	movl	$4, (%edx)
	ret
.LBB1_7:
	movl	$7, (%edx)
	ret
.LBB1_9:
	movl	$12, (%edx)
	ret
.LBB1_11:
	movl	$19, (%edx)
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
