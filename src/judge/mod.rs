//! From a transcript and what was expected to a verdict. Nothing here runs or reads anything.

mod calls;
mod comments;
mod difference;
pub mod ending;
mod excerpt;
mod facts;
mod items;
pub mod source;
pub mod syntax;
mod uncaught;
mod value;

pub use excerpt::lines_of;
pub use facts::{Fact, FactPattern, Facts};
pub use items::Matching;

use crate::assignment::spec::Repeat;
use crate::results::{Detail, Verdict};
use crate::run::{Ending, Limits, Run};
use crate::text;
use crate::transcript::Transcript;
use difference::Difference;
use facts::{Agreement, Setting};

/// A verdict with its reasons.
#[derive(Clone, Debug)]
pub struct Finding {
    pub verdict: Verdict,
    pub message: String,
    pub cause: String,
    pub detail: Option<Box<Detail>>,
}

impl Finding {
    pub fn pass() -> Self {
        Self::new(Verdict::Pass, "")
    }

    /// A finding whose message is its own cause.
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { verdict, cause: message.clone(), message, detail: None }
    }

    pub fn because(self, cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), ..self }
    }

    /// The message, with the traceback or the compiler's words.
    pub fn in_full(&self) -> String {
        format!("{}\n{}", self.message, self.detail.as_ref().map_or("", |it| &it.trace))
            .trim_end()
            .into()
    }

    pub fn detail(&mut self) -> &mut Detail {
        self.detail.get_or_insert_default()
    }

    /// Adds what was typed, and both transcripts around the marked lines.
    fn showing(
        mut self,
        expected: &Transcript,
        actual: &Transcript,
        marks: Option<[usize; 2]>,
    ) -> Self {
        let (expected, actual) = (lines_of(expected), lines_of(actual));
        let detail = self.detail();
        let seen = actual.iter().take(marks.map_or(usize::MAX, |it| it[1] + 1));
        detail.input = seen.filter_map(|line| line.typed.clone()).take(200).collect();
        detail.expected = excerpt::around(expected, marks.map(|it| it[0]));
        detail.actual = excerpt::around(actual, marks.map(|it| it[1]));
        self
    }

    /// Adds the whole of a run that needs no comparing.
    pub fn with_run(self, run: &Run) -> Self {
        self.showing(&Transcript::default(), &run.transcript.plain(), None)
    }
}

/// How one part compares transcripts.
#[derive(Default)]
pub struct Comparer {
    pub matching: Matching,
    pub facts: Facts,
    pub repeats: Vec<Repeat>,
}

enum Comparison {
    Same,
    /// The same facts. `read_on` if the program then asked for more, so its ending is no matter.
    Wording {
        difference: Difference,
        read_on: bool,
    },
    Different(Difference),
}

impl Comparer {
    /// Judges a run by the most favourable way to read it.
    pub fn dialogue(&self, expected: &Transcript, exit: i32, run: &Run, limits: Limits) -> Finding {
        if run.transcript == *expected && run.ending == Ending::Exited(exit) {
            return Finding::pass();
        }
        let plain = self.reading(expected, exit, &run.transcript.plain(), run, limits);
        let others =
            [run.transcript.with_asides(), run.transcript.past_the_end()].into_iter().flatten();
        let others = others.map(|actual| self.reading(expected, exit, &actual, run, limits));
        let better = others.filter(|it| it.verdict.keeps_points() && it.verdict < plain.verdict);
        better.min_by_key(|it| it.verdict).unwrap_or(plain)
    }

    fn reading(
        &self,
        expected: &Transcript,
        exit: i32,
        actual: &Transcript,
        run: &Run,
        limits: Limits,
    ) -> Finding {
        let comparison = self.compare(expected, actual, Setting::Dialogue);
        let ending_counts =
            !actual.starved() && !matches!(comparison, Comparison::Wording { read_on: true, .. });
        let failure = ending::failure(run, exit, limits, "Your program").filter(|_| ending_counts);
        let (verdict, difference) = match comparison {
            Comparison::Same => match failure {
                Some(failure) => return failure.showing(expected, actual, None),
                None => return Finding::pass(),
            },
            Comparison::Wording { difference, .. } => (Verdict::Format, difference),
            Comparison::Different(difference) => (Verdict::Wrong, difference),
        };
        let finding = failure.unwrap_or_else(|| difference.finding(verdict, "your program"));
        finding.showing(expected, actual, Some(difference.marks))
    }

    /// Where a run left a transcript that is expected to be its beginning, if it did.
    pub fn departure(&self, beginning: &Transcript, run: &Run) -> Option<Finding> {
        let actual = run.transcript.plain();
        match self.compare(beginning, &actual, Setting::Dialogue) {
            Comparison::Different(difference) if !difference.is_past_expected() => {
                Some(difference.finding(Verdict::Wrong, "your program").showing(
                    beginning,
                    &actual,
                    Some(difference.marks),
                ))
            }
            _ => None,
        }
    }

    pub fn file(&self, name: &str, expected: &[u8], actual: Option<&Vec<u8>>) -> Finding {
        let Some(actual) = actual else {
            return Finding::new(
                Verdict::Wrong,
                format!("Your program did not write the file `{name}`."),
            );
        };
        let [expected, actual] = [expected, actual].map(|it| Transcript::printed(text::lossy(it)));
        let Some(difference) = self.first_difference(&expected, &actual, false) else {
            return Finding::pass();
        };
        let message = format!(
            "The file `{name}` that your program wrote differs from the expected one at line {}.",
            difference.marks[1] + 1
        );
        let finding =
            Finding::new(Verdict::Wrong, message).because(format!("`{name}` has other contents"));
        finding.showing(&expected, &actual, Some(difference.marks))
    }

    fn first_difference(
        &self,
        expected: &Transcript,
        actual: &Transcript,
        more_allowed: bool,
    ) -> Option<Difference> {
        let [expected, actual] =
            [expected, actual].map(|it| self.matching.items(it, &self.repeats));
        self.matching.first_difference(&expected, &actual, more_allowed)
    }

    fn compare(&self, expected: &Transcript, actual: &Transcript, setting: Setting) -> Comparison {
        let more_allowed = setting == Setting::CallThatMayPrintMore;
        let Some(difference) = self.first_difference(expected, actual, more_allowed) else {
            return Comparison::Same;
        };
        if self.facts.is_empty() {
            return Comparison::Different(difference);
        }
        match self.facts.compare(expected, actual, setting) {
            Agreement::Same => Comparison::Wording { difference, read_on: false },
            Agreement::ReadsOn => Comparison::Wording { difference, read_on: true },
            Agreement::Different(difference) => Comparison::Different(difference),
        }
    }
}
