	.section	.rodata.cst8,"aM",@progbits,8
	.p2align	3
.LCPI0_0:
	.quad	9223372036854775808
	.section	.rodata.cst8,"aM",@progbits,8
	.p2align	3
.LCPI0_1:
	.quad	4612811918334230528
	.text
	.globl	arithmetic
	.p2align	4
	.type	arithmetic,@function
arithmetic:
	mulsd	%xmm1, %xmm0
	movsd	.LCPI0_0(%rip), %xmm1
	xorps	%xmm1, %xmm0
	divsd	.LCPI0_1(%rip), %xmm0
	ret
	.size	arithmetic, .-arithmetic

	.text
	.globl	root
	.p2align	4
	.type	root,@function
root:
	sqrtss	%xmm0, %xmm0
	ret
	.size	root, .-root

	.text
	.globl	unordered_less
	.p2align	4
	.type	unordered_less,@function
unordered_less:
	ucomisd	%xmm1, %xmm0
	setb	%al
	ret
	.size	unordered_less, .-unordered_less

	.text
	.globl	to_int
	.p2align	4
	.type	to_int,@function
to_int:
	cvttss2si	%xmm0, %eax
	ret
	.size	to_int, .-to_int

	.text
	.globl	from_unsigned
	.p2align	4
	.type	from_unsigned,@function
from_unsigned:
	movl	%edi, %eax
	xorps	%xmm0, %xmm0
	cvtsi2sdq	%rax, %xmm0
	ret
	.size	from_unsigned, .-from_unsigned

	.text
	.globl	narrow
	.p2align	4
	.type	narrow,@function
narrow:
	cvtsd2ss	%xmm0, %xmm0
	ret
	.size	narrow, .-narrow

	.section	.note.GNU-stack,"",@progbits
