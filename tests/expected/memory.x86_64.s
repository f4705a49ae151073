	.text
	.globl	indexed
	.p2align	4
	.type	indexed,@function
indexed:
	movslq	%esi, %rax
	movl	4(%rdi,%rax,8), %eax
	ret
	.size	indexed, .-indexed

	.text
	.globl	extending
	.p2align	4
	.type	extending,@function
extending:
	movswl	(%rdi), %eax
	ret
	.size	extending, .-extending

	.text
	.globl	increment
	.p2align	4
	.type	increment,@function
increment:
	incl	(%rdi)
	ret
	.size	increment, .-increment

	.text
	.globl	volatile_stays
	.p2align	4
	.type	volatile_stays,@function
volatile_stays:
	movl	(%rdi), %eax
	addl	%esi, %eax
	ret
	.size	volatile_stays, .-volatile_stays

	.text
	.globl	unaligned
	.p2align	4
	.type	unaligned,@function
unaligned:
	movl	(%rdi), %eax
	ret
	.size	unaligned, .-unaligned

	.text
	.globl	copy
	.p2align	4
	.type	copy,@function
copy:
	movups	(%rsi), %xmm0
	movups	%xmm0, (%rdi)
	ret
	.size	copy, .-copy

	.section	.note.GNU-stack,"",@progbits
