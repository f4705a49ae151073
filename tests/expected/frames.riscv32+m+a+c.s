	.option rvc
	.text
	.globl	local
	.p2align	2
	.type	local,@function
local:
	.cfi_startproc
	c.addi16sp	sp, -48
	.cfi_def_cfa_offset 48
	c.swsp	ra, 44(sp)
	.cfi_offset 1, -4
	c.swsp	s1, 40(sp)
	.cfi_offset 9, -8
	c.mv	s1, a0
	c.mv	a0, sp
	call	use
	c.mv	a0, s1
	c.lwsp	s1, 40(sp)
	.cfi_restore 9
	c.lwsp	ra, 44(sp)
	.cfi_restore 1
	c.addi16sp	sp, 48
	.cfi_def_cfa_offset 0
	c.jr	ra
	.size	local, .-local
	.cfi_endproc

	.text
	.globl	large
	.p2align	2
	.type	large,@function
large:
	c.addi16sp	sp, -16
	c.swsp	ra, 12(sp)
	c.lui	t1, 1048559
	addi	t1, t1, -368
	c.add	sp, t1
	c.mv	a0, sp
	call	use
	c.lui	t1, 17
	addi	t1, t1, 368
	c.add	sp, t1
	c.lwsp	ra, 12(sp)
	c.addi16sp	sp, 16
	c.jr	ra
	.size	large, .-large

	.text
	.globl	aligned
	.p2align	2
	.type	aligned,@function
aligned:
	c.addi16sp	sp, -16
	c.swsp	ra, 12(sp)
	c.swsp	s0, 8(sp)
	c.addi4spn	s0, sp, 16
	srli	t1, sp, 6
	slli	sp, t1, 6
	c.mv	a0, sp
	call	use
	addi	sp, s0, -16
	c.lwsp	s0, 8(sp)
	c.lwsp	ra, 12(sp)
	c.addi16sp	sp, 16
	c.jr	ra
	.size	aligned, .-aligned

	.text
	.globl	dynamic
	.p2align	2
	.type	dynamic,@function
dynamic:
	.cfi_startproc
	c.addi16sp	sp, -16
	.cfi_def_cfa_offset 16
	c.swsp	ra, 12(sp)
	.cfi_offset 1, -4
	c.swsp	s0, 8(sp)
	.cfi_offset 8, -8
	c.addi4spn	s0, sp, 16
	.cfi_def_cfa 8, 0
	c.mv	a1, sp
	sub	a0, a1, a0
	c.andi	a0, -16
	c.mv	sp, a0
	call	use
	addi	sp, s0, -16
	c.lwsp	s0, 8(sp)
	.cfi_def_cfa 2, 16
	.cfi_restore 8
	c.lwsp	ra, 12(sp)
	.cfi_restore 1
	c.addi16sp	sp, 16
	.cfi_def_cfa_offset 0
	c.jr	ra
	.size	dynamic, .-dynamic
	.cfi_endproc

	.text
	.globl	protected
	.p2align	2
	.type	protected,@function
protected:
	c.addi16sp	sp, -32
	c.swsp	ra, 28(sp)
	lui	a0, %hi(__stack_chk_guard)
	addi	a0, a0, %lo(__stack_chk_guard)
	c.lw	a0, 0(a0)
	c.swsp	a0, 16(sp)
	c.mv	a0, sp
	call	use
	lui	a0, %hi(__stack_chk_guard)
	addi	a0, a0, %lo(__stack_chk_guard)
	c.lw	a0, 0(a0)
	c.lwsp	a1, 16(sp)
	bne	a0, a1, .LBB4_2
	c.lwsp	ra, 28(sp)
	c.addi16sp	sp, 32
	c.jr	ra
.LBB4_2:
	call	__stack_chk_fail
	.size	protected, .-protected

	.section	.note.GNU-stack,"",@progbits
