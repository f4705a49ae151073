//! `--dump-json`. It is written a def at a time, since a large target's dump runs to gigabytes.

use std::io::{self, Write};
use std::path::Path;

use super::records::drain;
use crate::api::Records;
use crate::source::Span;
use crate::store::{DefId, Kind, SiteKind, Store, Sym, Val, View};

struct Json<'a> {
    records: &'a Records,
    store: &'a Store,
    out: Vec<u8>,
}

impl Records {
    pub(crate) fn dump_json(&self, sink: &mut dyn Write) -> io::Result<()> {
        let store = &self.store;
        let mut json = Json { records: self, store, out: Vec::new() };
        let defs = store.sorted_defs();
        let mut instances = vec![Vec::new(); store.classes.len()];
        for &def in &defs {
            for class in &store[store[def].ancestry].all {
                instances[class.0 as usize].push(store[def].name);
            }
        }
        json.raw("{\"!instanceof\":{");
        json.separated(store.sorted_classes(), |json, class| {
            json.name(store[class].name);
            json.raw(":");
            json.array(instances[class.0 as usize].iter().copied(), Json::name);
        });
        json.raw("},\"!tablegen_json_version\":1");
        for def in defs {
            json.def(def);
            drain(&mut json.out, sink)?;
        }
        json.raw("}\n");
        sink.write_all(&json.out)
    }
}

impl Json<'_> {
    fn raw(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    fn string(&mut self, bytes: &[u8]) {
        // Writing a string to a vector cannot fail.
        _ = serde_json::to_writer(&mut self.out, &String::from_utf8_lossy(bytes));
    }

    fn name(&mut self, name: Sym) {
        self.string(self.store.spelling(name));
    }

    fn separated<T>(&mut self, items: impl IntoIterator<Item = T>, each: impl Fn(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            self.raw(if index == 0 { "" } else { "," });
            each(self, item);
        }
    }

    fn array<T>(&mut self, items: impl IntoIterator<Item = T>, each: impl Fn(&mut Self, T)) {
        self.raw("[");
        self.separated(items, each);
        self.raw("]");
    }

    fn def(&mut self, id: DefId) {
        let store = self.store;
        let def = &store[id];
        let fields = &store[def.layout].fields;
        self.raw(",");
        self.name(def.name);
        self.raw(if def.anonymous { ":{\"!anonymous\":true" } else { ":{\"!anonymous\":false" });
        self.raw(",\"!fields\":");
        self.array(
            fields.iter().filter(|field| field.is_loose).map(|field| field.name),
            Self::name,
        );
        self.raw(",\"!locs\":");
        let defms = store.sites_of(def.sites).into_iter().filter(|it| it.kind == SiteKind::Defm);
        self.array(std::iter::once(def.span).chain(defms.map(|site| site.span)), Self::place);
        self.raw(",\"!name\":");
        self.name(def.name);
        self.raw(",\"!superclasses\":");
        self.array(store[def.ancestry].all.iter().map(|&class| store[class].name), Self::name);
        let mut sorted: Vec<_> = fields.iter().map(|field| field.name).zip(0..).collect();
        sorted.sort_unstable_by_key(|&(name, _)| store.spelling(name));
        for (name, index) in sorted {
            self.raw(",");
            self.name(name);
            self.raw(":");
            self.value(store.def_value(id, index));
        }
        self.raw("}");
    }

    fn place(&mut self, span: Span) {
        let sources = &self.records.sources;
        let file = Path::new(&sources.file(span).name).file_name().unwrap_or_default();
        self.string(format!("{}:{}", file.display(), sources.line(span)).as_bytes());
    }

    fn value(&mut self, val: Val) {
        let store = self.store;
        match store.view(val) {
            View::Unset => self.raw("null"),
            View::Bit(_) | View::Int(_) => store.spell_into(&mut self.out, val),
            View::String(bytes) => self.string(bytes),
            View::Bits => {
                self.array((0..store.width(val)).map(|it| store.bit(val, it)), Self::value)
            }
            View::Node(Kind::List) => self.array(store.items(val).iter().copied(), Self::value),
            _ => self.object(val),
        }
    }

    fn object(&mut self, val: Val) {
        let store = self.store;
        let (whole, index) = store.as_bit_of(val).unzip();
        let variable = store.as_var(whole.unwrap_or(val));
        if let Some(def) = val.as_def() {
            self.raw("{\"def\":");
            self.name(store[def].name);
            self.raw(",\"kind\":\"def\"");
        } else if let Some(parts) = store.as_dag(val) {
            self.raw("{\"args\":");
            self.array(parts[2..].chunks(2), |json, part| {
                json.array(part.iter().copied(), Self::value)
            });
            self.raw(",\"kind\":\"dag\"");
            if parts[1] != Val::UNSET {
                self.raw(",\"name\":");
                self.value(parts[1]);
            }
            self.raw(",\"operator\":");
            self.value(parts[0]);
        } else {
            match (variable, index) {
                (Some(_), Some(index)) => {
                    self.raw(&format!("{{\"index\":{index},\"kind\":\"varbit\""))
                }
                (Some(_), None) => self.raw("{\"kind\":\"var\""),
                (None, _) => self.raw("{\"kind\":\"complex\""),
            }
        }
        self.raw(",\"printable\":");
        self.string(&store.spell(val));
        if let Some(variable) = variable {
            self.raw(",\"var\":");
            self.name(variable);
        }
        self.raw("}");
    }
}
