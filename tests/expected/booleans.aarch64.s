	.text
	.globl	load
	.p2align	2
	.type	load,@function
load:
	ldrb	w0, [x0]
	ret
	.size	load, .-load

	.text
	.globl	load_signed
	.p2align	2
	.type	load_signed,@function
load_signed:
	ldrb	w0, [x0]
	neg	w0, w0
	ret
	.size	load_signed, .-load_signed

	.text
	.globl	store
	.p2align	2
	.type	store,@function
store:
	cmp	w1, #0
	cset	w1, eq
	strb	w1, [x0]
	ret
	.size	store, .-store

	.section	.note.GNU-stack,"",@progbits
