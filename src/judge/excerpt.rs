//! A transcript as lines to show, cut down to what a report has room for.

use std::mem;

use crate::results::{Excerpt, Line};
use crate::text;
use crate::transcript::{Segment, Transcript};

const LINES_BEFORE: usize = 120;
const LINES_AFTER: usize = 100;
const LONGEST_LINE: usize = 240;

pub fn lines_of(transcript: &Transcript) -> Vec<Line> {
    let (mut lines, mut line) = (Vec::new(), Line::default());
    for segment in transcript.segments() {
        match segment {
            Segment::Printed(text) => {
                for piece in text.split_inclusive('\n') {
                    line.text.push_str(piece.strip_suffix('\n').unwrap_or(piece));
                    if piece.ends_with('\n') {
                        lines.push(mem::take(&mut line));
                    }
                }
            }
            Segment::Typed(typed) => {
                lines.push(Line { typed: Some(typed.clone()), ..mem::take(&mut line) })
            }
            Segment::Starved => lines.push(Line { waits: true, ..mem::take(&mut line) }),
            Segment::Aside(_) => {}
        }
    }
    lines.extend((!line.text.is_empty()).then_some(line));
    lines
}

pub fn around(lines: Vec<Line>, mark: Option<usize>) -> Excerpt {
    let centre = mark.unwrap_or(LINES_BEFORE).min(lines.len());
    let (start, end) = (centre.saturating_sub(LINES_BEFORE), lines.len().min(centre + LINES_AFTER));
    let clip = |line: &Line| Line { text: text::clip(&line.text, LONGEST_LINE), ..line.clone() };
    Excerpt {
        lines: lines[start..end].iter().map(clip).collect(),
        mark: mark.map(|_| centre - start),
        omitted: (start, lines.len() - end),
    }
}
