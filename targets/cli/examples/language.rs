//! A little language, compiled and called in memory: `cargo run -p isel --example language`.
//!
//! A program is a list of `(def (NAME PARAMETER...) EXPRESSION)`, and every value is an i64.

use isel_core::Compiler;
use isel_core::ir::{BinaryOp, Body, CastOp, IntPredicate, Module, Symbol, Type, Value};
use std::collections::HashMap;
use std::error::Error;

const PROGRAM: &str = "
(def (fib n) (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2)))))
(def (square x) (* x x))
(def (start n) (square (fib n)))";

enum Tree<'a> {
    Word(&'a str),
    List(Vec<Tree<'a>>),
}
use Tree::{List, Word};

/// Reads up to a closing bracket, or to the end.
fn parse<'a>(words: &mut impl Iterator<Item = &'a str>) -> Vec<Tree<'a>> {
    let mut trees = Vec::new();
    while let Some(word) = words.next().filter(|&word| word != ")") {
        trees.push(if word == "(" { List(parse(words)) } else { Word(word) });
    }
    trees
}

struct Scope<'a> {
    functions: &'a HashMap<&'a str, Symbol>,
    parameters: &'a [Tree<'a>],
}

impl Scope<'_> {
    fn value(&self, body: &mut Body<'_>, tree: &Tree<'_>) -> Result<Value, Box<dyn Error>> {
        match tree {
            Word(word) => match self
                .parameters
                .iter()
                .position(|each| matches!(each, Word(name) if name == word))
            {
                Some(index) => Ok(body.argument(index)),
                None => Ok(Value::int(Type::I64, word.parse()?)),
            },
            List(list) => match &list[..] {
                [Word("if"), test, yes, no] => self.choose(body, test, [yes, no]),
                [Word(name), operands @ ..] => {
                    let values = operands
                        .iter()
                        .map(|each| self.value(body, each))
                        .collect::<Result<Vec<_>, _>>()?;
                    Ok(match (*name, &values[..]) {
                        ("+", &[a, b]) => body.binary(BinaryOp::Add, a, b),
                        ("-", &[a, b]) => body.binary(BinaryOp::Sub, a, b),
                        ("*", &[a, b]) => body.binary(BinaryOp::Mul, a, b),
                        ("<", &[a, b]) => {
                            let is_less = body.compare(IntPredicate::Slt, a, b);
                            body.cast(CastOp::ZExt, is_less, Type::I64)
                        }
                        _ => {
                            body.call(*self.functions.get(name).ok_or("no such function")?, &values)
                        }
                    })
                }
                _ => Err("a list must start with a name".into()),
            },
        }
    }

    fn choose(
        &self,
        body: &mut Body<'_>,
        test: &Tree<'_>,
        arms: [&Tree<'_>; 2],
    ) -> Result<Value, Box<dyn Error>> {
        let (blocks, after) = ([body.block(&[]), body.block(&[])], body.block(&[Type::I64]));
        let test = self.value(body, test)?;
        let holds = body.compare(IntPredicate::Ne, test, Value::int(Type::I64, 0));
        body.branch(holds, blocks[0], blocks[1]);
        for (block, arm) in blocks.into_iter().zip(arms) {
            body.start(block);
            let value = self.value(body, arm)?;
            body.jump(after, &[value]);
        }
        Ok(body.start(after)[0])
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let spaced = PROGRAM.replace('(', " ( ").replace(')', " ) ");
    let (mut module, mut functions) = (Module::new(), HashMap::new());
    let (program, mut definitions) = (parse(&mut spaced.split_whitespace()), Vec::new());
    for tree in &program {
        let List(list) = tree else { return Err("expected a definition".into()) };
        let [Word("def"), List(head), expression] = &list[..] else {
            return Err("expected `def`".into());
        };
        let [Word(name), parameters @ ..] = &head[..] else { return Err("expected a name".into()) };
        let symbol = module.function(name, &vec![Type::I64; parameters.len()], Type::I64);
        functions.insert(*name, symbol);
        definitions.push((symbol, parameters, expression));
    }
    for (symbol, parameters, expression) in definitions {
        let mut body = module.define(symbol);
        let result = Scope { functions: &functions, parameters }.value(&mut body, expression)?;
        body.ret(Some(result));
    }

    let executable = Compiler::new(&isel_x86::TARGET).load(&module)?;
    let address = executable.address("start").ok_or("there is no `start`")?;
    // SAFETY: this is the type that the program gives the function, and `executable` outlives the call.
    let start: extern "C" fn(i64) -> i64 = unsafe { std::mem::transmute(address) };
    println!("(start 20) = {}", start(20));
    Ok(())
}
