	.option rvc
	.text
	.globl	load
	.p2align	2
	.type	load,@function
load:
	lbu	a0, 0(a0)
	c.jr	ra
	.size	load, .-load

	.text
	.globl	load_signed
	.p2align	2
	.type	load_signed,@function
load_signed:
	lbu	a0, 0(a0)
	sub	a0, zero, a0
	c.jr	ra
	.size	load_signed, .-load_signed

	.text
	.globl	store
	.p2align	2
	.type	store,@function
store:
	sltiu	a1, a1, 1
	sb	a1, 0(a0)
	c.jr	ra
	.size	store, .-store

	.section	.note.GNU-stack,"",@progbits
