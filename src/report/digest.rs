//! Results as every report tells them: points by step, and failures by cause.

use std::collections::BTreeMap;

use crate::results::{self, CaseResult, Graded, Kind, Results, Verdict};
use crate::text::{self, count};

pub struct Step<'g> {
    pub name: &'g str,
    pub score: f64,
    pub max_score: f64,
    pub state: State,
    pub cases: Vec<&'g CaseResult>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Done,
    Failing,
    Waiting,
    Skipped,
}

impl State {
    pub fn sign(self) -> &'static str {
        ["✓", "✗", "…", "-"][self as usize]
    }

    pub fn class(self) -> &'static str {
        ["pass", "wrong", "pending", "skipped"][self as usize]
    }
}

impl Step<'_> {
    /// A step that nobody has scored has no zero.
    pub fn shown_score(&self) -> String {
        let unscored = matches!(self.state, State::Waiting | State::Skipped) && self.score == 0.0;
        if unscored { "-".into() } else { self.score.to_string() }
    }

    pub fn remark(&self) -> String {
        let of = |verdict| self.cases.iter().filter(|it| it.verdict == verdict).count();
        let scored =
            self.cases.iter().filter(|it| it.max_score > 0.0 && it.verdict != Verdict::Skipped);
        let failed = scored.clone().filter(|it| it.failed() && it.kind != Kind::Wording).count();
        let remark = match self.state {
            State::Failing if failed == 0 => "wording".into(),
            State::Failing => format!(
                "{failed} of {} failed",
                count(scored.filter(|it| it.kind != Kind::Wording).count(), "case")
            ),
            State::Waiting if of(Verdict::Error) > 0 => "could not be graded".into(),
            State::Waiting => "waits for a person".into(),
            State::Skipped if self.cases[0].bonus => "not attempted".into(),
            State::Skipped => "does not apply".into(),
            State::Done => String::new(),
        };
        text::list(
            [if self.cases[0].bonus { "bonus" } else { "" }, &remark]
                .into_iter()
                .filter(|it| !it.is_empty()),
            2,
        )
    }
}

pub fn steps(graded: &Graded) -> Vec<Step<'_>> {
    let step = |cases: Vec<_>| {
        let cases: Vec<&CaseResult> = cases;
        let applying: Vec<&&CaseResult> =
            cases.iter().filter(|it| it.verdict != Verdict::Skipped).collect();
        let state = match () {
            _ if applying.is_empty() => State::Skipped,
            _ if applying.iter().any(|it| it.failed() && it.max_score > 0.0) => State::Failing,
            _ if applying.iter().any(|it| it.score.is_none()) => State::Waiting,
            _ => State::Done,
        };
        let score = results::sum(applying.iter().filter_map(|it| it.score));
        let max_score = results::sum(
            cases
                .iter()
                .filter(|it| it.bonus || it.verdict != Verdict::Skipped)
                .map(|it| it.max_score),
        );
        Step { name: &cases[0].step, score, max_score, state, cases }
    };
    grouped(&graded.cases, |it| (&it.step, it.bonus)).into_iter().map(step).collect()
}

/// Cases that fail for one cause, and the simplest of them.
pub struct Problem<'g> {
    pub lead: &'g CaseResult,
    pub cases: Vec<&'g CaseResult>,
}

impl<'g> Problem<'g> {
    pub fn of(case: &'g CaseResult) -> Self {
        Self { lead: case, cases: vec![case] }
    }

    /// It fails only cases that are worth nothing.
    pub fn is_advice(&self) -> bool {
        self.cases.iter().all(|it| it.max_score == 0.0 && it.verdict != Verdict::Error)
    }

    pub fn cost(&self) -> String {
        let missed =
            results::sum(self.cases.iter().filter_map(|it| Some(it.max_score - it.score?)));
        let points = format!(
            "{missed} {}point{}",
            if self.lead.bonus { "bonus " } else { "" },
            if missed == 1.0 { "" } else { "s" }
        );
        if missed > 0.0 {
            format!("{}, costs {points}", self.lead.verdict)
        } else {
            self.lead.verdict.to_string()
        }
    }

    pub fn others(&self) -> String {
        text::list(self.cases.iter().filter(|it| it.id != self.lead.id).map(|it| &it.id), 3)
    }

    /// The command that shows it again, if there is more to see.
    pub fn command(&self, graded: &Graded, start: &str) -> Option<String> {
        let reworded = graded
            .cases
            .iter()
            .find(|it| it.verdict == Verdict::Format && it.cause == self.lead.cause);
        let case = reworded.unwrap_or(self.lead);
        let shows_more = !case.hidden
            && case.detail.is_some()
            && !matches!(case.kind, Kind::Source | Kind::Manual)
            && case.verdict != Verdict::Build;
        let is_deep = graded.cases.iter().all(|it| it.id != case.id);
        shows_more.then(|| {
            if is_deep {
                format!("{start} --deep")
            } else {
                format!("{start} --case {}", shlex::try_quote(&case.id).unwrap_or_default())
            }
        })
    }
}

/// In the order to work on them: required parts before the bonus, and advice last.
pub fn problems(graded: &Graded) -> Vec<Problem<'_>> {
    let failing = graded.cases.iter().filter(|it| it.failed() || it.verdict == Verdict::Error);
    let problem = |cases: Vec<_>| {
        let cases: Vec<&CaseResult> = cases;
        let simplicity = |it: &&&CaseResult| {
            let detail = it.detail.as_ref();
            (
                it.max_score == 0.0,
                it.step != cases[0].step,
                detail.is_none(),
                detail.map(|it| (it.input.len(), it.actual.mark)),
            )
        };
        Problem { lead: cases.iter().min_by_key(simplicity).unwrap_or(&cases[0]), cases }
    };
    let mut problems: Vec<Problem> =
        grouped(failing, |it| (it.part(), &it.cause)).into_iter().map(problem).collect();
    problems.sort_by_key(|it| (it.is_advice(), it.lead.bonus, it.lead.kind == Kind::Wording));
    problems
}

/// One cause of failure across the class.
pub struct Common<'r> {
    pub cause: &'r str,
    /// The place of each student in the results, with their simplest case of it.
    pub students: Vec<(usize, &'r CaseResult)>,
}

/// The commonest first.
pub fn common_failures(results: &Results) -> Vec<Common<'_>> {
    let mut by_cause: BTreeMap<&str, Vec<(usize, &CaseResult)>> = BTreeMap::new();
    for (place, graded) in results.submissions.iter().enumerate() {
        let costly = graded.cases.iter().filter(|it| it.lost() > 0.0 && it.kind != Kind::Manual);
        for cases in grouped(costly, |it| &it.cause) {
            by_cause.entry(&cases[0].cause).or_default().push((place, cases[0]));
        }
    }
    let mut common: Vec<Common> =
        by_cause.into_iter().map(|(cause, students)| Common { cause, students }).collect();
    common.sort_by_key(|it| std::cmp::Reverse(it.students.len()));
    common
}

/// Groups, in the order in which each first comes up.
fn grouped<'g, K: Ord>(
    cases: impl IntoIterator<Item = &'g CaseResult>,
    key: impl Fn(&'g CaseResult) -> K,
) -> Vec<Vec<&'g CaseResult>> {
    let (mut places, mut groups) = (BTreeMap::new(), Vec::<Vec<_>>::new());
    for case in cases {
        let place = *places.entry(key(case)).or_insert_with(|| {
            groups.push(Vec::new());
            groups.len() - 1
        });
        groups[place].push(case);
    }
    groups
}

/// "71.5 of 100, with 20 points still to be marked".
pub fn total(graded: &Graded) -> String {
    let open = |verdict| {
        results::sum(
            graded
                .cases
                .iter()
                .filter(|it| it.verdict == verdict && !graded.complete)
                .map(|it| it.max_score),
        )
    };
    let rest = [
        (open(Verdict::Pending), "still to be marked by a person"),
        (open(Verdict::Error), "that could not be graded"),
    ];
    let rest: Vec<String> = rest
        .iter()
        .filter(|it| it.0 > 0.0)
        .map(|(points, why)| format!("{points} {why}"))
        .collect();
    let rest = if rest.is_empty() {
        String::new()
    } else {
        format!(" so far, with {}", rest.join(" and "))
    };
    format!("{} of {}{rest}", graded.score, graded.max_score)
}

/// Notes, lateness and adjustments: what the student is told besides the cases.
pub fn remarks(graded: &Graded) -> Vec<&str> {
    let late = graded.late.iter().map(|it| &it.message);
    graded.notes.iter().chain(late).chain(&graded.adjustments).map(String::as_str).collect()
}

/// The line of the graded file that a case points at, counted from 1.
pub fn source_line<'g>(graded: &'g Graded, case: &CaseResult) -> Option<(usize, &'g str)> {
    let line = case.detail.as_ref()?.line?;
    let file = graded.files.iter().find(|it| it.part == case.part())?;
    Some((line, file.source.lines().nth(line.checked_sub(1)?)?))
}
