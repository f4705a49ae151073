	.syntax unified
	.arch armv7-a
	.fpu vfpv3-d16
	.fpu neon
	.arm
	.eabi_attribute 23, 3
	.eabi_attribute 24, 1
	.eabi_attribute 25, 1
	.eabi_attribute 28, 1
	.text
	.globl	multiply
	.p2align	2
	.type	multiply,%function
multiply:
	vmul.i32	d0, d0, d2
	vmul.i32	d1, d1, d3
	bx	lr
	.size	multiply, .-multiply

	.text
	.globl	reverse
	.p2align	2
	.type	reverse,%function
reverse:
	vext.8	d2, d1, d1, #4
	vext.8	d1, d0, d0, #4
	vmov.f64	d0, d2
	bx	lr
	.size	reverse, .-reverse

	.text
	.globl	choose
	.p2align	2
	.type	choose,%function
choose:
	sub	sp, sp, #48
	vstr	d11, [sp, #40]
	vstr	d10, [sp, #32]
	vstr	d9, [sp, #24]
	vstr	d8, [sp, #16]
	vstr	d0, [sp]
	vstr	d1, [sp, #8]
	vldr	s0, [sp]
	vldr	s2, [sp, #4]
	vldr	s8, [sp, #8]
	vldr	s10, [sp, #12]
	vstr	d2, [sp]
	vstr	d3, [sp, #8]
	vldr	s4, [sp]
	vldr	s6, [sp, #4]
	vldr	s12, [sp, #8]
	vldr	s14, [sp, #12]
	mov	r0, #0
	vdup.32	d8, r0
	add	r0, sp, #0
	vst1.8	{d8}, [r0]
	vstr	d8, [sp, #8]
	vldr	s16, [sp]
	vldr	s18, [sp, #4]
	vldr	s20, [sp, #8]
	vldr	s22, [sp, #12]
	vcmp.f32	s0, s4
	vmrs	APSR_nzcv, fpscr
	vmoveq.f32	s16, s0
	vcmp.f32	s2, s6
	vmrs	APSR_nzcv, fpscr
	vmoveq.f32	s18, s2
	vcmp.f32	s8, s12
	vmrs	APSR_nzcv, fpscr
	vmoveq.f32	s20, s8
	vcmp.f32	s10, s14
	vmrs	APSR_nzcv, fpscr
	vmoveq.f32	s22, s10
	vstr	s16, [sp]
	vstr	s18, [sp, #4]
	vstr	s20, [sp, #8]
	vstr	s22, [sp, #12]
	vldr	d0, [sp]
	vldr	d1, [sp, #8]
	vldr	d8, [sp, #16]
	vldr	d9, [sp, #24]
	vldr	d10, [sp, #32]
	vldr	d11, [sp, #40]
	add	sp, sp, #48
	bx	lr
	.size	choose, .-choose

	.text
	.globl	lane
	.p2align	2
	.type	lane,%function
lane:
	vmov.32	r0, d1[0]
	bx	lr
	.size	lane, .-lane

	.text
	.globl	sum
	.p2align	2
	.type	sum,%function
sum:
	vadd.i32	d0, d0, d1
	vmov.f64	d1, d0
	vmov.f64	d2, d0
	vtrn.32	d1, d2
	vadd.i32	d0, d0, d2
	vmov.32	r0, d0[0]
	bx	lr
	.size	sum, .-sum

	.text
	.globl	multiply_add
	.p2align	2
	.type	multiply_add,%function
multiply_add:
	sub	sp, sp, #128
	vstr	d15, [sp, #120]
	vstr	d14, [sp, #112]
	vstr	d13, [sp, #104]
	vstr	d12, [sp, #96]
	vstr	d11, [sp, #88]
	vstr	d10, [sp, #80]
	vstr	d9, [sp, #72]
	vstr	d8, [sp, #64]
	vstr	d0, [sp, #32]
	vstr	d1, [sp, #40]
	vstr	d2, [sp, #48]
	vstr	d3, [sp, #56]
	vldr	s0, [sp, #32]
	vldr	s2, [sp, #36]
	vldr	s4, [sp, #40]
	vldr	s6, [sp, #44]
	vldr	s16, [sp, #48]
	vldr	s18, [sp, #52]
	vldr	s20, [sp, #56]
	vstr	s20, [sp]
	vldr	s22, [sp, #60]
	vstr	s22, [sp, #4]
	vstr	d4, [sp, #32]
	vstr	d5, [sp, #40]
	vstr	d6, [sp, #48]
	vstr	d7, [sp, #56]
	vldr	s8, [sp, #32]
	vldr	s10, [sp, #36]
	vldr	s12, [sp, #40]
	vldr	s14, [sp, #44]
	vldr	s24, [sp, #48]
	vldr	s26, [sp, #52]
	vldr	s28, [sp, #56]
	vstr	s28, [sp, #8]
	vldr	s30, [sp, #60]
	vstr	s30, [sp, #12]
	vldr	d11, [sp, #128]
	vldr	d15, [sp, #136]
	vldr	d10, [sp, #144]
	vldr	d14, [sp, #152]
	vstr	d11, [sp, #32]
	vstr	d15, [sp, #40]
	vstr	d10, [sp, #48]
	vstr	d14, [sp, #56]
	vldr	s20, [sp, #32]
	vldr	s22, [sp, #36]
	vldr	s28, [sp, #40]
	vldr	s30, [sp, #44]
	vstr	s30, [sp, #16]
	vldr	s30, [sp, #48]
	vstr	s30, [sp, #20]
	vldr	s30, [sp, #52]
	vstr	s30, [sp, #24]
	vldr	s30, [sp, #56]
	vstr	s30, [sp, #28]
	vldr	s30, [sp, #60]
	vmul.f32	s0, s0, s8
	vmul.f32	s2, s2, s10
	vmul.f32	s4, s4, s12
	vmul.f32	s6, s6, s14
	vmul.f32	s8, s16, s24
	vmul.f32	s10, s18, s26
	vldr	s12, [sp]
	vldr	s14, [sp, #8]
	vmul.f32	s12, s12, s14
	vldr	s14, [sp, #4]
	vldr	s16, [sp, #12]
	vmul.f32	s14, s14, s16
	vadd.f32	s0, s0, s20
	vadd.f32	s2, s2, s22
	vadd.f32	s4, s4, s28
	vldr	s16, [sp, #16]
	vadd.f32	s6, s6, s16
	vldr	s16, [sp, #20]
	vadd.f32	s8, s8, s16
	vldr	s16, [sp, #24]
	vadd.f32	s10, s10, s16
	vldr	s16, [sp, #28]
	vadd.f32	s12, s12, s16
	vadd.f32	s14, s14, s30
	vstr	s0, [sp, #32]
	vstr	s2, [sp, #36]
	vstr	s4, [sp, #40]
	vstr	s6, [sp, #44]
	vstr	s8, [sp, #48]
	vstr	s10, [sp, #52]
	vstr	s12, [sp, #56]
	vstr	s14, [sp, #60]
	vldr	d0, [sp, #32]
	vldr	d1, [sp, #40]
	vldr	d2, [sp, #48]
	vldr	d3, [sp, #56]
	vldr	d8, [sp, #64]
	vldr	d9, [sp, #72]
	vldr	d10, [sp, #80]
	vldr	d11, [sp, #88]
	vldr	d12, [sp, #96]
	vldr	d13, [sp, #104]
	vldr	d14, [sp, #112]
	vldr	d15, [sp, #120]
	add	sp, sp, #128
	bx	lr
	.size	multiply_add, .-multiply_add

	.text
	.globl	scale
	.p2align	2
	.type	scale,%function
scale:
	mov	r2, #77
	vdup.16	d0, r2
.LBB6_1:
	vld1.8	{d1}, [r0]
	add	r2, r0, #8
	vld1.8	{d2}, [r2]
	add	r3, r0, #16
	vld1.8	{d3}, [r3]
	add	r12, r0, #24
	vld1.8	{d4}, [r12]
	vmul.i16	d1, d1, d0
	vmul.i16	d2, d2, d0
	vmul.i16	d3, d3, d0
	vmul.i16	d4, d4, d0
	vst1.8	{d1}, [r0]
	vst1.8	{d2}, [r2]
	vst1.8	{d3}, [r3]
	vst1.8	{d4}, [r12]
	add	r0, r0, #32
	cmp	r0, r1
	bne	.LBB6_1
	bx	lr
	.size	scale, .-scale

	.section	.note.GNU-stack,"",%progbits
