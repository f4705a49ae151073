; ModuleID = 'medians.cu'
source_filename = "medians.cu"
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

%struct.Summary = type { i32, i16, double }
%struct.Options = type { i16, i8, double }

@orders = dso_local addrspace(1) externally_initialized global [2 x ptr] [ptr @_ZL6risingii, ptr @_ZL7fallingii], align 8
@llvm.compiler.used = appending global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @orders to ptr)], section "llvm.metadata"

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(none)
define internal noundef zeroext i1 @_ZL6risingii(i32 noundef %0, i32 noundef %1) #0 {
  %3 = icmp slt i32 %0, %1
  ret i1 %3
}

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(none)
define internal noundef zeroext i1 @_ZL7fallingii(i32 noundef %0, i32 noundef %1) #0 {
  %3 = icmp sgt i32 %0, %1
  ret i1 %3
}

; Function Attrs: convergent mustprogress noinline nounwind
define dso_local %struct.Summary @_Z9summarizePKi7Options(ptr noundef readonly captures(none) %0, ptr noundef readonly byval(%struct.Options) align 8 captures(none) %1) local_unnamed_addr #1 {
  %3 = alloca [24 x i32], align 4
  call void @llvm.lifetime.start.p0(ptr nonnull %3) #6
  %4 = load i16, ptr %1, align 8, !tbaa !7
  %5 = sext i16 %4 to i64
  %6 = shl nsw i64 %5, 2
  call void @llvm.memcpy.p0.p0.i64(ptr nonnull align 4 %3, ptr align 4 %0, i64 %6, i1 false)
  %7 = sext i16 %4 to i32
  %8 = getelementptr inbounds nuw i8, ptr %1, i64 2
  %9 = load i8, ptr %8, align 2, !tbaa !11
  %10 = sext i8 %9 to i64
  %11 = getelementptr inbounds ptr, ptr addrspacecast (ptr addrspace(1) @orders to ptr), i64 %10
  %12 = load ptr, ptr %11, align 8, !tbaa !12
  %13 = call fastcc noundef signext i16 @_ZL4sortPiiPFbiiE(ptr noundef %3, i32 noundef %7, ptr noundef %12) #7
  %14 = load i32, ptr %3, align 4, !tbaa !3
  %15 = sdiv i16 %4, 2
  %16 = sext i16 %15 to i64
  %17 = getelementptr inbounds i32, ptr %3, i64 %16
  %18 = load i32, ptr %17, align 4, !tbaa !3
  %19 = sitofp i32 %18 to double
  %20 = getelementptr inbounds nuw i8, ptr %1, i64 8
  %21 = load double, ptr %20, align 8, !tbaa !14
  %22 = fmul contract double %21, %19
  call void @llvm.lifetime.end.p0(ptr nonnull %3) #6
  %23 = insertvalue %struct.Summary poison, i32 %14, 0
  %24 = insertvalue %struct.Summary %23, i16 %13, 1
  %25 = insertvalue %struct.Summary %24, double %22, 2
  ret %struct.Summary %25
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #2

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #3

; Function Attrs: convergent mustprogress noinline nounwind
define internal fastcc noundef signext i16 @_ZL4sortPiiPFbiiE(ptr noundef nonnull captures(none) %0, i32 noundef range(i32 -32768, 32768) %1, ptr noundef readonly captures(none) %2) unnamed_addr #1 {
  %4 = icmp slt i32 %1, 2
  br i1 %4, label %31, label %5

5:                                                ; preds = %3
  %6 = add nsw i32 %1, -1
  %7 = tail call fastcc noundef signext i16 @_ZL4sortPiiPFbiiE(ptr noundef %0, i32 noundef %6, ptr noundef %2) #7
  %8 = zext nneg i32 %6 to i64
  %9 = getelementptr inbounds nuw i32, ptr %0, i64 %8
  %10 = load i32, ptr %9, align 4, !tbaa !3
  br label %11

11:                                               ; preds = %5, %18
  %12 = phi i32 [ %19, %18 ], [ %6, %5 ]
  %13 = zext nneg i32 %12 to i64
  %14 = getelementptr i32, ptr %0, i64 %13
  %15 = getelementptr i8, ptr %14, i64 -4
  %16 = load i32, ptr %15, align 4, !tbaa !3
  %17 = tail call noundef zeroext i1 %2(i32 noundef %10, i32 noundef %16) #7
  br i1 %17, label %18, label %21

18:                                               ; preds = %11
  %19 = add nsw i32 %12, -1
  %20 = icmp eq i32 %19, 0
  br i1 %20, label %21, label %11, !llvm.loop !15

21:                                               ; preds = %11, %18
  %22 = phi i32 [ %12, %11 ], [ 0, %18 ]
  %23 = zext nneg i32 %22 to i64
  %24 = getelementptr inbounds nuw i32, ptr %0, i64 %23
  %25 = getelementptr inbounds nuw i8, ptr %24, i64 4
  %26 = sub nsw i32 %6, %22
  %27 = sext i32 %26 to i64
  %28 = shl nsw i64 %27, 2
  tail call void @llvm.memmove.p0.p0.i64(ptr nonnull align 4 %25, ptr nonnull align 4 %24, i64 %28, i1 false)
  store i32 %10, ptr %24, align 4, !tbaa !3
  %29 = trunc nsw i32 %26 to i16
  %30 = add i16 %7, %29
  br label %31

31:                                               ; preds = %3, %21
  %32 = phi i16 [ %30, %21 ], [ 0, %3 ]
  ret i16 %32
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #2

; Function Attrs: convergent mustprogress noinline norecurse nounwind
define dso_local ptx_kernel void @medians(ptr noundef readonly captures(none) %0, ptr noundef readonly byval(%struct.Options) align 8 captures(none) %1, ptr noundef writeonly captures(none) %2) local_unnamed_addr #4 {
  %4 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %5 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %6 = mul i32 %4, %5
  %7 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %8 = add i32 %6, %7
  %9 = load i16, ptr %1, align 8, !tbaa !7
  %10 = sext i16 %9 to i32
  %11 = mul nsw i32 %8, %10
  %12 = sext i32 %11 to i64
  %13 = getelementptr inbounds i32, ptr %0, i64 %12
  %14 = tail call %struct.Summary @_Z9summarizePKi7Options(ptr noundef %13, ptr noundef nonnull byval(%struct.Options) align 8 %1) #7
  %15 = extractvalue %struct.Summary %14, 0
  %16 = extractvalue %struct.Summary %14, 1
  %17 = extractvalue %struct.Summary %14, 2
  %18 = sitofp i32 %15 to double
  %19 = mul nsw i32 %8, 3
  %20 = sext i32 %19 to i64
  %21 = getelementptr inbounds double, ptr %2, i64 %20
  store double %18, ptr %21, align 8, !tbaa !17
  %22 = sitofp i16 %16 to double
  %23 = getelementptr i8, ptr %21, i64 8
  store double %22, ptr %23, align 8, !tbaa !17
  %24 = getelementptr i8, ptr %21, i64 16
  store double %17, ptr %24, align 8, !tbaa !17
  ret void
}

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memmove.p0.p0.i64(ptr writeonly captures(none), ptr readonly captures(none), i64, i1 immarg) #3

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 2147483647) i32 @llvm.nvvm.read.ptx.sreg.ctaid.x() #5

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 1, 1025) i32 @llvm.nvvm.read.ptx.sreg.ntid.x() #5

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.x() #5

attributes #0 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_80" "target-features"="+ptx70,+sm_80" }
attributes #1 = { convergent mustprogress noinline nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_80" "target-features"="+ptx70,+sm_80" }
attributes #2 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #4 = { convergent mustprogress noinline norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_80" "target-features"="+ptx70,+sm_80" "uniform-work-group-size"="true" }
attributes #5 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #6 = { nounwind }
attributes #7 = { convergent nounwind }

!llvm.module.flags = !{!0, !1, !2}
!llvm.errno.tbaa = !{!3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 4, !"nvvm-reflect-ftz", i32 0}
!2 = !{i32 7, !"frame-pointer", i32 2}
!3 = !{!4, !4, i64 0}
!4 = !{!"int", !5, i64 0}
!5 = !{!"omnipotent char", !6, i64 0}
!6 = !{!"Simple C++ TBAA"}
!7 = !{!8, !9, i64 0}
!8 = !{!"_ZTS7Options", !9, i64 0, !5, i64 2, !10, i64 8}
!9 = !{!"short", !5, i64 0}
!10 = !{!"double", !5, i64 0}
!11 = !{!8, !5, i64 2}
!12 = !{!13, !13, i64 0}
!13 = !{!"any pointer", !5, i64 0}
!14 = !{!8, !10, i64 8}
!15 = distinct !{!15, !16}
!16 = !{!"llvm.loop.mustprogress"}
!17 = !{!10, !10, i64 0}
