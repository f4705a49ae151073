	.text
	.globl	both
	.p2align	2
	.type	both,@function
both:
.LBB0_2:
	auipc	a0, %got_pcrel_hi(outside)
	ld	a0, %pcrel_lo(.LBB0_2)(a0)
	lw	a0, 0(a0)
.LBB0_3:
	auipc	a1, %pcrel_hi(inside)
	addi	a1, a1, %pcrel_lo(.LBB0_3)
	lw	a1, 0(a1)
	add	a0, a0, a1
	ret
	.size	both, .-both

	.text
	.globl	clear
	.p2align	2
	.type	clear,@function
clear:
.LBB1_2:
	auipc	a0, %pcrel_hi(.Lsym2)
	addi	a0, a0, %pcrel_lo(.LBB1_2)
	sh	zero, 0(a0)
	ret
	.size	clear, .-clear

	.text
	.globl	per_thread
	.p2align	2
	.type	per_thread,@function
per_thread:
	addi	sp, sp, -16
	sd	ra, 8(sp)
.LBB2_2:
	auipc	a0, %tls_gd_pcrel_hi(own)
	addi	a0, a0, %pcrel_lo(.LBB2_2)
	call	__tls_get_addr
	lw	a0, 0(a0)
	ld	ra, 8(sp)
	addi	sp, sp, 16
	ret
	.size	per_thread, .-per_thread

	.text
	.globl	odd_places
	.p2align	2
	.type	odd_places,@function
odd_places:
.LBB3_2:
	auipc	a0, %pcrel_hi(packed+8)
	addi	a0, a0, %pcrel_lo(.LBB3_2)
	ld	a0, 0(a0)
.LBB3_3:
	auipc	a1, %pcrel_hi(packed+3)
	addi	a1, a1, %pcrel_lo(.LBB3_3)
	ld	a1, 0(a1)
	add	a0, a0, a1
	ret
	.size	odd_places, .-odd_places

	.section	.data,"aw",@progbits
	.p2align	2
	.type	inside,@object
inside:
	.long	7
	.size	inside, 4
	.section	.bss,"aw",@nobits
	.globl	zeros
	.p2align	4
	.type	zeros,@object
zeros:
.Lsym2:
	.zero	200
	.size	zeros, 200
	.globl	tentative
	.comm	tentative,8,8
	.section	.rodata.str1.1,"aMS",@progbits,1
	.type	.Ltext,@object
.Ltext:
	.asciz	"hi"
	.size	.Ltext, 3
	.section	.data.rel.ro,"aw",@progbits
	.globl	table
	.p2align	3
	.type	table,@object
table:
	.quad	.Ltext
	.quad	.Lsym2+4
	.size	table, 16
	.section	.data.comdat,"awG",@progbits,shared,comdat
	.weak	shared
	.hidden	shared
	.p2align	2
	.type	shared,@object
shared:
	.long	1
	.size	shared, 4
	.globl	other_name
	.type	other_name,@object
	.set	other_name, inside
	.size	other_name, 4
	.section	.tbss,"awT",@nobits
	.globl	own
	.p2align	2
	.type	own,@tls_object
own:
	.zero	4
	.size	own, 4
	.section	.bss,"aw",@nobits
	.p2align	3
	.type	packed,@object
packed:
	.zero	24
	.size	packed, 24
	.section	.init_array.00101,"aw",@init_array
	.p2align	3
	.quad	clear
	.section	.note.GNU-stack,"",@progbits
