//! Metadata: only its kind is noted, except for branch weights, module flags and annotations.

use super::*;

impl<'a> Cursor<'a> {
    pub fn at_tuple(mut self) -> bool {
        self.eat(b'!') && self.peek() == b'{'
    }

    /// Skips `!name`, `!1`, `!"text"`, `!{...}` or `!Name(...)`.
    #[inline]
    pub fn skip_metadata(&mut self) -> Result<()> {
        if self.peek() != b'!' {
            return self.expected("metadata");
        }
        if let (_, end @ 2..) = self.peek_digits(1) {
            self.advance(end);
            return Ok(());
        }
        let (is_tuple, is_named) = (self.at_tuple(), self.peek_at(1).is_ascii_uppercase());
        self.skip_token()?;
        if is_tuple || is_named && self.peek() == b'(' {
            self.skip_group()?;
        }
        Ok(())
    }

    /// A cursor on the first item of the tuple that is written or named here.
    fn tuple_items(mut self, source: &Source<'a>) -> Option<Self> {
        if !self.at_tuple() {
            self.expect(b'!').ok()?;
            self = Self::new(source.text, *source.tuples.get(&self.number().ok()?)?);
        }
        (self.eat(b'!') && self.eat(b'{')).then_some(self)
    }

    fn metadata_int(&mut self) -> Option<u64> {
        self.keyword(|word| word.starts_with(b"i").then_some(()))?;
        match self.keyword(|word| [&b"false"[..], b"true"].iter().position(|&each| each == word)) {
            Some(truth) => Some(truth as u64),
            None if self.eat(b'-') => self.number().ok().map(u64::wrapping_neg),
            None => self.number().ok(),
        }
    }

    fn metadata_string(&mut self) -> Option<std::borrow::Cow<'a, str>> {
        self.expect(b'!').and_then(|()| self.text_string()).ok()
    }

    /// The weights in the `!prof` node here, if it has `count` of them. They are only hints, so a
    /// malformed node is no error.
    pub fn branch_weights(self, source: &Source<'a>, count: usize) -> Option<Vec<u32>> {
        let mut items = self.tuple_items(source)?;
        if items.metadata_string()? != "branch_weights" {
            return None;
        }
        let mut weights = Vec::with_capacity(count);
        while weights.len() < count {
            items.expect(b',').ok()?;
            if items.peek() == b'!' {
                items.metadata_string()?;
                items.expect(b',').ok()?;
            }
            // They are unsigned, but printed as signed.
            items.expect_word("i32").ok()?;
            let sign = if items.eat(b'-') { u32::MAX } else { 1 };
            weights.push(items.number::<u32>().ok()?.wrapping_mul(sign));
        }
        items.eat(b'}').then_some(weights)
    }

    /// Visits each node in the tuple here.
    fn for_each_node(self, source: &Source<'a>, mut visit: impl FnMut(Self)) -> Result<()> {
        let Some(mut items) = self.tuple_items(source) else { return self.expected("`!{`") };
        let mut index = 0;
        while items.next_item(index, b'}')? {
            visit(items);
            items.skip_metadata()?;
            index += 1;
        }
        Ok(())
    }

    pub fn annotations(self, source: &Source<'a>) -> Result<Vec<Annotation<'a>>> {
        let mut found = Vec::new();
        self.for_each_node(source, |node| {
            found.extend(node.annotations_of_symbol(source).into_iter().flatten())
        })?;
        Ok(found)
    }

    fn annotations_of_symbol(
        self,
        source: &Source<'a>,
    ) -> Option<impl Iterator<Item = Annotation<'a>>> {
        let mut items = self.tuple_items(source)?;
        while !matches!(items.peek(), b'@' | b',' | b'}') {
            items.skip_item().ok()?;
        }
        let symbol = items.symbol(source).ok()?;
        Some(std::iter::from_fn(move || {
            items.expect(b',').ok()?;
            let (offset, key) = (items.offset(), items.metadata_string()?);
            items.expect(b',').ok()?;
            let value = items.metadata_int().or_else(|| items.skip_metadata().ok().map(|()| 1))?;
            Some(Annotation { symbol, key, value, location: offset })
        }))
    }

    pub fn module_flags(self, source: &Source<'a>) -> Result<Vec<ModuleFlag<'a>>> {
        let mut flags = Vec::new();
        self.for_each_node(source, |node| flags.extend(node.module_flag(source)))?;
        Ok(flags)
    }

    fn module_flag(self, source: &Source<'a>) -> Option<ModuleFlag<'a>> {
        let mut items = self.tuple_items(source)?;
        let _behaviour = items.metadata_int()?;
        items.expect(b',').ok()?;
        let (offset, key) = (items.offset(), items.metadata_string()?);
        items.expect(b',').ok()?;
        let value = match items.peek() {
            b'!' => items.metadata_string().map(FlagValue::String),
            _ => items.metadata_int().map(FlagValue::Int),
        };
        let value = value.unwrap_or(FlagValue::Other);
        Some(ModuleFlag { key, value, location: offset })
    }
}
