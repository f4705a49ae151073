	.text
	.globl	local
	.p2align	4
	.type	local,@function
local:
	.cfi_startproc
	pushl	%esi
	.cfi_def_cfa_offset 8
	.cfi_offset 6, -8
	addl	$-56, %esp
	.cfi_def_cfa_offset 64
	call	.LBB0_2
	.cfi_def_cfa_offset 68
.LBB0_2:
	popl	%eax
	.cfi_def_cfa_offset 64
	addl	$_GLOBAL_OFFSET_TABLE_+(.-.LBB0_2), %eax
	movl	64(%esp), %esi
	leal	16(%esp), %ecx
	movl	%ecx, (%esp)
	calll	*use@GOT(%eax)
	movl	%esi, %eax
	addl	$56, %esp
	.cfi_def_cfa_offset 8
	popl	%esi
	.cfi_def_cfa_offset 4
	.cfi_restore 6
	ret
	.size	local, .-local
	.cfi_endproc

	.text
	.globl	large
	.p2align	4
	.type	large,@function
large:
	addl	$-70028, %esp
	call	.LBB1_2
.LBB1_2:
	popl	%eax
	addl	$_GLOBAL_OFFSET_TABLE_+(.-.LBB1_2), %eax
	leal	16(%esp), %ecx
	movl	%ecx, (%esp)
	calll	*use@GOT(%eax)
	addl	$70028, %esp
	ret
	.size	large, .-large

	.text
	.globl	aligned
	.p2align	4
	.type	aligned,@function
aligned:
	pushl	%ebp
	movl	%esp, %ebp
	addl	$-72, %esp
	andl	$-64, %esp
	call	.LBB2_2
.LBB2_2:
	popl	%eax
	addl	$_GLOBAL_OFFSET_TABLE_+(.-.LBB2_2), %eax
	leal	64(%esp), %ecx
	movl	%ecx, (%esp)
	calll	*use@GOT(%eax)
	movl	%ebp, %esp
	popl	%ebp
	ret
	.size	aligned, .-aligned

	.text
	.globl	dynamic
	.p2align	4
	.type	dynamic,@function
dynamic:
	.cfi_startproc
	pushl	%ebp
	.cfi_def_cfa_offset 8
	.cfi_offset 5, -8
	movl	%esp, %ebp
	.cfi_def_cfa 5, 8
	pushl	%esi
	.cfi_offset 6, -12
	addl	$-4, %esp
	call	.LBB3_2
.LBB3_2:
	popl	%eax
	addl	$_GLOBAL_OFFSET_TABLE_+(.-.LBB3_2), %eax
	movl	8(%ebp), %ecx
	movl	%esp, %edx
	subl	%ecx, %edx
	andl	$-16, %edx
	movl	%edx, %esp
	movl	%esp, %esi
	leal	-16(%esi), %ecx
	movl	%ecx, %esp
	movl	%edx, (%ecx)
	calll	*use@GOT(%eax)
	movl	%esi, %esp
	leal	-4(%ebp), %esp
	popl	%esi
	.cfi_restore 6
	popl	%ebp
	.cfi_def_cfa 4, 4
	.cfi_restore 5
	ret
	.size	dynamic, .-dynamic
	.cfi_endproc

	.text
	.globl	protected
	.p2align	4
	.type	protected,@function
protected:
	pushl	%esi
	addl	$-40, %esp
	call	.LBB4_8
.LBB4_8:
	popl	%esi
	addl	$_GLOBAL_OFFSET_TABLE_+(.-.LBB4_8), %esi
	movl	%gs:20, %eax
	movl	%eax, 32(%esp)
	leal	16(%esp), %eax
	movl	%eax, (%esp)
	calll	*use@GOT(%esi)
	movl	%gs:20, %eax
	movl	32(%esp), %ecx
	cmpl	%ecx, %eax
	jne	.LBB4_2
	addl	$40, %esp
	popl	%esi
	ret
.LBB4_2:
	calll	*__stack_chk_fail@GOT(%esi)
	.size	protected, .-protected

	.section	.note.GNU-stack,"",@progbits
