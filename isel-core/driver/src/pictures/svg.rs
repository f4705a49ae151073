//! Draws a DAG as SVG. `layout` places boxes and routes edges; its records have uneven rows, so the
//! cells and the ends of edges are drawn here.

use super::{look, rows};
use isel_core::select::picture::{Picture, Shape};
use layout::backends::svg::SVGWriter;
use layout::core::base::Orientation::{LeftToRight, TopToBottom};
use layout::core::color::Color;
use layout::core::format::{ClipHandle, RenderBackend};
use layout::core::geometry::Point;
use layout::core::style::StyleAttr;
use layout::std_shapes::shapes::{Arrow, Element, ShapeKind};
use layout::topo::layout::VisualGraph;

const FONT_SIZE: usize = 14;
const LETTER_WIDTH: f64 = 9.0;
const ROW_HEIGHT: f64 = 22.0;
/// How far an edge runs straight out of its cell.
const LEAD: Point = Point { x: 0.0, y: 30.0 };

/// The curve of each edge, in the order that they were added.
struct Routes(Vec<Vec<(Point, Point)>>);

impl RenderBackend for Routes {
    fn draw_arrow(
        &mut self,
        path: &[(Point, Point)],
        _: bool,
        _: (bool, bool),
        _: &StyleAttr,
        _: Option<String>,
        _: &str,
    ) {
        self.0.push(path.to_vec());
    }
    fn draw_rect(
        &mut self,
        _: Point,
        _: Point,
        _: &StyleAttr,
        _: Option<String>,
        _: Option<ClipHandle>,
    ) {
    }
    fn draw_line(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}
    fn draw_circle(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}
    fn draw_text(&mut self, _: Point, _: &str, _: &StyleAttr) {}
    fn create_clip(&mut self, _: Point, _: Point, _: usize) -> ClipHandle {
        0
    }
}

fn style(colour: &str) -> StyleAttr {
    StyleAttr::new(Color::fast(colour), 1, Some(Color::fast("white")), 8, FONT_SIZE)
}

fn size(shape: &Shape) -> Point {
    let rows = rows(shape);
    let letters = rows
        .iter()
        .flat_map(|row| row.iter().map(|(text, _)| (text.chars().count() + 2) * row.len()));
    Point::new(letters.max().unwrap_or(0) as f64 * LETTER_WIDTH, rows.len() as f64 * ROW_HEIGHT)
}

/// The middle of one of `count` equal cells across a box.
fn cell_x((first, last): (Point, Point), index: usize, count: usize) -> f64 {
    first.x + (last.x - first.x) * (index as f64 + 0.5) / count as f64
}

fn draw_shape(writer: &mut SVGWriter, shape: &Shape, corners @ (first, last): (Point, Point)) {
    let black = style("black");
    writer.draw_rect(first, last.sub(first), &black, None, None);
    for (level, row) in rows(shape).iter().enumerate() {
        let top = first.y + level as f64 * ROW_HEIGHT;
        if level > 0 {
            writer.draw_line(Point::new(first.x, top), Point::new(last.x, top), &black, None);
        }
        for (index, (text, _)) in row.iter().enumerate() {
            let middle = cell_x(corners, index, row.len());
            writer.draw_text(Point::new(middle, top + 0.7 * ROW_HEIGHT), text, &black);
            if index > 0 {
                let left = f64::midpoint(cell_x(corners, index - 1, row.len()), middle);
                writer.draw_line(
                    Point::new(left, top),
                    Point::new(left, top + ROW_HEIGHT),
                    &black,
                    None,
                );
            }
        }
    }
}

pub(crate) fn svg(picture: &Picture) -> String {
    let mut graph = VisualGraph::new(TopToBottom);
    let outline =
        |shape| Element::create(ShapeKind::new_box(""), style("black"), LeftToRight, size(shape));
    let handles: Vec<_> =
        picture.shapes.iter().map(|shape| graph.add_node(outline(shape))).collect();
    let mut edges = Vec::new();
    for (user, shape) in picture.shapes.iter().enumerate() {
        for (input, &port) in shape.inputs.iter().enumerate() {
            graph.add_edge(Arrow::default(), handles[port.0], handles[user]);
            edges.push((port, user, input));
        }
    }
    let mut routes = Routes(Vec::new());
    graph.do_it(false, false, false, &mut routes);

    let mut writer = SVGWriter::new();
    let corners = |shape: usize| graph.pos(handles[shape]).bbox(false);
    for (index, shape) in picture.shapes.iter().enumerate() {
        draw_shape(&mut writer, shape, corners(index));
    }
    for ((port @ (maker, result), user, input), mut route) in edges.into_iter().zip(routes.0) {
        let (above, below) = (corners(maker), corners(user));
        let head =
            Point::new(cell_x(above, result, picture.shapes[maker].results.len()), above.1.y);
        let tail = Point::new(cell_x(below, input, picture.shapes[user].inputs.len()), below.0.y);
        route[0] = (head, head.add(LEAD));
        route.pop();
        route.push((tail.sub(LEAD), tail));
        let (colour, is_dashed) = look(picture, port);
        // The arrow points from a use up to its definition.
        writer.draw_arrow(&route, is_dashed, (true, false), &style(colour), None, "");
    }
    // Black lines need a background, on a dark page. Not every viewer knows the middle baseline.
    let text = writer.finalize().replace(r#"dominant-baseline="middle" "#, "");
    text.replacen("<svg ", r#"<svg style="background: white" "#, 1)
}
