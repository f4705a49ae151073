	.text
	.globl	sum
	.p2align	2
	.type	sum,@function
sum:
	add d0, d0, d1
	st32 d0, [rp]
	ret
	.size	sum, .-sum

	.section	.note.GNU-stack,"",@progbits
