	.section	.rodata.cst8,"aM",@progbits,8
	.p2align	3
.LCPI0_0:
	.quad	4612811918334230528
	.text
	.globl	arithmetic
	.p2align	2
	.type	arithmetic,@function
arithmetic:
	fmul.d	fa0, fa0, fa1
	fsgnjn.d	fa0, fa0, fa0
.LBB0_2:
	auipc	a0, %pcrel_hi(.LCPI0_0)
	addi	a0, a0, %pcrel_lo(.LBB0_2)
	fld	fa1, 0(a0)
	fdiv.d	fa0, fa0, fa1
	ret
	.size	arithmetic, .-arithmetic

	.text
	.globl	root
	.p2align	2
	.type	root,@function
root:
	fsqrt.s	fa0, fa0
	ret
	.size	root, .-root

	.text
	.globl	unordered_less
	.p2align	2
	.type	unordered_less,@function
unordered_less:
	fle.d	a0, fa1, fa0
	xori	a0, a0, 1
	ret
	.size	unordered_less, .-unordered_less

	.text
	.globl	to_int
	.p2align	2
	.type	to_int,@function
to_int:
	fcvt.l.s	a0, fa0, rtz
	ret
	.size	to_int, .-to_int

	.text
	.globl	from_unsigned
	.p2align	2
	.type	from_unsigned,@function
from_unsigned:
	slli	a0, a0, 32
	srli	a0, a0, 32
	fcvt.d.l	fa0, a0
	ret
	.size	from_unsigned, .-from_unsigned

	.text
	.globl	narrow
	.p2align	2
	.type	narrow,@function
narrow:
	fcvt.s.d	fa0, fa0
	ret
	.size	narrow, .-narrow

	.section	.note.GNU-stack,"",@progbits
