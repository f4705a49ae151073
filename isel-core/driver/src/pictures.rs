//! Writes pictures of DAGs: as DOT, and as SVG that needs no Graphviz.

use isel_core::select::picture::{CHAIN, GLUE, Picture, Port, Shape};
use layout::backends::svg::SVGWriter;
use layout::core::base::Orientation;
use layout::core::color::Color;
use layout::core::style::{LineStyleKind, StyleAttr};
use layout::std_shapes::render::get_shape_size;
use layout::std_shapes::shapes::{Arrow, Element, RecordDef, ShapeKind};
use layout::topo::layout::VisualGraph;
use std::fmt::Write;

const FONT_SIZE: usize = 14;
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

pub(crate) fn svg(picture: &Picture) -> String {
    let mut graph = VisualGraph::new(Orientation::TopToBottom);
    let style = |colour, fill| StyleAttr::new(Color::fast(colour), 1, fill, 8, FONT_SIZE);
    let mut handles = Vec::new();
    for shape in &picture.shapes {
        let row = |row: &Vec<(String, String)>| {
            RecordDef::Array(
                row.iter().map(|(text, port)| RecordDef::new_text_with_port(text, port)).collect(),
            )
        };
        let record = ShapeKind::Record(RecordDef::Array(vec![RecordDef::Array(
            rows(shape).iter().map(row).collect(),
        )]));
        let size = get_shape_size(Orientation::LeftToRight, &record, FONT_SIZE, false);
        let look = style("black", Some(Color::fast("white")));
        handles.push(graph.add_node(Element::create(record, look, Orientation::LeftToRight, size)));
    }
    for (shape, &to) in picture.shapes.iter().zip(&handles) {
        for (input, &port) in shape.inputs.iter().enumerate() {
            let (colour, is_dashed) = look(picture, port);
            // The arrow points from a use up to its definition.
            let arrow = Arrow {
                line_style: if is_dashed { LineStyleKind::Dashed } else { LineStyleKind::Normal },
                look: style(colour, None),
                src_port: Some(format!("s{input}")),
                dst_port: Some(format!("d{}", port.1)),
                ..Arrow::default()
            };
            graph.add_edge(arrow.reverse(), handles[port.0], to);
        }
    }
    let mut writer = SVGWriter::new();
    graph.do_it(false, false, false, &mut writer);
    // Black lines need a background, on a dark page.
    writer.finalize().replacen("<svg ", r#"<svg style="background: white" "#, 1)
}
