//! Bad input gets a located error, and never a panic.

use crate::*;

fn error(text: &[u8]) -> Option<Error> {
    read_all(text, |_, _| {}).err()
}

#[test]
fn messages_and_places() {
    let cases = include_str!("errors.txt").split("\n\n").skip(1);
    let wrong = cases.filter_map(|case| {
        let (source, message) = case.trim_end().split_once('\n').unwrap();
        let source = match source.strip_prefix('>') {
            Some(body) => format!("define void @f(i32 %a, ptr %p, i1 %c) {{{body}\nret void }}"),
            None => source.into(),
        };
        let expected = Error::new(source.find('§').unwrap() as u32, message);
        let found = error(source.replace('§', "").as_bytes());
        (found.as_ref() != Some(&expected)).then(|| format!("{source}\n{expected:?}\n{found:?}\n"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn lines_and_columns() {
    let place = |text: &[u8]| text::line_column(text, error(text).unwrap().location);
    assert_eq!(place(b"\xEF\xBB\xBF oops"), (1, 2));
    assert_eq!(place(b"; one\r\n\r\n@g = oops"), (3, 6));
}

#[test]
fn the_start_of_bitcode_is_not_enough() {
    let error = isel_ir::read(b"BC\xC0\xDE\x35\x14", &Default::default()).err().unwrap();
    assert!(error.message.contains("bitcode"), "{error}");
}

#[test]
fn nesting_is_limited() {
    let nest = |open: &str, middle: &str, close: &str, n| {
        format!("{}{middle}{}", open.repeat(n), close.repeat(n))
    };
    let chain =
        |n: usize| (0..n).map(|i| format!("%{i} = type {{ %{} }}\n", i + 1)).collect::<Vec<_>>();
    for (depth, is_refused) in [(limits::MAX_NESTING as usize - 1, false), (20_000, true)] {
        let last = format!("%{depth} = type {{}}\n");
        for text in [
            format!("@g = external global {}", nest("[1 x ", "i8", "]", depth)),
            format!("@g = global i8 {}", nest("add (i8 ", "1", ", i8 1)", depth)),
            chain(depth).concat() + &last,
            last.clone() + &chain(depth).into_iter().rev().collect::<String>(),
        ] {
            let message = error(text.as_bytes()).map(|error| error.message.clone());
            let refusal =
                message.as_ref().map(|text| text.ends_with("deeper than the limit of 128"));
            assert_eq!(refusal, is_refused.then_some(true), "{message:?}");
        }
    }
}

/// What a code generator relies on: every id is in range, and every definition is real.
fn walk(module: &Module<'_>, function: &Function) {
    for inst in function.insts.iter().chain(&function.exprs) {
        assert!(inst.ty == Type::VOID || function.type_of(inst.result) == inst.ty);
        function.for_each_target(&inst.op, |target| assert!(!function[target].insts.is_empty()));
        function.for_each_operand(&inst.op, |value| match function[value].def {
            Def::Arg(index) => assert_eq!(index, value.0),
            Def::Inst { inst, .. } => assert_eq!(function[inst].result, value),
            Def::Const(Constant::Metadata(_)) => {}
            Def::Const(_) => assert!(module.types_in(function).is_sized(function.type_of(value))),
        });
    }
}

#[test]
fn mutations_never_panic() {
    let rounds =
        std::env::var("ISEL_IR_MUTATIONS").map_or(20_000, |rounds| rounds.parse().unwrap());
    let (mut rng, mut accepted) = (fastrand::Rng::with_seed(2), 0);
    let seeds = [EVERYTHING, TYPED_POINTERS].map(|text| {
        text.as_bytes().split_inclusive(|byte| !byte.is_ascii_alphanumeric()).collect::<Vec<_>>()
    });
    let bytes: Vec<u8> = (0..=255).collect();
    let extremes: [&[u8]; 5] = [b"0", b"-1 ", b"4294967295", b"18446744073709551615", b"void "];
    for round in 0..rounds {
        let mut tokens = seeds[usize::from(round % 4 == 0)].clone();
        for _ in 0..rng.usize(1..3) {
            let (at, other) = (rng.usize(..tokens.len()), rng.usize(..tokens.len()));
            match rng.u8(..12) {
                0 => tokens.truncate(at + 1),
                1 | 2 => tokens[at] = b"",
                3 => tokens[at] = &bytes[rng.usize(..256)..][..1],
                4 => tokens[at] = extremes[other % extremes.len()],
                5 => tokens.insert(at, tokens[other]),
                _ => tokens[at] = tokens[other],
            }
        }
        let text = tokens.concat();
        text::peek_triple(&text);
        match read_all(&text, walk) {
            Ok(()) => accepted += 1,
            Err(error) => assert!(error.location as usize <= text.len(), "{error:?}"),
        }
    }
    assert!(accepted > rounds / 50, "too few mutations get past the parser");
}
