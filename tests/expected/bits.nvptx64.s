.version 7.0
.target sm_70
.address_size 64

.visible .func (.param .b32 $result) masked_shift(.param .b32 $in0, .param .b32 $in1);
.visible .func (.param .b32 $result) rotate(.param .b32 $in0);
.visible .func (.param .b32 $result) field(.param .b32 $in0);
.visible .func (.param .b32 $result) and_not(.param .b32 $in0, .param .b32 $in1);
.visible .func (.param .b32 $result) leading_zeros(.param .b32 $in0);
.visible .func (.param .b32 $result) ones(.param .b32 $in0);
.visible .func (.param .b32 $result) swap(.param .b32 $in0);
.visible .func (.param .b32 $result) extend(.param .b32 $in0);

.visible .func (.param .b32 $result) masked_shift(.param .b32 $in0, .param .b32 $in1)
{
	.reg .b64 %SP;
	.reg .b32 %r<4>;

	ld.param.b32 %r0, [$in0];
	ld.param.b32 %r1, [$in1];
	and.b32 %r2, %r1, 31;
	shl.b32 %r3, %r0, %r2;
	st.param.b32 [$result], %r3;
	ret;
}

.visible .func (.param .b32 $result) rotate(.param .b32 $in0)
{
	.reg .b64 %SP;
	.reg .b32 %r<3>;

	ld.param.b32 %r0, [$in0];
	mov.b32 %r1, 5;
	shf.l.wrap.b32 %r2, %r0, %r0, %r1;
	st.param.b32 [$result], %r2;
	ret;
}

.visible .func (.param .b32 $result) field(.param .b32 $in0)
{
	.reg .b64 %SP;
	.reg .b32 %r<3>;

	ld.param.b32 %r0, [$in0];
	shr.u32 %r1, %r0, 4;
	and.b32 %r2, %r1, 255;
	st.param.b32 [$result], %r2;
	ret;
}

.visible .func (.param .b32 $result) and_not(.param .b32 $in0, .param .b32 $in1)
{
	.reg .b64 %SP;
	.reg .b32 %r<4>;

	ld.param.b32 %r0, [$in0];
	ld.param.b32 %r1, [$in1];
	not.b32 %r2, %r1;
	and.b32 %r3, %r0, %r2;
	st.param.b32 [$result], %r3;
	ret;
}

.visible .func (.param .b32 $result) leading_zeros(.param .b32 $in0)
{
	.reg .b64 %SP;
	.reg .b32 %r<2>;

	ld.param.b32 %r0, [$in0];
	clz.b32 %r1, %r0;
	st.param.b32 [$result], %r1;
	ret;
}

.visible .func (.param .b32 $result) ones(.param .b32 $in0)
{
	.reg .b64 %SP;
	.reg .b32 %r<2>;

	ld.param.b32 %r0, [$in0];
	popc.b32 %r1, %r0;
	st.param.b32 [$result], %r1;
	ret;
}

.visible .func (.param .b32 $result) swap(.param .b32 $in0)
{
	.reg .b64 %SP;
	.reg .b32 %r<2>;

	ld.param.b32 %r0, [$in0];
	prmt.b32 %r1, %r0, 0, 0x0123;
	st.param.b32 [$result], %r1;
	ret;
}

.visible .func (.param .b32 $result) extend(.param .b32 $in0)
{
	.reg .b64 %SP;
	.reg .b32 %r<2>;

	ld.param.b32 %r0, [$in0];
	cvt.s32.s8 %r1, %r0;
	st.param.b32 [$result], %r1;
	ret;
}
