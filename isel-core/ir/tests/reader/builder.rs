//! IR that no text stands behind.

use isel_ir::build::{Builder, ModuleBuilder, Operand, Spelling, Target};
use isel_ir::*;

struct Numbers;

impl Spelling for Numbers {
    fn name_at(&self, location: Location) -> String {
        format!("item {location}")
    }

    fn label_at(&self, _: Location) -> Option<String> {
        None
    }
}

fn at(location: Location, value: Value) -> Operand {
    Operand { value, location, type_location: location }
}

/// Builds `i32 f(i32, float)`, whose entry block `write` fills.
fn build(write: impl FnOnce(&mut Builder) -> Result<(), Error>) -> Result<Function, Error> {
    let mut module = ModuleBuilder::new(DataLayout::default());
    let (mut symbol, b) =
        (Symbol { name: b"f".into(), ..Symbol::default() }, module.builder(&Numbers));
    let params = [Type::I32, Type::FLOAT]
        .map(|ty| b.parameter((ty, 0), ParamAttrs::default(), 0, true).unwrap());
    let signature = Signature { result: Type::I32, params: params.into(), ..Signature::default() };
    b.function(&mut symbol, (signature, AttrsId::default()), true, [0; 2])?;
    module.module.symbols.push(symbol);

    let (module, mut function) = (module.finish()?, Function::default());
    let mut b = Builder::body(&module, SymbolId(0), &mut function, &Numbers)?;
    let label = b.new_label(1);
    b.start_block(Target { label, location: 1 })?;
    write(&mut b)?;
    b.finish().map(|()| function)
}

fn return_sum(b: &mut Builder, other: Value) -> Result<(), Error> {
    let sum = b.binary(BinaryOp::Add, [at(2, Value(0)), at(3, other)])?;
    let sum = b.append(sum, Flags::NSW, 4, None)?;
    let ret = b.ret(Some(at(5, sum)), 5)?;
    b.append(ret, Flags::empty(), 5, None).map(drop)
}

#[test]
fn a_function_can_be_built_with_no_text() {
    let function =
        build(|b| b.number((Type::I32, 3), &[u64::MAX]).and_then(|one| return_sum(b, one)))
            .unwrap();
    let [sum, ret] = function.block_insts(BlockId::ENTRY) else { panic!("{function:?}") };
    let Op::Binary { op: BinaryOp::Add, lhs: Value(0), rhs } = sum.op else { panic!("{sum:?}") };
    assert_eq!((function.int(rhs), sum.location), (Some(u32::MAX.into()), 4));
    assert_eq!(ret.op, Op::Ret { value: Some(sum.result) });
}

#[test]
fn the_builder_refuses_what_breaks_the_rules() {
    let refusal = |result: Result<Function, Error>| {
        result.map(drop).map_err(|error| (error.location, error.message.clone())).unwrap_err()
    };
    assert_eq!(
        refusal(build(|b| return_sum(b, Value(1)))),
        (3, "expected the type `i32`, found `float`".into())
    );
    assert_eq!(
        refusal(build(|b| b.forward((Type::I32, 3)).and_then(|value| return_sum(b, value)))),
        (3, "item 3 is not defined".into())
    );
    assert_eq!(
        refusal(build(|_| Ok(()))),
        (1, "the last block has no terminator, such as `br` or `ret`".into())
    );
}
