	.section	.rodata.cst8,"aM",@progbits,8
	.p2align	3
.LCPI0_0:
	.quad	4607182418800017408
	.text
	.globl	spills_over
	.p2align	2
	.type	spills_over,@function
spills_over:
	addi	sp, sp, -32
	sd	ra, 24(sp)
.LBB0_2:
	auipc	a1, %pcrel_hi(.LCPI0_0)
	addi	a1, a1, %pcrel_lo(.LBB0_2)
	fld	fa0, 0(a1)
	addi	a1, zero, 8
	sd	a1, 0(sp)
	addi	a1, zero, 1
	addi	a2, zero, 2
	addi	a3, zero, 3
	addi	a4, zero, 4
	addi	a5, zero, 5
	addi	a6, zero, 6
	addi	a7, zero, 7
	call	many
	ld	ra, 24(sp)
	addi	sp, sp, 32
	ret
	.size	spills_over, .-spills_over

	.text
	.globl	tail
	.p2align	2
	.type	tail,@function
tail:
	addi	a0, a1, 0
	tail	one
	.size	tail, .-tail

	.text
	.globl	indirect
	.p2align	2
	.type	indirect,@function
indirect:
	addi	sp, sp, -16
	sd	ra, 8(sp)
	sd	s1, 0(sp)
	addi	s1, a1, 0
	addi	a1, a0, 0
	addi	a0, s1, 0
	jalr	a1
	add	a0, a0, s1
	ld	s1, 0(sp)
	ld	ra, 8(sp)
	addi	sp, sp, 16
	ret
	.size	indirect, .-indirect

	.text
	.globl	variadic
	.p2align	2
	.type	variadic,@function
variadic:
	addi	sp, sp, -16
	sd	ra, 8(sp)
	fmv.x.d	a1, fa0
	call	printf
	ld	ra, 8(sp)
	addi	sp, sp, 16
	ret
	.size	variadic, .-variadic

	.text
	.globl	reads_unnamed
	.p2align	2
	.type	reads_unnamed,@function
reads_unnamed:
	addi	sp, sp, -80
	addi	a0, sp, 24
	sd	a1, 24(sp)
	sd	a2, 32(sp)
	sd	a3, 40(sp)
	sd	a4, 48(sp)
	sd	a5, 56(sp)
	sd	a6, 64(sp)
	sd	a7, 72(sp)
	sd	a0, 0(sp)
	ld	a0, 0(sp)
	addi	a1, a0, 8
	sd	a1, 0(sp)
	ld	a0, 0(a0)
	addi	sp, sp, 80
	ret
	.size	reads_unnamed, .-reads_unnamed

	.text
	.globl	half
	.p2align	2
	.type	half,@function
half:
	fmv.x.w	a0, fa1
	lui	a1, 1048560
	or	a0, a0, a1
	fmv.w.x	fa0, a0
	ret
	.size	half, .-half

	.section	.note.GNU-stack,"",@progbits
