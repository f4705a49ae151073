	.text
	.globl	both
	.p2align	4
	.type	both,@function
both:
	call	.LBB0_2
.LBB0_2:
	popl	%eax
	addl	$_GLOBAL_OFFSET_TABLE_+(.-.LBB0_2), %eax
	movl	outside@GOT(%eax), %ecx
	movl	(%ecx), %ecx
	leal	inside@GOTOFF(%eax), %eax
	addl	(%eax), %ecx
	movl	%ecx, %eax
	ret
	.size	both, .-both

	.text
	.globl	clear
	.p2align	4
	.type	clear,@function
clear:
	call	.LBB1_2
.LBB1_2:
	popl	%eax
	addl	$_GLOBAL_OFFSET_TABLE_+(.-.LBB1_2), %eax
	leal	.Lsym2@GOTOFF(%eax), %eax
	movw	$0, (%eax)
	ret
	.size	clear, .-clear

	.text
	.globl	per_thread
	.p2align	4
	.type	per_thread,@function
per_thread:
	pushl	%ebx
	addl	$-8, %esp
	call	.LBB2_2
.LBB2_2:
	popl	%ebx
	addl	$_GLOBAL_OFFSET_TABLE_+(.-.LBB2_2), %ebx
	leal	own@TLSGD(,%ebx,1), %eax
	call	___tls_get_addr@PLT
	movl	(%eax), %eax
	addl	$8, %esp
	popl	%ebx
	ret
	.size	per_thread, .-per_thread

	.text
	.globl	odd_places
	.p2align	4
	.type	odd_places,@function
odd_places:
	pushl	%esi
	call	.LBB3_2
.LBB3_2:
	popl	%eax
	addl	$_GLOBAL_OFFSET_TABLE_+(.-.LBB3_2), %eax
	leal	packed@GOTOFF+8(%eax), %ecx
	movl	(%ecx), %ecx
	leal	packed@GOTOFF+12(%eax), %edx
	movl	(%edx), %edx
	leal	packed@GOTOFF+3(%eax), %esi
	movl	(%esi), %esi
	addl	%esi, %ecx
	leal	packed@GOTOFF+7(%eax), %eax
	adcl	(%eax), %edx
	movl	%ecx, %eax
	popl	%esi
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
	.p2align	2
	.type	table,@object
table:
	.long	.Ltext
	.long	.Lsym2+4
	.size	table, 8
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
	.p2align	2
	.long	clear
	.section	.note.GNU-stack,"",@progbits
