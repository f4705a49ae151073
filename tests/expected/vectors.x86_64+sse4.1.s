	.text
	.globl	multiply
	.p2align	4
	.type	multiply,@function
multiply:
	pmulld	%xmm1, %xmm0
	ret
	.size	multiply, .-multiply

	.text
	.globl	reverse
	.p2align	4
	.type	reverse,@function
reverse:
	pshufd	$27, %xmm0, %xmm0
	ret
	.size	reverse, .-reverse

	.text
	.globl	choose
	.p2align	4
	.type	choose,@function
choose:
	xorps	%xmm2, %xmm2
	movaps	%xmm0, %xmm3
	cmpps	$0, %xmm1, %xmm3
	xorps	%xmm2, %xmm0
	andps	%xmm3, %xmm0
	xorps	%xmm2, %xmm0
	ret
	.size	choose, .-choose

	.text
	.globl	lane
	.p2align	4
	.type	lane,@function
lane:
	pshufd	$2, %xmm0, %xmm0
	movd	%xmm0, %eax
	ret
	.size	lane, .-lane

	.text
	.globl	sum
	.p2align	4
	.type	sum,@function
sum:
	pshufd	$238, %xmm0, %xmm1
	paddd	%xmm1, %xmm0
	pshufd	$229, %xmm0, %xmm1
	paddd	%xmm1, %xmm0
	movd	%xmm0, %eax
	ret
	.size	sum, .-sum

	.text
	.globl	multiply_add
	.p2align	4
	.type	multiply_add,@function
multiply_add:
	mulps	%xmm2, %xmm0
	mulps	%xmm3, %xmm1
	addps	%xmm4, %xmm0
	addps	%xmm5, %xmm1
	ret
	.size	multiply_add, .-multiply_add

	.section	.rodata.cst16,"aM",@progbits,16
	.p2align	4
.LCPI6_0:
	.quad	21673903924248653, 21673903924248653
	.text
	.globl	scale
	.p2align	4
	.type	scale,@function
scale:
	movups	.LCPI6_0(%rip), %xmm0
	.p2align	4
.LBB6_1:
	movups	(%rdi), %xmm1
	movups	16(%rdi), %xmm2
	pmullw	%xmm0, %xmm1
	pmullw	%xmm0, %xmm2
	movups	%xmm1, (%rdi)
	movups	%xmm2, 16(%rdi)
	addq	$32, %rdi
	cmpq	%rsi, %rdi
	jne	.LBB6_1
	ret
	.size	scale, .-scale

	.section	.note.GNU-stack,"",@progbits
