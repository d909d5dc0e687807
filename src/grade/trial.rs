//! Runs the cases of one part on one built program.

use anyhow::Result;

use super::pace::Pace;
use super::tools::Tools;
use crate::assignment::{Case, Dialogue, Part, Purpose, Test};
use crate::judge::Finding;
use crate::picture;
use crate::results::Verdict;
use crate::run::{Input, Limits, Run, Script, Session, Source};
use crate::text;
use crate::transcript::Transcript;

pub struct Trial<'t, 'a> {
    pub part: &'a Part,
    pub source: &'t Source,
    pub session: Session<'a>,
    pub tools: &'t mut Tools<'a>,
    pub pace: Pace,
    /// Keep the transcripts of cases that pass too.
    pub show_all: bool,
}

impl<'t, 'a> Trial<'t, 'a> {
    pub fn new(
        part: &'a Part,
        source: &'t Source,
        session: Session<'a>,
        tools: &'t mut Tools<'a>,
        limits: Limits,
    ) -> Self {
        Self { part, source, session, tools, pace: Pace::new(limits), show_all: false }
    }

    /// `None` for a case that needs no run.
    pub fn case(&mut self, case: &Case) -> Option<Result<Finding>> {
        match &case.test {
            Test::Dialogue(dialogue) => Some(self.dialogue(&case.id, dialogue)),
            Test::Calls(calls) => Some(self.calls(&case.id, calls)),
            _ => None,
        }
    }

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
        let comparer = &self.part.comparer;
        let mut finding = self.compare(&dialogue.expected, dialogue.exit, run);
        let is_golden =
            finding.verdict == Verdict::Pass && !dialogue.expected.segments().is_empty();
        if let Some(checker) = dialogue.checker.as_ref().filter(|_| !is_golden) {
            finding = self.checked_dialogue(id, dialogue, checker, run)?;
        }
        if finding.verdict.keeps_points() {
            let files = dialogue.written.iter();
            let mut files =
                files.map(|(name, bytes)| comparer.file(name, bytes, run.written.get(name)));
            finding = files.find(|it| it.verdict.is_failure()).unwrap_or(finding);
        }
        if !run.strokes.is_empty() {
            if finding.verdict == Verdict::Wrong && !self.show_all {
                // The fault is in the picture, and the text would only distract from it.
                finding.detail().actual = Default::default();
            }
            finding.detail().svg = Some(picture::svg(&run.strokes));
        }
        Ok(finding)
    }

    pub fn compare(&self, expected: &Transcript, exit: i32, run: &Run) -> Finding {
        let finding = self.part.comparer.dialogue(expected, exit, run, self.part.limits);
        if self.show_all && finding.detail.is_none() { finding.with_run(run) } else { finding }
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
        if let Some((least @ (0 | 1), _)) = run.draws.first() {
            // `randrange(100) + 1` draws one less than `randint(1, 100)`, for the same secret.
            let shift = 2 * least - 1;
            let script = Script {
                wishes: wishes.iter().map(|it| it.saturating_add(shift)).collect(),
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
}
