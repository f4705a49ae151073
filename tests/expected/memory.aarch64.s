	.text
	.globl	indexed
	.p2align	2
	.type	indexed,@function
indexed:
	add	x0, x0, w1, sxtw #3
	ldr	w0, [x0, #4]
	ret
	.size	indexed, .-indexed

	.text
	.globl	extending
	.p2align	2
	.type	extending,@function
extending:
	ldrh	w0, [x0]
	sxth	w0, w0
	ret
	.size	extending, .-extending

	.text
	.globl	increment
	.p2align	2
	.type	increment,@function
increment:
	ldr	w1, [x0]
	add	w1, w1, #1
	str	w1, [x0]
	ret
	.size	increment, .-increment

	.text
	.globl	volatile_stays
	.p2align	2
	.type	volatile_stays,@function
volatile_stays:
	ldr	w0, [x0]
	add	w0, w0, w1
	ret
	.size	volatile_stays, .-volatile_stays

	.text
	.globl	unaligned
	.p2align	2
	.type	unaligned,@function
unaligned:
	ldr	w0, [x0]
	ret
	.size	unaligned, .-unaligned

	.text
	.globl	copy
	.p2align	2
	.type	copy,@function
copy:
	ldr	q0, [x1]
	str	q0, [x0]
	ret
	.size	copy, .-copy

	.section	.note.GNU-stack,"",@progbits
