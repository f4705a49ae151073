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

	.section	.note.GNU-stack,"",@progbits
