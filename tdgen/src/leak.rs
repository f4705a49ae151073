//! Tables are `'static`, so whatever makes them gives up its memory. The model never does.

/// Gives a list the lifetime that tables need.
pub(crate) fn leak<T>(items: impl IntoIterator<Item = T>) -> &'static [T] {
    Box::leak(items.into_iter().collect())
}

pub(crate) fn leak_str(text: impl Into<Box<str>>) -> &'static str {
    Box::leak(text.into())
}
