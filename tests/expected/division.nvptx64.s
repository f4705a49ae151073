.version 7.0
.target sm_70
.address_size 64

.visible .func (.param .b32 $result) signed(.param .b32 $in0, .param .b32 $in1);
.visible .func (.param .b32 $result) unsigned_remainder(.param .b32 $in0, .param .b32 $in1);
.visible .func (.param .b32 $result) both(.param .b32 $in0, .param .b32 $in1);
.visible .func (.param .b64 $result) wide(.param .b64 $in0, .param .b64 $in1);
.visible .func (.param .b32 $result) by_seven(.param .b32 $in0);
.visible .func (.param .b32 $result) by_eight(.param .b32 $in0);

.visible .func (.param .b32 $result) signed(.param .b32 $in0, .param .b32 $in1)
{
	.reg .b64 %SP;
	.reg .b32 %r<3>;

	ld.param.b32 %r0, [$in0];
	ld.param.b32 %r1, [$in1];
	div.s32 %r2, %r0, %r1;
	st.param.b32 [$result], %r2;
	ret;
}

.visible .func (.param .b32 $result) unsigned_remainder(.param .b32 $in0, .param .b32 $in1)
{
	.reg .b64 %SP;
	.reg .b32 %r<3>;

	ld.param.b32 %r0, [$in0];
	ld.param.b32 %r1, [$in1];
	rem.u32 %r2, %r0, %r1;
	st.param.b32 [$result], %r2;
	ret;
}

.visible .func (.param .b32 $result) both(.param .b32 $in0, .param .b32 $in1)
{
	.reg .b64 %SP;
	.reg .b32 %r<5>;

	ld.param.b32 %r0, [$in0];
	ld.param.b32 %r1, [$in1];
	div.s32 %r2, %r0, %r1;
	rem.s32 %r3, %r0, %r1;
	xor.b32 %r4, %r2, %r3;
	st.param.b32 [$result], %r4;
	ret;
}

.visible .func (.param .b64 $result) wide(.param .b64 $in0, .param .b64 $in1)
{
	.reg .b64 %SP;
	.reg .b64 %rd<3>;

	ld.param.b64 %rd0, [$in0];
	ld.param.b64 %rd1, [$in1];
	div.u64 %rd2, %rd0, %rd1;
	st.param.b64 [$result], %rd2;
	ret;
}

.visible .func (.param .b32 $result) by_seven(.param .b32 $in0)
{
	.reg .b64 %SP;
	.reg .b32 %r<6>;
	.reg .b64 %rd<3>;

	ld.param.b32 %r0, [$in0];
	cvt.u64.u32 %rd0, %r0;
	mul.lo.s64 %rd1, %rd0, 613566757;
	shr.u64 %rd2, %rd1, 32;
	cvt.u32.u64 %r1, %rd2;
	sub.s32 %r2, %r0, %r1;
	shr.u32 %r3, %r2, 1;
	add.s32 %r4, %r3, %r1;
	shr.u32 %r5, %r4, 2;
	st.param.b32 [$result], %r5;
	ret;
}

.visible .func (.param .b32 $result) by_eight(.param .b32 $in0)
{
	.reg .b64 %SP;
	.reg .b32 %r<5>;

	ld.param.b32 %r0, [$in0];
	shr.s32 %r1, %r0, 31;
	shr.u32 %r2, %r1, 29;
	add.s32 %r3, %r0, %r2;
	shr.s32 %r4, %r3, 3;
	st.param.b32 [$result], %r4;
	ret;
}
