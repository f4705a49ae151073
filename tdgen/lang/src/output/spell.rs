//! One value as text, finished or not.

use crate::store::{Kind, Op, Store, Sym, Ty, Val, View};

struct Speller<'a> {
    store: &'a Store,
    out: &'a mut Vec<u8>,
    /// The length of `out` past which further parts are left out.
    budget: usize,
}

impl Store {
    pub fn spell(&self, val: Val) -> Vec<u8> {
        let mut out = Vec::new();
        self.spell_into(&mut out, val);
        out
    }

    pub fn spell_into(&self, out: &mut Vec<u8>, val: Val) {
        Speller { store: self, out, budget: usize::MAX }.value(val);
    }

    /// The spelling, cut short at about `budget` bytes.
    pub fn spell_start(&self, val: Val, budget: usize) -> Vec<u8> {
        let mut out = Vec::new();
        Speller { store: self, out: &mut out, budget }.value(val);
        out
    }

    /// The spelling, short enough for a message.
    pub fn brief(&self, val: Val) -> String {
        const LONGEST: usize = 160;
        let out = self.spell_start(val, LONGEST);
        let more = if out.len() > LONGEST { "..." } else { "" };
        String::from_utf8_lossy(&out[..out.len().min(LONGEST)]).into_owned() + more
    }
}

impl Speller<'_> {
    fn text(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    fn number(&mut self, number: impl itoa::Integer) {
        self.text(itoa::Buffer::new().format(number));
    }

    fn name(&mut self, name: Sym) {
        self.out.extend_from_slice(self.store.spelling(name));
    }

    fn separated<T>(&mut self, parts: impl IntoIterator<Item = T>, each: fn(&mut Self, T)) {
        for (index, part) in parts.into_iter().enumerate() {
            if index > 0 {
                self.text(", ");
            }
            each(self, part);
        }
    }

    fn value(&mut self, val: Val) {
        if self.out.len() > self.budget {
            return;
        }
        let store = self.store;
        match store.view(val) {
            View::Unset => self.text("?"),
            View::Bit(bit) => self.text(if bit { "1" } else { "0" }),
            View::Int(int) => self.number(int),
            View::String(bytes) => {
                self.text(if val.is_code() { "[{" } else { "\"" });
                self.out.extend_from_slice(bytes);
                self.text(if val.is_code() { "}]" } else { "\"" });
            }
            View::Def(id) => self.name(store[id].name),
            View::Bits => {
                self.text("{ ");
                let highest_first = (0..store.width(val)).rev();
                self.separated(highest_first.map(|index| store.bit(val, index)), Self::value);
                self.text(" }");
            }
            View::BitOf(whole, index) => {
                self.value(whole);
                self.text("{");
                self.number(index);
                self.text("}");
            }
            View::Node(kind) => self.node(kind, val),
        }
    }

    fn node(&mut self, kind: Kind, val: Val) {
        let (node, items) = (self.store.node(val), self.store.items(val));
        match kind {
            Kind::WideInt | Kind::Bits => self.value(val),
            Kind::List => {
                self.text("[");
                self.separated(items.iter().copied(), Self::value);
                self.text("]");
            }
            Kind::Dag => {
                self.text("(");
                self.dag_part(&items[..2]);
                if items.len() > 2 {
                    self.text(" ");
                    self.separated(items[2..].chunks(2), Self::dag_part);
                }
                self.text(")");
            }
            Kind::Var => self.name(Sym(node.extra)),
            Kind::AnonymousName => {
                self.text("anonymous_");
                self.number(node.extra);
            }
            Kind::Field => {
                self.value(items[0]);
                self.text(".");
                self.name(Sym(node.extra));
            }
            Kind::Instance => self.instance(node.ty, items),
            Kind::Op(op) => self.operator(op, node.ty, Ty(node.extra), items),
        }
    }

    fn dag_part(&mut self, part: &[Val]) {
        self.value(part[0]);
        if let Some(name) = self.store.as_bytes(part[1]) {
            self.text(":$");
            self.out.extend_from_slice(name);
        }
    }

    fn instance(&mut self, ty: Ty, arguments: &[Val]) {
        let store = self.store;
        let class = &store[store.classes_of(ty).unwrap_or_default()[0]];
        self.name(class.name);
        self.text("<");
        self.separated(arguments.chunks(2).map(|pair| (class, pair)), |this, (class, pair)| {
            match this.store.as_int(pair[0]).unwrap_or(0) {
                position @ 0.. => this.number(position),
                named => this.value(this.store[class.params[!named as usize].qualified].text),
            }
            this.text(": ");
            this.value(pair[1]);
        });
        self.text(">");
    }

    fn operator(&mut self, op: Op, result: Ty, asked: Ty, operands: &[Val]) {
        if matches!(op, Op::Element | Op::Slice | Op::Through) {
            self.value(operands[0]);
            self.text(if op == Op::Through { "..." } else { "[" });
            self.value(operands[1]);
            self.text(if op == Op::Through { "" } else { "]" });
            return;
        }
        self.text(op.name());
        let shown_type = match op {
            Op::Cast | Op::GetDagArg => Some(result),
            Op::IsA | Op::Exists => Some(asked),
            Op::Instances => self.store.element_type(result),
            _ => None,
        };
        if let Some(ty) = shown_type {
            self.text(&format!("<{}>", self.store.type_name(ty)));
        }
        self.text("(");
        if op == Op::Cond {
            self.separated(operands.chunks(2), |this, case| {
                this.value(case[0]);
                this.text(": ");
                this.value(case[1]);
            });
        } else {
            self.separated(operands.iter().copied(), Self::value);
        }
        self.text(")");
    }
}
