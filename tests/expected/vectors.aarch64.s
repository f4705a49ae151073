	.text
	.globl	multiply
	.p2align	2
	.type	multiply,@function
multiply:
	mul	v0.4s, v0.4s, v1.4s
	ret
	.size	multiply, .-multiply

	.section	.rodata.cst16,"aM",@progbits,16
	.p2align	4
.LCPI1_0:
	.xword	795458214401281292, 216736831696667908
	.text
	.globl	reverse
	.p2align	2
	.type	reverse,@function
reverse:
	adrp	x0, .LCPI1_0
	ldr	q1, [x0, #:lo12:.LCPI1_0]
	tbl	v0.16b, {v0.16b}, v1.16b
	ret
	.size	reverse, .-reverse

	.text
	.globl	choose
	.p2align	2
	.type	choose,@function
choose:
	movi	v2.2d, #0
	fcmeq	v1.4s, v0.4s, v1.4s
	bsl	v1.16b, v0.16b, v2.16b
	orr	v0.16b, v1.16b, v1.16b
	ret
	.size	choose, .-choose

	.text
	.globl	lane
	.p2align	2
	.type	lane,@function
lane:
	umov	w0, v0.s[2]
	ret
	.size	lane, .-lane

	.text
	.globl	sum
	.p2align	2
	.type	sum,@function
sum:
	dup	v1.2d, v0.d[1]
	add	v0.2s, v0.2s, v1.2s
	dup	v1.2s, v0.s[1]
	add	v0.2s, v0.2s, v1.2s
	umov	w0, v0.s[0]
	ret
	.size	sum, .-sum

	.text
	.globl	multiply_add
	.p2align	2
	.type	multiply_add,@function
multiply_add:
	fmla	v4.4s, v0.4s, v2.4s
	fmla	v5.4s, v1.4s, v3.4s
	orr	v0.16b, v4.16b, v4.16b
	orr	v1.16b, v5.16b, v5.16b
	ret
	.size	multiply_add, .-multiply_add

	.text
	.globl	scale
	.p2align	2
	.type	scale,@function
scale:
	mov	w2, #77
	dup	v0.8h, w2
.LBB6_1:
	ldp	q1, q2, [x0]
	mul	v1.8h, v1.8h, v0.8h
	mul	v2.8h, v2.8h, v0.8h
	stp	q1, q2, [x0]
	add	x0, x0, #32
	cmp	x0, x1
	b.ne	.LBB6_1
	ret
	.size	scale, .-scale

	.section	.note.GNU-stack,"",@progbits
