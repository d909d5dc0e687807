//! Normalising a transcript into the items that are compared: lines or tokens, and reads.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::difference::{Difference, Side};
use crate::assignment::spec::{Match, Repeat};
use crate::transcript::{Segment, Transcript};

#[derive(Clone, Copy)]
pub struct Matching {
    pub mode: Match,
    pub case_sensitive: bool,
    pub space_sensitive: bool,
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
}

impl Default for Matching {
    fn default() -> Self {
        Self {
            mode: Match::Lines,
            case_sensitive: true,
            space_sensitive: false,
            absolute: None,
            relative: None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Item<'t> {
    pub said: Said<'t>,
    /// Which line of the terminal it is on.
    pub line: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Said<'t> {
    Text(Cow<'t, str>),
    /// `None` if no input was left.
    Read(Option<&'t str>),
}

impl Item<'_> {
    pub fn text(&self) -> Option<&str> {
        match &self.said {
            Said::Text(text) => Some(text),
            Said::Read(_) => None,
        }
    }
}

/// What `isspace` says in C, as in Kattis.
fn is_space(c: char) -> bool {
    c.is_ascii_whitespace() || c == '\x0b'
}

/// A line without colour codes, screen clearing or trailing space.
fn cleaned(line: &str) -> Cow<'_, str> {
    static CODES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07]*\x07|\x1b\(B|\x1bc|[\x07\x0c]")
            .expect("a valid pattern")
    });
    if line.contains(['\x1b', '\x07', '\x0c']) {
        CODES.replace_all(line, "").trim_start_matches('\r').trim_end().to_owned().into()
    } else {
        line.trim_start_matches('\r').trim_end().into()
    }
}

impl Matching {
    pub fn items<'t>(&self, transcript: &'t Transcript, repeats: &[Repeat]) -> Vec<Item<'t>> {
        let (mut items, mut line) = (Vec::new(), 0);
        for segment in transcript.segments() {
            match segment {
                Segment::Printed(text) => {
                    for piece in text.split_inclusive('\n') {
                        items.extend(
                            self.split(piece)
                                .into_iter()
                                .map(|it| Item { said: Said::Text(it), line }),
                        );
                        line += usize::from(piece.ends_with('\n'));
                    }
                }
                Segment::Typed(typed) => {
                    items.push(Item { said: Said::Read(Some(typed)), line });
                    line += 1;
                }
                Segment::Starved => items.push(Item { said: Said::Read(None), line }),
                Segment::Aside(_) => {}
            }
        }
        repeats.iter().for_each(|repeat| drop_repeat(&mut items, repeat));
        items
    }

    fn split<'t>(&self, line: &'t str) -> Vec<Cow<'t, str>> {
        let mut pieces: Vec<Cow<str>> = match self.mode {
            Match::Exact => vec![line.into()],
            Match::Lines => vec![cleaned(line)],
            Match::Tokens if self.space_sensitive => {
                words_and_spaces(line).map(Cow::from).collect()
            }
            Match::Tokens => line.split(is_space).map(Cow::from).collect(),
        };
        pieces.retain(|piece| !piece.is_empty());
        pieces
    }

    pub fn same_text(&self, expected: &str, actual: &str) -> bool {
        let same_word = |expected: &str, actual: &str| match (
            self.tolerant_number(expected),
            self.tolerant_number(actual),
        ) {
            (Some(expected), Some(actual)) => {
                let error = (expected - actual).abs();
                self.absolute.is_some_and(|it| error <= it)
                    || self.relative.is_some_and(|it| error <= it * expected.abs())
            }
            _ => {
                expected == actual
                    || (!self.case_sensitive && expected.eq_ignore_ascii_case(actual))
            }
        };
        let mut actual_words = words_and_spaces(actual);
        expected == actual
            || (words_and_spaces(expected)
                .all(|word| actual_words.next().is_some_and(|it| same_word(word, it)))
                && actual_words.next().is_none())
    }

    fn tolerant_number(&self, word: &str) -> Option<f64> {
        self.absolute.or(self.relative)?;
        word.parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// With `more_allowed`, text that was not expected is passed over.
    pub fn first_difference(
        &self,
        expected: &[Item],
        actual: &[Item],
        more_allowed: bool,
    ) -> Option<Difference> {
        let (mut e, mut a, mut agreed) = (0, 0, 0);
        loop {
            let same = match (expected.get(e).map(|it| &it.said), actual.get(a).map(|it| &it.said))
            {
                (None, None) => return None,
                (Some(Said::Text(expected)), Some(Said::Text(actual))) => {
                    self.same_text(expected, actual)
                }
                (expected, actual) => expected == actual,
            };
            if same {
                (e, a, agreed) = (e + 1, a + 1, a + 1);
            } else if more_allowed && actual.get(a).is_some_and(|it| it.text().is_some()) {
                a += 1;
            } else {
                let a =
                    if expected.get(e).is_some_and(|it| it.text().is_some()) { agreed } else { a };
                return Some(Difference::new(Side::at(expected, e), Side::at(actual, a)));
            }
        }
    }
}

/// Every word and every single space character, in order.
fn words_and_spaces(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text.split_inclusive(is_space).flat_map(|piece| {
        let (word, space) = piece.split_at(piece.trim_end_matches(is_space).len());
        [word, space]
    });
    pieces.filter(|piece| !piece.is_empty())
}

fn drop_repeat(items: &mut Vec<Item>, repeat: &Repeat) {
    let size = repeat.lines;
    let doubled = |at: &usize| {
        let (first, second) = items[at - 2 * size..*at].split_at(size);
        items[*at].text().map(str::trim) == Some(repeat.before.trim())
            && first.iter().zip(second).all(|(a, b)| a.said == b.said && a.text().is_some())
    };
    if let Some(at) = (2 * size..items.len()).find(doubled) {
        items.drain(at - size..at);
    }
}
