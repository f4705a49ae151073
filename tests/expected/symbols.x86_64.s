	.text
	.globl	both
	.p2align	4
	.type	both,@function
both:
	movq	outside@GOTPCREL(%rip), %rax
	movl	(%rax), %eax
	addl	inside(%rip), %eax
	ret
	.size	both, .-both

	.text
	.globl	clear
	.p2align	4
	.type	clear,@function
clear:
	movw	$0, .Lsym2(%rip)
	ret
	.size	clear, .-clear

	.text
	.globl	per_thread
	.p2align	4
	.type	per_thread,@function
per_thread:
	addq	$-8, %rsp
	.byte	0x66
	leaq	own@TLSGD(%rip), %rdi
	.byte	0x66
	.byte	0x66
	.byte	0x48
	call	__tls_get_addr@PLT
	movl	(%rax), %eax
	addq	$8, %rsp
	ret
	.size	per_thread, .-per_thread

	.text
	.globl	odd_places
	.p2align	4
	.type	odd_places,@function
odd_places:
	movq	packed+8(%rip), %rax
	addq	packed+3(%rip), %rax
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
