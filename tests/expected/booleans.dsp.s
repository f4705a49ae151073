	.text
	.globl	load
	.p2align	2
	.type	load,@function
load:
	mov a0, d0
	ld8u d0, [a0, 0]
	ret
	.size	load, .-load

	.text
	.globl	load_signed
	.p2align	2
	.type	load_signed,@function
load_signed:
	mov a0, d0
	ld8u d0, [a0, 0]
	mov d1, 0
	sub d0, d1, d0
	ret
	.size	load_signed, .-load_signed

	.text
	.globl	store
	.p2align	2
	.type	store,@function
store:
	mov d2, 0
	xor d1, d1, d2
	sltu d1, d1, 1
	mov a0, d0
	st8 d1, [a0, 0]
	ret
	.size	store, .-store

	.section	.note.GNU-stack,"",@progbits
