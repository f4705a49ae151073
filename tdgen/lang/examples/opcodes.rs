//! A generator of one's own: prints a C enum of the `Opcode` records in a file.

use std::process::ExitCode;
use tdgen_lang::{Diagnostic, Loader, Records};

const SAMPLE: &str = r#"
class Opcode<int number, string summary> {
  int Number = number;
  string Summary = summary;
}
def Halt : Opcode<0, "Stops the machine">;
foreach n = 0...2 in
  def Push#n : Opcode<!add(n, 8), "Pushes " # n>;
"#;

fn enumeration(records: &Records) -> Result<String, Diagnostic> {
    let mut text = String::from("enum opcode {\n");
    for def in records.defs_of("Opcode") {
        let (number, summary) = (def.int("Number")?, def.string("Summary")?);
        text += &format!("  {} = {number}, // {summary}\n", def.name());
    }
    Ok(text + "};\n")
}

fn main() -> ExitCode {
    let loaded = match std::env::args_os().nth(1) {
        Some(path) => Loader::new().load_file(path),
        None => Loader::new().load_str("sample.td", SAMPLE),
    };
    let generated = loaded
        .map_err(|error| error.to_string())
        .and_then(|records| enumeration(&records).map_err(|error| error.render(records.sources())));
    match generated {
        Ok(text) => print!("{text}"),
        Err(message) => {
            eprintln!("{message}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
