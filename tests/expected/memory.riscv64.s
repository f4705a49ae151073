	.text
	.globl	indexed
	.p2align	2
	.type	indexed,@function
indexed:
	sext.w	a1, a1
	slli	a1, a1, 3
	add	a0, a0, a1
	lw	a0, 4(a0)
	ret
	.size	indexed, .-indexed

	.text
	.globl	extending
	.p2align	2
	.type	extending,@function
extending:
	lh	a0, 0(a0)
	ret
	.size	extending, .-extending

	.text
	.globl	increment
	.p2align	2
	.type	increment,@function
increment:
	lw	a1, 0(a0)
	addiw	a1, a1, 1
	sw	a1, 0(a0)
	ret
	.size	increment, .-increment

	.text
	.globl	volatile_stays
	.p2align	2
	.type	volatile_stays,@function
volatile_stays:
	lw	a0, 0(a0)
	add	a0, a0, a1
	ret
	.size	volatile_stays, .-volatile_stays

	.text
	.globl	unaligned
	.p2align	2
	.type	unaligned,@function
unaligned:
	lbu	a1, 0(a0)
	lbu	a2, 1(a0)
	slli	a2, a2, 8
	or	a1, a2, a1
	lbu	a2, 2(a0)
	lbu	a0, 3(a0)
	slli	a0, a0, 8
	or	a0, a0, a2
	slli	a0, a0, 16
	or	a0, a0, a1
	ret
	.size	unaligned, .-unaligned

	.text
	.globl	copy
	.p2align	2
	.type	copy,@function
copy:
	ld	a2, 0(a1)
	ld	a1, 8(a1)
	sd	a2, 0(a0)
	sd	a1, 8(a0)
	ret
	.size	copy, .-copy

	.section	.note.GNU-stack,"",@progbits
