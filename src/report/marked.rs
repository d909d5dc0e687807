//! Expected and actual lines with the differing characters marked, for the terminal and for HTML.

use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use crate::results::{Detail, Excerpt};
use crate::text;

pub struct Row {
    /// Pieces of printed text, and whether each differs.
    pub pieces: Vec<(bool, String)>,
    pub typed: Option<String>,
    /// It is the first line that differs.
    pub marked: bool,
    /// Our own words, and not the program's.
    pub comment: Option<String>,
}

impl Row {
    fn comment(text: String, marked: bool) -> Self {
        Self { pieces: Vec::new(), typed: None, marked, comment: Some(text) }
    }
}

/// The expected rows and the actual ones, with so many lines before and after the difference.
pub fn rows(detail: &Detail, before: usize, after: usize) -> [Vec<Row>; 2] {
    let marked_text = |it: &Excerpt| Some(text::one_line(&it.lines.get(it.mark?)?.text));
    let pieces = marked_text(&detail.expected)
        .zip(marked_text(&detail.actual))
        .map(|(expected, actual)| differing(&expected, &actual));
    let [expected, actual] = pieces.map_or([None, None], |it| it.map(Some));
    // What was expected helps only where there is a difference to point at.
    let compared = detail.expected.mark.is_some() && !detail.expected.lines.is_empty();
    let expected =
        if compared { side(&detail.expected, expected, before, after) } else { Vec::new() };
    [expected, side(&detail.actual, actual, before, after)]
}

fn side(
    excerpt: &Excerpt,
    mut pieces: Option<Vec<(bool, String)>>,
    before: usize,
    after: usize,
) -> Vec<Row> {
    let centre = excerpt.mark.unwrap_or(excerpt.lines.len());
    let (start, end) =
        (centre.saturating_sub(before), excerpt.lines.len().min(centre.saturating_add(after) + 1));
    let omitted = |lines: usize, what| {
        (lines > 0).then(|| Row::comment(format!("({})", text::count(lines, what)), false))
    };
    let mut rows = Vec::from_iter(omitted(excerpt.omitted.0 + start, "earlier line"));
    for (at, line) in excerpt.lines.iter().enumerate().take(end).skip(start) {
        let marked = excerpt.mark == Some(at);
        rows.push(Row {
            pieces: pieces
                .take_if(|_| marked)
                .unwrap_or_else(|| vec![(false, text::visible(&line.text).into())]),
            typed: line.typed.as_deref().map(text::one_line),
            marked,
            comment: line.waits.then(|| "(waits for input)".into()),
        });
    }
    if excerpt.mark == Some(excerpt.lines.len()) {
        rows.push(Row::comment("(the end)".into(), true));
    }
    rows.extend(omitted(excerpt.omitted.1 + excerpt.lines.len() - end, "more line"));
    rows
}

/// Lines that have little in common differ as a whole: marking stray letters would only confuse.
fn differing(expected: &str, actual: &str) -> [Vec<(bool, String)>; 2] {
    let diff =
        TextDiff::configure().timeout(Duration::from_millis(200)).diff_chars(expected, actual);
    if diff.ratio() < 0.6 {
        return [expected, actual].map(|line| vec![(true, line.into())]);
    }
    let mut sides: [Vec<(bool, char)>; 2] = Default::default();
    if expected.chars().count() == actual.chars().count() {
        // In a row of cells, a character is changed and not moved.
        for (e, a) in expected.chars().zip(actual.chars()) {
            sides[0].push((e != a, e));
            sides[1].push((e != a, a));
        }
    } else {
        for change in diff.iter_all_changes() {
            for (side, other) in sides.iter_mut().zip([ChangeTag::Insert, ChangeTag::Delete]) {
                side.extend(
                    change
                        .value()
                        .chars()
                        .filter(|_| change.tag() != other)
                        .map(|c| (change.tag() != ChangeTag::Equal, c)),
                );
            }
        }
    }
    let shown = |(differs, c): &(bool, char)| {
        if *differs && c.is_whitespace() { if *c == ' ' { '·' } else { '␣' } } else { *c }
    };
    sides.map(|side| {
        side.chunk_by(|a, b| a.0 == b.0)
            .map(|run| (run[0].0, run.iter().map(shown).collect()))
            .collect()
    })
}
