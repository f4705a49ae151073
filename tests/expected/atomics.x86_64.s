	.text
	.globl	acquire
	.p2align	4
	.type	acquire,@function
acquire:
	movl	(%rdi), %eax
	ret
	.size	acquire, .-acquire

	.text
	.globl	publish
	.p2align	4
	.type	publish,@function
publish:
	movl	$1, %eax
	xchgl	%eax, (%rdi)
	ret
	.size	publish, .-publish

	.text
	.globl	add
	.p2align	4
	.type	add,@function
add:
	lock xaddl	%esi, (%rdi)
	movl	%esi, %eax
	ret
	.size	add, .-add

	.text
	.globl	swap_if
	.p2align	4
	.type	swap_if,@function
swap_if:
	movl	%esi, %eax
	lock cmpxchgl	%edx, (%rdi)
	cmpl	%esi, %eax
	sete	%al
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
