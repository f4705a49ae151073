	.syntax unified
	.arch armv7-a
	.fpu vfpv3-d16
	.arm
	.eabi_attribute 23, 3
	.eabi_attribute 24, 1
	.eabi_attribute 25, 1
	.eabi_attribute 28, 1
	.text
	.globl	local
	.p2align	2
	.type	local,%function
local:
	.fnstart
	.cfi_startproc
	push	{r4, lr}
	.cfi_def_cfa_offset 8
	.cfi_offset 14, -4
	.cfi_offset 4, -8
	sub	sp, sp, #40
	.cfi_def_cfa_offset 48
	mov	r4, r0
	add	r0, sp, #0
	bl	use
	mov	r0, r4
	add	sp, sp, #40
	.cfi_def_cfa_offset 8
	pop	{r4, lr}
	.cfi_def_cfa_offset 0
	.cfi_restore 14
	.cfi_restore 4
	bx	lr
	.size	local, .-local
	.cfi_endproc
	.unwind_raw 0, 0x09, 0x84, 0x01
	.fnend

	.text
	.globl	large
	.p2align	2
	.type	large,%function
large:
	.fnstart
	push	{lr}
	sub	sp, sp, #69632
	sub	sp, sp, #372
	add	r0, sp, #0
	bl	use
	add	sp, sp, #69632
	add	sp, sp, #372
	pop	{lr}
	bx	lr
	.size	large, .-large
	.cantunwind
	.fnend

	.text
	.globl	aligned
	.p2align	2
	.type	aligned,%function
aligned:
	.fnstart
	push	{r11, lr}
	mov	r11, sp
	sub	sp, sp, #8
	bic	sp, sp, #63
	add	r0, sp, #0
	bl	use
	mov	sp, r11
	pop	{r11, lr}
	bx	lr
	.size	aligned, .-aligned
	.cantunwind
	.fnend

	.text
	.globl	dynamic
	.p2align	2
	.type	dynamic,%function
dynamic:
	.fnstart
	.cfi_startproc
	push	{r11, lr}
	.cfi_def_cfa_offset 8
	.cfi_offset 14, -4
	.cfi_offset 11, -8
	mov	r11, sp
	.cfi_def_cfa 11, 8
	mov	r1, sp
	sub	r0, r1, r0
	bic	r0, r0, #7
	mov	sp, r0
	bl	use
	mov	sp, r11
	pop	{r11, lr}
	.cfi_def_cfa 13, 0
	.cfi_restore 14
	.cfi_restore 11
	bx	lr
	.size	dynamic, .-dynamic
	.cfi_endproc
	.unwind_raw 0, 0x9b, 0x84, 0x80
	.fnend

	.text
	.globl	protected
	.p2align	2
	.type	protected,%function
protected:
	.fnstart
	push	{lr}
	sub	sp, sp, #20
	ldr	r0, [pc]
	b	.+8
	.long	__stack_chk_guard(GOT_PREL)-12
	ldr	r0, [pc, r0]
	ldr	r0, [r0]
	str	r0, [sp, #16]
	add	r0, sp, #0
	bl	use
	ldr	r0, [pc]
	b	.+8
	.long	__stack_chk_guard(GOT_PREL)-12
	ldr	r0, [pc, r0]
	ldr	r0, [r0]
	ldr	r1, [sp, #16]
	cmp	r0, r1
	bne	.LBB4_2
	add	sp, sp, #20
	pop	{lr}
	bx	lr
.LBB4_2:
	bl	__stack_chk_fail
	.size	protected, .-protected
	.cantunwind
	.fnend

	.section	.note.GNU-stack,"",%progbits
