	.text
	.globl	ends
	.p2align	4
	.type	ends,@function
ends:
	cmpl	$1, %edi
	je	.LBB0_3
	cmpl	$9, %edi
	jne	.LBB0_4
	movq	$9, (%rsi)
.LBB0_5:
	movq	$0, (%rdx)
	movq	%rsi, (%rdx)
.LBB0_4:
	movq	%rdx, (%rsi)
	ret
.LBB0_3:
	movq	$1, (%rsi)
	jmp	.LBB0_5
	.size	ends, .-ends

	.text
	.globl	assertions
	.p2align	4
	.type	assertions,@function
assertions:
	addq	$-8, %rsp
	testb	%dil, %dil
	je	.LBB1_5
	testb	%sil, %sil
	je	.LBB1_5
	addq	$8, %rsp
	ret
.LBB1_5:
	leaq	.Ltext(%rip), %rdi
	movl	$1, %esi
	movl	$2, %edx
	movl	$3, %ecx
	movl	$4, %r8d
	call	fail@PLT
	.size	assertions, .-assertions

	.section	.rodata,"a",@progbits
	.type	.Ltext,@object
.Ltext:
	.asciz	"x"
	.size	.Ltext, 2
	.section	.note.GNU-stack,"",@progbits
