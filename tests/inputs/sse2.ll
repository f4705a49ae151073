; TARGETS: x86_64

define dso_local void @ours(ptr noundef writeonly captures(none) initializes((0, 400)) %0, <2 x i64> noundef %1, <2 x i64> noundef %2, i32 noundef %3) local_unnamed_addr {
  %5 = alloca <2 x i64>, align 16
  call void @llvm.lifetime.start.p0(ptr nonnull %5)
  %6 = insertelement <4 x i32> <i32 poison, i32 0, i32 0, i32 0>, i32 %3, i64 0
  store <4 x i32> %6, ptr %5, align 16
  %7 = bitcast <2 x i64> %1 to <16 x i8>
  %8 = bitcast <2 x i64> %2 to <16 x i8>
  %9 = tail call <16 x i8> @llvm.x86.sse2.pavg.b(<16 x i8> %7, <16 x i8> %8)
  %10 = getelementptr inbounds nuw i8, ptr %0, i64 16
  store <16 x i8> %9, ptr %0, align 16
  %11 = bitcast <2 x i64> %1 to <8 x i16>
  %12 = bitcast <2 x i64> %2 to <8 x i16>
  %13 = tail call <8 x i16> @llvm.x86.sse2.pavg.w(<8 x i16> %11, <8 x i16> %12)
  %14 = getelementptr inbounds nuw i8, ptr %0, i64 32
  store <8 x i16> %13, ptr %10, align 16
  %15 = tail call <8 x i16> @llvm.x86.sse2.pmulh.w(<8 x i16> %11, <8 x i16> %12)
  %16 = getelementptr inbounds nuw i8, ptr %0, i64 48
  store <8 x i16> %15, ptr %14, align 16
  %17 = tail call <8 x i16> @llvm.x86.sse2.pmulhu.w(<8 x i16> %11, <8 x i16> %12)
  %18 = getelementptr inbounds nuw i8, ptr %0, i64 64
  store <8 x i16> %17, ptr %16, align 16
  %19 = tail call <4 x i32> @llvm.x86.sse2.pmadd.wd(<8 x i16> %11, <8 x i16> %12)
  %20 = getelementptr inbounds nuw i8, ptr %0, i64 80
  store <4 x i32> %19, ptr %18, align 16
  %21 = tail call <2 x i64> @llvm.x86.sse2.psad.bw(<16 x i8> %7, <16 x i8> %8)
  %22 = getelementptr inbounds nuw i8, ptr %0, i64 96
  store <2 x i64> %21, ptr %20, align 16
  %23 = tail call <16 x i8> @llvm.x86.sse2.packsswb.128(<8 x i16> %11, <8 x i16> %12)
  %24 = getelementptr inbounds nuw i8, ptr %0, i64 112
  store <16 x i8> %23, ptr %22, align 16
  %25 = tail call <16 x i8> @llvm.x86.sse2.packuswb.128(<8 x i16> %11, <8 x i16> %12)
  %26 = getelementptr inbounds nuw i8, ptr %0, i64 128
  store <16 x i8> %25, ptr %24, align 16
  %27 = bitcast <2 x i64> %1 to <4 x i32>
  %28 = bitcast <2 x i64> %2 to <4 x i32>
  %29 = tail call <8 x i16> @llvm.x86.sse2.packssdw.128(<4 x i32> %27, <4 x i32> %28)
  %30 = getelementptr inbounds nuw i8, ptr %0, i64 144
  store <8 x i16> %29, ptr %26, align 16
  %31 = load volatile <2 x i64>, ptr %5, align 16
  %32 = bitcast <2 x i64> %31 to <8 x i16>
  %33 = tail call <8 x i16> @llvm.x86.sse2.psll.w(<8 x i16> %11, <8 x i16> %32)
  %34 = getelementptr inbounds nuw i8, ptr %0, i64 160
  store <8 x i16> %33, ptr %30, align 16
  %35 = tail call <8 x i16> @llvm.x86.sse2.pslli.w(<8 x i16> %11, i32 %3)
  %36 = getelementptr inbounds nuw i8, ptr %0, i64 176
  store <8 x i16> %35, ptr %34, align 16
  %37 = load volatile <2 x i64>, ptr %5, align 16
  %38 = bitcast <2 x i64> %37 to <4 x i32>
  %39 = tail call <4 x i32> @llvm.x86.sse2.psll.d(<4 x i32> %27, <4 x i32> %38)
  %40 = getelementptr inbounds nuw i8, ptr %0, i64 192
  store <4 x i32> %39, ptr %36, align 16
  %41 = tail call <4 x i32> @llvm.x86.sse2.pslli.d(<4 x i32> %27, i32 %3)
  %42 = getelementptr inbounds nuw i8, ptr %0, i64 208
  store <4 x i32> %41, ptr %40, align 16
  %43 = load volatile <2 x i64>, ptr %5, align 16
  %44 = tail call <2 x i64> @llvm.x86.sse2.psll.q(<2 x i64> %1, <2 x i64> %43)
  %45 = getelementptr inbounds nuw i8, ptr %0, i64 224
  store <2 x i64> %44, ptr %42, align 16
  %46 = tail call <2 x i64> @llvm.x86.sse2.pslli.q(<2 x i64> %1, i32 %3)
  %47 = getelementptr inbounds nuw i8, ptr %0, i64 240
  store <2 x i64> %46, ptr %45, align 16
  %48 = load volatile <2 x i64>, ptr %5, align 16
  %49 = bitcast <2 x i64> %48 to <8 x i16>
  %50 = tail call <8 x i16> @llvm.x86.sse2.psrl.w(<8 x i16> %11, <8 x i16> %49)
  %51 = getelementptr inbounds nuw i8, ptr %0, i64 256
  store <8 x i16> %50, ptr %47, align 16
  %52 = tail call <8 x i16> @llvm.x86.sse2.psrli.w(<8 x i16> %11, i32 %3)
  %53 = getelementptr inbounds nuw i8, ptr %0, i64 272
  store <8 x i16> %52, ptr %51, align 16
  %54 = load volatile <2 x i64>, ptr %5, align 16
  %55 = bitcast <2 x i64> %54 to <4 x i32>
  %56 = tail call <4 x i32> @llvm.x86.sse2.psrl.d(<4 x i32> %27, <4 x i32> %55)
  %57 = getelementptr inbounds nuw i8, ptr %0, i64 288
  store <4 x i32> %56, ptr %53, align 16
  %58 = tail call <4 x i32> @llvm.x86.sse2.psrli.d(<4 x i32> %27, i32 %3)
  %59 = getelementptr inbounds nuw i8, ptr %0, i64 304
  store <4 x i32> %58, ptr %57, align 16
  %60 = load volatile <2 x i64>, ptr %5, align 16
  %61 = tail call <2 x i64> @llvm.x86.sse2.psrl.q(<2 x i64> %1, <2 x i64> %60)
  %62 = getelementptr inbounds nuw i8, ptr %0, i64 320
  store <2 x i64> %61, ptr %59, align 16
  %63 = tail call <2 x i64> @llvm.x86.sse2.psrli.q(<2 x i64> %1, i32 %3)
  %64 = getelementptr inbounds nuw i8, ptr %0, i64 336
  store <2 x i64> %63, ptr %62, align 16
  %65 = load volatile <2 x i64>, ptr %5, align 16
  %66 = bitcast <2 x i64> %65 to <8 x i16>
  %67 = tail call <8 x i16> @llvm.x86.sse2.psra.w(<8 x i16> %11, <8 x i16> %66)
  %68 = getelementptr inbounds nuw i8, ptr %0, i64 352
  store <8 x i16> %67, ptr %64, align 16
  %69 = tail call <8 x i16> @llvm.x86.sse2.psrai.w(<8 x i16> %11, i32 %3)
  %70 = getelementptr inbounds nuw i8, ptr %0, i64 368
  store <8 x i16> %69, ptr %68, align 16
  %71 = load volatile <2 x i64>, ptr %5, align 16
  %72 = bitcast <2 x i64> %71 to <4 x i32>
  %73 = tail call <4 x i32> @llvm.x86.sse2.psra.d(<4 x i32> %27, <4 x i32> %72)
  %74 = getelementptr inbounds nuw i8, ptr %0, i64 384
  store <4 x i32> %73, ptr %70, align 16
  %75 = tail call <4 x i32> @llvm.x86.sse2.psrai.d(<4 x i32> %27, i32 %3)
  store <4 x i32> %75, ptr %74, align 16
  call void @llvm.lifetime.end.p0(ptr nonnull %5)
  ret void
}

declare void @llvm.lifetime.start.p0(ptr captures(none))

declare void @llvm.lifetime.end.p0(ptr captures(none))

declare <16 x i8> @llvm.x86.sse2.pavg.b(<16 x i8>, <16 x i8>)

declare <8 x i16> @llvm.x86.sse2.pavg.w(<8 x i16>, <8 x i16>)

declare <8 x i16> @llvm.x86.sse2.pmulh.w(<8 x i16>, <8 x i16>)

declare <8 x i16> @llvm.x86.sse2.pmulhu.w(<8 x i16>, <8 x i16>)

declare <4 x i32> @llvm.x86.sse2.pmadd.wd(<8 x i16>, <8 x i16>)

declare <2 x i64> @llvm.x86.sse2.psad.bw(<16 x i8>, <16 x i8>)

declare <16 x i8> @llvm.x86.sse2.packsswb.128(<8 x i16>, <8 x i16>)

declare <16 x i8> @llvm.x86.sse2.packuswb.128(<8 x i16>, <8 x i16>)

declare <8 x i16> @llvm.x86.sse2.packssdw.128(<4 x i32>, <4 x i32>)

declare <8 x i16> @llvm.x86.sse2.psll.w(<8 x i16>, <8 x i16>)

declare <8 x i16> @llvm.x86.sse2.pslli.w(<8 x i16>, i32)

declare <4 x i32> @llvm.x86.sse2.psll.d(<4 x i32>, <4 x i32>)

declare <4 x i32> @llvm.x86.sse2.pslli.d(<4 x i32>, i32)

declare <2 x i64> @llvm.x86.sse2.psll.q(<2 x i64>, <2 x i64>)

declare <2 x i64> @llvm.x86.sse2.pslli.q(<2 x i64>, i32)

declare <8 x i16> @llvm.x86.sse2.psrl.w(<8 x i16>, <8 x i16>)

declare <8 x i16> @llvm.x86.sse2.psrli.w(<8 x i16>, i32)

declare <4 x i32> @llvm.x86.sse2.psrl.d(<4 x i32>, <4 x i32>)

declare <4 x i32> @llvm.x86.sse2.psrli.d(<4 x i32>, i32)

declare <2 x i64> @llvm.x86.sse2.psrl.q(<2 x i64>, <2 x i64>)

declare <2 x i64> @llvm.x86.sse2.psrli.q(<2 x i64>, i32)

declare <8 x i16> @llvm.x86.sse2.psra.w(<8 x i16>, <8 x i16>)

declare <8 x i16> @llvm.x86.sse2.psrai.w(<8 x i16>, i32)

declare <4 x i32> @llvm.x86.sse2.psra.d(<4 x i32>, <4 x i32>)

declare <4 x i32> @llvm.x86.sse2.psrai.d(<4 x i32>, i32)

