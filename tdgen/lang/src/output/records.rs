//! `--print-records`, and the form of one def that `!repr` gives.

use crate::store::{AncestryId, DefId, LayoutId, Store, Sym, Ty, Val};

impl Store {
    pub fn print_def(&self, out: &mut Vec<u8>, id: DefId, value: impl Fn(usize) -> Val) {
        let def = &self[id];
        out.extend_from_slice(self.spelling(def.name));
        self.print_body(out, def.ancestry, def.layout, value);
    }

    fn print_body(
        &self,
        out: &mut Vec<u8>,
        ancestry: AncestryId,
        layout: LayoutId,
        value: impl Fn(usize) -> Val,
    ) {
        out.extend_from_slice(b" {");
        for (index, &class) in self[ancestry].all.iter().enumerate() {
            out.extend_from_slice(if index == 0 { b"\t// " } else { b" " });
            out.extend_from_slice(self.spelling(self[class].name));
        }
        out.push(b'\n');
        for (is_loose, prefix) in [(true, &b"  field "[..]), (false, b"  ")] {
            let fields = self[layout].fields.iter().enumerate();
            for (index, field) in fields.filter(|(_, field)| field.is_loose == is_loose) {
                out.extend_from_slice(prefix);
                self.print_field(out, field.name, field.ty, value(index));
                out.extend_from_slice(b";\n");
            }
        }
        out.extend_from_slice(b"}\n");
    }

    fn print_field(&self, out: &mut Vec<u8>, name: Sym, ty: Ty, value: Val) {
        if value.is_code() {
            out.extend_from_slice(b"code");
        } else {
            self.write_type(out, ty);
        }
        out.push(b' ');
        out.extend_from_slice(self.spelling(name));
        out.extend_from_slice(b" = ");
        self.spell_into(out, value);
    }
}

#[cfg(feature = "cli")]
impl Store {
    /// The defs that have not been shadowed, in byte order of their names.
    pub(super) fn sorted_defs(&self) -> Vec<DefId> {
        let visible = self.finished.iter().filter(|&&id| self[self[id].name].def == Some(id));
        let mut named: Vec<_> = visible.map(|&id| (self.spelling(self[id].name), id)).collect();
        named.sort_unstable_by_key(|&(name, _)| name);
        named.into_iter().map(|(_, id)| id).collect()
    }

    /// Likewise for classes.
    pub(super) fn sorted_classes(&self) -> Vec<crate::store::ClassId> {
        let mut classes: Vec<_> =
            self.classes.iter().filter_map(|it| self[it.name].class).collect();
        classes.sort_unstable_by_key(|&id| self.spelling(self[id].name));
        classes.dedup();
        classes
    }

    pub fn print_records(&self, sink: &mut dyn std::io::Write) -> std::io::Result<()> {
        let mut out = b"------------- Classes -----------------\n".to_vec();
        for id in self.sorted_classes() {
            let class = &self[id];
            out.extend_from_slice(b"class ");
            out.extend_from_slice(self.spelling(class.name));
            for (index, param) in class.params.iter().enumerate() {
                out.extend_from_slice(if index == 0 { b"<" } else { b", " });
                self.print_field(&mut out, param.qualified, param.ty, param.default);
            }
            if !class.params.is_empty() {
                out.push(b'>');
            }
            let body = &class.body;
            self.print_body(&mut out, body.ancestry, body.layout, |index| body.values[index]);
            drain(&mut out, sink)?;
        }
        out.extend_from_slice(b"------------- Defs -----------------\n");
        for id in self.sorted_defs() {
            out.extend_from_slice(b"def ");
            self.print_def(&mut out, id, |index| self.def_value(id, index));
            drain(&mut out, sink)?;
        }
        sink.write_all(&out)
    }
}

/// Passes `out` on, once there is enough of it.
#[cfg(feature = "cli")]
pub(super) fn drain(out: &mut Vec<u8>, sink: &mut dyn std::io::Write) -> std::io::Result<()> {
    if out.len() >= 1 << 16 {
        sink.write_all(out)?;
        out.clear();
    }
    Ok(())
}
