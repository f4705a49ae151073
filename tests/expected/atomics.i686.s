	.text
	.globl	acquire
	.p2align	4
	.type	acquire,@function
acquire:
	movl	4(%esp), %eax
	movl	(%eax), %eax
	ret
	.size	acquire, .-acquire

	.text
	.globl	publish
	.p2align	4
	.type	publish,@function
publish:
	movl	4(%esp), %eax
	movl	$1, %ecx
	xchgl	%ecx, (%eax)
	ret
	.size	publish, .-publish

	.text
	.globl	add
	.p2align	4
	.type	add,@function
add:
	movl	4(%esp), %eax
	movl	8(%esp), %ecx
	lock xaddl	%ecx, (%eax)
	movl	%ecx, %eax
	ret
	.size	add, .-add

	.text
	.globl	swap_if
	.p2align	4
	.type	swap_if,@function
swap_if:
	pushl	%esi
	movl	8(%esp), %ecx
	movl	12(%esp), %edx
	movl	16(%esp), %eax
	movl	%eax, %esi
	movl	%edx, %eax
	lock cmpxchgl	%esi, (%ecx)
	cmpl	%edx, %eax
	sete	%al
	popl	%esi
	ret
	.size	swap_if, .-swap_if

	.text
	.globl	fence
	.p2align	4
	.type	fence,@function
fence:
	mfence
	ret
	.size	fence, .-fence

	.section	.note.GNU-stack,"",@progbits
