	.text
	.globl	polynomial
	.p2align	4
	.type	polynomial,@function
polynomial:
	fldt	8(%rsp)
	fstpt	-24(%rsp)
	movsd	-24(%rsp), %xmm0
	pinsrw	$4, -16(%rsp), %xmm0
	fldt	24(%rsp)
	fstpt	-24(%rsp)
	movsd	-24(%rsp), %xmm1
	pinsrw	$4, -16(%rsp), %xmm1
	movups	%xmm0, -24(%rsp)
	fldt	-24(%rsp)
	movups	%xmm1, -24(%rsp)
	fldt	-24(%rsp)
	fmulp	%st, %st(1)
	fstpt	-24(%rsp)
	movsd	-24(%rsp), %xmm1
	pinsrw	$4, -16(%rsp), %xmm1
	movups	%xmm1, -24(%rsp)
	fldt	-24(%rsp)
	movups	%xmm0, -24(%rsp)
	fldt	-24(%rsp)
	faddp	%st, %st(1)
	fstpt	-24(%rsp)
	movsd	-24(%rsp), %xmm0
	pinsrw	$4, -16(%rsp), %xmm0
	movups	%xmm0, -24(%rsp)
	fldt	-24(%rsp)
	ret
	.size	polynomial, .-polynomial

	.text
	.globl	to_int
	.p2align	4
	.type	to_int,@function
to_int:
	fldt	8(%rsp)
	fstpt	-24(%rsp)
	movsd	-24(%rsp), %xmm0
	pinsrw	$4, -16(%rsp), %xmm0
	movups	%xmm0, -24(%rsp)
	fldt	-24(%rsp)
	fnstcw	-12(%rsp)
	fnstcw	-10(%rsp)
	orw	$3072, -10(%rsp)
	fldcw	-10(%rsp)
	fistpl	-24(%rsp)
	fldcw	-12(%rsp)
	movl	-24(%rsp), %eax
	ret
	.size	to_int, .-to_int

	.text
	.globl	from_double
	.p2align	4
	.type	from_double,@function
from_double:
	movsd	%xmm0, -24(%rsp)
	fldl	-24(%rsp)
	fstpt	-24(%rsp)
	movsd	-24(%rsp), %xmm0
	pinsrw	$4, -16(%rsp), %xmm0
	movups	%xmm0, -24(%rsp)
	fldt	-24(%rsp)
	ret
	.size	from_double, .-from_double

	.text
	.globl	less
	.p2align	4
	.type	less,@function
less:
	fldt	8(%rsp)
	fstpt	-24(%rsp)
	movsd	-24(%rsp), %xmm0
	pinsrw	$4, -16(%rsp), %xmm0
	fldt	24(%rsp)
	fstpt	-24(%rsp)
	movsd	-24(%rsp), %xmm1
	pinsrw	$4, -16(%rsp), %xmm1
	movups	%xmm0, -24(%rsp)
	fldt	-24(%rsp)
	movups	%xmm1, -24(%rsp)
	fldt	-24(%rsp)
	fucomip	%st(1), %st
	fstp	%st
	seta	%al
	ret
	.size	less, .-less

	.section	.note.GNU-stack,"",@progbits
