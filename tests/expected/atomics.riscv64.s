	.text
	.globl	acquire
	.p2align	2
	.type	acquire,@function
acquire:
	fence	rw, rw
	lw	a0, 0(a0)
	fence	rw, rw
	ret
	.size	acquire, .-acquire

	.text
	.globl	publish
	.p2align	2
	.type	publish,@function
publish:
	addi	a1, zero, 1
	fence	rw, rw
	sw	a1, 0(a0)
	fence	rw, rw
	ret
	.size	publish, .-publish

	.text
	.globl	add
	.p2align	2
	.type	add,@function
add:
	amoadd.w.aqrl	a0, a1, (a0)
	ret
	.size	add, .-add

	.text
	.globl	swap_if
	.p2align	2
	.type	swap_if,@function
swap_if:
	addi	a3, zero, -1
	srli	a3, a3, 32
.LBB3_2:
	lr.w.aqrl	a4, (a0)
	xor	a5, a4, a1
	and	a5, a5, a3
	bne	a5, zero, .LBB3_3
	xor	a5, a4, a2
	and	a5, a5, a3
	xor	a5, a5, a4
	sc.w.aqrl	a5, a5, (a0)
	bne	a5, zero, .LBB3_2
.LBB3_3:
	sext.w	a0, a4
	sext.w	a1, a1
	xor	a0, a0, a1
	sltiu	a0, a0, 1
	ret
	.size	swap_if, .-swap_if

	.text
	.globl	fence
	.p2align	2
	.type	fence,@function
fence:
	fence	rw, rw
	ret
	.size	fence, .-fence

	.section	.note.GNU-stack,"",@progbits
