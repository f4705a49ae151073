.version 7.0
.target sm_70
.address_size 64

.visible .func (.param .b32 $result) load(.param .b64 $in0);
.visible .func (.param .b32 $result) load_signed(.param .b64 $in0);
.visible .func store(.param .b64 $in0, .param .b32 $in1);

.visible .func (.param .b32 $result) load(.param .b64 $in0)
{
	.reg .b64 %SP;
	.reg .pred %p<1>;
	.reg .b16 %rs<2>;
	.reg .b32 %r<1>;
	.reg .b64 %rd<1>;

	ld.param.b64 %rd0, [$in0];
	ld.u8 %rs0, [%rd0];
	and.b16 %rs1, %rs0, 1;
	setp.ne.s16 %p0, %rs1, 0;
	selp.b32 %r0, 1, 0, %p0;
	st.param.b32 [$result], %r0;
	ret;
}

.visible .func (.param .b32 $result) load_signed(.param .b64 $in0)
{
	.reg .b64 %SP;
	.reg .pred %p<1>;
	.reg .b16 %rs<2>;
	.reg .b32 %r<1>;
	.reg .b64 %rd<1>;

	ld.param.b64 %rd0, [$in0];
	ld.u8 %rs0, [%rd0];
	and.b16 %rs1, %rs0, 1;
	setp.ne.s16 %p0, %rs1, 0;
	selp.b32 %r0, -1, 0, %p0;
	st.param.b32 [$result], %r0;
	ret;
}

.visible .func store(.param .b64 $in0, .param .b32 $in1)
{
	.reg .b64 %SP;
	.reg .pred %p<1>;
	.reg .b16 %rs<1>;
	.reg .b32 %r<1>;
	.reg .b64 %rd<1>;

	ld.param.b64 %rd0, [$in0];
	ld.param.b32 %r0, [$in1];
	setp.eq.s32 %p0, %r0, 0;
	selp.b16 %rs0, 1, 0, %p0;
	st.b8 [%rd0], %rs0;
	ret;
}
