	.text
	.globl	acquire
	.p2align	2
	.type	acquire,@function
acquire:
	ldar	w0, [x0]
	ret
	.size	acquire, .-acquire

	.text
	.globl	publish
	.p2align	2
	.type	publish,@function
publish:
	mov	w1, #1
	stlr	w1, [x0]
	ret
	.size	publish, .-publish

	.text
	.globl	add
	.p2align	2
	.type	add,@function
add:
.LBB2_2:
	ldaxr	w2, [x0]
	add	w3, w2, w1
	stlxr	w4, w3, [x0]
	cbnz	w4, .LBB2_2
	mov	w0, w2
	ret
	.size	add, .-add

	.text
	.globl	swap_if
	.p2align	2
	.type	swap_if,@function
swap_if:
.LBB3_2:
	ldaxr	w3, [x0]
	cmp	w3, w1
	b.ne	.LBB3_3
	stlxr	w4, w2, [x0]
	cbnz	w4, .LBB3_2
.LBB3_3:
	cmp	w3, w1
	cset	w0, eq
	ret
	.size	swap_if, .-swap_if

	.text
	.globl	fence
	.p2align	2
	.type	fence,@function
fence:
	dmb	ish
	ret
	.size	fence, .-fence

	.section	.note.GNU-stack,"",@progbits
