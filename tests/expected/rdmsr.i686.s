	.text
	.globl	sum
	.p2align	4
	.type	sum,@function
sum:
	.cfi_startproc
	pushl	%edi
	.cfi_def_cfa_offset 8
	.cfi_offset 7, -8
	pushl	%esi
	.cfi_def_cfa_offset 12
	.cfi_offset 6, -12
	movl	12(%esp), %ecx
	movl	16(%esp), %eax
	movl	%eax, %esi
	rdmsr
	movl	%esi, %ecx
	movl	%eax, %esi
	movl	%edx, %edi
	rdmsr
	addl	%esi, %eax
	adcl	%edi, %edx
	popl	%esi
	.cfi_def_cfa_offset 8
	.cfi_restore 6
	popl	%edi
	.cfi_def_cfa_offset 4
	.cfi_restore 7
	ret
	.size	sum, .-sum
	.cfi_endproc

	.section	.note.GNU-stack,"",@progbits
