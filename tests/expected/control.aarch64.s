	.text
	.globl	sum
	.p2align	2
	.type	sum,@function
sum:
	mov	w2, #0
.LBB0_1:
	ldr	w3, [x0]
	add	w2, w2, w3
	add	x0, x0, #4
	cmp	x0, x1
	b.ne	.LBB0_1
	mov	w0, w2
	ret
	.size	sum, .-sum

	.text
	.globl	dispatch
	.p2align	2
	.type	dispatch,@function
dispatch:
	cmp	w0, #4
	b.hi	.LBB1_12
	adrp	x2, .LJTI1_0
	add	x2, x2, #:lo12:.LJTI1_0
	ldr	w0, [x2, w0, uxtw #2]
	add	x0, x2, w0, sxtw
	br	x0
.LBB1_3:
	mov	w0, #3
.LBB1_13:
	str	w0, [x1]
.LBB1_12:
	ret
.LBB1_5:
	mov	w0, #4
	b	.LBB1_13
.LBB1_7:
	mov	w0, #7
	b	.LBB1_13
.LBB1_9:
	mov	w0, #12
	b	.LBB1_13
.LBB1_11:
	mov	w0, #19
	b	.LBB1_13
	.size	dispatch, .-dispatch
	.section	.rodata,"a",@progbits
	.p2align	2
.LJTI1_0:
	.word	.LBB1_3-.LJTI1_0
	.word	.LBB1_5-.LJTI1_0
	.word	.LBB1_7-.LJTI1_0
	.word	.LBB1_9-.LJTI1_0
	.word	.LBB1_11-.LJTI1_0

	.section	.note.GNU-stack,"",@progbits
