	.option rvc
	.text
	.globl	indexed
	.p2align	2
	.type	indexed,@function
indexed:
	c.slli	a1, 3
	c.add	a0, a1
	c.lw	a0, 4(a0)
	c.jr	ra
	.size	indexed, .-indexed

	.text
	.globl	extending
	.p2align	2
	.type	extending,@function
extending:
	lh	a0, 0(a0)
	c.jr	ra
	.size	extending, .-extending

	.text
	.globl	increment
	.p2align	2
	.type	increment,@function
increment:
	c.lw	a1, 0(a0)
	c.addi	a1, 1
	c.sw	a1, 0(a0)
	c.jr	ra
	.size	increment, .-increment

	.text
	.globl	volatile_stays
	.p2align	2
	.type	volatile_stays,@function
volatile_stays:
	c.lw	a0, 0(a0)
	c.add	a0, a1
	c.jr	ra
	.size	volatile_stays, .-volatile_stays

	.text
	.globl	unaligned
	.p2align	2
	.type	unaligned,@function
unaligned:
	lbu	a1, 0(a0)
	lbu	a2, 1(a0)
	c.slli	a2, 8
	c.or	a1, a2
	lbu	a2, 2(a0)
	lbu	a0, 3(a0)
	c.slli	a0, 8
	c.or	a0, a2
	c.slli	a0, 16
	c.or	a0, a1
	c.jr	ra
	.size	unaligned, .-unaligned

	.text
	.globl	copy
	.p2align	2
	.type	copy,@function
copy:
	c.lw	a2, 0(a1)
	c.lw	a3, 4(a1)
	c.sw	a2, 0(a0)
	c.sw	a3, 4(a0)
	c.lw	a2, 8(a1)
	c.lw	a1, 12(a1)
	c.sw	a2, 8(a0)
	c.sw	a1, 12(a0)
	c.jr	ra
	.size	copy, .-copy

	.section	.note.GNU-stack,"",@progbits
