	.text
	.globl	local
	.p2align	4
	.type	local,@function
local:
	.cfi_startproc
	pushq	%rbx
	.cfi_def_cfa_offset 16
	.cfi_offset 3, -16
	addq	$-48, %rsp
	.cfi_def_cfa_offset 64
	movl	%edi, %ebx
	leaq	(%rsp), %rdi
	call	use@PLT
	movl	%ebx, %eax
	addq	$48, %rsp
	.cfi_def_cfa_offset 16
	popq	%rbx
	.cfi_def_cfa_offset 8
	.cfi_restore 3
	ret
	.size	local, .-local
	.cfi_endproc

	.text
	.globl	large
	.p2align	4
	.type	large,@function
large:
	addq	$-70008, %rsp
	leaq	(%rsp), %rdi
	call	use@PLT
	addq	$70008, %rsp
	ret
	.size	large, .-large

	.text
	.globl	aligned
	.p2align	4
	.type	aligned,@function
aligned:
	pushq	%rbp
	movq	%rsp, %rbp
	addq	$-16, %rsp
	andq	$-64, %rsp
	leaq	(%rsp), %rdi
	call	use@PLT
	movq	%rbp, %rsp
	popq	%rbp
	ret
	.size	aligned, .-aligned

	.text
	.globl	dynamic
	.p2align	4
	.type	dynamic,@function
dynamic:
	.cfi_startproc
	pushq	%rbp
	.cfi_def_cfa_offset 16
	.cfi_offset 6, -16
	movq	%rsp, %rbp
	.cfi_def_cfa 6, 16
	movl	%edi, %eax
	movq	%rsp, %rdi
	subq	%rax, %rdi
	andq	$-16, %rdi
	movq	%rdi, %rsp
	call	use@PLT
	movq	%rbp, %rsp
	popq	%rbp
	.cfi_def_cfa 7, 8
	.cfi_restore 6
	ret
	.size	dynamic, .-dynamic
	.cfi_endproc

	.text
	.globl	protected
	.p2align	4
	.type	protected,@function
protected:
	addq	$-24, %rsp
	movq	%fs:40, %rax
	movq	%rax, 16(%rsp)
	leaq	(%rsp), %rdi
	call	use@PLT
	movq	%fs:40, %rax
	movq	16(%rsp), %rcx
	cmpq	%rcx, %rax
	jne	.LBB4_2
	addq	$24, %rsp
	ret
.LBB4_2:
	call	__stack_chk_fail@PLT
	.size	protected, .-protected

	.section	.note.GNU-stack,"",@progbits
