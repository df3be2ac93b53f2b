; Opaque pointers, debug records and newer attributes, as LLVM 22 reads them.
%Pair = type { i64, ptr }

@table = constant [2 x ptr] [ptr blockaddress(@jump, %left), ptr blockaddress(@jump, %right)]
@bytes = private constant <{ [2 x i8], ptr }> <{ [2 x i8] c"ok", ptr getelementptr inbounds nuw (i8, ptr @table, i64 8) }>
@shared = addrspace(3) global i32 poison, align 4

define void @make(ptr dead_on_unwind noalias writable sret(%Pair) align 8 captures(none) initializes((0, 8)) %out,
                  i32 range(i32 0, 100) %n) unnamed_addr #0 !dbg !3 {
start:
    #dbg_value(i32 %n, !5, !DIExpression(DW_OP_plus_uconst, 1, DW_OP_stack_value), !6)
  %wide = zext nneg i32 %n to i64, !dbg !6
  %odd = or disjoint i64 %wide, 256
    #dbg_value(!DIArgList(i32 %n, i32 1), !5, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus), !6)
  %small = icmp samesign ult i64 %odd, 300
  call void @llvm.assume(i1 true) [ "align"(ptr %out, i64 8) ]
  br i1 %small, label %"store it", label %end, !prof !7

"store it":
  store atomic i64 %odd, ptr %out release, align 8
  br label %end

end:
  ret void
}

define internal fastcc noundef i32 @jump(i64 %i) {
  %place = getelementptr inbounds nuw ptr, ptr @table, i64 %i
  %to = load ptr, ptr %place, align 8, !nonnull !{}
  indirectbr ptr %to, [label %left, label %right]
left:
  callbr void asm "", "!i"() to label %right [label %out]
right:
  %old = atomicrmw umax ptr addrspace(3) @shared, i32 7 monotonic
  ret i32 %old
out:
  unreachable
}

define <vscale x 4 x float> @negate(<vscale x 4 x float> nofpclass(nan inf) %v) vscale_range(1, 16) {
  %sum = fadd nnan contract <vscale x 4 x float> %v, splat (float 1.0)
  %negated = fneg <vscale x 4 x float> %sum
  %frozen = freeze <vscale x 4 x float> %negated
  ret <vscale x 4 x float> %frozen
}

define void @guard(ptr %action) personality ptr @__CxxFrameHandler3 {
  invoke void %action() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %pad = catchpad within %switch [ptr null, i32 64, ptr null]
  call void %action() [ "funclet"(token %pad) ]
  catchret from %pad to label %done
done:
  ret void
}

declare i32 @__CxxFrameHandler3(...)
declare void @llvm.assume(i1 noundef)

attributes #0 = { mustprogress nounwind memory(argmem: readwrite, inaccessiblemem: write) uwtable(sync) }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_Rust, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "pair.rs", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "make", file: !1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
!4 = !DIBasicType(name: "u32", size: 32, encoding: DW_ATE_unsigned)
!5 = !DILocalVariable(name: "n", arg: 2, scope: !3, type: !4)
!6 = !DILocation(line: 2, column: 5, scope: !3)
!7 = !{!"branch_weights", i32 2000, i32 1}
