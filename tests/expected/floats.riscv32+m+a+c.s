	.option rvc
	.text
	.globl	arithmetic
	.p2align	2
	.type	arithmetic,@function
arithmetic:
	c.addi16sp	sp, -16
	c.swsp	ra, 12(sp)
	call	__muldf3
	lui	a2, 524288
	c.xor	a1, a2
	c.li	a2, 0
	lui	a3, 262208
	call	__divdf3
	c.lwsp	ra, 12(sp)
	c.addi16sp	sp, 16
	c.jr	ra
	.size	arithmetic, .-arithmetic

	.text
	.globl	root
	.p2align	2
	.type	root,@function
root:
	c.addi16sp	sp, -16
	c.swsp	ra, 12(sp)
	call	sqrtf
	c.lwsp	ra, 12(sp)
	c.addi16sp	sp, 16
	c.jr	ra
	.size	root, .-root

	.text
	.globl	unordered_less
	.p2align	2
	.type	unordered_less,@function
unordered_less:
	c.addi16sp	sp, -16
	c.swsp	ra, 12(sp)
	call	__gedf2
	c.li	a1, 0
	slt	a0, a0, a1
	xori	a0, a0, 1
	xori	a0, a0, 1
	c.lwsp	ra, 12(sp)
	c.addi16sp	sp, 16
	c.jr	ra
	.size	unordered_less, .-unordered_less

	.text
	.globl	to_int
	.p2align	2
	.type	to_int,@function
to_int:
	c.addi16sp	sp, -16
	c.swsp	ra, 12(sp)
	call	__fixsfsi
	c.lwsp	ra, 12(sp)
	c.addi16sp	sp, 16
	c.jr	ra
	.size	to_int, .-to_int

	.text
	.globl	from_unsigned
	.p2align	2
	.type	from_unsigned,@function
from_unsigned:
	c.addi16sp	sp, -16
	c.swsp	ra, 12(sp)
	call	__floatunsidf
	c.lwsp	ra, 12(sp)
	c.addi16sp	sp, 16
	c.jr	ra
	.size	from_unsigned, .-from_unsigned

	.text
	.globl	narrow
	.p2align	2
	.type	narrow,@function
narrow:
	c.addi16sp	sp, -16
	c.swsp	ra, 12(sp)
	call	__truncdfsf2
	c.lwsp	ra, 12(sp)
	c.addi16sp	sp, 16
	c.jr	ra
	.size	narrow, .-narrow

	.section	.note.GNU-stack,"",@progbits
