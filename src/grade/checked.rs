//! Puts a run before its checker, and turns the ruling into a finding.

use anyhow::{Context, Result};

use super::tools::{Evidence, Ruling};
use super::trial::Trial;
use crate::assignment::{Calls, Dialogue, Program, Purpose};
use crate::judge::{Comparer, Finding, ending};
use crate::results::Verdict;
use crate::run::{Input, Run};
use crate::text;
use crate::transcript::Transcript;
use crate::transcript::repl::{self, Call};

impl Trial<'_, '_> {
    pub(super) fn checked_dialogue(
        &mut self,
        id: &str,
        dialogue: &Dialogue,
        checker: &Program,
        run: &Run,
    ) -> Result<Finding> {
        let comparer = &self.part.comparer;
        let (actual, input) = (run.as_read(dialogue.exit), dialogue.script.input.bytes());
        let evidence = Evidence {
            case: id,
            input: text::lossy(&input).lines().map(Into::into).collect(),
            wishes: &dialogue.script.wishes,
            call: None,
            transcript: actual.to_string(),
            answer: dialogue.expected.to_string(),
            facts: comparer.facts.of(&actual),
            strokes: &run.strokes,
            streams: (input, actual.output()),
        };
        let failure = match actual.starved() {
            true => Some(ending::out_of_input("Your program")),
            false => ending::failure(run, dialogue.exit, self.part.limits, "Your program"),
        };
        let finding = match self.tools.check(checker, self.part, evidence)? {
            Ruling::Expect { transcript } => {
                return Ok(self.compare(&Transcript::parse(&transcript), dialogue.exit, run));
            }
            // A drawing that is right stays right, whatever happens after it.
            Ruling::Accept => {
                match failure.filter(|_| !matches!(dialogue.purpose, Purpose::Drawing)) {
                    None if !self.show_all => return Ok(Finding::pass()),
                    failure => failure.unwrap_or_else(Finding::pass),
                }
            }
            Ruling::Undecided { message } => {
                failure.unwrap_or(Finding::new(Verdict::Pending, message))
            }
            Ruling::Reject { message, transcript } => {
                let crash = failure.filter(|it| it.verdict != Verdict::Wrong);
                let earlier =
                    transcript.and_then(|it| comparer.departure(&Transcript::parse(&it), run));
                match (crash, earlier) {
                    (None, Some(earlier)) => return Ok(earlier),
                    (crash, _) => crash.unwrap_or_else(|| rejection(message)),
                }
            }
        };
        Ok(finding.with_run(run))
    }

    pub(super) fn checked_call(
        &mut self,
        id: &str,
        calls: &Calls,
        (index, actual): (usize, &Call),
        checker: &Program,
        run: &Run,
    ) -> Result<Finding> {
        let (golden, input) = (&calls.expected[index], &calls.script.calls[index].1);
        let evidence = Evidence {
            case: id,
            input: input.clone(),
            wishes: &calls.script.wishes,
            call: Some(&golden.expression),
            transcript: actual.to_string(),
            answer: golden.to_string(),
            facts: self.part.comparer.facts.of(&actual.transcript),
            strokes: &[],
            streams: (Input::Typed(input.clone()).bytes(), actual.to_string()),
        };
        let bare = Call { expression: golden.expression.clone(), ..Call::default() };
        Ok(match self.tools.check(checker, self.part, evidence)? {
            Ruling::Accept => Finding::pass(),
            Ruling::Undecided { message } => Finding::new(Verdict::Pending, message),
            Ruling::Reject { message, .. } => {
                let mut finding = Comparer::show_call(rejection(message), &bare, actual, None);
                finding.detail().expected = Default::default();
                finding
            }
            Ruling::Expect { transcript } => {
                let expected = repl::parse(&transcript)
                    .pop()
                    .context("the checker's transcript holds no call")?;
                self.part.comparer.call(&expected, actual, &calls.allow, run, self.part.limits)
            }
        })
    }
}

/// Rejections that differ only in their numbers have one cause.
fn rejection(message: String) -> Finding {
    let sentence = message.split_inclusive(". ").next().unwrap_or_default().trim();
    let mut cause = sentence.trim_end_matches('.').replace(|c: char| c.is_ascii_digit(), "#");
    // A cause is a phrase, but a word such as `AI` keeps its capitals.
    if matches!(cause.as_bytes(), [b'A'..=b'Z', b'a'..=b'z', ..]) {
        cause[..1].make_ascii_lowercase();
    }
    Finding::new(Verdict::Wrong, message).because(text::clip(&cause, 120))
}
