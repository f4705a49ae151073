; IR in the style of clang 14 with -g.
%struct.node = type { %struct.node*, void (%struct.node)*, [2 x %struct.node]*, i8 addrspace(1)* }

@text = private constant [3 x i8] c"%d\00", align 1, !dbg !0
@head = global i8* bitcast (void (%struct.node)** getelementptr (%struct.node, %struct.node* null, i32 0, i32 1) to i8*)
@other = alias i32 (i32)* (i8**), i32 (i32)* (i8**)* @f

declare !dbg !0 i32 @printf(i8* nocapture, ...)
declare void @llvm.dbg.value(metadata, metadata, metadata)

define i32 (i32)* @f(i8** %0) !dbg !0 {
  call void @llvm.dbg.value(metadata i8** %0, metadata !0, metadata !DIExpression(DW_OP_deref)), !dbg !0
    #dbg_value(i8** %0, !0, !DIExpression(), !0)
  %2 = call i32 (i8*, ...) @printf(i8* getelementptr inbounds ([3 x i8], [3 x i8]* @text, i64 0, i64 1))
  call void bitcast (i32 (i8*, ...)* @printf to void ()*)()
  %3 = bitcast i8** %0 to i32 (i32)*
  ret i32 (i32)* %3
}

!gpu.annotations = !{!1}
!1 = !{i32 (i32)* (i8**)* @f, !"kernel", i32 1}
!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, producer: "define (", attributes: 1)

^0 = module: (path: "", hash: (0, 0, 0, 0, 0))
^1 = blockcount: 1
