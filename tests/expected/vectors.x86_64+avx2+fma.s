	.text
	.globl	multiply
	.p2align	4
	.type	multiply,@function
multiply:
	vpmulld	%xmm1, %xmm0, %xmm0
	ret
	.size	multiply, .-multiply

	.text
	.globl	reverse
	.p2align	4
	.type	reverse,@function
reverse:
	vpshufd	$27, %xmm0, %xmm0
	ret
	.size	reverse, .-reverse

	.text
	.globl	choose
	.p2align	4
	.type	choose,@function
choose:
	vxorps	%xmm2, %xmm2, %xmm2
	vcmpps	$0, %xmm1, %xmm0, %xmm1
	vxorps	%xmm2, %xmm0, %xmm0
	vandps	%xmm1, %xmm0, %xmm0
	vxorps	%xmm2, %xmm0, %xmm0
	ret
	.size	choose, .-choose

	.text
	.globl	lane
	.p2align	4
	.type	lane,@function
lane:
	vpshufd	$2, %xmm0, %xmm0
	vmovd	%xmm0, %eax
	ret
	.size	lane, .-lane

	.text
	.globl	sum
	.p2align	4
	.type	sum,@function
sum:
	vpshufd	$238, %xmm0, %xmm1
	vpaddd	%xmm1, %xmm0, %xmm0
	vpshufd	$229, %xmm0, %xmm1
	vpaddd	%xmm1, %xmm0, %xmm0
	vmovd	%xmm0, %eax
	ret
	.size	sum, .-sum

	.text
	.globl	multiply_add
	.p2align	4
	.type	multiply_add,@function
multiply_add:
	vfmadd231ps	%ymm1, %ymm0, %ymm2
	vmovaps	%ymm2, %ymm0
	ret
	.size	multiply_add, .-multiply_add

	.section	.rodata.cst32,"aM",@progbits,32
	.p2align	5
.LCPI6_0:
	.quad	21673903924248653, 21673903924248653, 21673903924248653, 21673903924248653
	.text
	.globl	scale
	.p2align	4
	.type	scale,@function
scale:
	vmovups	.LCPI6_0(%rip), %ymm0
	.p2align	4
.LBB6_1:
	vpmullw	(%rdi), %ymm0, %ymm1
	vmovups	%ymm1, (%rdi)
	addq	$32, %rdi
	cmpq	%rsi, %rdi
	jne	.LBB6_1
	vzeroupper
	ret
	.size	scale, .-scale

	.section	.note.GNU-stack,"",@progbits
