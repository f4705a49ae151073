//! What instructions are read as.

use crate::*;

#[test]
fn control_flow() {
    let module = parse(EVERYTHING);
    let f = body(&module, "control");
    let [entry, join, left, right, cold, dead] = [0, 1, 2, 3, 4, 5].map(BlockId);
    let Op::Switch { default, default_weight: 5, cases, .. } = f.terminator(entry).op else {
        panic!()
    };
    let cases: Vec<_> =
        f[cases].iter().map(|c| (f.int(c.value).unwrap(), c.target, c.weight)).collect();
    assert_eq!(
        (default, &cases[..]),
        (left, &[(1, join, 6), (0xFFFF_FFFF, join, 7), (3, right, u32::MAX)][..])
    );
    assert!(
        matches!(f.terminator(join).op, Op::CondBr { weights: [1, 2000], if_true, .. } if if_true == cold)
    );

    let [Inst { op: Op::Phi { incoming }, .. }] = *f.phis(join) else { panic!() };
    let [first, second, third] = f[incoming] else { panic!() };
    assert_eq!([first.block, second.block, third.block], [entry, left, right]);
    assert_eq!((f.int(first.value), second.value), (Some(7), Value(0)));
    assert_eq!(third.value, f.block_insts(right)[0].result);
    assert_eq!(f.block_insts(right)[0].flags, Flags::NSW | Flags::NUW);
    assert_eq!((f.cfg.successors(left), f.cfg.phi_slots(left)), (&[join, right][..], &[1, 2][..]));
    assert!(!f.cfg.is_reachable(dead));

    assert_eq!([f[left].address, f[right].address], [0, 1].map(|id| Some(BlockAddressId(id))));
    let Op::IndirectBr { address, .. } = f.terminator(left).op else { panic!() };
    assert_eq!(f.constant(address), Some(Constant::BlockAddress(BlockAddressId(1))));
}

#[test]
fn memory_and_calls() {
    let module = parse(EVERYTHING);
    let f = body(&module, "memory");
    let Op::Gep { base: Value(0), offset: -3, indices } = f.insts[0].op else { panic!() };
    assert_eq!(f[indices], [GepIndex { value: Value(1), scale: 32 }]);
    assert!(matches!(f.insts[1].op, Op::Gep { offset: 16, .. }));
    assert_eq!(f.insts[1].ty, Type::vector(Type::PTR, 2));
    assert!(matches!(
        f.insts[2].op,
        Op::Alloca {
            size: 12,
            count: Value(1),
            arrays: isel_ir::LongestArrays { any: 8, chars: 8 },
            ..
        }
    ));
    let Op::Load { access, .. } = f.insts[3].op else { panic!() };
    let ordering = Some(Ordering::Acquire);
    assert_eq!(
        access,
        Access { align: Align { log2: 4 }, volatile: true, ordering, single_thread: true }
    );
    let Op::Store { value, address, access } = f.insts[4].op else { panic!() };
    let Some(Constant::WideInt(words)) = f.constant(value) else { panic!() };
    assert_eq!((&f[words], access.align.bytes()), (&[u64::MAX - 1, u64::MAX][..], 16));
    assert_eq!(
        f.constant(address),
        Some(Constant::Symbol { symbol: id(&module, "record"), offset: 12 })
    );
    assert_eq!(module.types_in(&f).name(f.insts[5].ty), "{ i64, i1 }");

    let call = f.calls[0];
    assert_eq!((call.fixed_args, call.flags), (Some(2), FnFlags::RETURNS_TWICE));
    assert_eq!(
        (call.result_attrs.flags, f[call.args][0].attrs.flags),
        (ParamFlags::ZEROEXT, ParamFlags::SIGNEXT)
    );
    let byval = f[call.args][1].attrs;
    assert_eq!((byval.byval_size, byval.align), (32, Align::from_bytes(8)));
    let Some(Constant::Expr(length)) = f.constant(f[f.calls[1].args][2].value) else { panic!() };
    assert!(matches!(f[length].op, Op::Cast { op: CastOp::PtrToInt, .. }));
    assert_eq!(f.constant(f[f.calls[3].args][0].value), Some(Constant::Metadata(None)));
    assert_eq!((f.calls[4].callee, &*f.asms[0].constraints), (Callee::Asm(AsmId(0)), "~{memory}"));
}

#[test]
fn aggregates_and_vectors() {
    let module = parse(EVERYTHING);
    let f = body(&module, "values");
    assert!(matches!(f.insts[0].op, Op::InsertValue { first_leaf: 4, .. }));
    assert!(matches!(f.insts[1].op, Op::ExtractValue { first_leaf: 3, .. }));
    let mut offsets = Vec::new();
    module.types_in(&f).for_each_leaf(f.insts[0].ty, 0, &mut |_, offset| offsets.push(offset));
    assert_eq!(offsets, [0, 4, 8, 12, 16]);
    let Op::ShuffleVector { mask, .. } = f.insts[2].op else { panic!() };
    assert_eq!((&f[mask], f.insts[2].ty), (&[7, -1, 0][..], Type::vector(Type::FLOAT, 3)));
    assert_eq!((f.insts[6].ty, f.insts[6].flags), (Type::vector(Type::I1, 4), Flags::NNAN));
}

#[test]
fn typed_pointers_and_debug_information() {
    let module = parse(TYPED_POINTERS);
    let f = body(&module, "f");
    let [Annotation { symbol, key, value, .. }] = &module.annotations[..] else { panic!() };
    assert_eq!((*symbol, &**key, *value), (f.symbol, "kernel", 1));
    assert_eq!(
        f.insts.iter().map(|inst| inst.ty).collect::<Vec<_>>(),
        [Type::I32, Type::VOID, Type::PTR, Type::VOID]
    );
    assert!(f.calls.iter().all(|call| call.callee == Callee::Direct(id(&module, "printf"))));
    let text = Constant::Symbol { symbol: id(&module, "text"), offset: 1 };
    assert_eq!(f.constant(f[f.calls[0].args][0].value), Some(text));
}

#[test]
fn the_way_a_file_is_saved_does_not_matter() {
    let summary = |text: &[u8]| {
        let mut ops = Vec::new();
        read_all(text, |_, f| {
            ops.extend(f.insts.iter().map(|inst| (inst.op, inst.ty, inst.flags)))
        })
        .unwrap();
        ops
    };
    let plain = summary(EVERYTHING.as_bytes());
    let saved = format!("\u{FEFF}{}", EVERYTHING.replace('\n', "\r\n").replace("  ", "\t"));
    assert_eq!(summary(saved.trim_end().as_bytes()), plain);
    assert_eq!(summary(&[b"; caf\xE9 \"\n", EVERYTHING.as_bytes()].concat()), plain);
    assert_eq!(summary(EVERYTHING.replace(", ", " ; \" }\n,\n").as_bytes()), plain);
    assert_eq!(summary(EVERYTHING.replace(", ", ",").replace(" = ", "=").as_bytes()), plain);
}
