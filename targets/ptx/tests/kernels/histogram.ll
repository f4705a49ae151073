; ModuleID = 'histogram.cu'
source_filename = "histogram.cu"
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@class_of_nibble = dso_local addrspace(4) externally_initialized constant [16 x i8] c"\00\01\01\02\03\05\FF\07\04\04\06\FF\02\00\07\03", align 1
@_ZZ9histogramE5local = internal addrspace(3) global [8 x i32] undef, align 4
@llvm.compiler.used = appending global [1 x ptr] [ptr addrspacecast (ptr addrspace(4) @class_of_nibble to ptr)], section "llvm.metadata"

; Function Attrs: convergent mustprogress noinline norecurse nounwind
define dso_local ptx_kernel void @histogram(ptr noundef readonly captures(none) %0, i64 noundef %1, i1 noundef zeroext %2, ptr noundef captures(none) %3) local_unnamed_addr #0 {
  %5 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %6 = icmp samesign ult i32 %5, 8
  br i1 %6, label %7, label %10

7:                                                ; preds = %4
  %8 = zext nneg i32 %5 to i64
  %9 = getelementptr inbounds nuw i32, ptr addrspacecast (ptr addrspace(3) @_ZZ9histogramE5local to ptr), i64 %8
  store i32 0, ptr %9, align 4, !tbaa !3
  br label %10

10:                                               ; preds = %7, %4
  tail call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %11 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %12 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %13 = mul i32 %11, %12
  %14 = add i32 %13, %5
  %15 = zext i32 %14 to i64
  %16 = icmp sgt i64 %1, %15
  br i1 %16, label %17, label %21

17:                                               ; preds = %10
  %18 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
  %19 = mul i32 %18, %12
  %20 = zext i32 %19 to i64
  br label %22

21:                                               ; preds = %37, %10
  tail call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  br i1 %6, label %40, label %46

22:                                               ; preds = %17, %37
  %23 = phi i64 [ %15, %17 ], [ %38, %37 ]
  %24 = getelementptr inbounds nuw i8, ptr %0, i64 %23
  %25 = load i8, ptr %24, align 1, !tbaa !7
  %26 = lshr i8 %25, 4
  %27 = and i8 %25, 15
  %28 = select i1 %2, i8 %26, i8 %27
  %29 = zext nneg i8 %28 to i64
  %30 = getelementptr inbounds nuw i8, ptr addrspacecast (ptr addrspace(4) @class_of_nibble to ptr), i64 %29
  %31 = load i8, ptr %30, align 1, !tbaa !7
  %32 = icmp sgt i8 %31, -1
  br i1 %32, label %33, label %37

33:                                               ; preds = %22
  %34 = zext nneg i8 %31 to i64
  %35 = getelementptr inbounds nuw i32, ptr addrspacecast (ptr addrspace(3) @_ZZ9histogramE5local to ptr), i64 %34
  %36 = atomicrmw add ptr %35, i32 1 seq_cst, align 4
  br label %37

37:                                               ; preds = %33, %22
  %38 = add nuw nsw i64 %23, %20
  %39 = icmp slt i64 %38, %1
  br i1 %39, label %22, label %21, !llvm.loop !8

40:                                               ; preds = %21
  %41 = zext nneg i32 %5 to i64
  %42 = getelementptr inbounds nuw i32, ptr addrspacecast (ptr addrspace(3) @_ZZ9histogramE5local to ptr), i64 %41
  %43 = getelementptr inbounds nuw i32, ptr %3, i64 %41
  %44 = load i32, ptr %42, align 4, !tbaa !3
  %45 = atomicrmw add ptr %43, i32 %44 seq_cst, align 4
  br label %46

46:                                               ; preds = %40, %21
  ret void
}

; Function Attrs: convergent nocallback nounwind
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32) #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.x() #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 2147483647) i32 @llvm.nvvm.read.ptx.sreg.ctaid.x() #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 1, 1025) i32 @llvm.nvvm.read.ptx.sreg.ntid.x() #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 1, -2147483648) i32 @llvm.nvvm.read.ptx.sreg.nctaid.x() #2

attributes #0 = { convergent mustprogress noinline norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_80" "target-features"="+ptx70,+sm_80" "uniform-work-group-size"="true" }
attributes #1 = { convergent nocallback nounwind }
attributes #2 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.module.flags = !{!0, !1, !2}
!llvm.errno.tbaa = !{!3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 4, !"nvvm-reflect-ftz", i32 0}
!2 = !{i32 7, !"frame-pointer", i32 2}
!3 = !{!4, !4, i64 0}
!4 = !{!"int", !5, i64 0}
!5 = !{!"omnipotent char", !6, i64 0}
!6 = !{!"Simple C++ TBAA"}
!7 = !{!5, !5, i64 0}
!8 = distinct !{!8, !9}
!9 = !{!"llvm.loop.mustprogress"}
