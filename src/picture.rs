//! What a turtle drew, as SVG.

use std::fmt::Write;

use crate::run::Stroke;
use crate::text;

const MOST_POINTS: usize = 20_000;

/// The picture as it was left or, if it was wiped at the end, as it was before that.
pub fn svg(strokes: &[Stroke]) -> String {
    let wiped = strokes.iter().map(|it| it.until.unwrap_or(usize::MAX)).max();
    let mut room = MOST_POINTS;
    let shown: Vec<&Stroke> = strokes
        .iter()
        .filter(|it| Some(it.until.unwrap_or(usize::MAX)) == wiped && !it.points.is_empty())
        .take_while(|it| room.checked_sub(it.points.len()).map(|rest| room = rest).is_some())
        .collect();
    let extent = |axis: usize| {
        let reach = |it: &Stroke| it.size.map_or(it.width, |size| 2.0 * size);
        let values =
            shown.iter().flat_map(|it| it.points.iter().map(move |point| (point[axis], reach(it))));
        let (low, high) = values.fold((f64::MAX, f64::MIN), |(low, high), (at, reach)| {
            (low.min(at - reach), high.max(at + reach))
        });
        if low <= high { (low - 10.0, high + 10.0) } else { (-100.0, 100.0) }
    };
    let ((left, right), (bottom, top)) = (extent(0), extent(1));
    let (width, height) = (right - left, top - bottom);
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="{left:.0} {:.0} {width:.0} {height:.0}" role="img" aria-label="What the turtle drew" stroke-linecap="round" stroke-linejoin="round" style="background:#f4f4f4">"##,
        -top
    );
    for stroke in shown {
        let (colour, [x, y]) = (paint(&stroke.colour), stroke.points[0]);
        let _ = match &stroke.text {
            Some(words) => {
                let anchor = match stroke.align.as_deref() {
                    Some("left") => "start",
                    Some("right") => "end",
                    _ => "middle",
                };
                let size = stroke.size.unwrap_or(8.0) * 4.0 / 3.0;
                let words = text::one_line(&text::clip(words, 200))
                    .replace('&', "&amp;")
                    .replace('<', "&lt;")
                    .replace('>', "&gt;");
                write!(
                    svg,
                    r#"<text x="{x}" y="{:.1}" font-size="{size:.1}" font-family="sans-serif" text-anchor="{anchor}" fill="{colour}">{words}</text>"#,
                    -y - size / 4.0
                )
            }
            None => {
                let points: Vec<String> =
                    stroke.points.iter().map(|[x, y]| format!("{x:.1},{:.1}", -y)).collect();
                write!(
                    svg,
                    r#"<polyline points="{}" stroke="{colour}" stroke-width="{}" fill="{}"/>"#,
                    points.join(" "),
                    stroke.width,
                    paint(&stroke.fill)
                )
            }
        };
    }
    svg + "</svg>"
}

/// Tk's names for colours are those of SVG, but for spaces and numbered shades.
fn paint(colour: &Option<String>) -> String {
    let Some(colour) = colour else { return "none".into() };
    match colour.strip_prefix('#') {
        Some(digits) => format!(
            "#{}",
            digits.chars().filter(char::is_ascii_hexdigit).take(6).collect::<String>()
        ),
        None => colour.chars().filter(char::is_ascii_alphabetic).take(30).collect(),
    }
}
