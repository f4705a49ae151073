	.syntax unified
	.arch armv7-a
	.fpu vfpv3-d16
	.arm
	.eabi_attribute 23, 3
	.eabi_attribute 24, 1
	.eabi_attribute 25, 1
	.eabi_attribute 28, 1
	.text
	.globl	sum
	.p2align	2
	.type	sum,%function
sum:
	mov	r2, #0
.LBB0_1:
	ldr	r3, [r0]
	add	r2, r2, r3
	add	r0, r0, #4
	cmp	r0, r1
	bne	.LBB0_1
	mov	r0, r2
	bx	lr
	.size	sum, .-sum

	.text
	.globl	dispatch
	.p2align	2
	.type	dispatch,%function
dispatch:
	cmp	r0, #4
	bhi	.LBB1_12
	movw	r2, #:lower16:(.LJTI1_0-.LBB1_43-8)
	movt	r2, #:upper16:(.LJTI1_0-.LBB1_43-8)
.LBB1_43:
	add	r2, pc, r2
	ldr	r0, [r2, r0, lsl #2]
	add	r0, r0, r2
	bx	r0
.LBB1_3:
	mov	r0, #3
.LBB1_13:
	str	r0, [r1]
.LBB1_12:
	bx	lr
.LBB1_5:
	mov	r0, #4
	b	.LBB1_13
.LBB1_7:
	mov	r0, #7
	b	.LBB1_13
.LBB1_9:
	mov	r0, #12
	b	.LBB1_13
.LBB1_11:
	mov	r0, #19
	b	.LBB1_13
	.size	dispatch, .-dispatch
	.section	.rodata,"a",%progbits
	.p2align	2
.LJTI1_0:
	.long	.LBB1_3-.LJTI1_0
	.long	.LBB1_5-.LJTI1_0
	.long	.LBB1_7-.LJTI1_0
	.long	.LBB1_9-.LJTI1_0
	.long	.LBB1_11-.LJTI1_0

	.section	.note.GNU-stack,"",%progbits
