	.text
	.globl	add_immediate
	.p2align	4
	.type	add_immediate,@function
add_immediate:
	leal	100(%rdi), %eax
	ret
	.size	add_immediate, .-add_immediate

	.text
	.globl	scaled_sum
	.p2align	4
	.type	scaled_sum,@function
scaled_sum:
	leaq	(%rdi,%rsi,4), %rax
	ret
	.size	scaled_sum, .-scaled_sum

	.text
	.globl	multiply_add
	.p2align	4
	.type	multiply_add,@function
multiply_add:
	imull	%edi, %esi
	leal	(%rsi,%rdi,1), %eax
	ret
	.size	multiply_add, .-multiply_add

	.text
	.globl	times_nine
	.p2align	4
	.type	times_nine,@function
times_nine:
	leal	(%rdi,%rdi,8), %eax
	ret
	.size	times_nine, .-times_nine

	.text
	.globl	negate
	.p2align	4
	.type	negate,@function
negate:
	negl	%edi
	movl	%edi, %eax
	ret
	.size	negate, .-negate

	.text
	.globl	large_constant
	.p2align	4
	.type	large_constant,@function
large_constant:
	movabsq	$81985529216486895, %rax
	ret
	.size	large_constant, .-large_constant

	.text
	.globl	nothing
	.p2align	4
	.type	nothing,@function
nothing:
	movl	%edi, %eax
	ret
	.size	nothing, .-nothing

	.text
	.globl	high_product
	.p2align	4
	.type	high_product,@function
high_product:
	movl	%edi, %eax
	movl	%esi, %ecx
	imulq	%rcx, %rax
	shrq	$32, %rax
	ret
	.size	high_product, .-high_product

	.text
	.globl	carry
	.p2align	4
	.type	carry,@function
carry:
	movq	%rdi, %rax
	addq	%rdx, %rax
	adcq	%rcx, %rsi
	movq	%rsi, %rdx
	ret
	.size	carry, .-carry

	.text
	.globl	overflows
	.p2align	4
	.type	overflows,@function
overflows:
	addl	%esi, %edi
	seto	%al
	ret
	.size	overflows, .-overflows

	.section	.note.GNU-stack,"",@progbits
