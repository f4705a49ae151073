//! The command's work, for a program that has its own command line.

use crate::arguments::{Arguments, Description, FileType};
use crate::messages::{self, say};
use crate::tools::{Context, Tool};
use crate::{Configure, Failure, files};
use isel_core::Target;
use isel_core::driver::{self, Format, Inspection, Report};
use isel_core::ir::Source;
use std::ffi::OsString;
use std::ops::Deref;
use std::path::Path;

const NAME: &str = "isel";

/// A failure is the text to print.
pub struct Commands {
    built_in: &'static [&'static Target],
    configure: Configure,
    described: Option<Target>,
}

fn line(words: &[String]) -> Vec<OsString> {
    [NAME.into()].into_iter().chain(words.iter().map(OsString::from)).collect()
}

impl Commands {
    pub fn new(built_in: &'static [&'static Target], configure: Configure) -> Self {
        Self { built_in, configure, described: None }
    }

    /// Uses a description in place of the built-in ones.
    pub fn describe(&mut self, path: &Path, allow_holes: bool) -> Result<(), Failure> {
        let description =
            Description { td: Some(path.into()), include_dirs: Vec::new(), allow_holes };
        self.described = crate::describe(&description, self.built_in, self.configure)?;
        Ok(())
    }

    pub fn described(&self) -> Option<&Target> {
        self.described.as_ref()
    }

    fn targets(&self) -> Vec<&Target> {
        self.described.as_ref().map_or(self.built_in.to_vec(), |target| vec![target])
    }

    /// Compiles the IR that messages call `name`, as `flags` ask.
    pub fn compile(&self, flags: &[String], name: &str, ir: &[u8]) -> Result<Vec<u8>, Failure> {
        let (targets, mut report) = (self.targets(), Report::default());
        let arguments =
            Arguments::read(NAME, &targets, line(flags)).map_err(|error| error.to_string())?;
        let located = |error: isel_core::Error| match error.offset() {
            Some(_) => messages::located(name, ir, &error),
            None => format!("{name}: error: {error}\n"),
        };
        let target = crate::choose(arguments.triple(), &targets, ir).map_err(located)?;
        let options = crate::options(&arguments, target, &targets)?;
        let format =
            if arguments.filetype == FileType::Obj { Format::Object } else { Format::Assembly };
        let file =
            driver::compile(&options, Source::of(ir), format, &Inspection::default(), &mut report);
        report.warnings.iter().for_each(|warning| say(&messages::warning(name, warning)));
        let mut bytes = Vec::new();
        file.map_err(located)?.write_to(&mut bytes).expect("a vector takes any bytes");
        Ok(bytes)
    }

    /// `words` are a tool's name, such as `ld`, and its arguments.
    pub fn run_tool(&self, words: &[String]) -> Result<(), Failure> {
        let targets = self.targets();
        let tool = Tool::read(NAME, &targets, line(words)).map_err(|error| error.to_string())?;
        tool.run(Context { targets: &targets, configure: self.configure }).map(drop)
    }

    pub fn read(path: &Path) -> Result<Box<dyn Deref<Target = [u8]>>, Failure> {
        files::read(path)
            .map_err(|error| format!("error: cannot read {}: {error}\n", path.display()))
    }

    pub fn write(path: &Path, bytes: Vec<u8>) -> Result<(), Failure> {
        crate::write(path, &bytes.into()).map(drop)
    }
}
