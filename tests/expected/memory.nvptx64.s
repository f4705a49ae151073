.version 7.0
.target sm_70
.address_size 64

.visible .func (.param .b32 $result) indexed(.param .b64 $in0, .param .b32 $in1);
.visible .func (.param .b32 $result) extending(.param .b64 $in0);
.visible .func increment(.param .b64 $in0);
.visible .func (.param .b32 $result) volatile_stays(.param .b64 $in0, .param .b32 $in1);
.visible .func (.param .b32 $result) unaligned(.param .b64 $in0);
.visible .func copy(.param .b64 $in0, .param .b64 $in1);

.visible .func (.param .b32 $result) indexed(.param .b64 $in0, .param .b32 $in1)
{
	.reg .b64 %SP;
	.reg .b32 %r<2>;
	.reg .b64 %rd<4>;

	ld.param.b64 %rd0, [$in0];
	ld.param.b32 %r0, [$in1];
	cvt.s64.s32 %rd1, %r0;
	shl.b64 %rd2, %rd1, 3;
	add.s64 %rd3, %rd0, %rd2;
	ld.b32 %r1, [%rd3+4];
	st.param.b32 [$result], %r1;
	ret;
}

.visible .func (.param .b32 $result) extending(.param .b64 $in0)
{
	.reg .b64 %SP;
	.reg .b16 %rs<1>;
	.reg .b32 %r<1>;
	.reg .b64 %rd<1>;

	ld.param.b64 %rd0, [$in0];
	ld.b16 %rs0, [%rd0];
	cvt.s32.s16 %r0, %rs0;
	st.param.b32 [$result], %r0;
	ret;
}

.visible .func increment(.param .b64 $in0)
{
	.reg .b64 %SP;
	.reg .b32 %r<2>;
	.reg .b64 %rd<1>;

	ld.param.b64 %rd0, [$in0];
	ld.b32 %r0, [%rd0];
	add.s32 %r1, %r0, 1;
	st.b32 [%rd0], %r1;
	ret;
}

.visible .func (.param .b32 $result) volatile_stays(.param .b64 $in0, .param .b32 $in1)
{
	.reg .b64 %SP;
	.reg .b32 %r<3>;
	.reg .b64 %rd<1>;

	ld.param.b64 %rd0, [$in0];
	ld.param.b32 %r0, [$in1];
	ld.volatile.b32 %r1, [%rd0];
	add.s32 %r2, %r1, %r0;
	st.param.b32 [$result], %r2;
	ret;
}

.visible .func (.param .b32 $result) unaligned(.param .b64 $in0)
{
	.reg .b64 %SP;
	.reg .b16 %rs<8>;
	.reg .b32 %r<4>;
	.reg .b64 %rd<1>;

	ld.param.b64 %rd0, [$in0];
	ld.u8 %rs0, [%rd0];
	ld.u8 %rs1, [%rd0+1];
	shl.b16 %rs2, %rs1, 8;
	or.b16 %rs3, %rs2, %rs0;
	cvt.u32.u16 %r0, %rs3;
	ld.u8 %rs4, [%rd0+2];
	ld.u8 %rs5, [%rd0+3];
	shl.b16 %rs6, %rs5, 8;
	or.b16 %rs7, %rs6, %rs4;
	cvt.u32.u16 %r1, %rs7;
	shl.b32 %r2, %r1, 16;
	or.b32 %r3, %r2, %r0;
	st.param.b32 [$result], %r3;
	ret;
}

.visible .func copy(.param .b64 $in0, .param .b64 $in1)
{
	.reg .b64 %SP;
	.reg .b64 %rd<4>;

	ld.param.b64 %rd0, [$in0];
	ld.param.b64 %rd1, [$in1];
	ld.b64 %rd2, [%rd1];
	ld.b64 %rd3, [%rd1+8];
	st.b64 [%rd0], %rd2;
	st.b64 [%rd0+8], %rd3;
	ret;
}
