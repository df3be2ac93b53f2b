; Typed pointers, numbered values and debug intrinsics, as LLVM 14 reads them.
source_filename = "queue.c"
target datalayout = "e-m:e-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.node = type { i32, %struct.node*, [4 x i8] }
%"class.std::error" = type <{ i8*, i16 }>
%handle = type opaque

$larger = comdat any

@head = dso_local global %struct.node* null, align 8
@format = private unnamed_addr constant [4 x i8] c"%d\0A\00", align 1
@first = internal global %struct.node { i32 1, %struct.node* @first, [4 x i8] zeroinitializer }, section ".data.first"
@counter = thread_local(initialexec) global i64 0
@error_type = external constant i8*
@length = alias i32 (%struct.node*), i32 (%struct.node*)* @sum

define dso_local i32 @sum(%struct.node* nocapture noundef readonly %0) #0 !dbg !4 {
  call void @llvm.dbg.value(metadata %struct.node* %0, metadata !7, metadata !DIExpression()), !dbg !8
  br label %2

2:
  %3 = phi %struct.node* [ %0, %1 ], [ %11, %6 ]
  %4 = phi i32 [ 0, %1 ], [ %9, %6 ]
  %5 = icmp eq %struct.node* %3, null, !dbg !8
  br i1 %5, label %12, label %6

6:
  %7 = getelementptr inbounds %struct.node, %struct.node* %3, i64 0, i32 0
  %8 = load i32, i32* %7, align 8
  %9 = add nsw i32 %4, %8
  %10 = getelementptr inbounds %struct.node, %struct.node* %3, i64 0, i32 1
  %11 = load %struct.node*, %struct.node** %10, align 8
  br label %2, !llvm.loop !9

12:
  ret i32 %4, !dbg !8
}

define linkonce_odr hidden <2 x double> @larger(<2 x double> %a, double %b) comdat {
  %one = insertelement <2 x double> poison, double %b, i32 0
  %both = shufflevector <2 x double> %one, <2 x double> undef, <2 x i32> zeroinitializer
  %scaled = fmul fast <2 x double> %both, <double 1.5e+00, double 0x3FB999999999999A>
  %less = fcmp olt <2 x double> %a, %scaled
  %result = select <2 x i1> %less, <2 x double> %scaled, <2 x double> %a
  ret <2 x double> %result
}

define void @report(i8 zeroext %kind) personality i32 (...)* @__gxx_personality_v0 {
entry:
  %slot = alloca i32, align 4
  %wide = zext i8 %kind to i32
  store volatile i32 %wide, i32* %slot
  switch i32 %wide, label %done [
    i32 0, label %print
    i32 1, label %count
  ]
print:
  %n = invoke i32 (i8*, ...) @printf(i8* getelementptr inbounds ([4 x i8], [4 x i8]* @format, i64 0, i64 0), i32 %wide)
          to label %done unwind label %failed
count:
  %old = atomicrmw add i64* @counter, i64 1 seq_cst, align 8
  %pair = cmpxchg weak i64* @counter, i64 %old, i64 0 acq_rel monotonic
  %won = extractvalue { i64, i1 } %pair, 1
  fence syncscope("singlethread") release
  tail call void asm sideeffect "pause", "~{memory}"() nounwind
  br i1 %won, label %done, label %count
failed:
  %caught = landingpad { i8*, i32 } cleanup catch i8* bitcast (i8** @error_type to i8*)
  resume { i8*, i32 } %caught
done:
  ret void
}

declare i32 @printf(i8* noundef, ...)
declare i32 @__gxx_personality_v0(...)
declare void @llvm.dbg.value(metadata, metadata, metadata)

attributes #0 = { nofree nounwind readonly uwtable "frame-pointer"="none" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, isOptimized: true, emissionKind: FullDebug)
!1 = !DIFile(filename: "queue.c", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!4 = distinct !DISubprogram(name: "sum", file: !1, line: 3, type: !5, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!5 = !DISubroutineType(types: !{!3, !6})
!6 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64)
!7 = !DILocalVariable(name: "list", arg: 1, scope: !4, file: !1, line: 3, type: !6)
!8 = !DILocation(line: 4, column: 7, scope: !4)
!9 = distinct !{!9, !{!"llvm.loop.mustprogress"}}
