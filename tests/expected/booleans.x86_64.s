	.text
	.globl	load
	.p2align	4
	.type	load,@function
load:
	movzbl	(%rdi), %eax
	ret
	.size	load, .-load

	.text
	.globl	load_signed
	.p2align	4
	.type	load_signed,@function
load_signed:
	movzbl	(%rdi), %eax
	negl	%eax
	ret
	.size	load_signed, .-load_signed

	.text
	.globl	store
	.p2align	4
	.type	store,@function
store:
	testl	%esi, %esi
	sete	(%rdi)
	ret
	.size	store, .-store

	.section	.note.GNU-stack,"",@progbits
