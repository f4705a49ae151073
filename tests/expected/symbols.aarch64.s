	.text
	.globl	both
	.p2align	2
	.type	both,@function
both:
	adrp	x0, :got:outside
	ldr	x0, [x0, #:got_lo12:outside]
	ldr	w0, [x0]
	adrp	x1, inside
	ldr	w1, [x1, #:lo12:inside]
	add	w0, w0, w1
	ret
	.size	both, .-both

	.text
	.globl	clear
	.p2align	2
	.type	clear,@function
clear:
	adrp	x0, .Lsym2
	add	x0, x0, #:lo12:.Lsym2
	strh	wzr, [x0]
	ret
	.size	clear, .-clear

	.text
	.globl	per_thread
	.p2align	2
	.type	per_thread,@function
per_thread:
	sub	sp, sp, #16
	str	x30, [sp, #8]
	adrp	x0, :tlsdesc:own
	ldr	x1, [x0, #:tlsdesc_lo12:own]
	add	x0, x0, #:tlsdesc_lo12:own
	.tlsdesccall	own
	blr	x1
	mrs	x1, tpidr_el0
	add	x0, x1, x0
	ldr	w0, [x0]
	ldr	x30, [sp, #8]
	add	sp, sp, #16
	ret
	.size	per_thread, .-per_thread

	.text
	.globl	odd_places
	.p2align	2
	.type	odd_places,@function
odd_places:
	adrp	x0, packed+8
	ldr	x0, [x0, #:lo12:packed+8]
	adrp	x1, packed+3
	add	x1, x1, #:lo12:packed+3
	ldr	x1, [x1]
	add	x0, x0, x1
	ret
	.size	odd_places, .-odd_places

	.section	.data,"aw",@progbits
	.p2align	2
	.type	inside,@object
inside:
	.word	7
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
	.section	.rodata,"a",@progbits
	.p2align	2
	.type	.Ltext,@object
.Ltext:
	.asciz	"hi"
	.size	.Ltext, 3
	.section	.data.rel.ro,"aw",@progbits
	.globl	table
	.p2align	3
	.type	table,@object
table:
	.xword	.Ltext
	.xword	.Lsym2+4
	.size	table, 16
	.section	.data.comdat,"awG",@progbits,shared,comdat
	.weak	shared
	.hidden	shared
	.p2align	2
	.type	shared,@object
shared:
	.word	1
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
	.xword	clear
	.section	.note.GNU-stack,"",@progbits
