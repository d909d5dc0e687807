//! Reads what a Python program printed, and the records that `host/record.py` put between.
//! A program could forge them, but only to say what it could as well have done.

use std::mem;

use super::{Ending, Frame, Limit, Run};
use crate::transcript::Segment;
use crate::transcript::repl::Call;

const MARK: &str = "\0\x1brubricate\0";
const SEPARATOR: &str = "\0\x1f";

/// `ending` is how the process ended, which the records may explain better.
pub fn read(stream: &str, main: &str, ending: Ending) -> Run {
    let mut run = Run::default();
    let mut explained = None;
    let mut chunks = stream.split(MARK);
    run.transcript.push(Segment::Printed(chunks.next().unwrap_or_default().into()));
    for (letter, body) in chunks.filter_map(|chunk| chunk.split_at_checked(1)) {
        let mut fields = body.split(SEPARATOR);
        let mut field = || fields.next().unwrap_or_default().to_owned();
        match letter {
            "o" => run.transcript.push(Segment::Printed(body.into())),
            "e" => run.transcript.push(Segment::Aside(body.into())),
            "i" => run.transcript.push(Segment::Typed(body.into())),
            "s" => run.transcript.push(Segment::Starved),
            "g" => run.strokes = serde_json::from_str(body).unwrap_or_default(),
            "m" => explained = Some(Ending::Undefined(body.into())),
            "t" => {
                explained = Some(Ending::OverLimit(Limit::Time));
                run.frames = frames(fields, main);
            }
            "x" => {
                explained = Some(match (field(), field()) {
                    (kind, _) if kind.ends_with("MemoryError") => Ending::OverLimit(Limit::Memory),
                    (kind, message) => Ending::Raised { kind, message },
                });
                run.frames = frames(fields, main);
            }
            "d" => {
                run.granted = field().parse().unwrap_or(0);
                let bounds: Vec<i64> = fields.flat_map(str::parse).collect();
                run.draws =
                    bounds.chunks_exact(2).map(|it| (it[0].min(it[1]), it[0].max(it[1]))).collect();
            }
            "r" => {
                let returned = Some(value(&field()));
                let change = || Some((fields.next()?.parse().ok()?, value(fields.next()?)));
                let changed = std::iter::from_fn(change).collect();
                let mut transcript = mem::take(&mut run.transcript);
                if matches!(transcript.segments().last(), Some(Segment::Printed(it)) if !it.ends_with('\n'))
                {
                    // As in a golden, where the value starts a line.
                    transcript.push(Segment::Printed("\n".into()));
                }
                run.calls.push(Call { expression: String::new(), transcript, returned, changed });
            }
            _ => {}
        }
    }
    run.ending = match ending {
        Ending::OverLimit(_) => ending,
        _ => explained.unwrap_or(ending),
    };
    run
}

fn frames<'a>(mut fields: impl Iterator<Item = &'a str>, main: &str) -> Vec<Frame> {
    let frame = || {
        let file = fields.next()?.trim_start_matches("./");
        Some(Frame {
            in_main: file == main,
            file: file.into(),
            line: fields.next()?.parse().ok()?,
            function: fields.next()?.into(),
        })
    };
    std::iter::from_fn(frame).take(8).collect()
}

/// A `repr` on one line, without the address that would differ from run to run.
fn value(repr: &str) -> String {
    let repr = repr.replace('\n', "\\n").replace('\r', "\\r");
    let mut pieces = repr.split(" at 0x");
    let mut value = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.trim_start_matches(|c: char| c.is_ascii_hexdigit()) {
            rest if rest.starts_with('>') => value.push_str(rest),
            _ => value.extend([" at 0x", piece]),
        }
    }
    value
}
