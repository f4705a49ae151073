//! Symbols, data and attributes.

use crate::*;

fn pieces<'m>(module: &'m Module<'_>, name: &str) -> &'m [Piece] {
    match &module[id(module, name)].kind {
        SymbolKind::Variable(Variable { initializer: Some(data), .. }) => &data.pieces,
        other => panic!("{other:?}"),
    }
}

/// The bytes of a big-endian variable, in hex.
fn hex(constant: &str) -> String {
    let text = format!("target datalayout = \"E-p:32:32-f80:16\" @g = global {constant}");
    let piece = |piece: &Piece| match piece {
        Piece::Bytes(bytes) => bytes.iter().map(|byte| format!("{byte:02x}")).collect(),
        Piece::Zeros(count) => "00".repeat(*count as usize),
        Piece::Relocation(relocation) => panic!("{relocation:?}"),
    };
    pieces(&parse(&text), "g").iter().map(piece).collect()
}

#[test]
fn literals_have_their_bits() {
    for (constant, bytes) in [
        ("i16 -2", "fffe"),
        ("i8 257", "01"),
        ("i24 u0x10203", "01020300"),
        ("i16 s0x05", "fffd"),
        ("i96 18446744073709551617", "000000010000000000000001"),
        ("i65 -1", "01ffffffffffffffff000000"),
        ("half 1.5", "3e00"),
        ("half 0xH7C01", "7c01"),
        ("bfloat 0xR3F80", "3f80"),
        ("float -1.250000e+00", "bfa00000"),
        ("float 0x36A0000000000000", "00000001"),
        ("float 0x7FF0000020000000", "7f800001"),
        ("float 0xFFF8000000000000", "ffc00000"),
        ("double -0.0", "8000000000000000"),
        ("x86_fp80 0xK4000C90FDAA22168C235", "4000c90fdaa22168c235"),
        ("fp128 0xL00000000000000013FFF000000000000", "3fff0000000000000000000000000001"),
        ("{ i8, i32, i8 } { i8 1, i32 undef, i8 2 }", "010000000000000002000000"),
        ("<3 x i16> splat (i16 258)", "0102010201020000"),
        ("<2 x i4> <i4 1, i4 2>", "12"),
        ("i32 ptrtoint (ptr getelementptr (i16, ptr null, i8 -3) to i32)", "fffffffa"),
        (
            "i32 sub (i32 ptrtoint (ptr getelementptr (i8, ptr @g, i8 3) to i32), i32 ptrtoint (ptr @g to i32))",
            "00000003",
        ),
    ] {
        assert_eq!(hex(constant), bytes, "{constant}");
    }
}

#[test]
fn initializers_are_flattened() {
    let module = parse(EVERYTHING);
    let address = |name| Address::Symbol(id(&module, name));
    let relocation = |offset, size, target, minus, addend| {
        Piece::Relocation(Relocation {
            offset,
            size,
            target,
            minus,
            addend,
            cast_to: None,
            is_local_equivalent: false,
        })
    };
    let head = [&[1][..], &[0; 15], &1f64.to_le_bytes()].concat();
    let pointer = relocation(24, 8, address("record"), None, 32 + 1 + 10);
    assert_eq!(pieces(&module, "record"), [Piece::Bytes(head), pointer]);
    assert_eq!(pieces(&module, "0"), [Piece::Bytes(b"a\\}\0".to_vec())]);
    assert_eq!(
        pieces(&module, "relative"),
        [relocation(0, 4, address("0"), Some(address("relative")), 0)]
    );
    let label = relocation(0, 8, Address::Block(BlockAddressId(0)), None, 0);
    assert_eq!(pieces(&module, "labels"), [label, Piece::Bytes(5u64.to_le_bytes().to_vec())]);
    assert_eq!(pieces(&module, "huge"), [Piece::Zeros(1_000_000_000)]);
    assert_eq!(pieces(&module, "bits"), [Piece::Bytes(vec![5, 2])]);
}

#[test]
fn symbols_keep_their_properties() {
    let module = parse(EVERYTHING);
    let [record, numbered, named, odd, ..] = &module.symbols[..] else { panic!() };
    assert_eq!((record.size, record.align.bytes(), record.dso_local), (32, 32, true));
    assert!(numbered.numbered && !named.numbered && numbered.name == named.name);
    assert_eq!(
        (numbered.section.as_deref(), numbered.comdat),
        (Some(&b"text{"[..]), Some(ComdatId(0)))
    );
    assert_eq!((named.linkage, named.visibility), (Linkage::Weak, Visibility::Hidden));
    assert_eq!((named.tls, named.align.bytes()), (Some(TlsModel::InitialExec), 2));
    assert_eq!(
        (&*odd.name, odd.address_space, odd.is_definition()),
        (&b"odd \"name\xFF"[..], 1, false)
    );
    let far =
        Alias { target: id(&module, "record"), addend: 3, is_function: false, is_indirect: false };
    assert!(matches!(module[id(&module, "far")].kind, SymbolKind::Alias(alias) if alias == far));
    assert_eq!(
        module.constructors,
        [Structor { priority: 7, function: id(&module, "memory"), key: None }]
    );
    assert!(module.symbols.iter().all(|symbol| *symbol.name != *b"llvm.used"));
    assert_eq!(module.int_flag("PIC Level"), Some(2));
    assert_eq!(module.layout.pointer_bits(1), 32);
}

#[test]
fn headers_resolve_their_attributes() {
    let module = parse(EVERYTHING);
    let header = |name| module[id(&module, name)].function().unwrap();
    let attrs = &module[header("control").attrs];
    assert_eq!(
        (attrs.flags, attrs.stack_align),
        (FnFlags::COLD | FnFlags::UWTABLE, Align::from_bytes(16))
    );
    assert_eq!((attrs.get("target-cpu"), attrs.get("no-jump-tables")), (Some("big"), Some("")));
    assert_eq!(header("control").signature.conv, CallConv::FAST);
    assert_eq!(header("llvm.memcpy.p0.p0.i64").intrinsic.as_deref(), Some("memcpy"));

    let module = parse(
        "declare some_kernel void @a() cold #7 declare cc 10 x86_fp80 @b() declare x86_fp80 @c()",
    );
    let convs =
        module.symbols.iter().map(|symbol| symbol.function().unwrap().signature.conv.name());
    assert_eq!(convs.collect::<Vec<_>>(), ["some_kernel", "cc10", "ccc"]);
    assert_eq!(module[module.symbols[0].function().unwrap().attrs].flags, FnFlags::COLD);
}

#[test]
fn the_triple_is_found_alone() {
    assert_eq!(text::peek_triple(EVERYTHING.as_bytes()).as_deref(), Some("some-machine"));
    assert_eq!(
        text::peek_triple(b"; target triple = \"no\"\n@g = global i8 0 target triple=\"yes\"")
            .as_deref(),
        Some("yes")
    );
    assert_eq!(text::peek_triple(TYPED_POINTERS.as_bytes()), None);
}

#[test]
fn threads_share_a_module() {
    let module = parse(EVERYTHING);
    let lengths = std::thread::scope(|scope| {
        let module = &module;
        let threads = ["control", "values"].map(|name| scope.spawn(move || body(module, name)));
        threads.map(|thread| thread.join().unwrap().insts.len())
    });
    assert_eq!(lengths, [11, 13]);
}
