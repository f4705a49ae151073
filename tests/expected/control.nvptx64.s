.version 7.0
.target sm_70
.address_size 64

.visible .func (.param .b32 $result) sum(.param .b64 $in0, .param .b64 $in1);
.visible .func dispatch(.param .b32 $in0, .param .b64 $in1);

.visible .func (.param .b32 $result) sum(.param .b64 $in0, .param .b64 $in1)
{
	.reg .b64 %SP;
	.reg .pred %p<1>;
	.reg .b32 %r<4>;
	.reg .b64 %rd<4>;

	ld.param.b64 %rd0, [$in0];
	ld.param.b64 %rd1, [$in1];
	mov.b32 %r0, 0;
	mov.b64 %rd2, %rd0;
	mov.b32 %r1, %r0;
	bra.uni $BB0_1;
$BB0_2:
	mov.b64 %rd2, %rd3;
	mov.b32 %r1, %r3;
$BB0_1:
	ld.b32 %r2, [%rd2];
	add.s32 %r3, %r1, %r2;
	add.s64 %rd3, %rd2, 4;
	setp.eq.s64 %p0, %rd3, %rd1;
	@!%p0 bra $BB0_2;
	st.param.b32 [$result], %r3;
	ret;
}

.visible .func dispatch(.param .b32 $in0, .param .b64 $in1)
{
	.reg .b64 %SP;
	.reg .pred %p<6>;
	.reg .b32 %r<6>;
	.reg .b64 %rd<1>;

	ld.param.b32 %r0, [$in0];
	ld.param.b64 %rd0, [$in1];
	setp.lt.s32 %p0, %r0, 3;
	@!%p0 bra $BB1_7;
	setp.eq.s32 %p1, %r0, 0;
	setp.eq.s32 %p2, %r0, 1;
	setp.eq.s32 %p3, %r0, 2;
	@%p1 bra $BB1_6;
	@%p2 bra $BB1_5;
	@!%p3 bra $BB1_11;
	mov.b32 %r1, 7;
	st.volatile.b32 [%rd0], %r1;
	bra.uni $BB1_11;
$BB1_5:
	mov.b32 %r2, 4;
	st.volatile.b32 [%rd0], %r2;
$BB1_11:
	ret;
$BB1_6:
	mov.b32 %r3, 3;
	st.volatile.b32 [%rd0], %r3;
	bra.uni $BB1_11;
$BB1_7:
	setp.eq.s32 %p4, %r0, 3;
	setp.eq.s32 %p5, %r0, 4;
	@%p4 bra $BB1_10;
	@!%p5 bra $BB1_11;
	mov.b32 %r4, 19;
	st.volatile.b32 [%rd0], %r4;
	bra.uni $BB1_11;
$BB1_10:
	mov.b32 %r5, 12;
	st.volatile.b32 [%rd0], %r5;
	bra.uni $BB1_11;
}
