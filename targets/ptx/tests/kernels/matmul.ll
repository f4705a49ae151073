; ModuleID = 'matmul.cu'
source_filename = "matmul.cu"
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@_ZZ6matmulE4left = internal unnamed_addr addrspace(3) global [8 x [8 x float]] undef, align 4
@_ZZ6matmulE5right = internal unnamed_addr addrspace(3) global [8 x [8 x float]] undef, align 4

; Function Attrs: convergent mustprogress noinline norecurse nounwind
define dso_local ptx_kernel void @matmul(i32 noundef %0, ptr noundef readonly captures(none) %1, ptr noundef readonly captures(none) %2, ptr noundef writeonly captures(none) %3) local_unnamed_addr #0 {
  %5 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %6 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  %7 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %8 = shl i32 %7, 3
  %9 = add i32 %8, %5
  %10 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.ctaid.y()
  %11 = shl nuw nsw i32 %10, 3
  %12 = add nuw nsw i32 %11, %6
  %13 = icmp sgt i32 %0, 0
  br i1 %13, label %14, label %40

14:                                               ; preds = %4
  %15 = icmp samesign ult i32 %12, %0
  %16 = mul nuw nsw i32 %12, %0
  %17 = add nuw i32 %16, %5
  %18 = zext nneg i32 %6 to i64
  %19 = getelementptr inbounds nuw [8 x float], ptr addrspacecast (ptr addrspace(3) @_ZZ6matmulE4left to ptr), i64 %18
  %20 = zext nneg i32 %5 to i64
  %21 = getelementptr inbounds nuw float, ptr %19, i64 %20
  %22 = icmp slt i32 %9, %0
  %23 = getelementptr inbounds nuw [8 x float], ptr addrspacecast (ptr addrspace(3) @_ZZ6matmulE5right to ptr), i64 %18
  %24 = getelementptr inbounds nuw float, ptr %23, i64 %20
  %25 = getelementptr inbounds nuw float, ptr addrspacecast (ptr addrspace(3) @_ZZ6matmulE5right to ptr), i64 %20
  %26 = getelementptr inbounds nuw i8, ptr %19, i64 4
  %27 = getelementptr inbounds nuw i8, ptr %25, i64 32
  %28 = getelementptr inbounds nuw i8, ptr %19, i64 8
  %29 = getelementptr inbounds nuw i8, ptr %25, i64 64
  %30 = getelementptr inbounds nuw i8, ptr %19, i64 12
  %31 = getelementptr inbounds nuw i8, ptr %25, i64 96
  %32 = getelementptr inbounds nuw i8, ptr %19, i64 16
  %33 = getelementptr inbounds nuw i8, ptr %25, i64 128
  %34 = getelementptr inbounds nuw i8, ptr %19, i64 20
  %35 = getelementptr inbounds nuw i8, ptr %25, i64 160
  %36 = getelementptr inbounds nuw i8, ptr %19, i64 24
  %37 = getelementptr inbounds nuw i8, ptr %25, i64 192
  %38 = getelementptr inbounds nuw i8, ptr %19, i64 28
  %39 = getelementptr inbounds nuw i8, ptr %25, i64 224
  br label %45

40:                                               ; preds = %67, %4
  %41 = phi float [ 0.000000e+00, %4 ], [ %92, %67 ]
  %42 = icmp slt i32 %12, %0
  %43 = icmp slt i32 %9, %0
  %44 = and i1 %42, %43
  br i1 %44, label %95, label %100

45:                                               ; preds = %14, %67
  %46 = phi i32 [ 0, %14 ], [ %93, %67 ]
  %47 = phi float [ 0.000000e+00, %14 ], [ %92, %67 ]
  %48 = add nuw nsw i32 %46, %5
  %49 = icmp slt i32 %48, %0
  %50 = select i1 %15, i1 %49, i1 false
  br i1 %50, label %51, label %56

51:                                               ; preds = %45
  %52 = add i32 %17, %46
  %53 = sext i32 %52 to i64
  %54 = getelementptr inbounds float, ptr %1, i64 %53
  %55 = load float, ptr %54, align 4, !tbaa !7
  br label %56

56:                                               ; preds = %45, %51
  %57 = phi contract float [ %55, %51 ], [ 0.000000e+00, %45 ]
  store float %57, ptr %21, align 4, !tbaa !7
  br i1 %22, label %58, label %67

58:                                               ; preds = %56
  %59 = add nuw nsw i32 %46, %6
  %60 = icmp slt i32 %59, %0
  br i1 %60, label %61, label %67

61:                                               ; preds = %58
  %62 = mul nuw nsw i32 %59, %0
  %63 = add nsw i32 %62, %9
  %64 = sext i32 %63 to i64
  %65 = getelementptr inbounds float, ptr %2, i64 %64
  %66 = load float, ptr %65, align 4, !tbaa !7
  br label %67

67:                                               ; preds = %56, %58, %61
  %68 = phi contract float [ %66, %61 ], [ 0.000000e+00, %58 ], [ 0.000000e+00, %56 ]
  store float %68, ptr %24, align 4, !tbaa !7
  tail call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %69 = load float, ptr %19, align 4, !tbaa !7
  %70 = load float, ptr %25, align 4, !tbaa !7
  %71 = tail call contract float @llvm.fma.f32(float %69, float %70, float %47)
  %72 = load float, ptr %26, align 4, !tbaa !7
  %73 = load float, ptr %27, align 4, !tbaa !7
  %74 = tail call contract float @llvm.fma.f32(float %72, float %73, float %71)
  %75 = load float, ptr %28, align 4, !tbaa !7
  %76 = load float, ptr %29, align 4, !tbaa !7
  %77 = tail call contract float @llvm.fma.f32(float %75, float %76, float %74)
  %78 = load float, ptr %30, align 4, !tbaa !7
  %79 = load float, ptr %31, align 4, !tbaa !7
  %80 = tail call contract float @llvm.fma.f32(float %78, float %79, float %77)
  %81 = load float, ptr %32, align 4, !tbaa !7
  %82 = load float, ptr %33, align 4, !tbaa !7
  %83 = tail call contract float @llvm.fma.f32(float %81, float %82, float %80)
  %84 = load float, ptr %34, align 4, !tbaa !7
  %85 = load float, ptr %35, align 4, !tbaa !7
  %86 = tail call contract float @llvm.fma.f32(float %84, float %85, float %83)
  %87 = load float, ptr %36, align 4, !tbaa !7
  %88 = load float, ptr %37, align 4, !tbaa !7
  %89 = tail call contract float @llvm.fma.f32(float %87, float %88, float %86)
  %90 = load float, ptr %38, align 4, !tbaa !7
  %91 = load float, ptr %39, align 4, !tbaa !7
  %92 = tail call contract float @llvm.fma.f32(float %90, float %91, float %89)
  tail call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %93 = add nuw nsw i32 %46, 8
  %94 = icmp slt i32 %93, %0
  br i1 %94, label %45, label %40, !llvm.loop !9

95:                                               ; preds = %40
  %96 = mul nsw i32 %12, %0
  %97 = add nsw i32 %96, %9
  %98 = sext i32 %97 to i64
  %99 = getelementptr inbounds float, ptr %3, i64 %98
  store float %41, ptr %99, align 4, !tbaa !7
  br label %100

100:                                              ; preds = %95, %40
  ret void
}

; Function Attrs: convergent nocallback nounwind
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32) #1

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.fma.f32(float, float, float) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.x() #3

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.y() #3

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 2147483647) i32 @llvm.nvvm.read.ptx.sreg.ctaid.x() #3

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 65535) i32 @llvm.nvvm.read.ptx.sreg.ctaid.y() #3

attributes #0 = { convergent mustprogress noinline norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_80" "target-features"="+ptx70,+sm_80" "uniform-work-group-size"="true" }
attributes #1 = { convergent nocallback nounwind }
attributes #2 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.module.flags = !{!0, !1, !2}
!llvm.errno.tbaa = !{!3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 4, !"nvvm-reflect-ftz", i32 0}
!2 = !{i32 7, !"frame-pointer", i32 2}
!3 = !{!4, !4, i64 0}
!4 = !{!"int", !5, i64 0}
!5 = !{!"omnipotent char", !6, i64 0}
!6 = !{!"Simple C++ TBAA"}
!7 = !{!8, !8, i64 0}
!8 = !{!"float", !5, i64 0}
!9 = distinct !{!9, !10}
!10 = !{!"llvm.loop.mustprogress"}
