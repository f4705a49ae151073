.version 7.0
.target sm_70
.address_size 64

.visible .func (.param .b64 $result) arithmetic(.param .b64 $in0, .param .b64 $in1);
.visible .func (.param .b32 $result) root(.param .b32 $in0);
.visible .func (.param .b32 $result) unordered_less(.param .b64 $in0, .param .b64 $in1);
.visible .func (.param .b32 $result) to_int(.param .b32 $in0);
.visible .func (.param .b64 $result) from_unsigned(.param .b32 $in0);
.visible .func (.param .b32 $result) narrow(.param .b64 $in0);

.visible .func (.param .b64 $result) arithmetic(.param .b64 $in0, .param .b64 $in1)
{
	.reg .b64 %SP;
	.reg .b64 %rd<5>;

	ld.param.b64 %rd0, [$in0];
	ld.param.b64 %rd1, [$in1];
	mul.rn.f64 %rd2, %rd0, %rd1;
	neg.f64 %rd3, %rd2;
	div.rn.f64 %rd4, %rd3, 0d4004000000000000;
	st.param.b64 [$result], %rd4;
	ret;
}

.visible .func (.param .b32 $result) root(.param .b32 $in0)
{
	.reg .b64 %SP;
	.reg .b32 %r<2>;

	ld.param.b32 %r0, [$in0];
	sqrt.rn.f32 %r1, %r0;
	st.param.b32 [$result], %r1;
	ret;
}

.visible .func (.param .b32 $result) unordered_less(.param .b64 $in0, .param .b64 $in1)
{
	.reg .b64 %SP;
	.reg .pred %p<1>;
	.reg .b32 %r<1>;
	.reg .b64 %rd<2>;

	ld.param.b64 %rd0, [$in0];
	ld.param.b64 %rd1, [$in1];
	setp.ltu.f64 %p0, %rd0, %rd1;
	selp.b32 %r0, 1, 0, %p0;
	st.param.b32 [$result], %r0;
	ret;
}

.visible .func (.param .b32 $result) to_int(.param .b32 $in0)
{
	.reg .b64 %SP;
	.reg .b32 %r<2>;

	ld.param.b32 %r0, [$in0];
	cvt.rzi.s32.f32 %r1, %r0;
	st.param.b32 [$result], %r1;
	ret;
}

.visible .func (.param .b64 $result) from_unsigned(.param .b32 $in0)
{
	.reg .b64 %SP;
	.reg .b32 %r<1>;
	.reg .b64 %rd<1>;

	ld.param.b32 %r0, [$in0];
	cvt.rn.f64.u32 %rd0, %r0;
	st.param.b64 [$result], %rd0;
	ret;
}

.visible .func (.param .b32 $result) narrow(.param .b64 $in0)
{
	.reg .b64 %SP;
	.reg .b32 %r<1>;
	.reg .b64 %rd<1>;

	ld.param.b64 %rd0, [$in0];
	cvt.rn.f32.f64 %r0, %rd0;
	st.param.b32 [$result], %r0;
	ret;
}
