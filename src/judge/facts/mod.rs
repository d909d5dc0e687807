//! The lines that carry behaviour, so that wording is not taken for logic.

mod agreement;

use std::collections::BTreeSet;
use std::ops::Range;

pub use agreement::Agreement;
use regex::Regex;
use serde::Serialize;

use super::items::{Item, Matching, Said};
use crate::transcript::Transcript;

/// A slip is this many letters added, dropped, changed or swapped.
const SLIP: usize = 2;
/// In a line with fewer letters, any change is another line.
const FEWEST_LETTERS: usize = 5;
const MOST_KNOWN_LINES: usize = 500;
const LONGEST_KNOWN_GOLDEN: usize = 20_000;

pub struct FactPattern {
    pub name: String,
    pub pattern: Regex,
    pub lines: usize,
    pub may_repeat: bool,
    pub unless: Option<Regex>,
}

#[derive(Default)]
pub struct Facts {
    patterns: Vec<FactPattern>,
    asides: Vec<Regex>,
    /// The goldens' lines, with `#` for each number: what a slip can be a slip for.
    known: BTreeSet<String>,
    /// Those among them that ask for input.
    prompts: BTreeSet<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Fact {
    /// `typed` for a line of input.
    pub name: String,
    /// What the pattern captured, in lower case.
    pub values: Vec<String>,
    #[serde(skip)]
    pattern: Option<usize>,
    /// Each of its lines: which item it is, and how many values it gave.
    #[serde(skip)]
    rows: Vec<(usize, usize)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Setting {
    Dialogue,
    Call,
    CallThatMayPrintMore,
}

impl Fact {
    pub fn is_read(&self) -> bool {
        self.pattern.is_none()
    }
}

impl Facts {
    pub fn new(patterns: Vec<FactPattern>, asides: Vec<Regex>) -> Self {
        Self { patterns, asides, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    pub fn has(&self, name: &str) -> bool {
        self.patterns.iter().any(|it| it.name == name)
    }

    pub fn learn(&mut self, golden: &Transcript) {
        if self.is_empty()
            || self.known.len() > MOST_KNOWN_LINES
            || golden.size() > LONGEST_KNOWN_GOLDEN
        {
            return;
        }
        let items = lines(golden);
        self.known.extend(
            items.iter().filter_map(Item::text).filter(|it| can_slip(it)).map(|it| mask(it).0),
        );
        self.prompts.extend(prompts(&items));
    }

    pub fn of(&self, transcript: &Transcript) -> Vec<Fact> {
        self.extract(&lines(transcript), Setting::Call)
    }

    fn extract(&self, items: &[Item], setting: Setting) -> Vec<Fact> {
        let mut facts: Vec<Fact> = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let text = match &item.said {
                Said::Text(text) => text,
                Said::Read(line) => {
                    let values = line.iter().map(|it| it.to_string()).collect();
                    facts.push(Fact {
                        name: "typed".into(),
                        values,
                        pattern: None,
                        rows: vec![(index, 1)],
                    });
                    continue;
                }
            };
            for (pattern, values) in self.in_line(text) {
                let unfinished = |it: &&mut Fact| {
                    it.pattern == Some(pattern) && it.rows.len() < self.patterns[pattern].lines
                };
                let row = (index, values.len());
                if let Some(fact) = facts.last_mut().filter(unfinished) {
                    fact.rows.push(row);
                    fact.values.extend(values);
                } else {
                    let name = self.patterns[pattern].name.clone();
                    facts.push(Fact { name, values, pattern: Some(pattern), rows: vec![row] });
                }
            }
        }
        let unless = |fact: &Fact| {
            self.patterns[fact.pattern?]
                .unless
                .as_ref()
                .map(|it| it.is_match(&fact.values.concat()))
        };
        facts.retain(|fact| setting != Setting::Dialogue || unless(fact) != Some(true));
        facts
    }

    fn in_line(&self, line: &str) -> Vec<(usize, Vec<String>)> {
        if self.is_aside(line) {
            return Vec::new();
        }
        let found = self.matches(line);
        if found.is_empty() {
            self.corrected(line).map_or(found, |line| self.matches(&line))
        } else {
            found
        }
    }

    /// Left to right. Where two patterns want the same text, the one declared first has it.
    fn matches(&self, line: &str) -> Vec<(usize, Vec<String>)> {
        let mut found: Vec<(Range<usize>, usize, Vec<String>)> = Vec::new();
        for (index, fact) in self.patterns.iter().enumerate() {
            let Some(captures) = fact.pattern.captures(line) else { continue };
            let range = captures.get_match().range();
            if found.iter().all(|(taken, ..)| taken.end <= range.start || range.end <= taken.start)
            {
                let values =
                    captures.iter().skip(1).flatten().map(|it| it.as_str().trim().to_lowercase());
                found.push((range, index, values.collect()));
            }
        }
        found.sort_by_key(|(range, ..)| range.start);
        found.into_iter().map(|(_, index, values)| (index, values)).collect()
    }

    /// The one known line that this is a slip for, with this line's own numbers.
    fn corrected(&self, line: &str) -> Option<String> {
        let (masked, numbers) = can_slip(line).then(|| mask(line))?;
        let alike = self.known.iter().filter(|it| {
            it.len().abs_diff(masked.len()) <= 2 * SLIP && it.matches('#').count() == numbers.len()
        });
        let distance =
            |known: &str| strsim::osa_distance(&known.to_lowercase(), &masked.to_lowercase());
        let mut near: Vec<(usize, &String)> =
            alike.map(|it| (distance(it), it)).filter(|it| it.0 <= SLIP).collect();
        near.sort();
        let nearest = near.first().filter(|it| near.get(1).is_none_or(|next| next.0 > it.0))?;
        Some(
            nearest
                .1
                .split('#')
                .zip(numbers.into_iter().chain([""]))
                .flat_map(|(text, number)| [text, number])
                .collect(),
        )
    }

    fn is_aside(&self, line: &str) -> bool {
        self.asides.iter().any(|it| it.is_match(line))
    }
}

fn lines(transcript: &Transcript) -> Vec<Item<'_>> {
    Matching::default().items(transcript, &[])
}

/// The line before each read.
fn prompts(items: &[Item]) -> impl Iterator<Item = String> {
    items
        .windows(2)
        .filter(|pair| pair[1].text().is_none())
        .filter_map(|pair| Some(mask(pair[0].text()?).0))
}

fn can_slip(line: &str) -> bool {
    line.len() < 200
        && !line.contains('#')
        && line.chars().filter(|c| c.is_alphabetic()).count() >= FEWEST_LETTERS
}

/// The line with `#` for each number, and the numbers.
pub(super) fn mask(line: &str) -> (String, Vec<&str>) {
    let (mut masked, mut numbers, mut rest) = (String::new(), Vec::new(), line.trim());
    while let Some(digit) = rest.find(|c: char| c.is_ascii_digit()) {
        let start = rest[..digit].strip_suffix('-').map_or(digit, str::len);
        let end =
            rest[digit..].find(|c: char| !c.is_ascii_digit()).map_or(rest.len(), |it| digit + it);
        masked.extend([&rest[..start], "#"]);
        numbers.push(&rest[start..end]);
        rest = &rest[end..];
    }
    (masked + rest, numbers)
}
