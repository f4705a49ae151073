; Declarations of every kind. The output has each EXPECT, in order.

; EXPECT: .extern .func (.param .b32 $result) narrow(.param .b32 $in0, .param .align 1 .b8 $in1[1]);
; EXPECT: .weak .func (.param .align 16 .b8 $result[16]) wide(.param .align 16 .b8 $in0[16]);
; EXPECT: .visible .entry annotated(.param .b8 $in0, .param .b16 $in1, .param .b64 $in2);
; EXPECT: .extern .func (.param .b32 $result) fmodf(.param .b32 $in0, .param .b32 $in1);
declare signext i8 @narrow(i8 signext, { i8 })
declare void @nothing()
declare i32 @unused(ptr, ...)

; EXPECT: .global .align 1 .u8 $sym
; EXPECT: .visible .const .align 2 .u8 table[8] = {1, 0, 2, 1
; EXPECT: .visible .global .align 16 .u64 pointers[4] = {generic($sym
; EXPECT: 7, generic(table)+2, table};
; EXPECT: .extern .shared .align 16 .u8 dynamic[];
; EXPECT: .weak .global .align 4 .u8 zeros[4000];
@pointers = addrspace(1) global { ptr, i32, ptr, ptr addrspace(4) } {
  ptr @.str, i32 7,
  ptr getelementptr (i8, ptr addrspacecast (ptr addrspace(4) @table to ptr), i64 2),
  ptr addrspace(4) @table }
@.str = private constant [3 x i8] c"hi\00"
@table = addrspace(4) constant [4 x i16] [i16 1, i16 258, i16 0, i16 0], align 2
@dynamic = external addrspace(3) global [0 x i8], align 16
@zeros = common addrspace(1) global [1000 x i32] zeroinitializer, align 4

; EXPECT: st.param.b64 [$result+8]
define linkonce_odr i128 @wide(i128 %x) {
  ret i128 %x
}

; EXPECT: .local .align 64 .b8 $frame[
; EXPECT: cvta.local.u64 %SP, $frame;
; EXPECT: cvt.s32.s8
; EXPECT: call.uni ($returned), narrow, ($out0, $out1);
; EXPECT: call.uni nothing, ();
; EXPECT: $prototype: .callprototype _ (.param .b64 $out0);
; EXPECT: cvta.global.u64
; EXPECT: cvta.shared.u64
; EXPECT: cvta.to.global.u64
define void @annotated(i8 %byte, i16 %n, ptr %function) {
  %local = alloca [10 x float], align 64
  %back = call signext i8 @narrow(i8 signext %byte, { i8 } { i8 1 })
  call void @nothing()
  call void %function(ptr %local)
  call void %function(ptr @.str)
  call void %function(ptr addrspacecast (ptr addrspace(3) @dynamic to ptr))
  %odd = addrspacecast ptr addrspace(3) @dynamic to ptr addrspace(1)
  store ptr addrspace(1) %odd, ptr %function
  %x = load float, ptr %local
  %rest = frem float %x, 3.0
  store float %rest, ptr addrspace(1) @zeros
  call void @llvm.memset.p3.i16(ptr addrspace(3) @dynamic, i8 %back, i16 %n, i1 false)
  call void @llvm.memmove.p0.p3.i16(ptr %local, ptr addrspace(3) @dynamic, i16 %n, i1 false)
  ret void
}

; EXPECT: bar.sync 1;
; EXPECT: membar.gl;
; EXPECT: trap;
define ptx_kernel void @barriers(i32 %which) "nvvm.reqntid"="8,4" "nvvm.minctasm"="1" {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 1)
  call void @llvm.nvvm.barrier.cta.sync.all(i32 %which)
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  call void @llvm.nvvm.membar.gl()
  switch i32 %which, label %done [ i32 0, label %a  i32 1, label %b  i32 2, label %a
                                   i32 3, label %c  i32 4, label %b  i32 5, label %c ]
a:
  call void @llvm.debugtrap()
  br label %done
b:
  call void @llvm.trap()
  unreachable
c:
  call void @llvm.nvvm.membar.sys()
  br label %done
done:
  ret void
}

declare void @llvm.memset.p3.i16(ptr addrspace(3), i8, i16, i1)
declare void @llvm.memmove.p0.p3.i16(ptr, ptr addrspace(3), i16, i1)
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)
declare void @llvm.nvvm.barrier.cta.sync.all(i32)
declare void @llvm.nvvm.bar.warp.sync(i32)
declare void @llvm.nvvm.membar.gl()
declare void @llvm.nvvm.membar.sys()
declare void @llvm.debugtrap()
declare void @llvm.trap()

!nvvm.annotations = !{!0}
!0 = !{ptr @annotated, !"kernel", i32 1}
