//! Reads and verifies IR files on one thread, and prints the best throughput of several rounds.
//!
//!     cargo run --release -p isel-ir --example read -- ROUNDS FILE...

use isel_ir::{Bodies, DataLayout, Error, Function, text};
use std::process::ExitCode;
use std::time::{Duration, Instant};

/// The time for the module pass, and for that and the bodies.
fn read(text: &[u8], function: &mut Function) -> Result<(Duration, Duration), Error> {
    let start = Instant::now();
    let (module, bodies) = text::read(text, &DataLayout::default())?;
    let module_pass = start.elapsed();
    module.defined_functions().try_for_each(|symbol| bodies.read(&module, symbol, function))?;
    Ok((module_pass, start.elapsed()))
}

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let mut args = std::env::args().skip(1);
    let rounds: u32 = args.next().ok_or("usage: read ROUNDS FILE...")?.parse()?;
    let (mut function, mut status) = (Function::default(), ExitCode::SUCCESS);
    let (mut bytes, mut module_pass, mut total) = (0, Duration::ZERO, Duration::ZERO);
    for path in args {
        let text = std::fs::read(&path)?;
        match (0..rounds).map(|_| read(&text, &mut function)).collect::<Result<Vec<_>, _>>() {
            Ok(times) => {
                let best = times.into_iter().min_by_key(|times| times.1).unwrap_or_default();
                (bytes, module_pass, total) =
                    (bytes + text.len(), module_pass + best.0, total + best.1);
            }
            Err(error) => {
                let (line, column) = text::line_column(&text, error.location);
                eprintln!("{path}:{line}:{column}: {error}");
                status = ExitCode::FAILURE;
            }
        }
    }
    let speed = bytes as f64 / 1e6 / total.as_secs_f64();
    println!("{bytes} bytes in {total:.1?} (module pass {module_pass:.1?}): {speed:.0} MB/s");
    Ok(status)
}
