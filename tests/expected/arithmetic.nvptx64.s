.version 7.0
.target sm_70
.address_size 64

.visible .func (.param .b32 $result) add_immediate(.param .b32 $in0);
.visible .func (.param .b64 $result) scaled_sum(.param .b64 $in0, .param .b64 $in1);
.visible .func (.param .b32 $result) multiply_add(.param .b32 $in0, .param .b32 $in1);
.visible .func (.param .b32 $result) times_nine(.param .b32 $in0);
.visible .func (.param .b32 $result) negate(.param .b32 $in0);
.visible .func (.param .b64 $result) large_constant();
.visible .func (.param .b32 $result) nothing(.param .b32 $in0);
.visible .func (.param .b32 $result) high_product(.param .b32 $in0, .param .b32 $in1);
.visible .func (.param .align 16 .b8 $result[16]) carry(.param .align 16 .b8 $in0[16], .param .align 16 .b8 $in1[16]);
.visible .func (.param .b32 $result) overflows(.param .b32 $in0, .param .b32 $in1);

.visible .func (.param .b32 $result) add_immediate(.param .b32 $in0)
{
	.reg .b64 %SP;
	.reg .b32 %r<2>;

	ld.param.b32 %r0, [$in0];
	add.s32 %r1, %r0, 100;
	st.param.b32 [$result], %r1;
	ret;
}

.visible .func (.param .b64 $result) scaled_sum(.param .b64 $in0, .param .b64 $in1)
{
	.reg .b64 %SP;
	.reg .b64 %rd<4>;

	ld.param.b64 %rd0, [$in0];
	ld.param.b64 %rd1, [$in1];
	shl.b64 %rd2, %rd1, 2;
	add.s64 %rd3, %rd0, %rd2;
	st.param.b64 [$result], %rd3;
	ret;
}

.visible .func (.param .b32 $result) multiply_add(.param .b32 $in0, .param .b32 $in1)
{
	.reg .b64 %SP;
	.reg .b32 %r<3>;

	ld.param.b32 %r0, [$in0];
	ld.param.b32 %r1, [$in1];
	mad.lo.s32 %r2, %r0, %r1, %r0;
	st.param.b32 [$result], %r2;
	ret;
}

.visible .func (.param .b32 $result) times_nine(.param .b32 $in0)
{
	.reg .b64 %SP;
	.reg .b32 %r<2>;

	ld.param.b32 %r0, [$in0];
	mul.lo.s32 %r1, %r0, 9;
	st.param.b32 [$result], %r1;
	ret;
}

.visible .func (.param .b32 $result) negate(.param .b32 $in0)
{
	.reg .b64 %SP;
	.reg .b32 %r<2>;

	ld.param.b32 %r0, [$in0];
	neg.s32 %r1, %r0;
	st.param.b32 [$result], %r1;
	ret;
}

.visible .func (.param .b64 $result) large_constant()
{
	.reg .b64 %SP;
	.reg .b64 %rd<1>;

	mov.b64 %rd0, 81985529216486895;
	st.param.b64 [$result], %rd0;
	ret;
}

.visible .func (.param .b32 $result) nothing(.param .b32 $in0)
{
	.reg .b64 %SP;
	.reg .b32 %r<1>;

	ld.param.b32 %r0, [$in0];
	st.param.b32 [$result], %r0;
	ret;
}

.visible .func (.param .b32 $result) high_product(.param .b32 $in0, .param .b32 $in1)
{
	.reg .b64 %SP;
	.reg .b32 %r<3>;
	.reg .b64 %rd<2>;

	ld.param.b32 %r0, [$in0];
	ld.param.b32 %r1, [$in1];
	mul.wide.u32 %rd0, %r0, %r1;
	shr.u64 %rd1, %rd0, 32;
	cvt.u32.u64 %r2, %rd1;
	st.param.b32 [$result], %r2;
	ret;
}

.visible .func (.param .align 16 .b8 $result[16]) carry(.param .align 16 .b8 $in0[16], .param .align 16 .b8 $in1[16])
{
	.reg .b64 %SP;
	.reg .pred %p<1>;
	.reg .b64 %rd<8>;

	ld.param.b64 %rd0, [$in0];
	ld.param.b64 %rd1, [$in0+8];
	ld.param.b64 %rd2, [$in1];
	ld.param.b64 %rd3, [$in1+8];
	add.s64 %rd4, %rd0, %rd2;
	add.s64 %rd5, %rd1, %rd3;
	setp.lt.u64 %p0, %rd4, %rd0;
	selp.b64 %rd6, 1, 0, %p0;
	add.s64 %rd7, %rd5, %rd6;
	st.param.b64 [$result], %rd4;
	st.param.b64 [$result+8], %rd7;
	ret;
}

.visible .func (.param .b32 $result) overflows(.param .b32 $in0, .param .b32 $in1)
{
	.reg .b64 %SP;
	.reg .pred %p<1>;
	.reg .b32 %r<7>;

	ld.param.b32 %r0, [$in0];
	ld.param.b32 %r1, [$in1];
	add.s32 %r2, %r0, %r1;
	xor.b32 %r3, %r2, %r0;
	xor.b32 %r4, %r2, %r1;
	and.b32 %r5, %r3, %r4;
	setp.lt.s32 %p0, %r5, 0;
	selp.b32 %r6, 1, 0, %p0;
	st.param.b32 [$result], %r6;
	ret;
}
