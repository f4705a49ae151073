.version 7.0
.target sm_70
.address_size 64

.visible .func (.param .b32 $result) both(.param .b32 $in0, .param .b32 $in1);
.visible .entry scale(.param .b64 $in0, .param .b32 $in1);

.visible .func (.param .b32 $result) both(.param .b32 $in0, .param .b32 $in1)
{
	.reg .b64 %SP;
	.reg .pred %p<3>;
	.reg .b32 %r<3>;

	ld.param.b32 %r0, [$in0];
	ld.param.b32 %r1, [$in1];
	setp.lt.s32 %p0, %r0, %r1;
	setp.ne.s32 %p1, %r0, 0;
	and.pred %p2, %p0, %p1;
	selp.b32 %r2, %r0, %r1, %p2;
	st.param.b32 [$result], %r2;
	ret;
}

.visible .entry scale(.param .b64 $in0, .param .b32 $in1)
{
	.reg .b64 %SP;
	.reg .pred %p<1>;
	.reg .b32 %r<4>;
	.reg .b64 %rd<4>;

	ld.param.b64 %rd0, [$in0];
	ld.param.b32 %r0, [$in1];
	mov.u32 %r1, %tid.x;
	setp.lt.s32 %p0, %r1, %r0;
	@!%p0 bra $BB1_2;
	cvt.s64.s32 %rd1, %r1;
	shl.b64 %rd2, %rd1, 2;
	add.s64 %rd3, %rd0, %rd2;
	ld.global.b32 %r2, [%rd3];
	mul.rn.f32 %r3, %r2, 0f40000000;
	st.global.b32 [%rd3], %r3;
$BB1_2:
	ret;
}
