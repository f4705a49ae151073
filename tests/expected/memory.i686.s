	.text
	.globl	indexed
	.p2align	4
	.type	indexed,@function
indexed:
	movl	4(%esp), %eax
	movl	8(%esp), %ecx
	movl	4(%eax,%ecx,8), %eax
	ret
	.size	indexed, .-indexed

	.text
	.globl	extending
	.p2align	4
	.type	extending,@function
extending:
	movl	4(%esp), %eax
	movswl	(%eax), %eax
	ret
	.size	extending, .-extending

	.text
	.globl	increment
	.p2align	4
	.type	increment,@function
increment:
	movl	4(%esp), %eax
	incl	(%eax)
	ret
	.size	increment, .-increment

	.text
	.globl	volatile_stays
	.p2align	4
	.type	volatile_stays,@function
volatile_stays:
	movl	4(%esp), %eax
	movl	8(%esp), %ecx
	movl	(%eax), %eax
	addl	%ecx, %eax
	ret
	.size	volatile_stays, .-volatile_stays

	.text
	.globl	unaligned
	.p2align	4
	.type	unaligned,@function
unaligned:
	movl	4(%esp), %eax
	movl	(%eax), %eax
	ret
	.size	unaligned, .-unaligned

	.text
	.globl	copy
	.p2align	4
	.type	copy,@function
copy:
	movl	4(%esp), %eax
	movl	8(%esp), %ecx
	movups	(%ecx), %xmm0
	movups	%xmm0, (%eax)
	ret
	.size	copy, .-copy

	.section	.note.GNU-stack,"",@progbits
