//! The two sides of a call, in IR and in C.

use super::{place, spell};
use crate::check::CELL;
use isel_tables::Ty;
use std::fmt::Write;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Plain,
    /// It is extended to a word, with its sign or not.
    Narrow(bool),
    /// A struct of so many members, which IR passes as a value.
    Small(u32),
    /// One that IR passes `byval`, and returns by `sret`.
    Large(u32),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Type {
    pub scalar: Ty,
    pub c: &'static str,
    pub shape: Shape,
}

impl Type {
    pub fn members(self) -> u32 {
        if let Shape::Small(count) | Shape::Large(count) = self.shape { count } else { 1 }
    }

    pub fn cells(self) -> usize {
        ((self.scalar.bytes() * self.members()) as usize).div_ceil(CELL)
    }

    pub fn ir(self) -> String {
        if self.members() > 1 {
            format!("[{} x {}]", self.members(), spell(self.scalar))
        } else {
            spell(self.scalar)
        }
    }

    fn attribute(self) -> &'static str {
        match self.shape {
            Shape::Narrow(true) => "signext",
            Shape::Narrow(false) => "zeroext",
            _ => "",
        }
    }

    pub fn parameter(self) -> String {
        match self.shape {
            Shape::Large(_) => format!("ptr byval({}) align 4", self.ir()),
            _ => format!("{} {}", self.ir(), self.attribute()),
        }
    }

    pub fn in_c(self) -> String {
        match self.members() {
            1 => format!("typedef {} NAME_{}", self.c, self.name()),
            count => {
                format!("typedef struct {{ {} members[{count}]; }} NAME_{}", self.c, self.name())
            }
        }
    }

    pub fn name(self) -> String {
        format!("{}{}_{}", self.attribute(), self.scalar, self.members())
    }

    /// IR that defines `%name` from a cell. A narrow value has noise above it there.
    fn load(self, name: &str, cell: usize) -> String {
        match self.shape {
            Shape::Large(_) => format!("%{name} = getelementptr i8, ptr {}, i32 0\n", place(cell)),
            Shape::Narrow(_) => format!(
                "%{name}.wide = load volatile i64, ptr {}\n%{name} = trunc i64 %{name}.wide to {}\n",
                place(cell),
                self.ir()
            ),
            _ => format!("%{name} = load {}, ptr {}\n", self.ir(), place(cell)),
        }
    }

    fn store(self, name: &str, to: &str) -> String {
        match self.shape {
            Shape::Large(_) => format!(
                "%{name}.all = load {0}, ptr %{name}\nstore {0} %{name}.all, ptr {to}\n",
                self.ir()
            ),
            Shape::Narrow(is_signed) => {
                let extend = if is_signed { "sext" } else { "zext" };
                format!(
                    "%{name}.long = {extend} {} %{name} to i64\nstore i64 %{name}.long, ptr {to}\n",
                    self.ir()
                )
            }
            _ => format!("store {} %{name}, ptr {to}\n", self.ir()),
        }
    }

    fn read_in_c(self, cell: usize) -> String {
        match self.shape {
            Shape::Narrow(_) if self.scalar == Ty::I1 => format!("AT(int64_t, {cell}) & 1"),
            Shape::Narrow(_) => format!("AT(volatile int64_t, {cell})"),
            _ => format!("AT(NAME_{}, {cell})", self.name()),
        }
    }

    fn write_in_c(self, cell: usize, value: &str) -> String {
        let ty = if let Shape::Narrow(_) = self.shape {
            "int64_t".into()
        } else {
            format!("NAME_{}", self.name())
        };
        format!("AT({ty}, {cell}) = {value};")
    }
}

/// A value, and the cells that it travels from and to.
#[derive(Clone, Copy)]
pub struct Passed {
    pub ty: Type,
    pub from: usize,
    pub to: usize,
}

/// The texts of one call's two sides.
pub struct Call<'a> {
    pub passed: &'a [Passed],
    pub named: Option<usize>,
    pub result: Passed,
    pub convention: &'a str,
}

impl Call<'_> {
    fn fixed(&self) -> &[Passed] {
        &self.passed[..self.named.unwrap_or(self.passed.len())]
    }

    pub fn unnamed(&self) -> &[Passed] {
        &self.passed[self.fixed().len()..]
    }

    fn has_sret(&self) -> bool {
        matches!(self.result.ty.shape, Shape::Large(_))
    }

    fn returned(&self) -> String {
        if self.has_sret() {
            "void".into()
        } else {
            format!("{} {}", self.result.ty.attribute(), self.result.ty.ir())
        }
    }

    fn list(&self, passed: &[Passed], has_dots: bool) -> String {
        let sret = self.has_sret().then(|| format!("ptr sret({}) %room", self.result.ty.ir()));
        let each = passed.iter().map(|it| format!("{} %a{}", it.ty.parameter(), it.from));
        Vec::from_iter(sret.into_iter().chain(each).chain(has_dots.then(|| "...".into())))
            .join(", ")
    }

    pub fn header(&self) -> String {
        format!(
            "{} {} @NAME_callee({})",
            self.convention,
            self.returned(),
            self.list(self.fixed(), self.named.is_some())
        )
    }

    pub fn ir_caller(&self, attributes: &str) -> String {
        let loads = String::from_iter(
            self.passed.iter().map(|it| it.ty.load(&format!("a{}", it.from), it.from)),
        );
        let types = self
            .fixed()
            .iter()
            .map(|it| if let Shape::Large(_) = it.ty.shape { "ptr".into() } else { it.ty.ir() });
        let types = Vec::from_iter(
            self.has_sret()
                .then(|| "ptr".into())
                .into_iter()
                .chain(types)
                .chain(self.named.map(|_| "...".into())),
        );
        let call = format!(
            "call {} {} ({}) @NAME_callee({})",
            self.convention,
            self.returned(),
            types.join(", "),
            self.list(self.passed, false)
        );
        let call = match self.has_sret() {
            true => {
                format!("%room = getelementptr i8, ptr {}, i32 0\n{call}\n", place(self.result.to))
            }
            false => format!(
                "%result = {call}\n{}",
                self.result.ty.store("result", &place(self.result.to))
            ),
        };
        // If a register must count the arguments, it may not be right by chance.
        let start = if self.named.is_some() { "call void @tdgen_zero()\n" } else { "" };
        format!(
            "declare void @tdgen_zero()\ndefine void @NAME(ptr %state) {attributes} {{\n{start}{loads}{call}ret void\n}}\n"
        )
    }

    /// With `uses_va_arg` it reads unnamed arguments itself, and otherwise gives its list to C.
    pub fn ir_callee(&self, attributes: &str, uses_va_arg: bool) -> String {
        let (mut text, mut body) = (String::new(), String::new());
        if self.named.is_some() {
            body += "%list = alloca [8 x ptr]\ncall void @llvm.va_start.p0(ptr %list)\n";
            text += "declare void @llvm.va_start.p0(ptr)\ndeclare void @NAME_rest(ptr)\n";
        }
        for each in self.unnamed().iter().filter(|_| uses_va_arg) {
            _ = writeln!(body, "%a{} = va_arg ptr %list, {}", each.from, each.ty.ir());
        }
        for each in if uses_va_arg { self.passed } else { self.fixed() } {
            body += &each.ty.store(&format!("a{}", each.from), &place(each.to));
        }
        if self.named.is_some() && !uses_va_arg {
            body += "call void @NAME_rest(ptr %list)\n";
        }
        body += &self.result.ty.load("result", self.result.from);
        body += &match self.has_sret() {
            true => self.result.ty.store("result", "%room") + "ret void",
            false => format!("ret {} %result", self.result.ty.ir()),
        };
        format!("{text}define {} {attributes} {{\n{body}\n}}\n", self.header())
    }

    fn c_header(&self) -> String {
        let each = self.fixed().iter().map(|it| format!("NAME_{} a{}", it.ty.name(), it.from));
        format!(
            "NAME_{} NAME_callee({})",
            self.result.ty.name(),
            Vec::from_iter(each.chain(self.named.map(|_| "...".into()))).join(", ")
        )
    }

    fn c_rest(&self, list: &str) -> String {
        String::from_iter(
            self.unnamed().iter().map(|it| {
                it.ty.write_in_c(it.to, &format!("va_arg({list}, NAME_{})", it.ty.name()))
            }),
        )
    }

    pub fn c_caller(&self) -> String {
        let arguments = self
            .passed
            .iter()
            .map(|it| format!("(NAME_{})({})", it.ty.name(), it.ty.read_in_c(it.from)));
        let call = self.result.ty.write_in_c(
            self.result.to,
            &format!("NAME_callee({})", Vec::from_iter(arguments).join(", ")),
        );
        let rest = self
            .named
            .map(|_| format!("void NAME_rest(va_list *list) {{ {} }}\n", self.c_rest("*list")));
        format!(
            "{};\n{}void NAME(unsigned char *state) {{ {call} }}\n",
            self.c_header(),
            rest.unwrap_or_default()
        )
    }

    pub fn c_callee(&self) -> String {
        let mut body = String::from_iter(
            self.fixed().iter().map(|it| it.ty.write_in_c(it.to, &format!("a{}", it.from))),
        );
        if let Some(last) = self.fixed().last().filter(|_| self.named.is_some()) {
            _ = write!(
                body,
                "va_list list; va_start(list, a{}); {} va_end(list);",
                last.from,
                self.c_rest("list")
            );
        }
        format!(
            "{} {{ {body} return {}; }}\n",
            self.c_header(),
            self.result.ty.read_in_c(self.result.from)
        )
    }
}
