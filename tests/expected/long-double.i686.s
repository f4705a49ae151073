	.text
	.globl	polynomial
	.p2align	4
	.type	polynomial,@function
polynomial:
	addl	$-28, %esp
	fldt	32(%esp)
	fstpt	(%esp)
	movsd	(%esp), %xmm0
	pinsrw	$4, 8(%esp), %xmm0
	fldt	44(%esp)
	fstpt	(%esp)
	movsd	(%esp), %xmm1
	pinsrw	$4, 8(%esp), %xmm1
	movups	%xmm0, (%esp)
	fldt	(%esp)
	movups	%xmm1, (%esp)
	fldt	(%esp)
	fmulp	%st, %st(1)
	fstpt	(%esp)
	movsd	(%esp), %xmm1
	pinsrw	$4, 8(%esp), %xmm1
	movups	%xmm1, (%esp)
	fldt	(%esp)
	movups	%xmm0, (%esp)
	fldt	(%esp)
	faddp	%st, %st(1)
	fstpt	(%esp)
	movsd	(%esp), %xmm0
	pinsrw	$4, 8(%esp), %xmm0
	movups	%xmm0, (%esp)
	fldt	(%esp)
	addl	$28, %esp
	ret
	.size	polynomial, .-polynomial

	.text
	.globl	to_int
	.p2align	4
	.type	to_int,@function
to_int:
	addl	$-28, %esp
	fldt	32(%esp)
	fstpt	(%esp)
	movsd	(%esp), %xmm0
	pinsrw	$4, 8(%esp), %xmm0
	movups	%xmm0, (%esp)
	fldt	(%esp)
	fnstcw	12(%esp)
	fnstcw	14(%esp)
	orw	$3072, 14(%esp)
	fldcw	14(%esp)
	fistpl	(%esp)
	fldcw	12(%esp)
	movl	(%esp), %eax
	addl	$28, %esp
	ret
	.size	to_int, .-to_int

	.text
	.globl	from_double
	.p2align	4
	.type	from_double,@function
from_double:
	addl	$-28, %esp
	movsd	32(%esp), %xmm0
	movsd	%xmm0, (%esp)
	fldl	(%esp)
	fstpt	(%esp)
	movsd	(%esp), %xmm0
	pinsrw	$4, 8(%esp), %xmm0
	movups	%xmm0, (%esp)
	fldt	(%esp)
	addl	$28, %esp
	ret
	.size	from_double, .-from_double

	.text
	.globl	less
	.p2align	4
	.type	less,@function
less:
	addl	$-28, %esp
	fldt	32(%esp)
	fstpt	(%esp)
	movsd	(%esp), %xmm0
	pinsrw	$4, 8(%esp), %xmm0
	fldt	44(%esp)
	fstpt	(%esp)
	movsd	(%esp), %xmm1
	pinsrw	$4, 8(%esp), %xmm1
	movups	%xmm0, (%esp)
	fldt	(%esp)
	movups	%xmm1, (%esp)
	fldt	(%esp)
	fucomip	%st(1), %st
	fstp	%st
	seta	%al
	addl	$28, %esp
	ret
	.size	less, .-less

	.section	.note.GNU-stack,"",@progbits
