.version 7.0
.target sm_70
.address_size 64

.visible .func (.param .b32 $result) less(.param .b32 $in0, .param .b32 $in1);
.visible .func (.param .b32 $result) wide_below(.param .b64 $in0, .param .b64 $in1);
.visible .func (.param .b32 $result) choose(.param .b32 $in0, .param .b32 $in1);
.visible .func (.param .b32 $result) has_bit(.param .b32 $in0);
.visible .func (.param .b32 $result) least(.param .b32 $in0, .param .b32 $in1);

.visible .func (.param .b32 $result) less(.param .b32 $in0, .param .b32 $in1)
{
	.reg .b64 %SP;
	.reg .pred %p<1>;
	.reg .b32 %r<3>;

	ld.param.b32 %r0, [$in0];
	ld.param.b32 %r1, [$in1];
	setp.lt.s32 %p0, %r0, %r1;
	selp.b32 %r2, 1, 0, %p0;
	st.param.b32 [$result], %r2;
	ret;
}

.visible .func (.param .b32 $result) wide_below(.param .b64 $in0, .param .b64 $in1)
{
	.reg .b64 %SP;
	.reg .pred %p<1>;
	.reg .b32 %r<1>;
	.reg .b64 %rd<2>;

	ld.param.b64 %rd0, [$in0];
	ld.param.b64 %rd1, [$in1];
	setp.lt.u64 %p0, %rd0, %rd1;
	selp.b32 %r0, 1, 0, %p0;
	st.param.b32 [$result], %r0;
	ret;
}

.visible .func (.param .b32 $result) choose(.param .b32 $in0, .param .b32 $in1)
{
	.reg .b64 %SP;
	.reg .pred %p<1>;
	.reg .b32 %r<3>;

	ld.param.b32 %r0, [$in0];
	ld.param.b32 %r1, [$in1];
	setp.gt.u32 %p0, %r0, 9;
	selp.b32 %r2, %r0, %r1, %p0;
	st.param.b32 [$result], %r2;
	ret;
}

.visible .func (.param .b32 $result) has_bit(.param .b32 $in0)
{
	.reg .b64 %SP;
	.reg .pred %p<1>;
	.reg .b32 %r<3>;

	ld.param.b32 %r0, [$in0];
	and.b32 %r1, %r0, 8;
	setp.ne.s32 %p0, %r1, 0;
	selp.b32 %r2, 1, 0, %p0;
	st.param.b32 [$result], %r2;
	ret;
}

.visible .func (.param .b32 $result) least(.param .b32 $in0, .param .b32 $in1)
{
	.reg .b64 %SP;
	.reg .b32 %r<3>;

	ld.param.b32 %r0, [$in0];
	ld.param.b32 %r1, [$in1];
	min.s32 %r2, %r0, %r1;
	st.param.b32 [$result], %r2;
	ret;
}
