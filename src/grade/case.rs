//! Runs the cases of one part on one built program.

use std::time::Duration;

use anyhow::{Context, Result};

use super::tools::{Evidence, Ruling, Tools};
use crate::assignment::{Calls, Dialogue, Part, Program, Purpose};
use crate::judge::{Comparer, Finding, ending};
use crate::picture;
use crate::results::Verdict;
use crate::run::{Ending, Input, Limit, Limits, Run, Script, Session, Source};
use crate::text::{self, count};
use crate::transcript::Transcript;
use crate::transcript::repl::{self, Call};

pub struct Trial<'t, 'a> {
    pub part: &'a Part,
    pub source: &'t Source,
    pub session: Session<'a>,
    pub tools: &'t mut Tools<'a>,
    pub pace: Pace,
    /// Keep the transcripts of cases that pass too.
    pub show_all: bool,
}

/// After two timeouts, the limit drops to ten times the slowest case that finished.
pub struct Pace {
    full: Limits,
    timeouts: u32,
    /// CPU time, and time on the clock.
    slowest: Option<(Duration, Duration)>,
}

impl Pace {
    pub fn new(full: Limits) -> Self {
        Self { full, timeouts: 0, slowest: None }
    }

    fn limits(&self, session: &Session) -> Limits {
        if self.timeouts < 2 {
            return self.full;
        }
        // A JVM needs most of this just to start.
        let least =
            Duration::from_millis(if matches!(session, Session::Python(_)) { 100 } else { 400 });
        let (cpu, elapsed) = self.slowest.unwrap_or_default();
        Limits {
            time: self.full.time.min(least.max(10 * cpu)),
            idle: self.full.idle.min(Duration::from_millis(500).max(10 * elapsed)),
            ..self.full
        }
    }

    pub fn slowest(&self) -> Duration {
        self.slowest.unwrap_or_default().0
    }

    fn note(&mut self, run: &Run) {
        match run.ending {
            Ending::OverLimit(Limit::Time | Limit::Waiting) => self.timeouts += 1,
            Ending::OverLimit(_) => {}
            // Loading a program for calls waits out its endless loop, which would raise the limit again.
            _ if !run.calls.is_empty() && self.timeouts >= 2 => {}
            _ => {
                let (cpu, elapsed) = self.slowest.unwrap_or_default();
                self.slowest = Some((cpu.max(run.cpu), elapsed.max(run.elapsed)));
            }
        }
    }
}

impl Trial<'_, '_> {
    pub fn play(&mut self, script: &Script) -> Result<Run> {
        let run = self.session.run(script, self.pace.limits(&self.session))?;
        self.pace.note(&run);
        Ok(run)
    }

    pub fn dialogue(&mut self, id: &str, dialogue: &Dialogue) -> Result<Finding> {
        if let Purpose::Rate(rate) = &dialogue.purpose {
            return self.rate(id, dialogue, rate);
        }
        let run = self.play(&dialogue.script)?;
        let mut finding = self.judge(id, dialogue, &run)?;
        if dialogue.checker.is_none()
            && !dialogue.script.wishes.is_empty()
            && finding.verdict == Verdict::Wrong
        {
            finding = self.in_view_of_wishes(id, dialogue, &run, finding)?;
        }
        if let (Input::Piped(bytes), Some(detail)) = (&dialogue.script.input, &mut finding.detail) {
            detail.input = text::lossy(&bytes[..bytes.len().min(4096)])
                .lines()
                .take(20)
                .map(|it| text::clip(it, 200))
                .collect();
        }
        if !dialogue.script.args.is_empty() && finding.verdict.is_failure() {
            finding.message +=
                &format!(" Its arguments were {}.", text::quote(&dialogue.script.args.join(" ")));
        }
        Ok(finding)
    }

    pub fn judge(&mut self, id: &str, dialogue: &Dialogue, run: &Run) -> Result<Finding> {
        let (comparer, limits) = (&self.part.comparer, self.part.limits);
        let mut finding = comparer.dialogue(&dialogue.expected, dialogue.exit, run, limits);
        let is_golden =
            finding.verdict == Verdict::Pass && !dialogue.expected.segments().is_empty();
        let drawing = matches!(dialogue.purpose, Purpose::Drawing);
        let mut expected = None;
        if let Some(checker) = dialogue.checker.as_ref().filter(|_| !is_golden) {
            let actual = run
                .transcript
                .past_the_end()
                .filter(|_| run.ending == Ending::Exited(dialogue.exit));
            let actual = actual.unwrap_or_else(|| run.transcript.plain());
            let failure = match actual.starved() {
                true if drawing => None,
                true => Some(Finding::new(
                    Verdict::Wrong,
                    "Your program asked for more input than it should.",
                )),
                false => ending::failure(run, dialogue.exit, limits, "Your program"),
            };
            let input = dialogue.script.input.bytes();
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
            finding = match self.tools.check(checker, self.part, evidence)? {
                Ruling::Expect { transcript } => comparer.dialogue(
                    expected.insert(Transcript::parse(&transcript)),
                    dialogue.exit,
                    run,
                    limits,
                ),
                // A drawing that is right stays right, whatever happens after it.
                Ruling::Accept => {
                    failure.filter(|_| !drawing).map_or_else(Finding::pass, |it| it.with_run(run))
                }
                Ruling::Undecided { message } => {
                    failure.unwrap_or(Finding::new(Verdict::Pending, message)).with_run(run)
                }
                Ruling::Reject { message, transcript } => {
                    let crash = failure
                        .filter(|it| it.verdict != Verdict::Wrong)
                        .map(|it| it.with_run(run));
                    let earlier = || comparer.departure(&Transcript::parse(&transcript?), run);
                    crash.or_else(earlier).unwrap_or_else(|| rejection(message).with_run(run))
                }
            };
        }
        for (name, contents) in &dialogue.written {
            if finding.verdict.keeps_points() {
                finding = Some(comparer.file(name, contents, run.written.get(name)))
                    .filter(|it| it.verdict != Verdict::Pass)
                    .unwrap_or(finding);
            }
        }
        if self.show_all {
            finding = Comparer::show(finding, expected.as_ref().unwrap_or(&dialogue.expected), run);
        }
        if let (true, Verdict::Wrong, Some(detail)) =
            (drawing && !self.show_all, finding.verdict, &mut finding.detail)
        {
            // The fault is in the picture, and the text would only distract from it.
            detail.actual = Default::default();
        }
        if drawing && !run.strokes.is_empty() {
            finding.detail().svg = Some(picture::svg(&run.strokes));
        }
        Ok(finding)
    }

    /// A program is not wrong because its secret was another than the case wished for.
    fn in_view_of_wishes(
        &mut self,
        id: &str,
        dialogue: &Dialogue,
        run: &Run,
        wrong: Finding,
    ) -> Result<Finding> {
        let wishes = &dialogue.script.wishes;
        let mut steered = run.granted == wishes.len();
        if run.draws.first().is_some_and(|(least, _)| *least == 0) {
            // `randrange(100) + 1` draws one less than its secret.
            let script = Script {
                wishes: wishes.iter().map(|it| it.saturating_sub(1)).collect(),
                ..dialogue.script.clone()
            };
            let shifted = self.play(&script)?;
            let finding = self.judge(id, dialogue, &shifted)?;
            if finding.verdict.keeps_points() || (!steered && shifted.granted == wishes.len()) {
                return Ok(finding);
            }
        }
        let mentions =
            |word: &str| self.source.files.values().any(|it| text::lossy(it).contains(word));
        steered |= matches!(self.session, Session::Python(_))
            && !mentions("random")
            && !mentions("secrets");
        if steered {
            return Ok(wrong);
        }
        let message = "This case needs the program's random choice to be a certain number, and it could not be steered there. A person has to look.";
        Ok(Finding { detail: wrong.detail, ..Finding::new(Verdict::Pending, message) })
    }

    pub fn calls(&mut self, id: &str, calls: &Calls) -> Result<Finding> {
        let run = self.session.call(&calls.script, self.pace.limits(&self.session))?;
        self.pace.note(&run);
        let (mut worst, mut failures) = (Finding::pass(), 0);
        for (index, (expected, actual)) in calls.expected.iter().zip(&run.calls).enumerate() {
            let finding = match &calls.checker {
                Some(checker) if expected != actual && actual.returned.is_some() => {
                    self.checked_call(id, calls, index, checker, &run)?
                }
                _ => {
                    self.part.comparer.call(expected, actual, &calls.allow, &run, self.part.limits)
                }
            };
            failures += usize::from(finding.verdict.is_failure());
            // Generators give the simplest calls first.
            if finding.verdict > worst.verdict && !worst.verdict.is_failure() {
                worst = finding;
            }
        }
        if failures > 1 && run.calls.len() == calls.expected.len() {
            worst.message += &format!(
                " {failures} of {} went wrong; this is the simplest.",
                count(calls.expected.len(), "call")
            );
        }
        if let (true, None, Some(expected), Some(actual)) =
            (self.show_all, &worst.detail, calls.expected.first(), run.calls.first())
        {
            worst = Comparer::show_call(worst, expected, actual, None);
        }
        Ok(worst)
    }

    fn checked_call(
        &mut self,
        id: &str,
        calls: &Calls,
        index: usize,
        checker: &Program,
        run: &Run,
    ) -> Result<Finding> {
        let (golden, actual, input) =
            (&calls.expected[index], &run.calls[index], &calls.script.calls[index].1);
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
    let cause = sentence.replace(|c: char| c.is_ascii_digit(), "#");
    Finding::new(Verdict::Wrong, message).because(text::clip(&cause, 120))
}
