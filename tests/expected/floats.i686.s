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
	addl	$-28, %esp
	call	.LBB0_2
.LBB0_2:
	popl	%eax
	addl	$_GLOBAL_OFFSET_TABLE_+(.-.LBB0_2), %eax
	movsd	32(%esp), %xmm0
	mulsd	40(%esp), %xmm0
	leal	.LCPI0_0@GOTOFF(%eax), %ecx
	movsd	(%ecx), %xmm1
	xorps	%xmm1, %xmm0
	leal	.LCPI0_1@GOTOFF(%eax), %eax
	divsd	(%eax), %xmm0
	movsd	%xmm0, (%esp)
	fldl	(%esp)
	addl	$28, %esp
	ret
	.size	arithmetic, .-arithmetic

	.text
	.globl	root
	.p2align	4
	.type	root,@function
root:
	addl	$-28, %esp
	movss	32(%esp), %xmm0
	sqrtss	%xmm0, %xmm0
	movss	%xmm0, (%esp)
	flds	(%esp)
	addl	$28, %esp
	ret
	.size	root, .-root

	.text
	.globl	unordered_less
	.p2align	4
	.type	unordered_less,@function
unordered_less:
	movsd	4(%esp), %xmm0
	ucomisd	12(%esp), %xmm0
	setb	%al
	ret
	.size	unordered_less, .-unordered_less

	.text
	.globl	to_int
	.p2align	4
	.type	to_int,@function
to_int:
	movss	4(%esp), %xmm0
	cvttss2si	%xmm0, %eax
	ret
	.size	to_int, .-to_int

	.section	.rodata.cst8,"aM",@progbits,8
	.p2align	3
.LCPI4_0:
	.quad	4746794007248502784
	.text
	.globl	from_unsigned
	.p2align	4
	.type	from_unsigned,@function
from_unsigned:
	addl	$-28, %esp
	call	.LBB4_2
.LBB4_2:
	popl	%eax
	addl	$_GLOBAL_OFFSET_TABLE_+(.-.LBB4_2), %eax
	movl	$-2147483648, %ecx
	xorl	32(%esp), %ecx
	xorps	%xmm0, %xmm0
	cvtsi2sdl	%ecx, %xmm0
	leal	.LCPI4_0@GOTOFF(%eax), %eax
	addsd	(%eax), %xmm0
	movsd	%xmm0, (%esp)
	fldl	(%esp)
	addl	$28, %esp
	ret
	.size	from_unsigned, .-from_unsigned

	.text
	.globl	narrow
	.p2align	4
	.type	narrow,@function
narrow:
	addl	$-28, %esp
	movsd	32(%esp), %xmm0
	cvtsd2ss	%xmm0, %xmm0
	movss	%xmm0, (%esp)
	flds	(%esp)
	addl	$28, %esp
	ret
	.size	narrow, .-narrow

	.section	.note.GNU-stack,"",@progbits
