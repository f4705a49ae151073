	.syntax unified
	.arch armv7-a
	.fpu vfpv3-d16
	.arm
	.eabi_attribute 23, 3
	.eabi_attribute 24, 1
	.eabi_attribute 25, 1
	.eabi_attribute 28, 1
	.text
	.globl	arithmetic
	.p2align	2
	.type	arithmetic,%function
arithmetic:
	vnmul.f64	d0, d0, d1
	mov	r0, #0
	movw	r1, #0
	movt	r1, #16388
	vmov	d1, r0, r1
	vdiv.f64	d0, d0, d1
	bx	lr
	.size	arithmetic, .-arithmetic

	.text
	.globl	root
	.p2align	2
	.type	root,%function
root:
	vsqrt.f32	s0, s0
	bx	lr
	.size	root, .-root

	.text
	.globl	unordered_less
	.p2align	2
	.type	unordered_less,%function
unordered_less:
	mov	r0, #0
	vcmp.f64	d0, d1
	vmrs	APSR_nzcv, fpscr
	movlt	r0, #1
	bx	lr
	.size	unordered_less, .-unordered_less

	.text
	.globl	to_int
	.p2align	2
	.type	to_int,%function
to_int:
	vcvt.s32.f32	s0, s0
	vmov	r0, s0
	bx	lr
	.size	to_int, .-to_int

	.text
	.globl	from_unsigned
	.p2align	2
	.type	from_unsigned,%function
from_unsigned:
	vmov	s0, r0
	vcvt.f64.u32	d0, s0
	bx	lr
	.size	from_unsigned, .-from_unsigned

	.text
	.globl	narrow
	.p2align	2
	.type	narrow,%function
narrow:
	vcvt.f32.f64	s0, d0
	bx	lr
	.size	narrow, .-narrow

	.section	.note.GNU-stack,"",%progbits
