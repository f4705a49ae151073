; One of everything that the reader accepts. It seeds the mutation test too.
source_filename = "every;thing.c"
target datalayout = "e-m:e-p1:32:32-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "some-machine"

%inner = type <{ i8, i32 }>
%outer = type { i8, [3 x %inner], double, ptr }
%unknown = type opaque
$group = comdat any

@record = internal global %outer { i8 1, [3 x %inner] zeroinitializer, double 1.0, ptr getelementptr inbounds (%outer, ptr @record, i64 1, i32 1, i64 2) }, align 32
@0 = private unnamed_addr constant [4 x i8] c"a\\}\00", section "text{", comdat($group)
@"0" = weak hidden thread_local(initialexec) global i16 -2
@"odd \22name\FF" = external addrspace(1) global %unknown
@relative = constant [1 x i32] [i32 trunc (i64 sub (i64 ptrtoint (ptr @0 to i64), i64 ptrtoint (ptr @relative to i64)) to i32)]
@labels = constant [2 x ptr] [ptr blockaddress(@control, %left), ptr inttoptr (i64 5 to ptr)]
@huge = common global [1000000000 x i8] zeroinitializer
@bits = global <10 x i1> <i1 true, i1 0, i1 1, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 -1>
@far = alias i8, getelementptr (i8, ptr @near, i64 2)
@near = alias i8, getelementptr (i8, ptr @record, i64 1)
@llvm.used = appending global [1 x ptr] [ptr @huge], section "llvm.metadata"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 7, ptr @memory, ptr null }]

declare zeroext i8 @callee(i16 signext, ptr byval(%outer), ...) #1
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1 immarg)
declare void @llvm.assume(i1)
declare void @llvm.experimental.noalias.scope.decl(metadata)

define internal fastcc i32 @control(i32 noundef %n, ptr) #0 {
  switch i32 %n, label %left [ ; a } in a comment
    i32 1, label %join
    i32 -1, label %join
    i32 3, label %"the }right"
  ], !prof !1
join:
  %p = phi i32 [ %late, %"the }right" ], [ 7, %1 ], [ %n, %left ], [ 7, %1 ]
  %c = icmp samesign ult i32 %p, 9
  br i1 %c, label %cold, label %"the }right", !prof !2
left: /* another } */
  indirectbr ptr blockaddress(@control, %"the }right"), [label %join, label %"the }right"]
"the }right":
  %late = add nuw nsw i32 %n, 1
  br label %join
cold:
  %r = musttail call fastcc i32 @control(i32 %p, ptr null) nounwind
  ret i32 %r
dead:
  %self = add i32 %self, %late
  unreachable
}

define void @memory(ptr %p, i32 %i, <2 x i64> %v) {
  %field = getelementptr inbounds %outer, ptr %p, i32 %i, i32 1, i8 -1, i32 1
  %lanes = getelementptr %outer, ptr %p, <2 x i64> %v, <2 x i32> splat (i32 2)
  %buffer = alloca { i32, [8 x i8] }, i32 %i
  %x = load atomic volatile i64, ptr %field syncscope("singlethread") acquire, align 16
  store i128 -2, ptr getelementptr (i32, ptr @record, i64 3)
  %pair = cmpxchg weak ptr %p, i64 %x, i64 0 acq_rel monotonic
  %old = atomicrmw fadd ptr %p, float 0x3FF8000000000000 seq_cst, align 4
  fence release
  %next = va_arg ptr %p, double
  %byte = call i8 (i16, ptr, ...) @callee(i16 1, ptr %p, double %next)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %p, ptr %buffer, i64 ptrtoint (ptr @huge to i64), i1 false)
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 8) ]
  call void @llvm.experimental.noalias.scope.decl(metadata !3)
  call void asm sideeffect "", "~{memory}"()
  ret void
}

define { i8, [2 x { i16, float }] } @values(<4 x float> %v, half %h) {
  %a = insertvalue { i8, [2 x { i16, float }] } poison, float 2.5, 1, 1, 1
  %b = extractvalue { i8, [2 x { i16, float }] } %a, 1, 1
  %s = shufflevector <4 x float> %v, <4 x float> undef, <3 x i32> <i32 7, i32 poison, i32 0>
  %e = extractelement <3 x float> %s, i64 1
  %n = fneg fast float %e
  %w = insertelement <4 x float> zeroinitializer, float %n, i32 0
  %m = fcmp nnan uge <4 x float> %w, %v
  %t = select <4 x i1> %m, <4 x float> %v, <4 x float> %w
  %i = bitcast <4 x float> %t to i128
  %f = freeze i128 %i
  %x = fpext half %h to fp128
  %y = fmul fp128 %x, 0xL00000000000000013FFF000000000000
  ret { i8, [2 x { i16, float }] } %a
}

attributes #0 = { cold uwtable(sync) alignstack=16 "target-cpu"="big" "no-jump-tables" }
attributes #1 = { returns_twice memory(argmem: read) }

!llvm.module.flags = !{!0}
!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{!"branch_weights", i32 5, i32 6, i32 7, i32 -1}
!2 = !{!"branch_weights", !"expected", i32 1, i32 2000}
!3 = !{!4}
!4 = distinct !{!4, !5}
!5 = distinct !{!5}
