
@taps = internal unnamed_addr constant [8 x i16] [i16 -310, i16 1207, i16 5120, i16 10367, i16 10367, i16 5120, i16 1207, i16 -310], align 2
@crc.text = internal unnamed_addr constant [10 x i8] c"123456789\00", align 1

define dso_local void @fir(i32 noundef %0, i32 noundef %1) local_unnamed_addr {
  %3 = alloca [64 x i16], align 2
  %4 = alloca i32, align 4
  call void @llvm.lifetime.start.p0(ptr nonnull %3)
  %5 = icmp sgt i32 %1, 0
  br i1 %5, label %8, label %6

6:
  %7 = icmp slt i32 %1, 8
  br i1 %7, label %18, label %19

8:
  %9 = phi i32 [ %16, %8 ], [ 0, %2 ]
  %10 = phi i32 [ %12, %8 ], [ %0, %2 ]
  %11 = mul i32 %10, 1664525
  %12 = add i32 %11, 1013904223
  %13 = lshr i32 %12, 16
  %14 = trunc nuw i32 %13 to i16
  %15 = getelementptr inbounds nuw i16, ptr %3, i32 %9
  store i16 %14, ptr %15, align 2
  %16 = add nuw nsw i32 %9, 1
  %17 = icmp eq i32 %16, %1
  br i1 %17, label %6, label %8

18:
  call void @llvm.lifetime.end.p0(ptr nonnull %3)
  ret void

19:
  %20 = phi i32 [ %33, %32 ], [ 0, %6 ]
  call void @llvm.lifetime.start.p0(ptr nonnull %4)
  store i32 0, ptr %4, align 4
  %21 = getelementptr inbounds nuw i16, ptr %3, i32 %20
  br label %36

22:
  store i32 %46, ptr %4, align 4
  br label %23

23:
  %24 = phi ptr [ %27, %23 ], [ %4, %22 ]
  %25 = phi i32 [ %26, %23 ], [ 4, %22 ]
  %26 = add nsw i32 %25, -1
  %27 = getelementptr inbounds nuw i8, ptr %24, i32 1
  %28 = load i8, ptr %24, align 1
  %29 = zext i8 %28 to i32
  %30 = tail call i32 @putchar(i32 noundef %29)
  %31 = icmp eq i32 %26, 0
  br i1 %31, label %32, label %23

32:
  call void @llvm.lifetime.end.p0(ptr nonnull %4)
  %33 = add nuw nsw i32 %20, 1
  %34 = add nuw nsw i32 %20, 9
  %35 = icmp sgt i32 %34, %1
  br i1 %35, label %18, label %19

36:
  %37 = phi i32 [ 0, %19 ], [ %47, %36 ]
  %38 = phi i32 [ 0, %19 ], [ %46, %36 ]
  %39 = getelementptr inbounds nuw i16, ptr @taps, i32 %37
  %40 = load i16, ptr %39, align 2
  %41 = sext i16 %40 to i32
  %42 = getelementptr inbounds nuw i16, ptr %21, i32 %37
  %43 = load i16, ptr %42, align 2
  %44 = sext i16 %43 to i32
  %45 = mul nsw i32 %44, %41
  %46 = add nsw i32 %45, %38
  %47 = add nuw nsw i32 %37, 1
  %48 = icmp eq i32 %47, 8
  br i1 %48, label %22, label %36
}

declare void @llvm.lifetime.start.p0(ptr captures(none))

declare void @llvm.lifetime.end.p0(ptr captures(none))

define dso_local i32 @crc(i32 noundef %0) local_unnamed_addr {
  %2 = icmp sgt i32 %0, 0
  br i1 %2, label %7, label %5

3:
  %4 = xor i32 %24, -1
  br label %5

5:
  %6 = phi i32 [ 0, %1 ], [ %4, %3 ]
  ret i32 %6

7:
  %8 = phi i32 [ %15, %14 ], [ 0, %1 ]
  %9 = phi i32 [ %24, %14 ], [ -1, %1 ]
  %10 = getelementptr inbounds nuw i8, ptr @crc.text, i32 %8
  %11 = load i8, ptr %10, align 1
  %12 = zext i8 %11 to i32
  %13 = xor i32 %9, %12
  br label %17

14:
  %15 = add nuw nsw i32 %8, 1
  %16 = icmp eq i32 %15, %0
  br i1 %16, label %3, label %7

17:
  %18 = phi i32 [ 0, %7 ], [ %25, %17 ]
  %19 = phi i32 [ %13, %7 ], [ %24, %17 ]
  %20 = lshr i32 %19, 1
  %21 = and i32 %19, 1
  %22 = icmp eq i32 %21, 0
  %23 = select i1 %22, i32 0, i32 -306674912
  %24 = xor i32 %23, %20
  %25 = add nuw nsw i32 %18, 1
  %26 = icmp eq i32 %25, 8
  br i1 %26, label %14, label %17
}

define dso_local void @sort(i32 noundef %0, i32 noundef %1) local_unnamed_addr {
  %3 = alloca [100 x i32], align 4
  call void @llvm.lifetime.start.p0(ptr nonnull %3)
  %4 = icmp sgt i32 %1, 0
  br i1 %4, label %18, label %5

5:
  call fastcc void @merge_sort(ptr noundef %3, i32 noundef %1)
  %6 = shl i32 %1, 2
  %7 = icmp eq i32 %6, 0
  br i1 %7, label %17, label %8

8:
  %9 = phi ptr [ %12, %8 ], [ %3, %5 ]
  %10 = phi i32 [ %11, %8 ], [ %6, %5 ]
  %11 = add nsw i32 %10, -1
  %12 = getelementptr inbounds nuw i8, ptr %9, i32 1
  %13 = load i8, ptr %9, align 1
  %14 = zext i8 %13 to i32
  %15 = call i32 @putchar(i32 noundef %14)
  %16 = icmp eq i32 %11, 0
  br i1 %16, label %17, label %8

17:
  call void @llvm.lifetime.end.p0(ptr nonnull %3)
  ret void

18:
  %19 = phi i32 [ %25, %18 ], [ 0, %2 ]
  %20 = phi i32 [ %22, %18 ], [ %0, %2 ]
  %21 = mul i32 %20, 1664525
  %22 = add i32 %21, 1013904223
  %23 = srem i32 %22, 1000
  %24 = getelementptr inbounds nuw i32, ptr %3, i32 %19
  store i32 %23, ptr %24, align 4
  %25 = add nuw nsw i32 %19, 1
  %26 = icmp eq i32 %25, %1
  br i1 %26, label %5, label %18
}

define internal fastcc void @merge_sort(ptr noundef nonnull %0, i32 noundef %1) unnamed_addr {
  %3 = icmp slt i32 %1, 2
  br i1 %3, label %38, label %4

4:
  %5 = lshr i32 %1, 1
  %6 = tail call ptr @llvm.stacksave.p0()
  %7 = alloca i32, i32 %1, align 4
  tail call fastcc void @merge_sort(ptr noundef %0, i32 noundef %5)
  %8 = getelementptr inbounds nuw i32, ptr %0, i32 %5
  %9 = sub nsw i32 %1, %5
  tail call fastcc void @merge_sort(ptr noundef %8, i32 noundef %9)
  br label %12

10:
  %11 = shl i32 %1, 2
  call void @llvm.memcpy.p0.p0.i32(ptr nonnull align 4 %0, ptr nonnull align 4 %7, i32 %11, i1 false)
  call void @llvm.stackrestore.p0(ptr %6)
  br label %38

12:
  %13 = phi i32 [ %5, %4 ], [ %31, %29 ]
  %14 = phi i32 [ 0, %4 ], [ %30, %29 ]
  %15 = phi i32 [ 0, %4 ], [ %36, %29 ]
  %16 = icmp eq i32 %13, %1
  br i1 %16, label %25, label %17

17:
  %18 = icmp slt i32 %14, %5
  br i1 %18, label %19, label %27

19:
  %20 = getelementptr inbounds i32, ptr %0, i32 %14
  %21 = load i32, ptr %20, align 4
  %22 = getelementptr inbounds i32, ptr %0, i32 %13
  %23 = load i32, ptr %22, align 4
  %24 = icmp sgt i32 %21, %23
  br i1 %24, label %27, label %25

25:
  %26 = add nsw i32 %14, 1
  br label %29

27:
  %28 = add nsw i32 %13, 1
  br label %29

29:
  %30 = phi i32 [ %26, %25 ], [ %14, %27 ]
  %31 = phi i32 [ %13, %25 ], [ %28, %27 ]
  %32 = phi i32 [ %14, %25 ], [ %13, %27 ]
  %33 = getelementptr inbounds i32, ptr %0, i32 %32
  %34 = load i32, ptr %33, align 4
  %35 = getelementptr inbounds nuw i32, ptr %7, i32 %15
  store i32 %34, ptr %35, align 4
  %36 = add nuw nsw i32 %15, 1
  %37 = icmp eq i32 %36, %1
  br i1 %37, label %10, label %12

38:
  ret void
}

define dso_local i32 @crowded(i32 noundef %0) local_unnamed_addr {
  %2 = mul i32 %0, 1664525
  %3 = add i32 %2, 1013904223
  %4 = tail call i32 @putchar(i32 noundef %3)
  %5 = mul i32 %3, 1664525
  %6 = add i32 %5, 1013904223
  %7 = tail call i32 @putchar(i32 noundef %6)
  %8 = mul i32 %6, 1664525
  %9 = add i32 %8, 1013904223
  %10 = tail call i32 @putchar(i32 noundef %9)
  %11 = mul i32 %9, 1664525
  %12 = add i32 %11, 1013904223
  %13 = tail call i32 @putchar(i32 noundef %12)
  %14 = mul i32 %12, 1664525
  %15 = add i32 %14, 1013904223
  %16 = tail call i32 @putchar(i32 noundef %15)
  %17 = mul i32 %15, 1664525
  %18 = add i32 %17, 1013904223
  %19 = tail call i32 @putchar(i32 noundef %18)
  %20 = mul i32 %18, 1664525
  %21 = add i32 %20, 1013904223
  %22 = tail call i32 @putchar(i32 noundef %21)
  %23 = mul i32 %21, 1664525
  %24 = add i32 %23, 1013904223
  %25 = tail call i32 @putchar(i32 noundef %24)
  %26 = mul i32 %24, 1664525
  %27 = add i32 %26, 1013904223
  %28 = tail call i32 @putchar(i32 noundef %27)
  %29 = mul i32 %27, 1664525
  %30 = add i32 %29, 1013904223
  %31 = tail call i32 @putchar(i32 noundef %30)
  %32 = mul i32 %30, 1664525
  %33 = add i32 %32, 1013904223
  %34 = tail call i32 @putchar(i32 noundef %33)
  %35 = mul i32 %33, 1664525
  %36 = add i32 %35, 1013904223
  %37 = tail call i32 @putchar(i32 noundef %36)
  %38 = mul i32 %36, 1664525
  %39 = add i32 %38, 1013904223
  %40 = tail call i32 @putchar(i32 noundef %39)
  %41 = mul i32 %39, 1664525
  %42 = add i32 %41, 1013904223
  %43 = tail call i32 @putchar(i32 noundef %42)
  %44 = mul i32 %42, 1664525
  %45 = add i32 %44, 1013904223
  %46 = tail call i32 @putchar(i32 noundef %45)
  %47 = mul i32 %45, 1664525
  %48 = add i32 %47, 1013904223
  %49 = tail call i32 @putchar(i32 noundef %48)
  %50 = mul i32 %48, 1664525
  %51 = add i32 %50, 1013904223
  %52 = tail call i32 @putchar(i32 noundef %51)
  %53 = mul i32 %51, 1664525
  %54 = add i32 %53, 1013904223
  %55 = tail call i32 @putchar(i32 noundef %54)
  %56 = mul i32 %54, 1664525
  %57 = add i32 %56, 1013904223
  %58 = tail call i32 @putchar(i32 noundef %57)
  %59 = mul i32 %57, 1664525
  %60 = add i32 %59, 1013904223
  %61 = tail call i32 @putchar(i32 noundef %60)
  %62 = mul i32 %60, 1664525
  %63 = add i32 %62, 1013904223
  %64 = tail call i32 @putchar(i32 noundef %63)
  %65 = mul i32 %63, 1664525
  %66 = add i32 %65, 1013904223
  %67 = tail call i32 @putchar(i32 noundef %66)
  %68 = mul i32 %66, 1664525
  %69 = add i32 %68, 1013904223
  %70 = tail call i32 @putchar(i32 noundef %69)
  %71 = mul i32 %69, 1664525
  %72 = add i32 %71, 1013904223
  %73 = tail call i32 @putchar(i32 noundef %72)
  %74 = mul i32 %72, %72
  %75 = add i32 %74, %3
  %76 = mul i32 %75, %75
  %77 = add i32 %76, %6
  %78 = mul i32 %77, %77
  %79 = add i32 %78, %9
  %80 = mul i32 %79, %79
  %81 = add i32 %80, %12
  %82 = mul i32 %81, %81
  %83 = add i32 %82, %15
  %84 = mul i32 %83, %83
  %85 = add i32 %84, %18
  %86 = mul i32 %85, %85
  %87 = add i32 %86, %21
  %88 = mul i32 %87, %87
  %89 = add i32 %88, %24
  %90 = mul i32 %89, %89
  %91 = add i32 %90, %27
  %92 = mul i32 %91, %91
  %93 = add i32 %92, %30
  %94 = mul i32 %93, %93
  %95 = add i32 %94, %33
  %96 = mul i32 %95, %95
  %97 = add i32 %96, %36
  %98 = mul i32 %97, %97
  %99 = add i32 %98, %39
  %100 = mul i32 %99, %99
  %101 = add i32 %100, %42
  %102 = mul i32 %101, %101
  %103 = add i32 %102, %45
  %104 = mul i32 %103, %103
  %105 = add i32 %104, %48
  %106 = mul i32 %105, %105
  %107 = add i32 %106, %51
  %108 = mul i32 %107, %107
  %109 = add i32 %108, %54
  %110 = mul i32 %109, %109
  %111 = add i32 %110, %57
  %112 = mul i32 %111, %111
  %113 = add i32 %112, %60
  %114 = mul i32 %113, %113
  %115 = add i32 %114, %63
  %116 = mul i32 %115, %115
  %117 = add i32 %116, %66
  %118 = mul i32 %117, %117
  %119 = add i32 %118, %69
  %120 = mul i32 %119, %119
  %121 = add i32 %120, %72
  ret i32 %121
}

declare dso_local noundef i32 @putchar(i32 noundef) local_unnamed_addr

declare ptr @llvm.stacksave.p0()

declare void @llvm.memcpy.p0.p0.i32(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i32, i1 immarg)

declare void @llvm.stackrestore.p0(ptr)

