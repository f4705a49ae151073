	.text
	.globl	load
	.p2align	4
	.type	load,@function
load:
	movl	4(%esp), %eax
	movzbl	(%eax), %eax
	ret
	.size	load, .-load

	.text
	.globl	load_signed
	.p2align	4
	.type	load_signed,@function
load_signed:
	movl	4(%esp), %eax
	movzbl	(%eax), %eax
	negl	%eax
	ret
	.size	load_signed, .-load_signed

	.text
	.globl	store
	.p2align	4
	.type	store,@function
store:
	movl	4(%esp), %eax
	cmpl	$0, 8(%esp)
	sete	(%eax)
	ret
	.size	store, .-store

	.section	.note.GNU-stack,"",@progbits
