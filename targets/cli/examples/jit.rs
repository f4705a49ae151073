//! Compiles a function and calls it: `cargo run -p isel --example jit`.

use isel_core::{Compiler, Error};

const IR: &str = "
define i64 @gcd(i64 %x, i64 %y) {
entry:
  br label %test
test:
  %a = phi i64 [ %x, %entry ], [ %b, %step ]
  %b = phi i64 [ %y, %entry ], [ %rest, %step ]
  %done = icmp eq i64 %b, 0
  br i1 %done, label %exit, label %step
step:
  %rest = urem i64 %a, %b
  br label %test
exit:
  ret i64 %a
}";

fn main() -> Result<(), Error> {
    let compiler = Compiler::new(&isel_x86::TARGET);
    print!("{}", String::from_utf8_lossy(&compiler.assembly(IR)?));
    println!("As an object, that is {} bytes.", compiler.object(IR)?.len());

    let executable = compiler.load(IR)?;
    let address = executable.address("gcd").expect("the IR defines it");
    // SAFETY: this is the type that the IR gives the function, and `executable` outlives the call.
    let gcd: extern "C" fn(u64, u64) -> u64 = unsafe { std::mem::transmute(address) };
    println!("gcd(1071, 462) = {}", gcd(1071, 462));
    Ok(())
}
