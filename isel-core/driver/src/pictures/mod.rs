//! Writes pictures of DAGs: as DOT, and as SVG that needs no Graphviz.

mod svg;

use isel_core::select::picture::{CHAIN, GLUE, Picture, Port, Shape};
use std::fmt::Write;
pub(crate) use svg::svg;

/// Laying out takes far more than linear time, and nobody can read a larger picture.
pub(crate) const MAX_SVG_SHAPES: usize = 200;

/// Such as `main.3.isel`, with nothing that a file system would read as more than a name.
pub(crate) fn file_stem(picture: &Picture) -> String {
    let mut stem = String::new();
    for byte in picture.function.bytes().take(64) {
        match byte {
            b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'_' => stem.push(byte.into()),
            _ => _ = write!(stem, "%{byte:02x}"),
        }
    }
    format!("{stem}.{}.{}", picture.block, picture.stage)
}

/// An edge's colour, and whether it is dashed.
fn look(picture: &Picture, (shape, result): Port) -> (&'static str, bool) {
    match &*picture.shapes[shape].results[result] {
        CHAIN => ("blue", true),
        GLUE => ("red", false),
        _ => ("black", false),
    }
}

/// The rows of a shape: each cell's text and port.
fn rows(shape: &Shape) -> Vec<Vec<(String, String)>> {
    let inputs = (0..shape.inputs.len()).map(|index| (index.to_string(), format!("s{index}")));
    let results =
        shape.results.iter().enumerate().map(|(index, ty)| (ty.clone(), format!("d{index}")));
    let rows = [inputs.collect(), vec![(shape.label.clone(), "name".into())], results.collect()];
    rows.into_iter().filter(|row: &Vec<_>| !row.is_empty()).collect()
}

pub(crate) fn dot(picture: &Picture) -> String {
    let escaped = |text: &str| {
        text.chars()
            .flat_map(|c| "\\\"{}|<>".contains(c).then_some('\\').into_iter().chain([c]))
            .collect::<String>()
    };
    let mut text = String::from("digraph dag {\n  rankdir=BT;\n  node [shape=Mrecord];\n");
    for (index, shape) in picture.shapes.iter().enumerate() {
        let cell = |(text, port): &(String, String)| format!("<{port}> {}", escaped(text));
        let row =
            |row: &Vec<_>| format!("{{{}}}", row.iter().map(cell).collect::<Vec<_>>().join("|"));
        _ = writeln!(
            text,
            "  n{index} [label=\"{{{}}}\"];",
            rows(shape).iter().map(row).collect::<Vec<_>>().join("|")
        );
        for (input, &port) in shape.inputs.iter().enumerate() {
            let (colour, is_dashed) = look(picture, port);
            let style = if is_dashed { "dashed" } else { "solid" };
            _ = writeln!(
                text,
                "  n{index}:s{input} -> n{}:d{} [color={colour}, style={style}];",
                port.0, port.1
            );
        }
    }
    text + "}\n"
}
