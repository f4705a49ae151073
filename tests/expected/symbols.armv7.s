	.syntax unified
	.arch armv7-a
	.fpu vfpv3-d16
	.arm
	.eabi_attribute 23, 3
	.eabi_attribute 24, 1
	.eabi_attribute 25, 1
	.eabi_attribute 28, 1
	.text
	.globl	both
	.p2align	2
	.type	both,%function
both:
	ldr	r0, [pc]
	b	.+8
	.long	outside(GOT_PREL)-12
	ldr	r0, [pc, r0]
	ldr	r0, [r0]
	movw	r1, #:lower16:(inside-.LBB0_2-8)
	movt	r1, #:upper16:(inside-.LBB0_2-8)
.LBB0_2:
	add	r1, pc, r1
	ldr	r1, [r1]
	add	r0, r0, r1
	bx	lr
	.size	both, .-both

	.text
	.globl	clear
	.p2align	2
	.type	clear,%function
clear:
	mov	r0, #0
	movw	r1, #:lower16:(.Lsym2-.LBB1_2-8)
	movt	r1, #:upper16:(.Lsym2-.LBB1_2-8)
.LBB1_2:
	add	r1, pc, r1
	strh	r0, [r1]
	bx	lr
	.size	clear, .-clear

	.text
	.globl	per_thread
	.p2align	2
	.type	per_thread,%function
per_thread:
	push	{lr}
	sub	sp, sp, #4
	ldr	r0, [pc]
	b	.+8
	.long	own(TLSGD)-12
	add	r0, pc, r0
	bl	__tls_get_addr
	ldr	r0, [r0]
	add	sp, sp, #4
	pop	{lr}
	bx	lr
	.size	per_thread, .-per_thread

	.text
	.globl	odd_places
	.p2align	2
	.type	odd_places,%function
odd_places:
	movw	r0, #:lower16:(packed-.LBB3_2)
	movt	r0, #:upper16:(packed-.LBB3_2)
.LBB3_2:
	add	r0, pc, r0
	ldr	r0, [r0]
	movw	r1, #:lower16:(packed-.LBB3_3+4)
	movt	r1, #:upper16:(packed-.LBB3_3+4)
.LBB3_3:
	add	r1, pc, r1
	ldr	r1, [r1]
	movw	r2, #:lower16:(packed-.LBB3_4-5)
	movt	r2, #:upper16:(packed-.LBB3_4-5)
.LBB3_4:
	add	r2, pc, r2
	ldr	r2, [r2]
	movw	r3, #:lower16:(packed-.LBB3_5-1)
	movt	r3, #:upper16:(packed-.LBB3_5-1)
.LBB3_5:
	add	r3, pc, r3
	ldr	r3, [r3]
	add	r12, r0, r2
	cmn	r0, r2
	adc	r1, r1, r3
	mov	r0, r12
	bx	lr
	.size	odd_places, .-odd_places

	.section	.data,"aw",%progbits
	.p2align	2
	.type	inside,%object
inside:
	.long	7
	.size	inside, 4
	.section	.bss,"aw",%nobits
	.globl	zeros
	.p2align	4
	.type	zeros,%object
zeros:
.Lsym2:
	.zero	200
	.size	zeros, 200
	.globl	tentative
	.comm	tentative,8,8
	.section	.rodata.str1.1,"aMS",%progbits,1
	.type	.Ltext,%object
.Ltext:
	.asciz	"hi"
	.size	.Ltext, 3
	.section	.data.rel.ro,"aw",%progbits
	.globl	table
	.p2align	2
	.type	table,%object
table:
	.long	.Ltext
	.long	.Lsym2+4
	.size	table, 8
	.section	.data.comdat,"awG",%progbits,shared,comdat
	.weak	shared
	.hidden	shared
	.p2align	2
	.type	shared,%object
shared:
	.long	1
	.size	shared, 4
	.globl	other_name
	.type	other_name,%object
	.set	other_name, inside
	.size	other_name, 4
	.section	.tbss,"awT",%nobits
	.globl	own
	.p2align	2
	.type	own,%tls_object
own:
	.zero	4
	.size	own, 4
	.section	.bss,"aw",%nobits
	.p2align	3
	.type	packed,%object
packed:
	.zero	24
	.size	packed, 24
	.section	.init_array.00101,"aw",%init_array
	.p2align	2
	.long	clear
	.section	.note.GNU-stack,"",%progbits
