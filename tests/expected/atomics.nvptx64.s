.version 7.0
.target sm_70
.address_size 64

.visible .func (.param .b32 $result) acquire(.param .b64 $in0);
.visible .func publish(.param .b64 $in0);
.visible .func (.param .b32 $result) add(.param .b64 $in0, .param .b32 $in1);
.visible .func (.param .b32 $result) swap_if(.param .b64 $in0, .param .b32 $in1, .param .b32 $in2);
.visible .func fence();

.visible .func (.param .b32 $result) acquire(.param .b64 $in0)
{
	.reg .b64 %SP;
	.reg .b32 %r<1>;
	.reg .b64 %rd<1>;

	ld.param.b64 %rd0, [$in0];
	ld.acquire.sys.b32 %r0, [%rd0];
	st.param.b32 [$result], %r0;
	ret;
}

.visible .func publish(.param .b64 $in0)
{
	.reg .b64 %SP;
	.reg .b32 %r<1>;
	.reg .b64 %rd<1>;

	ld.param.b64 %rd0, [$in0];
	mov.b32 %r0, 1;
	fence.sc.sys;
	st.release.sys.b32 [%rd0], %r0;
	ret;
}

.visible .func (.param .b32 $result) add(.param .b64 $in0, .param .b32 $in1)
{
	.reg .b64 %SP;
	.reg .b32 %r<2>;
	.reg .b64 %rd<1>;

	ld.param.b64 %rd0, [$in0];
	ld.param.b32 %r0, [$in1];
	atom.acq_rel.sys.add.u32 %r1, [%rd0], %r0;
	st.param.b32 [$result], %r1;
	ret;
}

.visible .func (.param .b32 $result) swap_if(.param .b64 $in0, .param .b32 $in1, .param .b32 $in2)
{
	.reg .b64 %SP;
	.reg .pred %p<1>;
	.reg .b32 %r<4>;
	.reg .b64 %rd<1>;

	ld.param.b64 %rd0, [$in0];
	ld.param.b32 %r0, [$in1];
	ld.param.b32 %r1, [$in2];
	fence.sc.sys;
	atom.acq_rel.sys.cas.b32 %r2, [%rd0], %r0, %r1;
	setp.eq.s32 %p0, %r2, %r0;
	selp.b32 %r3, 1, 0, %p0;
	st.param.b32 [$result], %r3;
	ret;
}

.visible .func fence()
{
	.reg .b64 %SP;

	fence.sc.sys;
	ret;
}
