//! The first place where two transcripts part, and a sentence about it.

use super::Finding;
use super::items::{Item, Said};
use crate::results::Verdict;
use crate::text::{quote, without_spaces};

/// What one transcript does at that place.
#[derive(Clone, Debug)]
pub struct Side {
    act: Act,
    line: usize,
    /// The last line that was typed before it.
    after: Option<String>,
    /// The name of the fact, if it is one.
    pub fact: Option<String>,
}

#[derive(Clone, Debug)]
enum Act {
    Prints(String),
    /// With its prompt, if there is one.
    Asks(Option<String>),
    Ends,
}

impl Side {
    pub fn at(items: &[Item], index: usize) -> Self {
        let typed = |item: &Item| match item.said {
            Said::Read(line) => line.map(str::to_owned),
            Said::Text(_) => None,
        };
        let after = items.iter().take(index).rev().find_map(typed);
        let Some(item) = items.get(index) else {
            return Self {
                act: Act::Ends,
                line: items.last().map_or(0, |it| it.line + 1),
                after,
                fact: None,
            };
        };
        let beside = |index: usize| items.get(index).filter(|it| it.line == item.line);
        let act = match item.text() {
            Some(text) if beside(index + 1).is_some_and(|it| it.text().is_none()) => {
                Act::Asks(Some(text.into()))
            }
            Some(text) => Act::Prints(text.into()),
            None => Act::Asks(beside(index.wrapping_sub(1)).and_then(Item::text).map(Into::into)),
        };
        Self { act, line: item.line, after, fact: None }
    }

    fn text(&self) -> &str {
        match &self.act {
            Act::Prints(text) | Act::Asks(Some(text)) => text,
            _ => "",
        }
    }

    /// The same for the same step of any dialogue.
    fn kind(&self) -> String {
        let masked = |text: &str| quote(super::facts::mask(text).0.trim());
        match (&self.fact, &self.act) {
            (Some(fact), _) => fact.clone(),
            (None, Act::Prints(text)) => masked(text),
            (None, Act::Asks(Some(prompt))) if prompt.contains(char::is_numeric) => {
                "the prompt".into()
            }
            (None, Act::Asks(Some(prompt))) => format!("the prompt {}", masked(prompt)),
            (None, Act::Asks(None)) => "reading input".into(),
            (None, Act::Ends) => "the end".into(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Difference {
    expected: Side,
    actual: Side,
    /// The line in the expected transcript, and in the actual one.
    pub marks: [usize; 2],
}

impl Difference {
    pub fn new(expected: Side, actual: Side) -> Self {
        Self { marks: [expected.line, actual.line], expected, actual }
    }

    pub fn is_past_expected(&self) -> bool {
        matches!(self.expected.act, Act::Ends)
    }

    /// `who` is "your program", or the name of a function.
    pub fn finding(&self, verdict: Verdict, who: &str) -> Finding {
        let did = match &self.actual.act {
            Act::Prints(text) => format!("printed {}", quote(text)),
            Act::Asks(Some(prompt)) => format!("asked {}", quote(prompt)),
            Act::Asks(None) => "waited for input".into(),
            Act::Ends => "ended".into(),
        };
        let should = match (&self.expected.act, &self.expected.fact) {
            (Act::Prints(text), Some(fact)) => format!("printed {} ({fact})", quote(text)),
            (Act::Prints(text), None) => format!("printed {}", quote(text)),
            (Act::Asks(Some(prompt)), _) => format!("asked {}", quote(prompt)),
            (Act::Asks(None), _) => "read a line of input".into(),
            (Act::Ends, _) => "ended".into(),
        };
        let sentence = match &self.actual.after {
            Some(typed) => format!("After {} was typed, {who} {did}", quote(typed)),
            None => format!("{} {did}", who.replacen("your", "Your", 1)),
        };
        let message = format!(
            "{sentence} where it should have {should}.{}",
            remark(self.expected.text(), self.actual.text())
        );
        Finding::new(verdict, message).because(self.cause())
    }

    fn cause(&self) -> String {
        let (expected, actual) = (self.expected.kind(), self.actual.kind());
        match (&self.expected.act, &self.actual.act, &self.actual.fact) {
            (_, _, Some(_)) if expected == actual => format!("{expected} is not as expected"),
            (_, Act::Ends, _) => format!("stops short of {expected}"),
            (Act::Ends, Act::Asks(_), None) => "asks for input when it should be done".into(),
            (Act::Ends, _, None) => "prints more when it should be done".into(),
            (Act::Ends, ..) => format!("{actual} comes when it should be done"),
            (Act::Asks(_), Act::Asks(_), None) => format!("other words for {expected}"),
            (_, Act::Asks(_), None) => format!("asks for input instead of printing {expected}"),
            (_, Act::Prints(_), None) => format!("other text instead of {expected}"),
            _ => format!("prints {actual} instead of {expected}"),
        }
    }
}

/// Names a difference that is hard to see.
pub fn remark(expected: &str, actual: &str) -> &'static str {
    match () {
        _ if actual.contains('\u{fffd}') => {
            " Some of what it printed is not valid UTF-8 text: print strings, not raw bytes."
        }
        _ if actual == "None" => {
            " That comes from printing the call of a function that returns nothing."
        }
        _ if expected.is_empty() || actual.is_empty() || expected == actual => "",
        _ if without_spaces(expected) == without_spaces(actual) => " Only the spacing differs.",
        _ if expected.eq_ignore_ascii_case(actual) => " Only the capitals differ.",
        _ if expected.replace('0', "O") == actual.replace('0', "O") => {
            " The digit 0 is not the letter O."
        }
        _ => "",
    }
}
