//! IR that is built in memory.

use isel_core::Compiler;
use isel_core::ir::{BinaryOp, Body, CastOp, FloatPredicate, IntPredicate, Module, Type, Value};

fn long(number: i128) -> Value {
    Value::int(Type::I64, number)
}

/// `sum(n)` adds up the first n words of a table, by way of a stack slot and a call.
fn summing() -> Module {
    let mut module = Module::new();
    let table = module.constant("table", &[5u64, 70, 900].map(u64::to_le_bytes).concat());
    let add = module.function("add", &[Type::I64, Type::I64], Type::I64);
    let mut body = module.define(add);
    let both = body.binary(BinaryOp::Add, body.argument(0), body.argument(1));
    body.ret(Some(both));

    let sum = module.function("sum", &[Type::I64], Type::I64);
    let mut body = module.define(sum);
    let (test, step, done) = (body.block(&[Type::I64]), body.block(&[]), body.block(&[]));
    let total = body.stack_slot(8);
    body.store(long(0), total);
    body.jump(test, &[long(0)]);
    let index = body.start(test)[0];
    let so_far = body.load(Type::I64, total);
    let goes_on = body.compare(IntPredicate::Slt, index, body.argument(0));
    body.branch(goes_on, step, done);
    body.start(step);
    let bytes = body.binary(BinaryOp::Mul, index, long(8));
    let address = body.offset(table.into(), bytes);
    let word = body.load(Type::I64, address);
    let more = body.call_address(add.into(), &[so_far, word], Type::I64);
    body.store(more, total);
    let next = body.call(add, &[index, long(1)]);
    body.jump(test, &[next]);
    body.start(done);
    let float = body.cast(CastOp::SiToFp, so_far, Type::F64);
    let is_small = body.compare_floats(FloatPredicate::Olt, float, Value::f64(5.5));
    let result = body.select(is_small, long(-1), so_far);
    body.ret(Some(result));
    module
}

#[test]
fn a_built_module_runs_in_memory_and_in_the_simulator() {
    let (module, expected) = (summing(), [-1, -1, 75, 975]);
    let executable = Compiler::new(&isel_x86::TARGET).verify(true).load(&module).unwrap();
    // SAFETY: this is the function's type, and `executable` is alive.
    let sum: extern "C" fn(i64) -> i64 =
        unsafe { std::mem::transmute(executable.address("sum").unwrap()) };
    assert_eq!([0, 1, 2, 3].map(|count| sum(count)), expected);
    let other = Compiler::new(&isel_riscv::TARGET);
    assert_eq!(
        [0, 1, 2, 3].map(|count| other.simulate(&module, "sum", &[count]).unwrap().result),
        expected
    );
}

#[test]
fn misuse_is_an_error_at_the_call() {
    let refusal =
        |module: &Module| Compiler::new(&isel_x86::TARGET).object(module).unwrap_err().to_string();
    let mut other = Module::new();
    let stranger = other.function("g", &[], Type::I64);
    let mut body = other.define(stranger);
    let (foreign, foreign_block) = (body.call(stranger, &[]), body.block(&[]));

    let check = |line: u32, part: &str, mistake: &dyn Fn(&mut Body<'_>)| {
        let mut module = Module::new();
        let function = module.function("f", &[Type::I64], Type::Void);
        let mut body = module.define(function);
        mistake(&mut body);
        body.ret(None);
        let message = refusal(&module);
        assert!(
            message.starts_with(&format!("{}:{line}:", file!())) && message.contains(part),
            "{message}"
        );
    };
    check(line!(), "i32", &|b| _ = b.binary(BinaryOp::Add, long(1), Value::int(Type::I32, 1)));
    check(line!(), "no argument 1", &|b| _ = b.load(Type::I8, b.argument(1)));
    check(line!(), "another function", &|b| _ = b.load(Type::I8, foreign));
    check(line!(), "another function", &|b| b.jump(foreign_block, &[]));
    check(line!(), "another function", &|b| _ = b.start(foreign_block));
    check(line!(), "another module", &|b| _ = b.call(stranger, &[]));
    check(line!(), "limit", &|b| _ = b.stack_slot(u64::MAX));
    check(line!(), "void", &|b| _ = b.load(Type::Void, Value::int(Type::Ptr, 0)));

    let mut module = Module::new();
    let data = module.variable("x", &[]);
    module.define(data).ret(None);
    assert!(refusal(&module).ends_with("a variable cannot have a body"));
    let mut module = Module::new();
    let [first, _] = ["f", "f"].map(|name| module.function(name, &[], Type::Void));
    module.define(first);
    assert!(refusal(&module).ends_with("`f` is declared twice"));
}

/// Any sequence of calls gives code or an error.
#[test]
fn no_sequence_of_calls_panics() {
    let types = [Type::Void, Type::I1, Type::I64, Type::I64, Type::I64, Type::F64, Type::Ptr];
    let (mut random, mut compiled) = (fastrand::Rng::with_seed(15), 0);
    for _ in 0..20_000 {
        let mut module = Module::new();
        let function = module.function("f", &[Type::I64], Type::Void);
        let mut body = module.define(function);
        let all = [&[][..], &[Type::I64], &[]];
        let blocks = Vec::from_iter(all[..random.usize(..4)].iter().map(|types| body.block(types)));
        let mut values = vec![body.argument(0), Value::int(Type::I1, 1), function.into()];
        for _ in 0..random.usize(..7) {
            let [a, b] = [(); 2].map(|()| values[random.usize(..values.len())]);
            let [block, other] =
                [(); 2].map(|()| random.choice(blocks.clone()).unwrap_or_else(|| body.block(&[])));
            match random.u8(..9) {
                0 => values.push(body.binary(BinaryOp::Add, a, b)),
                1 => values.push(body.call(function, &[a])),
                2 => values.push(body.load(types[random.usize(..7)], a)),
                3 => values.push(body.stack_slot(random.u64(..9))),
                4 => body.jump(block, &[a][..random.usize(..2)]),
                5 => body.branch(a, block, other),
                6 => body.ret(None),
                _ => values.extend(body.start(block)),
            }
        }
        body.ret(None);
        compiled +=
            usize::from(Compiler::new(&isel_x86::TARGET).verify(true).object(&module).is_ok());
    }
    assert!(compiled > 100);
}
