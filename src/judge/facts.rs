//! The lines that carry behaviour, so that wording is not taken for logic.

use std::collections::BTreeSet;

use regex::Regex;
use serde::Serialize;

use super::difference::{Difference, Side};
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

pub enum Agreement {
    Same,
    /// The same, and then a question of the program's own.
    ReadsOn,
    Different(Difference),
}

impl Fact {
    pub fn is_read(&self) -> bool {
        self.pattern.is_none()
    }

    /// A paraphrase that gives no values agrees with any.
    fn agrees_with(&self, other: &Self) -> bool {
        let vague = !self.is_read() && (self.values.is_empty() || other.values.is_empty());
        self.pattern == other.pattern
            && self.rows.len() == other.rows.len()
            && (vague || self.values == other.values)
    }

    /// The item in which it first differs from `other`.
    fn differing_item(&self, other: Option<&Self>) -> usize {
        let other = other.filter(|it| it.pattern == self.pattern).map_or(&[][..], |it| &it.values);
        let mut agreed = self.values.iter().zip(other).take_while(|(a, b)| a == b).count();
        let differs = |(_, values): &&(usize, usize)| {
            agreed.checked_sub(*values).map(|rest| agreed = rest).is_none()
        };
        self.rows.iter().find(differs).unwrap_or(&self.rows[self.rows.len() - 1]).0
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
        let mut found: Vec<(std::ops::Range<usize>, usize, Vec<String>)> = Vec::new();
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

    pub fn compare(
        &self,
        expected: &Transcript,
        actual: &Transcript,
        setting: Setting,
    ) -> Agreement {
        let items = [lines(expected), lines(actual)];
        let [expected, actual] = [0, 1].map(|side| self.extract(&items[side], setting));
        // How many facts have agreed, and the item after the last of them.
        let (mut e, mut since) = (0, 0);
        for (a, fact) in actual.iter().enumerate() {
            let next = expected.get(e);
            if next.is_some_and(|it| it.agrees_with(fact)) {
                (e, since) = (e + 1, fact.rows[fact.rows.len() - 1].0 + 1);
            } else if fact.is_read()
                && next.is_none()
                && setting == Setting::Dialogue
                && !self.asks_again(&items[1], fact.rows[0].0)
            {
                return Agreement::ReadsOn;
            } else {
                let in_banner = setting == Setting::Dialogue
                    && e == 0
                    && next.is_some_and(|it| it.pattern != fact.pattern);
                let welcome = setting == Setting::CallThatMayPrintMore
                    && expected.iter().all(|it| it.pattern != fact.pattern);
                if fact.is_read() || !(in_banner || welcome || self.repeats(fact, &actual[..a])) {
                    return Agreement::Different(self.difference(
                        &items,
                        [next, Some(fact)],
                        since,
                    ));
                }
            }
        }
        match expected.get(e) {
            Some(next) => Agreement::Different(self.difference(&items, [Some(next), None], since)),
            None => Agreement::Same,
        }
    }

    /// `since` is the actual item after the last fact that agreed.
    fn difference(
        &self,
        items: &[Vec<Item>; 2],
        facts: [Option<&Fact>; 2],
        since: usize,
    ) -> Difference {
        let [expected, actual] = items;
        let place = |side: usize| {
            facts[side].map_or(items[side].len(), |it| it.differing_item(facts[1 - side]))
        };
        let side = |side: usize, place| {
            let mut it = Side::at(&items[side], place);
            it.fact = facts[side].filter(|it| !it.is_read()).map(|it| it.name.clone());
            it
        };
        // A question of its own at the start takes the first answer, and all the rest follows.
        let [wanted, asked] = [expected, actual].map(|it| prompts(it).take(2).collect::<Vec<_>>());
        if asked.len() == 2 && asked[0] != asked[1] && wanted.first() == asked.get(1) {
            let first = |items: &[Item]| {
                Side::at(items, items.iter().position(|it| it.text().is_none()).unwrap_or(0))
            };
            return Difference::new(first(expected), first(actual));
        }
        // Where a fact is missing, a line that was not recognised was probably meant as that fact.
        let missing =
            facts[0].is_some_and(|it| !it.is_read()) && facts[1].is_none_or(Fact::is_read);
        let end = place(1).saturating_sub(usize::from(facts[1].is_some()));
        let stands_in = |at: &usize| {
            let words = actual[*at].text().is_some_and(|it| can_slip(it) && !self.is_aside(it));
            let mut nearby = expected.iter().skip(place(0).saturating_sub(1)).take(3);
            missing && words && nearby.all(|it| it.said != actual[*at].said)
        };
        let instead = (since..end).next_back().filter(stands_in);
        Difference::new(side(0, place(0)), side(1, instead.unwrap_or(place(1))))
    }

    fn is_aside(&self, line: &str) -> bool {
        self.asides.iter().any(|it| it.is_match(line))
    }

    /// One of the dialogue's own prompts means that it goes on when it should be over.
    fn asks_again(&self, items: &[Item], read: usize) -> bool {
        let last = prompts(&items[read.saturating_sub(1)..=read]).next();
        last.is_some_and(|last| {
            self.prompts.contains(&last) || prompts(&items[..read]).any(|it| it == last)
        })
    }

    fn repeats(&self, fact: &Fact, before: &[Fact]) -> bool {
        let at_once = before.last().is_some_and(|it| it.agrees_with(fact));
        let latest = before.iter().rfind(|it| it.pattern == fact.pattern);
        let again = !fact.values.is_empty() && latest.is_some_and(|it| it.values == fact.values);
        fact.pattern.is_some_and(|it| self.patterns[it].may_repeat) && (at_once || again)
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
