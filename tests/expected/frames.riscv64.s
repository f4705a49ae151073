	.text
	.globl	local
	.p2align	2
	.type	local,@function
local:
	.cfi_startproc
	addi	sp, sp, -64
	.cfi_def_cfa_offset 64
	sd	ra, 56(sp)
	.cfi_offset 1, -8
	sd	s1, 48(sp)
	.cfi_offset 9, -16
	addi	s1, a0, 0
	addi	a0, sp, 0
	call	use
	addi	a0, s1, 0
	ld	s1, 48(sp)
	.cfi_restore 9
	ld	ra, 56(sp)
	.cfi_restore 1
	addi	sp, sp, 64
	.cfi_def_cfa_offset 0
	ret
	.size	local, .-local
	.cfi_endproc

	.text
	.globl	large
	.p2align	2
	.type	large,@function
large:
	addi	sp, sp, -16
	sd	ra, 8(sp)
	lui	t1, 1048559
	addiw	t1, t1, -368
	add	sp, sp, t1
	addi	a0, sp, 0
	call	use
	lui	t1, 17
	addiw	t1, t1, 368
	add	sp, sp, t1
	ld	ra, 8(sp)
	addi	sp, sp, 16
	ret
	.size	large, .-large

	.text
	.globl	aligned
	.p2align	2
	.type	aligned,@function
aligned:
	addi	sp, sp, -32
	sd	ra, 24(sp)
	sd	s0, 16(sp)
	addi	s0, sp, 32
	srli	t1, sp, 6
	slli	sp, t1, 6
	addi	a0, sp, 0
	call	use
	addi	sp, s0, -32
	ld	s0, 16(sp)
	ld	ra, 24(sp)
	addi	sp, sp, 32
	ret
	.size	aligned, .-aligned

	.text
	.globl	dynamic
	.p2align	2
	.type	dynamic,@function
dynamic:
	.cfi_startproc
	addi	sp, sp, -16
	.cfi_def_cfa_offset 16
	sd	ra, 8(sp)
	.cfi_offset 1, -8
	sd	s0, 0(sp)
	.cfi_offset 8, -16
	addi	s0, sp, 16
	.cfi_def_cfa 8, 0
	slli	a0, a0, 32
	srli	a0, a0, 32
	addi	a1, sp, 0
	sub	a0, a1, a0
	andi	a0, a0, -16
	addi	sp, a0, 0
	call	use
	addi	sp, s0, -16
	ld	s0, 0(sp)
	.cfi_def_cfa 2, 16
	.cfi_restore 8
	ld	ra, 8(sp)
	.cfi_restore 1
	addi	sp, sp, 16
	.cfi_def_cfa_offset 0
	ret
	.size	dynamic, .-dynamic
	.cfi_endproc

	.text
	.globl	protected
	.p2align	2
	.type	protected,@function
protected:
	addi	sp, sp, -32
	sd	ra, 24(sp)
.LBB4_8:
	auipc	a0, %got_pcrel_hi(__stack_chk_guard)
	ld	a0, %pcrel_lo(.LBB4_8)(a0)
	ld	a0, 0(a0)
	sd	a0, 16(sp)
	addi	a0, sp, 0
	call	use
.LBB4_9:
	auipc	a0, %got_pcrel_hi(__stack_chk_guard)
	ld	a0, %pcrel_lo(.LBB4_9)(a0)
	ld	a0, 0(a0)
	ld	a1, 16(sp)
	bne	a0, a1, .LBB4_2
	ld	ra, 24(sp)
	addi	sp, sp, 32
	ret
.LBB4_2:
	call	__stack_chk_fail
	.size	protected, .-protected

	.section	.note.GNU-stack,"",@progbits
